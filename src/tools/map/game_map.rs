//! Gathers everything that the map of a game shows: a graph of its levels, a graph of each level's
//! vertexes, and its findings.

use std::collections::BTreeMap;

use super::card::{Card, cards};
use super::choices::{Choices, Link};
use super::endings::vertex_endings;
use super::graph::{Access, Edge, Graph, Node, NodeFinding, NodeId, Size, Subject};
use super::owners::Owners;
use super::sizes::vertex_sizes;
use crate::build::pipeline::Inputs;
use crate::front::Game;
use crate::model::program::{ModifierId, VertexId};
use crate::support::diagnostic::{Diagnostic, Result, counted};
use crate::verify::analysis::{Coverage, Engine, Search};

pub(crate) struct Map {
    pub(super) title: String,
    /// A line such as "2 levels · 9 vertexes · 40 pages · 0 findings".
    pub(super) summary: String,
    /// The overview has a node for each level, in the game's order.
    pub(super) overview: Graph,
    pub(super) levels: Vec<Graph>,
    /// The card of each vertex, by its id.
    pub(super) cards: Vec<Card>,
    /// The findings that point outside any vertex.
    pub(super) general_findings: Vec<Diagnostic>,
}

/// A level's file, and the vertexes that are written in it, in order.
struct LevelSource<'g> {
    file: &'g str,
    vertexes: Vec<VertexId>,
}

/// The node that stands for a written vertex in the graph of its own level.
#[derive(Clone, Copy)]
struct Home {
    level: usize,
    node: NodeId,
}

impl Map {
    pub(crate) fn new(
        game: &Game,
        search: &Search,
        engine: &dyn Engine,
        inputs: &Inputs,
        findings: Vec<Diagnostic>,
    ) -> Result<Self> {
        let sizes = vertex_sizes(game, search, engine, inputs)?;
        let coverage = Coverage::new(game, engine).optimistic();
        let choices = Choices::new(game);
        let nodes = vertex_nodes(game, inputs, &coverage, sizes);
        let sources: Vec<LevelSource<'_>> = game
            .levels()
            .map(|(file, vertexes)| LevelSource {
                file: file.source.name(),
                vertexes,
            })
            .collect();
        let summary = summary(game, sources.len(), &nodes, findings.len());

        let mut graphs = GraphBuilder::new(&sources, &nodes);
        let mut cards = cards(game, &choices);
        let owners = Owners::new(game);
        let mut general_findings = Vec::new();
        for finding in findings {
            let Some(vertex) = owners.owner_of(&finding) else {
                general_findings.push(finding);
                continue;
            };
            cards[vertex.0].add_finding(&finding);
            graphs.add_finding(vertex, finding);
        }
        // A level's node sums up its own vertexes, so it is made before links bring in neighbours.
        graphs.add_level_nodes(&sources);
        graphs.add_links(game, &coverage, &choices);

        let title = inputs.page_settings.title.as_deref().unwrap_or("The game");
        Ok(Self {
            title: title.to_owned(),
            summary,
            overview: graphs.overview,
            levels: graphs.levels,
            cards,
            general_findings,
        })
    }
}

/// The graphs of a map, while they are being filled.
struct GraphBuilder {
    overview: Graph,
    levels: Vec<Graph>,
    /// The home of each written vertex, by its id.
    homes: Vec<Home>,
    /// For each level, the nodes that stand for vertexes of other levels.
    neighbours: Vec<BTreeMap<VertexId, NodeId>>,
}

impl GraphBuilder {
    /// `nodes` has a node for each vertex, by its id.
    fn new(sources: &[LevelSource<'_>], nodes: &[Node]) -> Self {
        let mut homes = vec![
            Home {
                level: 0,
                node: NodeId(0)
            };
            nodes.len()
        ];
        let mut levels = Vec::new();
        for (level, source) in sources.iter().enumerate() {
            let mut own_nodes = Vec::new();
            for vertex in &source.vertexes {
                homes[vertex.0] = Home {
                    level,
                    node: NodeId(own_nodes.len()),
                };
                own_nodes.push(nodes[vertex.0].clone());
            }
            levels.push(Graph::new(own_nodes));
        }
        Self {
            overview: Graph::default(),
            levels,
            homes,
            neighbours: vec![BTreeMap::new(); sources.len()],
        }
    }

    fn add_finding(&mut self, vertex: VertexId, diagnostic: Diagnostic) {
        let Home { level, node } = self.homes[vertex.0];
        let graph = &mut self.levels[level];
        graph.nodes[node.0].finding_count += 1;
        graph.findings.push(NodeFinding { node, diagnostic });
    }

    fn add_level_nodes(&mut self, sources: &[LevelSource<'_>]) {
        let nodes = sources
            .iter()
            .enumerate()
            .map(|(level, source)| level_node(level, source.file, &self.levels[level].nodes))
            .collect();
        self.overview = Graph::new(nodes);
    }

    /// Adds an edge for each link that leads from one written vertex to another.
    fn add_links(&mut self, game: &Game, coverage: &Coverage, choices: &Choices<'_>) {
        for instance in game.ids() {
            let from = game.original(instance);
            for (modifier, link, target) in game.logic(instance).links() {
                let Some(to) = game.target(instance, target).map(|to| game.original(to)) else {
                    continue;
                };
                if to == from {
                    continue;
                }
                let exit = Link { instance, modifier };
                let edge = Edge {
                    labels: choices.own_labels(exit),
                    earlier_labels: choices.earlier_labels(exit),
                    direction: link.direction,
                    access: link_access(game, coverage, instance, modifier),
                };
                self.add_edge(from, to, edge);
            }
        }
    }

    /// An edge between two levels goes into the graphs of both, and into the overview.
    fn add_edge(&mut self, from: VertexId, to: VertexId, mut edge: Edge) {
        let start = self.homes[from.0];
        let end = self.homes[to.0];
        if start.level == end.level {
            self.levels[start.level].add_edge(start.node, end.node, &edge);
            return;
        }
        let exit = self.neighbour_node(start.level, to);
        self.levels[start.level].add_edge(start.node, exit, &edge);

        let entrance = self.neighbour_node(end.level, from);
        self.levels[end.level].add_edge(entrance, end.node, &edge);
        self.levels[end.level].entrance.get_or_insert(entrance);

        edge.direction = None;
        self.overview
            .add_edge(NodeId(start.level), NodeId(end.level), &edge);
    }

    /// Finds or adds the node that stands for another level's `vertex` in the graph of `level`.
    fn neighbour_node(&mut self, level: usize, vertex: VertexId) -> NodeId {
        if let Some(&id) = self.neighbours[level].get(&vertex) {
            return id;
        }
        let home = self.homes[vertex.0];
        let mut node = self.levels[home.level].nodes[home.node.0].clone();
        node.subject = Subject::Neighbour(vertex);

        let nodes = &mut self.levels[level].nodes;
        let id = NodeId(nodes.len());
        nodes.push(node);
        self.neighbours[level].insert(vertex, id);
        id
    }
}

fn link_access(game: &Game, coverage: &Coverage, instance: VertexId, link: ModifierId) -> Access {
    if !coverage.offers(instance, link) {
        return Access::Never;
    }
    let logic = game.logic(instance);
    let is_always_offered = !logic.is_transient || game.always_passes(game.original(instance));
    if is_always_offered && logic[link].guard.is_empty() {
        Access::Always
    } else {
        Access::Sometimes
    }
}

fn summary(game: &Game, level_count: usize, nodes: &[Node], finding_count: usize) -> String {
    let mut parts = vec![
        counted(level_count as u64, "level"),
        counted(game.written().count() as u64, "vertex"),
    ];
    if let Some(size) = Size::total(nodes).in_words() {
        parts.push(size);
    }
    parts.push(counted(finding_count as u64, "finding"));
    parts.join(" · ")
}

/// Makes a node for each vertex, by its id.
fn vertex_nodes(game: &Game, inputs: &Inputs, coverage: &Coverage, sizes: Vec<Size>) -> Vec<Node> {
    let endings = vertex_endings(game, inputs, coverage);
    let start = game.program.start.map(|start| game.original(start));
    let mut nodes = Vec::with_capacity(sizes.len());
    for (vertex, size) in game.ids().zip(sizes) {
        let name = game.name(vertex);
        nodes.push(Node {
            subject: Subject::Vertex(vertex),
            name: game.logic(vertex).name.to_string(),
            detail: game.locate(game.name_origin(vertex)).to_string(),
            size,
            is_start: start == Some(vertex),
            // A square that the author has not named is named by its coordinates.
            is_plain_square: game.prose(vertex).figure.is_some() && name.contains(','),
            endings: endings[vertex.0].clone(),
            finding_count: 0,
        });
    }
    nodes
}

/// Makes the overview's node for a level, from the nodes of the level's vertexes.
fn level_node(level: usize, file: &str, vertexes: &[Node]) -> Node {
    // A file that has only declarations must not be shown as unreached.
    let size = if vertexes.is_empty() {
        Size::Unknown
    } else {
        Size::total(vertexes)
    };
    let endings = vertexes.iter().flat_map(|vertex| &vertex.endings);
    Node {
        subject: Subject::Level(level),
        name: file.to_owned(),
        detail: counted(vertexes.len() as u64, "vertex"),
        size,
        is_start: vertexes.iter().any(|vertex| vertex.is_start),
        is_plain_square: false,
        endings: endings.copied().collect(),
        finding_count: vertexes.iter().map(|vertex| vertex.finding_count).sum(),
    }
}
