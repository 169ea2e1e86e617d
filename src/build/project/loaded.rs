//! A project whose files are in memory. A command loads them once, and does all its work on those.

use std::path::Path;
use std::sync::Arc;

use super::ProjectCache;
use super::gather::gather_published;
use crate::build::pipeline::{
    self, Addresses, BuildOptions, BuiltGame, Checker, Inputs, Output, Reading, Report, Review,
    SiteFormat,
};
use crate::build::queries::Compiler;
use crate::front::Game;
use crate::output::site::SiteFile;
use crate::support::diagnostic::Diagnostic;
use crate::support::progress::Progress;
use crate::verify::analysis::{Depth, EngineKind, Explored};

pub(crate) struct LoadedProject<'p> {
    pub(super) root: &'p Path,
    pub(super) compiler: &'p mut Compiler,
    pub(crate) inputs: Arc<Inputs>,
    pub(crate) output: Output,
    pub(crate) cache: ProjectCache,
}

/// A game that is ready to be exported.
pub(crate) struct Prepared {
    pub(crate) content: Content,
    pub(crate) inputs: Arc<Inputs>,
    /// The theme, `404.html`, the assets and the pictures of maps.
    pub(crate) companions: Vec<SiteFile>,
    /// The warnings that a build would give.
    pub(crate) warnings: Vec<Diagnostic>,
    /// A warning for each address such as `/cat.png`, which works only at a server's root.
    pub(crate) absolute_addresses: Vec<Diagnostic>,
}

/// A game in the player format, which a preview shows until the game's pages exist.
pub(crate) struct Draft {
    pub(crate) game: BuiltGame,
    pub(crate) warnings: Vec<Diagnostic>,
}

pub(crate) enum Content {
    Pages(Explored),
    Player(Vec<SiteFile>),
}

impl LoadedProject<'_> {
    /// Brings the site up to date. The project must have been loaded under its lock.
    pub(crate) fn build(&mut self, options: &BuildOptions, progress: &Arc<dyn Progress>) -> Report {
        pipeline::build(self.compiler, &self.inputs, &self.output, options, progress)
    }

    /// Reads the game without exploring it.
    pub(crate) fn read(&mut self) -> Result<Reading, Vec<Diagnostic>> {
        pipeline::read(self.compiler, &self.inputs).unless_broken()
    }

    /// The game, whether or not it has errors.
    pub(crate) fn game(&mut self) -> Arc<Game> {
        self.compiler.read(&self.inputs.levels, &self.inputs.setup)
    }

    pub(crate) fn checker(&mut self) -> Result<Checker, Vec<Diagnostic>> {
        Checker::new(self.compiler, self.inputs.clone())
    }

    /// After a good build, gives the game that the site shows.
    pub(crate) fn built_game(&mut self, progress: &dyn Progress) -> Option<BuiltGame> {
        let checker = self.checker().ok()?;
        let mut explored = None;
        if self.output.format == SiteFormat::Pages {
            self.load_explorations_if_none(progress);
            explored = pipeline::recall(self.compiler, &self.inputs);
        }
        Some(BuiltGame::new(
            checker,
            explored,
            self.output.assets.clone(),
        ))
    }

    /// A build that finds its site up to date never opens the cache, and so has no explorations.
    fn load_explorations_if_none(&self, progress: &dyn Progress) {
        let explorations = self.compiler.explorations();
        if explorations.state_count().is_none() {
            self.cache.load(explorations, progress);
        }
    }

    /// Gives `None` if the game has an error, or if its site is in the player format anyway.
    pub(crate) fn draft(&mut self) -> Option<Draft> {
        if self.output.format != SiteFormat::Pages {
            return None;
        }
        let reading = pipeline::read_for_player(self.compiler, &self.inputs)
            .unless_broken()
            .ok()?;
        let game = BuiltGame::new(self.checker().ok()?, None, self.output.assets.clone());
        Some(Draft {
            game,
            warnings: reading.diagnostics,
        })
    }

    /// Searches the game for errors, and gives its warnings if it has none. A build in the player
    /// format explores nothing, so such a site needs this before it is published.
    pub(crate) fn find_errors(
        &mut self,
        progress: &Arc<dyn Progress>,
    ) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        let checker = self.checker()?;
        let diagnostics = self
            .cache
            .check(&checker, EngineKind::Auto, Depth::Errors, progress)
            .diagnostics;
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(diagnostics);
        }
        Ok(diagnostics)
    }

    /// Finds out whether players' bookmarks would change their meaning if the build in `report`
    /// were deployed. `old` describes the addresses of the last deploy.
    pub(crate) fn review_bookmarks(
        &mut self,
        report: &Report,
        old: Option<&Addresses>,
    ) -> Option<Review> {
        let read_old = |sources: &_| gather_published(self.root, sources);
        pipeline::review_bookmarks(self.compiler, &self.inputs, report, old, read_old)
    }

    /// Compiles the game as far as its format needs, without writing it anywhere.
    pub(crate) fn prepare(
        &mut self,
        progress: &Arc<dyn Progress>,
    ) -> Result<Prepared, Vec<Diagnostic>> {
        let (game, content, mut warnings) = match self.output.format {
            SiteFormat::Player => {
                let warnings = self.find_errors(progress)?;
                let game = self.read()?.game;
                let player = self.compiler.player(&self.inputs.page_settings);
                (game, Content::Player(player.into_files()), warnings)
            }
            SiteFormat::Pages => {
                let (explored, warnings) =
                    pipeline::explore_for_export(self.compiler, &self.inputs, progress)?;
                (explored.game.clone(), Content::Pages(explored), warnings)
            }
        };
        let companions = match pipeline::companions(&game, &self.inputs, &self.output.assets) {
            Ok(files) => files,
            Err(error) => {
                warnings.push(error);
                return Err(warnings);
            }
        };
        let absolute_addresses = match &self.inputs.lint_settings {
            Some(settings) => self.compiler.absolute_addresses(settings),
            None => Vec::new(),
        };
        Ok(Prepared {
            content,
            inputs: self.inputs.clone(),
            companions,
            warnings,
            absolute_addresses,
        })
    }
}
