//! The rule of each built-in action: what can stop it, and what it does.

use super::case::Verdict;
use super::command::{Command, Verb};
use super::item::{Flame, Item, ItemId, ItemKind, Latch, Place, Relation};
use super::scope::RoomScope;
use crate::model::program::{Effect, Expr};

/// Something that stops an action while its condition holds.
pub(super) struct Obstacle {
    pub(super) when: Expr,
    pub(super) verdict: Verdict,
    /// The catalogue's key for the reason.
    pub(super) reason: &'static str,
}

#[derive(Default)]
pub(super) struct ActionRule {
    /// The obstacles that make an attempt pointless, whatever the author's reactions to the verb.
    pub(super) pointless: Vec<Obstacle>,
    /// The obstacles that a reaction can overrule.
    pub(super) obstacles: Vec<Obstacle>,
    pub(super) effects: Vec<Effect>,
    /// The catalogue's key for success, if the action has words of its own for changing nothing.
    pub(super) report: Option<&'static str>,
}

impl ActionRule {
    fn pointless_if(mut self, when: impl Into<Expr>, reason: &'static str) -> Self {
        self.pointless.push(Obstacle {
            when: when.into(),
            verdict: Verdict::Failed,
            reason,
        });
        self
    }

    fn fails_if(mut self, when: impl Into<Expr>, reason: &'static str) -> Self {
        self.obstacles.push(Obstacle {
            when: when.into(),
            verdict: Verdict::Failed,
            reason,
        });
        self
    }

    fn refused_if(mut self, when: impl Into<Expr>, reason: &'static str) -> Self {
        self.obstacles.push(Obstacle {
            when: when.into(),
            verdict: Verdict::Refused,
            reason,
        });
        self
    }

    fn does(mut self, effect: Option<Effect>) -> Self {
        self.effects.extend(effect);
        self
    }

    fn reports(mut self, key: &'static str) -> Self {
        self.report = Some(key);
        self
    }

    pub(super) fn all_obstacles(&self) -> impl Iterator<Item = &Obstacle> {
        self.pointless.iter().chain(&self.obstacles)
    }

    /// Whether the action can ever succeed here, and change something.
    pub(super) fn is_sensible(&self) -> bool {
        !self.effects.is_empty()
            && self
                .all_obstacles()
                .all(|obstacle| obstacle.when != Expr::TRUE)
    }
}

impl RoomScope<'_> {
    /// Whether a command is pointless, as it is to take what one already has.
    pub(crate) fn is_pointless(&self, command: &Command) -> Expr {
        let obstacles = self.rule(command).pointless;
        Expr::any_of(obstacles.into_iter().map(|obstacle| obstacle.when))
    }

    /// What the world does with a command in this room if the author says nothing.
    pub(super) fn rule(&self, command: &Command) -> ActionRule {
        let rule = ActionRule::default();
        let Some(noun) = command.noun else {
            return match command.verb {
                Verb::Wait => rule.reports("done-wait"),
                _ => rule,
            };
        };
        match command.verb {
            Verb::Examine => self.needing_light(rule).reports("done-examine"),
            Verb::Read => self.needing_light(rule).reports("done-read"),
            _ => self.handling_rule(noun.item, command),
        }
    }

    fn needing_light(&self, rule: ActionRule) -> ActionRule {
        rule.fails_if(self.room.darkness.clone(), "reason-too-dark")
    }

    /// The rule of a command whose nouns must be within reach. `id` is its first noun.
    fn handling_rule(&self, id: ItemId, command: &Command) -> ActionRule {
        let second_is_out_of_reach = match command.physical_second() {
            Some(second) => !self.reachable(second.item),
            None => Expr::FALSE,
        };
        let rule = ActionRule::default()
            .pointless_if(!self.reachable(id), "reason-out-of-reach")
            .pointless_if(second_is_out_of_reach, "reason-second-out-of-reach");

        let item = &self.world[id];
        let second = command.second.map(|second| second.item);
        let vessel = command.vessel.map(|vessel| vessel.item);
        match (command.verb, second) {
            (Verb::Take, _) => self.take(rule, id, second),
            (Verb::Drop, _) => self.drop_here(rule, item),
            (Verb::Put, Some(target)) => self.put(rule, id, command.relation, target),
            (Verb::Give, Some(recipient)) => self.give(rule, item, recipient),
            (Verb::Wear, _) => wear(rule, item),
            (Verb::Remove, _) => remove(rule, item),
            (Verb::Open, _) => open(rule, item),
            (Verb::Close, _) => close(rule, item),
            (Verb::Lock | Verb::Unlock, _) if !item.can_lock() => {
                rule.fails_if(Expr::TRUE, "reason-no-lock")
            }
            (Verb::Lock, _) => self.lock(rule, item, second),
            (Verb::Unlock, _) => self.unlock(rule, item, second),
            (Verb::Light, _) => light(rule, item),
            (Verb::Extinguish, _) => extinguish(rule, item),
            (Verb::Fill, Some(substance)) => self.fill(rule, item, substance),
            (Verb::Pour, _) => self.pour(rule, id, vessel, second),
            (Verb::Drink, _) => rule
                .fails_if(item.kind != ItemKind::Substance, "reason-not-a-drink")
                .reports("done-drink"),
            (Verb::Talk, _) => rule.reports("done-talk"),
            (Verb::Ask, _) => rule.reports("done-ask"),
            _ => rule,
        }
    }

    fn take(&self, rule: ActionRule, id: ItemId, from: Option<ItemId>) -> ActionRule {
        let world = self.world;
        let item = &world[id];
        let is_elsewhere = from.map_or(Expr::FALSE, |from| !world.is_within(id, from));
        let is_held_by_another = item.is_in_any(|place| {
            place.holder().is_some_and(|holder| {
                holder != ItemId::PLAYER && world[holder].kind == ItemKind::Actor
            })
        });
        rule.pointless_if(item.is_held(), "reason-already-held")
            .pointless_if(is_elsewhere, "reason-not-there")
            .fails_if(item.kind == ItemKind::Substance, "reason-needs-vessel")
            .fails_if(item.kind == ItemKind::Actor, "reason-not-portable")
            .fails_if(!item.places.contains(&Place::HELD), "reason-fixed")
            .fails_if(is_held_by_another, "reason-held-by-another")
            .does(item.move_effect(&Place::HELD))
    }

    fn drop_here(&self, rule: ActionRule, item: &Item) -> ActionRule {
        let effect = item.move_effect(&Place::Room(Relation::In, self.name().clone()));
        rule.pointless_if(!item.is_held(), "reason-not-held")
            .refused_if(effect.is_none(), "reason-no-place-here")
            .does(effect)
    }

    fn put(&self, rule: ActionRule, id: ItemId, relation: Relation, target: ItemId) -> ActionRule {
        let item = &self.world[id];
        let holder = &self.world[target];
        let effect = item.move_effect(&Place::Item(relation, target));
        let makes_cycle = Expr::from(id == target) | self.world.is_within(target, id);
        let is_shut_out = Expr::from(relation == Relation::In) & holder.is_shut();
        let holds_nothing = match relation {
            Relation::In => "reason-nothing-goes-in",
            _ => "reason-nothing-stays-on",
        };
        rule.pointless_if(!item.is_held(), "reason-not-held")
            .fails_if(makes_cycle, "reason-inside-itself")
            .fails_if(!holder.holds.contains(&relation), holds_nothing)
            .fails_if(is_shut_out, "reason-second-closed")
            .refused_if(effect.is_none(), "reason-no-place-there")
            .does(effect)
    }

    fn give(&self, rule: ActionRule, item: &Item, recipient: ItemId) -> ActionRule {
        let is_alive = self.world[recipient].kind == ItemKind::Actor;
        let effect = if item.takers.contains(&recipient) {
            item.move_effect(&Place::Item(Relation::Of, recipient))
        } else {
            None
        };
        rule.pointless_if(!item.is_held(), "reason-not-held")
            .pointless_if(!is_alive, "reason-not-alive")
            .fails_if(effect.is_none(), "reason-unwanted")
            .does(effect)
    }

    fn lock(&self, rule: ActionRule, item: &Item, named_key: Option<ItemId>) -> ActionRule {
        let rule = rule
            .pointless_if(item.latch_is(Latch::Locked), "reason-already-locked")
            .fails_if(item.latch_is(Latch::Open), "reason-open");
        self.needing_key(rule, item, named_key)
            .does(item.latch_effect(Latch::Locked))
    }

    fn unlock(&self, rule: ActionRule, item: &Item, named_key: Option<ItemId>) -> ActionRule {
        let rule = rule.pointless_if(!item.latch_is(Latch::Locked), "reason-not-locked");
        self.needing_key(rule, item, named_key)
            .does(item.latch_effect(Latch::Closed))
    }

    /// The player must carry the item's key. A command need not name the key, but must name no
    /// other.
    fn needing_key(&self, rule: ActionRule, item: &Item, named_key: Option<ItemId>) -> ActionRule {
        let is_wrong_key = named_key.is_some() && named_key != item.key;
        let has_key = item.key.map_or(Expr::FALSE, |key| self.is_carried(key));
        let lacks_key = match named_key {
            Some(_) => "reason-second-not-held",
            None => "reason-no-key",
        };
        rule.fails_if(is_wrong_key, "reason-wrong-key")
            .fails_if(!has_key, lacks_key)
    }

    fn fill(&self, rule: ActionRule, vessel: &Item, substance: ItemId) -> ActionRule {
        let usable_sources = self
            .holders(substance)
            .filter(|holder| self.world[holder.item].source_of.contains(&substance))
            .map(|source| source.is_exposed & self.is_at_hand(source.item));
        let has_source = Expr::any_of(usable_sources);
        let is_full = Expr::from(vessel.contents.is_some()) & !vessel.is_empty();
        let suits_substance = vessel.vessel_for.contains(&substance);
        rule.pointless_if(is_full, "reason-full")
            .fails_if(!suits_substance, "reason-wrong-vessel")
            .fails_if(vessel.is_shut(), "reason-closed")
            .fails_if(!has_source, "reason-not-enough")
            .does(vessel.fill_effect(substance))
    }

    /// Pouring empties the vessel `from`. It also fills `target`, if that can hold the substance.
    fn pour(
        &self,
        rule: ActionRule,
        substance: ItemId,
        from: Option<ItemId>,
        target: Option<ItemId>,
    ) -> ActionRule {
        let world = self.world;
        let is_substance = world[substance].kind == ItemKind::Substance;
        let has_some = from.map_or(Expr::FALSE, |from| {
            world[from].is_full_of(substance) & self.is_carried(from)
        });
        let is_shut_in = from.map_or(Expr::FALSE, |from| world[from].is_shut());
        let rule = rule
            .pointless_if(!is_substance, "reason-nothing-to-pour")
            .pointless_if(!has_some, "reason-carrying-none")
            .pointless_if(from == target, "reason-already-there")
            .pointless_if(is_shut_in, "reason-vessel-closed")
            .does(from.and_then(|from| world[from].empty_effect()));

        match target.map(|target| &world[target]) {
            Some(vessel) if vessel.vessel_for.contains(&substance) => rule
                .fails_if(vessel.is_shut(), "reason-second-closed")
                .fails_if(!vessel.is_empty(), "reason-second-full")
                .does(vessel.fill_effect(substance)),
            _ => rule,
        }
    }
}

fn wear(rule: ActionRule, item: &Item) -> ActionRule {
    rule.pointless_if(item.is_in(&Place::WORN), "reason-already-worn")
        .pointless_if(!item.is_held(), "reason-not-held")
        .fails_if(!item.places.contains(&Place::WORN), "reason-not-wearable")
        .does(item.move_effect(&Place::WORN))
}

fn remove(rule: ActionRule, item: &Item) -> ActionRule {
    rule.pointless_if(!item.is_in(&Place::WORN), "reason-not-worn")
        .fails_if(!item.places.contains(&Place::HELD), "reason-not-removable")
        .does(item.move_effect(&Place::HELD))
}

fn open(rule: ActionRule, item: &Item) -> ActionRule {
    rule.pointless_if(item.latch_is(Latch::Open), "reason-already-open")
        .fails_if(item.latch.is_none(), "reason-does-not-open")
        .fails_if(item.latch_is(Latch::Locked), "reason-locked")
        .does(item.latch_effect(Latch::Open))
}

fn close(rule: ActionRule, item: &Item) -> ActionRule {
    rule.pointless_if(item.is_shut(), "reason-already-closed")
        .fails_if(item.latch.is_none(), "reason-does-not-close")
        .does(item.latch_effect(Latch::Closed))
}

fn light(rule: ActionRule, item: &Item) -> ActionRule {
    rule.pointless_if(item.is_lit(), "reason-already-lit")
        .fails_if(!item.is_switched(), "reason-no-light")
        .does(item.light_effect())
}

fn extinguish(rule: ActionRule, item: &Item) -> ActionRule {
    let is_already_out = Expr::from(item.is_switched()) & !item.is_lit();
    rule.pointless_if(is_already_out, "reason-not-lit")
        .fails_if(matches!(item.flame, Flame::None), "reason-no-light")
        .fails_if(!item.is_switched(), "reason-shines-on")
        .does(item.extinguish_effect())
}
