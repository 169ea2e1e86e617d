//! Arranges a story of choices in rows, by the distance of each vertex from the story's start.

use std::collections::{BTreeMap, BTreeSet};

use rust_sugiyama::configure::{Config, RankingType};

use super::component::{Adjacency, Member, PlacedNode};
use super::geometry::{BoundingBox, Vec2};
use super::graph::NodeId;

/// Reducing crossings takes more than linear time, so it is done for at most this many nodes.
const MAX_NODES_TO_UNTANGLE: usize = 400;

/// A folded column has at least this many rows. A component with no more than twice as many rows is
/// never folded.
const MIN_COLUMN_ROWS: usize = 4;

/// The size of a cell in the units of `rust_sugiyama`, which are smaller than ours.
const SUGIYAMA_CELL: f64 = 100.0;

/// Gives `None` if the component has compass links, is too large, or would be wider than
/// `max_width` in rows.
pub(super) fn arrange(
    members: &[Member<'_>],
    adjacency: &Adjacency,
    max_width: f64,
) -> Option<Vec<PlacedNode>> {
    if members.iter().any(|member| member.patch.len() > 1) {
        return None;
    }
    let nodes: Vec<NodeId> = members
        .iter()
        .flat_map(|member| member.patch.values())
        .copied()
        .collect();
    let mut rows: Vec<usize> = members.iter().map(|member| member.depth).collect();
    let is_chain = members.len() == rows.iter().max()? + 1;
    let xs = if is_chain {
        vec![0.0; members.len()]
    } else if members.len() <= MAX_NODES_TO_UNTANGLE {
        let mut xs = reduce_crossings(members, &nodes, adjacency);
        rows = split_full_rows(&rows, &xs, max_width as usize);
        separate_within_rows(&rows, &mut xs);
        squeeze(&rows, &mut xs, max_width);
        xs
    } else {
        return None;
    };
    let row_count = rows.iter().max()? + 1;
    let width = BoundingBox::of(xs.iter().map(|&x| Vec2::new(x, 0.0)))
        .size()
        .x
        + 1.0;
    if width > max_width {
        return None;
    }

    // A tall, thin component winds down and up in columns, so that it fits on a screen.
    let column_count = if row_count > 2 * MIN_COLUMN_ROWS {
        (max_width / width) as usize
    } else {
        1
    };
    let column_rows = row_count.div_ceil(column_count.max(1)).max(MIN_COLUMN_ROWS);
    let mut placed = Vec::with_capacity(members.len());
    for (index, unfolded_row) in rows.into_iter().enumerate() {
        let column = unfolded_row / column_rows;
        let step = unfolded_row % column_rows;
        let runs_down = column.is_multiple_of(2);
        let row = if runs_down {
            step
        } else {
            column_rows - 1 - step
        };
        placed.push(PlacedNode {
            node: nodes[index],
            corner: Vec2::new(xs[index] + column as f64 * width, row as f64),
        });
    }
    Some(placed)
}

/// Gives each member an x coordinate, such that few links between neighbouring rows cross. `nodes`
/// has the only node of each member.
fn reduce_crossings(members: &[Member<'_>], nodes: &[NodeId], adjacency: &Adjacency) -> Vec<f64> {
    let edges = downward_edges(members, nodes, adjacency);
    let sizes: Vec<_> = (0..members.len() as u32)
        .map(|index| (index, (SUGIYAMA_CELL, SUGIYAMA_CELL)))
        .collect();
    let config = Config {
        vertex_spacing: 0.0,
        ranking_type: RankingType::Up,
        transpose: false,
        ..Config::default()
    };
    let mut xs = vec![0.0; members.len()];
    for (positions, ..) in rust_sugiyama::from_vertices_and_edges(&sizes, &edges, &config) {
        for (index, (x, _)) in positions {
            // The result is mirrored, because it has the first of a vertex's choices on the right.
            xs[index] = -x / SUGIYAMA_CELL;
        }
    }
    xs
}

/// The links between neighbouring rows, each as the indexes of its upper and its lower member.
fn downward_edges(
    members: &[Member<'_>],
    nodes: &[NodeId],
    adjacency: &Adjacency,
) -> Vec<(u32, u32)> {
    let index_of: BTreeMap<NodeId, usize> = nodes.iter().copied().zip(0..).collect();
    let mut edges = BTreeSet::new();
    for (from, node) in nodes.iter().enumerate() {
        for successor in &adjacency.successors[node.0] {
            let to = index_of[successor];
            if members[from].depth + 1 == members[to].depth {
                edges.insert((from as u32, to as u32));
            } else if members[to].depth + 1 == members[from].depth {
                edges.insert((to as u32, from as u32));
            }
        }
    }
    edges.into_iter().collect()
}

/// The indexes of the members, row by row and from left to right.
fn reading_order(rows: &[usize], xs: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by(|&a, &b| rows[a].cmp(&rows[b]).then(xs[a].total_cmp(&xs[b])));
    order
}

/// Gives each member a new row, such that a row of more than `capacity` members becomes two.
fn split_full_rows(rows: &[usize], xs: &[f64], capacity: usize) -> Vec<usize> {
    let mut new_rows = vec![0; rows.len()];
    let mut next_row = 0;
    for row in reading_order(rows, xs).chunk_by(|&a, &b| rows[a] == rows[b]) {
        let height = if row.len() > capacity { 2 } else { 1 };
        for (position, &member) in row.iter().enumerate() {
            new_rows[member] = next_row + position % height;
        }
        next_row += height;
    }
    new_rows
}

/// Pushes members to the right until those of each row are at least one cell apart.
fn separate_within_rows(rows: &[usize], xs: &mut [f64]) {
    for pair in reading_order(rows, xs).windows(2) {
        let left = pair[0];
        let right = pair[1];
        if rows[left] == rows[right] {
            xs[right] = xs[right].max(xs[left] + 1.0);
        }
    }
}

/// Draws the members together if they spread over more than `max_width`. They keep their order, and
/// stay at least one cell apart.
fn squeeze(rows: &[usize], xs: &mut [f64], max_width: f64) {
    let bounds = BoundingBox::of(xs.iter().map(|&x| Vec2::new(x, 0.0)));
    let last_column = max_width.floor() - 1.0;
    if bounds.size().x <= last_column.max(0.0) {
        return;
    }
    for x in xs.iter_mut() {
        *x = (*x - bounds.top_left.x) * last_column / bounds.size().x;
    }
    separate_within_rows(rows, xs);

    // Separating pushes to the right, so each row is then pushed back from the right edge.
    let mut limits = BTreeMap::new();
    for index in reading_order(rows, xs).into_iter().rev() {
        let limit = limits.entry(rows[index]).or_insert(last_column);
        xs[index] = xs[index].min(*limit);
        *limit = xs[index] - 1.0;
    }
}
