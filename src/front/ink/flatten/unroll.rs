//! Writes out the loops that offer choices, as a story does to make a choice of each item of a list.
//! Afterwards no node offers its choice twice in one turn.

use rustc_hash::FxHashMap;

use super::waiting::rank_nodes;
use crate::front::ink::graph::{Code, Node, NodeId, Offer, Operation};

/// A loop gets fewer rounds if it would otherwise add more choices or nodes than these.
const MAX_OFFERS: usize = 256;
const MAX_NODES: usize = 200_000;

/// One copy of a loop's nodes. A round lasts until the loop turns back after it has made an offer.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Round {
    number: usize,
    has_offered: bool,
}

pub(super) fn unroll(code: &mut Code, max_rounds: usize) {
    let ranks = rank_nodes(code, code.offers.iter().map(|offer| offer.body));
    for members in code.loops(|from| code.within_turn(from)) {
        let offer_count = members
            .iter()
            .filter(|&&id| code.offer_at(id).is_some())
            .count();
        if let Some(by_offers) = MAX_OFFERS.checked_div(offer_count) {
            let affordable = by_offers.min(MAX_NODES / members.len());
            unroll_loop(code, &members, &ranks, affordable.clamp(2, max_rounds));
        }
    }
}

fn unroll_loop(code: &mut Code, members: &[NodeId], ranks: &[usize], rounds: usize) {
    let originals: FxHashMap<NodeId, Node> =
        members.iter().map(|&id| (id, code[id].clone())).collect();
    let mut copies: FxHashMap<(NodeId, Round), NodeId> = FxHashMap::default();
    let mut waiting = Vec::new();
    for &id in members {
        copies.insert((id, Round::default()), id);
        waiting.push((id, Round::default()));
    }
    while let Some((original, round)) = waiting.pop() {
        let id = copies[&(original, round)];
        let mut node = originals[&original].clone();
        let mut after = round;
        if let Operation::Offer(offer) = node.operation {
            after.has_offered = true;
            node.operation = code.add_offer(Offer {
                is_stray: true,
                ..code.offers[offer.0].clone()
            });
            if round.number == rounds {
                let message = format!(
                    "this choice is offered more than {rounds} times at once, which is advgen's limit"
                );
                node.operation = Operation::Fail(message.into());
            }
        }
        node.redirect(|next| {
            let Some(target) = originals.get(&next) else {
                return next;
            };
            let mut round = after;
            if round.has_offered && ranks[next.0] <= ranks[original.0] {
                round = Round {
                    number: round.number + 1,
                    has_offered: false,
                };
            }
            *copies.entry((next, round)).or_insert_with(|| {
                waiting.push((next, round));
                code.add(target.clone())
            })
        });
        code[id] = node;
    }
}
