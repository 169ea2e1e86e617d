//! The graphs that a map shows, before they are laid out.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::choices::passing_label;
use crate::model::program::{Direction, VertexId};
use crate::support::diagnostic::{Diagnostic, counted, roughly};

/// A graph of a game's levels, or of one level's vertexes.
#[derive(Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    /// The edges, in the order in which their first links are written.
    pub(super) edges: IndexMap<Endpoints, Edge>,
    /// Players come in at this node, so the layout starts from it.
    pub(super) entrance: Option<NodeId>,
    pub(super) findings: Vec<NodeFinding>,
}

impl Graph {
    /// Makes a graph with no edges. If the game starts at one of the nodes, that is the entrance.
    pub(super) fn new(nodes: Vec<Node>) -> Self {
        Self {
            entrance: nodes.iter().position(|node| node.is_start).map(NodeId),
            nodes,
            ..Self::default()
        }
    }

    /// Adds an edge, or merges it into the edge that already joins the same nodes.
    pub(super) fn add_edge(&mut self, from: NodeId, to: NodeId, edge: &Edge) {
        let merged = self.edges.entry(Endpoints { from, to }).or_insert(Edge {
            labels: IndexSet::new(),
            earlier_labels: IndexSet::new(),
            direction: None,
            access: Access::Never,
        });
        merged.labels.extend(edge.labels.iter().cloned());
        merged
            .earlier_labels
            .extend(edge.earlier_labels.iter().cloned());
        merged.direction = merged.direction.or(edge.direction);
        merged.access = merged.access.max(edge.access);
    }
}

/// A node's index in its graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeId(pub(super) usize);

/// A finding that points into the source of a node's vertex.
pub(super) struct NodeFinding {
    pub(super) node: NodeId,
    pub(super) diagnostic: Diagnostic,
}

#[derive(Clone)]
pub(super) struct Node {
    pub(super) subject: Subject,
    pub(super) name: String,
    /// Where a vertex is written, or how many vertexes a level has.
    pub(super) detail: String,
    pub(super) size: Size,
    pub(super) is_start: bool,
    /// Whether the node is a square of a block map that the author has not named.
    pub(super) is_plain_square: bool,
    pub(super) endings: BTreeSet<EndingKind>,
    pub(super) finding_count: usize,
}

impl Node {
    /// Gives a caption such as "12 pages · start · win".
    pub(super) fn caption(&self) -> String {
        let mut parts = Vec::new();
        let size = self.size.in_words();
        if self.size.is_unreached() {
            parts.push("unreached");
        } else if let Some(size) = &size {
            parts.push(size);
        }
        if self.is_start {
            parts.push("start");
        }
        for ending in &self.endings {
            parts.push(ending.word());
        }
        parts.join(" · ")
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EndingKind {
    Win,
    Lose,
    /// An ending of a game that has neither wins nor losses.
    Plain,
}

impl EndingKind {
    /// The word in a caption, which is also the CSS class of the box.
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Lose => "lose",
            Self::Plain => "end",
        }
    }
}

/// What a node stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    /// A level, by its index in the game.
    Level(usize),
    Vertex(VertexId),
    /// A vertex of another level, with a link to or from this graph's level.
    Neighbour(VertexId),
}

impl Subject {
    /// The `id` of the subject's element in the HTML map.
    pub(super) fn anchor(self) -> String {
        match self {
            Self::Level(level) => format!("level-{}", level + 1),
            Self::Vertex(vertex) | Self::Neighbour(vertex) => format!("vertex-{}", vertex.0 + 1),
        }
    }
}

/// How much of the game a node stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Size {
    Pages(u64),
    /// A game that is too large for pages has its states counted.
    States(f64),
    /// Players come to the vertex, but are always passed on to another.
    PassedThrough,
    /// The search did not get to its end.
    Unknown,
}

impl Size {
    pub(super) fn is_unreached(self) -> bool {
        self == Self::Pages(0) || self == Self::States(0.0)
    }

    pub(super) fn total(nodes: &[Node]) -> Self {
        nodes
            .iter()
            .map(|node| node.size)
            .reduce(Self::plus)
            .unwrap_or(Self::Pages(0))
    }

    /// One map counts either pages or states, so the two are never added.
    fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Pages(a), Self::Pages(b)) => Self::Pages(a + b),
            (Self::States(a), Self::States(b)) => Self::States(a + b),
            (Self::PassedThrough, size) | (size, Self::PassedThrough) => size,
            _ => Self::Unknown,
        }
    }

    pub(super) fn in_words(self) -> Option<String> {
        match self {
            Self::Pages(pages) => Some(counted(pages, "page")),
            Self::States(1.0) => Some("1 state".to_owned()),
            Self::States(states) => Some(format!("{} states", roughly(states))),
            Self::PassedThrough => Some("passed through".to_owned()),
            Self::Unknown => None,
        }
    }
}

/// The nodes at which an edge starts and ends.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Endpoints {
    pub(super) from: NodeId,
    pub(super) to: NodeId,
}

impl Endpoints {
    pub(super) fn reversed(self) -> Self {
        Self {
            from: self.to,
            to: self.from,
        }
    }
}

/// All the links from one node to another.
#[derive(Clone)]
pub(super) struct Edge {
    /// The words of the choices that lead along the edge.
    pub(super) labels: IndexSet<String>,
    /// The words of choices in other vertexes, after which a player is passed along the edge.
    pub(super) earlier_labels: IndexSet<String>,
    pub(super) direction: Option<Direction>,
    /// The access of the freest of the links.
    pub(super) access: Access,
}

impl Edge {
    /// The edge's own choices or, if it has none, one name that tells how a player comes to it.
    pub(super) fn names(&self) -> Vec<String> {
        if self.labels.is_empty() {
            return vec![passing_label(&self.earlier_labels)];
        }
        self.labels.iter().cloned().collect()
    }
}

/// How freely players can follow a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Never,
    Sometimes,
    Always,
}
