//! Numbers the variables of a game, so that sets of them are cheap.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::model::machine::{BitField, StateLayout, decode};
use crate::model::program::{Expr, Name, Variable};

/// A variable's index in the machine's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct VariableId(pub(super) usize);

pub(super) type VariableSet = BTreeSet<VariableId>;

pub(super) struct Variables {
    all: Vec<Variable>,
    /// The bits of each variable in the machine's rows.
    fields: Vec<BitField>,
    ids: FxHashMap<Name, VariableId>,
}

impl Variables {
    pub(super) fn new(layout: &StateLayout) -> Self {
        let mut variables = Self {
            all: Vec::new(),
            fields: Vec::new(),
            ids: FxHashMap::default(),
        };
        for (index, (variable, field)) in layout.fields().enumerate() {
            variables.all.push(variable.clone());
            variables.fields.push(field);
            let name = variable.name().clone();
            variables.ids.insert(name, VariableId(index));
        }
        variables
    }

    pub(super) fn ids(&self) -> impl ExactSizeIterator<Item = VariableId> + use<> {
        (0..self.all.len()).map(VariableId)
    }

    /// Gives `None` for a variable that no link reads or changes.
    pub(super) fn id(&self, name: &Name) -> Option<VariableId> {
        self.ids.get(name).copied()
    }

    pub(super) fn read_by(&self, expr: &Expr) -> VariableSet {
        let names = expr.reads().map(Variable::name);
        names.filter_map(|name| self.id(name)).collect()
    }

    pub(super) fn field(&self, id: VariableId) -> BitField {
        self.fields[id.0]
    }

    pub(super) fn value_in(&self, id: VariableId, row: &[u64]) -> i64 {
        let code = self.fields[id.0].read(row);
        match &self.all[id.0] {
            Variable::Property(_) => code as i64,
            Variable::Number(number) => decode(number, code),
        }
    }
}

impl std::ops::Index<VariableId> for Variables {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.all[id.0]
    }
}
