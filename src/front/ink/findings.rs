//! Tells, in Ink's terms, what a search of a story has found.

use std::collections::{BTreeMap, BTreeSet};

use super::graph::{FlowId, Graph, NodeId, Operation, Word};
use super::names::TOP;
use crate::front::front_end::{Endings, FrontEnd, NamedEndings, Plays, SourceFinding, Wording};
use crate::front::levels::language::describe_fault;
use crate::front::syntax::Origin;
use crate::front::{Quoting, variable_in_words};
use crate::model::machine::{Fault, Move};
use crate::model::program::{GameLogic, ModifierId, Name, Number, VertexId, VertexName};
use crate::support::diagnostic::{Code, Diagnostic, counted, listed};
use crate::support::fingerprint::Shared;

/// Why a page has no choice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Stop {
    Ended,
    RanOut(NodeId),
    /// The node offers the first of the choices, none of which is left.
    NoChoice(NodeId),
    NoCaller(NodeId),
}

impl Stop {
    pub(super) fn node(self) -> Option<NodeId> {
        match self {
            Self::Ended => None,
            Self::RanOut(node) | Self::NoChoice(node) | Self::NoCaller(node) => Some(node),
        }
    }
}

/// A vertex's flow, the nodes along each of its links, and why it has none.
type VertexSource = (FlowId, Vec<Vec<NodeId>>, Option<Stop>);

#[derive(Default)]
pub(super) struct SourceMap(Vec<VertexSource>);

impl SourceMap {
    pub(super) fn push(&mut self, flow: FlowId, links: Vec<Vec<NodeId>>, stop: Option<Stop>) {
        self.0.push((flow, links, stop));
    }

    pub(super) fn flows(&self) -> impl Iterator<Item = FlowId> {
        self.0.iter().map(|(flow, ..)| *flow)
    }
}

pub(crate) struct Story {
    graph: Graph,
    source_map: SourceMap,
    numbers: Vec<Shared<Number>>,
}

/// Something that a player is meant to see.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Flow(FlowId),
    Choice { is_fallback: bool },
    Text,
}

impl Story {
    pub(super) fn new(graph: Graph, source_map: SourceMap, numbers: Vec<Shared<Number>>) -> Self {
        Self {
            graph,
            source_map,
            numbers,
        }
    }

    fn vertexes(&self) -> impl Iterator<Item = (VertexId, &VertexSource)> {
        (0..).map(VertexId).zip(&self.source_map.0)
    }

    fn names(&self, flow: FlowId) -> Vec<&str> {
        self.graph
            .enclosing(flow)
            .map(|flow| self.graph.flows[flow.0].key.as_str())
            .collect()
    }
}

impl FrontEnd for Story {
    fn wording(&self) -> &'static Wording {
        &Wording {
            place: "knot",
            endless_loop_hint: "put a choice in the loop, or a condition that leads out of it",
            trap_hint: "give the story a way from there to an `END`",
            no_win: "the story cannot be finished: no play reaches an `END` that wins",
        }
    }

    fn numbers(&self) -> Vec<Shared<Number>> {
        self.numbers.clone()
    }

    /// A story that runs out is among its own findings, so every vertex without a link is left to those.
    fn stops(&self, logic: &GameLogic, named: &NamedEndings<'_>) -> BTreeSet<VertexId> {
        let Endings { wins, losses } = self.endings(logic, named);
        let without_links = logic.ids().filter(|&id| !logic[id].has_links());
        without_links.chain(wins).chain(losses).collect()
    }

    fn size_hints(&self, multipliers: &[Name]) -> Vec<String> {
        if multipliers.is_empty() {
            return Vec::new();
        }
        let in_words = |name: &Name| variable_in_words(name, Quoting::Backticks);
        let names = indexmap::IndexSet::<String>::from_iter(multipliers.iter().map(in_words));
        let worst = Vec::from_iter(names.into_iter().take(8)).join(", ");
        vec![format!(
            "these multiply it most, and a counter among them may grow without end: {worst}"
        )]
    }

    fn findings(&self, plays: &dyn Plays) -> Option<Vec<SourceFinding<'_>>> {
        let mut findings = self.dead_ends(plays);
        findings.extend(self.unseen(plays));
        Some(findings)
    }

    /// Coming to a named knot wins or loses. Any other end wins if no knot is named to, and otherwise loses.
    fn endings(&self, _: &GameLogic, NamedEndings { wins, losses }: &NamedEndings<'_>) -> Endings {
        let mut endings = Endings::default();
        for (vertex, &(flow, _, stop)) in self.vertexes() {
            let is_in = |knots: &[&VertexName]| {
                knots
                    .iter()
                    .any(|knot| self.names(flow).contains(&knot.as_str()))
            };
            let has_ended = stop == Some(Stop::Ended);
            if is_in(wins) || (has_ended && wins.is_empty() && !is_in(losses)) {
                endings.wins.push(vertex);
            } else if has_ended || is_in(losses) {
                endings.losses.push(vertex);
            }
        }
        endings
    }

    /// A range is lowering's guess, so to leave it is to grow without any end that the text shows.
    fn describe_fault(&self, fault: &Fault) -> Diagnostic {
        match fault {
            Fault::OutOfRange(number, value) => {
                let (what, hint) = match number.name.counted_vertex() {
                    Some(place) => (
                        format!("the read count of `{place}`"),
                        "compare the count with a number, in place of showing it or doing sums with it"
                            .to_owned(),
                    ),
                    None => (
                        format!("`{}`", number.name.as_written()),
                        format!(
                            "stop it somewhere, as in `~ {0} = MIN({0} + 1, 10)`",
                            number.name.as_written()
                        ),
                    ),
                };
                let message = format!(
                    "advgen does not support a counter that grows without end: {what} comes to {value} here"
                );
                Diagnostic::error(Code::Unsupported, message).hint(hint)
            }
            Fault::DivisionByZero(_) => describe_fault(&Fault::DivisionByZero(None)),
            Fault::Overflow(_) => describe_fault(&Fault::Overflow(None)),
        }
    }
}

impl Story {
    /// Finds the places where a player is left with nothing to read and nothing to choose.
    fn dead_ends(&self, plays: &dyn Plays) -> Vec<SourceFinding<'_>> {
        let mut stops = BTreeMap::<(NodeId, Stop), Vec<VertexId>>::new();
        for (vertex, stop) in self.vertexes().filter_map(|(vertex, (.., stop))| {
            Some((vertex, stop.filter(|_| plays.reaches(vertex))?))
        }) {
            stop.node()
                .into_iter()
                .for_each(|node| stops.entry((node, stop)).or_default().push(vertex));
        }
        let describe = |((node, stop), vertexes): ((NodeId, Stop), Vec<VertexId>)| {
            let (message, hint) = match stop {
                Stop::NoChoice(_) => (
                    "the story runs out of content when none of these choices is left",
                    "add a fallback such as `* -> next`, or make a choice sticky with `+`",
                ),
                Stop::NoCaller(_) => (
                    "a player comes to this `->->` from outside any tunnel",
                    "call the tunnel with two arrows, as in `-> name ->`",
                ),
                _ => (
                    "the story runs out of content after this line",
                    "go on with a divert, finish with `-> END`, or return from a tunnel with `->->`",
                ),
            };
            self.finding(
                plays,
                node,
                Diagnostic::error(Code::DeadEnd, message).hint(hint),
                vertexes,
            )
        };
        stops.into_iter().map(describe).collect()
    }

    fn finding(
        &self,
        plays: &dyn Plays,
        node: NodeId,
        error: Diagnostic,
        vertexes: Vec<VertexId>,
    ) -> SourceFinding<'_> {
        let node = &self.graph[node];
        SourceFinding {
            warning: error.into_warning().on(plays.locate(node.origin)),
            names: self.names(node.flow),
            vertexes,
            closed_links: Vec::new(),
        }
    }

    /// For each node, the links through it that no player is offered although their vertex is reached.
    fn closed_links(&self, plays: &dyn Plays) -> BTreeMap<NodeId, Vec<Move>> {
        let mut closed = BTreeMap::<NodeId, Vec<Move>>::new();
        for (vertex, (_, links, _)) in self.vertexes() {
            for (index, nodes) in links.iter().enumerate() {
                let link = ModifierId { group: 0, index };
                if !plays.reaches(vertex) || plays.may_offer(vertex, link) {
                    continue;
                }
                for &node in nodes {
                    closed.entry(node).or_default().push(Move { vertex, link });
                }
            }
        }
        closed
    }

    fn contents(&self) -> Vec<Option<Content>> {
        let is_text = |id: NodeId| matches!(&self.graph[id].operation, Operation::Tell(Word::Text(text)) if !text.trim().is_empty());
        let mut contents = Vec::from_iter(
            self.graph
                .ids()
                .map(|id| is_text(id).then_some(Content::Text)),
        );
        for node in &self.graph.nodes {
            if let Operation::Offer(offer) = &node.operation {
                contents[offer.body.0] = Some(Content::Choice {
                    is_fallback: offer.is_fallback,
                });
            }
        }
        for (at, flow) in self.graph.flows.iter().enumerate() {
            flow.entry
                .into_iter()
                .for_each(|entry| contents[entry.0] = Some(Content::Flow(FlowId(at))));
        }
        contents
    }

    /// Finds what no play shows, with one finding for all that lies behind one turning that nobody takes.
    fn unseen(&self, plays: &dyn Plays) -> Vec<SourceFinding<'_>> {
        let (graph, contents) = (&self.graph, self.contents());
        let (mut passed_from, mut entered) = (vec![Vec::new(); graph.nodes.len()], BTreeSet::new());
        for (vertex, (flow, links, _)) in self.vertexes() {
            for (_, nodes) in links
                .iter()
                .enumerate()
                .filter(|&(index, _)| plays.may_offer(vertex, ModifierId { group: 0, index }))
            {
                nodes
                    .iter()
                    .for_each(|node| passed_from[node.0].push(vertex));
                entered.extend(graph.enclosing(*flow));
            }
        }
        let mut is_done = Vec::from_iter(passed_from.iter().map(|from| !from.is_empty()));
        // In Ink, any element of a shuffle may come first.
        for nodes in graph
            .shuffles
            .iter()
            .filter(|nodes| !passed_from[nodes.start].is_empty())
        {
            is_done[nodes.clone()].fill(true);
        }
        // The text of a function, and that at the start of a choice, is in the graph more than once.
        let content = |id: NodeId| Some((contents[id.0]?, graph[id].origin));
        let mut told: BTreeSet<(Content, Origin)> = graph
            .ids()
            .filter(|id| is_done[id.0])
            .filter_map(content)
            .collect();
        told.extend(
            entered
                .into_iter()
                .map(|flow| (Content::Flow(flow), graph.flows[flow.0].origin)),
        );

        let turnings = graph.ids().filter(|id| is_done[id.0]).flat_map(|from| {
            graph
                .successors(from)
                .into_iter()
                .map(move |to| (Some(from), to))
        });
        let mut strays = Vec::from_iter(graph.ids().filter(|id| contents[id.0].is_some()));
        strays.sort_by_key(|&id| graph[id].origin);
        let can_return = graph.can_return(&graph.predecessors());
        let is_one_way = |id: &NodeId| matches!(&graph[*id].operation, Operation::Tunnel(place, _) if !can_return[place.node.0]);
        let no_return = || {
            Diagnostic::error(Code::DeadEnd, "this tunnel never returns")
                .hint("end it with `->->`, or leave out the second arrow here")
        };
        // That shows in the text, and so is told even where no player comes yet.
        let unreached = graph
            .ids()
            .filter(|id| passed_from[id.0].is_empty())
            .filter(is_one_way);
        let mut findings = Vec::from_iter(
            unreached.map(|call| self.finding(plays, call, no_return(), Vec::new())),
        );
        let mut closed_links = self.closed_links(plays);
        for (from, to) in Vec::from_iter(turnings.chain(strays.into_iter().map(|id| (None, id)))) {
            let (mut waiting, mut lost) = (vec![to], Vec::new());
            while let Some(id) = waiting.pop() {
                if !std::mem::replace(&mut is_done[id.0], true) {
                    lost.extend(
                        content(id)
                            .filter(|&it| told.insert(it))
                            .map(|(content, _)| (id, content)),
                    );
                    waiting.extend(graph.successors(id).into_iter().rev());
                }
            }
            let vertexes = from
                .map(|from| passed_from[from.0].clone())
                .unwrap_or_default();
            let call = from.filter(|&from| {
                matches!(graph[from].operation, Operation::Tunnel(..))
                    && passed_from[to.0].is_empty()
            });
            let (node, error, others) = match (call, &lost[..]) {
                (Some(call), lost) => (call, no_return(), lost),
                (None, [(first, content), others @ ..]) => (
                    *first,
                    self.never(*content).hints(self.why(plays, from, to)),
                    others,
                ),
                (None, []) => continue,
            };
            let error = error.hints(self.consequences(others));
            let mut finding = self.finding(plays, node, error, vertexes);
            finding.closed_links = closed_links.remove(&to).unwrap_or_default();
            findings.push(finding);
        }
        findings
    }

    fn never(&self, content: Content) -> Diagnostic {
        match content {
            Content::Flow(flow) => Diagnostic::error(
                Code::UnreachableVertex,
                format!("no play reaches `{}`", self.graph.flows[flow.0].path),
            ),
            Content::Choice { is_fallback: false } => {
                Diagnostic::error(Code::NeverTrue, "this choice is never offered")
            }
            Content::Choice { is_fallback: true } => {
                Diagnostic::error(Code::NeverTrue, "this fallback choice is never needed")
            }
            Content::Text => Diagnostic::error(Code::NeverTrue, "this text is never shown"),
        }
    }

    /// Says why no player goes on from one node to another.
    fn why(&self, plays: &dyn Plays, from: Option<NodeId>, to: NodeId) -> Option<String> {
        let Some(node) = from.map(|from| &self.graph[from]) else {
            return Some("nothing that a player can reach leads here".to_owned());
        };
        let place = plays.locate(node.origin);
        Some(match &node.operation {
            Operation::Offer(offer) if !offer.is_fallback => {
                format!(
                    "the condition of the choice at {place} is false whenever a player comes to it"
                )
            }
            Operation::Branch(arms) => {
                let ends = |&(_, head): &(_, NodeId)| {
                    let onward = |id: &NodeId| {
                        self.graph
                            .successors(*id)
                            .first()
                            .copied()
                            .filter(|&next| next == self.graph[*id].next)
                    };
                    let last = std::iter::successors(Some(head), onward)
                        .take_while(|&id| id != node.next)
                        .last()?;
                    matches!(
                        self.graph[last].operation,
                        Operation::Divert(_) | Operation::Tunnel(..)
                    )
                    .then(|| plays.locate(self.graph[last].origin))
                };
                match arms
                    .iter()
                    .filter(|(_, head)| *head != to)
                    .find_map(ends)
                    .filter(|_| arms.len() == 2)
                {
                    Some(divert) => {
                        format!(
                            "every play takes the other branch at {place}, which diverts on line {}",
                            divert.line()
                        )
                    }
                    None => format!("every play takes another branch at {place}"),
                }
            }
            _ => return None,
        })
    }

    fn consequences(&self, lost: &[(NodeId, Content)]) -> Vec<String> {
        let flows = lost.iter().filter_map(|(_, it)| {
            if let Content::Flow(flow) = it {
                Some(&*self.graph.flows[flow.0].path)
            } else {
                None
            }
        });
        let (flows, choices) = (
            Vec::from_iter(flows.filter(|path| *path != TOP)),
            lost.iter()
                .filter(|(_, it)| matches!(it, Content::Choice { .. }))
                .count(),
        );
        let hints = [
            (!flows.is_empty()).then(|| format!("as a result, no play reaches {}", listed(flows))),
            (choices > 0).then(|| {
                format!(
                    "as a result, no player is offered {}",
                    counted(choices as u64, "other choice")
                )
            }),
        ];
        hints.into_iter().flatten().collect()
    }
}
