//! One level's logic, compiled for a search.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use smallvec::SmallVec;

use super::moves::Moves;
use super::{Atlas, Row, StateLayout};
use crate::digest::{Digest, Digested};
use crate::language::{VertexId, VertexName};

/// A vertex's number in one set of [`Rules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) struct PlaceId(pub(super) usize);

#[derive(Debug, Serialize)]
pub(super) struct Place {
    pub(super) moves: Digested<Moves>,
    /// Where each of its links leads.
    pub(super) targets: SmallVec<[PlaceId; 4]>,
}

#[derive(Debug)]
pub(super) struct Rules {
    pub(super) layout: StateLayout,
    /// The level's vertexes in the order given, then the others that their links lead to.
    pub(super) names: Vec<VertexName>,
    /// For each name: what a state keeps on arriving.
    pub(super) kept: Vec<Row>,
    /// For each vertex of the level.
    pub(super) places: Vec<Place>,
}

impl Rules {
    /// `vertexes` are all those of one level. `layout` has all that they add or set, and all that a
    /// state arriving there may hold.
    pub(super) fn compile(atlas: &Atlas, vertexes: &[VertexId], layout: StateLayout) -> Self {
        let directory = &atlas.directory;
        let first = vertexes.iter().min().map_or(0, |id| id.0);
        let mut own = vec![PlaceId(0); vertexes.len()];
        vertexes.iter().enumerate().for_each(|(place, id)| own[id.0 - first] = PlaceId(place));
        let mut outside: IndexSet<(&VertexName, Option<VertexId>), FxBuildHasher> = IndexSet::default();
        let mut compiled: FxHashMap<Digest, Digested<Moves>> = FxHashMap::default();
        let moves_of = |id: usize| {
            let vertex = directory.logic(VertexId(id));
            let compile = || Digested::new(Moves::compile(vertex, &layout));
            compiled.entry(vertex.modifiers.digest()).or_insert_with(compile).clone()
        };
        // In the order of their logic in memory, which that of their names is not.
        let by_id: Vec<Digested<Moves>> = (first..first + vertexes.len()).map(moves_of).collect();
        let place = |&id: &VertexId| {
            let moves = by_id[id.0 - first].clone();
            let targets = moves.links.iter().map(|link| {
                let target = directory.targets(id)[link.target.0];
                let inside = target.and_then(|target| own.get(target.0.checked_sub(first)?).copied());
                inside.unwrap_or_else(|| {
                    PlaceId(
                        own.len() + outside.insert_full((directory.logic(id).name_of(link.target), target)).0,
                    )
                })
            });
            Place { targets: targets.collect(), moves }
        };
        let (places, (names, kept)) = {
            let kept_at = atlas.kept_in(&layout);
            let describe = |(name, id): (&VertexName, Option<VertexId>)| (name.clone(), kept_at(id));
            let (places, mut all): (Vec<Place>, (Vec<VertexName>, Vec<Row>)) = rayon::join(
                || vertexes.iter().map(place).collect(),
                || vertexes.iter().map(|&id| describe((directory.name(id), Some(id)))).unzip(),
            );
            all.extend(outside.into_iter().map(describe));
            (places, all)
        };
        Self { layout, names, kept, places }
    }

    pub(super) fn digest(&self) -> Digest {
        let Self { layout, names, kept, places } = self;
        Digest::of(&rayon::join(|| Digest::of(&(layout, names, kept)), || Digest::of(places)))
    }

    /// How many names, from the first, are the level's own.
    pub(super) fn own_count(&self) -> usize {
        self.places.len()
    }
}
