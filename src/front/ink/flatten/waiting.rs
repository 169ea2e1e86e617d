//! Finds what can happen between the offer of each choice and the player's turn.

use std::collections::BTreeSet;

use crate::front::ink::graph::{Code, NodeId, Operation, VariableId};

/// What can happen while one choice is waiting.
pub(super) struct Wait {
    pub(super) offer: NodeId,
    /// The nodes that show the choices or count them.
    pub(super) stops: Vec<NodeId>,
    /// The nodes that end the story, and drop the choices.
    pub(super) ends: Vec<NodeId>,
    pub(super) written: BTreeSet<VariableId>,
    /// Whether another copy of the same choice can be offered.
    pub(super) is_repeated: bool,
    /// Whether this very node can be reached again.
    pub(super) is_in_loop: bool,
}

pub(super) fn survey(code: &Code) -> Vec<Wait> {
    let mut waits = Vec::new();
    let mut last_seen = vec![None; code.nodes.len()];
    for offer in code.ids().filter(|&id| code.offer_at(id).is_some()) {
        let mut wait = Wait {
            offer,
            stops: Vec::new(),
            ends: Vec::new(),
            written: BTreeSet::new(),
            is_repeated: false,
            is_in_loop: false,
        };
        let mut waiting = vec![code[offer].next];
        while let Some(id) = waiting.pop() {
            if last_seen[id.0].replace(offer) == Some(offer) {
                continue;
            }
            match &code[id].operation {
                Operation::Done | Operation::RanOut | Operation::CountChoices(_) => {
                    wait.stops.push(id)
                }
                Operation::End => wait.ends.push(id),
                Operation::Offer(_) => wait.is_repeated |= code[id].source == code[offer].source,
                operation => wait.written.extend(operation.writes()),
            }
            wait.is_in_loop |= id == offer;
            waiting.extend(code.within_turn(id));
        }
        waits.push(wait);
    }
    waits
}

/// Numbers the nodes so that, outside any loop, a node comes before all that can follow it with no
/// click. `roots` are tried first as the places where loops are entered.
pub(super) fn rank_nodes(code: &Code, roots: impl Iterator<Item = NodeId>) -> Vec<usize> {
    let mut ranks = vec![0; code.nodes.len()];
    let mut is_seen = vec![false; code.nodes.len()];
    let mut next_rank = code.nodes.len();
    for root in roots.chain(code.ids()) {
        if std::mem::replace(&mut is_seen[root.0], true) {
            continue;
        }
        let mut path = vec![(root, code.within_turn(root))];
        while let Some((id, rest)) = path.last_mut() {
            match rest.pop() {
                Some(next) if std::mem::replace(&mut is_seen[next.0], true) => {}
                Some(next) => path.push((next, code.within_turn(next))),
                None => {
                    next_rank -= 1;
                    ranks[id.0] = next_rank;
                    path.pop();
                }
            }
        }
    }
    ranks
}
