//! The reply to a typed line, and the notes that the game itself adds to a reply.

use crate::front::language::{Language, Slots};
use crate::support::diagnostic::Diagnostic;

#[derive(Default)]
pub(crate) struct Reply {
    pub(crate) html: String,
    /// The tags that the story has told along with its text.
    pub(crate) tags: Vec<String>,
    /// Whether some part of the line was not understood.
    pub(crate) is_rejected: bool,
    pub(crate) wants_to_quit: bool,
    /// A fault in the game, or in a saved game. A fault leaves the player where they were.
    pub(crate) error: Option<Diagnostic>,
}

/// Something that the game has to say outside the story, such as "Saved."
pub(super) enum Note {
    /// A message of the catalogue, with the HTML for each of its slots.
    Catalogue {
        key: &'static str,
        slots: Slots<'static>,
    },
    Html(String),
}

impl Note {
    /// A message of the catalogue that has no slot.
    pub(super) fn plain(key: &'static str) -> Self {
        Self::Catalogue {
            key,
            slots: Slots::default(),
        }
    }

    /// A message of the catalogue that has one slot.
    pub(super) fn with_slot(key: &'static str, slot: &'static str, html: String) -> Self {
        Self::Catalogue {
            key,
            slots: Slots::default().with(slot, html),
        }
    }

    pub(super) fn with_number(key: &'static str, number: i64) -> Self {
        Self::Catalogue {
            key,
            slots: Slots::default().with_number("number", number),
        }
    }

    pub(super) fn into_html(self, language: &Language) -> String {
        match self {
            Self::Catalogue { key, slots } => language.format(key, &slots),
            Self::Html(html) => html,
        }
    }
}
