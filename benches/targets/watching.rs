//! Edits under a running `advgen watch`.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::{ModifyKind, RenameMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::bench::Target::AtMost;
use crate::bench::{ADVGEN, RUNS, Workload, duration, missing_row, over, row};
use crate::measure::median;
use crate::workloads;

const PAGES_OF_A_ROOM: usize = 512;
/// An author's saves never come closer than this, so the watcher has time to tidy up after a build.
pub(crate) const PAUSE: Duration = Duration::from_millis(200);

/// A running `advgen watch`.
pub(crate) struct Watching {
    process: Child,
    reports: Lines<BufReader<ChildStdout>>,
}

impl Watching {
    /// Returns once the first build has ended.
    pub(crate) fn start(workload: &Workload) -> Self {
        let mut process = Command::new(ADVGEN)
            .args(["watch", "--json"])
            .current_dir(workload.root())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("advgen runs");
        let reports = BufReader::new(process.stdout.take().expect("its output is piped")).lines();
        let mut watching = Self { process, reports };
        watching.await_build();
        watching
    }

    pub(crate) fn await_build(&mut self) {
        let line = self.reports.next().and_then(Result::ok).unwrap_or_default();
        assert!(line.contains("\"ok\":true"), "{line}");
    }

    fn resident_megabytes(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        let kilobytes: f64 = status
            .split_once("VmRSS:")?
            .1
            .split_whitespace()
            .next()?
            .parse()
            .ok()?;
        Some(kilobytes / 1e3)
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.process.kill().expect("the watcher stops");
        self.process.wait().expect("the watcher stops");
    }
}

/// The moments at which files of the site are replaced, as a bystander hears of them.
fn watch_renames(workload: &Workload) -> (RecommendedWatcher, Receiver<Instant>) {
    let (sender, renames) = channel();
    let hear = move |event: notify::Result<Event>| {
        if event
            .is_ok_and(|event| event.kind == EventKind::Modify(ModifyKind::Name(RenameMode::To)))
        {
            sender.send(Instant::now()).ok();
        }
    };
    let mut watcher = notify::recommended_watcher(hear).expect("the system reports changes");
    watcher
        .watch(&workload.root().join("site"), RecursiveMode::Recursive)
        .expect("the site exists");
    (watcher, renames)
}

/// Rewords a sentence of a campaign, and gives the moment before the save.
fn reword(workload: &Workload, room: usize) -> Instant {
    std::thread::sleep(PAUSE);
    let began = Instant::now();
    workload.edit(
        "levels/deck-7.adv",
        &format!("This is deck-7:{room}."),
        "A new sentence.",
    );
    began
}

/// Rewords, relinks or adds a vertex. Each edit gives a text that the level has never had.
fn mixed_edit(workload: &Workload, number: usize) {
    let deck = 1 + number % 20;
    let file = format!("levels/deck-{deck}.adv");
    let here = format!("deck-{deck}:{}", 2 + number / 20);
    match number % 3 {
        0 => workload.edit(
            &file,
            &format!("This is {here}."),
            &format!("Edit {number}."),
        ),
        1 => workload.edit(
            &file,
            &format!("(go {here}))"),
            &format!("(go {here})) (() () \"Jump\" (go deck-{deck}:0))"),
        ),
        _ => workload.edit(
            &file,
            &format!("({here}\n"),
            &format!("(spare-{number} ())\n({here}\n"),
        ),
    }
}

pub(crate) fn cold_seconds(workload: &Workload) -> f64 {
    median((0..RUNS).map(|_| workload.build_cold().seconds))
}

pub(crate) fn all() {
    pages();
    player();
}

fn pages() {
    let workload = Workload::new(workloads::campaign(20));
    let cold = cold_seconds(&workload);
    let mut watching = Watching::start(&workload);

    let (site, renames) = watch_renames(&workload);
    let mut on_disk = Vec::new();
    let mut finished = Vec::new();
    for room in 80..89 {
        let began = reword(&workload, room);
        watching.await_build();
        finished.push(began.elapsed().as_secs_f64());
        let mut heard = std::iter::from_fn(|| renames.recv_timeout(Duration::from_secs(10)).ok());
        let last_page = heard
            .nth(PAGES_OF_A_ROOM - 1)
            .expect("every page is heard of");
        on_disk.push((last_page - began).as_secs_f64());
    }
    drop(site);
    let on_disk = median(on_disk);
    row(
        "campaign 20, one sentence in watch",
        "save to last page on disk, over cold",
        (100.0 * on_disk / cold, "%"),
        AtMost(0.25),
        &format!(
            "{}; the build ends at {}",
            over(on_disk, cold),
            duration(median(finished))
        ),
    );
    memory_row(&workload, &mut watching);
}

fn memory_row(workload: &Workload, watching: &mut Watching) {
    let name = "watch, 10 to 1,000 edits";
    let mut megabytes_after = |edits: std::ops::Range<usize>| {
        for number in edits {
            mixed_edit(workload, number);
            watching.await_build();
        }
        watching.resident_megabytes()
    };
    let early = megabytes_after(0..10);
    let late = megabytes_after(10..1000);
    let (Some(early), Some(late)) = (early, late) else {
        return missing_row(name, "this system has no /proc");
    };
    row(
        name,
        "growth of memory",
        (late / early, "×"),
        AtMost(1.5),
        &format!("{early:.0} MB to {late:.0} MB"),
    );
}

fn player() {
    let workload = Workload::new(workloads::campaign(400));
    workload.write("advgen.toml", "build.format = 'player'");
    let cold = cold_seconds(&workload);
    let mut watching = Watching::start(&workload);
    let rebuilt = median((80..89).map(|room| {
        let began = reword(&workload, room);
        watching.await_build();
        began.elapsed().as_secs_f64()
    }));
    row(
        "campaign 400 as the player, one sentence in watch",
        "save to end of build, over cold",
        (100.0 * rebuilt / cold, "%"),
        AtMost(5.0),
        &over(rebuilt, cold),
    );
}
