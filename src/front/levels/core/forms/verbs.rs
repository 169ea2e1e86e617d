//! Lowers one action, such as `(go cellar)` or `(add lamp)`.

use std::sync::Arc;

use super::conditional::is_conditional;
use super::message::LoweredMessage;
use crate::front::levels::core::{
    Action, Destination, Jump, Lowerer, Opening, Position, Symbol, Type, Use, look_up, words_of,
};
use crate::front::names::NameKind;
use crate::front::syntax::{Call, Form};
use crate::model::program::{Effect, Expr, Message, Name, Operator, VertexKind, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};

/// The first word of an action.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Go,
    Add,
    Rem,
    Say,
    Set,
    Inc,
    Dec,
    AddGo,
    RemGo,
    GoCut,
    GoSel,
    Call,
    Return,
    Nop,
    Music,
    Sound,
}

pub(super) const VERBS: [(&str, Verb); 16] = [
    ("go", Verb::Go),
    ("add", Verb::Add),
    ("rem", Verb::Rem),
    ("say", Verb::Say),
    ("set", Verb::Set),
    ("inc", Verb::Inc),
    ("dec", Verb::Dec),
    ("add/go", Verb::AddGo),
    ("rem/go", Verb::RemGo),
    ("go/cut", Verb::GoCut),
    ("go/sel", Verb::GoSel),
    ("call", Verb::Call),
    ("return", Verb::Return),
    ("nop", Verb::Nop),
    ("music", Verb::Music),
    ("sound", Verb::Sound),
];

impl Verb {
    /// The arguments that the verb takes, as a hint shows them.
    fn usage(self) -> &'static str {
        match self {
            Self::Go | Self::Call => "VERTEX",
            Self::Add | Self::Rem => "PROPERTY",
            Self::Say => r#""Some text.""#,
            Self::Set => "NUMBER VALUE",
            Self::Inc | Self::Dec => "NUMBER AMOUNT",
            Self::AddGo | Self::RemGo => "PROPERTY VERTEX",
            Self::GoCut | Self::GoSel => "VERTEX PROPERTY…",
            Self::Music | Self::Sound => r#""storm.ogg""#,
            Self::Return | Self::Nop => "",
        }
    }

    /// Whether the arguments are unquoted names wherever the verb needs names.
    fn has_names(self, arguments: &[Form]) -> bool {
        let is_name = |form: &Form| form.symbol().is_some();
        match self {
            Self::Nop => true,
            Self::Set | Self::Inc | Self::Dec => arguments.first().is_some_and(is_name),
            _ => arguments.iter().all(is_name),
        }
    }
}

impl Lowerer<'_> {
    /// Whether a word starts an action, in the core language or in an extension.
    pub(super) fn is_verb(&self, word: &str) -> bool {
        look_up(&VERBS, word).is_some() || self.extension(Position::Action, word).is_some()
    }

    /// Whether a form is a list that starts with a verb.
    pub(super) fn is_action(&self, form: &Form) -> bool {
        form.call().is_some_and(|call| self.is_verb(call.word))
    }

    /// The action that shows a message. `whole` is the form that its words are in.
    pub(crate) fn saying(&mut self, whole: &Form, words: &[Form]) -> Option<Action> {
        let LoweredMessage { message, mentions } = self.message(whole, words)?;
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

    pub(crate) fn action(&mut self, form: &Form) -> Option<Action> {
        let Some(call) = form.call() else {
            let hint = if form.text().is_some() {
                "for a message, write (say \"Some text.\"); text for the page needs no parentheses"
            } else {
                "write (go cellar), (add lamp), or (nop) to do nothing"
            };
            return self.refuse(form, "this is not an action", hint);
        };
        let word = call.word;
        let rest = call.arguments;
        if let Some(extension) = self.extension(Position::Action, word) {
            return extension.action(self, call);
        }
        if is_conditional(word) || word.eq_ignore_ascii_case("use") {
            let message = format!("`{word}` cannot stand among these actions");
            let hint =
                "it can stand in a link of the usual kind; or go to a vertex, and put it there";
            return self.refuse(call.head, &message, hint);
        }
        if word.eq_ignore_ascii_case("ask") {
            let hint = "put it among the forms of the vertex, beside this link";
            return self.refuse(
                call.head,
                "a question is part of a page, and is no action",
                hint,
            );
        }
        let Some(verb) = look_up(&VERBS, word) else {
            return self.unknown_action(call.head, word);
        };
        if verb == Verb::Say {
            return self.saying(form, rest);
        }
        if matches!(verb, Verb::Music | Verb::Sound) {
            return self.sounding(verb, call);
        }

        // Any other verb may end with a string, which is its message.
        let message = rest.last().and_then(Form::text);
        let arguments = match message {
            Some(_) => &rest[..rest.len() - 1],
            None => rest,
        };
        let mut action = self.silent_action(verb, Call { arguments, ..call })?;
        if let Some(html) = message {
            action.message = Some(Message::of(self.piece(form, html, Opening::Sentence)));
        }
        action.mentions = self.scope.take_mentions();
        Some(action)
    }

    /// Lowers a `music` or a `sound` to the tag that does the same in Ink.
    fn sounding(&mut self, verb: Verb, call: Call<'_>) -> Option<Action> {
        let file = match call.arguments {
            [] if verb == Verb::Music => Some(""),
            [only] => only.text().filter(|file| !file.trim().is_empty()),
            _ => None,
        };
        let Some(file) = file else {
            let word = call.word.to_lowercase();
            let example = format!("({word} {}), with a file among the assets", verb.usage());
            return self.misshapen(call.form, call.word, &example);
        };
        let key = if verb == Verb::Music {
            "AUDIOLOOP"
        } else {
            "AUDIO"
        };
        Some(Action {
            sounds: vec![format!("{key}: {file}").into()],
            ..Action::nothing(call.form.origin)
        })
    }

    /// The target and the effects of an action. The arguments in `call` leave out its message.
    fn silent_action(&mut self, verb: Verb, call: Call<'_>) -> Option<Action> {
        if !verb.has_names(call.arguments) {
            return self.wrong_arguments(call.form, call.word, verb);
        }
        let mut action = match (verb, call.arguments) {
            (Verb::Go | Verb::GoCut | Verb::GoSel, [to, ..])
            | (Verb::AddGo | Verb::RemGo, [_, to]) => {
                self.refer(NameKind::Vertex, to);
                Action::going(to)
            }
            (Verb::Call, [scene]) => Action {
                target: Some(Destination::call(self.vertex_name(scene)?, None)),
                ..Action::nothing(scene.origin)
            },
            (Verb::Call, [scene, next]) => {
                let scene = self.vertex_name(scene)?;
                let next = Destination::go(self.vertex_name(next)?);
                Action {
                    target: Some(Destination::call(scene, Some(next))),
                    ..Action::nothing(call.form.origin)
                }
            }
            (Verb::Return, []) => Action {
                target: Some(Destination {
                    vertex: VertexName::made_up(VertexKind::NoCaller),
                    jump: Jump::Return,
                }),
                ..Action::nothing(call.form.origin)
            },
            _ => Action::nothing(call.form.origin),
        };
        action.effects = self.effects(verb, call)?;
        Some(action)
    }

    /// The effects of an action. This is also where a wrong number of arguments is refused.
    fn effects(&mut self, verb: Verb, call: Call<'_>) -> Option<Vec<Effect>> {
        let effect = match (verb, call.arguments) {
            (Verb::Nop, _) | (Verb::Go, [_]) | (Verb::Call, [_] | [_, _]) | (Verb::Return, []) => {
                return Some(Vec::new());
            }
            (Verb::Add, [name]) | (Verb::AddGo, [name, _]) => {
                Effect::Add(self.property(name, Use::Add)?)
            }
            (Verb::Rem, [name]) | (Verb::RemGo, [name, _]) => {
                Effect::Remove(self.property(name, Use::Other)?)
            }
            (Verb::GoCut, [_, names @ ..]) => return self.each(names, Self::reset),
            (Verb::GoSel, [_, names @ ..]) => self.keep_only(names)?,
            (Verb::Set, [name, value]) => self.assignment(name, None, Some(value))?,
            (Verb::Inc, [name] | [name, _]) => {
                self.assignment(name, Some(Operator::Add), call.arguments.get(1))?
            }
            (Verb::Dec, [name] | [name, _]) => {
                self.assignment(name, Some(Operator::Subtract), call.arguments.get(1))?
            }
            (Verb::Add | Verb::Rem, [name, _]) if self.is_number(name) => {
                // `(add coins 2)` is meant as `inc`, which the error for a number explains.
                self.property(name, Use::Add);
                return None;
            }
            _ => return self.wrong_arguments(call.form, call.word, verb),
        };
        Some(vec![effect])
    }

    fn unknown_action<T>(&mut self, head: &Form, word: &str) -> Option<T> {
        let known = [&words_of(&VERBS)[..], &self.keywords(Position::Action)].concat();
        self.report(head, || {
            Diagnostic::error(Code::UnknownAction, format!("unknown action `{word}`"))
                .suggest(word, known.iter().copied())
                .hint(format!("the actions are {}", known.join(", ")))
        })
    }

    fn wrong_arguments<T>(&mut self, form: &Form, word: &str, verb: Verb) -> Option<T> {
        let word = word.to_lowercase();
        let arguments = &form.items()?[1..];
        let given = arguments.iter().filter_map(Form::symbol).count();
        if matches!(verb, Verb::Add | Verb::Rem) && given > 1 {
            let message = format!("`{word}` takes one property, and is given {given}");
            let hint = format!(
                "write ({word} PROPERTY) for each, or join the words of one name with hyphens"
            );
            return self.refuse(form, &message, &hint);
        }
        let message = format!("`{word}` is not given the names that it needs");
        let example = format!("{word} {}", verb.usage());
        let hint = format!(
            r#"write ({}), with names unquoted; a "message" may come last"#,
            example.trim_end()
        );
        self.refuse(form, &message, &hint)
    }

    /// The vertex that a form names, if the form is a symbol.
    pub(crate) fn vertex_name(&mut self, form: &Form) -> Option<VertexName> {
        let name = VertexName::new(form.symbol()?);
        self.refer(NameKind::Vertex, form);
        Some(name)
    }

    /// The name of a property or of a number.
    fn variable_name(&mut self, form: &Form, usage: Use) -> Option<Name> {
        let name = Name::new(form.symbol()?);
        if self.is_item(&name) {
            let message = format!("`{name}` is an item, and not a property");
            let hint = format!("write (move {name} player) or (move {name} nowhere)");
            return self.refuse(form, &message, &hint);
        }
        self.mention(&name, usage, form);
        Some(name)
    }

    /// The name of a property that an action may add or remove.
    fn property(&mut self, form: &Form, usage: Use) -> Option<Name> {
        let name = self.variable_name(form, usage)?;
        if let Some(Symbol::Alias) = self.symbols.lowered(&name) {
            let message = format!("`{name}` comes from `define`, and cannot be changed");
            let hint = "change the properties and numbers that it is made of";
            return self.refuse(form, &message, hint);
        }
        if let Some(enumeration) = self.enumeration(form) {
            let message = format!("`{name}` is an enum, and not a property");
            let hint = format!("write (set {name} {})", enumeration.labels[0]);
            return self.refuse(form, &message, &hint);
        }
        if self.symbols.is_number(&name) {
            let message = format!("`{name}` is a number, and not a property");
            let hint = format!("write (inc {name}), (dec {name} 2) or (set {name} 0)");
            return self.refuse(form, &message, &hint);
        }
        Some(name)
    }

    /// The effect of `go/cut` on one name: it removes a property, and sets a number to its start.
    fn reset(&mut self, form: &Form) -> Option<Effect> {
        if !self.is_number(form) {
            return self.variable_name(form, Use::Other).map(Effect::Remove);
        }
        let number = self.number(form, Use::Other)?;
        let start = Arc::new(Expr::Constant(number.start));
        Some(Effect::Set(number, start))
    }

    /// The effect of `go/sel`, which keeps the named variables and those of the extensions.
    fn keep_only(&mut self, names: &[Form]) -> Option<Effect> {
        let mut kept = self.each(names, |this, name| this.variable_name(name, Use::Other))?;
        for extension in self.extensions {
            kept.extend(extension.variables());
        }
        Some(Effect::KeepOnly(kept))
    }

    /// The effect of `set`, `inc` or `dec`. With an `operator`, the value is how far the number
    /// moves, which is 1 if no value is written.
    fn assignment(
        &mut self,
        name: &Form,
        operator: Option<Operator>,
        value: Option<&Form>,
    ) -> Option<Effect> {
        // The value is lowered even if the name is wrong, so that both errors are reported.
        let number = self.number(name, Use::Add);
        let enumeration = self.enumeration(name);
        let mut expr = match (value, enumeration) {
            (None, _) => Expr::Constant(1),
            (Some(form), Some(enumeration)) if operator.is_none() => {
                self.enum_value(form, &enumeration)?
            }
            (Some(form), _) => self.expr_of_type(form, Type::Number)?,
        };
        let number = number?;
        self.check_cost(value.unwrap_or(name), expr.cost())?;
        if let Some(operator) = operator {
            expr = Expr::Apply(operator, vec![Expr::number(&number), expr]);
        }
        if let Some(Symbol::Clamped(_)) = self.symbols.lowered(&number.name) {
            expr = Expr::Apply(Operator::Min, vec![expr, Expr::Constant(number.high)]);
            expr = Expr::Apply(Operator::Max, vec![expr, Expr::Constant(number.low)]);
        }
        self.notes.count_for(&expr);
        Some(Effect::Set(number, Arc::new(expr)))
    }
}
