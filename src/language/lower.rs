//! Lowers a vertex's form to logic, prose and spans.

use std::sync::Arc;

use super::level::{ModifierSpans, VertexSpans};
use super::logic::{LinkLogic, ModifierLogic};
use super::prose::{Description, ModifierProse};
use super::{Condition, Direction, LinkText, Property, VertexLogic, VertexName, VertexProse};
use crate::diagnostic::{Code, Diagnostic, Findings, Source, Span};
use crate::syntax::{Form, Kind};

const VERTEX_SHAPE: &str = r#"a vertex looks like (cellar ("It is dark here.") …)"#;
const MODIFIER_SHAPE: &str = r#"a modifier looks like ((lamp) ("More text.") "Link text" (go cellar))"#;
const DESCRIPTION_SHAPE: &str =
    r#"write ("Some text." "More text."), (copy-from other-vertex), or () for none"#;
const CONDITION_SHAPE: &str = "write (lamp (not wet)) to need `lamp` and forbid `wet`, or () for always";
const LINK_SHAPE: &str = r#"write "Link text", ("before " "link text" " after"), or "" for no link"#;
const INNER_QUOTES: &str = r#"a " ends the text; inside it write \", or use ' or curly quotes"#;

type Vertex = (VertexLogic, VertexProse<Description>, VertexSpans);
type Modifier = (ModifierLogic, ModifierProse<Description>, ModifierSpans);

/// Each method gives `None` only after it has reported why.
pub(super) struct Lowering<'a> {
    pub(super) source: &'a Source,
    pub(super) findings: &'a mut Findings,
}

impl<'a> Lowering<'a> {
    pub(super) fn empty_vertex(name: VertexName, span: Span) -> Vertex {
        (
            VertexLogic { name, modifiers: Vec::new() },
            VertexProse { description: Description::Text("".into()), modifiers: Vec::new() },
            VertexSpans { name: span, modifiers: Vec::new() },
        )
    }

    pub(super) fn vertex(&mut self, form: &Form) -> Option<Vertex> {
        let Some([head, rest @ ..]) = items(form) else {
            let hint = match self.source.text().starts_with("{\\rtf") {
                true => "this file is saved as rich text; save it as plain text",
                false => "a comment starts with a semicolon",
            };
            return self.refuse(form, "this stands outside any vertex", hint);
        };
        let Some(name) = self.symbol(head).map(VertexName::new) else {
            let hint = match head.kind {
                Kind::List(_) => "if this belongs to the vertex above, that has one `)` too many",
                _ => VERTEX_SHAPE,
            };
            return self.refuse(head, "a vertex starts with its name, without quotes", hint);
        };
        let (mut logic, mut prose, mut spans) = Self::empty_vertex(name, head.span);
        let words = rest.iter().take_while(|form| self.symbol(form).is_some()).count();
        if words > 0 && rest.get(words).and_then(items).is_some() {
            self.refuse::<()>(
                &rest[0],
                "a vertex's name is one word",
                "join the words with hyphens, as in dark-room",
            );
            return Some((logic, prose, spans));
        }
        let description = match rest.first() {
            Some(form) => self.description(form),
            None => self.refuse(head, "this vertex has no description", VERTEX_SHAPE),
        };
        if let Some(description) = description {
            prose.description = description;
        }
        let modifiers = rest.iter().skip(1).filter_map(|form| self.modifier(&logic.name, form));
        (logic.modifiers, prose.modifiers, spans.modifiers) = modifiers.collect();
        Some((logic, prose, spans))
    }

    fn modifier(&mut self, here: &VertexName, form: &Form) -> Option<Modifier> {
        let Some([condition, description, link, action]) = items(form) else {
            let message = "a modifier has four parts: a condition, a description, a link text and an action";
            return self.refuse(form, message, MODIFIER_SHAPE);
        };
        let parts =
            (self.guard(condition), self.description(description), self.link_text(link), self.action(action));
        let (guard, description, [prefix, label, suffix], action) = (parts.0?, parts.1?, parts.2?, parts.3?);
        let has_link = !(prefix.is_empty() && label.is_empty() && suffix.is_empty());
        let logic = has_link.then(|| LinkLogic {
            target: action.target.unwrap_or_else(|| here.clone()),
            effects: action.effects,
            direction: text(link).and_then(Direction::from_label),
        });
        let words = has_link.then(|| Arc::new(LinkText { prefix, label, suffix, message: action.message }));
        let tested =
            items(condition)?.iter().map(|clause| items(clause).and_then(<[Form]>::last).unwrap_or(clause));
        let properties = tested.map(|name| name.span).chain(action.property_spans).collect();
        let spans =
            ModifierSpans { condition: condition.span, link: link.span, target: action.span, properties };
        Some((ModifierLogic { guard, link: logic }, ModifierProse { description, link: words }, spans))
    }

    fn description(&mut self, form: &Form) -> Option<Description> {
        match items(form) {
            Some([head, rest @ ..]) if self.is_word(head, "copy-from") => match rest {
                [name @ Form { kind: Kind::Symbol, span }] => {
                    Some(Description::CopyFrom(VertexName::new(self.symbol(name)?), *span))
                }
                _ => self.refuse(form, "`copy-from` takes the name of one vertex", DESCRIPTION_SHAPE),
            },
            Some(lines) => match lines.iter().find(|line| text(line).is_none()) {
                None => Some(Description::Text(
                    lines.iter().filter_map(text).collect::<Vec<_>>().join("\n").into(),
                )),
                Some(line) => {
                    let follows_text = self.source.text()[..line.span.start].ends_with('"');
                    let hint = if follows_text { INNER_QUOTES } else { DESCRIPTION_SHAPE };
                    self.refuse(line, "a description holds only text in double quotes", hint)
                }
            },
            None => self.refuse(form, "a description stands in parentheses", DESCRIPTION_SHAPE),
        }
    }

    fn guard(&mut self, form: &Form) -> Option<Vec<Condition>> {
        let Some(clauses) = items(form) else {
            return self.refuse(form, "a condition stands in parentheses", CONDITION_SHAPE);
        };
        if let [head, property] = clauses
            && self.is_word(head, "not")
            && let Some(property) = self.symbol(property)
        {
            self.findings.add(|| {
                Diagnostic::error(Code::BadForm, format!("this needs two properties, `not` and `{property}`"))
                    .into_warning()
                    .at(self.source, form.span)
                    .hint(format!("to forbid `{property}`, write ((not {property}))"))
            });
        }
        let conditions: Vec<_> = clauses.iter().map(|clause| self.condition(clause)).collect();
        conditions.into_iter().collect()
    }

    fn condition(&mut self, clause: &Form) -> Option<Condition> {
        let condition = match items(clause) {
            Some([head, name]) if self.is_word(head, "not") => {
                self.symbol(name).map(Property::new).map(Condition::NotHeld)
            }
            _ => self.symbol(clause).map(Property::new).map(Condition::Held),
        };
        condition.or_else(|| {
            self.refuse(clause, "a condition lists properties, each bare or in (not …)", CONDITION_SHAPE)
        })
    }

    fn link_text(&mut self, form: &Form) -> Option<[String; 3]> {
        let parts = match items(form) {
            Some([prefix, label, suffix]) => [text(prefix), text(label), text(suffix)],
            _ => [Some(""), text(form), Some("")],
        };
        match parts {
            [Some(prefix), Some(label), Some(suffix)] => Some([prefix, label, suffix].map(str::to_owned)),
            _ => self.refuse(form, "a link text is one string, or a list of three", LINK_SHAPE),
        }
    }

    pub(super) fn symbol(&self, form: &Form) -> Option<&'a str> {
        matches!(form.kind, Kind::Symbol).then(|| &self.source.text()[form.span.range()])
    }

    fn is_word(&self, form: &Form, word: &str) -> bool {
        self.symbol(form).is_some_and(|spelling| spelling.eq_ignore_ascii_case(word))
    }

    pub(super) fn refuse<T>(&mut self, form: &Form, message: &str, hint: &str) -> Option<T> {
        self.findings.add(|| Diagnostic::error(Code::BadForm, message).at(self.source, form.span).hint(hint));
        None
    }
}

pub(super) fn items(form: &Form) -> Option<&[Form]> {
    match &form.kind {
        Kind::List(items) => Some(items),
        _ => None,
    }
}

pub(super) fn text(form: &Form) -> Option<&str> {
    match &form.kind {
        Kind::Text(text) => Some(text),
        _ => None,
    }
}
