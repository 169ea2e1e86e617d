//! All that is known of a game before any play or search: the order of its vertexes, and the values
//! that its variables can take.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::counters::bound_counters;
use super::domain::Domain;
use super::domains::Domains;
use super::flow::FlowGraph;
use super::formula::Formula;
use super::variables::{VariableId, VariableSet, Variables};
use crate::model::machine::Interpreter;
use crate::model::program::{Expr, Name, Variable, VertexId};

pub(crate) struct Sketch {
    pub(crate) machine: Arc<Interpreter>,
    pub(super) graph: FlowGraph,
    pub(super) domains: Domains,
    /// For each variable, the index of the first component in which it can be away from its start.
    first_changes: Vec<usize>,
}

impl Sketch {
    pub(crate) fn new(machine: Arc<Interpreter>) -> Self {
        let logic = machine.logic();
        let graph = FlowGraph::new(logic, machine.start().vertex);
        let mut domains = Domains::new(logic, Variables::new(machine.layout()));
        bound_counters(logic, &graph, &mut domains);

        let mut first_changes = vec![usize::MAX; domains.variables.ids().len()];
        for link in graph.link_ids().map(|id| graph[id]) {
            for effect in logic[link.from][link.modifier].effects() {
                if let Some(id) = effect.subject().and_then(|name| domains.variables.id(name)) {
                    first_changes[id.0] = first_changes[id.0].min(graph.component(link.to));
                }
            }
        }
        Self {
            machine,
            graph,
            domains,
            first_changes,
        }
    }

    pub(super) fn variables(&self) -> &Variables {
        &self.domains.variables
    }

    /// The index of the first component in which a variable can be away from its start.
    pub(super) fn first_change(&self, id: VariableId) -> usize {
        self.first_changes[id.0]
    }

    /// A vertex's place in an order in which most links lead forward.
    pub(crate) fn position(&self, vertex: VertexId) -> usize {
        self.graph.position(vertex)
    }

    pub(crate) fn link_count(&self) -> usize {
        self.graph.link_ids().len()
    }

    /// Each variable, with the number of values that it can take at most.
    pub(crate) fn value_counts(&self) -> impl Iterator<Item = (&Name, u64)> {
        let variables = self.variables();
        let count = |id| (variables[id].name(), self.domains[id].count());
        variables.ids().map(count)
    }

    /// A range that an expression never leaves.
    pub(crate) fn bounds(&self, expr: &Expr) -> RangeInclusive<i64> {
        match self.domains.of_expr(expr) {
            Some(domain) => domain.low as i64..=domain.high as i64,
            None => i64::MIN..=i64::MAX,
        }
    }

    /// Whether the sketch alone shows that no play comes to a vertex with a formula true.
    pub(crate) fn rules_out(&self, vertex: VertexId, formula: &Formula) -> bool {
        !self.graph.has(vertex) || self.truth_at(vertex, formula) == Domain::FALSE
    }

    fn domain_at(&self, vertex: VertexId, variable: &Variable) -> Domain {
        match self.variables().id(variable.name()) {
            Some(id) if self.first_change(id) <= self.graph.component(vertex) => self.domains[id],
            _ => Domain::only(variable.start()),
        }
    }

    fn truth_at(&self, vertex: VertexId, formula: &Formula) -> Domain {
        let value_of = |expr| Domain::of(expr, &|variable| self.domain_at(vertex, variable));
        let truth_of = |part| self.truth_at(vertex, part);
        match formula {
            Formula::Holds(condition) => value_of(condition).unwrap_or(Domain::EITHER),
            Formula::Fails(expr) if value_of(expr).is_some() => Domain::FALSE,
            Formula::Fails(_) => Domain::EITHER,
            Formula::Not(inner) => truth_of(inner).opposite(),
            Formula::All(parts) => parts.iter().map(truth_of).fold(Domain::TRUE, Domain::and),
            Formula::Any(parts) => parts.iter().map(truth_of).fold(Domain::FALSE, Domain::or),
        }
    }

    /// The variables that a formula reads, except for those that have only one value.
    pub(super) fn read_by(&self, exprs: &[&Expr]) -> VariableSet {
        let read = exprs.iter().flat_map(|expr| self.variables().read_by(expr));
        read.filter(|&id| self.domains[id].count() > 1).collect()
    }
}
