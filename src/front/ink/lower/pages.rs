//! Lowers the player's turn: the way to a page, and the choices on it.

use super::Lowering;
use super::arm::Arm;
use super::draft::Told;
use super::source_map::Stop;
use super::spots::{Offered, Point, Spot};
use crate::front::ink::compile::HOST_SET_KEY;
use crate::front::ink::graph::{NodeId, Offer, Operation, Wording};
use crate::model::program::{Expr, Name};

impl<'a> Lowering<'a> {
    pub(super) fn offer(&self, offered: &Offered) -> &'a Offer {
        &self.code.offers[offered.offer.0]
    }

    pub(super) fn is_host_turn(&self, offers: &[Offered]) -> bool {
        self.offer(&offers[0]).set_key == HOST_SET_KEY
    }

    pub(super) fn stored_name(&self, offered: &Offered) -> Name {
        Name::of_scratch("offered", self.offer(offered).key.clone())
    }

    /// Whether a choice is shown.
    pub(super) fn guard(&self, offered: &Offered) -> Expr {
        if offered.is_stored {
            return Expr::property(&self.stored_name(offered));
        }
        self.encoder.truth(&self.offer(offered).guard)
    }

    fn is_unclickable(&self, offered: &Offered) -> Expr {
        let tests = self.offer(offered).unclickable_tests();
        Expr::any_of(tests.map(|test| self.encoder.truth(test)))
    }

    /// The links from the end of a turn's text: to a page with choices, to a fallback, or to a stop.
    pub(super) fn turn_of_player(&mut self, point: &Point) -> Vec<Arm> {
        let id = point.node;
        let is_fallback = |offered: &Offered| self.offer(offered).is_fallback;
        let (fallbacks, shown): (Vec<Offered>, Vec<Offered>) =
            point.offers.iter().copied().partition(is_fallback);
        let stop = match (&self.code[id].operation, point.offers.first()) {
            (Operation::Done, _) => Stop::Ended,
            (_, Some(first)) => Stop::NoChoice(self.offer(first).source),
            (_, None) => Stop::RanOut(self.last_written(self.code[id].source)),
        };

        let mut arms = Vec::new();
        if !shown.is_empty() {
            let any_link = Expr::any_of(
                shown
                    .iter()
                    .map(|it| self.guard(it) & !self.is_unclickable(it)),
            );
            let any_other = Expr::any_of(
                shown
                    .iter()
                    .map(|it| self.guard(it) & self.is_unclickable(it)),
            );
            let page = self.name(Spot::Choices(shown));
            arms.push(self.arm_from(id).leading_to(page).only_if(any_link));
            // A choice that is no link still keeps the story from taking a fallback.
            if !any_other.is_never() {
                arms.push(self.stop(stop, id).only_if(any_other));
            }
        }
        for fallback in &fallbacks {
            let body = self.name(Spot::at(self.offer(fallback).body));
            arms.push(
                self.arm_from(id)
                    .leading_to(body)
                    .only_if(self.guard(fallback)),
            );
        }
        if arms.iter().all(|arm| arm.modifier.guard != Expr::TRUE) {
            arms.push(self.stop(stop, id));
        }
        Arm::make_exclusive(&mut arms);
        arms
    }

    /// The last node before the end of a flow that stands for something that the author wrote.
    fn last_written(&self, mut node: NodeId) -> NodeId {
        while matches!(
            self.graph.code[node].operation,
            Operation::Pass | Operation::RanOut
        ) && let Some(earlier) = self.earlier[node.0]
        {
            node = earlier;
        }
        node
    }

    /// A choice's link, and its bare words for when it is no link. The link tells nothing itself,
    /// so that its address in the player format outlasts any rewording.
    pub(super) fn choice(&mut self, offered: &Offered) -> Vec<Arm> {
        let offer = self.offer(offered);
        let unclickable = self.is_unclickable(offered);
        let arm = |test: Expr| {
            let mut arm = Arm::new(
                self.guard(offered) & test,
                offer.source,
                self.graph.code[offer.source].origin,
            );
            arm.modifier.label = self.words_of(&offer.label);
            arm
        };
        let mut link = arm(!unclickable.clone());
        let bare = (!unclickable.is_never()).then(|| arm(unclickable));
        link.modifier.name = offer.is_labelled.then(|| Name::new(&offer.key));
        link.modifier.tags = offer.tags.iter().map(|tag| self.words_of(tag)).collect();
        let link = link.leading_to(self.name(Spot::at(offer.body)));
        std::iter::once(link).chain(bare).collect()
    }

    fn words_of(&self, wordings: &[Wording]) -> Vec<Told> {
        wordings
            .iter()
            .map(|it| self.told(&it.word, self.encoder.truth(&it.test)))
            .collect()
    }
}
