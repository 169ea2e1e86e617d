//! What a link does: its target, its effects and its message.

use std::sync::Arc;

use super::Mention;
use crate::front::syntax::{Form, Origin};
use crate::model::machine::{Start, plain_run};
use crate::model::program::{Edges, Effect, Expr, Message, Piece, VertexName};

/// Where a link leads, as it is written. Linking the levels turns this into one plain vertex.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Destination {
    pub(crate) vertex: VertexName,
    pub(crate) jump: Jump,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Jump {
    /// The player arrives at the vertex, so its own actions happen.
    Go,
    /// The player comes to just that vertex, with no arrival.
    Resume,
    /// As `Go`, and a `return` then leads here, or else back to the link's own vertex.
    Call(Option<Box<Destination>>),
    Return,
}

impl Destination {
    pub(crate) fn go(vertex: VertexName) -> Self {
        Self {
            vertex,
            jump: Jump::Go,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    /// An action with no target stays in its vertex.
    pub(crate) target: Option<Destination>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) message: Option<Message>,
    /// Where its target is written or, if it has none, where the action is.
    pub(crate) origin: Origin,
    pub(crate) mentions: Vec<Mention>,
}

impl Action {
    pub(crate) fn nothing(origin: Origin) -> Self {
        Self {
            target: None,
            effects: Vec::new(),
            message: None,
            origin,
            mentions: Vec::new(),
        }
    }

    /// An action that leads to the vertex that `form` names, or that stays if the form is no name.
    pub(crate) fn going(form: &Form) -> Self {
        Self {
            target: form.symbol().map(VertexName::new).map(Destination::go),
            ..Self::nothing(form.origin)
        }
    }

    pub(crate) fn target_name(&self) -> Option<&VertexName> {
        self.target.as_ref().map(|target| &target.vertex)
    }

    pub(crate) fn changes_something(&self) -> bool {
        self.target.is_some()
            || self
                .effects
                .iter()
                .any(|effect| !matches!(effect, Effect::Show(_)))
    }

    /// Adds an effect in place of any other on the same variable.
    pub(crate) fn overrule(&mut self, effect: Effect) {
        self.effects
            .retain(|old| old.subject().is_none() || old.subject() != effect.subject());
        self.effects.push(effect);
    }

    /// Both actions at once. Where they disagree, `other` has its way, and its words come last.
    pub(crate) fn along_with(mut self, other: &Self) -> Self {
        other
            .effects
            .iter()
            .for_each(|effect| self.overrule(effect.clone()));
        if other.target.is_some() {
            (self.target, self.origin) = (other.target.clone(), other.origin);
        }
        self.message = match (self.message, &other.message) {
            (Some(first), Some(second)) => {
                let both = Message(first.0.iter().chain(&*second.0).cloned().collect());
                Some(if first.fixed().and(second.fixed()).is_some() {
                    simplified(&both)
                } else {
                    both
                })
            }
            (first, second) => first.or_else(|| second.clone()),
        };
        self.mentions.extend_from_slice(&other.mentions);
        self
    }

    /// An expression that gives, in the state before this action, what `expr` would give after it.
    pub(crate) fn afterward(&self, expr: &Expr) -> Expr {
        expr.replacing(&|variable| {
            let written = self.effects.iter().find(|effect| effect.subject() == Some(variable.name()));
            let is_cut =
                |effect: &Effect| matches!(effect, Effect::KeepOnly(kept) if !kept.contains(variable.name()));
            let cut = || self.effects.iter().any(is_cut).then_some(Expr::Constant(variable.start()));
            written.and_then(Effect::value).or_else(cut)
        })
    }

    /// Adds an effect that takes place only if `test` holds. Its value is worked out as after `earlier`.
    pub(crate) fn add_if(&mut self, test: &Expr, effect: &Effect, earlier: &Self) {
        let Some(value) = effect.value() else { return };
        let either = |old: Expr| {
            Arc::new(
                test.clone()
                    .choose(earlier.afterward(&value), self.afterward(&old)),
            )
        };
        let effect = match (effect, effect.subject()) {
            (Effect::Set(number, _), _) => {
                Effect::Set(number.clone(), either(Expr::number(number)))
            }
            (_, Some(name)) => Effect::AddIf(name.clone(), either(Expr::property(name))),
            (_, None) => return,
        };
        self.overrule(effect);
    }
}

/// A message whose words are the same in every state, as one piece.
pub(super) fn simplified(Message(pieces): &Message) -> Message {
    let [first, last] =
        [pieces.first(), pieces.last()].map(|piece| piece.map(|it| it.edges).unwrap_or_default());
    let edges = Edges {
        joins_next: last.joins_next,
        ends_sentence: last.ends_sentence,
        ..first
    };
    Message::of(Piece {
        edges,
        ..Piece::html(plain_run(&**pieces, &Start).unwrap_or_default())
    })
}
