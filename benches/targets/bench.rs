//! A workload on disk, and the table that its figures go in.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::measure::{Run, run};
use crate::workloads::Levels;

pub(crate) const ADVGEN: &str = env!("CARGO_BIN_EXE_advgen");
/// Each figure is the median of this many runs.
pub(crate) const RUNS: usize = 3;

pub(crate) fn scratch_folder() -> PathBuf {
    let memory = Some(PathBuf::from("/dev/shm")).filter(|folder| folder.is_dir());
    std::env::var_os("ADVGEN_BENCH_DIR").map(PathBuf::from).or(memory).unwrap_or_else(std::env::temp_dir)
}

pub(crate) struct Workload(TempDir);

impl Workload {
    pub(crate) fn new(levels: Levels) -> Self {
        let workload = Self(TempDir::new_in(scratch_folder()).expect("the scratch folder is writable"));
        workload.write("advgen.toml", "[game]\ntitle = \"Generated\"\n");
        levels.iter().for_each(|(name, text)| workload.write(&format!("levels/{name}"), text));
        workload
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn write(&self, file: &str, text: &str) {
        let path = self.root().join(file);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(path, text))
            .expect("there is room");
    }

    pub(crate) fn edit(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.root().join(file)).expect("the level exists");
        assert!(text.contains(old), "{file} lacks {old}");
        self.write(file, &text.replacen(old, new, 1));
    }

    pub(crate) fn remove(&self, folder: &str) {
        fs::remove_dir_all(self.root().join(folder)).ok();
    }

    pub(crate) fn advgen(&self, args: &[&str]) -> Run {
        run(self.root(), &[&[ADVGEN, "--json"], args].concat()).expect("advgen runs")
    }

    pub(crate) fn build(&self) -> Run {
        let run = self.advgen(&["build"]);
        assert!(run.succeeded, "{}", run.stdout);
        run
    }

    pub(crate) fn build_cold(&self) -> Run {
        self.remove("site");
        self.remove(".advgen");
        self.build()
    }
}

pub(crate) enum Target {
    AtMost(f64),
    AtLeast(f64),
}

pub(crate) fn row(workload: &str, measure: &str, (value, unit): (f64, &str), target: Target, from: &str) {
    let (is_met, wanted) = match target {
        Target::AtMost(limit) => (value <= limit, format!("≤ {limit}{unit}")),
        Target::AtLeast(limit) => (value >= limit, format!("≥ {limit}{unit}")),
    };
    let (decimals, verdict) = (if value < 10.0 { 2 } else { 0 }, if is_met { "" } else { " (missed)" });
    println!("| {workload} | {measure} | {value:.decimals$}{unit}{verdict} | {wanted} | {from} |");
}

pub(crate) fn missing_row(workload: &str, why: &str) {
    println!("| {workload} | not measured: {why} | | | |");
}

pub(crate) fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.0} ms", seconds * 1e3) } else { format!("{seconds:.1} s") }
}

/// "0.1 s over 12.0 s".
pub(crate) fn over(a: f64, b: f64) -> String {
    format!("{} over {}", duration(a), duration(b))
}
