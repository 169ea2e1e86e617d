//! Walks a flattened story with the choices that are waiting. Each branch and each join becomes a
//! transient vertex, and each list of choices a page.

mod arm;
mod draft;
mod names;
mod pages;
mod runs;
mod source_map;
mod spots;

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::encode::Encoder;
use super::graph::{
    Assignment, Code, Draw, FlowId, Graph, NodeId, OfferId, Operation, Taken, Term,
};
use super::problems::Problems;
use super::typing::Typed;
use crate::front::syntax::Origin;
use crate::model::program::{Decision, Effect, Expr, Limit, Name, Number, Rule, Value, VertexName};
use crate::support::diagnostic::{self, with_commas};
use crate::support::fingerprint::Shared;
use arm::Arm;
pub(super) use draft::{Draft, Prose};
pub(super) use source_map::{Stop, VertexSource};
use spots::{Point, Spot};

const MAX_VERTEXES: usize = 1_000_000;
/// The purpose of the numbers by which a story stops with an error.
const ERROR: &str = "story-error";

/// The two lists have an element for each vertex.
#[derive(Default)]
pub(super) struct Lowered {
    pub(super) drafts: Vec<Draft>,
    pub(super) sources: Vec<VertexSource>,
}

struct Lowering<'a> {
    graph: &'a Graph,
    code: &'a Code,
    typed: &'a Typed,
    encoder: &'a Encoder<'a>,
    is_join: Vec<bool>,
    /// For each offer, the first that a player cannot tell from it.
    first_alike: Vec<OfferId>,
    /// For the start of each choice, an offer of that choice.
    chosen: FxHashMap<NodeId, OfferId>,
    entries: BTreeSet<NodeId>,
    /// For each node of the story's own graph, one that leads to it.
    earlier: Vec<Option<NodeId>>,
    spots: IndexMap<Spot, VertexName, FxBuildHasher>,
    names: Taken<VertexName>,
    errors: IndexSet<Arc<str>>,
}

/// The message of the error that a number stands for, if it stands for one.
pub(super) fn error_message(number: &Number) -> Option<&str> {
    let is_error = number.name.is_scratch() && number.name.as_written() == ERROR;
    number.label(1).filter(|_| is_error)
}

/// The vertexes come in the order of their files.
pub(super) fn lower(
    graph: &Graph,
    typed: &Typed,
    encoder: &Encoder<'_>,
    problems: &mut Problems,
) -> Lowered {
    let mut lowering = Lowering::new(graph, typed, encoder);
    for &entry in &typed.subject.flat.entries {
        lowering.name(Spot::at(entry));
    }
    let mut vertexes = Vec::new();
    while let Some((spot, name)) = lowering.spots.get_index(vertexes.len()) {
        let vertex = lowering.vertex(&spot.clone(), name.clone());
        if vertexes.len() == MAX_VERTEXES {
            let most = with_commas(MAX_VERTEXES as u64);
            let message =
                format!("its tunnels and sets of choices give the story more than {most} places");
            problems.error(vertex.0.origin, diagnostic::Code::Limit, message);
            return Lowered::default();
        }
        vertexes.push(vertex);
    }

    let pages = vertexes.iter().filter(|(draft, _)| !draft.is_transient);
    let with_pages: BTreeSet<FlowId> = pages.map(|(_, source)| source.flow).collect();
    for (draft, source) in &mut vertexes {
        draft.always_passes = !with_pages.contains(&source.flow);
    }
    vertexes.sort_by_cached_key(|(draft, _)| draft.file);
    let (drafts, sources) = vertexes.into_iter().unzip();
    Lowered { drafts, sources }
}

impl<'a> Lowering<'a> {
    fn new(graph: &'a Graph, typed: &'a Typed, encoder: &'a Encoder<'a>) -> Self {
        let flat = &typed.subject.flat;
        let code = &flat.code;
        let predecessors = code.predecessors();
        let is_join = |id: NodeId| code[id].is_join || predecessors[id.0].len() > 1;
        let mut chosen = FxHashMap::default();
        for (index, offer) in code.offers.iter().enumerate() {
            chosen.entry(offer.body).or_insert(OfferId(index));
        }
        Self {
            is_join: code.ids().map(is_join).collect(),
            first_alike: spots::first_alike(code),
            chosen,
            entries: flat.entries.iter().copied().collect(),
            earlier: graph
                .code
                .predecessors()
                .iter()
                .map(|all| all.first().copied())
                .collect(),
            spots: IndexMap::default(),
            names: Taken::default(),
            errors: IndexSet::new(),
            graph,
            code,
            typed,
            encoder,
        }
    }

    fn vertex(&mut self, spot: &Spot, name: VertexName) -> (Draft, VertexSource) {
        let (flow, origin) = self.place_of(spot);
        let mut decision = None;
        let mut stop = None;
        let mut arms = Vec::new();
        match spot {
            Spot::Passing(point) => {
                decision = self.decision_at(point.node);
                arms = self.ways_on(point);
            }
            Spot::Choices(offers) => {
                stop = self.is_host_turn(offers).then_some(Stop::Waiting);
                arms = offers
                    .iter()
                    .flat_map(|offered| self.choice(offered))
                    .collect();
            }
            Spot::Stopped(_, why) => stop = Some(*why),
        }
        let source = VertexSource {
            flow,
            links: arms
                .iter_mut()
                .map(|arm| std::mem::take(&mut arm.nodes))
                .collect(),
            stop,
        };
        let draft = Draft {
            name,
            origin,
            file: self.graph.flows[flow.0].origin.file,
            is_transient: matches!(spot, Spot::Passing(_)),
            is_end: stop == Some(Stop::Ended),
            always_passes: false,
            decision: decision.map(Shared::new),
            modifiers: arms.into_iter().map(|arm| arm.modifier).collect(),
        };
        (draft, source)
    }

    fn place_of(&self, spot: &Spot) -> (FlowId, Origin) {
        match spot {
            Spot::Passing(point) => (self.code[point.node].flow, self.code[point.node].origin),
            Spot::Choices(offers) => {
                let first = self.offer(&offers[0]);
                (first.home, self.graph.code[first.source].origin)
            }
            Spot::Stopped(flow, stop) => match stop.node() {
                Some(node) => (*flow, self.graph.code[node].origin),
                None => (*flow, self.graph.flows[flow.0].origin),
            },
        }
    }

    /// What the provers cannot follow at a node, if there is any such thing.
    fn decision_at(&self, id: NodeId) -> Option<Decision> {
        let relevance = self.typed.relevance.as_ref()?;
        let encoder = self.encoder;
        let rule = match &self.code[id].operation {
            Operation::Branch(arms) => {
                let test = arms[0]
                    .test
                    .as_ref()
                    .filter(|test| !encoder.is_closed(test))?;
                Rule::Test(encoder.formula(test))
            }
            Operation::Draw(draw) => {
                let variable = encoder.open_variable(draw.into)?;
                Rule::Draw(variable.clone(), encoder.formula(&draw.count))
            }
            Operation::Reseed(seed) => Rule::Reseed(encoder.formula(seed)),
            _ => return None,
        };
        let is_decisive = relevance.is_decisive(id);
        Some(Decision { rule, is_decisive })
    }

    /// The links of a transient vertex.
    fn ways_on(&mut self, point: &Point) -> Vec<Arm> {
        let id = point.node;
        let node = &self.code[id];
        let is_decision = self.decision_at(id).is_some();
        match &node.operation {
            Operation::Branch(branches) => {
                let mut arms = Vec::new();
                for branch in branches {
                    let test = branch.test.as_ref().filter(|_| !is_decision);
                    let guard = test.map_or(Expr::TRUE, |test| self.encoder.truth(test));
                    let arm = Arm::new(guard, node.source, self.code[branch.head].origin);
                    arms.push(self.run(point.moved_to(branch.head), arm));
                }
                if !is_decision {
                    Arm::make_exclusive(&mut arms);
                }
                arms
            }
            _ if is_decision => vec![self.run(point.moved_to(node.next), self.arm_from(id))],
            Operation::Draw(draw) if !self.encoder.is_dropped(draw.into) => {
                self.outcomes(point, draw)
            }
            Operation::End => vec![self.stop(Stop::Ended, id)],
            Operation::Return => vec![self.stop(Stop::NoCaller(node.source), id)],
            Operation::Fail(message) => vec![self.failure(message, id)],
            Operation::Done | Operation::RanOut => self.turn_of_player(point),
            _ => vec![self.run(point.clone(), self.arm_from(id))],
        }
    }

    fn arm_from(&self, id: NodeId) -> Arm {
        Arm::new(Expr::TRUE, self.code[id].source, self.code[id].origin)
    }

    /// A link for each outcome of a closed draw.
    fn outcomes(&mut self, point: &Point, draw: &Draw) -> Vec<Arm> {
        let node = &self.code[point.node];
        let count = match draw.count {
            Term::Constant(Value::Integer(count)) => count.max(1),
            _ => 1,
        };
        let mut arms = Vec::new();
        for outcome in 0..count {
            let mut arm = self.arm_from(point.node);
            let mut after = point.clone();
            self.set(
                &[Assignment::new(draw.into, Term::integer(outcome))],
                &mut after,
                &mut arm,
            );
            after.node = node.next;
            arms.push(arm.leading_to(self.name(Spot::Passing(after))));
        }
        arms
    }

    /// Where the story has ended, the game's own code takes over if it has any.
    fn stop(&mut self, stop: Stop, id: NodeId) -> Arm {
        let spot = match self.typed.subject.flat.host {
            Some(host) if stop == Stop::Ended => Spot::at(host),
            _ => Spot::Stopped(self.code[id].flow, stop),
        };
        self.arm_from(id).leading_to(self.name(spot))
    }

    /// Every engine reports a number that leaves its range. So an error is a link that gives such
    /// a number a value past its last label, which is the message.
    fn failure(&mut self, message: &Arc<str>, id: NodeId) -> Arm {
        let (index, _) = self.errors.insert_full(message.clone());
        let number = Shared::new(Number {
            name: Name::of_scratch(ERROR, index.to_string()),
            low: 0,
            high: 1,
            start: 0,
            labels: [String::new(), message.to_string()].into(),
            limit: Limit::Strict,
        });
        let mut arm = self.stop(Stop::Failed, id);
        arm.add(
            vec![Effect::Set(number, Arc::new(Expr::Constant(2)))],
            self.code[id].origin,
        );
        arm
    }
}
