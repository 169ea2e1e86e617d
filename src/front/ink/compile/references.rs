//! Gives the `ref` parameters of knots their meaning. Such a parameter holds the name of a variable,
//! and each use of it becomes a choice among the variables that it can be given.

use std::collections::{BTreeMap, BTreeSet};

use super::compiler::Compiler;
use crate::front::ink::graph::{Assignment, Operation, Term, VariableId};
use crate::model::program::Value;

/// Each `ref` parameter, with the variables that it can stand for and their names.
struct Referents(BTreeMap<VariableId, Vec<(VariableId, Value)>>);

impl Referents {
    fn read_through(&self, term: &mut Term) {
        term.rewrite(&mut |part| {
            let Term::Read(parameter) = *part else {
                return;
            };
            let Some(referents) = self.0.get(&parameter) else {
                return;
            };
            *part = referents
                .first()
                .map_or(Term::Unset, |(first, _)| Term::Read(*first));
            for (variable, name) in referents.iter().skip(1) {
                let is_meant = Term::Read(parameter).is(name.clone());
                *part = is_meant.choose(Term::Read(*variable), part.clone());
            }
        });
    }

    fn write_through(&self, set: Assignment) -> Vec<Assignment> {
        let Some(referents) = self.0.get(&set.variable) else {
            return vec![set];
        };
        if let [(only, _)] = referents[..] {
            return vec![Assignment::new(only, set.value)];
        }
        let write = |(variable, name): &(VariableId, Value)| {
            let is_meant = Term::Read(set.variable).is(name.clone());
            let value = is_meant.choose(set.value.clone(), Term::Read(*variable));
            Assignment::new(*variable, value)
        };
        referents.iter().map(write).collect()
    }

    /// The variables that a binding may share with its parameter.
    fn shared_by(&self, binding: &Assignment) -> Vec<VariableId> {
        if !self.0.contains_key(&binding.variable) {
            return Vec::new();
        }
        let Term::Read(given) = binding.value else {
            return Vec::new();
        };
        match self.0.get(&given) {
            Some(referents) => referents.iter().map(|(variable, _)| *variable).collect(),
            None => vec![given],
        }
    }

    /// A binding of a `ref` parameter reads the variable that is given to it.
    fn bind(&self, binding: &mut Assignment) {
        let Some(referents) = self.0.get(&binding.variable) else {
            self.read_through(&mut binding.value);
            return;
        };
        let is_given =
            |(variable, _): &&(VariableId, Value)| binding.value == Term::Read(*variable);
        if let Some((_, name)) = referents.iter().find(is_given) {
            binding.value = Term::Constant(name.clone());
        }
    }
}

impl Compiler<'_> {
    pub(super) fn resolve_references(&mut self) {
        if self.references.is_empty() {
            return;
        }
        let parameters = self.references.keys();
        let referents = Referents(parameters.map(|&it| (it, self.referents_of(it))).collect());
        for node in &mut self.graph.code.nodes {
            if let Operation::Jump(jump) = &mut node.operation {
                for binding in &mut jump.bindings {
                    jump.shared.extend(referents.shared_by(binding));
                    referents.bind(binding);
                }
                continue;
            }
            for term in node.operation.terms_mut() {
                referents.read_through(term);
            }
            if let Operation::Set(sets) = &mut node.operation {
                let written = std::mem::take(sets).into_iter();
                sets.extend(written.flat_map(|set| referents.write_through(set)));
            }
        }
        for offer in &mut self.graph.code.offers {
            referents.read_through(&mut offer.guard);
        }
        for jump in &mut self.indirect_jumps {
            for term in jump.arguments.iter_mut().chain([&mut jump.target]) {
                referents.read_through(term);
            }
        }
    }

    /// One parameter may be handed on to another.
    fn referents_of(&self, parameter: VariableId) -> Vec<(VariableId, Value)> {
        let mut seen = BTreeSet::from([parameter]);
        let mut waiting = vec![parameter];
        let mut referents = Vec::new();
        while let Some(variable) = waiting.pop() {
            match self.references.get(&variable) {
                Some(given) => waiting.extend(given.iter().filter(|it| seen.insert(**it))),
                None => {
                    let name = self.graph.variables[variable].name.as_str();
                    referents.push((variable, Value::text(name)));
                }
            }
        }
        referents
    }
}
