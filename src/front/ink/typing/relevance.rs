//! Finds the variables and the branches that can change a play's course, and not only its words.
//!
//! This is a backward slice from the choices, the stops and the assertions.

use std::collections::BTreeSet;

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::SmallVec;

use super::Subject;
use super::checks::risky_divisors;
use super::definitions::Definitions;
use super::uses::Use;
use crate::front::ink::graph::{Code, NodeId, Operation, Term, VariableId};

pub(crate) struct Relevance {
    is_relevant: Vec<bool>,
    needs_exact_value: Vec<bool>,
    is_significant: Vec<bool>,
}

/// What decides whether a node is reached within its turn.
struct ControlDependence {
    branches: Vec<SmallVec<[NodeId; 1]>>,
    /// The nodes from which the turn cannot end.
    endless: Vec<NodeId>,
}

impl ControlDependence {
    fn of(code: &Code) -> Self {
        let count = code.nodes.len();
        let mut reversed = DiGraph::<(), ()>::with_capacity(count + 1, count);
        for _ in code.ids() {
            reversed.add_node(());
        }
        let exit = reversed.add_node(());
        let index = |id: NodeId| NodeIndex::new(id.0);
        for from in code.ids() {
            if code[from].operation.is_stop() {
                reversed.add_edge(exit, index(from), ());
            }
            for to in code.within_turn(from) {
                reversed.add_edge(index(to), index(from), ());
            }
        }
        let post_dominators = simple_fast(&reversed, exit);
        let after = |node: NodeIndex| post_dominators.immediate_dominator(node);

        let mut branches = vec![SmallVec::new(); count];
        for branch in code.ids() {
            let join = after(index(branch));
            for head in code.within_turn(branch) {
                let arm = std::iter::successors(Some(index(head)), |&node| after(node));
                for node in arm.take_while(|&node| Some(node) != join && node != exit) {
                    branches[node.index()].push(branch);
                }
            }
        }
        let endless = code
            .ids()
            .filter(|&id| after(index(id)).is_none())
            .collect();
        Self { branches, endless }
    }
}

/// The slice as it grows.
struct Slice {
    found: Relevance,
    nodes: Vec<NodeId>,
    variables: Vec<VariableId>,
}

impl Slice {
    /// `own` is the variable that the term gives a value, if it gives one.
    fn add_term(&mut self, term: &Term, usage: Use, own: Option<VariableId>) {
        usage.visit(term, &mut |variable, usage| {
            self.found.needs_exact_value[variable.0] |=
                usage == Use::Exact && Some(variable) != own;
            self.variables.push(variable);
        });
    }

    fn add_roots(&mut self, subject: &Subject) {
        let code = &subject.flat.code;
        for (id, node) in code.ids().zip(&code.nodes) {
            let divisors: Vec<&Term> = node
                .operation
                .terms()
                .into_iter()
                .flat_map(risky_divisors)
                .collect();
            for divisor in &divisors {
                self.add_term(divisor, Use::Exact, None);
            }
            let offer = code.offer_at(id);
            if let Some(offer) = offer {
                for test in offer.unclickable_tests().chain([&offer.guard]) {
                    self.add_term(test, Use::TRUTH, None);
                }
            }
            let is_marker = subject.markers.contains(&node.origin);
            if offer.is_some() || is_marker || node.operation.is_stop() || !divisors.is_empty() {
                self.nodes.push(id);
            }
        }
        for sought in &subject.sought_everywhere {
            self.add_term(sought, Use::TRUTH, None);
        }
        for &kept in &subject.kept {
            self.add_term(&Term::Read(kept), Use::Exact, None);
        }
    }
}

impl Relevance {
    /// `roots` count as relevant in any case.
    pub(super) fn find(subject: &Subject, roots: &BTreeSet<VariableId>) -> Self {
        let code = &subject.flat.code;
        let control = ControlDependence::of(code);
        let definitions = Definitions::new(subject);
        let mut slice = Slice {
            found: Self {
                is_relevant: vec![false; subject.variables.len()],
                needs_exact_value: vec![false; subject.variables.len()],
                is_significant: vec![false; code.nodes.len()],
            },
            nodes: control.endless,
            variables: roots.iter().copied().collect(),
        };
        slice.add_roots(subject);
        while !slice.nodes.is_empty() || !slice.variables.is_empty() {
            if let Some(id) = slice.nodes.pop()
                && !std::mem::replace(&mut slice.found.is_significant[id.0], true)
            {
                slice.nodes.extend(&control.branches[id.0]);
                if let Operation::Branch(arms) = &code[id].operation {
                    for test in arms.iter().flat_map(|arm| &arm.test) {
                        slice.add_term(test, Use::TRUTH, None);
                    }
                }
            }
            if let Some(variable) = slice.variables.pop()
                && !std::mem::replace(&mut slice.found.is_relevant[variable.0], true)
            {
                for definition in definitions.of(variable) {
                    slice.nodes.push(definition.node);
                    slice.add_term(definition.term, Use::Exact, Some(variable));
                }
            }
        }
        slice.found
    }

    pub(super) fn is_relevant(&self, variable: VariableId) -> bool {
        self.is_relevant[variable.0]
    }

    /// Whether the course of a play depends on more than how the variable compares with constants.
    pub(super) fn needs_exact_value(&self, variable: VariableId) -> bool {
        self.needs_exact_value[variable.0]
    }

    /// Whether the outcome of a branch or a draw can change the course of a play.
    pub(crate) fn is_decisive(&self, node: NodeId) -> bool {
        self.is_significant[node.0]
    }
}
