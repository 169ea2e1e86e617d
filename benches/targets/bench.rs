//! A workload on disk, and the table that its figures go in.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::measure::{Run, median, run};
use crate::workloads::{Levels, caverns};

pub(crate) const ADVGEN: &str = env!("CARGO_BIN_EXE_advgen");
/// Each figure is the median of this many runs.
pub(crate) const RUNS: usize = 3;

pub(crate) fn scratch_folder() -> PathBuf {
    let memory = Some(PathBuf::from("/dev/shm")).filter(|folder| folder.is_dir());
    std::env::var_os("ADVGEN_BENCH_DIR")
        .map(PathBuf::from)
        .or(memory)
        .unwrap_or_else(std::env::temp_dir)
}

pub(crate) struct Workload(TempDir);

impl Workload {
    pub(crate) fn new(levels: Levels) -> Self {
        let workload =
            Self(TempDir::new_in(scratch_folder()).expect("the scratch folder is writable"));
        workload.write("advgen.toml", "[game]\ntitle = \"Generated\"\n");
        levels
            .iter()
            .for_each(|(name, text)| workload.write(&format!("levels/{name}"), text));
        workload
    }

    /// One size of the map of Colossal Cave, such as `30` or `10-anywhere`, or else a generated world with as many
    /// items. Also gives its name.
    pub(crate) fn cave(size: &str) -> (String, Self) {
        let (name, (items, kind)) = (
            format!("colossal-cave/{size}"),
            size.split_once('-').unwrap_or((size, "")),
        );
        shared_game(&name).map(|cave| (name.clone(), cave)).unwrap_or_else(|| {
            let mut levels = caverns(items.parse().expect("a size starts with a number"));
            let (old, new) = match kind {
                "anywhere" => ("(rests cavern-1:0)", "(rests anywhere)"),
                "troll" => ("(rests cavern-1:0) (wearable)", "(rests cavern-1:0 (of troll))) (actor troll (in cavern-3:0)"),
                _ => ("", ""),
            };
            levels.iter_mut().for_each(|(_, text)| *text = text.replace(old, new));
            let home: String = (1..=items.parse().unwrap_or(0)).map(|n: usize| format!(" (in relic-{n} cavern-1:0)")).collect();
            levels[0].1 += &format!("(passage cavern-1:0 U porch) (room porch () (when (and{home}) (\"Leave\" (go victory)))) (victory ())");
            let world = Self::new(levels);
            world.write("advgen.toml", "endings.win = ['victory']");
            (format!("a generated world for {name}"), world)
        })
    }

    pub(crate) fn in_ink(story: &str) -> Self {
        let workload = Self::new(Vec::new());
        workload.write("advgen.toml", "game.ink = 'story.ink'");
        workload.write("story.ink", story);
        workload
    }

    /// The median time that the released program takes for a command with no cache, or why there is
    /// none.
    pub(crate) fn release(&self, args: &[&str]) -> Result<f64, &'static str> {
        let release = std::env::var("ADVGEN_RELEASE")
            .or(Err("ADVGEN_RELEASE does not name the release's binary"))?;
        // The program runs in the workload's folder, where a relative path would mean something else.
        let release = fs::canonicalize(&release).map_or(release, |path| path.display().to_string());
        let once = |_| {
            self.remove(".advgen");
            let run = run(self.root(), &[&[&release, "--json"], args].concat());
            run.filter(|run| run.succeeded)
                .map(|run| run.seconds)
                .ok_or("the release's binary failed")
        };
        (0..RUNS)
            .map(once)
            .collect::<Result<Vec<f64>, _>>()
            .map(median)
    }

    /// The paths of the level files, in order.
    pub(crate) fn levels(&self) -> Vec<String> {
        let files = fs::read_dir(self.root().join("levels"))
            .expect("a workload has levels")
            .flatten();
        let mut levels =
            Vec::from_iter(files.map(|file| format!("levels/{}", file.file_name().display())));
        levels.sort();
        levels
    }

    /// Adds a word to the first room of a level, if it has one.
    pub(crate) fn reword_a_room(&self, level: &str) -> Option<()> {
        let mut text = fs::read_to_string(self.root().join(level)).expect("the level exists");
        let room = text.find("(room ")?;
        text.insert_str(room + text[room..].find("(\"")? + 2, "Look! ");
        self.write(level, &text);
        Some(())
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

    /// Runs a command with no cache to answer from.
    pub(crate) fn advgen_cold(&self, args: &[&str]) -> Run {
        self.remove(".advgen");
        self.advgen(args)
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

/// A copy of a game that is not in the package, if it lies beside it.
pub(crate) fn shared_game(name: &str) -> Option<Workload> {
    let (folder, copy) = (
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../shared/games")
            .join(name),
        Workload::new(Vec::new()),
    );
    for entry in WalkDir::new(&folder) {
        let entry = entry.ok()?;
        if let Ok(text) = fs::read_to_string(entry.path()) {
            copy.write(entry.path().strip_prefix(&folder).ok()?.to_str()?, &text);
        }
    }
    Some(copy)
}

pub(crate) enum Target {
    AtMost(f64),
    AtLeast(f64),
}

pub(crate) fn row(
    workload: &str,
    measure: &str,
    (value, unit): (f64, &str),
    target: Target,
    from: &str,
) {
    let (is_met, wanted) = match target {
        Target::AtMost(limit) => (value <= limit, format!("≤ {limit}{unit}")),
        Target::AtLeast(limit) => (value >= limit, format!("≥ {limit}{unit}")),
    };
    let (decimals, verdict) = (
        if value < 10.0 { 2 } else { 0 },
        if is_met { "" } else { " (missed)" },
    );
    println!("| {workload} | {measure} | {value:.decimals$}{unit}{verdict} | {wanted} | {from} |");
}

pub(crate) fn missing_row(workload: &str, why: &str) {
    println!("| {workload} | not measured: {why} | | | |");
}

pub(crate) fn duration(seconds: f64) -> String {
    if seconds < 1.0 {
        format!("{:.0} ms", seconds * 1e3)
    } else {
        format!("{seconds:.1} s")
    }
}

/// "0.1 s over 12.0 s".
pub(crate) fn over(a: f64, b: f64) -> String {
    format!("{} over {}", duration(a), duration(b))
}
