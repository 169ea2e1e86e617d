//! What an author adds to the world's own laws: reactions, beliefs and actors' steps.

use super::{Command, ItemId, Kind, Second, Verb, World};
use crate::diagnostic::Origin;
use crate::language::level::Mention;
use crate::language::{Action, Direction, Expr, Message, ModifierId};

#[derive(Debug)]
pub(in crate::language) struct Behaviour {
    /// Whether the player notices the item, where it could be seen.
    pub(in crate::language) known: Expr,
    /// For each of its false names.
    pub(in crate::language) beliefs: Vec<Expr>,
    pub(in crate::language) reactions: Vec<Reaction>,
    pub(in crate::language) steps: Vec<Step>,
    /// Whether the first step follows the last.
    pub(in crate::language) goes_round: bool,
    /// Besides those of its reactions.
    pub(in crate::language) mentions: Vec<Mention>,
}

impl Default for Behaviour {
    fn default() -> Self {
        let (beliefs, reactions, steps, mentions) = Default::default();
        Self { known: Expr::TRUE, beliefs, reactions, steps, goes_round: false, mentions }
    }
}

#[derive(Debug)]
pub(in crate::language) struct Step {
    /// Told to a player who sees the actor at this step.
    pub(in crate::language) words: Option<(Message, Origin)>,
    /// The actor stays at this step until this holds.
    pub(in crate::language) until: Expr,
    /// What happens as the actor comes to this step, each if its test holds.
    pub(in crate::language) deeds: Vec<(Expr, Action)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::language) enum ReactionKind {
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
pub(in crate::language) struct Reaction {
    pub(in crate::language) kind: ReactionKind,
    pub(in crate::language) trigger: Trigger,
    pub(in crate::language) when: Expr,
    pub(in crate::language) action: Action,
    pub(in crate::language) origin: Origin,
    /// In a room: the modifier for the `when` that it stands in.
    pub(in crate::language) parent: Option<ModifierId>,
}

#[derive(Clone, Debug)]
pub(in crate::language) enum Trigger {
    Only(Pattern),
    AllBut(Vec<Pattern>),
}

/// Each part that is `None` fits all commands.
#[derive(Clone, Debug, Default)]
pub(in crate::language) struct Pattern {
    pub(in crate::language) verb: Option<Verb>,
    pub(in crate::language) kind: Option<Kind>,
    pub(in crate::language) direction: Option<Direction>,
    pub(in crate::language) noun: Option<ItemId>,
    pub(in crate::language) second: Option<ItemId>,
    /// As either noun.
    pub(in crate::language) involving: Option<ItemId>,
}

impl Pattern {
    fn fits(&self, world: &World, command: &Command) -> bool {
        let [noun, second] = [command.noun, command.second].map(|noun| noun.map(|noun| noun.item));
        let is_involved = |item: ItemId| {
            noun == Some(item) || (second == Some(item) && world.second(command.verb) != Second::Means)
        };
        self.verb.is_none_or(|verb| verb == command.verb)
            && self.kind.is_none_or(|kind| kind == world.kind(command.verb))
            && self.direction.is_none_or(|way| Some(way) == command.direction)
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

    /// `None` for one that sweeps up many verbs.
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
            let is_main_way =
                command.direction.is_some_and(|way| way.label().len() == 1 && !way.is_vertical());
            let is_own = matches!(self.trigger, Trigger::Only(Pattern { involving: Some(_), .. }));
            return changes
                && (is_main_way || command.verb == if is_own { Verb::Examine } else { Verb::Look });
        };
        let named = [pattern.noun, pattern.second, pattern.involving];
        let is_exact = pattern.direction == command.direction
            && command.nouns().all(|noun| named.contains(&Some(noun.item)));
        changes || is_exact
    }

    /// Whether some page is meant to show it.
    pub(in crate::language) fn is_for_pages(&self, world: &World) -> bool {
        let is_exact = |pattern: &Pattern| {
            let named = [pattern.noun, pattern.second, pattern.involving].iter().flatten().count();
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
