//! The original's descriptions and four-part modifiers.

use super::{Description, LinkDraft, Lowerer, Modifier, Opening};
use crate::front::syntax::{Form, Kind};
use crate::model::program::{Direction, LinkText, VertexName};

const MODIFIER_SHAPE: &str =
    r#"a modifier looks like ((lamp) ("More text.") "Link text" (go cellar))"#;
const DESCRIPTION_SHAPE: &str =
    r#"write ("Some text." "More text."), (copy-from other-vertex), or () for none"#;
const LINK_SHAPE: &str =
    r#"write "Link text", ("before " "link text" " after"), or "" for no link"#;
const INNER_QUOTES: &str = r#"a " ends the text; inside it write \", or use ' or curly quotes"#;

/// Whether a form is meant as a description, be it right or wrong inside.
pub(crate) fn is_description(form: &Form) -> bool {
    form.items().is_some_and(|lines| {
        lines
            .first()
            .is_none_or(|head| head.text().is_some() || head.is("copy-from"))
    })
}

impl Lowerer<'_> {
    pub(crate) fn classic_modifier(&mut self, form: &Form) -> Option<Modifier> {
        let Some([condition, description, link, action]) = form.items() else {
            let message =
                "a modifier has four parts: a condition, a description, a link text and an action";
            return self.refuse(form, message, MODIFIER_SHAPE);
        };
        let guard = self.classic_guard(condition);
        let mentions = std::mem::take(&mut self.scope.mentions);
        let parts = (
            self.description(description),
            self.link_text(link),
            self.action(action),
        );
        let (guard, description, [prefix, label, suffix], action) =
            (guard?, parts.0?, parts.1?, parts.2?);
        let link =
            (!(prefix.is_empty() && label.is_empty() && suffix.is_empty())).then(|| LinkDraft {
                text: LinkText {
                    prefix,
                    label,
                    suffix,
                    ..LinkText::default()
                },
                direction: link.text().and_then(Direction::from_label),
                label: link.origin,
                action,
            });
        Some(Modifier {
            guard,
            description,
            link,
            mentions,
            ..Modifier::at(condition.origin)
        })
    }

    pub(crate) fn description(&mut self, form: &Form) -> Option<Description> {
        match form.items() {
            Some([head, rest @ ..]) if head.is("copy-from") => {
                match (rest, rest.first().and_then(|name| name.symbol())) {
                    ([place], Some(name)) => {
                        Some(Description::CopyFrom(VertexName::new(name), place.origin))
                    }
                    _ => self.refuse(
                        form,
                        "`copy-from` takes the name of one vertex",
                        DESCRIPTION_SHAPE,
                    ),
                }
            }
            Some(lines) => match lines.iter().find(|line| line.text().is_none()) {
                None => {
                    let html = lines
                        .iter()
                        .filter_map(Form::text)
                        .collect::<Vec<_>>()
                        .join("\n");
                    Some(Description::Own(self.piece(form, &html, Opening::Sentence)))
                }
                Some(line) => {
                    let hint = match line.items() {
                        Some(_) => {
                            "end the description before this; text, links and numbers can follow it. For none, write ()"
                        }
                        None => self.hint_for_loose_word(line, DESCRIPTION_SHAPE),
                    };
                    self.refuse(line, "a description holds only text in double quotes", hint)
                }
            },
            None => self.refuse(
                form,
                "a description stands in parentheses",
                DESCRIPTION_SHAPE,
            ),
        }
    }

    pub(crate) fn hint_for_loose_word(&self, word: &Form, otherwise: &'static str) -> &'static str {
        if matches!(
            word.kind,
            Kind::Symbol {
                touches_string: true,
                ..
            }
        ) {
            INNER_QUOTES
        } else {
            otherwise
        }
    }

    fn link_text(&mut self, form: &Form) -> Option<[String; 3]> {
        let parts = match form.items() {
            Some([prefix, label, suffix]) => [prefix.text(), label.text(), suffix.text()],
            _ => [Some(""), form.text(), Some("")],
        };
        match parts {
            [Some(prefix), Some(label), Some(suffix)] => Some(
                [prefix, label, suffix]
                    .map(|html| self.spun(form, html, Opening::Phrase).into_owned()),
            ),
            _ => self.refuse(
                form,
                "a link text is one string, or a list of three",
                LINK_SHAPE,
            ),
        }
    }
}
