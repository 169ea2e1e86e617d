//! What each built-in action needs, and what it does.

use super::item::{Flame, Latch};
use super::{Command, Item, ItemId, ItemKind, Noun, Place, Relation, RoomScope, Verb, Verdict};
use crate::program::{Effect, Expr};

/// Something that stops an action while its test holds, with a template for the reason.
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
    /// A template for the words of success, if they are not just the command told as done.
    pub(super) report: Option<&'static str>,
}

const NOT_HOLDING: &str = "{I} {are} not holding {the noun}";
const SECOND_IS_CLOSED: &str = "{the second} {are} closed";

impl ActionRule {
    fn pointless(mut self, test: impl Into<Expr>, reason: &'static str) -> Self {
        self.basics.push(Obstacle { test: test.into(), verdict: Verdict::Failed, reason });
        self
    }

    fn fails(mut self, test: impl Into<Expr>, reason: &'static str) -> Self {
        self.obstacles.push(Obstacle { test: test.into(), verdict: Verdict::Failed, reason });
        self
    }

    fn refused(mut self, test: impl Into<Expr>, reason: &'static str) -> Self {
        self.obstacles.push(Obstacle { test: test.into(), verdict: Verdict::Refused, reason });
        self
    }

    fn does(mut self, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.effects.extend(effects);
        self
    }

    fn reports(self, report: &'static str) -> Self {
        Self { report: Some(report), ..self }
    }

    /// Whether it can ever succeed here, and change something.
    pub(super) fn is_sensible(&self) -> bool {
        !self.effects.is_empty()
            && self.basics.iter().chain(&self.obstacles).all(|obstacle| obstacle.test != Expr::TRUE)
    }
}

impl RoomScope<'_> {
    /// As taking what one has already is.
    pub(crate) fn is_pointless(&self, command: &Command) -> Expr {
        Expr::any_of(self.rule(command).basics.into_iter().map(|obstacle| obstacle.test))
    }

    pub(super) fn rule(&self, command: &Command) -> ActionRule {
        let rule = ActionRule::default();
        let Some(Noun { item: id, .. }) = command.noun else {
            return match command.verb {
                Verb::Wait => rule.reports("Time {passes}."),
                _ => rule,
            };
        };
        let (item, second) = (&self.world[id], command.second.map(|noun| noun.item));
        if matches!(command.verb, Verb::Examine | Verb::Read) {
            let rule = rule.fails(self.room.darkness.clone(), "it {is} too dark");
            return match command.verb {
                Verb::Read => rule.reports("There {is} nothing to read on {the noun}."),
                _ => rule.reports("{actor} {see} nothing special about {the noun}."),
            };
        }
        let rule = rule.pointless(!self.reachable(id), "{the noun} {are} out of reach").pointless(
            second.map_or(Expr::FALSE, |second| !self.reachable(second)),
            "{the second} {are} out of reach",
        );
        let is_lockable = item.can_lock();
        let is_switched = matches!(item.flame, Flame::Switched(_));
        match (command.verb, second) {
            (Verb::Take, _) => self.take(rule, id, second),
            (Verb::Drop, _) => {
                let floor = item.moving(&Place::Room(Relation::In, self.room.name.clone()));
                rule.pointless(!item.is_held(), NOT_HOLDING)
                    .refused(floor.is_none(), "this {is} no place for {the noun}")
                    .does(floor)
            }
            (Verb::Put, Some(second)) => self.put(rule, id, command.relation, second),
            (Verb::Give, Some(second)) => {
                let gift =
                    item.moving(&Place::Item(Relation::Of, second)).filter(|_| item.takers.contains(&second));
                rule.pointless(!item.is_held(), NOT_HOLDING)
                    .pointless(self.world[second].kind != ItemKind::Actor, "{the second} {are} not alive")
                    .fails(gift.is_none(), "{the second} {do} not want {the noun}")
                    .does(gift)
            }
            (Verb::Wear, _) => rule
                .pointless(item.is_in(|place| *place == Place::WORN), "{I} {are} wearing {the noun} already")
                .pointless(!item.is_held(), NOT_HOLDING)
                .fails(!item.places.contains(&Place::WORN), "{the noun} {are} not for wearing")
                .does(item.moving(&Place::WORN))
                .reports("{actor} {put} on {the noun}."),
            (Verb::Remove, _) => rule
                .pointless(!item.is_in(|place| *place == Place::WORN), "{I} {are} not wearing {the noun}")
                .fails(!item.places.contains(&Place::HELD), "{the noun} {do} not come off")
                .does(item.moving(&Place::HELD)),
            (Verb::Open, _) => rule
                .pointless(item.is(Latch::Open), "{the noun} {are} open already")
                .fails(item.latch.is_none(), "{the noun} {do} not open")
                .fails(item.is(Latch::Locked), "{the noun} {are} locked")
                .does(item.latching(Latch::Open)),
            (Verb::Close, _) => rule
                .pointless(item.is_shut(), "{the noun} {are} closed already")
                .fails(item.latch.is_none(), "{the noun} {do} not close")
                .does(item.latching(Latch::Closed)),
            (Verb::Lock | Verb::Unlock, _) if !is_lockable => rule.fails(true, "{the noun} {have} no lock"),
            (Verb::Lock, _) => {
                let rule = rule
                    .pointless(item.is(Latch::Locked), "{the noun} {are} locked already")
                    .fails(item.is(Latch::Open), "{the noun} {are} open");
                self.with_key(rule, item, second).does(item.latching(Latch::Locked))
            }
            (Verb::Unlock, _) => {
                let rule = rule.pointless(!item.is(Latch::Locked), "{the noun} {are} not locked");
                self.with_key(rule, item, second).does(item.latching(Latch::Closed))
            }
            (Verb::Light, _) => rule
                .pointless(item.is_lit(), "{the noun} {are} lit already")
                .fails(!is_switched, "{the noun} {give} no light")
                .does(item.lighting(true)),
            (Verb::Extinguish, _) => rule
                .pointless(Expr::from(is_switched) & !item.is_lit(), "{the noun} {are} not lit")
                .fails(matches!(item.flame, Flame::None), "{the noun} {give} no light")
                .fails(!is_switched, "{the noun} {shine} on regardless")
                .does(item.lighting(false)),
            (Verb::Fill, Some(substance)) => self.fill(rule, id, substance),
            (Verb::Pour, _) => self.pour(rule, id, command.vessel.map(|vessel| vessel.item), second),
            (Verb::Drink, _) => rule
                .fails(item.kind != ItemKind::Substance, "{the noun} {are} not a drink")
                .reports("{actor} {drink} a little of {the noun}."),
            (Verb::Talk, _) => rule.reports("{the noun} {do} not answer."),
            _ => rule,
        }
    }

    fn take(&self, rule: ActionRule, id: ItemId, from: Option<ItemId>) -> ActionRule {
        let (world, item) = (self.world, &self.world[id]);
        let is_anothers = |place: &Place| match *place {
            Place::Item(_, owner) => owner != ItemId::PLAYER && world[owner].kind == ItemKind::Actor,
            _ => false,
        };
        rule.pointless(item.is_held(), "{I} {have} {the noun} already")
            .pointless(
                from.map_or(Expr::FALSE, |from| !world.is_within(id, from)),
                "{the noun} {are} not there",
            )
            .fails(item.kind == ItemKind::Substance, "{the noun} {need} something to be carried in")
            .fails(item.kind == ItemKind::Actor, "{the noun} {are} not to be carried")
            .fails(!item.places.contains(&Place::HELD), "{the noun} {are} fixed in place")
            .fails(item.is_in(is_anothers), "someone else {has} {the noun}")
            .does(item.moving(&Place::HELD))
    }

    fn put(&self, rule: ActionRule, id: ItemId, relation: Relation, target: ItemId) -> ActionRule {
        let (item, holder) = (&self.world[id], &self.world[target]);
        let moving = item.moving(&Place::Item(relation, target));
        let unfit = if relation == Relation::In {
            "nothing {goes} in {the second}"
        } else {
            "nothing {stays} on {the second}"
        };
        rule.pointless(!item.is_held(), NOT_HOLDING)
            .fails(
                Expr::from(id == target) | self.world.is_within(target, id),
                "nothing {goes} inside itself",
            )
            .fails(!holder.holds.contains(&relation), unfit)
            .fails(Expr::from(relation == Relation::In) & holder.is_shut(), SECOND_IS_CLOSED)
            .refused(moving.is_none(), "that {is} no place for {the noun}")
            .does(moving)
    }

    fn with_key(&self, rule: ActionRule, item: &Item, offered: Option<ItemId>) -> ActionRule {
        let has_key = item.key.map_or(Expr::FALSE, |key| self.is_carried(key));
        let unheld = if offered.is_some() {
            "{I} {are} not holding {the second}"
        } else {
            "{I} {carry} no key that {fits}"
        };
        rule.fails(offered.is_some() && offered != item.key, "{the second} {do} not fit")
            .fails(!has_key, unheld)
    }

    fn fill(&self, rule: ActionRule, id: ItemId, substance: ItemId) -> ActionRule {
        let vessel = &self.world[id];
        let sources =
            self.holders(substance).filter(|(source, _)| self.world[*source].source_of.contains(&substance));
        let has_source = Expr::any_of(sources.map(|(source, flows)| flows & self.at_hand(source)));
        rule.pointless(Expr::from(vessel.contents.is_some()) & !vessel.is_empty(), "{the noun} {are} full")
            .fails(!vessel.vessel_for.contains(&substance), "{the noun} {do} not hold {the second}")
            .fails(vessel.is_shut(), "{the noun} {are} closed")
            .fails(!has_source, "there {is} not enough of {the second} here")
            .does(vessel.filling(Some(substance)))
    }

    fn pour(
        &self,
        rule: ActionRule,
        substance: ItemId,
        from: Option<ItemId>,
        target: Option<ItemId>,
    ) -> ActionRule {
        let has_some =
            from.map_or(Expr::FALSE, |from| self.world[from].is_full_of(substance) & self.is_carried(from));
        let rule = rule
            .pointless(self.world[substance].kind != ItemKind::Substance, "there {is} nothing to pour")
            .pointless(!has_some, "{I} {are} not carrying any")
            .pointless(from == target, "that {is} where it {is}")
            .does(from.and_then(|from| self.world[from].filling(None)));
        match target.map(|target| &self.world[target]).filter(|target| target.vessel_for.contains(&substance))
        {
            Some(vessel) => rule
                .fails(vessel.is_shut(), SECOND_IS_CLOSED)
                .fails(!vessel.is_empty(), "{the second} {are} full")
                .does(vessel.filling(Some(substance))),
            None => rule,
        }
    }
}
