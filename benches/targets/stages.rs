//! Parsing, exploring and rendering, each timed alone in a dry run.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use advgen::{BuildOptions, Progress, Project, Stage};

use crate::bench::{RUNS, Workload, duration};
use crate::measure::median;
use crate::workloads;

#[derive(Default)]
struct Stopwatch(Mutex<Vec<(Stage, Instant)>>);

impl Progress for Stopwatch {
    fn begin(&self, stage: Stage, _: Option<u64>) {
        self.0
            .lock()
            .expect("no thread panicked")
            .push((stage, Instant::now()));
    }
}

impl Stopwatch {
    fn seconds(&self, stage: Stage) -> f64 {
        let marks = self.0.lock().expect("no thread panicked");
        marks
            .windows(2)
            .filter(|pair| pair[0].0 == stage)
            .map(|pair| (pair[1].1 - pair[0].1).as_secs_f64())
            .sum()
    }
}

pub(crate) fn table() {
    println!("\n| Workload | Parse | Explore | Name pages | Render |\n|---|---|---|---|---|");
    let mut options = BuildOptions::default();
    options.dry_run = true;
    for (name, levels) in [
        ("campaign 20", workloads::campaign(20)),
        ("hub 13", workloads::hub(13)),
        ("shuttle 50,000", workloads::shuttle(50_000)),
    ] {
        let workload = Workload::new(levels);
        let runs = [(); RUNS].map(|()| {
            let stopwatch = Arc::new(Stopwatch::default());
            let report = Project::find(workload.root())
                .expect("it is a project")
                .build(&options, stopwatch.clone());
            assert!(report.is_ok(), "{report:?}");
            stopwatch
        });
        let stages = [
            Stage::Parsing,
            Stage::Exploring,
            Stage::Comparing,
            Stage::Writing,
        ];
        let cells = stages.map(|stage| duration(median(runs.iter().map(|run| run.seconds(stage)))));
        println!("| {name} | {} |", cells.join(" | "));
    }
}
