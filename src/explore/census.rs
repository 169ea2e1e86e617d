//! The states of each vertex that a level's search reached.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{StateLayout, StateSet};
use crate::digest::Digest;
use crate::language::VertexName;

/// A position among a census's sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct SetId(usize);

/// Rooms that a player walks between freely have the same states, so each set is kept once.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Census {
    /// By name.
    pub(super) vertexes: Vec<(VertexName, SetId)>,
    /// In the order of their first use.
    sets: Vec<(Digest, Arc<StateSet>)>,
}

impl Census {
    /// Each vertex comes with its distinct rows of `layout`, end to end.
    pub(super) fn new<'a>(
        layout: &StateLayout,
        reached: impl Iterator<Item = (&'a VertexName, &'a [u64])>,
    ) -> Self {
        let mut unpacked: IndexSet<&[u64], FxBuildHasher> = IndexSet::default();
        let mut vertexes: Vec<(VertexName, SetId)> =
            reached.map(|(name, rows)| (name.clone(), SetId(unpacked.insert_full(rows).0))).collect();
        let pack = |rows: &[u64]| {
            let states = StateSet::pack(layout, rows);
            (Digest::of(&states), Arc::new(states))
        };
        let packed: Vec<_> = Vec::from_iter(unpacked).into_par_iter().map(pack).collect();
        // Rows that were found in another order prove equal only now.
        let mut sets: IndexMap<Digest, Arc<StateSet>, FxBuildHasher> = IndexMap::default();
        let merged: Vec<SetId> =
            packed.into_iter().map(|(digest, states)| SetId(sets.insert_full(digest, states).0)).collect();
        vertexes.iter_mut().for_each(|(_, set)| *set = merged[set.0]);
        Self { vertexes, sets: sets.into_iter().collect() }
    }

    pub(super) fn set(&self, id: SetId) -> &(Digest, Arc<StateSet>) {
        &self.sets[id.0]
    }

    /// By name.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&VertexName, &StateSet)> {
        self.vertexes.iter().map(|(name, set)| (name, &*self.set(*set).1))
    }
}
