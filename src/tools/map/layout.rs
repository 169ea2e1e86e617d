//! Gives each node of a graph its place. All lengths are in cells.

use std::collections::VecDeque;

use super::compass::{Patch, patches};
use super::graph::{Graph, NodeId};
use super::{layers, packing};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

/// The top left corners of some nodes' cells.
pub(super) type Places = Vec<(NodeId, Point)>;

/// Each node lists the nodes that its edges lead to, and those that they come from.
pub(super) struct Neighbours {
    pub(super) onward: Vec<Vec<NodeId>>,
    pub(super) back: Vec<Vec<NodeId>>,
}

/// A patch, in a group of those that links join.
pub(super) struct Piece<'a> {
    pub(super) patch: &'a Patch,
    /// The depth counts the links between this piece and the group's first.
    pub(super) depth: usize,
    /// The parent is the index, in the group, of the piece that this one was found from.
    pub(super) parent: usize,
}

/// Gives the top left corner of each node's cell. `room` is the width to keep to, if that can be done.
pub(super) fn lay_out(graph: &Graph, room: f64) -> Vec<Point> {
    let (patches, count) = (patches(graph), graph.nodes.len());
    let mut homes = vec![0; count];
    for (at, patch) in patches.iter().enumerate() {
        patch.values().for_each(|node| homes[node.0] = at);
    }
    let mut neighbours = Neighbours {
        onward: vec![Vec::new(); count],
        back: vec![Vec::new(); count],
    };
    for &(from, to) in graph.edges.keys() {
        neighbours.onward[from.0].push(to);
        neighbours.back[to.0].push(from);
    }

    let (mut corners, mut is_found) = (vec![Point::default(); count], vec![false; patches.len()]);
    let (mut cursor, mut bottom) = (Point::default(), 0.0_f64);
    for root in graph.entrance.into_iter().chain((0..count).map(NodeId)) {
        let pieces = group(root, (&patches, &homes), &neighbours, &mut is_found);
        if pieces.is_empty() {
            continue;
        }
        let places = layers::place(&pieces, &neighbours, room)
            .unwrap_or_else(|| packing::place(&pieces, &neighbours, room));
        let (low, high) = bounds(places.iter().map(|&(_, corner)| corner));
        let size = Point {
            x: high.x - low.x + 1.0,
            y: high.y - low.y + 1.0,
        };
        if cursor.x > 0.0 && cursor.x + size.x > room {
            cursor = Point { x: 0.0, y: bottom };
        }
        for (node, Point { x, y }) in places {
            corners[node.0] = Point {
                x: cursor.x + x - low.x,
                y: cursor.y + y - low.y,
            };
        }
        (cursor.x, bottom) = (cursor.x + size.x, bottom.max(cursor.y + size.y));
    }
    corners
}

/// Gives the top left and the bottom right of the points' bounding box.
pub(super) fn bounds(points: impl IntoIterator<Item = Point>) -> (Point, Point) {
    let widen = |(low, high): (Point, Point), (a, b): (Point, Point)| {
        (
            Point {
                x: low.x.min(a.x),
                y: low.y.min(a.y),
            },
            Point {
                x: high.x.max(b.x),
                y: high.y.max(b.y),
            },
        )
    };
    points
        .into_iter()
        .map(|point| (point, point))
        .reduce(widen)
        .unwrap_or_default()
}

/// Finds the patches joined to `root` that are in no group yet. Links are followed backward only when
/// none is left to follow forward, so that a story runs down the page.
fn group<'a>(
    root: NodeId,
    (patches, homes): (&'a [Patch], &[usize]),
    neighbours: &Neighbours,
    is_found: &mut [bool],
) -> Vec<Piece<'a>> {
    let mut pieces: Vec<Piece<'a>> = Vec::new();
    let (mut ahead, mut behind) = (VecDeque::from([(root, 0)]), VecDeque::new());
    while let Some((node, parent)) = ahead.pop_front().or_else(|| behind.pop_front()) {
        if !std::mem::replace(&mut is_found[homes[node.0]], true) {
            let patch = &patches[homes[node.0]];
            for member in patch.values() {
                ahead.extend(
                    neighbours.onward[member.0]
                        .iter()
                        .map(|&next| (next, pieces.len())),
                );
                behind.extend(
                    neighbours.back[member.0]
                        .iter()
                        .map(|&next| (next, pieces.len())),
                );
            }
            let depth = pieces.get(parent).map_or(0, |parent| parent.depth + 1);
            pieces.push(Piece {
                patch,
                depth,
                parent,
            });
        }
    }
    pieces
}
