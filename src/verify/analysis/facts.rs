//! The facts from which findings are made, and the graph that tells causes from consequences.
//!
//! A misspelt key shuts a door, which cuts off a wing, whose properties other modifiers wait for.
//! Such facts form a graph, and only the facts that nothing else explains are reported.

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxBuildHasher;

use super::usage::Mention;
use crate::model::program::{ModifierId, Name, VertexId};
use crate::support::diagnostic::Code;

/// Something that may be wrong with a game.
///
/// The order of the variants matters: of facts that explain each other in a cycle, the least is the
/// one to report. The last three variants are never reported, and only join a cause to its
/// consequences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Fact<'a> {
    /// A property is mentioned, but no link adds it.
    NeverAdded(Mention, &'a Name),
    /// A property is added, but no condition tests it.
    NeverTested(Mention, &'a Name),
    /// A modifier's condition holds for no player.
    NeverTrue(VertexId, ModifierId),
    /// A link's condition holds, but a later link in the same direction takes its place.
    Hidden(VertexId, ModifierId),
    Unreached(VertexId),
    /// A link leaves the player unable to win.
    Trap(VertexId, ModifierId),
    DeadEnd(VertexId),
    /// A vertex is unreached, but `copy-from` has a use for it, or it is only one of several
    /// instances of a written vertex.
    ExcusedUnreached(VertexId),
    /// A modifier never applies, but it was generated, or the same line applies elsewhere.
    ExcusedNeverTrue(VertexId, ModifierId),
    /// A property is added only by links that no player is offered.
    Unobtained(&'a Name),
}

/// What a finding is about. The settings can allow it by the name of its vertex or its property.
pub(super) struct Subject<'a> {
    pub(super) code: Code,
    pub(super) vertex: VertexId,
    pub(super) property: Option<&'a Name>,
}

impl<'a> Fact<'a> {
    /// Gives `None` for a fact that is never reported.
    pub(super) fn subject(self) -> Option<Subject<'a>> {
        let of_property = |code, mention: Mention, property| Subject {
            code,
            vertex: mention.vertex,
            property: Some(property),
        };
        let of_vertex = |code, vertex| Subject {
            code,
            vertex,
            property: None,
        };
        let subject = match self {
            Self::NeverAdded(mention, name) => of_property(Code::NeverAdded, mention, name),
            Self::NeverTested(mention, name) => of_property(Code::NeverTested, mention, name),
            Self::NeverTrue(vertex, _) => of_vertex(Code::NeverTrue, vertex),
            Self::Hidden(vertex, _) => of_vertex(Code::DuplicateDirection, vertex),
            Self::Unreached(vertex) => of_vertex(Code::UnreachableVertex, vertex),
            Self::Trap(vertex, _) => of_vertex(Code::Unwinnable, vertex),
            Self::DeadEnd(vertex) => of_vertex(Code::DeadEnd, vertex),
            Self::ExcusedUnreached(_) | Self::ExcusedNeverTrue(..) | Self::Unobtained(_) => {
                return None;
            }
        };
        Some(subject)
    }

    fn is_reportable(self) -> bool {
        self.subject().is_some()
    }
}

/// A fact to report, with all the facts that it explains.
pub(crate) struct Cause<'a> {
    pub(super) fact: Fact<'a>,
    pub(super) consequences: Vec<Fact<'a>>,
}

impl<'a> Cause<'a> {
    pub(super) fn without_consequences(fact: Fact<'a>) -> Self {
        Self {
            fact,
            consequences: Vec::new(),
        }
    }
}

/// Facts, with an edge from each fact to those that it explains.
#[derive(Default)]
pub(super) struct FactGraph<'a> {
    facts: IndexSet<Fact<'a>, FxBuildHasher>,
    explanations: Vec<Explanation>,
}

/// An edge of a [`FactGraph`], between two indexes of facts.
struct Explanation {
    cause: usize,
    consequence: usize,
}

impl<'a> FactGraph<'a> {
    pub(super) fn add(&mut self, fact: Fact<'a>) {
        self.facts.insert(fact);
    }

    /// Adds both facts, and records that `cause` explains `fact`.
    pub(super) fn explain(&mut self, fact: Fact<'a>, cause: Fact<'a>) {
        let (consequence, _) = self.facts.insert_full(fact);
        let (cause, _) = self.facts.insert_full(cause);
        self.explanations.push(Explanation { cause, consequence });
    }

    /// Finds the reportable facts that no other reportable fact explains. A fact that several of
    /// these causes explain is a consequence of only one of them.
    pub(super) fn into_causes(self) -> Vec<Cause<'a>> {
        let graph = self.into_digraph();
        let mut causes: Vec<Cause<'a>> = Vec::new();
        // For each fact that has been explained so far, the index of its cause in `causes`.
        let mut blame: Vec<Option<usize>> = vec![None; graph.node_count()];

        // Reversed, the components are in topological order, so causes come before consequences.
        for component in kosaraju_scc(&graph).into_iter().rev() {
            let mut facts: Vec<Fact<'a>> = component.iter().map(|&node| graph[node]).collect();
            facts.sort_unstable();
            let cause_index = match component.iter().find_map(|node| blame[node.index()]) {
                Some(index) => index,
                None if facts[0].is_reportable() => {
                    causes.push(Cause::without_consequences(facts.remove(0)));
                    causes.len() - 1
                }
                None => continue,
            };
            causes[cause_index].consequences.extend(facts);
            for &node in &component {
                for explained in graph.neighbors(node) {
                    blame[explained.index()].get_or_insert(cause_index);
                }
            }
        }

        for cause in &mut causes {
            cause.consequences.sort_unstable();
        }
        causes
    }

    fn into_digraph(self) -> DiGraph<Fact<'a>, (), usize> {
        let mut graph = DiGraph::default();
        for fact in self.facts {
            graph.add_node(fact);
        }
        for Explanation { cause, consequence } in self.explanations {
            graph.add_edge(NodeIndex::new(cause), NodeIndex::new(consequence), ());
        }
        graph
    }
}
