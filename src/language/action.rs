//! Lowers the eight classic actions to a target and effects.

use std::sync::Arc;

use super::lower::{Lowering, items, text};
use super::{Effect, Property, VertexName};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::Form;

#[derive(Clone, Copy)]
enum Verb {
    Go,
    Add,
    Rem,
    AddGo,
    RemGo,
    GoCut,
    GoSel,
    Nop,
}

/// Each verb with its spelling and its arguments.
const VERBS: [(Verb, &str, &str); 8] = [
    (Verb::Go, "go", "VERTEX"),
    (Verb::Add, "add", "PROPERTY"),
    (Verb::Rem, "rem", "PROPERTY"),
    (Verb::AddGo, "add/go", "PROPERTY VERTEX"),
    (Verb::RemGo, "rem/go", "PROPERTY VERTEX"),
    (Verb::GoCut, "go/cut", "VERTEX PROPERTY…"),
    (Verb::GoSel, "go/sel", "VERTEX PROPERTY…"),
    (Verb::Nop, "nop", ""),
];

pub(super) struct Action {
    /// `None` stays in the vertex.
    pub(super) target: Option<VertexName>,
    pub(super) effects: Vec<Effect>,
    pub(super) message: Option<Arc<str>>,
    /// The target, or the whole action where it names none.
    pub(super) span: Span,
    pub(super) property_spans: Vec<Span>,
}

impl Lowering<'_> {
    pub(super) fn action(&mut self, form: &Form) -> Option<Action> {
        let parts = items(form).and_then(<[Form]>::split_first);
        let Some((head, spelling, arguments)) =
            parts.and_then(|(head, rest)| Some((head, self.symbol(head)?, rest)))
        else {
            return self.refuse(
                form,
                "this is not an action",
                "write (go cellar), (add lamp), or (nop) to do nothing",
            );
        };
        let Some(&(verb, word, shape)) =
            VERBS.iter().find(|(_, word, _)| spelling.eq_ignore_ascii_case(word))
        else {
            let words = VERBS.map(|(_, word, _)| word);
            self.findings.add(|| {
                Diagnostic::error(Code::UnknownAction, format!("unknown action `{spelling}`"))
                    .at(self.source, head.span)
                    .suggest(spelling, words)
                    .hint(format!("the actions are {}", words.join(", ")))
            });
            return None;
        };
        let message = arguments.last().and_then(text);
        let names = &arguments[..arguments.len() - usize::from(message.is_some())];
        let Some((target, effects)) = self.meaning(verb, names) else {
            let hint = format!(r#"write ({word} {shape}), with names unquoted; a "message" may come last"#);
            return self.refuse(form, &format!("`{word}` is not given the names that it needs"), &hint);
        };
        let target_span = target.map(|name| name.span);
        Some(Action {
            target: target.and_then(|name| self.symbol(name)).map(VertexName::new),
            effects,
            message: message.map(Arc::from),
            span: target.unwrap_or(form).span,
            property_spans: match verb {
                Verb::Nop => Vec::new(),
                _ => names.iter().map(|name| name.span).filter(|&span| Some(span) != target_span).collect(),
            },
        })
    }

    /// The target's form and the effects, or `None` if the names do not fit the verb.
    fn meaning<'f>(&self, verb: Verb, names: &'f [Form]) -> Option<(Option<&'f Form>, Vec<Effect>)> {
        let vertex = |form: &'f Form| self.symbol(form).map(|_| Some(form));
        let property = |form: &Form| self.symbol(form).map(Property::new);
        let properties = |forms: &[Form]| forms.iter().map(property).collect::<Option<Vec<_>>>();
        Some(match (verb, names) {
            (Verb::Nop, _) => (None, Vec::new()),
            (Verb::Go, [to]) => (vertex(to)?, Vec::new()),
            (Verb::Add, [name]) => (None, vec![Effect::Add(property(name)?)]),
            (Verb::Rem, [name]) => (None, vec![Effect::Remove(property(name)?)]),
            (Verb::AddGo, [name, to]) => (vertex(to)?, vec![Effect::Add(property(name)?)]),
            (Verb::RemGo, [name, to]) => (vertex(to)?, vec![Effect::Remove(property(name)?)]),
            (Verb::GoCut, [to, cut @ ..]) => {
                (vertex(to)?, properties(cut)?.into_iter().map(Effect::Remove).collect())
            }
            (Verb::GoSel, [to, kept @ ..]) => (vertex(to)?, vec![Effect::KeepOnly(properties(kept)?)]),
            _ => return None,
        })
    }
}
