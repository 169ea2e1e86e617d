//! The variables of a story: those that its author declares, and those that advgen makes up.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::front::syntax::Origin;
use crate::model::program::{Name, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VariableId(pub(crate) usize);

#[derive(Clone)]
pub(crate) struct Variable {
    pub(crate) name: Name,
    pub(crate) role: Role,
    pub(crate) origin: Origin,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Role {
    Global(Value),
    /// A temporary or a parameter of a knot. Each tunnel has its own, and a choice keeps a copy.
    Local,
    /// As a local, for a function or a part of an expression. It never lasts until a page.
    Temporary,
    /// What a function hands back to its caller.
    Result,
    /// A count of visits or turns, with its first value. It goes up only by ones.
    Count(i64),
    /// Holds something that only advgen needs, for any length of time.
    Scratch,
}

#[derive(Default)]
pub(crate) struct Variables {
    all: Vec<Variable>,
    names: Taken<Name>,
}

/// Makes names differ where Ink tells them apart and a program does not, as by letter case.
#[derive(Default)]
pub(crate) struct Taken<N> {
    /// How many names have been asked for with each plain spelling.
    uses: FxHashMap<N, usize>,
    marked: FxHashSet<N>,
}

impl<N: Clone + Eq + Hash> Taken<N> {
    /// `spell` is given what to add to the name.
    pub(crate) fn fresh(&mut self, spell: impl Fn(&str) -> N) -> N {
        let mut name = spell("");
        let uses = self.uses.entry(name.clone()).or_insert(1);
        while !self.marked.insert(name.clone()) {
            *uses += 1;
            name = spell(&format!("'{uses}"));
        }
        name
    }
}

impl Variable {
    /// A variable with no start has no value until it is set.
    pub(crate) fn start(&self) -> Option<Value> {
        match &self.role {
            Role::Global(start) => Some(start.clone()),
            Role::Count(start) => Some(Value::Integer(*start)),
            _ => None,
        }
    }

    /// Whether each call has its own copy of the variable.
    pub(crate) fn is_in_frame(&self) -> bool {
        matches!(self.role, Role::Local | Role::Temporary)
    }

    pub(crate) fn is_fleeting(&self) -> bool {
        matches!(self.role, Role::Temporary | Role::Result)
    }
}

impl Variables {
    /// `spell` is as for [`Taken::fresh`].
    pub(crate) fn add(
        &mut self,
        spell: impl Fn(&str) -> Name,
        role: Role,
        origin: Origin,
    ) -> VariableId {
        let name = self.names.fresh(spell);
        self.all.push(Variable { name, role, origin });
        VariableId(self.all.len() - 1)
    }

    /// Adds a variable that is named as in `purpose(key)`.
    pub(crate) fn made_up(
        &mut self,
        purpose: &str,
        key: &str,
        role: Role,
        origin: Origin,
    ) -> VariableId {
        self.add(
            |mark| Name::of_scratch(purpose, format!("{key}{mark}")),
            role,
            origin,
        )
    }

    /// Adds one of several variables that the author knows by one name. It is spelt as a made-up
    /// one is.
    pub(crate) fn instance_of(
        &mut self,
        name: &str,
        key: &str,
        role: Role,
        origin: Origin,
    ) -> VariableId {
        self.add(
            |mark| Name::of_aspect(&Name::new(name), &format!("{key}{mark}")),
            role,
            origin,
        )
    }

    /// Adds a variable that holds another's value for a while. `key` tells it from other copies.
    pub(crate) fn copy_of(&mut self, original: VariableId, key: &str, role: Role) -> VariableId {
        let Variable { name, origin, .. } = self[original].clone();
        if name.is_scratch() {
            return self.made_up(name.as_written(), key, role, origin);
        }
        self.instance_of(name.as_written(), key, role, origin)
    }

    /// Adds a variable with the very name of another.
    pub(crate) fn twin_of(&mut self, original: VariableId) -> VariableId {
        self.all.push(self[original].clone());
        VariableId(self.all.len() - 1)
    }

    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = VariableId> + use<> {
        (0..self.all.len()).map(VariableId)
    }
}

impl std::ops::Index<VariableId> for Variables {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.all[id.0]
    }
}
