//! The database, its inputs, and the handle through which builds use it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use salsa::Setter;

use super::{exploring, reading};
use crate::analysis::Explored;
use crate::explore::{Exploration, Explosion, Pruning, Reach, TaskKey};
use crate::language::{Game, VertexName};
use crate::progress::Progress;

/// A level file as read from disk.
#[derive(Clone)]
pub(crate) struct LevelText {
    /// As diagnostics show it.
    pub(crate) name: String,
    pub(crate) bytes: Arc<[u8]>,
}

/// The settings that decide which states a game has.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Setup {
    pub(crate) start: Option<VertexName>,
    pub(crate) pruning: Pruning,
    pub(crate) max_pages: u64,
}

impl Setup {
    pub(crate) const DEFAULT_MAX_PAGES: u64 = 5_000_000;
}

#[salsa::input]
pub(super) struct LevelFile {
    pub(super) name: String,
    pub(super) bytes: Arc<[u8]>,
}

#[salsa::input]
pub(super) struct Sources {
    pub(super) files: Vec<LevelFile>,
    pub(super) setup: Setup,
}

/// What queries use besides their inputs. None of it can change an answer, only its cost.
pub(super) struct Shelf {
    /// Explorations that are already done, by this process or an earlier one.
    pub(super) finished: BTreeMap<TaskKey, Arc<Exploration>>,
    /// Those of the last good build. Their entries are the guess at the next one's.
    pub(super) latest: Vec<Arc<Exploration>>,
    /// The tasks that this build had to search for.
    pub(super) searched: BTreeSet<TaskKey>,
    pub(super) progress: Arc<dyn Progress>,
}

#[salsa::db]
pub(super) trait Db: salsa::Database {
    fn shelf(&self) -> MutexGuard<'_, Shelf>;
    fn fork(&self) -> Database;
}

#[salsa::db]
#[derive(Clone)]
pub(super) struct Database {
    storage: salsa::Storage<Self>,
    shelf: Arc<Mutex<Shelf>>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fork(&self) -> Database {
        self.clone()
    }
}

/// Runs queries ahead on all cores, until `query` returns false or the items run out.
///
/// These are plain threads: salsa allows one handle on a thread at a time, and a rayon worker that
/// waits inside one query would pick up another.
pub(super) fn run_ahead<T: Sync>(db: &dyn Db, items: &[T], query: impl Fn(&dyn Db, &T) -> bool + Sync) {
    if items.len() < 2 {
        return;
    }
    let taken = AtomicUsize::new(0);
    let work = |fork: Database| {
        while items.get(taken.fetch_add(1, Ordering::Relaxed)).is_some_and(|item| query(&fork, item)) {}
    };
    std::thread::scope(|scope| {
        let forks = (0..rayon::current_num_threads().min(items.len())).map(|_| db.fork());
        let threads: Vec<_> = forks.map(|fork| scope.spawn(|| work(fork))).collect();
        for thread in threads {
            thread.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause));
        }
    });
}

/// Compiles one game again and again, redoing only what its edits call for.
pub(crate) struct Compiler {
    pub(super) db: Database,
    sources: Option<Sources>,
    files: BTreeMap<String, LevelFile>,
}

impl Default for Compiler {
    fn default() -> Self {
        Self::with_storage(salsa::Storage::default())
    }
}

impl Compiler {
    pub(super) fn with_storage(storage: salsa::Storage<Database>) -> Self {
        let shelf = Shelf {
            finished: BTreeMap::new(),
            latest: Vec::new(),
            searched: BTreeSet::new(),
            progress: Arc::new(()),
        };
        Self {
            db: Database { storage, shelf: Arc::new(Mutex::new(shelf)) },
            sources: None,
            files: BTreeMap::new(),
        }
    }

    /// Reads the levels, in the game's order.
    pub(crate) fn read(&mut self, levels: &[LevelText], setup: &Setup) -> Arc<Game> {
        // A setter starts a new revision even for an equal value, so compare first.
        let db = &mut self.db;
        let mut files = Vec::with_capacity(levels.len());
        for LevelText { name, bytes } in levels {
            let file = *self
                .files
                .entry(name.clone())
                .or_insert_with(|| LevelFile::new(db, name.clone(), bytes.clone()));
            if file.bytes(db) != bytes {
                file.set_bytes(db).to(bytes.clone());
            }
            files.push(file);
        }
        let sources = *self.sources.get_or_insert_with(|| Sources::new(db, files.clone(), setup.clone()));
        if *sources.files(db) != files {
            sources.set_files(db).to(files.clone());
        }
        if sources.setup(db) != setup {
            sources.set_setup(db).to(setup.clone());
        }
        run_ahead(db, &files, |db, &file| {
            reading::logic(db, file);
            true
        });
        reading::game(db, sources).clone()
    }

    /// The explorations of the last good build.
    pub(crate) fn latest(&self) -> Vec<Arc<Exploration>> {
        self.db.shelf().latest.clone()
    }

    /// Takes `latest` as the explorations of the last good build, and lets go of all others.
    pub(crate) fn set_latest(&mut self, latest: Vec<Arc<Exploration>>) {
        let mut shelf = self.db.shelf();
        shelf.finished = latest.iter().map(|level| (level.key, level.clone())).collect();
        shelf.latest = latest;
    }

    /// Explores the game that was last read. Also gives the tasks that no memo or cache answered.
    pub(crate) fn explore(
        &mut self,
        progress: Arc<dyn Progress>,
    ) -> Result<(Explored, BTreeSet<TaskKey>), Explosion> {
        let (db, sources) = (&self.db, self.sources.expect("a game is read before it is explored"));
        db.shelf().progress = progress;
        db.shelf().searched.clear();
        let reach: Result<Arc<Reach>, Explosion> = exploring::reach(db, sources).clone();
        let (game, atlas) = (reading::game(db, sources).clone(), reading::atlas(db, sources).clone());
        Ok((Explored { game, atlas, reach: reach? }, std::mem::take(&mut db.shelf().searched)))
    }
}
