//! An index of the items that each room makes a difference to.
//!
//! An item that the player carries does the same in most rooms, so those rooms share its modifiers.
//! The index may say that a room matters when it does not, which costs time, but never the reverse.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::behaviour::{ActorStep, Behaviour};
use super::command::Verb;
use super::item::{Item, ItemId, Place};
use super::player_room::rooms_named;
use crate::model::program::{Effect, Expr, Name, VertexName};

#[derive(Debug, Default)]
pub(super) struct Locality {
    /// For each room, the items that have a place in it or whose conditions name it.
    tied_to: FxHashMap<VertexName, Vec<ItemId>>,
    /// For each item, the items whose presence or commands depend on it, such as what it can hold.
    dependents: Vec<Vec<ItemId>>,
    /// The items that may be in any room, because the player can bring them.
    pub(super) portable: BTreeSet<ItemId>,
    /// The actors who have steps, in order.
    pub(super) walkers: Vec<ItemId>,
    /// The rooms that actors' steps ask about. The steps are part of every link that takes a turn.
    pub(super) named_by_steps: FxHashSet<VertexName>,
}

impl Locality {
    pub(super) fn new(items: &IndexMap<Name, Item>, behaviours: &[Behaviour]) -> Self {
        let mut locality = Self {
            dependents: vec![Vec::new(); items.len()],
            ..Self::default()
        };
        for (index, item) in items.values().enumerate() {
            let id = ItemId(index);
            locality.add_item(id, item);
            locality.add_conditions(id, behaviours);
            for step in &behaviours[index].steps {
                locality.add_step(step);
            }
        }
        if !items.is_empty() {
            locality.portable = locality.with_dependents(vec![ItemId::PLAYER]);
        }
        locality
    }

    /// Ties an item to its rooms, to the items that can hold it, and to its substances.
    fn add_item(&mut self, id: ItemId, item: &Item) {
        for place in &item.places {
            match place {
                Place::Room(_, room) => self.tied_to.entry(room.clone()).or_default().push(id),
                Place::Item(_, holder) => self.dependents[holder.0].push(id),
                Place::Nowhere => {}
            }
        }
        self.dependents[id.0].extend(&item.source_of);
        self.dependents[id.0].extend(&item.vessel_for);
        for substance in &item.vessel_for {
            self.dependents[substance.0].push(id);
        }
        if item.is_walker {
            self.walkers.push(id);
        }
    }

    /// Ties an item to each room that its conditions name. The conditions of the topics that it can
    /// be asked about count too.
    fn add_conditions(&mut self, id: ItemId, behaviours: &[Behaviour]) {
        let behaviour = &behaviours[id.0];
        self.tie_by_knowledge(id, behaviour);
        for reaction in &behaviour.reactions {
            let asking = reaction.pattern_for(Verb::Ask);
            if let Some(topic) = asking.and_then(|pattern| pattern.second) {
                self.tie_by_knowledge(id, &behaviours[topic.0]);
            }
            self.tie_to_rooms_named(id, &reaction.when);
            for value in reaction.action.effects.iter().filter_map(Effect::expr) {
                self.tie_to_rooms_named(id, value);
            }
        }
        for known_verb in &behaviour.known_verbs {
            self.tie_to_rooms_named(id, &known_verb.when);
        }
    }

    /// Ties an item to the rooms that decide whether, and by what name, the player knows the owner
    /// of `behaviour`.
    fn tie_by_knowledge(&mut self, id: ItemId, behaviour: &Behaviour) {
        self.tie_to_rooms_named(id, &behaviour.known);
        for belief in &behaviour.beliefs {
            self.tie_to_rooms_named(id, belief);
        }
    }

    fn tie_to_rooms_named(&mut self, id: ItemId, expr: &Expr) {
        for room in rooms_named(expr) {
            self.tied_to.entry(room).or_default().push(id);
        }
    }

    fn add_step(&mut self, step: &ActorStep) {
        self.named_by_steps.extend(rooms_named(&step.until));
        for conditional in &step.actions {
            self.named_by_steps.extend(rooms_named(&conditional.when));
            for value in conditional.action.effects.iter().filter_map(Effect::expr) {
                self.named_by_steps.extend(rooms_named(value));
            }
        }
    }

    /// The items of `worklist`, and all that depend on them, directly or not.
    fn with_dependents(&self, mut worklist: Vec<ItemId>) -> BTreeSet<ItemId> {
        let mut items = BTreeSet::new();
        while let Some(item) = worklist.pop() {
            if items.insert(item) {
                worklist.extend(&self.dependents[item.0]);
            }
        }
        items
    }

    /// The items that may be noticed, reached or named differently in a room than elsewhere.
    pub(super) fn local_to(&self, room: &VertexName) -> BTreeSet<ItemId> {
        self.with_dependents(self.tied_to.get(room).cloned().unwrap_or_default())
    }
}
