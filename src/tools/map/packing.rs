//! Fits patches of any shape onto one grid, each as near as it can be to those that it is linked
//! to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::compass::Patch;
use super::component::{Adjacency, Member, PlacedNode};
use super::geometry::{Cell, Vec2};
use super::graph::NodeId;

/// A patch is tried up to this many rows and columns away from its first neighbour.
const SEARCH_RADIUS: i32 = 8;

/// Only this many links of a patch have a say in its position, and only this many cells of each
/// link.
const MAX_SAMPLES: usize = 8;

// The weights of what makes a position bad.
const COST_PER_LENGTH: f64 = 10.0;
const COST_PER_BOX_CROSSED: i64 = 25;
const COST_OF_UPWARD_LINK: i64 = 15;
const COST_PER_LINK_COVERED: i64 = 20;

/// Lays out a component, within `max_width` cells if that can be done.
pub(super) fn arrange(
    members: &[Member<'_>],
    adjacency: &Adjacency,
    max_width: f64,
) -> Vec<PlacedNode> {
    let mut children = vec![Vec::new(); members.len()];
    for (index, member) in members.iter().enumerate().skip(1) {
        children[member.parent].push(index);
    }
    // A branch is a member with all that the search found through it, and its size counts nodes.
    let mut branch_sizes: Vec<usize> = members.iter().map(|member| member.patch.len()).collect();
    for (index, member) in members.iter().enumerate().skip(1).rev() {
        branch_sizes[member.parent] += branch_sizes[index];
    }

    // Small branches are placed first and whole, or a large one would wall their parent in.
    let mut grid = Grid::default();
    let mut placed = Vec::new();
    let mut stack = vec![0];
    while let Some(index) = stack.pop() {
        let patch = members[index].patch;
        let newcomer = Newcomer {
            patch,
            branch_size: branch_sizes[index],
            links: grid.links_of(patch, adjacency),
        };
        let shift = grid.best_shift(&newcomer, max_width as i32);
        grid.insert(&newcomer, shift);
        for (&cell, &node) in patch {
            let Cell { x, y } = cell + shift;
            placed.push(PlacedNode {
                node,
                corner: Vec2::new(x.into(), y.into()),
            });
        }
        children[index].sort_by_key(|&child| branch_sizes[child]);
        stack.extend(children[index].iter().rev());
    }
    placed
}

/// A patch that is about to be put on the grid.
struct Newcomer<'a> {
    patch: &'a Patch,
    /// The number of nodes in the branch that the patch heads, the patch's own included.
    branch_size: usize,
    links: Vec<GridLink>,
}

/// A link between a node of a newcomer and a node that is on the grid already.
struct GridLink {
    /// A cell in the coordinates of the newcomer's patch.
    patch_cell: Cell,
    grid_cell: Cell,
}

#[derive(Default)]
struct Grid {
    cell_of_node: FxHashMap<NodeId, Cell>,
    /// The cells that hold a node.
    occupied: FxHashSet<Cell>,
    /// The cells that links pass over.
    under_links: FxHashSet<Cell>,
    /// The outermost occupied columns and the lowest occupied row.
    left: i32,
    right: i32,
    bottom: i32,
}

impl Grid {
    /// Gives the first few links, in either direction, between a patch and the nodes on the grid.
    fn links_of(&self, patch: &Patch, adjacency: &Adjacency) -> Vec<GridLink> {
        let mut links = Vec::new();
        for (&patch_cell, node) in patch {
            let predecessors = &adjacency.predecessors[node.0];
            let successors = &adjacency.successors[node.0];
            for other in predecessors.iter().chain(successors) {
                if let Some(&grid_cell) = self.cell_of_node.get(other) {
                    links.push(GridLink {
                        patch_cell,
                        grid_cell,
                    });
                }
                if links.len() == MAX_SAMPLES {
                    return links;
                }
            }
        }
        links
    }

    fn insert(&mut self, newcomer: &Newcomer<'_>, shift: Cell) {
        for (&patch_cell, &node) in newcomer.patch {
            let cell = patch_cell + shift;
            self.cell_of_node.insert(node, cell);
            self.occupied.insert(cell);
            self.left = self.left.min(cell.x);
            self.right = self.right.max(cell.x);
            self.bottom = self.bottom.max(cell.y);
        }
        for link in &newcomer.links {
            self.under_links
                .extend(cells_between(link.patch_cell + shift, link.grid_cell));
        }
    }

    /// Finds the cheapest offset from the coordinates of a newcomer's patch to those of the grid.
    fn best_shift(&self, newcomer: &Newcomer<'_>, max_width: i32) -> Cell {
        let mut left = i32::MAX;
        let mut right = i32::MIN;
        let mut top = i32::MAX;
        for cell in newcomer.patch.keys() {
            left = left.min(cell.x);
            right = right.max(cell.x);
            top = top.min(cell.y);
        }
        let Some(first_link) = newcomer.links.first() else {
            return Cell::new(-left, -top);
        };

        // These shifts keep the whole grid within its width.
        let width = max_width
            .max(right - left + 1)
            .max(self.right - self.left + 1);
        let min_x = self.right + 1 - width - left;
        let max_x = self.left + width - 1 - right;

        let centre = first_link.grid_cell - first_link.patch_cell;
        let first_x = (centre.x - SEARCH_RADIUS).clamp(min_x, max_x);
        let last_x = (centre.x + SEARCH_RADIUS).clamp(min_x, max_x);
        let below_everything = self.bottom + 1 - top;
        (centre.y - SEARCH_RADIUS..=centre.y + SEARCH_RADIUS)
            .chain([below_everything])
            .flat_map(|y| (first_x..=last_x).map(move |x| Cell::new(x, y)))
            .filter(|&shift| self.is_free(newcomer.patch, shift))
            .min_by_key(|&shift| {
                self.link_cost(newcomer, shift) + self.crowding_cost(newcomer, shift)
            })
            .expect("the row below all is free")
    }

    fn is_free(&self, patch: &Patch, shift: Cell) -> bool {
        patch
            .keys()
            .all(|&cell| !self.occupied.contains(&(cell + shift)))
    }

    /// A newcomer's links are best short, downward and clear of boxes, and its own boxes are best
    /// clear of other links.
    fn link_cost(&self, newcomer: &Newcomer<'_>, shift: Cell) -> i64 {
        let mut total = 0;
        for link in &newcomer.links {
            let cell = link.patch_cell + shift;
            let offset = cell - link.grid_cell;
            // A cell is about twice as wide as it is high.
            let length = f64::from(2 * offset.x).hypot(f64::from(offset.y));
            let boxes_crossed = cells_between(cell, link.grid_cell)
                .filter(|cell| self.occupied.contains(cell))
                .count();
            total += (COST_PER_LENGTH * length) as i64;
            total += COST_PER_BOX_CROSSED * boxes_crossed as i64;
            if offset.y < 0 {
                total += COST_OF_UPWARD_LINK;
            }
        }
        let links_covered = newcomer
            .patch
            .keys()
            .filter(|&&cell| self.under_links.contains(&(cell + shift)))
            .count();
        total / newcomer.links.len() as i64 + COST_PER_LINK_COVERED * links_covered as i64
    }

    /// A large branch needs free cells around its head, to grow into.
    fn crowding_cost(&self, newcomer: &Newcomer<'_>, shift: Cell) -> i64 {
        // A branch of up to 4 nodes needs no room, and the need stops growing at 16 nodes.
        let need = newcomer.branch_size.min(16).saturating_sub(4);
        if need == 0 {
            return 0;
        }
        let mut occupied_nearby = 0;
        for &cell in newcomer.patch.keys().take(MAX_SAMPLES) {
            for x in -1..=1 {
                for y in -2..=2 {
                    if self.occupied.contains(&(cell + shift + Cell::new(x, y))) {
                        occupied_nearby += 1;
                    }
                }
            }
        }
        (2 * need * occupied_nearby / newcomer.patch.len().min(MAX_SAMPLES)) as i64
    }
}

/// The first few cells on the straight line between two cells, without those two.
fn cells_between(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let offset = to - from;
    let step_count = offset.x.abs().max(offset.y.abs());
    (1..step_count).take(MAX_SAMPLES).map(move |step| {
        let part_of = |length: i32| {
            (f64::from(length) * f64::from(step) / f64::from(step_count)).round() as i32
        };
        from + Cell::new(part_of(offset.x), part_of(offset.y))
    })
}
