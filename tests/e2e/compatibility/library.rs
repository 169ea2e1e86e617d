//! A program that uses every public item of release 0.1.0. If it needs an edit to compile, the
//! library has broken its promise. The types are written out, so that a change of one is caught.

use std::error::Error;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use advgen::{BuildOptions, Diagnostic, Progress, Project, Report, Severity, Stage};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::fixtures::RELEASE_0_1_0;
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

/// This implements only one method of `Progress`, so the other two must keep their defaults.
struct Cancelling;

impl Progress for Cancelling {
    fn is_cancelled(&self) -> bool {
        true
    }
}

#[derive(Default)]
struct Recorder {
    stages: Mutex<Vec<Stage>>,
    work: AtomicU64,
}

impl Progress for Recorder {
    fn begin(&self, stage: Stage, _total: Option<u64>) {
        self.stages.lock().unwrap().push(stage);
    }

    fn advance(&self, amount: u64) {
        self.work.fetch_add(amount, Ordering::Relaxed);
    }
}

const TWO_STATES: &str = r#"(hall () ("Out" (go yard) (say "Oof."))) (yard ())"#;

#[test]
fn a_build_takes_every_option_and_fills_its_report() {
    let game = Game::new(TWO_STATES);
    let mut options = BuildOptions::default();
    options.out = Some(game.path("elsewhere"));
    options.no_prune = true;
    options.dry_run = false;
    options.verify = true;
    options.explain = true;
    let mut project = Project::find(game.root()).unwrap();
    let report = project.build(&options, Arc::new(()));

    assert!(report.is_ok());
    assert_eq!(report.levels, 1_u64);
    assert_eq!(report.levels_explored, 1_u64);
    assert_eq!(report.states, 2_u64);
    assert_eq!(report.pages, 3_u64);
    assert_eq!(report.rendered, 3_u64);
    assert_eq!(report.written, 3_u64);
    assert_eq!(report.removed, 0_u64);
    assert_eq!(report.files_written, 2_u64);
    assert_eq!(report.files_removed, 0_u64);

    let out: Option<PathBuf> = report.out;
    assert!(out.unwrap().ends_with("elsewhere"));
    assert!(game.path("elsewhere/index.html").exists());
    let diagnostics: Vec<Diagnostic> = report.diagnostics;
    assert_eq!(diagnostics.len(), 0);
    let explanation: Vec<String> = report.explanation;
    assert_eq!(explanation.len(), 1);
}

#[test]
fn a_build_reports_its_stages_in_order_and_its_work() {
    let game = Game::new(TWO_STATES);
    let recorder = Arc::new(Recorder::default());
    let mut options = BuildOptions::default();
    options.verify = true;
    let mut project = Project::find(game.root()).unwrap();
    let report = project.build(&options, recorder.clone());

    let stages = recorder.stages.lock().unwrap();
    for stage in [Stage::Parsing, Stage::Exploring, Stage::Writing] {
        assert!(stages.contains(&stage), "no {stage:?} in {stages:?}");
    }
    let ranks = stages
        .iter()
        .filter_map(|stage| STAGES.iter().position(|known| known == stage));
    assert!(ranks.is_sorted(), "{stages:?}");
    assert!(recorder.work.load(Ordering::Relaxed) >= report.pages);
}

#[test]
fn diagnostics_have_a_severity_and_a_place_and_can_be_stored() {
    let no_project = Project::find(Game::blank().root()).unwrap_err();
    assert_eq!(no_project.severity(), Severity::Error);

    let game = Game::new("(hall ())\n(attic () (\"Up\" (go roof)))");
    let mut project = Project::find(game.root()).unwrap();
    let report = project.build(&BuildOptions::default(), Arc::new(()));
    let [warning] = &report.diagnostics[..] else {
        panic!("{report:?}")
    };
    assert_eq!(warning.severity(), Severity::Warning);
    let shown = warning.to_string();
    assert!(shown.starts_with("levels/game.adv:2:21: "), "{shown}");

    assert_eq!(json!(Severity::Error), "error");
    assert_eq!(json!(Severity::Warning), "warning");
    let stored = serde_json::to_string(warning).unwrap();
    let loaded: Diagnostic = serde_json::from_str(&stored).unwrap();
    assert_eq!(&loaded, warning);
}

#[test]
fn a_cancelled_build_fails_before_it_makes_a_site() {
    let game = RELEASE_0_1_0.deployed_game();
    let report = Project::find(game.root())
        .unwrap()
        .build(&BuildOptions::default(), Arc::new(Cancelling));
    assert!(!report.is_ok(), "{report:?}");
    assert!(!game.path("site").exists());
}

/// Reading a block map waits for rayon's workers inside a query, which is when a worker could pick
/// up another project's query.
#[test]
fn several_projects_can_build_at_once_in_one_process() {
    let squares = "2 ".repeat(64);
    let level = format!("(define-map (name \"Field\") (dimensions 8 8) (layer {squares}))");
    let build_again_and_again = || {
        let game = Game::new("");
        let mut project = Project::find(game.root()).unwrap();
        for edit in 0..100 {
            // A link with no vertex round it is an error, so nothing is explored or drawn.
            game.write("levels/game.adv", format!("{level} (go hall{edit})"));
            let report = project.build(&BuildOptions::default(), Arc::new(()));
            assert!(!report.is_ok(), "{report:?}");
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(build_again_and_again);
        }
    });
}
