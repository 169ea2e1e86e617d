//! Which items a room makes a difference to.
//!
//! An item that the player carries does the same in most rooms, so those rooms share its modifiers. The
//! rules here may say that a room matters when it does not, which costs time, but never the reverse.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::behaviour::{Behaviour, Trigger};
use super::whereabouts::rooms_named;
use super::{ItemId, Place, RoomScope, Second, Verb, World};
use crate::front::levels::core::Action;
use crate::model::program::{Effect, Expr, VertexName};

#[derive(Debug, Default)]
pub(super) struct Locality {
    /// For each room, the items that have a place in it or whose conditions name it.
    tied_to: FxHashMap<VertexName, Vec<ItemId>>,
    /// For each item, those whose presence or commands depend on it: what it can hold, and so on.
    dependents: Vec<Vec<ItemId>>,
    /// The items that may be in any room, because the player can bring them.
    pub(super) portable: BTreeSet<ItemId>,
    pub(super) walkers: Vec<ItemId>,
    /// The rooms that an actor's steps ask about. Those steps are part of every link that takes a turn.
    named_by_steps: FxHashSet<VertexName>,
}

fn values(action: &Action) -> impl Iterator<Item = &Expr> {
    action.effects.iter().filter_map(Effect::expr)
}

impl Locality {
    pub(super) fn new(world: &World) -> Self {
        let mut all = Self {
            dependents: vec![Vec::new(); world.items.len()],
            ..Self::default()
        };
        for id in world.ids() {
            let (
                item,
                Behaviour {
                    known_verbs,
                    reactions,
                    steps,
                    ..
                },
            ) = (&world[id], &world.behaviours[id.0]);
            for place in &item.places {
                match place {
                    Place::Room(_, room) => all.tied_to.entry(room.clone()).or_default().push(id),
                    Place::Item(_, holder) => all.dependents[holder.0].push(id),
                    Place::Nowhere => {}
                }
            }
            all.dependents[id.0].extend(item.source_of.iter().chain(&item.vessel_for));
            item.vessel_for
                .iter()
                .for_each(|substance| all.dependents[substance.0].push(id));
            let asked_about = reactions.iter().filter_map(|reaction| {
                reaction
                    .pattern()
                    .filter(|it| it.verb == Some(Verb::Ask))?
                    .second
            });
            let knowledge = asked_about
                .chain([id])
                .map(|item| &world.behaviours[item.0])
                .flat_map(|it| it.beliefs.iter().chain([&it.known]));
            let in_reactions = reactions
                .iter()
                .flat_map(|reaction| values(&reaction.action).chain([&reaction.when]));
            let exprs = knowledge
                .chain(in_reactions)
                .chain(known_verbs.iter().map(|(_, known)| known));
            exprs
                .flat_map(rooms_named)
                .for_each(|room| all.tied_to.entry(room).or_default().push(id));
            let deeds = steps
                .iter()
                .flat_map(|step| &step.deeds)
                .flat_map(|(test, deed)| values(deed).chain([test]));
            all.named_by_steps.extend(
                deeds
                    .chain(steps.iter().map(|step| &step.until))
                    .flat_map(rooms_named),
            );
            all.walkers.extend(item.is_walker.then_some(id));
        }
        Self {
            portable: all.with_dependents(world.ids().take(1).collect()),
            ..all
        }
    }

    fn with_dependents(&self, mut waiting: Vec<ItemId>) -> BTreeSet<ItemId> {
        let mut items = BTreeSet::new();
        while let Some(item) = waiting.pop() {
            if items.insert(item) {
                waiting.extend(&self.dependents[item.0]);
            }
        }
        items
    }

    /// The items that may be noticed, reached or named differently in a room than elsewhere.
    pub(super) fn local_to(&self, room: &VertexName) -> BTreeSet<ItemId> {
        self.with_dependents(self.tied_to.get(room).cloned().unwrap_or_default())
    }
}

impl RoomScope<'_> {
    /// The items whose modifiers may differ here from those in other rooms that are dark at the same times.
    /// `None` stands for all items.
    pub(super) fn affected_items(&self) -> Option<BTreeSet<ItemId>> {
        (!self.world.locality.named_by_steps.contains(&self.room.name)
            && self.leavers().next().is_none())
        .then_some(())?;
        let (mut affected, is_local) = (self.local.clone(), |item: ItemId| {
            self.local.contains(&item)
        });
        for &(owner, reaction) in &self.reactions {
            let is_own = owner.is_none_or(is_local);
            let Trigger::Only(pattern) = &reaction.trigger else {
                (!is_own).then_some(())?;
                continue;
            };
            let takes = pattern
                .verb
                .map_or(Second::None, |verb| self.world.second(verb));
            let matters = match takes {
                Second::NoNoun => false,
                Second::None => is_own,
                Second::Means | Second::Optional => is_own || pattern.second.is_some_and(is_local),
                Second::Needed => is_own || pattern.second.is_none_or(is_local),
            };
            // Naming a second noun that a verb can do without offers that noun with every first one. And an
            // item's own reaction to a verb with two nouns fits any first noun, with the item as the second.
            let fits_any_first = (pattern.second.is_some() && takes != Second::Needed)
                || (is_own
                    && pattern.involving.is_some()
                    && matches!(takes, Second::Optional | Second::Needed));
            if matters {
                affected.insert(
                    pattern
                        .noun
                        .or(pattern.involving)
                        .filter(|_| !fits_any_first)?,
                );
            }
        }
        Some(affected)
    }
}
