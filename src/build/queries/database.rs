//! The database and its inputs.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::untracked::Untracked;
use crate::front::language::Language;
use crate::front::levels::world::Spin;
use crate::model::program::{LevelId, Name, VertexName};
use crate::support::fingerprint::fingerprint;
use crate::verify::explore::Pruning;

/// A level file as read from disk.
#[derive(Clone)]
pub(crate) struct LevelText {
    /// The file's path, as diagnostics show it.
    pub(crate) name: String,
    pub(crate) bytes: Arc<[u8]>,
}

/// What a game is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Notation {
    #[default]
    Levels,
    /// The first file is the story's main one.
    Ink,
}

fingerprint!(Notation: Levels | Ink);

/// The settings that decide which states a game has, and how they are told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setup {
    pub(crate) notation: Notation,
    pub(crate) start: Option<VertexName>,
    pub(crate) pruning: Pruning,
    pub(crate) kept: Vec<Name>,
    pub(crate) max_pages: u64,
    pub(crate) language: Language,
    pub(crate) spin: Spin,
}

fingerprint!(Setup {
    notation,
    start,
    pruning,
    kept,
    max_pages,
    language,
    spin
});

impl Default for Setup {
    fn default() -> Self {
        Self {
            notation: Notation::default(),
            start: None,
            pruning: Pruning::On,
            kept: Vec::new(),
            max_pages: 5_000_000,
            language: Language::default(),
            spin: Spin::default(),
        }
    }
}

#[salsa::input]
pub(super) struct LevelFile {
    pub(super) level: LevelId,
    pub(super) name: String,
    pub(super) bytes: Arc<[u8]>,
}

#[salsa::input]
pub(super) struct Sources {
    pub(super) files: Vec<LevelFile>,
    pub(super) setup: Setup,
}

#[salsa::db]
pub(super) trait Db: salsa::Database {
    fn untracked(&self) -> &Untracked;
    fn fork(&self) -> Database;
}

#[salsa::db]
#[derive(Clone)]
pub(super) struct Database {
    storage: salsa::Storage<Self>,
    untracked: Arc<Untracked>,
}

impl Database {
    pub(super) fn new(storage: salsa::Storage<Self>) -> Self {
        Self {
            storage,
            untracked: Arc::default(),
        }
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn untracked(&self) -> &Untracked {
        &self.untracked
    }

    fn fork(&self) -> Database {
        self.clone()
    }
}

/// Runs queries ahead on all cores, until `query` returns false or the items run out.
///
/// These are plain threads: salsa allows one handle on a thread at a time, and a rayon worker that
/// waits inside one query would pick up another.
pub(super) fn run_ahead<T: Sync>(
    db: &dyn Db,
    items: &[T],
    query: impl Fn(&dyn Db, &T) -> bool + Sync,
) {
    // The caller may be the pool's only worker, which the queries would wait for.
    if items.len().min(rayon::current_num_threads()) < 2 {
        return;
    }
    let taken = AtomicUsize::new(0);
    let work = |fork: Database| {
        while items
            .get(taken.fetch_add(1, Ordering::Relaxed))
            .is_some_and(|item| query(&fork, item))
        {}
    };
    std::thread::scope(|scope| {
        let forks = (0..rayon::current_num_threads().min(items.len())).map(|_| db.fork());
        let threads: Vec<_> = forks.map(|fork| scope.spawn(|| work(fork))).collect();
        for thread in threads {
            thread.join().unwrap_or_else(|cause| resume_unwind(cause));
        }
    });
}
