//! Chooses the text in each box of a chart, and wraps it so that the boxes stay narrow.

use std::collections::BTreeMap;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::graph::{Graph, Node, Subject};

/// A name is wrapped if it is more than this many letters wide.
const LINE_WIDTH: usize = 20;

/// The same limit on a board, which is a chart that is mostly squares of block maps.
const LINE_WIDTH_ON_BOARD: usize = 11;

/// All the boxes of a chart have one height. So a name that would fill more lines than this makes
/// the lines longer instead.
const MAX_FULL_LINES: usize = 3;

/// The lines of text in a node's box.
pub(super) struct BoxLabel {
    pub(super) name: Vec<String>,
    pub(super) caption: Vec<String>,
}

/// Gives the label of each node, by its id. No two vertexes get the same name.
pub(super) fn box_labels(graph: &Graph) -> Vec<BoxLabel> {
    let square_count = graph
        .nodes
        .iter()
        .filter(|node| node.is_plain_square)
        .count();
    let is_board = 2 * square_count > graph.nodes.len();
    let names = box_names(graph, is_board);
    let usual_width = if is_board {
        LINE_WIDTH_ON_BOARD
    } else {
        LINE_WIDTH
    };
    let longest = names.iter().map(|name| name.width()).max().unwrap_or(0);
    let line_width = usual_width.max(longest.div_ceil(MAX_FULL_LINES));

    let mut labels = Vec::with_capacity(names.len());
    for (node, name) in graph.nodes.iter().zip(names) {
        labels.push(BoxLabel {
            name: wrapped(name, line_width),
            caption: caption_lines(node, is_board, line_width),
        });
    }
    labels
}

fn box_names(graph: &Graph, is_board: bool) -> Vec<&str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for node in &graph.nodes {
        *counts.entry(brief_name(node, is_board)).or_default() += 1;
    }
    let mut names = Vec::with_capacity(graph.nodes.len());
    for node in &graph.nodes {
        let brief = brief_name(node, is_board);
        names.push(if counts[brief] == 1 {
            brief
        } else {
            &node.name
        });
    }
    names
}

/// A level needs only the stem of its file's name, and a plain square only its coordinates.
fn brief_name(node: &Node, is_board: bool) -> &str {
    match node.subject {
        Subject::Level(_) => file_stem(&node.name),
        Subject::Vertex(_) if is_board && node.is_plain_square => {
            node.name.rsplit(':').next().unwrap_or(&node.name)
        }
        _ => &node.name,
    }
}

fn caption_lines(node: &Node, is_board: bool, line_width: usize) -> Vec<String> {
    if matches!(node.subject, Subject::Neighbour(_)) {
        // A caption's letters are smaller, so a few more of them fit.
        return wrapped(&format!("in {}", file_stem(&node.detail)), line_width + 3);
    }
    let caption = node.caption();
    // On a board, the colour of a box has to say all that follows the size.
    match caption.split_once(" · ") {
        Some((size, _)) if is_board => vec![size.to_owned()],
        _ => vec![caption],
    }
}

/// The last part of a path, up to its last dot.
fn file_stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Splits text into lines, and drops none of its letters.
fn wrapped(text: &str, line_width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text;
    while rest.width() > line_width {
        let (line, after) = rest.split_at(end_of_line(rest, line_width));
        lines.push(line.to_owned());
        rest = after;
    }
    lines.push(rest.to_owned());
    lines
}

/// The offset at which the first line ends. That is after a knot's name if it can be, or else after
/// a word, or else where the line is full.
fn end_of_line(text: &str, line_width: usize) -> usize {
    let fitting = start_within(text, line_width);
    if let Some(dot) = fitting.rfind('.')
        && text[dot + 1..].width() <= line_width
    {
        return dot + 1;
    }
    match fitting.rfind(['.', '_', '-', ':', '/', ' ']) {
        Some(separator) => separator + 1,
        None => fitting.len(),
    }
}

/// The longest start of a text that is no more than `max_width` letters wide.
pub(super) fn start_within(text: &str, max_width: usize) -> &str {
    let mut width = 0;
    for (offset, letter) in text.char_indices() {
        width += letter.width().unwrap_or(0);
        if width > max_width {
            return &text[..offset];
        }
    }
    text
}
