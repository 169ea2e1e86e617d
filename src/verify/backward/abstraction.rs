//! Says which variables a search can see, and takes all others out of its sets.

use oxidd::{BooleanFunction, BooleanFunctionQuant};
use rustc_hash::FxHashMap;

use super::encoding::Encoding;
use super::variables::{VariableId, VariableSet};
use crate::model::program::VertexId;
use crate::verify::diagrams::{Bounded, Set};

pub(super) struct Abstraction {
    pub(super) visible: VariableSet,
    /// For each component in which a visible variable first changes, in order, all the visible
    /// variables that change no earlier.
    unchanged: Vec<Unchanged>,
    /// The sets that have been given to [`Self::hide`], each with its result.
    projections: FxHashMap<Set, Set>,
}

/// Some variables that are still at their start before a component.
struct Unchanged {
    before: usize,
    /// The states in which all of them are at their start.
    at_start: Set,
}

impl Abstraction {
    pub(super) fn new(encoding: &Encoding, visible: VariableSet) -> Bounded<Self> {
        let sketch = &encoding.sketch;
        let mut by_first_change: Vec<VariableId> = visible.iter().copied().collect();
        by_first_change.sort_by_key(|&id| (sketch.first_change(id), encoding.levels(id).start));

        let mut unchanged = Vec::new();
        let mut at_start = encoding.store.all.clone();
        for id in by_first_change.into_iter().rev() {
            at_start = encoding.with_value(id, sketch.variables()[id].start(), at_start)?;
            unchanged.push(Unchanged {
                before: sketch.first_change(id),
                at_start: at_start.clone(),
            });
        }
        unchanged.reverse();
        Ok(Self {
            visible,
            unchanged,
            projections: FxHashMap::default(),
        })
    }

    pub(super) fn sees(&self, id: VariableId) -> bool {
        self.visible.contains(&id)
    }

    /// The states that would be in a set for some values of the hidden variables. The set must
    /// depend on no hidden variable outside `reads`.
    pub(super) fn hide(
        &mut self,
        encoding: &Encoding,
        set: Set,
        reads: &VariableSet,
    ) -> Bounded<Set> {
        if reads.is_subset(&self.visible) {
            return Ok(set);
        }
        if let Some(projection) = self.projections.get(&set) {
            return Ok(projection.clone());
        }
        let projection = set.exists(&encoding.cube(&(reads - &self.visible))?)?;
        self.projections.insert(set, projection.clone());
        Ok(projection)
    }

    /// Simplifies a set of one vertex's states by the variables that cannot have changed yet. So a
    /// search for something late in a story ends where its variables begin.
    pub(super) fn simplify(&self, encoding: &Encoding, vertex: VertexId, set: Set) -> Bounded<Set> {
        let component = encoding.sketch.graph.component(vertex);
        let index = self.unchanged.partition_point(|it| it.before <= component);
        match self.unchanged.get(index) {
            Some(unchanged) => Ok(set.restrict(&unchanged.at_start)?),
            None => Ok(set),
        }
    }
}
