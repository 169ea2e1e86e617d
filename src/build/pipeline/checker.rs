//! Searches a game of any size for the commands that write no page, and keeps a check's answers.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Inputs;
use super::exploring::count_searched;
use super::reading::read;
use crate::build::queries::{CheckExplorer, Compiler, Explorations};
use crate::front::Game;
use crate::output::site::{load_sealed, save_sealed};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::support::progress::{Deadline, Progress};
use crate::verify::analysis::{
    self, Answers, Depth, Engine, EngineKind, Extent, Need, Outline, Problem, Recorded, Search, Verdict,
};
use crate::verify::explore::Liveness;

const ANSWERS_FILE: &str = "answers";
const ROUTES_FILE: &str = "routes";

/// A game that has been read, and is worth searching. It can be sent to another thread.
pub(crate) struct Checker {
    pub(crate) game: Arc<Game>,
    pub(crate) inputs: Arc<Inputs>,
    pub(super) liveness: Arc<Liveness>,
    /// A search starts from these, which builds share, and leaves its own in their place.
    pub(crate) explorations: Explorations,
    /// These needed no search. There may be errors among them, if a search can tell of more.
    diagnostics: Vec<Diagnostic>,
}

pub(crate) struct Checked {
    /// A game with an error has no verdict. Its findings have been moved into `diagnostics`.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) extent: Extent,
    /// Whether every question that was asked has been decided.
    pub(crate) is_proved: bool,
    /// This is false if the cache had all the answers.
    pub(crate) has_searched: bool,
    /// The levels whose states were listed afresh.
    pub(crate) levels_explored: u64,
}

/// What the engine told the last check.
#[derive(Serialize, Deserialize)]
struct AnswersFile {
    /// The digest of all that the answers depend on.
    key: Digest,
    extent: Extent,
    answers: Answers,
}

/// The result of putting a check's questions.
struct Examination {
    verdict: Option<Verdict>,
    diagnostics: Vec<Diagnostic>,
    is_proved: bool,
    answers: Answers,
}

impl Checker {
    pub(crate) fn new(
        compiler: &mut Compiler,
        inputs: Arc<Inputs>,
    ) -> std::result::Result<Self, Vec<Diagnostic>> {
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
        })
    }

    pub(crate) fn search(
        &self,
        engine: EngineKind,
        need: Need,
        progress: &Arc<dyn Progress>,
    ) -> Search {
        let explorer = CheckExplorer::new(&self.explorations);
        self.search_with(self.problem(&self.deadline(progress)), &explorer, engine, need)
    }

    fn deadline(&self, progress: &Arc<dyn Progress>) -> Arc<Deadline> {
        let seconds = self.inputs.criteria.limits.seconds;
        Arc::new(Deadline::new(progress.clone(), seconds))
    }

    fn problem(&self, deadline: &Arc<Deadline>) -> Problem {
        Problem::new(&self.game, &self.inputs.criteria, &self.liveness, deadline)
    }

    fn search_with(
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

    pub(crate) fn prepare(&self, engine: EngineKind, depth: Depth) -> Check<'_> {
        let outline = Outline::new(&self.game);
        Check {
            checker: self,
            engine,
            depth,
            key: self.answers_key(&outline, engine),
            outline,
        }
    }

    fn answers_key(&self, outline: &Outline<'_>, engine: EngineKind) -> Digest {
        let Inputs {
            criteria,
            setup,
            naming,
            ..
        } = &*self.inputs;
        let endings = criteria.endings_in(&self.game);
        let settings = Digest::of_stored(&(engine, criteria.limits, endings.wins, endings.losses));
        (
            outline.digest(),
            settings,
            (setup.pruning, &setup.kept),
            naming,
        )
            .fingerprint()
    }
}

/// One check of a game, which the cache or a search may answer.
pub(crate) struct Check<'c> {
    checker: &'c Checker,
    engine: EngineKind,
    depth: Depth,
    outline: Outline<'c>,
    /// The digest of all that the answers depend on.
    key: Digest,
}

impl Check<'_> {
    /// Checks without a search, if the cache in `home` has the answers for this very logic.
    pub(crate) fn recall(&self, home: &Path) -> Option<Checked> {
        let file: AnswersFile = load_sealed(&home.join(ANSWERS_FILE))?;
        if file.key != self.key {
            return None;
        }
        let examination = self.examine(Recorded::new(&self.outline, file.answers, None))?;
        Some(Checked {
            verdict: examination.verdict,
            diagnostics: examination.diagnostics,
            extent: file.extent,
            is_proved: examination.is_proved,
            has_searched: false,
            levels_explored: 0,
        })
    }

    /// Searches and checks the game, and leaves the answers in `home` for [`Self::recall`].
    pub(crate) fn run(&self, home: Option<&Path>, progress: &Arc<dyn Progress>) -> Checked {
        let explorer = CheckExplorer::new(&self.checker.explorations);
        let deadline = self.checker.deadline(progress);
        let kept_routes = home.and_then(|home| load_sealed(&home.join(ROUTES_FILE)));
        let problem = self.checker.problem(&deadline);
        let problem = problem.with_kept_routes(kept_routes.unwrap_or_default());
        let search = self
            .checker
            .search_with(problem, &explorer, self.engine, Need::Findings);
        let searched = explorer.into_searched();
        let inputs = &self.checker.inputs;
        let explored = search.explored();
        let mut pages = Ok(None);
        // The examination mostly runs on one core, so another counts the pages meanwhile.
        let examination = rayon::in_place_scope(|scope| {
            scope.spawn(|_| pages = inputs.page_count_if_known(explored));
            search.ask(|engine| {
                self.examine(Recorded::new(
                    &self.outline,
                    Answers::default(),
                    Some(engine),
                ))
            })
        });
        let Examination {
            mut verdict,
            mut diagnostics,
            is_proved,
            answers,
        } = examination.expect("an engine answers every question");
        if let Some(home) = home
            && let Some(routes) = search.routes_to_keep()
        {
            save_sealed(&home.join(ROUTES_FILE), &routes).ok();
        }

        let extent = match pages {
            Ok(pages) => {
                let mut extent = search.extent();
                extent.pages = pages.or(extent.pages);
                // With more time, or less to do besides, another search may get further.
                if let Some(home) = home
                    && !deadline.has_cancelled()
                {
                    let file = AnswersFile {
                        key: self.key,
                        extent: extent.clone(),
                        answers,
                    };
                    // A cache that cannot be written costs only time.
                    save_sealed(&home.join(ANSWERS_FILE), &file).ok();
                }
                extent
            }
            Err(error) => {
                verdict = None;
                diagnostics.push(error);
                search.extent()
            }
        };
        let levels_explored = search
            .listed()
            .map_or(0, |listed| count_searched(&listed.space, &searched));
        Checked {
            verdict,
            diagnostics,
            extent,
            is_proved,
            has_searched: true,
            levels_explored,
        }
    }

    /// Gives `None` if `engine` has left a question unanswered.
    fn examine(&self, engine: Recorded<'_>) -> Option<Examination> {
        let (verdict, diagnostics) = self.checker.unless_broken(&engine, |diagnostics| {
            let mut verdict = analysis::check(
                &self.checker.game,
                &engine,
                &self.checker.inputs.criteria,
                self.depth,
            );
            diagnostics.append(&mut verdict.findings);
            Ok(verdict)
        });
        let is_proved = match &verdict {
            Some(verdict) => verdict.undecided.is_empty(),
            None => engine.cutoff().is_none(),
        };
        Some(Examination {
            verdict,
            diagnostics,
            is_proved,
            answers: engine.finish()?,
        })
    }
}
