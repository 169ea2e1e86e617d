//! The exploration of one level from a set of entries: the piece of work that is memoized.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::search::Search;
use super::{Atlas, Census, Crossings, Explosion, Rules, StateCounter, StateLayout};
use crate::digest::Digest;
use crate::language::{LevelId, VertexId, VertexLogic, VertexName};

/// Digests of all that an exploration depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct TaskKey {
    entries: Digest,
    /// The links as compiled, with what is live where they lead.
    rules: Digest,
}

/// A checksum of a level's links as written, in whatever order its vertexes come. It only explains a build,
/// by telling the author's edit of this level from one that reached it, so it need not be a digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Wiring(u64);

impl Wiring {
    fn of<'a>(vertexes: impl Iterator<Item = &'a VertexLogic>) -> Self {
        let mut known: FxHashMap<Digest, Option<Digest>> = FxHashMap::default();
        let checksum = |vertex: &VertexLogic| {
            let links = known.entry(vertex.modifiers.digest()).or_insert_with(|| {
                let linked = Vec::from_iter(vertex.modifiers.iter().filter(|m| m.link.is_some()));
                (!linked.is_empty()).then(|| Digest::of(&linked))
            });
            let quick = FxBuildHasher.hash_one((&vertex.name, &vertex.neighbours, (*links)?));
            // Unstirred, the sum would stay the same when two vertexes trade their links.
            Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(quick))
        };
        Self(vertexes.filter_map(checksum).fold(0, u64::wrapping_add))
    }
}

#[derive(Debug)]
pub(crate) struct Task {
    pub(crate) key: TaskKey,
    links: Wiring,
    rules: Rules,
    entries: Crossings,
}

impl PartialEq for Task {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Task {}

impl Hash for Task {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Exploration {
    pub(crate) key: TaskKey,
    links: Wiring,
    pub(crate) entries: Crossings,
    pub(crate) states: Census,
    pub(super) exits: Crossings,
    /// The vertexes in which an expression fails. A link whose effects fail leads nowhere.
    pub(crate) faulty: Vec<VertexName>,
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
    pub(crate) fn new(atlas: &Atlas, level: LevelId, entries: Crossings) -> Self {
        let vertexes = || atlas.directory.numbers_in(level).map(|id| atlas.directory.logic(VertexId(id)));
        let compile = || {
            let layout = StateLayout::covering(vertexes(), entries.layouts());
            let rules = Rules::compile(atlas, atlas.vertexes(level), layout);
            (TaskKey { entries: Digest::of(&entries), rules: rules.digest() }, rules)
        };
        let ((key, rules), links) = rayon::join(compile, || Wiring::of(vertexes()));
        Self { key, links, rules, entries }
    }

    pub(crate) fn run(&self, meter: &StateCounter<'_>) -> Result<Exploration, Explosion> {
        let mut entries = Vec::new();
        for (vertex, arrivals) in &self.entries.0 {
            let place = Search::place(&self.rules, vertex).expect("entries lead into their level");
            entries.extend(arrivals.unpack(&self.rules.layout).map(|(row, round)| (round, place, row)));
        }
        entries.sort_by_key(|&(round, ..)| round);
        let mut search = Search::new(&self.rules);
        for batch in entries.chunk_by(|a, b| a.0 == b.0) {
            batch.iter().for_each(|(_, place, row)| search.enter(*place, row));
            if search.run(batch[0].0, meter).is_err() {
                return Err(Explosion::new(&self.rules.layout, &self.rules.names, &search.visited));
            }
        }
        Ok(self.answer(&search))
    }

    /// `search` has visited all that this task's entries lead to.
    pub(super) fn answer(&self, search: &Search<'_>) -> Exploration {
        let (states, exits) = search.finish();
        Exploration {
            key: self.key,
            links: self.links,
            entries: self.entries.clone(),
            states,
            exits,
            faulty: search.faulty(),
        }
    }
}

impl Exploration {
    pub(crate) fn state_count(&self) -> u64 {
        self.states.iter().map(|(_, states)| states.len() as u64).sum()
    }

    /// The level that now holds all of these entries, if one does.
    pub(crate) fn level_in(&self, atlas: &Atlas) -> Option<LevelId> {
        let mut levels = self.entries.0.keys().map(|vertex| atlas.level_of(vertex));
        let first = levels.next()??;
        levels.all(|level| level == Some(first)).then_some(first)
    }

    pub(crate) fn change_from(&self, earlier: &Self) -> Change {
        if self.links != earlier.links {
            Change::Links
        } else if self.key.entries != earlier.key.entries {
            Change::Entries
        } else if self.key.rules != earlier.key.rules {
            Change::Liveness
        } else {
            Change::Nothing
        }
    }
}
