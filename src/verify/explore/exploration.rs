//! The result of exploring one level from a set of entries.

use serde::{Deserialize, Serialize};

use super::state_set::StateSet;
use super::{Crossings, Notes};
use crate::model::machine::Row;
use crate::model::program::{GameLogic, LevelId, VertexName};
use crate::support::digest::Digest;
use crate::support::fingerprint::{Shared, fingerprint};

/// Fingerprints of all that an exploration depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct TaskKey {
    pub(super) entries: Digest,
    /// The links as compiled, with the variables that are live where they lead.
    pub(super) code: Digest,
}

fingerprint!(TaskKey { entries, code });

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Exploration {
    pub(crate) key: TaskKey,
    /// The links as the author wrote them. This only serves to explain a build, by telling an edit
    /// of this level from an edit elsewhere that reached it.
    pub(super) written_links: Digest,
    pub(crate) entries: Crossings,
    pub(super) exits: Crossings,
    /// The vertexes that some play reaches.
    pub(super) vertexes: Vec<VertexResult>,
    /// Rooms that a player walks between freely have the same states, so each set is kept once.
    pub(super) sets: Vec<Shared<StateSet>>,
    /// The level's part in the findings. The cache stores it apart, since it changes more often.
    #[serde(skip)]
    pub(crate) notes: Notes,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct VertexResult {
    pub(super) name: VertexName,
    /// An index into the exploration's sets.
    pub(super) set: usize,
    /// A bit for each link, which is set if some state shows the link.
    pub(super) offered: Row,
    /// Whether an expression fails in some state. A link whose effects fail leads nowhere.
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

impl Exploration {
    /// Counts the states of transient vertexes too.
    pub(crate) fn state_count(&self) -> u64 {
        let sets = self.vertexes.iter().map(|vertex| &self.sets[vertex.set]);
        sets.map(|set| set.len() as u64).sum()
    }

    /// The level that now holds all of this exploration's entries, if one does.
    pub(crate) fn level_in(&self, logic: &GameLogic) -> Option<LevelId> {
        let mut found = None;
        for vertex in self.entries.0.keys() {
            let level = logic.level(logic.id(vertex)?);
            if found.is_some_and(|other| other != level) {
                return None;
            }
            found = Some(level);
        }
        found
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
