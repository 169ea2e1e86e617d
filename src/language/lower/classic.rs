//! The original's descriptions and four-part modifiers.

use super::vertex::{LinkDraft, Modifier};
use super::{Lowering, items, symbol, text};
use crate::diagnostic::Source;
use crate::language::prose::Description;
use crate::language::world::Opening;
use crate::language::{Content, Direction, LinkText, Piece, VertexName};
use crate::syntax::Form;

const MODIFIER_SHAPE: &str = r#"a modifier looks like ((lamp) ("More text.") "Link text" (go cellar))"#;
const DESCRIPTION_SHAPE: &str =
    r#"write ("Some text." "More text."), (copy-from other-vertex), or () for none"#;
const LINK_SHAPE: &str = r#"write "Link text", ("before " "link text" " after"), or "" for no link"#;
const INNER_QUOTES: &str = r#"a " ends the text; inside it write \", or use ' or curly quotes"#;

/// Whether a form is meant as a description, be it right or wrong inside.
pub(in crate::language) fn is_description(source: &Source, form: &Form) -> bool {
    let is_copy =
        |head: &Form| symbol(source, head).is_some_and(|word| word.eq_ignore_ascii_case("copy-from"));
    items(form).is_some_and(|lines| lines.first().is_none_or(|head| text(head).is_some() || is_copy(head)))
}

impl Lowering<'_> {
    pub(super) fn classic_modifier(&mut self, form: &Form) -> Option<Modifier> {
        let Some([condition, description, link, action]) = items(form) else {
            let message = "a modifier has four parts: a condition, a description, a link text and an action";
            return self.refuse(form, message, MODIFIER_SHAPE);
        };
        let guard = self.classic_guard(condition);
        let mentions = std::mem::take(&mut self.scope.mentions);
        let parts = (self.description(description), self.link_text(link), self.action(action));
        let (guard, description, [prefix, label, suffix], action) = (guard?, parts.0?, parts.1?, parts.2?);
        let link = (!(prefix.is_empty() && label.is_empty() && suffix.is_empty())).then(|| LinkDraft {
            text: LinkText { prefix, label, suffix, ..LinkText::default() },
            direction: text(link).and_then(Direction::from_label),
            label: self.origin(link),
            action,
        });
        Some(Modifier { guard, description, link, mentions, ..Modifier::at(self.origin(condition)) })
    }

    pub(super) fn description(&mut self, form: &Form) -> Option<Description> {
        match items(form) {
            Some([head, rest @ ..]) if self.is_word(head, "copy-from") => {
                match (rest, rest.first().and_then(|name| self.symbol(name))) {
                    ([place], Some(name)) => {
                        Some(Description::CopyFrom(VertexName::new(name), self.origin(place)))
                    }
                    _ => self.refuse(form, "`copy-from` takes the name of one vertex", DESCRIPTION_SHAPE),
                }
            }
            Some(lines) => match lines.iter().find(|line| text(line).is_none()) {
                None => {
                    let html = lines.iter().filter_map(text).collect::<Vec<_>>().join("\n");
                    Some(Description::Own(Piece::new(Content::Html(
                        self.spun(form, &html, Opening::Sentence).into(),
                    ))))
                }
                Some(line) => {
                    let hint = match items(line) {
                        Some(_) => {
                            "end the description before this; text, links and numbers can follow it. For none, write ()"
                        }
                        None => self.hint_for_loose_word(line, DESCRIPTION_SHAPE),
                    };
                    self.refuse(line, "a description holds only text in double quotes", hint)
                }
            },
            None => self.refuse(form, "a description stands in parentheses", DESCRIPTION_SHAPE),
        }
    }

    pub(super) fn hint_for_loose_word(&self, word: &Form, otherwise: &'static str) -> &'static str {
        if self.source.text()[..word.span.start()].ends_with('"') { INNER_QUOTES } else { otherwise }
    }

    fn link_text(&mut self, form: &Form) -> Option<[String; 3]> {
        let parts = match items(form) {
            Some([prefix, label, suffix]) => [text(prefix), text(label), text(suffix)],
            _ => [Some(""), text(form), Some("")],
        };
        match parts {
            [Some(prefix), Some(label), Some(suffix)] => {
                Some([prefix, label, suffix].map(|html| self.spun(form, html, Opening::Phrase).into_owned()))
            }
            _ => self.refuse(form, "a link text is one string, or a list of three", LINK_SHAPE),
        }
    }
}
