//! What a link does: its target, its effects and its message.

use std::sync::Arc;

use super::{Destination, Mention};
use crate::front::syntax::{Form, Origin};
use crate::model::machine::{Start, plain_run};
use crate::model::program::{Content, Edges, Effect, Expr, Message, Piece, Variable, VertexName};

#[derive(Clone, Debug)]
pub(crate) struct Action {
    /// An action with no target stays in its vertex.
    pub(crate) target: Option<Destination>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) message: Option<Message>,
    /// The tags that start or stop a sound.
    pub(crate) sounds: Vec<Arc<str>>,
    /// Where the target is written or, if there is none, where the action is.
    pub(crate) origin: Origin,
    pub(crate) mentions: Vec<Mention>,
}

/// One of the ways in which a link can turn out.
pub(crate) struct ActionVariant {
    /// The condition under which the link turns out this way.
    pub(crate) when: Expr,
    pub(crate) action: Action,
}

impl Action {
    pub(crate) fn nothing(origin: Origin) -> Self {
        Self {
            target: None,
            effects: Vec::new(),
            message: None,
            sounds: Vec::new(),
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
        let is_change = |effect: &Effect| !matches!(effect, Effect::Show(_));
        self.target.is_some() || self.effects.iter().any(is_change)
    }

    /// Adds an effect in place of any other on the same variable.
    pub(crate) fn overrule(&mut self, effect: Effect) {
        if let Some(subject) = effect.subject() {
            self.effects.retain(|old| old.subject() != Some(subject));
        }
        self.effects.push(effect);
    }

    /// Both actions at once. Where they disagree `other` wins, and its message comes last.
    pub(crate) fn along_with(mut self, other: &Self) -> Self {
        for effect in &other.effects {
            self.overrule(effect.clone());
        }
        if other.target.is_some() {
            self.target = other.target.clone();
            self.origin = other.origin;
        }
        if let Some(second) = &other.message {
            self.message = Some(match &self.message {
                Some(first) => concatenated(first, second),
                None => second.clone(),
            });
        }
        self.sounds.extend_from_slice(&other.sounds);
        self.mentions.extend_from_slice(&other.mentions);
        self
    }

    /// All that the action tells: its sounds, and then its message.
    pub(super) fn message_with_sounds(&self) -> Option<Message> {
        if self.sounds.is_empty() {
            return self.message.clone();
        }
        let tags = self.sounds.iter().cloned().map(Content::Tag);
        let words = self.message.iter().flat_map(|message| message.0.iter());
        Some(Message(
            tags.map(Piece::new).chain(words.cloned()).collect(),
        ))
    }

    /// An expression that gives, in the state before this action, what `expr` would give after it.
    pub(crate) fn afterward(&self, expr: &Expr) -> Expr {
        expr.replacing(&|variable| self.new_value(variable))
    }

    /// The value that this action gives a variable, unless it leaves the variable alone.
    fn new_value(&self, variable: &Variable) -> Option<Expr> {
        let name = variable.name();
        let write = self
            .effects
            .iter()
            .find(|effect| effect.subject() == Some(name));
        if let Some(value) = write.and_then(Effect::value) {
            return Some(value);
        }
        let is_reset = self
            .effects
            .iter()
            .any(|effect| matches!(effect, Effect::KeepOnly(kept) if !kept.contains(name)));
        if is_reset {
            return Some(Expr::Constant(variable.start()));
        }
        None
    }

    /// Adds an effect that takes place only if `test` holds. The effect's value is worked out as
    /// if `earlier` had happened first.
    pub(crate) fn add_if(&mut self, test: &Expr, effect: &Effect, earlier: &Self) {
        let Some(value) = effect.value() else {
            return;
        };
        let Some(name) = effect.subject() else {
            return;
        };
        let new_or = |old: Expr| {
            let new = earlier.afterward(&value);
            Arc::new(test.clone().choose(new, self.afterward(&old)))
        };
        let conditional = match effect {
            Effect::Set(number, _) => Effect::Set(number.clone(), new_or(Expr::number(number))),
            _ => Effect::AddIf(name.clone(), new_or(Expr::property(name))),
        };
        self.overrule(conditional);
    }
}

fn concatenated(first: &Message, second: &Message) -> Message {
    let both = Message(first.0.iter().chain(&*second.0).cloned().collect());
    if first.fixed().is_some() && second.fixed().is_some() {
        as_one_piece(&both)
    } else {
        both
    }
}

/// Merges the pieces of a message whose words are the same in every state.
pub(super) fn as_one_piece(message: &Message) -> Message {
    let pieces: &[Piece] = &message.0;
    let first = pieces.first().map(|piece| piece.edges).unwrap_or_default();
    let last = pieces.last().map(|piece| piece.edges).unwrap_or_default();
    let edges = Edges {
        joins_next: last.joins_next,
        ends_sentence: last.ends_sentence,
        ..first
    };
    Message::of(Piece {
        edges,
        ..Piece::html(plain_run(pieces, &Start).unwrap_or_default())
    })
}
