//! The handle through which builds use the database.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use salsa::Setter;

use super::database::{Database, Db, LevelFile, LevelText, Setup, Sources, run_ahead};
use super::{exploring, reading};
use crate::analysis::Explored;
use crate::explore::{Exploration, Explosion, Reach, TaskKey};
use crate::language::Game;
use crate::progress::Progress;

/// Compiles one game again and again, redoing only what its edits call for.
pub(crate) struct Compiler {
    pub(super) db: Database,
    sources: Option<Sources>,
    files: BTreeMap<String, LevelFile>,
    /// The inputs of files that are gone. salsa never frees one, so they are used again.
    spare: Vec<LevelFile>,
}

impl Default for Compiler {
    fn default() -> Self {
        Self::with_storage(salsa::Storage::default())
    }
}

impl Compiler {
    pub(super) fn with_storage(storage: salsa::Storage<Database>) -> Self {
        Self { db: Database::new(storage), sources: None, files: BTreeMap::new(), spare: Vec::new() }
    }

    /// Reads the levels, in the game's order.
    pub(crate) fn read(&mut self, levels: &[LevelText], setup: &Setup) -> Arc<Game> {
        // A setter starts a new revision even for an equal value, so compare first.
        let db = &mut self.db;
        let present: BTreeSet<&String> = levels.iter().map(|level| &level.name).collect();
        self.spare
            .extend(self.files.iter().filter(|(name, _)| !present.contains(name)).map(|(_, &file)| file));
        self.files.retain(|name, _| present.contains(name));
        let mut files = Vec::with_capacity(levels.len());
        for LevelText { name, bytes } in levels {
            let file = *self.files.entry(name.clone()).or_insert_with(|| match self.spare.pop() {
                Some(file) => {
                    file.set_name(db).to(name.clone());
                    file
                }
                None => LevelFile::new(db, name.clone(), bytes.clone()),
            });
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
            reading::parse(db, file);
            true
        });
        reading::symbols(db, sources);
        run_ahead(db, &files, |db, &file| {
            reading::logic(db, sources, file);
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
    ) -> Result<(Explored, BTreeSet<TaskKey>), Halt> {
        let (db, sources) = (&self.db, self.sources.expect("a game is read before it is explored"));
        db.shelf().progress = Arc::new(Cancellable(progress));
        db.shelf().searched.clear();
        let reach: Arc<Reach> = match catch_unwind(AssertUnwindSafe(|| exploring::reach(db, sources).clone()))
        {
            Ok(reach) => reach.map_err(Halt::Explosion)?,
            Err(cause) if cause.is::<Halt>() => return Err(Halt::Cancelled),
            Err(cause) => resume_unwind(cause),
        };
        let (game, atlas) = (reading::game(db, sources).clone(), reading::atlas(db, sources).clone());
        let plays = exploring::plays(db, sources).clone();
        Ok((Explored::new(game, atlas, reach, plays), std::mem::take(&mut db.shelf().searched)))
    }
}

/// Why an exploration gave no game.
#[derive(Debug)]
pub(crate) enum Halt {
    Explosion(Explosion),
    Cancelled,
}

/// Cancels by unwinding, as salsa itself does, so that no half-done search is left as a memo.
struct Cancellable(Arc<dyn Progress>);

impl Progress for Cancellable {
    fn advance(&self, amount: u64) {
        self.0.advance(amount);
        if self.0.is_cancelled() {
            resume_unwind(Box::new(Halt::Cancelled));
        }
    }
}
