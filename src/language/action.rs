//! What a link does: its target, its effects and its message.

use std::sync::Arc;

use super::level::Mention;
use super::{Effect, Expr, Message, Number, VertexName};
use crate::diagnostic::Origin;

#[derive(Clone, Debug)]
pub(crate) struct Action {
    /// `None` stays in the vertex.
    pub(crate) target: Option<VertexName>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) message: Option<Message>,
    /// The target, or the action where it names none.
    pub(crate) origin: Origin,
    pub(super) mentions: Vec<Mention>,
}

impl Action {
    pub(super) fn nothing(origin: Origin) -> Self {
        Self { target: None, effects: Vec::new(), message: None, origin, mentions: Vec::new() }
    }

    pub(super) fn changes_something(&self) -> bool {
        self.target.is_some() || self.effects.iter().any(|effect| !matches!(effect, Effect::Tell(_)))
    }

    /// In place of any effect on the same property or number.
    pub(super) fn overrule(&mut self, effect: Effect) {
        self.effects.retain(|old| old.subject().is_none() || old.subject() != effect.subject());
        self.effects.push(effect);
    }

    /// Both at once. Where they disagree, `other` has its way, and its words come last.
    pub(super) fn along_with(mut self, other: &Self) -> Self {
        other.effects.iter().for_each(|effect| self.overrule(effect.clone()));
        if other.target.is_some() {
            (self.target, self.origin) = (other.target.clone(), other.origin.clone());
        }
        self.message = match (self.message, &other.message) {
            (Some(first), Some(second)) => Some(first.followed_by(second)),
            (first, second) => first.or_else(|| second.clone()),
        };
        self.mentions.extend_from_slice(&other.mentions);
        self
    }

    /// An expression that gives, in the state before this action, what `expr` would give after it.
    pub(super) fn afterward(&self, expr: &Expr) -> Expr {
        expr.replacing(&|read| {
            let name = read.reads().next()?;
            let written = self.effects.iter().find(|effect| effect.subject() == Some(name));
            let is_cut = |effect: &Effect| matches!(effect, Effect::KeepOnly(kept) if !kept.contains(name));
            let start = if let Expr::Number(Number { start, .. }) = read { *start } else { 0 };
            let cut = || self.effects.iter().any(is_cut).then_some(Expr::Constant(start));
            written.and_then(Effect::value).or_else(cut)
        })
    }

    /// Adds an effect that takes place only if `test` holds. Its value is worked out as after `earlier`.
    pub(super) fn add_if(&mut self, test: &Expr, effect: &Effect, earlier: &Self) {
        let Some(value) = effect.value() else { return };
        let either =
            |old: Expr| Arc::new(test.clone().choose(earlier.afterward(&value), self.afterward(&old)));
        let effect = match (effect, effect.subject()) {
            (Effect::Set(number, _), _) => Effect::Set(number.clone(), either(Expr::Number(number.clone()))),
            (_, Some(name)) => Effect::Decide(name.clone(), either(Expr::Held(name.clone()))),
            (_, None) => return,
        };
        self.overrule(effect);
    }
}
