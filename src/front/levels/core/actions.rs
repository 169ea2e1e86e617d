//! The actions of a link.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::expr::Type;
use super::{
    Action, Destination, Jump, Lowerer, Opening, Position, Symbol, Use, is_conditional, look_up,
    words_of,
};
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Effect, Expr, Message, Name, Operator, VertexKind, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};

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
    Call,
    Return,
    Nop,
}

/// Each action, with the arguments that it takes.
const VERBS: [(&str, (Verb, &str)); 14] = [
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
    ("call", (Verb::Call, "VERTEX")),
    ("return", (Verb::Return, "")),
    ("nop", (Verb::Nop, "")),
];

impl Lowerer<'_> {
    pub(super) fn is_verb(&self, word: &str) -> bool {
        look_up(&VERBS, word).is_some() || self.extension(Position::Action, word).is_some()
    }

    /// The action that shows a message. `whole` is the form that its words are in.
    pub(crate) fn saying(&mut self, whole: &Form, words: &[Form]) -> Option<Action> {
        let (message, mentions) = self.message(whole, words)?;
        let effects = message
            .exprs()
            .into_iter()
            .map(|expr| Effect::Show(Arc::new(expr)))
            .collect();
        Some(Action {
            effects,
            message: Some(message),
            mentions,
            ..Action::going(whole)
        })
    }

    /// Adds the actions of `forms` to `all`, where no condition may stand among them.
    pub(crate) fn actions(&mut self, all: Action, forms: &[Form]) -> Option<Action> {
        let actions = self.each(forms, Self::action)?;
        let all = self.at_once(
            all,
            actions
                .into_iter()
                .zip(forms.iter().map(|form| form.origin)),
        )?;
        forms
            .last()
            .map_or(Some(()), |last| self.check_together(last, &all))
            .map(|()| all)
    }

    /// Adds actions to `all`. They happen at once, so no two may disagree. Each comes with its form's origin.
    pub(super) fn at_once(
        &mut self,
        mut all: Action,
        actions: impl Iterator<Item = (Action, Origin)>,
    ) -> Option<Action> {
        let mut changed: BTreeSet<Name> = BTreeSet::new();
        for (action, origin) in actions {
            let names = BTreeSet::from_iter(action.effects.iter().filter_map(Effect::subject));
            let clash = if let Some(name) = names
                .into_iter()
                .find(|&name| !changed.insert(name.clone()))
            {
                let hint = "a link's actions all happen at once, so keep one of them";
                Some((
                    format!("this link changes `{}` twice", name.as_written()),
                    hint,
                ))
            } else if all.target.is_some() && action.target.is_some() {
                Some((
                    "this link goes to two places".to_owned(),
                    "keep one, or make two links",
                ))
            } else if all.message.is_some() && action.message.is_some() {
                Some((
                    "this link has two messages".to_owned(),
                    r#"put both in one: (say "First." "Second.")"#,
                ))
            } else {
                None
            };
            if let Some((message, hint)) = clash {
                self.refuse_at(origin, &message, hint);
                return None;
            }
            if action.target.is_some() {
                (all.target, all.origin) = (action.target, action.origin);
            }
            all.message = all.message.or(action.message);
            all.effects.extend(action.effects);
            all.mentions.extend(action.mentions);
        }
        Some(all)
    }

    /// Lets each extension refuse actions that cannot happen at once. `last` is the last of their forms.
    pub(super) fn check_together(&mut self, last: &Form, all: &Action) -> Option<()> {
        self.extensions
            .iter()
            .try_for_each(|extension| extension.check_actions(self, last, all))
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
        if is_conditional(word) || word.eq_ignore_ascii_case("use") {
            let hint =
                "it can stand in a link of the usual kind; or go to a vertex, and put it there";
            return self.refuse(
                head,
                &format!("`{word}` cannot stand among these actions"),
                hint,
            );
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
            (Verb::Go | Verb::Call, [to]) => (to, Vec::new()),
            (Verb::Call, [_, _]) | (Verb::Return, []) => (form, Vec::new()),
            (Verb::Add, [name]) => (form, vec![Effect::Add(self.property(name, Use::Add)?)]),
            (Verb::Rem, [name]) => (form, vec![Effect::Remove(self.property(name, Use::Other)?)]),
            (Verb::AddGo, [name, to]) => (to, vec![Effect::Add(self.property(name, Use::Add)?)]),
            (Verb::RemGo, [name, to]) => {
                (to, vec![Effect::Remove(self.property(name, Use::Other)?)])
            }
            (Verb::GoCut, [to, cut @ ..]) => (to, self.each(cut, Self::cutting)?),
            (Verb::GoSel, [to, kept @ ..]) => {
                let mut kept = self.each(kept, |this, name| this.name(name, Use::Other))?;
                kept.extend(
                    self.extensions
                        .iter()
                        .flat_map(|extension| extension.variables()),
                );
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
        let message = message.map(|html| Message::of(self.piece(form, html, Opening::Sentence)));
        let mentions = std::mem::take(&mut self.scope.mentions);
        let action = Action {
            effects,
            message,
            mentions,
            ..Action::going(target)
        };
        let name = |form: &Form| form.symbol().map(VertexName::new);
        let target = match verb {
            Verb::Call => {
                let next = names
                    .get(1)
                    .and_then(name)
                    .map(Destination::go)
                    .map(Box::new);
                Some(Destination {
                    vertex: name(&names[0])?,
                    jump: Jump::Call(next),
                })
            }
            Verb::Return => Some(Destination {
                vertex: VertexName::made_up(VertexKind::NoCaller),
                jump: Jump::Return,
            }),
            _ => action.target,
        };
        Some(Action { target, ..action })
    }

    fn misfit<T>(&mut self, form: &Form, word: &str, shape: &str) -> Option<T> {
        let word = word.to_lowercase();
        let given = form
            .items()?
            .iter()
            .skip(1)
            .filter(|part| part.symbol().is_some())
            .count();
        if shape == "PROPERTY" && given > 1 {
            let hint = format!(
                "write ({word} PROPERTY) for each, or join the words of one name with hyphens"
            );
            return self.refuse(
                form,
                &format!("`{word}` takes one property, and is given {given}"),
                &hint,
            );
        }
        let example = format!("{word} {shape}");
        let hint = format!(
            r#"write ({}), with names unquoted; a "message" may come last"#,
            example.trim_end()
        );
        self.refuse(
            form,
            &format!("`{word}` is not given the names that it needs"),
            &hint,
        )
    }

    /// The name of a property or of a number.
    fn name(&mut self, form: &Form, usage: Use) -> Option<Name> {
        let name = Name::new(form.symbol()?);
        if self.is_item(&name) {
            let hint = format!("write (move {name} player) or (move {name} nowhere)");
            return self.refuse(
                form,
                &format!("`{name}` is an item, and not a property"),
                &hint,
            );
        }
        self.mention(&name, usage, form);
        Some(name)
    }

    fn property(&mut self, form: &Form, usage: Use) -> Option<Name> {
        let name = self.name(form, usage)?;
        if let Some(Symbol::Alias) = self.symbols.lowered(&name) {
            let hint = "change the properties and numbers that it is made of";
            return self.refuse(
                form,
                &format!("`{name}` comes from `define`, and cannot be changed"),
                hint,
            );
        } else if let Some(values) = self.enumeration(form) {
            let hint = format!("write (set {name} {})", values.labels[0]);
            return self.refuse(
                form,
                &format!("`{name}` is an enum, and not a property"),
                &hint,
            );
        } else if self.symbols.is_number(&name) {
            let hint = format!("write (inc {name}), (dec {name} 2) or (set {name} 0)");
            return self.refuse(
                form,
                &format!("`{name}` is a number, and not a property"),
                &hint,
            );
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
    fn setting(
        &mut self,
        name: &Form,
        way: Option<Operator>,
        value: Option<&Form>,
    ) -> Option<Effect> {
        let number = self.number(name, Use::Add);
        let amount = match (value, self.enumeration(name).filter(|_| way.is_none())) {
            (None, _) => Some(Expr::Constant(1)),
            (Some(form), Some(values)) => self.enum_value(form, &values),
            (Some(form), None) => self.expr(form, Some(Type::Number)).map(|(expr, _)| expr),
        };
        let (number, mut expr) = (number?, amount?);
        self.afford(value.unwrap_or(name), expr.cost())?;
        if let Some(way) = way {
            expr = Expr::Apply(way, vec![Expr::number(&number), expr]);
        }
        if let Some(Symbol::Clamped(_)) = self.symbols.lowered(&number.name) {
            let below_top = Expr::Apply(Operator::Min, vec![expr, Expr::Constant(number.high)]);
            expr = Expr::Apply(Operator::Max, vec![below_top, Expr::Constant(number.low)]);
        }
        self.notes.count_for(&expr);
        Some(Effect::Set(number, Arc::new(expr)))
    }
}
