//! Puts nodes that compass links join onto patches of grid.

use std::collections::BTreeMap;

use super::graph::{Graph, NodeId};
use crate::model::program::Direction;

/// A column and a row. Rows count southward.
pub(super) type Cell = (i32, i32);

/// A patch holds nodes whose places are fixed relative to each other. Most have a single node.
pub(super) type Patch = BTreeMap<Cell, NodeId>;

/// How far a link may stretch to find a free cell.
const LONGEST_STRETCH: i32 = 4;

struct Patches {
    /// A patch that was merged into another is empty.
    all: Vec<Patch>,
    /// Each node has the index of its patch, and its cell there.
    places: Vec<(usize, Cell)>,
}

impl Patches {
    /// Joins two patches, with `to` at the first of `offsets` from `from` at which nothing collides.
    fn join(&mut self, from: NodeId, to: NodeId, offsets: impl IntoIterator<Item = Cell>) {
        let ((here, start), (there, end)) = (self.places[from.0], self.places[to.0]);
        if here == there {
            return;
        }
        // The smaller patch is the one that moves.
        let (kept, moved, sign) = if self.all[here].len() >= self.all[there].len() {
            (here, there, 1)
        } else {
            (there, here, -1)
        };
        let shifted = |(x, y): Cell, (dx, dy): Cell| {
            (
                x + sign * (start.0 + dx - end.0),
                y + sign * (start.1 + dy - end.1),
            )
        };
        let fits = |offset: &Cell| {
            self.all[moved]
                .keys()
                .all(|&cell| !self.all[kept].contains_key(&shifted(cell, *offset)))
        };
        let Some(offset) = offsets.into_iter().find(fits) else {
            return;
        };
        for (cell, node) in std::mem::take(&mut self.all[moved]) {
            self.all[kept].insert(shifted(cell, offset), node);
            self.places[node.0] = (kept, shifted(cell, offset));
        }
    }
}

/// Gives one step in a direction, or `None` for one that has no bearing.
fn bearing(direction: Direction) -> Option<Cell> {
    Some(match direction {
        Direction::North => (0, -1),
        Direction::NorthEast => (1, -1),
        Direction::East => (1, 0),
        Direction::SouthEast => (1, 1),
        Direction::South => (0, 1),
        Direction::SouthWest => (-1, 1),
        Direction::West => (-1, 0),
        Direction::NorthWest => (-1, -1),
        Direction::Up | Direction::Down | Direction::In | Direction::Out => return None,
    })
}

/// The eight bearings choose first, and stairs take what is left.
pub(super) fn patches(graph: &Graph) -> Vec<Patch> {
    let mut patches = Patches {
        all: (0..graph.nodes.len())
            .map(|at| Patch::from([((0, 0), NodeId(at))]))
            .collect(),
        places: (0..graph.nodes.len()).map(|at| (at, (0, 0))).collect(),
    };
    let compass = || {
        graph
            .edges
            .iter()
            .filter_map(|(&ends, edge)| Some((ends, edge.direction?)))
    };
    for ((from, to), direction) in compass() {
        if let Some((x, y)) = bearing(direction) {
            patches.join(
                from,
                to,
                (1..=LONGEST_STRETCH).map(|length| (x * length, y * length)),
            );
        }
    }
    for ((from, to), direction) in compass().filter(|&(_, direction)| bearing(direction).is_none())
    {
        let y = if direction == Direction::Up { -1 } else { 1 };
        patches.join(from, to, [(0, y), (1, y), (-1, y)]);
    }
    patches.all.retain(|patch| !patch.is_empty());
    patches.all
}
