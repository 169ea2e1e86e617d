//! What an author adds to the world's own rules: reactions, beliefs and actors' steps.

use super::command::VerbKind;
use super::{Command, ItemId, Second, Verb, World};
use crate::front::levels::core::{Action, Mention};
use crate::front::syntax::Origin;
use crate::model::program::{Direction, Expr, Message};

#[derive(Debug)]
pub(crate) struct Behaviour {
    /// Whether the player notices the item, where it could be seen.
    pub(super) known: Expr,
    /// For each of its false names, the condition under which the player believes it.
    pub(super) beliefs: Vec<Expr>,
    /// For the player: the verbs that are known only under a condition.
    pub(super) known_verbs: Vec<(Verb, Expr)>,
    pub(super) reactions: Vec<Reaction>,
    pub(super) steps: Vec<Step>,
    /// Whether the first step follows the last.
    pub(super) goes_round: bool,
    /// The variables that its conditions and steps name. Its reactions' actions have their own.
    pub(super) mentions: Vec<Mention>,
}

impl Default for Behaviour {
    fn default() -> Self {
        let (beliefs, known_verbs, reactions, steps, mentions) = Default::default();
        Self {
            known: Expr::TRUE,
            beliefs,
            known_verbs,
            reactions,
            steps,
            goes_round: false,
            mentions,
        }
    }
}

#[derive(Debug)]
pub(super) struct Step {
    /// Told to a player who sees the actor at this step.
    pub(super) words: Option<(Message, Origin)>,
    /// The actor stays at this step until this holds.
    pub(super) until: Expr,
    /// What happens as the actor comes to this step, each if its test holds.
    pub(super) deeds: Vec<(Expr, Action)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ReactionKind {
    /// The player will not try.
    Refuse,
    /// The player tries, and fails.
    Prevent,
    Instead,
    /// Gives an action that succeeds its words, as a description does.
    Reply,
    After,
}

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

#[derive(Clone, Debug)]
pub(super) enum Trigger {
    Only(Pattern),
    AllBut(Vec<Pattern>),
}

/// Each part that is `None` fits all commands.
#[derive(Clone, Debug, Default)]
pub(super) struct Pattern {
    pub(super) verb: Option<Verb>,
    pub(super) kind: Option<VerbKind>,
    pub(super) direction: Option<Direction>,
    pub(super) noun: Option<ItemId>,
    pub(super) second: Option<ItemId>,
    /// An item that is either of the nouns.
    pub(super) involving: Option<ItemId>,
}

impl Pattern {
    fn fits(&self, world: &World, command: &Command) -> bool {
        let [noun, second] = [command.noun, command.second].map(|noun| noun.map(|noun| noun.item));
        let is_involved = |item: ItemId| {
            noun == Some(item)
                || (second == Some(item) && world.second(command.verb) != Second::Means)
        };
        self.verb.is_none_or(|verb| verb == command.verb)
            && self
                .kind
                .is_none_or(|kind| kind == world.kind(command.verb))
            && self
                .direction
                .is_none_or(|way| Some(way) == command.direction)
            && self.noun.is_none_or(|item| Some(item) == noun)
            && self.second.is_none_or(|item| Some(item) == second)
            && self.involving.is_none_or(is_involved)
    }
}

impl Reaction {
    pub(super) fn fits(&self, world: &World, command: &Command) -> bool {
        match &self.trigger {
            Trigger::Only(pattern) => pattern.fits(world, command),
            Trigger::AllBut(spared) => !spared.iter().any(|pattern| pattern.fits(world, command)),
        }
    }

    /// The pattern of a reaction to a single verb. One that sweeps up many verbs has none.
    pub(super) fn pattern(&self) -> Option<&Pattern> {
        if let Trigger::Only(pattern @ Pattern { verb: Some(_), .. }) = &self.trigger {
            Some(pattern)
        } else {
            None
        }
    }

    /// Whether a page must offer this for a command that it fits, even one that makes no sense otherwise.
    pub(super) fn calls_for(&self, command: &Command) -> bool {
        let changes = self.action.changes_something();
        let Some(pattern) = self.pattern() else {
            let is_main_way = command
                .direction
                .is_some_and(|way| way.label().len() == 1 && !way.is_vertical());
            let is_own = matches!(
                self.trigger,
                Trigger::Only(Pattern {
                    involving: Some(_),
                    ..
                })
            );
            return changes
                && (is_main_way
                    || command.verb == if is_own { Verb::Examine } else { Verb::Look });
        };
        if command.direction.is_some_and(Direction::is_in_or_out) && pattern.direction.is_none() {
            return false;
        }
        let named = [pattern.noun, pattern.second, pattern.involving];
        let is_exact = pattern.direction == command.direction
            && command.nouns().all(|noun| named.contains(&Some(noun.item)));
        changes || is_exact
    }

    /// Whether some page is meant to show it.
    pub(super) fn is_for_pages(&self, world: &World) -> bool {
        let is_exact = |pattern: &Pattern| {
            let named = [pattern.noun, pattern.second, pattern.involving]
                .iter()
                .flatten()
                .count();
            match pattern.verb.map(|verb| (verb, world.second(verb))) {
                Some((Verb::Go, _)) => pattern.direction.is_some(),
                Some((_, Second::NoNoun)) => true,
                Some((_, Second::Needed)) => named == 2,
                _ => named > 0,
            }
        };
        self.action.changes_something() || self.pattern().is_some_and(is_exact)
    }
}
