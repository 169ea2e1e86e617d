//! Tries on the machine the way that a backward search has found, where hidden variables count too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::abstraction::Abstraction;
use super::model::Model;
use super::search::{BackwardSearch, Rank};
use super::variables::VariableSet;
use crate::model::machine::{Edge, NodeId, SearchTree, State};
use crate::model::program::ModifierId;
use crate::verify::diagrams::Bounded;

pub(super) enum Walk {
    /// These links lead to a goal.
    Arrived(Vec<ModifierId>),
    /// These hidden variables stood in the way.
    Blocked(VariableSet),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RankedNode {
    rank: Rank,
    node: NodeId,
}

/// Goes from a state toward ever lower ranks, best first. Where the way is blocked it tries others,
/// until `max_detours` states in a row have brought it no nearer.
pub(super) fn walk(
    model: &mut Model,
    abstraction: &mut Abstraction,
    search: &BackwardSearch,
    from: &State,
    max_detours: u64,
) -> Bounded<Walk> {
    let sketch = model.encoding.sketch.clone();
    let machine = &sketch.machine;
    // States that differ only in hidden variables count as one.
    let mut visible_bits = machine.layout().empty_row();
    for &id in &abstraction.visible {
        let field = sketch.variables().field(id);
        field.write(u64::MAX, &mut visible_bits);
    }

    let mut tree = SearchTree::new(from.masked(&visible_bits), from.clone());
    let rank = search.rank_of(&model.encoding, from);
    let mut nearest = RankedNode {
        rank: rank.expect("the search found this state"),
        node: NodeId::ROOT,
    };
    let mut queue = BinaryHeap::from([Reverse(nearest)]);
    let mut detours = 0;
    while let Some(Reverse(current)) = queue.pop() {
        if current.rank == 0 {
            return Ok(Walk::Arrived(tree.route_to(current.node)));
        }
        if current.rank <= nearest.rank {
            nearest = current;
            detours = 0;
        } else if detours == max_detours {
            break;
        } else {
            detours += 1;
        }
        model.encoding.store.checkpoint()?;
        for (link, next) in machine.successors(&tree[current.node]) {
            let Some(rank) = search.rank_of(&model.encoding, &next) else {
                continue;
            };
            let edge = Edge {
                from: current.node,
                link: link.modifier,
            };
            let known_count = tree.len();
            let node = tree.insert(next.masked(&visible_bits), next, edge);
            if tree.len() > known_count {
                queue.push(Reverse(RankedNode { rank, node }));
            }
        }
    }
    let state = &tree[nearest.node];
    blame(model, abstraction, search, state, nearest.rank).map(Walk::Blocked)
}

/// The fewest hidden variables that close one of the links by which the search took a state to lead
/// to a lower rank.
fn blame(
    model: &mut Model,
    abstraction: &mut Abstraction,
    search: &BackwardSearch,
    state: &State,
    rank: Rank,
) -> Bounded<VariableSet> {
    let sketch = model.encoding.sketch.clone();
    let mut candidates = Vec::new();
    for link in sketch.graph.outgoing(state.vertex) {
        let Some(target) = search.found_before(sketch.graph[link].to, rank) else {
            continue;
        };
        let preimage = model.preimage(link, target, abstraction)?;
        if model.encoding.contains(&preimage, state.row()) {
            candidates.push(model.blame(link, target, state.row(), abstraction)?);
        }
    }
    let bit_count = |variables: &VariableSet| -> usize {
        let levels = variables.iter().map(|&id| model.encoding.levels(id));
        levels.map(|levels| levels.len()).sum()
    };
    candidates.retain(|variables| !variables.is_empty());
    let fewest = candidates.into_iter().min_by_key(bit_count);
    Ok(fewest.expect("with its variables visible, a link does what the machine does"))
}
