//! Writes the map as text for Graphviz, with a cluster for each level.

use super::file::SIGNATURE;
use super::game_map::Map;
use super::graph::{Access, Edge, EndingKind, Node, Subject};
use crate::support::diagnostic::counted;

pub(super) fn digraph(map: &Map) -> String {
    let title = quoted(&map.title);
    let mut text = format!("digraph game {{\n  comment=\"{SIGNATURE}\"\n  label={title}\n");
    text += "  node [shape=box, style=\"rounded,filled\", fillcolor=white]\n";
    for (index, graph) in map.levels.iter().enumerate() {
        let file = quoted(&map.overview.nodes[index].name);
        text += &format!("  subgraph cluster_{} {{\n    label={file}\n", index + 1);
        for node in &graph.nodes {
            if is_in_own_level(node) {
                text += &node_statement(node);
            }
        }
        text += "  }\n";
    }
    for graph in &map.levels {
        for (endpoints, edge) in &graph.edges {
            // An edge between two levels is in both their graphs. It is written for the level that
            // it leaves.
            let from = &graph.nodes[endpoints.from.0];
            if is_in_own_level(from) {
                text += &edge_statement(from, &graph.nodes[endpoints.to.0], edge);
            }
        }
    }
    text + "}\n"
}

fn is_in_own_level(node: &Node) -> bool {
    matches!(node.subject, Subject::Vertex(_))
}

fn node_statement(node: &Node) -> String {
    let fill = match node.endings.first() {
        Some(EndingKind::Win) => ", fillcolor=palegreen",
        Some(EndingKind::Lose) => ", fillcolor=mistyrose",
        Some(EndingKind::Plain) => ", fillcolor=thistle",
        None if node.is_start => ", fillcolor=lightblue",
        None if node.size.is_unreached() => ", fillcolor=gray90",
        None => "",
    };
    let mut label = format!("{}\n{}", node.name, node.caption());
    let mut border = "";
    if node.finding_count > 0 {
        label += &format!("\n{}", counted(node.finding_count as u64, "finding"));
        border = ", color=darkorange, penwidth=2";
    }
    let name = quoted(&node.name);
    format!("    {name} [label={}{fill}{border}]\n", quoted(&label))
}

fn edge_statement(from: &Node, to: &Node, edge: &Edge) -> String {
    let style = match edge.access {
        Access::Always => "",
        Access::Sometimes => ", style=dashed",
        Access::Never => ", style=dotted",
    };
    let from = quoted(&from.name);
    let to = quoted(&to.name);
    let label = quoted(&edge.names().join("\n"));
    format!("  {from} -> {to} [label={label}{style}]\n")
}

/// Writes text as a DOT string. Graphviz reads backslashes and HTML entities in any label, so both
/// are escaped.
fn quoted(text: &str) -> String {
    let escaped = text
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace('\n', r"\n");
    format!("\"{escaped}\"")
}
