//! Puts one set of questions to an engine, and keeps its answers and its routes for the next time.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::exploring::count_searched;
use super::{Checker, Inputs};
use crate::build::queries::CheckExplorer;
use crate::output::site::{load_sealed, save_sealed};
use crate::support::diagnostic::Diagnostic;
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::support::progress::Deadline;
use crate::verify::analysis::{
    self, Answers, Depth, Engine, EngineKind, Extent, Need, Outline, Recorded, Verdict,
};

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

#[derive(Clone, Copy)]
pub(super) enum Topic {
    Game(Depth),
    /// The checker's game is the version that has the assertions.
    Assertions,
}

impl Topic {
    fn answers_file(self) -> &'static str {
        match self {
            Self::Game(_) => "answers",
            Self::Assertions => "assertion-answers",
        }
    }

    fn routes_file(self) -> &'static str {
        match self {
            Self::Game(_) => "routes",
            Self::Assertions => "assertion-routes",
        }
    }
}

/// What the engine told the last inquiry.
#[derive(Serialize, Deserialize)]
struct AnswersFile {
    /// The digest of all that the answers depend on.
    key: Digest,
    extent: Extent,
    answers: Answers,
}

/// The result of putting the questions.
struct Examination {
    verdict: Option<Verdict>,
    diagnostics: Vec<Diagnostic>,
    is_proved: bool,
    answers: Answers,
}

pub(super) struct Inquiry<'c> {
    checker: &'c Checker,
    engine: EngineKind,
    topic: Topic,
    outline: Outline<'c>,
    /// The digest of all that the answers depend on.
    key: Digest,
}

impl<'c> Inquiry<'c> {
    pub(super) fn new(checker: &'c Checker, engine: EngineKind, topic: Topic) -> Self {
        let outline = Outline::new(&checker.game);
        let Inputs {
            criteria,
            setup,
            naming,
            ..
        } = &*checker.inputs;
        let endings = criteria.endings_in(&checker.game);
        let settings = Digest::of_stored(&(engine, criteria.limits, endings.wins, endings.losses));
        let key = (
            outline.digest(),
            settings,
            (setup.pruning, &setup.kept),
            naming,
        )
            .fingerprint();
        Self {
            checker,
            engine,
            topic,
            outline,
            key,
        }
    }

    /// Answers without a search, if the cache in `home` has the answers for this very logic.
    pub(super) fn recall(&self, home: &Path) -> Option<Checked> {
        let file: AnswersFile = load_sealed(&home.join(self.topic.answers_file()))?;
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

    /// Searches the game, and leaves the answers in `home` for [`Self::recall`].
    pub(super) fn run(&self, home: Option<&Path>, deadline: &Arc<Deadline>) -> Checked {
        let checker = self.checker;
        let routes_file = home.map(|home| home.join(self.topic.routes_file()));
        let kept_routes = routes_file.as_deref().and_then(load_sealed);
        let problem = checker.problem(deadline);
        let problem = problem.with_kept_routes(kept_routes.unwrap_or_default());
        let need = match self.topic {
            Topic::Game(_) => Need::Findings,
            Topic::Assertions => Need::Answers,
        };
        let explorer = CheckExplorer::new(&checker.explorations);
        let search = checker.search_with(problem, &explorer, self.engine, need);

        let inputs = &checker.inputs;
        let explored = search.explored().filter(|_| need == Need::Findings);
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
        let examination = examination.expect("an engine answers every question");
        // A cache that cannot be written costs only time.
        if let Some(file) = routes_file
            && let Some(routes) = search.routes_to_keep()
        {
            save_sealed(&file, &routes).ok();
        }

        let searched = explorer.into_searched();
        let listed = search.listed();
        let mut checked = Checked {
            verdict: examination.verdict,
            diagnostics: examination.diagnostics,
            extent: search.extent(),
            is_proved: examination.is_proved,
            has_searched: true,
            levels_explored: listed.map_or(0, |listed| count_searched(&listed.space, &searched)),
        };
        match pages {
            Ok(pages) => checked.extent.pages = pages.or(checked.extent.pages),
            Err(error) => {
                checked.verdict = None;
                checked.diagnostics.push(error);
                return checked;
            }
        }
        // With more time, or less to do besides, another search may get further.
        if let Some(home) = home
            && !deadline.has_cancelled()
        {
            let file = AnswersFile {
                key: self.key,
                extent: checked.extent.clone(),
                answers: examination.answers,
            };
            save_sealed(&home.join(self.topic.answers_file()), &file).ok();
        }
        checked
    }

    /// Gives `None` if `engine` has left a question unanswered.
    fn examine(&self, engine: Recorded<'_>) -> Option<Examination> {
        let game = &self.checker.game;
        let criteria = &self.checker.inputs.criteria;
        let (verdict, diagnostics) = match self.topic {
            Topic::Game(depth) => self.checker.unless_broken(&engine, |diagnostics| {
                let mut verdict = analysis::check(game, &engine, criteria, depth);
                // A finding has a route, and so says more than a warning from the text alone.
                diagnostics
                    .retain(|warning| !verdict.findings.iter().any(|it| it.repeats(warning)));
                diagnostics.append(&mut verdict.findings);
                Ok(verdict)
            }),
            Topic::Assertions => {
                let mut verdict = analysis::check_assertions(game, &engine, criteria);
                let findings = std::mem::take(&mut verdict.findings);
                (Some(verdict), findings)
            }
        };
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
