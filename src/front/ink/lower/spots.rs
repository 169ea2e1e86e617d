//! What a vertex of a story stands for.

use rustc_hash::FxHashMap;

use super::source_map::Stop;
use crate::front::ink::graph::{Code, FlowId, NodeId, Offer, OfferId};

/// A node, with the choices that are waiting there.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub(super) node: NodeId,
    pub(super) offers: Vec<Offered>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Offered {
    pub(super) offer: OfferId,
    /// Whether its guard has been put in a property, since the story has changed what that reads.
    pub(super) is_stored: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Spot {
    Passing(Point),
    Choices(Vec<Offered>),
    Stopped(FlowId, Stop),
}

impl Point {
    pub(super) fn moved_to(&self, node: NodeId) -> Self {
        let offers = self.offers.clone();
        Self { node, offers }
    }
}

impl Spot {
    /// A node with no choice waiting.
    pub(super) fn at(node: NodeId) -> Self {
        let offers = Vec::new();
        Self::Passing(Point { node, offers })
    }
}

/// For each offer, the first that is a copy of the same choice and that leads to the same node.
pub(super) fn first_alike(code: &Code) -> Vec<OfferId> {
    let are_alike =
        |a: &Offer, b: &Offer| a.guard == b.guard && a.shown_terms().eq(b.shown_terms());
    let mut known = FxHashMap::<(NodeId, NodeId, FlowId), Vec<usize>>::default();
    let mut firsts = Vec::new();
    for (index, offer) in code.offers.iter().enumerate() {
        let candidates = known
            .entry((offer.source, offer.body, offer.home))
            .or_default();
        let first = candidates
            .iter()
            .copied()
            .find(|&it| are_alike(&code.offers[it], offer));
        if first.is_none() {
            candidates.push(index);
        }
        firsts.push(OfferId(first.unwrap_or(index)));
    }
    firsts
}
