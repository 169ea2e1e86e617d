//! The exploration of one level from a set of entries: the piece of work that is memoized.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::level::CompiledLevel;
use super::search::{Search, Visited, crossings};
use super::{Crossings, Explosion, Liveness, StateCounter, StateSet};
use crate::model::machine::{Row, StateLayout};
use crate::model::program::{GameLogic, LevelId, VertexName};
use crate::support::digest::Digest;
use crate::support::fingerprint::{Fingerprint, Shared, fingerprint};

/// Fingerprints of all that an exploration depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct TaskKey {
    entries: Digest,
    /// The links as compiled, with what is live where they lead.
    code: Digest,
}

fingerprint!(TaskKey { entries, code });

#[derive(Debug)]
pub(crate) struct Task {
    pub(crate) key: TaskKey,
    written_links: Digest,
    pub(super) level: Arc<CompiledLevel>,
    entries: Crossings,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Exploration {
    pub(crate) key: TaskKey,
    /// This only explains a build, by telling an edit of this level from one that reached it.
    written_links: Digest,
    pub(crate) entries: Crossings,
    pub(super) exits: Crossings,
    /// The vertexes that some play reaches.
    pub(super) vertexes: Vec<VertexResult>,
    /// Rooms that a player walks between freely have the same states, so each set is kept once.
    pub(super) sets: Vec<Shared<StateSet>>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct VertexResult {
    pub(super) name: VertexName,
    /// A position among the exploration's sets.
    pub(super) set: usize,
    pub(super) offered: Row,
    /// Whether an expression has no value in one of its states. A link whose effects fail leads nowhere.
    pub(super) has_fault: bool,
}

/// How an exploration's task differs from an earlier one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Links,
    Entries,
    Liveness,
    Nothing,
}

impl Task {
    /// The layout is the level's own, so a new property elsewhere leaves this task the same.
    pub(crate) fn new(liveness: &Liveness, level: LevelId, entries: Crossings) -> Self {
        let layout = StateLayout::covering(liveness.logic.vertexes_in(level), entries.layouts());
        let level = Arc::new(CompiledLevel::new(liveness, level, Arc::new(layout)));
        let [written_links, code] = level.fingerprints();
        Self {
            key: TaskKey {
                entries: entries.fingerprint(),
                code,
            },
            written_links,
            level,
            entries,
        }
    }

    pub(crate) fn run(&self, counter: &StateCounter<'_>) -> Result<Exploration, Explosion> {
        let (level, mut entries) = (&*self.level, Vec::new());
        for (vertex, arrivals) in &self.entries.0 {
            let position = level.position_of(vertex);
            entries.extend(
                arrivals
                    .unpack(&level.layout)
                    .map(|(row, round)| (round, position, row)),
            );
        }
        entries.sort_by_key(|&(round, ..)| round);
        let mut search = Search::new(level);
        for batch in entries.chunk_by(|a, b| a.0 == b.0) {
            batch
                .iter()
                .for_each(|(_, position, row)| search.enter(*position, row));
            search
                .run(batch[0].0, counter)
                .map_err(|_| search.explosion())?;
        }
        Ok(self.answer(&search))
    }

    /// `search` has visited all that this task's entries lead to.
    pub(super) fn answer(&self, search: &Search<'_>) -> Exploration {
        let (level, mut unpacked) = (search.level, IndexSet::<&[u64], FxBuildHasher>::default());
        let reached = search
            .visited
            .iter()
            .enumerate()
            .filter(|(_, vertex)| vertex.states.len() > 0);
        let mut vertexes = Vec::from_iter(reached.map(
            |(
                at,
                Visited {
                    states,
                    offered,
                    has_fault,
                },
            )| VertexResult {
                name: level.logic[level.id(at)].name.clone(),
                set: unpacked.insert_full(states.words()).0,
                offered: offered.clone(),
                has_fault: *has_fault,
            },
        ));
        let pack = |rows: &[u64]| Shared::new(StateSet::pack(&level.layout, rows).0);
        let packed: Vec<Shared<StateSet>> =
            Vec::from_iter(unpacked).into_par_iter().map(pack).collect();
        // Sets whose rows were found in different orders prove equal only now.
        let mut sets = IndexMap::<Digest, Shared<StateSet>, FxBuildHasher>::default();
        let merged = Vec::from_iter(
            packed
                .into_iter()
                .map(|set| sets.insert_full(set.digest(), set).0),
        );
        vertexes
            .iter_mut()
            .for_each(|vertex| vertex.set = merged[vertex.set]);
        Exploration {
            key: self.key,
            written_links: self.written_links,
            entries: self.entries.clone(),
            exits: crossings(level, &search.exits),
            vertexes,
            sets: sets.into_values().collect(),
        }
    }
}

impl Exploration {
    pub(crate) fn state_count(&self) -> u64 {
        self.vertexes
            .iter()
            .map(|vertex| self.sets[vertex.set].len() as u64)
            .sum()
    }

    /// The level that now holds all of this exploration's entries, if one does.
    pub(crate) fn level_in(&self, logic: &GameLogic) -> Option<LevelId> {
        let mut levels = self
            .entries
            .0
            .keys()
            .map(|vertex| Some(logic.level(logic.id(vertex)?)));
        let first = levels.next()??;
        levels.all(|level| level == Some(first)).then_some(first)
    }

    pub(crate) fn change_from(&self, earlier: &Self) -> Change {
        if self.written_links != earlier.written_links {
            Change::Links
        } else if self.key.entries != earlier.key.entries {
            Change::Entries
        } else if self.key.code != earlier.key.code {
            Change::Liveness
        } else {
            Change::Nothing
        }
    }
}
