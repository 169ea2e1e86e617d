//! Works out a domain for each variable: a set that has every value that it can take in any play.

use super::domain::Domain;
use super::variables::{VariableId, Variables};
use crate::model::program::{Expr, GameLogic, ModifierLogic, Variable, VertexLogic};

/// A domain that has grown this often is taken to go on growing, as far as its declared range.
const MAX_GROWTHS: u32 = 3;

pub(super) struct Domains {
    pub(super) variables: Variables,
    domains: Vec<Domain>,
    /// For each variable, the values that links give it.
    writes: Vec<Vec<Expr>>,
}

impl Domains {
    /// This takes no notice of conditions, nor of the order of links.
    pub(super) fn new(logic: &GameLogic, variables: Variables) -> Self {
        let mut writes = vec![Vec::new(); variables.ids().len()];
        let modifiers = VertexLogic::distinct_modifiers(logic.vertexes());
        for effect in modifiers.flat_map(ModifierLogic::effects) {
            if let Some(id) = effect.subject().and_then(|name| variables.id(name)) {
                writes[id.0].extend(effect.value());
            }
        }
        let starts = variables
            .ids()
            .map(|id| Domain::only(variables[id].start()));
        let mut domains = Self {
            domains: starts.collect(),
            variables,
            writes,
        };
        domains.widen();
        domains.narrow();
        domains
    }

    /// The domain of a variable that may not be in the game's layout.
    pub(super) fn of_variable(&self, variable: &Variable) -> Domain {
        match self.variables.id(variable.name()) {
            Some(id) => self[id],
            None => Domain::only(variable.start()),
        }
    }

    /// Gives `None` if the expression might fail.
    pub(super) fn of_expr(&self, expr: &Expr) -> Option<Domain> {
        Domain::of(expr, &|variable| self.of_variable(variable))
    }

    /// Whether a variable starts at its lowest value, and no link gives it that value again.
    pub(super) fn only_leaves_start(&self, id: VariableId) -> bool {
        let start = i128::from(self.variables[id].start());
        let is_above_start = |value| self.of_expr(value).is_some_and(|new| new.low > start);
        self[id].low == start && self.writes[id.0].iter().all(is_above_start)
    }

    /// Records that a variable stays between two values, which its start is between too.
    pub(super) fn bound(&mut self, id: VariableId, low: i128, high: i128) {
        self.domains[id.0] = self[id].within(low, high).expect("it has the start");
    }

    /// A variable's start, and all that links can give it from the present domains.
    fn written_values(&self, id: VariableId) -> Domain {
        let declared = Domain::declared(&self.variables[id]);
        let mut values = Domain::only(self.variables[id].start());
        for write in &self.writes[id.0] {
            let written = self.of_expr(write).unwrap_or(declared);
            // A link that would leave the declared range fails, and leads nowhere.
            if let Some(allowed) = written.within(declared.low, declared.high) {
                values = values.join(allowed);
            }
        }
        values
    }

    /// Grows the domains until no link leads out of them.
    fn widen(&mut self) {
        let mut growth_counts = vec![0; self.domains.len()];
        let mut has_grown = true;
        while has_grown {
            has_grown = false;
            for id in self.variables.ids() {
                let old = self[id];
                let mut new = old.join(self.written_values(id));
                if new == old {
                    continue;
                }
                growth_counts[id.0] += 1;
                if growth_counts[id.0] > MAX_GROWTHS {
                    let declared = Domain::declared(&self.variables[id]);
                    let low = if new.low < old.low { declared } else { new }.low;
                    let high = if new.high > old.high { declared } else { new }.high;
                    new = new.continued(low, high).expect("it has the start");
                }
                self.domains[id.0] = new;
                has_grown = true;
            }
        }
    }

    /// Takes back what widening has added needlessly, as to a number that `min` holds down.
    pub(super) fn narrow(&mut self) {
        for id in self.variables.ids() {
            let written = self.written_values(id);
            self.bound(id, written.low, written.high);
        }
    }
}

impl std::ops::Index<VariableId> for Domains {
    type Output = Domain;

    fn index(&self, id: VariableId) -> &Domain {
        &self.domains[id.0]
    }
}
