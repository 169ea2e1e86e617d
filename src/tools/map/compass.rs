//! Puts the nodes that compass links join onto patches of grid, so that north is up on the map.

use std::collections::BTreeMap;

use super::geometry::Cell;
use super::graph::{Endpoints, Graph, NodeId};
use crate::model::program::Direction;

/// A patch holds nodes whose cells are fixed relative to each other. Most have a single node.
pub(super) type Patch = BTreeMap<Cell, NodeId>;

/// A compass link may stretch over this many cells to find a free one.
const MAX_STRETCH: i32 = 4;

/// Gives patches that together hold each node of the graph once.
pub(super) fn patches(graph: &Graph) -> Vec<Patch> {
    let mut set = PatchSet::new(graph.nodes.len());
    // The eight bearings choose their cells first.
    for (&endpoints, edge) in &graph.edges {
        if let Some(step) = edge.direction.and_then(bearing) {
            set.join(endpoints, (1..=MAX_STRETCH).map(|length| step * length));
        }
    }
    // Up, down, in and out take what is left in the row above or below.
    for (&endpoints, edge) in &graph.edges {
        if let Some(direction) = edge.direction
            && bearing(direction).is_none()
        {
            let y = if direction == Direction::Up { -1 } else { 1 };
            set.join(endpoints, [0, 1, -1].map(|x| Cell::new(x, y)));
        }
    }
    set.patches.retain(|patch| !patch.is_empty());
    set.patches
}

/// Gives one step in a direction, or `None` for a direction that is not a point of the compass.
fn bearing(direction: Direction) -> Option<Cell> {
    match direction {
        Direction::North => Some(Cell::new(0, -1)),
        Direction::NorthEast => Some(Cell::new(1, -1)),
        Direction::East => Some(Cell::new(1, 0)),
        Direction::SouthEast => Some(Cell::new(1, 1)),
        Direction::South => Some(Cell::new(0, 1)),
        Direction::SouthWest => Some(Cell::new(-1, 1)),
        Direction::West => Some(Cell::new(-1, 0)),
        Direction::NorthWest => Some(Cell::new(-1, -1)),
        Direction::Up | Direction::Down | Direction::In | Direction::Out => None,
    }
}

/// Patches that grow by being merged.
struct PatchSet {
    /// A patch that was merged into another is left empty.
    patches: Vec<Patch>,
    /// Where each node is, by its id.
    memberships: Vec<Membership>,
}

/// The index of a node's patch, and the node's cell in that patch.
#[derive(Clone, Copy)]
struct Membership {
    patch: usize,
    cell: Cell,
}

impl PatchSet {
    /// Gives each node a patch of its own.
    fn new(node_count: usize) -> Self {
        let cell = Cell::default();
        Self {
            patches: (0..node_count)
                .map(|index| Patch::from([(cell, NodeId(index))]))
                .collect(),
            memberships: (0..node_count)
                .map(|patch| Membership { patch, cell })
                .collect(),
        }
    }

    /// Merges the patches at the two ends of an edge. The edge's end is put at the first of
    /// `offsets` from its start at which no nodes collide. If there is none, nothing changes.
    fn join(&mut self, edge: Endpoints, offsets: impl IntoIterator<Item = Cell>) {
        let start = self.memberships[edge.from.0];
        let end = self.memberships[edge.to.0];
        if start.patch == end.patch {
            return;
        }
        for offset in offsets {
            let shift_of_end = start.cell + offset - end.cell;
            // The smaller patch is the one that moves.
            let is_merged = if self.patches[start.patch].len() >= self.patches[end.patch].len() {
                self.try_merge(end.patch, start.patch, shift_of_end)
            } else {
                self.try_merge(start.patch, end.patch, shift_of_end * -1)
            };
            if is_merged {
                return;
            }
        }
    }

    /// Shifts the patch `moved` and merges it into the patch `kept`, unless two nodes would
    /// collide.
    fn try_merge(&mut self, moved: usize, kept: usize, shift: Cell) -> bool {
        let mut cells = self.patches[moved].keys();
        if cells.any(|&cell| self.patches[kept].contains_key(&(cell + shift))) {
            return false;
        }
        for (old_cell, node) in std::mem::take(&mut self.patches[moved]) {
            let cell = old_cell + shift;
            self.patches[kept].insert(cell, node);
            self.memberships[node.0] = Membership { patch: kept, cell };
        }
        true
    }
}
