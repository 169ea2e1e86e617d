//! The map as text for Graphviz, with a cluster for each level.

use std::fmt::Write;

use super::chart::{Access, Chart, Spot, Subject};
use super::{MARK, Map};
use crate::analysis::Ending;
use crate::diagnostic::counted;

/// Graphviz reads backslashes and HTML entities in any label.
fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', r"\n")
    )
}

pub(super) fn graph(map: &Map) -> String {
    let mut text = format!("digraph game {{\n  comment=\"{MARK}\"\n  label={}\n", quoted(&map.title));
    text.push_str("  node [shape=box, style=\"rounded,filled\", fillcolor=white]\n");
    for (at, (level, chart)) in map.overview.spots.iter().zip(&map.levels).enumerate() {
        writeln!(text, "  subgraph cluster_{} {{\n    label={}", at + 1, quoted(&level.name)).ok();
        text.extend(chart.spots.iter().filter(|spot| is_own(spot)).map(node));
        text.push_str("  }\n");
    }
    text.extend(map.levels.iter().flat_map(edges));
    text + "}\n"
}

fn is_own(spot: &Spot) -> bool {
    matches!(spot.subject, Subject::Vertex(_))
}

fn node(spot: &Spot) -> String {
    let fill = match spot.endings.first() {
        Some(Ending::Win) => ", fillcolor=palegreen",
        Some(Ending::Lose) => ", fillcolor=mistyrose",
        None if spot.is_start => ", fillcolor=lightblue",
        None if spot.pages == 0 => ", fillcolor=gray90",
        None => "",
    };
    let (findings, edge) = match spot.findings {
        0 => (String::new(), ""),
        count => (format!("\n{}", counted(count as u64, "finding")), ", color=darkorange, penwidth=2"),
    };
    let label = format!("{}\n{}{findings}", spot.name, spot.caption());
    format!("    {} [label={}{fill}{edge}]\n", quoted(&spot.name), quoted(&label))
}

/// A link between two levels is in both their charts, and is written for the one that it leaves.
fn edges(chart: &Chart) -> impl Iterator<Item = String> {
    chart.ways.iter().filter(|((from, _), _)| is_own(&chart.spots[from.0])).map(|((from, to), way)| {
        let style = match way.access {
            Access::Always => "",
            Access::Sometimes => ", style=dashed",
            Access::Never => ", style=dotted",
        };
        let [from, to] = [from, to].map(|spot| quoted(&chart.spots[spot.0].name));
        format!("  {from} -> {to} [label={}{style}]\n", quoted(&way.labels.join("\n")))
    })
}
