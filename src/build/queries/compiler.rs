//! The handle through which builds use the database.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use salsa::Setter;

use super::database::{Database, Db, LevelFile, LevelText, Notation, Setup, Sources, run_ahead};
use super::{exploring, reading};
use crate::front::Game;
use crate::model::program::LevelId;
use crate::support::progress::Progress;
use crate::verify::analysis::Explored;
use crate::verify::explore::{Exploration, Explosion, TaskKey};

/// Compiles one game again and again, redoing only what its edits call for.
pub(crate) struct Compiler {
    pub(super) db: Database,
    sources: Option<Sources>,
    /// An input for each position in the game. salsa never frees one, so those past the end wait here.
    files: Vec<LevelFile>,
}

impl Default for Compiler {
    fn default() -> Self {
        Self::with_storage(salsa::Storage::default())
    }
}

impl Compiler {
    pub(super) fn with_storage(storage: salsa::Storage<Database>) -> Self {
        Self {
            db: Database::new(storage),
            sources: None,
            files: Vec::new(),
        }
    }

    /// Reads the levels, in the game's order.
    pub(crate) fn read(&mut self, levels: &[LevelText], setup: &Setup) -> Arc<Game> {
        // A setter starts a new revision even for an equal value, so compare first.
        let db = &mut self.db;
        for (at, LevelText { name, bytes }) in levels.iter().enumerate() {
            let Some(&file) = self.files.get(at) else {
                self.files
                    .push(LevelFile::new(db, LevelId(at), name.clone(), bytes.clone()));
                continue;
            };
            if file.name(db) != name {
                file.set_name(db).to(name.clone());
            }
            if file.bytes(db) != bytes {
                file.set_bytes(db).to(bytes.clone());
            }
        }
        let files = self.files[..levels.len()].to_vec();
        let sources = *self
            .sources
            .get_or_insert_with(|| Sources::new(db, files.clone(), setup.clone()));
        if *sources.files(db) != files {
            sources.set_files(db).to(files.clone());
        }
        if sources.setup(db) != setup {
            sources.set_setup(db).to(setup.clone());
        }
        if setup.notation == Notation::Ink {
            return reading::game(db, sources).clone();
        }
        run_ahead(db, &files, |db, &file| {
            reading::parse(db, file);
            true
        });
        reading::draft_symbols(db, sources);
        run_ahead(db, &files, |db, &file| {
            reading::draft(db, sources, file);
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
        self.db.untracked().latest()
    }

    /// Takes `latest` as the explorations of the last good build, and lets go of all others.
    pub(crate) fn set_latest(&mut self, latest: Vec<Arc<Exploration>>) {
        self.db.untracked().set_latest(latest);
    }

    /// Explores the game that was last read. Also gives the tasks that no memo or cache answered.
    pub(crate) fn explore(
        &mut self,
        progress: Arc<dyn Progress>,
    ) -> Result<(Explored, BTreeSet<TaskKey>), Halt> {
        let (db, sources) = (
            &self.db,
            self.sources.expect("a game is read before it is explored"),
        );
        db.untracked().begin_build(Arc::new(Cancellable(progress)));
        let space = match catch_unwind(AssertUnwindSafe(|| {
            exploring::state_space(db, sources).clone()
        })) {
            Ok(space) => space.map_err(Halt::Explosion)?,
            Err(cause) if cause.is::<Halt>() => return Err(Halt::Cancelled),
            Err(cause) => resume_unwind(cause),
        };
        Ok((
            Explored {
                game: reading::game(db, sources).clone(),
                space,
            },
            db.untracked().searched(),
        ))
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
