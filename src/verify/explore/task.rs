//! The exploration of one level from a set of entries: the piece of work that is memoized.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::crossings::Round;
use super::exploration::VertexResult;
use super::level::CompiledLevel;
use super::search::{Search, pack_crossings};
use super::state_set::StateSet;
use super::{Crossings, Exploration, Explosion, Liveness, Notes, StateCounter, TaskKey};
use crate::model::machine::{Row, StateLayout};
use crate::model::program::LevelId;
use crate::support::digest::Digest;
use crate::support::fingerprint::{Fingerprint, Shared};

#[derive(Debug)]
pub(crate) struct Task {
    pub(crate) key: TaskKey,
    written_links: Digest,
    pub(super) level: Arc<CompiledLevel>,
    entries: Crossings,
}

/// One state in which a player enters the level.
struct Entry {
    round: Round,
    /// The vertex's position in the level.
    position: usize,
    row: Row,
}

impl Task {
    /// The layout is the level's own, so a new property elsewhere leaves this task the same.
    pub(crate) fn new(liveness: &Liveness, level: LevelId, entries: Crossings) -> Self {
        let layout = StateLayout::covering(liveness.logic.vertexes_in(level), entries.layouts());
        let level = Arc::new(CompiledLevel::new(liveness, level, Arc::new(layout)));
        let fingerprints = level.fingerprints();
        Self {
            key: TaskKey {
                entries: entries.fingerprint(),
                code: fingerprints.compiled,
            },
            written_links: fingerprints.written,
            level,
            entries,
        }
    }

    /// Searches from the entries of each round in turn, so that each exit gets its earliest round.
    pub(crate) fn run(&self, counter: &StateCounter<'_>) -> Result<Exploration, Explosion> {
        let mut search = Search::new(&self.level);
        let entries = self.entries_by_round();
        for batch in entries.chunk_by(|a, b| a.round == b.round) {
            for entry in batch {
                search.enter(entry.position, &entry.row);
            }
            if search.run(batch[0].round, counter).is_err() {
                return Err(search.explosion());
            }
        }
        Ok(self.result_of(&search))
    }

    fn entries_by_round(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (vertex, arrivals) in &self.entries.0 {
            let position = self.level.position_of(vertex);
            for (row, round) in arrivals.unpack(&self.level.layout) {
                entries.push(Entry {
                    round,
                    position,
                    row,
                });
            }
        }
        entries.sort_by_key(|entry| entry.round);
        entries
    }

    /// Packs a search that has visited all that this task's entries lead to.
    pub(super) fn result_of(&self, search: &Search<'_>) -> Exploration {
        let level = search.level;
        let mut unpacked = IndexSet::<&[u64], FxBuildHasher>::default();
        let mut vertexes = Vec::new();
        for (position, visited) in search.visited.iter().enumerate() {
            if visited.states.len() == 0 {
                continue;
            }
            let (set, _) = unpacked.insert_full(visited.states.words());
            vertexes.push(VertexResult {
                name: level.logic[level.id(position)].name.clone(),
                set,
                offered: visited.offered.clone(),
                has_fault: visited.has_fault,
            });
        }

        let unpacked: Vec<&[u64]> = unpacked.into_iter().collect();
        let packed: Vec<Shared<StateSet>> = unpacked
            .into_par_iter()
            .map(|rows| Shared::new(StateSet::pack(&level.layout, rows).0))
            .collect();
        // Packing sorts the rows, so sets that were found in different orders prove equal only now.
        let mut distinct = IndexMap::<Digest, Shared<StateSet>, FxBuildHasher>::default();
        let mut new_indexes = Vec::new();
        for set in packed {
            let (index, _) = distinct.insert_full(set.digest(), set);
            new_indexes.push(index);
        }
        for vertex in &mut vertexes {
            vertex.set = new_indexes[vertex.set];
        }

        Exploration {
            key: self.key,
            written_links: self.written_links,
            entries: self.entries.clone(),
            exits: pack_crossings(level, &search.exits),
            vertexes,
            sets: distinct.into_values().collect(),
            notes: Notes::default(),
        }
    }
}
