//! Numbers a game's vertexes, and finds where their links lead. It is made of logic alone.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::{LevelLogic, VertexLogic, VertexName};

/// A vertex's number in its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VertexId(pub(crate) usize);

/// A level's position among the game's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LevelId(pub(crate) usize);

#[derive(Clone, Copy, Debug)]
pub(super) struct Home {
    pub(super) level: LevelId,
    pub(super) position: usize,
}

type Targets = SmallVec<[Option<VertexId>; 5]>;

#[derive(Debug)]
pub(crate) struct Directory {
    levels: Vec<Arc<LevelLogic>>,
    homes: IndexMap<VertexName, Home, FxBuildHasher>,
    targets: Vec<Targets>,
    /// The vertexes that came too late for their name, each with the one that has it.
    pub(super) namesakes: Vec<(Home, VertexId)>,
}

impl Directory {
    pub(crate) fn new(levels: Vec<Arc<LevelLogic>>) -> Self {
        let count = levels.iter().map(|logic| logic.vertexes.len()).sum();
        let (mut homes, mut namesakes) =
            (IndexMap::with_capacity_and_hasher(count, FxBuildHasher), Vec::new());
        for (level, logic) in levels.iter().enumerate() {
            for (position, vertex) in logic.vertexes.iter().enumerate() {
                let home = Home { level: LevelId(level), position };
                match homes.entry(vertex.name.clone()) {
                    Entry::Vacant(entry) => drop(entry.insert(home)),
                    Entry::Occupied(first) => namesakes.push((home, VertexId(first.index()))),
                }
            }
        }
        let unlinked = Self { levels, homes, targets: Vec::new(), namesakes };
        // Vertexes in a row tend to lead to vertexes in a row, and a guess is cheaper than a search.
        let targets = |before: &mut Targets, id: VertexId| {
            let mut targets: Targets = smallvec![Some(id)];
            for name in &unlinked.logic(id).neighbours {
                let guess = before.get(targets.len()).copied().flatten().map(|last| VertexId(last.0 + 1));
                let is_right =
                    |guess: &VertexId| guess.0 < unlinked.homes.len() && unlinked.name(*guess) == name;
                targets.push(guess.filter(is_right).or_else(|| unlinked.id(name)));
            }
            before.clone_from(&targets);
            targets
        };
        Self { targets: unlinked.ids_in_parallel().map_init(Targets::new, targets).collect(), ..unlinked }
    }

    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = VertexId> + Clone + use<> {
        (0..self.homes.len()).map(VertexId)
    }

    pub(crate) fn ids_in_parallel(&self) -> impl IndexedParallelIterator<Item = VertexId> + use<> {
        (0..self.homes.len()).into_par_iter().map(VertexId)
    }

    /// A level's vertexes are numbered in a row.
    pub(crate) fn numbers_in(&self, level: LevelId) -> Range<usize> {
        self.homes.partition_point(|_, home| home.level < level)
            ..self.homes.partition_point(|_, home| home.level <= level)
    }

    pub(crate) fn id(&self, name: &VertexName) -> Option<VertexId> {
        self.homes.get_index_of(name).map(VertexId)
    }

    pub(crate) fn name(&self, id: VertexId) -> &VertexName {
        self.homes.get_index(id.0).expect("an id is a position").0
    }

    pub(super) fn home(&self, id: VertexId) -> Home {
        self.homes[id.0]
    }

    pub(crate) fn level(&self, id: VertexId) -> LevelId {
        self.home(id).level
    }

    pub(crate) fn level_count(&self) -> usize {
        self.levels.len()
    }

    pub(crate) fn logic(&self, id: VertexId) -> &VertexLogic {
        let Home { level, position } = self.home(id);
        &self.levels[level.0].vertexes[position]
    }

    /// For each [`Target`](super::Target) of a vertex. `None` for a name that is no vertex's.
    pub(crate) fn targets(&self, id: VertexId) -> &[Option<VertexId>] {
        &self.targets[id.0]
    }
}
