//! Chooses the two lines of text in each box of a chart, and keeps them short.

use std::collections::BTreeMap;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::graph::{Graph, Node, Subject};

/// A name in a box is at most this many letters wide.
const MAX_NAME_WIDTH: usize = 24;

/// The same limit on a board, which is a chart that is mostly squares of block maps.
const MAX_NAME_WIDTH_ON_BOARD: usize = 11;

/// The text in a node's box.
pub(super) struct BoxLabel {
    pub(super) name: String,
    pub(super) caption: String,
}

/// Gives the label of each node, by its id. No two vertexes get the same name.
pub(super) fn box_labels(graph: &Graph) -> Vec<BoxLabel> {
    let square_count = graph
        .nodes
        .iter()
        .filter(|node| node.is_plain_square)
        .count();
    let is_board = 2 * square_count > graph.nodes.len();
    let max_width = if is_board {
        MAX_NAME_WIDTH_ON_BOARD
    } else {
        MAX_NAME_WIDTH
    };

    let mut labels = Vec::with_capacity(graph.nodes.len());
    let mut name_counts: BTreeMap<String, usize> = BTreeMap::new();
    for node in &graph.nodes {
        let mut label = match node.subject {
            Subject::Level(_) => BoxLabel {
                name: file_stem(&node.name).to_owned(),
                caption: node.caption(),
            },
            Subject::Neighbour(_) => BoxLabel {
                name: node.name.clone(),
                caption: shortened(&format!("in {}", file_stem(&node.detail)), max_width + 3),
            },
            Subject::Vertex(_) if is_board => board_label(node),
            Subject::Vertex(_) => BoxLabel {
                name: node.name.clone(),
                caption: node.caption(),
            },
        };
        label.name = shortened(&label.name, max_width);
        *name_counts.entry(label.name.clone()).or_default() += 1;
        labels.push(label);
    }
    // Names that shortening has made equal are shown in full.
    for (label, node) in labels.iter_mut().zip(&graph.nodes) {
        if name_counts[&label.name] > 1 {
            label.name.clone_from(&node.name);
        }
    }
    labels
}

/// On a board, a plain square shows only its coordinates. Every caption shows only its first part,
/// since the colour of the box says as much as the rest.
fn board_label(node: &Node) -> BoxLabel {
    let name = match node.name.rsplit_once(':') {
        Some((_, coordinates)) if node.is_plain_square => coordinates,
        _ => &node.name,
    };
    let caption = node.caption();
    BoxLabel {
        name: name.to_owned(),
        caption: caption.split(" · ").next().unwrap_or_default().to_owned(),
    }
}

/// The last part of a path, up to its last dot.
fn file_stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Drops the middle of a name that is too wide, since the names of a level tend to differ at their
/// ends.
fn shortened(name: &str, max_width: usize) -> String {
    if name.width() <= max_width {
        return name.to_owned();
    }
    let start = letters_within_half(name.chars(), max_width);
    let end = letters_within_half(name.chars().rev(), max_width);
    start
        .into_iter()
        .chain(['…'])
        .chain(end.into_iter().rev())
        .collect()
}

/// Takes letters for as long as they are together narrower than half of `max_width`.
fn letters_within_half(letters: impl Iterator<Item = char>, max_width: usize) -> Vec<char> {
    let mut taken = Vec::new();
    let mut width = 0;
    for letter in letters {
        width += letter.width().unwrap_or(0);
        if 2 * width >= max_width {
            break;
        }
        taken.push(letter);
    }
    taken
}
