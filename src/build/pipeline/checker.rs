//! Searches a game of any size for the commands that write no page.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Inputs;
use super::reading::read;
use crate::build::queries::{CheckExplorer, Compiler, Explorations};
use crate::front::Game;
use crate::model::program::{Expr, VertexId};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::progress::{Deadline, Progress};
use crate::verify::analysis::{self, Engine, EngineKind, Need, Problem, Search};
use crate::verify::explore::{Liveness, watching};

/// A game that has been read, and is worth searching. It can be sent to another thread.
#[derive(Clone)]
pub(crate) struct Checker {
    pub(crate) game: Arc<Game>,
    pub(crate) inputs: Arc<Inputs>,
    pub(super) liveness: Arc<Liveness>,
    /// A search starts from these, which builds share, and leaves its own in their place.
    pub(crate) explorations: Explorations,
    /// These needed no search. There may be errors among them, if a search can tell of more.
    diagnostics: Vec<Diagnostic>,
    /// The version of the game that has its assertions, if it has any.
    asserting_game: Option<Arc<Game>>,
    /// The time that reading the game took, which counts toward the limit on a search.
    pub(crate) reading_time: Duration,
}

impl Checker {
    pub(crate) fn new(
        compiler: &mut Compiler,
        inputs: Arc<Inputs>,
    ) -> std::result::Result<Self, Vec<Diagnostic>> {
        let began = Instant::now();
        let reading = read(compiler, &inputs);
        if !reading.is_worth_exploring() {
            return Err(reading.diagnostics);
        }
        Ok(Self {
            game: reading.game,
            inputs,
            liveness: compiler.liveness(),
            explorations: compiler.explorations().clone(),
            diagnostics: reading.diagnostics,
            asserting_game: reading.asserting_game,
            reading_time: began.elapsed(),
        })
    }

    /// A checker for another version of the game, which can be asked about `exprs` at `vertexes`.
    /// Its states are not those of the pages, so it shares no explorations with builds.
    pub(super) fn of_version(
        &self,
        game: Arc<Game>,
        vertexes: &[VertexId],
        exprs: &[&Expr],
    ) -> Self {
        let logic = watching(&game.program.logic, vertexes, exprs.iter().copied());
        Self {
            game,
            inputs: self.inputs.clone(),
            liveness: Arc::new(Liveness::new(logic, self.liveness.pruning)),
            explorations: Explorations::default(),
            diagnostics: self.diagnostics.clone(),
            asserting_game: None,
            reading_time: self.reading_time,
        }
    }

    /// A checker for the game's assertions, if it has any.
    pub(super) fn of_assertions(&self) -> Option<Self> {
        let game = self.asserting_game.as_ref()?;
        let assertions = game.assertions().into_values();
        let exprs: Vec<&Expr> = assertions
            .filter_map(|assertion| assertion.sought_everywhere.as_ref())
            .collect();
        Some(self.of_version(game.clone(), &game.pages(), &exprs))
    }

    pub(crate) fn search(
        &self,
        engine: EngineKind,
        need: Need,
        progress: &Arc<dyn Progress>,
    ) -> Search {
        let explorer = CheckExplorer::new(&self.explorations);
        self.search_with(
            self.problem(&self.deadline(progress)),
            &explorer,
            engine,
            need,
        )
    }

    /// The time that a command has left once it has read the game. This is at least half of all.
    pub(crate) fn time_to_search(&self) -> Duration {
        let limit = Duration::from_secs(self.inputs.criteria.limits.seconds);
        limit - self.reading_time.min(limit / 2)
    }

    pub(crate) fn deadline(&self, progress: &Arc<dyn Progress>) -> Arc<Deadline> {
        Arc::new(Deadline::new(progress.clone(), self.time_to_search()))
    }

    pub(super) fn problem(&self, deadline: &Arc<Deadline>) -> Problem {
        Problem::new(&self.game, &self.inputs.criteria, &self.liveness, deadline)
    }

    pub(super) fn search_with(
        &self,
        problem: Problem,
        explorer: &CheckExplorer,
        engine: EngineKind,
        need: Need,
    ) -> Search {
        let search = Search::run(problem, explorer, engine, need);
        if let Some(explored) = search.listed() {
            self.explorations
                .set(explored.space.explorations().cloned().collect());
        }
        search
    }

    /// Runs `work` unless the game has an error. Also gives all errors and warnings, with those
    /// that `work` adds.
    pub(crate) fn unless_broken<T>(
        &self,
        engine: &dyn Engine,
        work: impl FnOnce(&mut Vec<Diagnostic>) -> Result<T>,
    ) -> (Option<T>, Vec<Diagnostic>) {
        let mut diagnostics = self.diagnostics.clone();
        diagnostics.extend(analysis::errors(&self.game, engine, &self.inputs.criteria));
        let mut result = None;
        if !diagnostics.iter().any(Diagnostic::is_error) {
            match work(&mut diagnostics) {
                Ok(value) => result = Some(value),
                Err(error) => diagnostics.push(error),
            }
        }
        self.inputs.sort(&mut diagnostics);
        (result, diagnostics)
    }

    /// The game's warnings, or all of its diagnostics if one of them is an error.
    pub(crate) fn warnings(&self) -> std::result::Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(self.diagnostics.clone());
        }
        Ok(self.diagnostics.clone())
    }
}
