//! What each built-in action needs, and what it does.

use super::item::{Flame, Latch};
use super::{Command, Item, ItemId, ItemKind, Noun, Place, Relation, RoomScope, Verb, Verdict};
use crate::model::program::{Effect, Expr};

/// Something that stops an action while its test holds, with the catalogue's key for the reason.
pub(super) struct Obstacle {
    pub(super) test: Expr,
    pub(super) verdict: Verdict,
    pub(super) reason: &'static str,
}

#[derive(Default)]
pub(super) struct ActionRule {
    /// What makes an attempt pointless, whatever the author's reactions.
    pub(super) basics: Vec<Obstacle>,
    /// What a reaction can overrule.
    pub(super) obstacles: Vec<Obstacle>,
    pub(super) effects: Vec<Effect>,
    /// The key for the words of success, if the action has words of its own for changing nothing.
    pub(super) report: Option<&'static str>,
}

impl ActionRule {
    fn pointless(mut self, test: impl Into<Expr>, reason: &'static str) -> Self {
        self.basics.push(Obstacle {
            test: test.into(),
            verdict: Verdict::Failed,
            reason,
        });
        self
    }

    fn fails(mut self, test: impl Into<Expr>, reason: &'static str) -> Self {
        self.obstacles.push(Obstacle {
            test: test.into(),
            verdict: Verdict::Failed,
            reason,
        });
        self
    }

    fn refused(mut self, test: impl Into<Expr>, reason: &'static str) -> Self {
        self.obstacles.push(Obstacle {
            test: test.into(),
            verdict: Verdict::Refused,
            reason,
        });
        self
    }

    fn does(mut self, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.effects.extend(effects);
        self
    }

    fn reports(self, report: &'static str) -> Self {
        Self {
            report: Some(report),
            ..self
        }
    }

    /// Whether it can ever succeed here, and change something.
    pub(super) fn is_sensible(&self) -> bool {
        !self.effects.is_empty()
            && self
                .basics
                .iter()
                .chain(&self.obstacles)
                .all(|obstacle| obstacle.test != Expr::TRUE)
    }
}

impl RoomScope<'_> {
    /// As taking what one has already is.
    pub(crate) fn is_pointless(&self, command: &Command) -> Expr {
        Expr::any_of(
            self.rule(command)
                .basics
                .into_iter()
                .map(|obstacle| obstacle.test),
        )
    }

    pub(super) fn rule(&self, command: &Command) -> ActionRule {
        let rule = ActionRule::default();
        let Some(Noun { item: id, .. }) = command.noun else {
            return match command.verb {
                Verb::Wait => rule.reports("done-wait"),
                _ => rule,
            };
        };
        let (item, second) = (&self.world[id], command.second.map(|noun| noun.item));
        if matches!(command.verb, Verb::Examine | Verb::Read) {
            let rule = rule.fails(self.room.darkness.clone(), "reason-too-dark");
            return match command.verb {
                Verb::Read => rule.reports("done-read"),
                _ => rule.reports("done-examine"),
            };
        }
        let rule = rule
            .pointless(!self.reachable(id), "reason-out-of-reach")
            .pointless(
                second
                    .filter(|_| command.topic().is_none())
                    .map_or(Expr::FALSE, |second| !self.reachable(second)),
                "reason-second-out-of-reach",
            );
        let is_lockable = item.can_lock();
        let is_switched = matches!(item.flame, Flame::Switched(_));
        match (command.verb, second) {
            (Verb::Take, _) => self.take(rule, id, second),
            (Verb::Drop, _) => {
                let floor = item.moving(&Place::Room(Relation::In, self.room.name.clone()));
                rule.pointless(!item.is_held(), "reason-not-held")
                    .refused(floor.is_none(), "reason-no-place-here")
                    .does(floor)
            }
            (Verb::Put, Some(second)) => self.put(rule, id, command.relation, second),
            (Verb::Give, Some(second)) => {
                let gift = item
                    .moving(&Place::Item(Relation::Of, second))
                    .filter(|_| item.takers.contains(&second));
                rule.pointless(!item.is_held(), "reason-not-held")
                    .pointless(
                        self.world[second].kind != ItemKind::Actor,
                        "reason-not-alive",
                    )
                    .fails(gift.is_none(), "reason-unwanted")
                    .does(gift)
            }
            (Verb::Wear, _) => rule
                .pointless(
                    item.is_in(|place| *place == Place::WORN),
                    "reason-already-worn",
                )
                .pointless(!item.is_held(), "reason-not-held")
                .fails(!item.places.contains(&Place::WORN), "reason-not-wearable")
                .does(item.moving(&Place::WORN)),
            (Verb::Remove, _) => rule
                .pointless(
                    !item.is_in(|place| *place == Place::WORN),
                    "reason-not-worn",
                )
                .fails(!item.places.contains(&Place::HELD), "reason-not-removable")
                .does(item.moving(&Place::HELD)),
            (Verb::Open, _) => rule
                .pointless(item.is(Latch::Open), "reason-already-open")
                .fails(item.latch.is_none(), "reason-does-not-open")
                .fails(item.is(Latch::Locked), "reason-locked")
                .does(item.latching(Latch::Open)),
            (Verb::Close, _) => rule
                .pointless(item.is_shut(), "reason-already-closed")
                .fails(item.latch.is_none(), "reason-does-not-close")
                .does(item.latching(Latch::Closed)),
            (Verb::Lock | Verb::Unlock, _) if !is_lockable => rule.fails(true, "reason-no-lock"),
            (Verb::Lock, _) => {
                let rule = rule
                    .pointless(item.is(Latch::Locked), "reason-already-locked")
                    .fails(item.is(Latch::Open), "reason-open");
                self.with_key(rule, item, second)
                    .does(item.latching(Latch::Locked))
            }
            (Verb::Unlock, _) => {
                let rule = rule.pointless(!item.is(Latch::Locked), "reason-not-locked");
                self.with_key(rule, item, second)
                    .does(item.latching(Latch::Closed))
            }
            (Verb::Light, _) => rule
                .pointless(item.is_lit(), "reason-already-lit")
                .fails(!is_switched, "reason-no-light")
                .does(item.lighting(true)),
            (Verb::Extinguish, _) => rule
                .pointless(Expr::from(is_switched) & !item.is_lit(), "reason-not-lit")
                .fails(matches!(item.flame, Flame::None), "reason-no-light")
                .fails(!is_switched, "reason-shines-on")
                .does(item.lighting(false)),
            (Verb::Fill, Some(substance)) => self.fill(rule, id, substance),
            (Verb::Pour, _) => {
                self.pour(rule, id, command.vessel.map(|vessel| vessel.item), second)
            }
            (Verb::Drink, _) => rule
                .fails(item.kind != ItemKind::Substance, "reason-not-a-drink")
                .reports("done-drink"),
            (Verb::Talk, _) => rule.reports("done-talk"),
            (Verb::Ask, _) => rule.reports("done-ask"),
            _ => rule,
        }
    }

    fn take(&self, rule: ActionRule, id: ItemId, from: Option<ItemId>) -> ActionRule {
        let (world, item) = (self.world, &self.world[id]);
        let is_anothers = |place: &Place| match *place {
            Place::Item(_, owner) => {
                owner != ItemId::PLAYER && world[owner].kind == ItemKind::Actor
            }
            _ => false,
        };
        rule.pointless(item.is_held(), "reason-already-held")
            .pointless(
                from.map_or(Expr::FALSE, |from| !world.is_within(id, from)),
                "reason-not-there",
            )
            .fails(item.kind == ItemKind::Substance, "reason-needs-vessel")
            .fails(item.kind == ItemKind::Actor, "reason-not-portable")
            .fails(!item.places.contains(&Place::HELD), "reason-fixed")
            .fails(item.is_in(is_anothers), "reason-held-by-another")
            .does(item.moving(&Place::HELD))
    }

    fn put(&self, rule: ActionRule, id: ItemId, relation: Relation, target: ItemId) -> ActionRule {
        let (item, holder) = (&self.world[id], &self.world[target]);
        let moving = item.moving(&Place::Item(relation, target));
        let unfit = if relation == Relation::In {
            "reason-nothing-goes-in"
        } else {
            "reason-nothing-stays-on"
        };
        rule.pointless(!item.is_held(), "reason-not-held")
            .fails(
                Expr::from(id == target) | self.world.is_within(target, id),
                "reason-inside-itself",
            )
            .fails(!holder.holds.contains(&relation), unfit)
            .fails(
                Expr::from(relation == Relation::In) & holder.is_shut(),
                "reason-second-closed",
            )
            .refused(moving.is_none(), "reason-no-place-there")
            .does(moving)
    }

    fn with_key(&self, rule: ActionRule, item: &Item, offered: Option<ItemId>) -> ActionRule {
        let has_key = item.key.map_or(Expr::FALSE, |key| self.is_carried(key));
        let unheld = if offered.is_some() {
            "reason-second-not-held"
        } else {
            "reason-no-key"
        };
        rule.fails(offered.is_some() && offered != item.key, "reason-wrong-key")
            .fails(!has_key, unheld)
    }

    fn fill(&self, rule: ActionRule, id: ItemId, substance: ItemId) -> ActionRule {
        let vessel = &self.world[id];
        let sources = self
            .holders(substance)
            .filter(|(source, _)| self.world[*source].source_of.contains(&substance));
        let has_source = Expr::any_of(sources.map(|(source, flows)| flows & self.at_hand(source)));
        rule.pointless(
            Expr::from(vessel.contents.is_some()) & !vessel.is_empty(),
            "reason-full",
        )
        .fails(
            !vessel.vessel_for.contains(&substance),
            "reason-wrong-vessel",
        )
        .fails(vessel.is_shut(), "reason-closed")
        .fails(!has_source, "reason-not-enough")
        .does(vessel.filling(Some(substance)))
    }

    fn pour(
        &self,
        rule: ActionRule,
        substance: ItemId,
        from: Option<ItemId>,
        target: Option<ItemId>,
    ) -> ActionRule {
        let has_some = from.map_or(Expr::FALSE, |from| {
            self.world[from].is_full_of(substance) & self.is_carried(from)
        });
        let rule = rule
            .pointless(
                self.world[substance].kind != ItemKind::Substance,
                "reason-nothing-to-pour",
            )
            .pointless(!has_some, "reason-carrying-none")
            .pointless(from == target, "reason-already-there")
            .pointless(
                from.map_or(Expr::FALSE, |from| self.world[from].is_shut()),
                "reason-vessel-closed",
            )
            .does(from.and_then(|from| self.world[from].filling(None)));
        match target
            .map(|target| &self.world[target])
            .filter(|target| target.vessel_for.contains(&substance))
        {
            Some(vessel) => rule
                .fails(vessel.is_shut(), "reason-second-closed")
                .fails(!vessel.is_empty(), "reason-second-full")
                .does(vessel.filling(Some(substance))),
            None => rule,
        }
    }
}
