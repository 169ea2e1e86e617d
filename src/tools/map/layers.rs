//! Arranges a story of choices in rows, by their distance from its start.

use std::collections::{BTreeMap, BTreeSet};

use rust_sugiyama::configure::{Config, RankingType};

use super::graph::NodeId;
use super::layout::{Neighbours, Piece, Places, Point, bounds};

/// Untangling takes more than linear time.
const LARGEST_UNTANGLED: usize = 400;
/// A group with no more rows than twice this is never folded into columns.
const SHORTEST_FOLD: usize = 4;

/// Gives `None` if the group has compass links, or would not fit into `room` this way.
pub(super) fn place(pieces: &[Piece<'_>], neighbours: &Neighbours, room: f64) -> Option<Places> {
    let lone_node = |piece: &Piece<'_>| {
        piece
            .patch
            .values()
            .next()
            .copied()
            .filter(|_| piece.patch.len() == 1)
    };
    let nodes: Vec<NodeId> = pieces.iter().map(lone_node).collect::<Option<_>>()?;
    let rows = pieces.iter().map(|piece| piece.depth + 1).max()?;
    let xs = match pieces.len() {
        count if count == rows => vec![0.0; count],
        ..=LARGEST_UNTANGLED => reduce_crossings(pieces, &nodes, neighbours),
        _ => return None,
    };
    let (left, right) = bounds(xs.iter().map(|&x| Point { x, y: 0.0 }));
    let width = right.x - left.x + 1.0;
    // A tall, thin group winds down and up in columns, so that it fits on a screen.
    let columns = if rows > 2 * SHORTEST_FOLD {
        (room / width) as usize
    } else {
        1
    };
    let length = rows.div_ceil(columns.max(1)).max(SHORTEST_FOLD);
    let place = |(piece, x): (&Piece<'_>, f64)| {
        let (column, step) = (piece.depth / length, piece.depth % length);
        let y = if column.is_multiple_of(2) {
            step
        } else {
            length - 1 - step
        };
        Point {
            x: x + column as f64 * width,
            y: y as f64,
        }
    };
    (width <= room).then(|| {
        nodes
            .into_iter()
            .zip(pieces.iter().zip(xs).map(place))
            .collect()
    })
}

/// Gives each piece's place in its row, such that few links between neighbouring rows cross.
fn reduce_crossings(pieces: &[Piece<'_>], nodes: &[NodeId], neighbours: &Neighbours) -> Vec<f64> {
    /// The layout works in larger units than ours.
    const SCALE: f64 = 100.0;
    let positions: BTreeMap<NodeId, usize> = nodes.iter().copied().zip(0..).collect();
    let links = nodes.iter().enumerate().flat_map(|(at, node)| {
        neighbours.onward[node.0]
            .iter()
            .map(|next| positions[next])
            .map(move |next| (at, next))
    });
    let downward: BTreeSet<(u32, u32)> = (links.flat_map(|(a, b)| [(a, b), (b, a)]))
        .filter(|&(a, b)| pieces[a].depth + 1 == pieces[b].depth)
        .map(|(a, b)| (a as u32, b as u32))
        .collect();
    let sizes: Vec<_> = (0..pieces.len() as u32)
        .map(|at| (at, (SCALE, SCALE)))
        .collect();
    let config = Config {
        vertex_spacing: 0.0,
        ranking_type: RankingType::Up,
        transpose: false,
        ..Config::default()
    };
    let mut xs = vec![0.0; pieces.len()];
    for (placed, ..) in
        rust_sugiyama::from_vertices_and_edges(&sizes, &Vec::from_iter(downward), &config)
    {
        // The layout is mirrored, because it puts the first of a vertex's choices on the right.
        placed
            .into_iter()
            .for_each(|(at, (x, _))| xs[at] = -x / SCALE);
    }
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    order.sort_by(|&a, &b| {
        pieces[a]
            .depth
            .cmp(&pieces[b].depth)
            .then(xs[a].total_cmp(&xs[b]))
    });
    for pair in order
        .windows(2)
        .filter(|pair| pieces[pair[0]].depth == pieces[pair[1]].depth)
    {
        xs[pair[1]] = xs[pair[1]].max(xs[pair[0]] + 1.0);
    }
    xs
}
