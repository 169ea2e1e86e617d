//! What the commands that search a game have in common: `check`, `path`, `stats` and `map`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::args::SearchFlags;
use super::bars::Bars;
use super::current_project;
use crate::build::pipeline::{BuildOptions, Checked, Checker};
use crate::build::project::{ProjectCache, inputs_of_story};
use crate::build::queries::Compiler;
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::progress::Progress;
use crate::verify::analysis::{Depth, Engine, EngineKind, Extent, Need, Search};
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

    pub(super) fn check(&self) -> Checked {
        Bars::during(|progress| match &self.cache {
            Some(cache) => cache.check(&self.checker, self.engine, Depth::Findings, &progress),
            None => self
                .checker
                .prepare(self.engine, Depth::Findings)
                .run(None, &progress),
        })
    }

    /// Searches the game, and runs `work` unless the game has an error. Also gives the warnings.
    pub(super) fn search<T>(
        &self,
        need: Need,
        work: impl Fn(Searched<'_>) -> Result<T>,
    ) -> std::result::Result<(T, Vec<Diagnostic>), Vec<Diagnostic>> {
        let (result, diagnostics) = Bars::during(|progress| {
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
        });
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
