//! Pairs the edges of a graph into the lines of a chart, and says what each line means.

use super::graph::{Access, Edge, Endpoints, Graph, Subject};
use crate::model::program::Direction;

/// The tooltip of a line shows at most this many labels for each direction.
const MAX_TOOLTIP_LABELS: usize = 8;

/// What one line of the chart stands for: an edge, and the edge in the other direction if the graph
/// has one.
pub(super) struct Connection<'a> {
    pub(super) endpoints: Endpoints,
    edge: &'a Edge,
    pub(super) reverse: Option<&'a Edge>,
}

pub(super) fn connections(graph: &Graph) -> Vec<Connection<'_>> {
    let mut connections = Vec::new();
    for (&endpoints, edge) in &graph.edges {
        // An edge and its reverse share one line, which is drawn from the earlier node.
        let reverse = graph.edges.get(&endpoints.reversed());
        if reverse.is_none() || endpoints.from < endpoints.to {
            connections.push(Connection {
                endpoints,
                edge,
                reverse,
            });
        }
    }
    connections
}

impl Connection<'_> {
    /// The attribute by which the page's script finds the lines of a chosen place.
    pub(super) fn ends_attribute(&self, graph: &Graph) -> String {
        let from = graph.nodes[self.endpoints.from.0].subject.anchor();
        let to = graph.nodes[self.endpoints.to.0].subject.anchor();
        format!("data-ends=\"{from} {to}\"")
    }

    pub(super) fn joins_levels(&self, graph: &Graph) -> bool {
        matches!(
            graph.nodes[self.endpoints.from.0].subject,
            Subject::Level(_)
        )
    }

    pub(super) fn tooltip(&self, graph: &Graph) -> String {
        let mut tooltip = tooltip_line(graph, self.endpoints, self.edge);
        if let Some(reverse) = self.reverse {
            tooltip.push('\n');
            tooltip += &tooltip_line(graph, self.endpoints.reversed(), reverse);
        }
        tooltip
    }

    /// The words of the choices that lead along the line, in either direction.
    pub(super) fn choices(&self) -> Vec<&str> {
        let edges = std::iter::once(self.edge).chain(self.reverse);
        edges
            .flat_map(|edge| &edge.labels)
            .map(String::as_str)
            .collect()
    }

    /// The direction in which the line leads from its start, if either edge has a direction.
    pub(super) fn direction(&self) -> Option<Direction> {
        if self.edge.direction.is_some() {
            return self.edge.direction;
        }
        Some(self.reverse?.direction?.opposite())
    }

    /// The CSS classes that give the line its dashes, its arrow and its colour.
    pub(super) fn classes(&self) -> String {
        let forward = self.edge.access;
        let backward = self.reverse.map_or(Access::Never, |reverse| reverse.access);
        // Of the directions that players do follow, the less free one sets the dashes.
        let mut classes = match (forward, backward) {
            (Access::Never, Access::Never) => vec!["never"],
            (Access::Sometimes, _) | (_, Access::Sometimes) => vec!["sometimes"],
            _ => vec!["always"],
        };
        // A line that is followed both ways, or neither way, has no arrow.
        let goes_forward = forward != Access::Never;
        let goes_backward = backward != Access::Never;
        if self.reverse.is_none() || (goes_forward && !goes_backward) {
            classes.push("forward");
        } else if goes_backward && !goes_forward {
            classes.push("backward");
        }
        if self.direction().is_some() {
            classes.push("compass");
        }
        classes.join(" ")
    }
}

/// Gives a line such as "cellar → garden: Climb out / Dig".
fn tooltip_line(graph: &Graph, endpoints: Endpoints, edge: &Edge) -> String {
    let from = &graph.nodes[endpoints.from.0].name;
    let to = &graph.nodes[endpoints.to.0].name;
    let names = edge.names();
    let shown_count = names.len().min(MAX_TOOLTIP_LABELS);
    let mut line = format!("{from} → {to}: {}", names[..shown_count].join(" / "));
    if names.len() > shown_count {
        line += " / …";
    }
    line
}
