//! The actions of a link.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Action, Lowerer, Opening, Position, Use, look_up, words_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{Effect, Expr, Message, Name, Operator, Piece};
use crate::syntax::Form;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Go,
    Add,
    Rem,
    Say,
    Set,
    Step(Operator),
    AddGo,
    RemGo,
    GoCut,
    GoSel,
    Nop,
}

/// Each action, with the arguments that it takes.
const VERBS: [(&str, (Verb, &str)); 12] = [
    ("go", (Verb::Go, "VERTEX")),
    ("add", (Verb::Add, "PROPERTY")),
    ("rem", (Verb::Rem, "PROPERTY")),
    ("say", (Verb::Say, r#""Some text.""#)),
    ("set", (Verb::Set, "NUMBER VALUE")),
    ("inc", (Verb::Step(Operator::Add), "NUMBER AMOUNT")),
    ("dec", (Verb::Step(Operator::Subtract), "NUMBER AMOUNT")),
    ("add/go", (Verb::AddGo, "PROPERTY VERTEX")),
    ("rem/go", (Verb::RemGo, "PROPERTY VERTEX")),
    ("go/cut", (Verb::GoCut, "VERTEX PROPERTY…")),
    ("go/sel", (Verb::GoSel, "VERTEX PROPERTY…")),
    ("nop", (Verb::Nop, "")),
];

impl Lowerer<'_> {
    pub(super) fn is_verb(&self, word: &str) -> bool {
        look_up(&VERBS, word).is_some() || self.extension(Position::Action, word).is_some()
    }

    /// The action that shows a message. `whole` is the form that its words are in.
    pub(crate) fn saying(&mut self, whole: &Form, words: &[Form]) -> Option<Action> {
        let (message, mentions) = self.message(whole, words)?;
        let exprs = message.0.iter().flat_map(Piece::exprs).filter(|f| !matches!(f, Expr::Constant(_)));
        let effects = exprs.map(|expr| Effect::Show(Arc::new(expr.clone()))).collect();
        Some(Action { effects, message: Some(message), mentions, ..Action::going(whole) })
    }

    /// Adds the actions of `forms` to `all`. They happen at once, so no two may disagree.
    pub(crate) fn actions(&mut self, mut all: Action, forms: &[Form]) -> Option<Action> {
        let mut changed: BTreeSet<Name> = BTreeSet::new();
        for (action, form) in self.each(forms, Self::action)?.into_iter().zip(forms) {
            let names = action.effects.iter().filter_map(Effect::subject);
            if let Some(name) =
                BTreeSet::from_iter(names).into_iter().find(|&name| !changed.insert(name.clone()))
            {
                let name = name.as_written();
                let hint = "a link's actions all happen at once, so keep one of them";
                return self.refuse(form, &format!("this link changes `{name}` twice"), hint);
            } else if all.target.is_some() && action.target.is_some() {
                return self.refuse(form, "this link goes to two places", "keep one, or make two links");
            } else if all.message.is_some() && action.message.is_some() {
                let hint = r#"put both in one: (say "First." "Second.")"#;
                return self.refuse(form, "this link has two messages", hint);
            }
            if action.target.is_some() {
                (all.target, all.origin) = (action.target, action.origin);
            }
            all.message = all.message.or(action.message);
            all.effects.extend(action.effects);
            all.mentions.extend(action.mentions);
        }
        let Some(last) = forms.last() else { return Some(all) };
        self.extensions
            .iter()
            .try_for_each(|extension| extension.check_actions(self, last, &all))
            .map(|()| all)
    }

    pub(crate) fn action(&mut self, form: &Form) -> Option<Action> {
        let Some((head, word, arguments)) = form.call() else {
            let hint = match form.text() {
                Some(_) => {
                    r#"for a message, write (say "Some text."); text for the page needs no parentheses"#
                }
                None => "write (go cellar), (add lamp), or (nop) to do nothing",
            };
            return self.refuse(form, "this is not an action", hint);
        };
        if let Some(extension) = self.extension(Position::Action, word) {
            return extension.action(self, (form, word, arguments));
        }
        let Some((verb, shape)) = look_up(&VERBS, word) else {
            let known = [&words_of(&VERBS)[..], &self.keywords(Position::Action)].concat();
            return self.report(head, || {
                Diagnostic::error(Code::UnknownAction, format!("unknown action `{word}`"))
                    .suggest(word, known.iter().copied())
                    .hint(format!("the actions are {}", known.join(", ")))
            });
        };
        if verb == Verb::Say {
            return self.saying(form, arguments);
        }
        let message = arguments.last().and_then(Form::text);
        let names = &arguments[..arguments.len() - usize::from(message.is_some())];
        let are_names = match verb {
            Verb::Nop => true,
            Verb::Set | Verb::Step(_) => names.first().is_some_and(|name| name.symbol().is_some()),
            _ => names.iter().all(|name| name.symbol().is_some()),
        };
        let (target, effects) = match (verb, names) {
            _ if !are_names => return self.misfit(form, word, shape),
            (Verb::Nop, _) => (form, Vec::new()),
            (Verb::Go, [to]) => (to, Vec::new()),
            (Verb::Add, [name]) => (form, vec![Effect::Add(self.property(name, Use::Add)?)]),
            (Verb::Rem, [name]) => (form, vec![Effect::Remove(self.property(name, Use::Other)?)]),
            (Verb::AddGo, [name, to]) => (to, vec![Effect::Add(self.property(name, Use::Add)?)]),
            (Verb::RemGo, [name, to]) => (to, vec![Effect::Remove(self.property(name, Use::Other)?)]),
            (Verb::GoCut, [to, cut @ ..]) => (to, self.each(cut, Self::cutting)?),
            (Verb::GoSel, [to, kept @ ..]) => {
                let mut kept = self.each(kept, |this, name| this.name(name, Use::Other))?;
                kept.extend(self.extensions.iter().flat_map(|extension| extension.variables()));
                (to, vec![Effect::KeepOnly(kept)])
            }
            (Verb::Set, [name, value]) => (form, vec![self.setting(name, None, Some(value))?]),
            (Verb::Step(way), [name] | [name, _]) => {
                (form, vec![self.setting(name, Some(way), names.get(1))?])
            }
            (Verb::Add | Verb::Rem, [name, _]) if self.is_number(name) => {
                return self.property(name, Use::Add).and(None);
            }
            _ => return self.misfit(form, word, shape),
        };
        let message = message.map(|html| Message::of(self.spun(form, html, Opening::Sentence)));
        let mentions = std::mem::take(&mut self.scope.mentions);
        Some(Action { effects, message, mentions, ..Action::going(target) })
    }

    fn misfit<T>(&mut self, form: &Form, word: &str, shape: &str) -> Option<T> {
        let word = word.to_lowercase();
        let given = form.items()?.iter().skip(1).filter(|part| part.symbol().is_some()).count();
        if shape == "PROPERTY" && given > 1 {
            let hint =
                format!("write ({word} PROPERTY) for each, or join the words of one name with hyphens");
            return self.refuse(form, &format!("`{word}` takes one property, and is given {given}"), &hint);
        }
        let hint = format!(r#"write ({word} {shape}), with names unquoted; a "message" may come last"#);
        self.refuse(form, &format!("`{word}` is not given the names that it needs"), &hint)
    }

    /// The name of a property or of a number.
    fn name(&mut self, form: &Form, usage: Use) -> Option<Name> {
        let name = Name::new(form.symbol()?);
        if self.is_item(&name) {
            let hint = format!("write (move {name} player) or (move {name} nowhere)");
            return self.refuse(form, &format!("`{name}` is an item, and not a property"), &hint);
        }
        self.mention(&name, usage, form);
        Some(name)
    }

    fn property(&mut self, form: &Form, usage: Use) -> Option<Name> {
        let name = self.name(form, usage)?;
        if self.symbols.is_number(&name) {
            let hint = format!("write (inc {name}), (dec {name} 2) or (set {name} 0)");
            return self.refuse(form, &format!("`{name}` is a number, and not a property"), &hint);
        }
        Some(name)
    }

    fn cutting(&mut self, form: &Form) -> Option<Effect> {
        if !self.is_number(form) {
            return self.name(form, Use::Other).map(Effect::Remove);
        }
        let number = self.number(form, Use::Other)?;
        let start = Arc::new(Expr::Constant(number.start));
        Some(Effect::Set(number, start))
    }

    /// With a `way`, the value is how far the number moves, which is 1 if there is none.
    fn setting(&mut self, name: &Form, way: Option<Operator>, value: Option<&Form>) -> Option<Effect> {
        let number = self.number(name, Use::Add);
        let value = value.map_or(Some(Expr::Constant(1)), |form| self.number_expr(form));
        let (number, value) = (number?, value?);
        let value = match way {
            Some(way) => Expr::Apply(way, vec![Expr::number(&number), value]),
            None => value,
        };
        Some(Effect::Set(number, Arc::new(value)))
    }
}
