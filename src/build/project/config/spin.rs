//! The `[spin]` table, which sets the person and the tense in which a world is told.

use crate::build::project::settings::Settings;
use crate::front::language::Language;
use crate::front::language::english::Tense;
use crate::front::levels::world::{Person, Spin};
use crate::model::program::Name;
use crate::support::diagnostic::{Code, Diagnostic, Source, Span};
use crate::verify::analysis::SpannedName;

pub(crate) struct SpinSettings {
    pub(crate) spin: Spin,
    /// The place of the first setting that differs from the default.
    first_change: Option<Span>,
}

impl SpinSettings {
    pub(super) fn read(settings: &mut Settings<'_>, focus: Option<&SpannedName>) -> Self {
        let persons = [
            ("first", Person::First),
            ("second", Person::Second),
            ("third", Person::Third),
        ];
        let tenses = [("present", Tense::Present), ("past", Tense::Past)];
        let spin = Spin {
            person: settings
                .choice((&["spin"], "person"), &persons)
                .unwrap_or_default(),
            tense: settings
                .choice((&["spin"], "tense"), &tenses)
                .unwrap_or_default(),
            focus: focus.map(|focus| Name::new(focus.name.as_str())),
        };
        let first_change = if spin.person != Person::Second {
            settings
                .text((&["spin"], "person"))
                .map(|setting| setting.span)
        } else if spin.tense != Tense::Present {
            settings
                .text((&["spin"], "tense"))
                .map(|setting| setting.span)
        } else {
            focus.map(|focus| focus.span)
        };
        Self { spin, first_change }
    }

    /// The error for a spin in a language that has no grammar for it.
    pub(crate) fn error_in(&self, language: &Language, source: &Source) -> Option<Diagnostic> {
        let span = self.first_change?;
        if language.is_told_in_english() {
            return None;
        }
        let message = "the spin works only in English; take out [spin], and reword the file that \
                       `advgen catalogue` writes";
        Some(Diagnostic::error(Code::Config, message).at(source, span))
    }
}
