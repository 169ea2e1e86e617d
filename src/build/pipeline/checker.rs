//! Searches a game of any size for the commands that write no page, and keeps the answers of a check.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::compile::read;
use super::{Inputs, Report};
use crate::build::queries::Compiler;
use crate::front::Game;
use crate::output::site::{load_sealed, save_sealed};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::support::progress::Progress;
use crate::verify::analysis::{
    self, Answers, Depth, Engine, EngineKind, Extent, Need, Outline, Recorded, Search, Verdict,
};

const RECORD_FILE: &str = "answers";

/// A game that has been read, and is worth searching.
pub(crate) struct Checker {
    pub(crate) game: Arc<Game>,
    pub(crate) inputs: Inputs,
    /// These needed no search. There may be errors among them, if a search can tell of more.
    diagnostics: Vec<Diagnostic>,
}

pub(crate) struct Checked {
    /// A game with an error has no verdict. Its findings have been moved into `diagnostics`.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) extent: Extent,
    /// This is false if the cache had all the answers.
    pub(crate) has_searched: bool,
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// The digest of all that the answers depend on.
    key: Digest,
    extent: Extent,
    answers: Answers,
}

impl Checker {
    pub(crate) fn new(
        compiler: &mut Compiler,
        inputs: Inputs,
    ) -> std::result::Result<Self, Vec<Diagnostic>> {
        let mut report = Report::default();
        let game = read(compiler, &inputs, &mut report);
        inputs.sort(&mut report.diagnostics);
        match report.is_ok() || !game.unresolved.is_empty() {
            true => Ok(Self {
                game,
                inputs,
                diagnostics: report.diagnostics,
            }),
            false => Err(report.diagnostics),
        }
    }

    pub(crate) fn search(
        &self,
        engine: EngineKind,
        need: Need,
        progress: &Arc<dyn Progress>,
    ) -> Search {
        Search::run(
            &self.game,
            &self.inputs.criteria,
            (engine, self.inputs.setup.pruning),
            need,
            progress,
        )
    }

    /// Runs `work` unless the game has an error. Also gives all errors and warnings, with those that `work` adds.
    pub(crate) fn unless_broken<T>(
        &self,
        engine: &dyn Engine,
        work: impl FnOnce(&mut Vec<Diagnostic>) -> Result<T>,
    ) -> (Option<T>, Vec<Diagnostic>) {
        let mut diagnostics = self.diagnostics.clone();
        diagnostics.extend(analysis::errors(&self.game, engine, &self.inputs.criteria));
        let result =
            (!diagnostics.iter().any(Diagnostic::is_error)).then(|| work(&mut diagnostics));
        let result = result.and_then(|result| result.map_err(|error| diagnostics.push(error)).ok());
        self.inputs.sort(&mut diagnostics);
        (result, diagnostics)
    }

    /// Answers from the cache in `home` if it can, and otherwise leaves its answers there.
    pub(crate) fn check(
        &self,
        engine: EngineKind,
        depth: Depth,
        home: Option<&Path>,
        progress: &Arc<dyn Progress>,
    ) -> Checked {
        let (
            Inputs {
                criteria,
                setup,
                naming,
                ..
            },
            outline,
        ) = (&self.inputs, Outline::new(&self.game));
        let endings = criteria.endings_in(&self.game);
        let settings = Digest::of_stored(&(engine, criteria.limits, endings.wins, endings.losses));
        let key = (
            outline.digest(),
            settings,
            (setup.pruning, &setup.kept),
            naming,
        )
            .fingerprint();
        let examine = |engine: Option<&dyn Engine>, answers: Answers| {
            let recorded = Recorded::new(&outline, answers, engine);
            let (verdict, diagnostics) = self.unless_broken(&recorded, |diagnostics| {
                let mut verdict = analysis::check(&self.game, &recorded, criteria, depth);
                diagnostics.append(&mut verdict.findings);
                Ok(verdict)
            });
            recorded
                .finish()
                .map(|answers| (verdict, diagnostics, answers))
        };

        let path = home.map(|home| home.join(RECORD_FILE));
        if let Some(Record {
            extent, answers, ..
        }) = path
            .as_deref()
            .and_then(load_sealed::<Record>)
            .filter(|it| it.key == key)
            && let Some((verdict, diagnostics, _)) = examine(None, answers)
        {
            return Checked {
                verdict,
                diagnostics,
                extent,
                has_searched: false,
            };
        }
        let search = self.search(engine, Need::Findings, progress);
        let examined = search.ask(|engine| examine(Some(engine), Answers::default()));
        let (mut verdict, mut diagnostics, answers) =
            examined.expect("an engine answers every question");
        let extent = self.inputs.extent(&search).inspect(|extent| {
            // A cache that cannot be written costs only time.
            path.and_then(|path| {
                save_sealed(
                    &path,
                    &Record {
                        key,
                        extent: extent.clone(),
                        answers,
                    },
                )
                .ok()
            });
        });
        let extent = extent.unwrap_or_else(|error| {
            verdict = None;
            diagnostics.push(error);
            search.extent()
        });
        Checked {
            verdict,
            diagnostics,
            extent,
            has_searched: true,
        }
    }
}
