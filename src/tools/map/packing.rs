//! Fits patches of any shape onto one grid, each as near as it can be to those that it is linked to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::compass::{Cell, Patch};
use super::graph::NodeId;
use super::layout::{Neighbours, Piece, Places, Point};

/// A patch is tried this many rows above and below its neighbour.
const REACH: i32 = 8;
/// Only this many links of a patch have a say in its place, and only this many cells of each.
const MOST_SAMPLED: usize = 8;

#[derive(Default)]
struct Grid {
    places: FxHashMap<NodeId, Cell>,
    boxes: FxHashSet<Cell>,
    /// The cells that links pass over.
    lanes: FxHashSet<Cell>,
    left: i32,
    right: i32,
    bottom: i32,
}

pub(super) fn place(pieces: &[Piece<'_>], neighbours: &Neighbours, room: f64) -> Places {
    let mut children = vec![Vec::new(); pieces.len()];
    (1..pieces.len()).for_each(|at| children[pieces[at].parent].push(at));
    let mut sizes: Vec<usize> = pieces.iter().map(|piece| piece.patch.len()).collect();
    (1..pieces.len())
        .rev()
        .for_each(|at| sizes[pieces[at].parent] += sizes[at]);

    // Small branches go first and whole, or a large one would wall their parent in.
    let (mut grid, mut waiting, mut order) = (Grid::default(), vec![0], Vec::new());
    while let Some(at) = waiting.pop() {
        grid.add(pieces[at].patch, sizes[at], neighbours, room as i32);
        order.extend(pieces[at].patch.values());
        children[at].sort_by_key(|&child| sizes[child]);
        waiting.extend(children[at].iter().rev());
    }
    let point = |(x, y): Cell| Point {
        x: x.into(),
        y: y.into(),
    };
    order
        .into_iter()
        .map(|node| (node, point(grid.places[&node])))
        .collect()
}

/// Some of the cells between two others.
fn between(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs());
    let part = move |length: i32, step: i32| {
        (f64::from(length) * f64::from(step) / f64::from(steps)).round() as i32
    };
    (1..steps).take(MOST_SAMPLED).map(move |at| {
        (
            from.0 + part(to.0 - from.0, at),
            from.1 + part(to.1 - from.1, at),
        )
    })
}

impl Grid {
    /// `branch` counts the nodes that hang on the patch, its own too.
    fn add(&mut self, patch: &Patch, branch: usize, neighbours: &Neighbours, room: i32) {
        // Each link joins a cell of the patch to a cell of the grid.
        let linked = |node: &NodeId| {
            neighbours.back[node.0]
                .iter()
                .chain(&neighbours.onward[node.0])
        };
        let links = patch
            .iter()
            .flat_map(|(&cell, node)| linked(node).map(move |other| (cell, other)));
        let links = links.filter_map(|(cell, other)| Some((cell, *self.places.get(other)?)));
        let links: Vec<(Cell, Cell)> = links.take(MOST_SAMPLED).collect();
        let (dx, dy) = self.best_shift(patch, branch, &links, room);
        for (&(x, y), &node) in patch {
            let cell = (x + dx, y + dy);
            self.places.insert(node, cell);
            self.boxes.insert(cell);
            (self.left, self.right, self.bottom) = (
                self.left.min(cell.0),
                self.right.max(cell.0),
                self.bottom.max(cell.1),
            );
        }
        self.lanes.extend(
            links
                .iter()
                .flat_map(|&((x, y), to)| between((x + dx, y + dy), to)),
        );
    }

    fn best_shift(&self, patch: &Patch, branch: usize, links: &[(Cell, Cell)], room: i32) -> Cell {
        let (left, right, top) = (patch.keys())
            .fold((i32::MAX, i32::MIN, i32::MAX), |(l, r, t), &(x, y)| {
                (l.min(x), r.max(x), t.min(y))
            });
        let Some(&(own, anchor)) = links.first() else {
            return (-left, -top);
        };
        let room = room.max(right - left + 1).max(self.right - self.left + 1);
        let (near, far) = (anchor.0 - own.0 - REACH, anchor.0 - own.0 + REACH);
        let (first, last) = (self.right + 1 - room - left, self.left + room - 1 - right);
        let rows = (-REACH..=REACH)
            .map(|dy| anchor.1 - own.1 + dy)
            .chain([self.bottom + 1 - top]);
        let shifts = rows.flat_map(|dy| {
            (near.clamp(first, last)..=far.clamp(first, last)).map(move |dx| (dx, dy))
        });
        let fits = |&(dx, dy): &Cell| {
            patch
                .keys()
                .all(|&(x, y)| !self.boxes.contains(&(x + dx, y + dy)))
        };
        let cost =
            |&shift: &Cell| self.cost(patch, links, shift) + self.crowding(patch, branch, shift);
        shifts
            .filter(fits)
            .min_by_key(cost)
            .expect("the row below all is free")
    }

    /// A large branch needs free cells around its head, to grow into.
    fn crowding(&self, patch: &Patch, branch: usize, (dx, dy): Cell) -> i64 {
        let Some(need @ 1..) = branch.min(16).checked_sub(4) else {
            return 0;
        };
        let around = |&(x, y): &Cell| {
            (-1..=1).flat_map(move |i| (-2..=2).map(move |j| (x + dx + i, y + dy + j)))
        };
        let taken = patch
            .keys()
            .take(MOST_SAMPLED)
            .flat_map(around)
            .filter(|cell| self.boxes.contains(cell));
        (2 * need * taken.count() / patch.len().min(MOST_SAMPLED)) as i64
    }

    /// A cell is about twice as wide as high. Links are best short, downward and clear of boxes.
    fn cost(&self, patch: &Patch, links: &[(Cell, Cell)], (dx, dy): Cell) -> i64 {
        let link = |&((x, y), to): &(Cell, Cell)| {
            let from = (x + dx, y + dy);
            let length = f64::from(2 * (from.0 - to.0)).hypot(f64::from(from.1 - to.1));
            let crossed = between(from, to)
                .filter(|cell| self.boxes.contains(cell))
                .count() as i64;
            (10.0 * length) as i64 + 25 * crossed + if from.1 < to.1 { 15 } else { 0 }
        };
        let covered = patch
            .keys()
            .filter(|&&(x, y)| self.lanes.contains(&(x + dx, y + dy)))
            .count() as i64;
        links.iter().map(link).sum::<i64>() / links.len() as i64 + 20 * covered
    }
}
