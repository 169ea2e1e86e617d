//! The graphs that a map shows, before they are laid out.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::card::{Card, cards};
use crate::build::pipeline::Inputs;
use crate::front::Game;
use crate::model::program::{Direction, ModifierId, VertexId};
use crate::support::diagnostic::{Diagnostic, Result, counted, plain_text, roughly};
use crate::verify::analysis::{Coverage, Ending, Engine, Event, Search};

pub(crate) struct Map {
    pub(super) title: String,
    pub(super) summary: String,
    /// The overview has a node for each level, in the game's order.
    pub(super) overview: Graph,
    pub(super) levels: Vec<Graph>,
    /// Each vertex has a card here, by its id.
    pub(super) cards: Vec<Card>,
    /// These findings point outside any vertex.
    pub(super) findings: Vec<Diagnostic>,
}

/// A node's position in its graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeId(pub(super) usize);

#[derive(Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    /// Edges are keyed by where they start and end, in the order written.
    pub(super) edges: IndexMap<(NodeId, NodeId), Edge>,
    /// Players come in at this node, so the layout starts from it.
    pub(super) entrance: Option<NodeId>,
    pub(super) findings: Vec<(NodeId, Diagnostic)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Level(usize),
    Vertex(VertexId),
    /// A vertex of another level, with a link to or from this one.
    Neighbour(VertexId),
}

#[derive(Clone)]
pub(super) struct Node {
    pub(super) subject: Subject,
    pub(super) name: String,
    /// The detail says where a vertex is written, or how large a level is.
    pub(super) detail: String,
    pub(super) size: Size,
    pub(super) is_start: bool,
    /// Whether it is a square of a block map that the author has not named.
    pub(super) is_plain_square: bool,
    pub(super) endings: Vec<Ending>,
    pub(super) findings: usize,
}

/// How much of the game a node stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Size {
    Pages(u64),
    /// A game that is too large for pages has its states counted.
    States(f64),
    /// Players come here, but are always passed on.
    PassedThrough,
    /// The search did not get to the end.
    Unknown,
}

impl Size {
    pub(super) fn is_unreached(self) -> bool {
        self == Self::Pages(0) || self == Self::States(0.0)
    }

    /// The sizes of one map are all of one kind.
    fn of_all(nodes: &[Node]) -> Self {
        let add = |sum: Self, size: Self| match (sum, size) {
            (Self::Pages(a), Self::Pages(b)) => Self::Pages(a + b),
            (Self::States(a), Self::States(b)) => Self::States(a + b),
            (Self::PassedThrough, other) | (other, Self::PassedThrough) => other,
            _ => Self::Unknown,
        };
        nodes
            .iter()
            .map(|node| node.size)
            .reduce(add)
            .unwrap_or(Self::Pages(0))
    }

    fn words(self) -> Option<String> {
        match self {
            Self::Pages(pages) => Some(counted(pages, "page")),
            Self::States(1.0) => Some("1 state".to_owned()),
            Self::States(states) => Some(format!("{} states", roughly(states))),
            Self::PassedThrough => Some("passed through".to_owned()),
            Self::Unknown => None,
        }
    }
}

/// How freely an edge can be taken. Of several links, the freest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Never,
    Sometimes,
    Always,
}

/// All the links from one node to another.
#[derive(Clone)]
pub(super) struct Edge {
    pub(super) labels: Vec<String>,
    pub(super) direction: Option<Direction>,
    pub(super) access: Access,
}

impl Node {
    /// Gives a caption such as "12 pages · start · win".
    pub(super) fn caption(&self) -> String {
        let size = if self.size.is_unreached() {
            Some("unreached".to_owned())
        } else {
            self.size.words()
        };
        let endings = self.endings.iter().map(|ending| {
            if *ending == Ending::Win {
                "win"
            } else {
                "lose"
            }
        });
        let parts = size
            .as_deref()
            .into_iter()
            .chain(self.is_start.then_some("start"))
            .chain(endings);
        parts.collect::<Vec<_>>().join(" · ")
    }
}

impl Graph {
    fn join(&mut self, ends: (NodeId, NodeId), edge: &Edge) {
        let empty = Edge {
            labels: Vec::new(),
            direction: None,
            access: Access::Never,
        };
        let all = self.edges.entry(ends).or_insert(empty);
        all.labels.extend_from_slice(&edge.labels);
        (all.direction, all.access) = (
            all.direction.or(edge.direction),
            all.access.max(edge.access),
        );
    }
}

impl Map {
    pub(crate) fn new(
        game: &Game,
        search: &Search,
        engine: &dyn Engine,
        inputs: &Inputs,
        findings: Vec<Diagnostic>,
    ) -> Result<Self> {
        let mut nodes = vertex_nodes(game, inputs, vertex_sizes(game, search, engine, inputs)?);
        let levels: Vec<_> = game.levels().collect();
        let mut homes = vec![(0, NodeId(0)); nodes.len()];
        for (level, (_, vertexes)) in levels.iter().enumerate() {
            vertexes
                .iter()
                .enumerate()
                .for_each(|(at, vertex)| homes[vertex.0] = (level, NodeId(at)));
        }
        let counts = [
            (levels.len(), "level"),
            (game.written().count(), "vertex"),
            (findings.len(), "finding"),
        ];
        let mut summary = Vec::from(counts.map(|(count, noun)| counted(count as u64, noun)));
        summary.splice(2..2, Size::of_all(&nodes).words());
        let mut map = Self {
            title: inputs
                .page_settings
                .title
                .clone()
                .unwrap_or_else(|| "The game".to_owned()),
            summary: summary.join(" · "),
            overview: Graph::default(),
            levels: levels.iter().map(|_| Graph::default()).collect(),
            cards: cards(game),
            findings: Vec::new(),
        };
        for finding in findings {
            let level = levels
                .iter()
                .find(|(file, _)| Some(file.source.name()) == finding.file());
            match level.and_then(|(_, vertexes)| vertex_of(game, vertexes, &finding)) {
                Some(vertex) => {
                    nodes[vertex.0].findings += 1;
                    map.levels[homes[vertex.0].0]
                        .findings
                        .push((homes[vertex.0].1, finding));
                }
                None => map.findings.push(finding),
            }
        }
        for (at, ((file, vertexes), graph)) in levels.iter().zip(&mut map.levels).enumerate() {
            graph.nodes = vertexes
                .iter()
                .map(|vertex| nodes[vertex.0].clone())
                .collect();
            graph.entrance = graph
                .nodes
                .iter()
                .position(|node| node.is_start)
                .map(NodeId);
            map.overview
                .nodes
                .push(level_node(at, file.source.name(), &graph.nodes));
        }
        map.overview.entrance = map
            .overview
            .nodes
            .iter()
            .position(|node| node.is_start)
            .map(NodeId);
        map.add_edges(game, engine, &nodes, &homes);
        Ok(map)
    }

    fn add_edges(
        &mut self,
        game: &Game,
        engine: &dyn Engine,
        nodes: &[Node],
        homes: &[(usize, NodeId)],
    ) {
        let coverage = engine
            .cutoff()
            .is_none()
            .then(|| Coverage::new(game, engine));
        let mut neighbours: BTreeMap<(usize, VertexId), NodeId> = BTreeMap::new();
        let mut neighbour = |graph: &mut Graph, level: usize, vertex: VertexId| {
            *neighbours.entry((level, vertex)).or_insert_with(|| {
                graph.nodes.push(Node {
                    subject: Subject::Neighbour(vertex),
                    ..nodes[vertex.0].clone()
                });
                NodeId(graph.nodes.len() - 1)
            })
        };
        let mut drawn = BTreeSet::new();
        for (instance, from) in game
            .ids()
            .map(|instance| (instance, game.original(instance)))
        {
            let logic = game.logic(instance);
            for (modifier, link, target) in logic.links() {
                let to = game.target(instance, target).map(|to| game.original(to));
                let Some(to) = to.filter(|&to| to != from) else {
                    continue;
                };
                let is_sure = !logic.is_transient || game.always_passes(from);
                let access = match is_sure && logic[modifier].guard.is_empty() {
                    _ if coverage
                        .as_ref()
                        .is_some_and(|all| !all.is_followed(instance, modifier)) =>
                    {
                        Access::Never
                    }
                    true => Access::Always,
                    false => Access::Sometimes,
                };
                let label = link_words(game, instance, modifier);
                // The copies of a scene all have the same links.
                let is_new = drawn.insert((from, to, label)) || instance == from;
                let labels = Vec::from_iter(is_new.then(|| plain_text(label)));
                let edge = Edge {
                    labels,
                    direction: link.direction,
                    access,
                };
                let ((here, start), (there, end)) = (homes[from.0], homes[to.0]);
                if here == there {
                    self.levels[here].join((start, end), &edge);
                    continue;
                }
                let exit = neighbour(&mut self.levels[here], here, to);
                let entrance = neighbour(&mut self.levels[there], there, from);
                self.levels[here].join((start, exit), &edge);
                self.levels[there].join((entrance, end), &edge);
                self.levels[there].entrance.get_or_insert(entrance);
                self.overview.join(
                    (NodeId(here), NodeId(there)),
                    &Edge {
                        direction: None,
                        ..edge
                    },
                );
            }
        }
    }
}

/// Finds the one of a level's `vertexes` that a finding points into.
fn vertex_of(game: &Game, vertexes: &[VertexId], finding: &Diagnostic) -> Option<VertexId> {
    let offset = finding.excerpt()?.offset;
    let begun = vertexes.partition_point(|&vertex| game.whole_span(vertex).start() <= offset);
    vertexes[..begun]
        .last()
        .copied()
        .filter(|&vertex| offset < game.whole_span(vertex).end())
}

fn vertex_sizes(
    game: &Game,
    search: &Search,
    engine: &dyn Engine,
    inputs: &Inputs,
) -> Result<Vec<Size>> {
    if let Some(explored) = search.explored() {
        let (page_set, mut pages) = (inputs.page_set(explored)?, vec![0; game.ids().len()]);
        for (group, count) in page_set.groups.iter().zip(page_set.counts()) {
            pages[game
                .original(game.id(group.origin.1).expect("an explored vertex exists"))
                .0] += count;
        }
        let passed = explored
            .space
            .vertexes()
            .filter(|vertex| vertex.is_transient());
        return Ok(with_passed(
            game,
            pages.into_iter().map(Size::Pages).collect(),
            passed.map(|vertex| vertex.id),
        ));
    }
    let mut each = vec![Vec::new(); game.ids().len()];
    game.ids()
        .for_each(|vertex| each[game.original(vertex).0].push(vertex));
    let entered = engine.happening(&|vertex| {
        Vec::from_iter(game.logic(vertex).is_transient.then_some(Event::Arrival))
    });
    let passed = game
        .ids()
        .filter(|&vertex| entered.has(vertex, Event::Arrival));
    Ok(
        match engine
            .cutoff()
            .is_none()
            .then(|| search.state_counts(&each, false))
            .flatten()
        {
            Some(counts) => with_passed(
                game,
                counts
                    .groups
                    .iter()
                    .map(|count| Size::States(count.approximately()))
                    .collect(),
                passed,
            ),
            None => vec![Size::Unknown; each.len()],
        },
    )
}

/// What the map calls a link, as HTML.
pub(super) fn link_words(game: &Game, vertex: VertexId, link: ModifierId) -> &str {
    if game.logic(vertex).is_transient {
        "(passes on)"
    } else {
        &game.prose(vertex).link(link).label
    }
}

/// Marks the vertexes that have no size only because players are `passed` through them.
fn with_passed(
    game: &Game,
    mut sizes: Vec<Size>,
    passed: impl Iterator<Item = VertexId>,
) -> Vec<Size> {
    for vertex in passed.map(|vertex| game.original(vertex)) {
        if sizes[vertex.0].is_unreached() {
            sizes[vertex.0] = Size::PassedThrough;
        }
    }
    sizes
}

fn vertex_nodes(game: &Game, inputs: &Inputs, sizes: Vec<Size>) -> Vec<Node> {
    let endings = inputs.criteria.endings();
    let node = |(vertex, size): (VertexId, Size)| Node {
        subject: Subject::Vertex(vertex),
        name: game.logic(vertex).name.to_string(),
        detail: game.locate(game.name_origin(vertex)).to_string(),
        size,
        is_start: game
            .program
            .start
            .is_some_and(|start| game.original(start) == vertex),
        is_plain_square: game.prose(vertex).figure.is_some() && game.name(vertex).contains(','),
        endings: endings
            .get(game.name(vertex))
            .copied()
            .into_iter()
            .collect(),
        findings: 0,
    };
    game.ids().zip(sizes).map(node).collect()
}

fn level_node(level: usize, file: &str, vertexes: &[Node]) -> Node {
    let has = |ending: &Ending| {
        vertexes
            .iter()
            .any(|vertex| vertex.endings.contains(ending))
    };
    Node {
        subject: Subject::Level(level),
        name: file.to_owned(),
        detail: counted(vertexes.len() as u64, "vertex"),
        // A file of declarations alone is not unreached.
        size: if vertexes.is_empty() {
            Size::Unknown
        } else {
            Size::of_all(vertexes)
        },
        is_start: vertexes.iter().any(|vertex| vertex.is_start),
        is_plain_square: false,
        endings: [Ending::Win, Ending::Lose]
            .into_iter()
            .filter(has)
            .collect(),
        findings: vertexes.iter().map(|vertex| vertex.findings).sum(),
    }
}
