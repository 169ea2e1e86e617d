//! Lists, for each variable, the places that give it a value.

use super::Subject;
use crate::front::ink::graph::{NodeId, Operation, Term, VariableId};

#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub(super) node: NodeId,
    /// The value or, for a draw, the number of outcomes.
    pub(super) term: &'a Term,
    pub(super) is_draw: bool,
}

pub(super) struct Definitions<'a>(Vec<Vec<Definition<'a>>>);

impl<'a> Definitions<'a> {
    pub(super) fn new(subject: &'a Subject) -> Self {
        let code = &subject.flat.code;
        let mut all = vec![Vec::new(); subject.variables.len()];
        for node in code.ids() {
            let operation = &code[node].operation;
            if let Operation::Draw(draw) = operation {
                all[draw.into.0].push(Definition {
                    node,
                    term: &draw.count,
                    is_draw: true,
                });
            }
            for set in operation.assignments() {
                all[set.variable.0].push(Definition {
                    node,
                    term: &set.value,
                    is_draw: false,
                });
            }
        }
        Self(all)
    }

    pub(super) fn of(&self, variable: VariableId) -> &[Definition<'a>] {
        &self.0[variable.0]
    }

    /// Marks `seeds`, and then all that `sources` finds in a definition of a marked variable.
    pub(super) fn trace_back(
        &self,
        mut seeds: Vec<VariableId>,
        mut sources: impl FnMut(&Term, &mut Vec<VariableId>),
    ) -> Vec<bool> {
        let mut is_marked = vec![false; self.0.len()];
        while let Some(variable) = seeds.pop() {
            if std::mem::replace(&mut is_marked[variable.0], true) {
                continue;
            }
            for definition in self.of(variable) {
                sources(definition.term, &mut seeds);
            }
        }
        is_marked
    }
}
