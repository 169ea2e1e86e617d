//! Arranges patches in rows, by their distance from the entrance. All lengths are in cells.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rust_sugiyama::configure::{Config, RankingType};

use super::chart::{Chart, SpotId};
use super::compass::{Patch, patches};

/// Untangling takes more than linear time, so a larger group keeps the order that it was found in.
const LARGEST_UNTANGLED: usize = 400;
/// A group with no more rows than this is never folded into columns.
const SHORTEST_FOLD: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

pub(super) struct Layout {
    /// The top left corner of each spot's cell.
    pub(super) corners: Vec<Point>,
    pub(super) size: Point,
}

/// A patch, in a group of those that links join.
struct Piece {
    patch: usize,
    row: usize,
    /// The position in its group of the piece that it was found from.
    parent: usize,
    size: Point,
    corner: Point,
}

/// `room` is the width that the picture should keep to, if it can.
pub(super) fn lay_out(chart: &Chart, room: f64) -> Layout {
    let patches = patches(chart);
    let mut homes = vec![0; chart.spots.len()];
    for (at, patch) in patches.iter().enumerate() {
        patch.values().for_each(|spot| homes[spot.0] = at);
    }
    let (mut onward, mut back) = (vec![Vec::new(); patches.len()], vec![Vec::new(); patches.len()]);
    for (from, to) in chart.ways.keys().map(|(from, to)| (homes[from.0], homes[to.0])) {
        onward[from].push(to);
        back[to].push(from);
    }

    let mut layout = Layout { corners: vec![Point::default(); chart.spots.len()], size: Point::default() };
    let (mut is_found, mut shelf) = (vec![false; patches.len()], Point::default());
    for SpotId(spot) in chart.entrance.into_iter().chain((0..homes.len()).map(SpotId)) {
        let mut pieces = group(homes[spot], (&onward, &back), &patches, &mut is_found);
        if pieces.is_empty() {
            continue;
        }
        let rows = spread(&mut pieces, &onward);
        let size = stack(&mut pieces, &rows, room);
        if shelf.x > 0.0 && shelf.x + size.x > room.max(layout.size.x) {
            shelf = Point { x: 0.0, y: layout.size.y };
        }
        for piece in pieces {
            let (left, top) = bounds(&patches[piece.patch]).0;
            for (&(x, y), spot) in &patches[piece.patch] {
                layout.corners[spot.0] = Point {
                    x: shelf.x + piece.corner.x + f64::from(x - left),
                    y: shelf.y + piece.corner.y + f64::from(y - top),
                };
            }
        }
        shelf.x += size.x;
        layout.size = Point { x: layout.size.x.max(shelf.x), y: layout.size.y.max(shelf.y + size.y) };
    }
    layout
}

/// A patch's top left cell, and its size.
fn bounds(patch: &Patch) -> ((i32, i32), Point) {
    let range = |along: fn(&(i32, i32)) -> i32| {
        patch.keys().map(along).fold((i32::MAX, i32::MIN), |(low, high), at| (low.min(at), high.max(at)))
    };
    let ((left, right), (top, bottom)) = (range(|cell| cell.0), range(|cell| cell.1));
    ((left, top), Point { x: f64::from(right - left + 1), y: f64::from(bottom - top + 1) })
}

/// The patches joined to `root` that are in no group yet. Links are followed backward only when
/// none is left to follow forward, so that a story runs down the page.
fn group(
    root: usize,
    (onward, back): (&[Vec<usize>], &[Vec<usize>]),
    patches: &[Patch],
    is_found: &mut [bool],
) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let (mut ahead, mut behind) = (VecDeque::from([(root, 0)]), VecDeque::new());
    while let Some((patch, parent)) = ahead.pop_front().or_else(|| behind.pop_front()) {
        if !std::mem::replace(&mut is_found[patch], true) {
            ahead.extend(onward[patch].iter().map(|&next| (next, pieces.len())));
            behind.extend(back[patch].iter().map(|&next| (next, pieces.len())));
            let row = pieces.get(parent).map_or(0, |parent| parent.row + 1);
            pieces.push(Piece {
                patch,
                row,
                parent,
                size: bounds(&patches[patch]).1,
                corner: Point::default(),
            });
        }
    }
    pieces
}

/// Gives each piece its `x`, and lists each row's pieces.
fn spread(pieces: &mut [Piece], onward: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let middles = (3..=LARGEST_UNTANGLED).contains(&pieces.len()).then(|| untangle(pieces, onward));
    let mut rows = vec![Vec::new(); pieces.iter().map(|piece| piece.row + 1).max().unwrap_or(0)];
    pieces.iter().enumerate().for_each(|(at, piece)| rows[piece.row].push(at));
    for row in &mut rows {
        for &at in &*row {
            let parent = &pieces[pieces[at].parent];
            let middle =
                middles.as_ref().map_or(parent.corner.x + parent.size.x / 2.0, |middles| middles[at]);
            pieces[at].corner.x = middle - pieces[at].size.x / 2.0;
        }
        row.sort_by(|&a, &b| pieces[a].corner.x.total_cmp(&pieces[b].corner.x));
        let mut taken = f64::MIN;
        for &at in &*row {
            pieces[at].corner.x = pieces[at].corner.x.max(taken);
            taken = pieces[at].corner.x + pieces[at].size.x;
        }
    }
    let left = pieces.iter().map(|piece| piece.corner.x).fold(f64::MAX, f64::min);
    pieces.iter_mut().for_each(|piece| piece.corner.x -= left);
    rows
}

/// The middle of each piece, such that few links between neighbouring rows cross.
fn untangle(pieces: &[Piece], onward: &[Vec<usize>]) -> Vec<f64> {
    /// The layout works in larger units than ours.
    const SCALE: f64 = 100.0;
    let positions: BTreeMap<usize, usize> =
        pieces.iter().enumerate().map(|(at, piece)| (piece.patch, at)).collect();
    let links = pieces.iter().enumerate().flat_map(|(at, piece)| {
        onward[piece.patch].iter().map(|next| positions[next]).map(move |next| (at, next))
    });
    let downward: BTreeSet<(u32, u32)> = (links.flat_map(|(a, b)| [(a, b), (b, a)]))
        .filter(|&(a, b)| pieces[a].row + 1 == pieces[b].row)
        .map(|(a, b)| (a as u32, b as u32))
        .collect();
    let sizes: Vec<_> = (0..).zip(pieces).map(|(at, piece)| (at, (piece.size.x * SCALE, SCALE))).collect();
    let config =
        Config { vertex_spacing: 0.0, ranking_type: RankingType::Up, transpose: false, ..Config::default() };
    let mut middles = vec![0.0; pieces.len()];
    for (placed, ..) in rust_sugiyama::from_vertices_and_edges(&sizes, &Vec::from_iter(downward), &config) {
        placed.into_iter().for_each(|(at, (x, _))| middles[at] = x / SCALE);
    }
    middles
}

/// Gives each piece its `y`, and the group its size. A tall, thin group winds down and up in
/// columns, so that it fits on a screen.
fn stack(pieces: &mut [Piece], rows: &[Vec<usize>], room: f64) -> Point {
    let width = pieces.iter().map(|piece| piece.corner.x + piece.size.x).fold(0.0, f64::max);
    let columns = if rows.len() > 2 * SHORTEST_FOLD { (room / width) as usize } else { 1 };
    let length = rows.len().div_ceil(columns.max(1)).max(SHORTEST_FOLD).min(rows.len());
    let slot =
        |row: usize| if (row / length).is_multiple_of(2) { row % length } else { length - 1 - row % length };
    let mut tops = vec![0.0; length + 1];
    for piece in &*pieces {
        tops[slot(piece.row) + 1] = piece.size.y.max(tops[slot(piece.row) + 1]);
    }
    (1..=length).for_each(|at| tops[at] += tops[at - 1]);
    for piece in pieces {
        piece.corner =
            Point { x: piece.corner.x + (piece.row / length) as f64 * width, y: tops[slot(piece.row)] };
    }
    Point { x: rows.len().div_ceil(length) as f64 * width, y: tops[length] }
}
