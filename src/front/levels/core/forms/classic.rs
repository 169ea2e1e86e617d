//! The forms of the classic language: descriptions, and modifiers with four parts.

use crate::front::levels::core::{Description, LinkDraft, Lowerer, Modifier, Opening};
use crate::front::syntax::{Form, FormKind};
use crate::model::program::{Direction, LinkText};

const MODIFIER_SHAPE: &str =
    r#"a modifier looks like ((lamp) ("More text.") "Link text" (go cellar))"#;
const DESCRIPTION_SHAPE: &str =
    r#"write ("Some text." "More text."), (copy-from other-vertex), or () for none"#;
const LINK_SHAPE: &str =
    r#"write "Link text", ("before " "link text" " after"), or "" for no link"#;
const INNER_QUOTES: &str = r#"a " ends the text; inside it write \", or use ' or curly quotes"#;

/// Whether a form is meant as a description, be it right or wrong inside.
pub(crate) fn is_description(form: &Form) -> bool {
    match form.items() {
        Some([]) => true,
        Some([head, ..]) => head.text().is_some() || head.is("copy-from"),
        None => false,
    }
}

impl Lowerer<'_> {
    pub(super) fn classic_modifier(&mut self, form: &Form) -> Option<Modifier> {
        let Some([condition, description, label, action]) = form.items() else {
            let message =
                "a modifier has four parts: a condition, a description, a link text and an action";
            return self.refuse(form, message, MODIFIER_SHAPE);
        };
        // All four parts are lowered before any may fail, so that all their errors are reported.
        let guard = self.classic_guard(condition);
        let mentions = self.scope.take_mentions();
        let description = self.description(description);
        let text = self.link_text(label);
        let action = self.action(action)?;
        let text = text?;

        let mut modifier = Modifier {
            guard: guard?,
            description: description?,
            mentions,
            ..Modifier::at(condition.origin)
        };
        let is_blank = text.prefix.is_empty() && text.label.is_empty() && text.suffix.is_empty();
        if !is_blank {
            modifier.link = Some(LinkDraft {
                text,
                direction: label.text().and_then(Direction::from_label),
                label: label.origin,
                action,
            });
        }
        Some(modifier)
    }

    pub(crate) fn description(&mut self, form: &Form) -> Option<Description> {
        let Some(lines) = form.items() else {
            let message = "a description stands in parentheses";
            return self.refuse(form, message, DESCRIPTION_SHAPE);
        };
        if form.calls("copy-from") {
            if let [_, source] = lines
                && let Some(name) = self.vertex_name(source)
            {
                return Some(Description::CopyFrom(name, source.origin));
            }
            let message = "`copy-from` takes the name of one vertex";
            return self.refuse(form, message, DESCRIPTION_SHAPE);
        }
        if let Some(stray) = lines.iter().find(|line| line.text().is_none()) {
            let hint = if stray.items().is_some() {
                "end the description before this; text, links and numbers can follow it. For \
                 none, write ()"
            } else {
                self.hint_for_loose_word(stray, DESCRIPTION_SHAPE)
            };
            let message = "a description holds only text in double quotes";
            return self.refuse(stray, message, hint);
        }
        let lines: Vec<&str> = lines.iter().filter_map(Form::text).collect();
        let piece = self.piece(form, &lines.join("\n"), Opening::Sentence);
        Some(Description::Own(piece))
    }

    /// The hint for an unquoted word among strings. A word that touches a string was most likely
    /// meant as a quotation inside it.
    pub(crate) fn hint_for_loose_word(&self, word: &Form, otherwise: &'static str) -> &'static str {
        match word.kind {
            FormKind::Symbol { touches_string, .. } if touches_string => INNER_QUOTES,
            _ => otherwise,
        }
    }

    /// Lowers the third part of a modifier: a label, or a list of a prefix, a label and a suffix.
    fn link_text(&mut self, form: &Form) -> Option<LinkText> {
        let parts = match form.items() {
            Some([prefix, label, suffix]) => [prefix.text(), label.text(), suffix.text()],
            _ => [Some(""), form.text(), Some("")],
        };
        let [Some(prefix), Some(label), Some(suffix)] = parts else {
            let message = "a link text is one string, or a list of three";
            return self.refuse(form, message, LINK_SHAPE);
        };
        Some(LinkText {
            prefix: self
                .typeset_text(form, prefix, Opening::Phrase)
                .into_owned(),
            label: self.typeset_text(form, label, Opening::Phrase).into_owned(),
            suffix: self
                .typeset_text(form, suffix, Opening::Phrase)
                .into_owned(),
            ..LinkText::default()
        })
    }
}
