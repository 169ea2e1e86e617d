//! A program that uses every public item of the release. If it needs an edit to compile, the
//! library has broken its promise.

use std::error::Error;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use advgen::{BuildOptions, Diagnostic, Progress, Project, Report, Severity, Stage};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::released_game;
use crate::support::Game;

const _: fn() -> ExitCode = advgen::run_command_line;
const _: fn(&Path) -> Result<Project, Diagnostic> = Project::find;
const _: fn(&mut Project, &BuildOptions, Arc<dyn Progress>) -> Report = Project::build;
const _: fn(&Report) -> bool = Report::is_ok;
const _: fn(&Diagnostic) -> Severity = Diagnostic::severity;

/// A build goes through its stages in this order.
const STAGES: [Stage; 8] = [
    Stage::Waiting,
    Stage::Parsing,
    Stage::Exploring,
    Stage::Analysing,
    Stage::Comparing,
    Stage::Writing,
    Stage::Finishing,
    Stage::Uploading,
];

// Programs rely on the traits of a type too, and on those that the compiler infers.
const _: () = {
    const fn is_project<T: Debug + Send + Unpin>() {}
    const fn is_record<T: Clone + Debug + Default + Send + Sync + Unpin>() {}
    const fn is_enum<T: Copy + Debug + Eq + Send + Sync + Unpin>() {}
    const fn is_error<T: Clone + Eq + Error + Send + Sync + Unpin + 'static>() {}
    const fn is_serializable<T: Serialize + DeserializeOwned>() {}
    const fn is_progress<T: Progress + Send + Sync + ?Sized>() {}
    is_project::<Project>();
    is_record::<BuildOptions>();
    is_record::<Report>();
    is_enum::<Severity>();
    is_enum::<Stage>();
    is_error::<Diagnostic>();
    is_serializable::<Diagnostic>();
    is_serializable::<Severity>();
    is_progress::<()>();
    is_progress::<dyn Progress>();
};

/// It implements only one method, so the other two must keep their defaults.
struct Cancelling;

impl Progress for Cancelling {
    fn is_cancelled(&self) -> bool {
        true
    }
}

#[derive(Default)]
struct Recorder {
    stages: Mutex<Vec<(Stage, Option<u64>)>>,
    work: AtomicU64,
}

impl Progress for Recorder {
    fn begin(&self, stage: Stage, total: Option<u64>) {
        self.stages.lock().unwrap().push((stage, total));
    }

    fn advance(&self, amount: u64) {
        self.work.fetch_add(amount, Ordering::Relaxed);
    }
}

#[test]
fn a_build_takes_every_option_and_fills_its_report() {
    let game = Game::new(r#"(hall () ("Out" (go yard) (say "Oof."))) (yard ())"#);
    let (mut options, recorder) = (BuildOptions::default(), Arc::new(Recorder::default()));
    options.out = Some(game.path("elsewhere"));
    (
        options.no_prune,
        options.dry_run,
        options.verify,
        options.explain,
    ) = (true, false, true, true);
    let report = Project::find(game.root())
        .unwrap()
        .build(&options, recorder.clone());

    let Report {
        levels,
        levels_explored,
        states,
        pages,
        rendered,
        written,
        removed,
        ..
    } = report;
    let counts: [u64; 7] = [
        levels,
        levels_explored,
        states,
        pages,
        rendered,
        written,
        removed,
    ];
    let files: [u64; 2] = [report.files_written, report.files_removed];
    assert_eq!(
        (report.is_ok(), counts, files),
        (true, [1, 1, 2, 3, 3, 3, 0], [2, 0])
    );
    let (out, diagnostics, explanation): (Option<PathBuf>, Vec<Diagnostic>, Vec<String>) =
        (report.out, report.diagnostics, report.explanation);
    assert!(out.unwrap().ends_with("elsewhere") && game.path("elsewhere/index.html").exists());
    assert_eq!((diagnostics.len(), explanation.len()), (0, 1));

    let stages = Vec::from_iter(
        recorder
            .stages
            .lock()
            .unwrap()
            .iter()
            .map(|&(stage, _)| stage),
    );
    assert!(
        [Stage::Parsing, Stage::Exploring, Stage::Writing]
            .iter()
            .all(|stage| stages.contains(stage))
    );
    assert!(
        stages
            .iter()
            .filter_map(|stage| STAGES.iter().position(|known| known == stage))
            .is_sorted()
    );
    assert!(recorder.work.load(Ordering::Relaxed) >= pages);
}

#[test]
fn diagnostics_have_a_severity_and_a_place_and_can_be_stored() {
    assert_eq!(
        Project::find(Game::blank().root()).unwrap_err().severity(),
        Severity::Error
    );
    let game = Game::new("(hall ())\n(attic () (\"Up\" (go roof)))");
    let report = Project::find(game.root())
        .unwrap()
        .build(&BuildOptions::default(), Arc::new(()));
    let [warning] = &report.diagnostics[..] else {
        panic!("{report:?}")
    };
    assert_eq!(warning.severity(), Severity::Warning);
    assert!(
        warning.to_string().starts_with("levels/game.adv:2:21: "),
        "{warning}"
    );
    assert_eq!(
        serde_json::json!([Severity::Error, Severity::Warning]),
        serde_json::json!(["error", "warning"])
    );
    let stored = serde_json::to_string(warning).unwrap();
    assert_eq!(
        &serde_json::from_str::<Diagnostic>(&stored).unwrap(),
        warning
    );
}

#[test]
fn a_cancelled_build_fails_before_it_makes_a_site() {
    let game = released_game();
    let report = Project::find(game.root())
        .unwrap()
        .build(&BuildOptions::default(), Arc::new(Cancelling));
    assert!(!report.is_ok() && !game.path("site").exists(), "{report:?}");
}
