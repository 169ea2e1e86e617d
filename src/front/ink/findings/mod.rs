//! A story as a [`FrontEnd`]. It tells, in Ink's terms, what a search has found.

mod dead_ends;
mod faults;
mod unseen;
mod wording;

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::graph::{FlowId, Graph, NodeId};
use super::lower::{Stop, VertexSource};
use crate::front::front_end::{
    Caution, Endings, FrontEnd, NamedEndings, Plays, Section, SourceFinding, Wording,
};
use crate::front::syntax::Origin;
use crate::front::{Quoting, variable_in_words};
use crate::model::machine::Fault;
use crate::model::program::{GameLogic, Name, Number, OpenDeclarations, VertexId, VertexName};
use crate::support::diagnostic::Diagnostic;
use crate::support::fingerprint::Shared;

const WORDING: Wording = Wording {
    place: "knot",
    endless_loop_hint: "put a choice in the loop, or a condition that leads out of it",
    trap_hint: "give the story a way from there to an `END`",
    no_win: "the story cannot be finished: no play reaches an `END` that wins",
};
const MAX_MULTIPLIERS_NAMED: usize = 8;

pub(super) struct Story {
    pub(super) graph: Graph,
    /// This has an element for each vertex.
    pub(super) sources: Vec<VertexSource>,
    pub(super) numbers: Vec<Shared<Number>>,
    pub(super) open: OpenDeclarations,
}

impl Story {
    fn vertexes(&self) -> impl Iterator<Item = (VertexId, &VertexSource)> {
        (0..).map(VertexId).zip(&self.sources)
    }

    /// The names by which the settings can mean a flow.
    fn names(&self, flow: FlowId) -> Vec<&str> {
        let flows = self.graph.enclosing(flow);
        flows
            .map(|flow| self.graph.flows[flow.0].key.as_str())
            .collect()
    }

    fn finding(&self, plays: &dyn Plays, node: NodeId, error: Diagnostic) -> SourceFinding<'_> {
        let node = &self.graph.code[node];
        SourceFinding {
            warning: error.into_warning().on(plays.locate(node.origin)),
            names: self.names(node.flow),
            vertexes: Vec::new(),
            closed_links: Vec::new(),
        }
    }
}

impl FrontEnd for Story {
    fn wording(&self) -> &'static Wording {
        &WORDING
    }

    fn has_bare_pages(&self) -> bool {
        true
    }

    fn numbers(&self) -> Vec<Shared<Number>> {
        self.numbers.clone()
    }

    fn open_declarations(&self) -> OpenDeclarations {
        self.open.clone()
    }

    fn variable_origins(&self) -> Vec<Origin> {
        let mentions = self.graph.mentions.iter();
        mentions.map(|mention| mention.definition).collect()
    }

    /// Coming to a named knot wins or loses. Any other end wins if no knot is named to, and
    /// otherwise loses.
    fn endings(&self, _: &GameLogic, NamedEndings { wins, losses }: &NamedEndings<'_>) -> Endings {
        let mut endings = Endings::default();
        for (vertex, source) in self.vertexes() {
            let is_in = |knots: &[&VertexName]| {
                knots
                    .iter()
                    .any(|knot| self.names(source.flow).contains(&knot.as_str()))
            };
            let has_ended = source.stop == Some(Stop::Ended);
            let has_stopped = has_ended || source.stop == Some(Stop::Waiting);
            if is_in(wins) || (has_stopped && wins.is_empty() && !is_in(losses)) {
                endings.wins.push(vertex);
            } else if has_ended || is_in(losses) {
                endings.losses.push(vertex);
            }
        }
        endings
    }

    /// A story that runs out is among its own findings, so every vertex without a link is left to
    /// those.
    fn stops(&self, logic: &GameLogic, named: &NamedEndings<'_>) -> BTreeSet<VertexId> {
        let Endings { wins, losses } = self.endings(logic, named);
        let without_links = logic.ids().filter(|&id| !logic[id].has_links());
        without_links.chain(wins).chain(losses).collect()
    }

    fn sections(&self) -> Vec<Section> {
        let mut sections = Vec::new();
        for flow in &self.graph.flows {
            sections.push(Section {
                heading: flow.origin,
                vertex: flow.entry.map(|_| VertexName::new(&flow.key)),
            });
        }
        sections
    }

    fn describe_fault(&self, fault: &Fault) -> Diagnostic {
        faults::describe(fault)
    }

    fn size_hints(&self, multipliers: &[Name]) -> Vec<String> {
        if multipliers.is_empty() {
            return Vec::new();
        }
        let in_words = |name: &Name| variable_in_words(name, Quoting::Backticks);
        let names: IndexSet<String> = multipliers.iter().map(in_words).collect();
        let worst: Vec<String> = names.into_iter().take(MAX_MULTIPLIERS_NAMED).collect();
        let worst = worst.join(", ");
        vec![format!(
            "these multiply it most, and a counter among them may grow without end: {worst}"
        )]
    }

    fn cautions(&self) -> Vec<Caution<'_>> {
        self.loose_ends()
    }

    fn findings(&self, plays: &dyn Plays) -> Option<Vec<SourceFinding<'_>>> {
        let mut findings = self.dead_ends(plays);
        findings.extend(self.unseen(plays));
        Some(findings)
    }
}
