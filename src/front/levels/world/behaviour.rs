//! What an author adds to the world's own rules: reactions, beliefs and actors' steps.

use super::command::{Verb, VerbKind};
use super::item::ItemId;
use crate::front::levels::core::{Action, Mention};
use crate::front::syntax::Origin;
use crate::model::program::{Direction, Expr, Message};

/// How one item behaves.
#[derive(Debug)]
pub(crate) struct Behaviour {
    /// Whether the player notices the item, where it could be seen.
    pub(super) known: Expr,
    /// For each of the item's false names, the condition under which the player believes it.
    pub(super) beliefs: Vec<Expr>,
    /// The verbs that are known only under a condition. Only the player's behaviour has any.
    pub(super) known_verbs: Vec<KnownVerb>,
    pub(super) reactions: Vec<Reaction>,
    pub(super) steps: Vec<ActorStep>,
    /// Whether the first step follows the last.
    pub(super) is_cyclic: bool,
    /// The variables that the item's conditions and steps name. The action of a reaction keeps its
    /// own mentions.
    pub(super) mentions: Vec<Mention>,
}

impl Default for Behaviour {
    fn default() -> Self {
        Self {
            known: Expr::TRUE,
            beliefs: Vec::new(),
            known_verbs: Vec::new(),
            reactions: Vec::new(),
            steps: Vec::new(),
            is_cyclic: false,
            mentions: Vec::new(),
        }
    }
}

impl Behaviour {
    /// Whether another step follows the step at `index`.
    pub(super) fn has_step_after(&self, index: usize) -> bool {
        index + 1 < self.steps.len() || self.is_cyclic
    }
}

/// A verb that the player knows only while a condition holds.
#[derive(Debug)]
pub(super) struct KnownVerb {
    pub(super) verb: Verb,
    pub(super) when: Expr,
}

/// One step of an actor's route or script. Its room is the actor's place with the same index.
#[derive(Debug)]
pub(super) struct ActorStep {
    pub(super) text: Option<StepText>,
    /// The actor stays at this step until this condition holds.
    pub(super) until: Expr,
    /// What happens as the actor comes to this step.
    pub(super) actions: Vec<StepAction>,
}

/// What a player is told who sees an actor at a step.
#[derive(Debug)]
pub(super) struct StepText {
    pub(super) message: Message,
    pub(super) origin: Origin,
}

/// An action that happens as an actor comes to a step, if its condition holds.
#[derive(Debug)]
pub(super) struct StepAction {
    pub(super) when: Expr,
    pub(super) action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ReactionKind {
    /// The player will not try.
    Refuse,
    /// The player tries, and fails.
    Prevent,
    /// The reaction happens in place of the command's usual outcome.
    Instead,
    /// The reaction gives the words for a command that succeeds, as a description does.
    Reply,
    /// The reaction happens along with a command that succeeds.
    After,
}

/// The kinds of reaction that have a form of their own, with the first word of that form.
pub(super) const REACTION_KINDS: [(&str, ReactionKind); 4] = [
    ("refuse", ReactionKind::Refuse),
    ("prevent", ReactionKind::Prevent),
    ("instead", ReactionKind::Instead),
    ("after", ReactionKind::After),
];

/// What an author has said should come of some commands.
///
/// A *specific* reaction names one verb. A *general* reaction covers many verbs, with `any`,
/// `any-but` or a kind of verb.
#[derive(Clone, Debug)]
pub(super) struct Reaction {
    pub(super) kind: ReactionKind,
    pub(super) trigger: Trigger,
    pub(super) when: Expr,
    pub(super) action: Action,
    pub(super) origin: Origin,
    /// For a room's reaction, the index of the modifier for the `when` that it stands in.
    pub(super) parent: Option<usize>,
}

impl Reaction {
    /// The pattern of a specific reaction. A general reaction gives `None`.
    pub(super) fn specific_pattern(&self) -> Option<&Pattern> {
        match &self.trigger {
            Trigger::Only(pattern) if pattern.verb.is_some() => Some(pattern),
            _ => None,
        }
    }

    pub(super) fn is_specific(&self) -> bool {
        self.specific_pattern().is_some()
    }

    /// The pattern of a reaction that is specific to `verb`.
    pub(super) fn pattern_for(&self, verb: Verb) -> Option<&Pattern> {
        self.specific_pattern()
            .filter(|pattern| pattern.verb == Some(verb))
    }
}

/// The commands that set off a reaction.
#[derive(Clone, Debug)]
pub(super) enum Trigger {
    Only(Pattern),
    AllBut(Vec<Pattern>),
}

/// A set of commands. Each part that is `None` fits all commands.
#[derive(Clone, Debug, Default)]
pub(super) struct Pattern {
    pub(super) verb: Option<Verb>,
    pub(super) kind: Option<VerbKind>,
    pub(super) direction: Option<Direction>,
    pub(super) noun: Option<ItemId>,
    pub(super) second: Option<ItemId>,
    /// An item that must be one of the two nouns.
    pub(super) involving: Option<ItemId>,
}

impl Pattern {
    /// The items that the pattern names, in any role.
    pub(super) fn items(&self) -> impl Iterator<Item = ItemId> + use<> {
        [self.noun, self.second, self.involving]
            .into_iter()
            .flatten()
    }

    /// The item that the pattern names as its first noun, or else as either noun.
    pub(super) fn main_item(&self) -> Option<ItemId> {
        self.noun.or(self.involving)
    }
}
