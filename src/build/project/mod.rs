//! A project on disk: its settings, its files, and the commands that act on it.

mod catalogue;
mod config;
mod gather;
mod guard;
mod init;
mod lock;
mod settings;
mod sources;
mod story;
mod targets;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::build::pipeline::{
    self, BuildOptions, BuiltGame, Checker, Inputs, Output, Report, SiteFormat,
};
use crate::build::queries::Compiler;
use crate::front::Game;
use crate::output::site::{self, Counts, Site, SiteFile};
use crate::support::diagnostic::{Code, Diagnostic, Result};
use crate::support::progress::Progress;
use crate::verify::analysis::{Depth, EngineKind, Explored};
use config::{CONFIG_FILE, Config};
pub(crate) use gather::{html_of, read_html, read_limited, read_prefix};
pub(crate) use guard::{real_path, source_folder_of};
pub(crate) use init::init;
use lock::lock;
pub(crate) use sources::{Role, Sources};
pub(crate) use story::inputs_of_story;
pub(crate) use targets::{Address, Target};
pub(crate) use walk::{SourceFolder, has_extension};

const CACHE_FOLDER: &str = ".advgen";

/// Work that can go wrong in several places at once fails with all of its diagnostics.
type Checked<T> = std::result::Result<T, Vec<Diagnostic>>;

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}

/// A game that would build.
pub(crate) struct Compiled {
    pub(crate) explored: Explored,
    pub(crate) inputs: Inputs,
    pub(crate) assets: Vec<SiteFile>,
}

/// A game that is ready to be written in one format.
pub(crate) enum Prepared {
    Pages(Compiled),
    /// The files are the assets.
    Player(Arc<Game>, Inputs, Vec<SiteFile>),
}

/// A folder with an `advgen.toml`. Keep it for further builds: it remembers their work.
pub struct Project {
    root: PathBuf,
    compiler: Compiler,
}

impl std::fmt::Debug for Project {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Project")
            .field("root", &self.root)
            .finish_non_exhaustive()
    }
}

impl Project {
    /// The project that `folder` belongs to: the nearest `advgen.toml` in it or above it.
    pub fn find(folder: &Path) -> Result<Self> {
        let folder = guard::real_path(folder);
        folder
            .metadata()
            .map_err(|error| Diagnostic::io("open", &folder, &error))?;
        let Some(root) = config::find_root(&folder) else {
            let message = format!(
                "there is no {CONFIG_FILE} in {} or above it",
                folder.display()
            );
            return Err(Diagnostic::error(Code::NoProject, message)
                .hint("start a game with `advgen init`, or name a game's folder with -C"));
        };
        Ok(Self {
            root: root.to_owned(),
            compiler: Compiler::default(),
        })
    }

    /// Brings the site up to date. Waits while another command is at work on the project.
    pub fn build(&mut self, options: &BuildOptions, progress: Arc<dyn Progress>) -> Report {
        self.build_then(options, &progress, |_, _, _| ()).0
    }

    /// Works as [`Self::build`] does, and after a good build also gives the game that the site shows.
    pub(crate) fn build_for_preview(
        &mut self,
        options: &BuildOptions,
        progress: &Arc<dyn Progress>,
    ) -> (Report, Option<BuiltGame>) {
        let (report, game) = self.build_then(options, progress, |compiler, inputs, output| {
            let explored = (output.format == SiteFormat::Pages)
                .then(|| pipeline::recall(compiler, &inputs))
                .flatten();
            Some(BuiltGame::new(
                Checker::new(compiler, inputs).ok()?,
                explored,
                output.assets,
            ))
        });
        (report, game.flatten())
    }

    /// The game as the player would show it, with its warnings, if it is meant for pages and reads without an error.
    pub(crate) fn read_for_preview(
        &mut self,
        options: &BuildOptions,
    ) -> Option<(BuiltGame, Vec<Diagnostic>)> {
        let (inputs, output) = self
            .gather(options)
            .ok()
            .filter(|(_, output)| output.format == SiteFormat::Pages)?;
        let mut report = Report::default();
        pipeline::read_unexplored(&mut self.compiler, &inputs, &mut report)?;
        Some((
            BuiltGame::new(
                Checker::new(&mut self.compiler, inputs).ok()?,
                None,
                output.assets,
            ),
            report.diagnostics,
        ))
    }

    /// Runs `then` after a good build, before another command gets its turn.
    pub(crate) fn build_then<T>(
        &mut self,
        options: &BuildOptions,
        progress: &Arc<dyn Progress>,
        then: impl FnOnce(&mut Compiler, Inputs, Output) -> T,
    ) -> (Report, Option<T>) {
        let _lock = lock(&self.root, &**progress);
        let (inputs, output) = match self.gather(options) {
            Ok(gathered) => gathered,
            Err(errors) => return (Report::failure(errors), None),
        };
        let report = pipeline::build(&mut self.compiler, &inputs, &output, options, progress);
        let result = report
            .is_ok()
            .then(|| then(&mut self.compiler, inputs, output));
        (report, result)
    }

    /// Reads the game for a search. Also gives the folder of the cache.
    pub(crate) fn checker(&mut self, options: &BuildOptions) -> Checked<(Checker, PathBuf)> {
        let (inputs, _) = self.gather(options)?;
        Ok((
            Checker::new(&mut self.compiler, inputs)?,
            self.root.join(CACHE_FOLDER),
        ))
    }

    /// A build of the player explores nothing, so this must come before it is published. It fails if the game has an
    /// error, and otherwise gives the warnings that replace the build's. A site of pages needs no such check.
    pub(crate) fn check_player(
        &mut self,
        options: &BuildOptions,
        progress: &Arc<dyn Progress>,
    ) -> Checked<Option<Vec<Diagnostic>>> {
        let (inputs, output) = self.gather(options)?;
        if output.format == SiteFormat::Pages {
            return Ok(None);
        }
        let checker = Checker::new(&mut self.compiler, inputs)?;
        let diagnostics = checker
            .check(
                EngineKind::Auto,
                Depth::Errors,
                output.cache.as_deref(),
                progress,
            )
            .diagnostics;
        if diagnostics.iter().any(Diagnostic::is_error) {
            Err(diagnostics)
        } else {
            Ok(Some(diagnostics))
        }
    }

    fn explore(
        &mut self,
        inputs: Inputs,
        output: Output,
        progress: &Arc<dyn Progress>,
    ) -> (Report, Option<Compiled>) {
        let mut report = Report::default();
        let compiled = pipeline::compile(
            &mut self.compiler,
            &inputs,
            progress,
            &mut report,
            |_, _| {},
        );
        let Some((explored, _)) = compiled else {
            return (report, None);
        };
        match pipeline::count_pages(&explored, &inputs) {
            Ok(pages) => report.pages = pages,
            Err(error) => report.diagnostics.push(error),
        }
        let game = Compiled {
            explored,
            inputs,
            assets: output.assets,
        };
        let game = report.is_ok().then_some(game);
        (report, game)
    }

    /// Compiles the game as far as its format needs, without writing it anywhere.
    pub(crate) fn prepare(
        &mut self,
        options: &BuildOptions,
        progress: &Arc<dyn Progress>,
    ) -> Checked<(Prepared, Vec<Diagnostic>)> {
        let (inputs, output) = self.gather(options)?;
        let (report, game) = match output.format {
            SiteFormat::Pages => {
                let (report, game) = self.explore(inputs, output, progress);
                (report, game.map(Prepared::Pages))
            }
            SiteFormat::Player => {
                let mut report = Report::default();
                let game = pipeline::read_unexplored(&mut self.compiler, &inputs, &mut report);
                (
                    report,
                    game.map(|game| Prepared::Player(game, inputs, output.assets)),
                )
            }
        };
        match game {
            Some(game) => Ok((game, report.diagnostics)),
            None => Err(report.diagnostics),
        }
    }

    /// Reads the game without exploring it, and also gives its warnings.
    pub(crate) fn read(&mut self) -> Checked<(Arc<Game>, Inputs, Vec<Diagnostic>)> {
        let (inputs, _) = self.gather(&BuildOptions::default())?;
        pipeline::read_sound(&mut self.compiler, inputs)
    }

    fn gather(&self, options: &BuildOptions) -> Checked<(Inputs, Output)> {
        gather::gather(&self.root, Config::load(&self.root)?, options)
    }

    /// Finds the deploy target of this name, or the only one.
    pub(crate) fn target(&self, name: Option<&str>) -> Checked<Target> {
        Ok(targets::choose(
            &self.root,
            &Config::load(&self.root)?,
            name,
        )?)
    }

    /// Writes a catalogue for the game's language, and gives its path from the project's folder.
    pub(crate) fn start_catalogue(&self) -> Checked<PathBuf> {
        Ok(catalogue::write_starting_file(
            &self.root,
            &Config::load(&self.root)?,
        )?)
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Removes our own files from the site, and the cache. Also gives the site's folder.
    pub(crate) fn clean(
        &self,
        out: Option<&Path>,
        progress: &dyn Progress,
    ) -> Checked<(PathBuf, Counts)> {
        let _lock = lock(&self.root, progress);
        let config = Config::load(&self.root)?;

        let root = guard::safe_output(&self.root, &config, out)?;
        let cache = self.root.join(CACHE_FOLDER);
        if cache.exists() {
            std::fs::remove_dir_all(&cache)
                .map_err(|error| Diagnostic::io("remove", &cache, &error))?;
        }
        Ok((
            root.clone(),
            site::clean(&Site {
                root,
                shape: config.shape,
            })?,
        ))
    }
}
