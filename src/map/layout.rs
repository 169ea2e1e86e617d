//! Gives each spot of a chart its place. All lengths are in cells.

use std::collections::VecDeque;

use super::chart::{Chart, SpotId};
use super::compass::{Patch, patches};
use super::{layers, nest};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

/// The top left corners of some spots' cells.
pub(super) type Places = Vec<(SpotId, Point)>;

/// For each spot: those that its ways lead to, and those that they come from.
pub(super) struct Neighbours {
    pub(super) onward: Vec<Vec<SpotId>>,
    pub(super) back: Vec<Vec<SpotId>>,
}

/// A patch, in a group of those that links join.
pub(super) struct Piece<'a> {
    pub(super) patch: &'a Patch,
    /// How many links lie between it and the group's first piece.
    pub(super) depth: usize,
    /// The position in its group of the piece that it was found from.
    pub(super) parent: usize,
}

/// The top left corner of each spot's cell. `room` is the width to keep to, if that can be done.
pub(super) fn lay_out(chart: &Chart, room: f64) -> Vec<Point> {
    let (patches, count) = (patches(chart), chart.spots.len());
    let mut homes = vec![0; count];
    for (at, patch) in patches.iter().enumerate() {
        patch.values().for_each(|spot| homes[spot.0] = at);
    }
    let mut neighbours = Neighbours { onward: vec![Vec::new(); count], back: vec![Vec::new(); count] };
    for &(from, to) in chart.ways.keys() {
        neighbours.onward[from.0].push(to);
        neighbours.back[to.0].push(from);
    }

    let (mut corners, mut is_found) = (vec![Point::default(); count], vec![false; patches.len()]);
    let (mut shelf, mut bottom) = (Point::default(), 0.0_f64);
    for root in chart.entrance.into_iter().chain((0..count).map(SpotId)) {
        let pieces = group(root, (&patches, &homes), &neighbours, &mut is_found);
        if pieces.is_empty() {
            continue;
        }
        let places = layers::place(&pieces, &neighbours, room)
            .unwrap_or_else(|| nest::place(&pieces, &neighbours, room));
        let (low, high) = bounds(places.iter().map(|&(_, corner)| corner));
        let size = Point { x: high.x - low.x + 1.0, y: high.y - low.y + 1.0 };
        if shelf.x > 0.0 && shelf.x + size.x > room {
            shelf = Point { x: 0.0, y: bottom };
        }
        for (spot, Point { x, y }) in places {
            corners[spot.0] = Point { x: shelf.x + x - low.x, y: shelf.y + y - low.y };
        }
        (shelf.x, bottom) = (shelf.x + size.x, bottom.max(shelf.y + size.y));
    }
    corners
}

/// The top left and the bottom right of all that holds the points.
pub(super) fn bounds(points: impl IntoIterator<Item = Point>) -> (Point, Point) {
    let widen = |(low, high): (Point, Point), (a, b): (Point, Point)| {
        (Point { x: low.x.min(a.x), y: low.y.min(a.y) }, Point { x: high.x.max(b.x), y: high.y.max(b.y) })
    };
    points.into_iter().map(|point| (point, point)).reduce(widen).unwrap_or_default()
}

/// The patches joined to `root` that are in no group yet. Links are followed backward only when
/// none is left to follow forward, so that a story runs down the page.
fn group<'a>(
    root: SpotId,
    (patches, homes): (&'a [Patch], &[usize]),
    neighbours: &Neighbours,
    is_found: &mut [bool],
) -> Vec<Piece<'a>> {
    let mut pieces: Vec<Piece<'a>> = Vec::new();
    let (mut ahead, mut behind) = (VecDeque::from([(root, 0)]), VecDeque::new());
    while let Some((spot, parent)) = ahead.pop_front().or_else(|| behind.pop_front()) {
        if !std::mem::replace(&mut is_found[homes[spot.0]], true) {
            let patch = &patches[homes[spot.0]];
            for member in patch.values() {
                ahead.extend(neighbours.onward[member.0].iter().map(|&next| (next, pieces.len())));
                behind.extend(neighbours.back[member.0].iter().map(|&next| (next, pieces.len())));
            }
            pieces.push(Piece {
                patch,
                depth: pieces.get(parent).map_or(0, |parent| parent.depth + 1),
                parent,
            });
        }
    }
    pieces
}
