//! What the commands that search a game have in common: `check`, `path`, `range`, `stats` and `map`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::args::SearchFlags;
use super::current_project;
use super::printer::Printer;
use super::watchdog::within_limit;
use crate::build::pipeline::{BuildOptions, Checked, Checker};
use crate::build::project::{ProjectCache, inputs_of_story};
use crate::build::queries::Compiler;
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::progress::Progress;
use crate::verify::analysis::{
    Cutoff, Depth, Engine, EngineKind, Extent, Need, Search, not_proved,
};
use crate::verify::explore::Pruning;

/// A game that has been read for a search.
///
/// The process is about to end, which frees memory faster than we could. So the large parts are
/// never dropped.
pub(super) struct Inspection {
    pub(super) checker: ManuallyDrop<Checker>,
    engine: EngineKind,
    /// A story that is named by itself has no project, and so no cache.
    cache: Option<ProjectCache>,
    /// The project's folder, or else the working folder.
    pub(super) root: PathBuf,
}

/// A search that has ended in a game with no error.
pub(super) struct Searched<'a> {
    pub(super) search: &'a Search,
    pub(super) engine: &'a dyn Engine,
    /// The game's warnings, to which a command may add.
    pub(super) warnings: &'a mut Vec<Diagnostic>,
    pub(super) progress: &'a dyn Progress,
}

impl Inspection {
    pub(super) fn of_project(flags: &SearchFlags) -> std::result::Result<Self, Vec<Diagnostic>> {
        let mut project = ManuallyDrop::new(current_project()?);
        let root = project.root().to_owned();
        let mut loaded = project.load(&BuildOptions {
            no_prune: flags.no_prune,
            ..BuildOptions::default()
        })?;
        let checker = ManuallyDrop::new(loaded.checker()?);
        Ok(Self {
            checker,
            engine: flags.engine,
            cache: Some(loaded.cache),
            root,
        })
    }

    pub(super) fn of_story(
        story: &Path,
        flags: &SearchFlags,
    ) -> std::result::Result<Self, Vec<Diagnostic>> {
        let mut inputs = inputs_of_story(story)?;
        if flags.no_prune {
            inputs.setup.pruning = Pruning::Off;
        }
        let checker = ManuallyDrop::new(Checker::new(&mut Compiler::default(), Arc::new(inputs))?);
        Ok(Self {
            checker,
            engine: flags.engine,
            cache: None,
            root: PathBuf::from("."),
        })
    }

    /// The same search on another version of the game, which has no use for the cache.
    pub(super) fn of_version(&self, checker: Checker) -> Self {
        Self {
            checker: ManuallyDrop::new(checker),
            engine: self.engine,
            cache: None,
            root: self.root.clone(),
        }
    }

    /// The warning for a search that had to be broken off. `unknown` completes "it is not known …".
    fn overrun(&self, unknown: &str) -> Diagnostic {
        not_proved(unknown, &Cutoff::default(), &self.checker.inputs.criteria)
    }

    /// If the check has to be broken off, `give_up` reports its warning and says whether the
    /// command succeeds all the same.
    pub(super) fn check(&self, give_up: impl FnOnce(Diagnostic) -> bool + Send) -> Checked {
        let warning = self.overrun("whether the game has any fault");
        let check = |progress| match &self.cache {
            Some(cache) => cache.check(&self.checker, self.engine, Depth::Findings, &progress),
            None => self
                .checker
                .prepare(self.engine, Depth::Findings)
                .run(&progress),
        };
        within_limit(self.checker.time_to_search(), check, || give_up(warning))
    }

    /// Searches the game, and runs `work` unless the game has an error. Also gives the warnings.
    pub(super) fn search<T>(
        &self,
        need: Need,
        printer: &Printer,
        work: impl Fn(Searched<'_>) -> Result<T>,
    ) -> std::result::Result<(T, Vec<Diagnostic>), Vec<Diagnostic>> {
        let error = self.overrun("what the answer is").into_error();
        let give_up = || {
            printer.failure(&[error]);
            false
        };
        let search = |progress: Arc<dyn Progress>| {
            let run = || {
                let search = ManuallyDrop::new(self.checker.search(self.engine, need, &progress));
                search.ask(|engine| {
                    self.checker.unless_broken(engine, |warnings| {
                        work(Searched {
                            search: &search,
                            engine,
                            warnings,
                            progress: &*progress,
                        })
                    })
                })
            };
            match &self.cache {
                Some(cache) => cache.with_explorations(&self.checker.explorations, &*progress, run),
                None => run(),
            }
        };
        let (result, diagnostics) = within_limit(self.checker.time_to_search(), search, give_up);
        match result {
            Some(result) => Ok((result, diagnostics)),
            None => Err(diagnostics),
        }
    }
}

/// Adds the keys that say how a search went.
pub(super) fn with_extent(mut json: Value, extent: Option<&Extent>, is_proved: bool) -> Value {
    json["engine"] = json!(extent.map(|extent| extent.engine));
    json["proved"] = json!(is_proved);
    json["states_exact"] = json!(
        extent
            .filter(|extent| is_proved && extent.is_complete)
            .map(|extent| &extent.states.digits)
    );
    json["set_aside"] = json!(extent.map_or(&[][..], |extent| &extent.set_aside));
    json
}
