//! What the server knows of one game, and what it has told the editor of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{PublishDiagnosticsParams, TextDocumentContentChangeEvent};
use tempfile::TempDir;

use super::client::Client;
use super::documents::Documents;
use super::problems::{Problem, problems_of};
use super::worker::Worker;
use crate::build::pipeline::Checked;
use crate::build::project::{Home, OpenGame, Snapshot};
use crate::build::queries::Notation;
use crate::front::names::NameIndex;
use crate::support::diagnostic::Diagnostic;
use crate::support::progress::CancelGuard;
use crate::verify::analysis::{Depth, EngineKind};

type ProblemsByPath = BTreeMap<PathBuf, Vec<Problem>>;

pub(super) struct Workspace {
    home: Home,
    pub(super) game: OpenGame,
    /// A game whose settings or files cannot be read has none.
    pub(super) snapshot: Option<Snapshot>,
    /// This is made on the first request after each edit.
    pub(super) index: Option<NameIndex>,
    pub(super) phase: Phase,
    /// What reading the game has found.
    errors: ProblemsByPath,
    /// What the last proof has found. These stay until the next one ends, so that they do not blink.
    findings: ProblemsByPath,
    published: ProblemsByPath,
    /// Each proof leaves its answers and its routes here for the next. The project's own cache is
    /// for the files as they are saved.
    cache: Option<Arc<TempDir>>,
    /// Once only the backward engine has proved the game, the others are not tried first again.
    engine: EngineKind,
}

pub(super) enum Phase {
    Edited,
    /// The errors are told, and the proof waits for a pause in the typing.
    Read,
    Proving {
        number: u64,
        _search: CancelGuard,
    },
    Done,
}

impl Workspace {
    pub(super) fn new(home: Home) -> Self {
        Self {
            game: OpenGame::new(home.clone()),
            home,
            snapshot: None,
            index: None,
            phase: Phase::Edited,
            errors: BTreeMap::new(),
            findings: BTreeMap::new(),
            published: BTreeMap::new(),
            cache: TempDir::new().ok().map(Arc::new),
            engine: EngineKind::Auto,
        }
    }

    /// Moves the findings of a file along with its text.
    pub(super) fn follow_changes(
        &mut self,
        path: &Path,
        changes: &[TextDocumentContentChangeEvent],
    ) {
        let Some(findings) = self.findings.get_mut(path) else {
            return;
        };
        for change in changes {
            let outlasts = |it: &mut Problem| {
                change
                    .range
                    .is_some_and(|range| it.outlasts(range, &change.text))
            };
            findings.retain_mut(outlasts);
        }
    }

    /// Reads the game if it has been edited, and tells the editor of its errors.
    pub(super) fn refresh(&mut self, documents: &Documents, client: &Client) {
        if !matches!(self.phase, Phase::Edited) {
            return;
        }
        self.index = None;
        let diagnostics = match self.game.read(&documents.unsaved) {
            Ok(snapshot) => self.snapshot.insert(snapshot).diagnostics(),
            Err(errors) => {
                self.snapshot = None;
                errors
            }
        };
        self.errors = self.locate(&diagnostics, documents);
        self.phase = Phase::Read;
        self.publish(documents, client, true);
    }

    /// Starts a search, unless the game is too broken for one. `report` gets its result, or `None`
    /// if it was cancelled.
    pub(super) fn prove(
        &mut self,
        number: u64,
        worker: &Worker,
        report: impl FnOnce(Option<Checked>) + Send + 'static,
    ) {
        let Some(checker) = self.snapshot.as_ref().and_then(|it| self.game.checker(it)) else {
            self.phase = Phase::Done;
            return;
        };
        let cache = self.cache.clone();
        let engine = self.engine;
        let search = worker.run(move |progress| {
            if progress.is_cancelled() {
                return report(None);
            }
            let home = cache.as_deref().map(TempDir::path);
            let check = checker.prepare(engine, Depth::Findings);
            let deadline = checker.deadline(&progress);
            let recalled = home.and_then(|home| check.recall_game(home));
            let checked = recalled.unwrap_or_else(|| check.search_game(home, &deadline));
            let checked = check.finish(checked, home, &deadline);
            report((!progress.is_cancelled()).then_some(checked));
        });
        self.phase = Phase::Proving {
            number,
            _search: search,
        };
    }

    pub(super) fn awaits(&self, proof: u64) -> bool {
        matches!(self.phase, Phase::Proving { number, .. } if number == proof)
    }

    pub(super) fn accept(&mut self, checked: Checked, documents: &Documents, client: &Client) {
        let was_forced = self.engine == EngineKind::Backward;
        let is_backward = checked.is_proved && checked.extent.engine == EngineKind::Backward;
        self.engine = if is_backward {
            EngineKind::Backward
        } else {
            EngineKind::Auto
        };
        if was_forced && !checked.is_proved {
            self.phase = Phase::Read;
            return;
        }

        let mut found = checked.diagnostics;
        if let Some(snapshot) = &self.snapshot {
            found.retain(|it| !snapshot.reading.diagnostics.contains(it));
        }
        self.findings = self.locate(&found, documents);
        self.phase = Phase::Done;
        self.publish(documents, client, false);
    }

    /// Takes back all that the editor has been told.
    pub(super) fn withdraw(mut self, documents: &Documents, client: &Client) {
        self.errors.clear();
        self.findings.clear();
        self.publish(documents, client, false);
    }

    pub(super) fn problems_in(&self, path: &Path) -> &[Problem] {
        self.published.get(path).map_or(&[], Vec::as_slice)
    }

    /// What is about no one file is shown in a file that is open.
    fn locate(&self, diagnostics: &[Diagnostic], documents: &Documents) -> ProblemsByPath {
        let setup = self.snapshot.as_ref().map(|it| &it.inputs.setup);
        let notation = setup.map_or(Notation::Levels, |setup| setup.notation);
        let text_of = |name: &str| self.game.text_of(name, &documents.unsaved).ok();
        let mut by_path = ProblemsByPath::new();
        for (name, problems) in problems_of(diagnostics, notation, text_of) {
            let path = match name {
                Some(name) => Some(self.game.path_of(&name)),
                None => documents.paths_in(&self.home).next().map(Path::to_owned),
            };
            if let Some(path) = path {
                by_path.entry(path).or_default().extend(problems);
            }
        }
        by_path
    }

    /// Tells of each file whose problems have changed. After an edit it tells of each open file too,
    /// since an editor moves its own marks as the text moves.
    fn publish(&mut self, documents: &Documents, client: &Client, is_after_edit: bool) {
        let mut current = self.findings.clone();
        for (path, errors) in &self.errors {
            let problems = current.entry(path.clone()).or_default();
            // A finding has a route, and so says more than a warning from the text alone.
            let mut news = errors.clone();
            news.retain(|error| !problems.iter().any(|finding| finding.repeats(error)));
            problems.extend(news);
        }
        let open = documents.paths_in(&self.home).map(Path::to_owned);
        for path in self.published.keys().cloned().chain(open) {
            current.entry(path).or_default();
        }

        for (path, problems) in &current {
            let version = documents.version_of(path);
            let is_news =
                self.problems_in(path) != problems || (is_after_edit && version.is_some());
            if is_news && let Some(uri) = documents.uri_of(path) {
                client.notify::<PublishDiagnostics>(PublishDiagnosticsParams {
                    uri,
                    diagnostics: problems.iter().map(|it| it.shown.clone()).collect(),
                    version,
                });
            }
        }
        self.published = current;
    }
}
