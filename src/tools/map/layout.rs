//! Gives each node of a graph its position. All lengths are in cells, and a cell holds one node.
//!
//! Each connected component is arranged in `layers` if it can be, and by `packing` if not. The
//! components are then set side by side in rows, as words are in a paragraph.

use super::compass::patches;
use super::component::{Adjacency, components};
use super::geometry::{BoundingBox, Vec2};
use super::graph::Graph;
use super::{layers, packing};

/// Gives the top left corner of each node's cell, by the node's id. The layout keeps to
/// `max_width` if that can be done.
pub(super) fn lay_out(graph: &Graph, max_width: f64) -> Vec<Vec2> {
    let patches = patches(graph);
    let adjacency = Adjacency::new(graph);
    let mut corners = vec![Vec2::default(); graph.nodes.len()];
    let mut cursor = Vec2::default();
    let mut bottom: f64 = 0.0;
    for members in components(graph, &patches, &adjacency) {
        let placed_nodes = layers::arrange(&members, &adjacency, max_width)
            .unwrap_or_else(|| packing::arrange(&members, &adjacency, max_width));
        let bounds = BoundingBox::of(placed_nodes.iter().map(|placed| placed.corner));
        // The bounds are those of the corners, so the last column and row add one cell.
        let size = bounds.size() + Vec2::new(1.0, 1.0);
        if cursor.x > 0.0 && cursor.x + size.x > max_width {
            cursor = Vec2::new(0.0, bottom);
        }
        for placed in placed_nodes {
            corners[placed.node.0] = cursor + placed.corner - bounds.top_left;
        }
        cursor.x += size.x;
        bottom = bottom.max(cursor.y + size.y);
    }
    corners
}
