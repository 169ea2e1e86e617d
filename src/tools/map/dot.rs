//! The map as text for Graphviz, with a cluster for each level.

use std::fmt::Write;

use super::graph::{Access, Graph, Node, Subject};
use super::{MARK, Map};
use crate::support::diagnostic::counted;
use crate::verify::analysis::Ending;

/// Graphviz reads backslashes and HTML entities in any label.
fn quoted(text: &str) -> String {
    let escaped = text
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace('\n', r"\n");
    format!("\"{escaped}\"")
}

pub(super) fn graph(map: &Map) -> String {
    let mut text = format!(
        "digraph game {{\n  comment=\"{MARK}\"\n  label={}\n",
        quoted(&map.title)
    );
    text.push_str("  node [shape=box, style=\"rounded,filled\", fillcolor=white]\n");
    for (at, (level, graph)) in map.overview.nodes.iter().zip(&map.levels).enumerate() {
        writeln!(
            text,
            "  subgraph cluster_{} {{\n    label={}",
            at + 1,
            quoted(&level.name)
        )
        .ok();
        text.extend(
            graph
                .nodes
                .iter()
                .filter(|node| is_own(node))
                .map(node_statement),
        );
        text.push_str("  }\n");
    }
    text.extend(map.levels.iter().flat_map(edges));
    text + "}\n"
}

fn is_own(node: &Node) -> bool {
    matches!(node.subject, Subject::Vertex(_))
}

fn node_statement(node: &Node) -> String {
    let fill = match node.endings.first() {
        Some(Ending::Win) => ", fillcolor=palegreen",
        Some(Ending::Lose) => ", fillcolor=mistyrose",
        None if node.is_start => ", fillcolor=lightblue",
        None if node.size.is_unreached() => ", fillcolor=gray90",
        None => "",
    };
    let (findings, border) = match node.findings {
        0 => (String::new(), ""),
        count => (
            format!("\n{}", counted(count as u64, "finding")),
            ", color=darkorange, penwidth=2",
        ),
    };
    let label = format!("{}\n{}{findings}", node.name, node.caption());
    format!(
        "    {} [label={}{fill}{border}]\n",
        quoted(&node.name),
        quoted(&label)
    )
}

/// A link between two levels is in both their graphs, and is written for the one that it leaves.
fn edges(graph: &Graph) -> impl Iterator<Item = String> {
    graph
        .edges
        .iter()
        .filter(|((from, _), _)| is_own(&graph.nodes[from.0]))
        .map(|((from, to), edge)| {
            let style = match edge.access {
                Access::Always => "",
                Access::Sometimes => ", style=dashed",
                Access::Never => ", style=dotted",
            };
            let [from, to] = [from, to].map(|node| quoted(&graph.nodes[node.0].name));
            format!(
                "  {from} -> {to} [label={}{style}]\n",
                quoted(&edge.labels.join("\n"))
            )
        })
}
