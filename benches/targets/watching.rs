//! Edits under a running `advgen watch`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::{ModifyKind, RenameMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::bench::Target::AtMost;
use crate::bench::{ADVGEN, RUNS, Workload, duration, missing_row, over, row};
use crate::measure::median;
use crate::workloads;

const PAGES_OF_A_ROOM: usize = 512;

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

fn resident_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: f64 = status
        .split_once("VmRSS:")?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some(kilobytes / 1e3)
}

/// Rewords, relinks or adds a vertex. Each edit gives a text that the level has never had.
fn mixed_edit(workload: &Workload, number: usize) {
    let (deck, room) = (1 + number % 20, 2 + number / 20);
    let (file, here) = (
        format!("levels/deck-{deck}.adv"),
        format!("deck-{deck}:{room}"),
    );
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

pub(crate) fn campaign() {
    let workload = Workload::new(workloads::campaign(20));
    let cold = median((0..RUNS).map(|_| workload.build_cold().seconds));
    let mut command = Command::new(ADVGEN);
    command
        .args(["watch", "--json"])
        .current_dir(workload.root())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut watcher = command.spawn().expect("advgen runs");
    let mut lines = BufReader::new(watcher.stdout.take().expect("its output is piped")).lines();
    let mut await_build = || {
        let line = lines.next().and_then(Result::ok).unwrap_or_default();
        assert!(line.contains("\"ok\":true"), "{line}");
    };
    await_build();

    let (site, renames) = watch_renames(&workload);
    let (on_disk, finished): (Vec<f64>, Vec<f64>) = (80..89)
        .map(|room| {
            let began = Instant::now();
            workload.edit(
                "levels/deck-7.adv",
                &format!("This is deck-7:{room}."),
                "A new sentence.",
            );
            await_build();
            let finished = began.elapsed();
            let mut heard =
                std::iter::from_fn(|| renames.recv_timeout(Duration::from_secs(10)).ok());
            let last_page = heard
                .nth(PAGES_OF_A_ROOM - 1)
                .expect("every page is heard of");
            ((last_page - began).as_secs_f64(), finished.as_secs_f64())
        })
        .unzip();
    drop(site);
    let on_disk = median(on_disk);
    row(
        "watch, one sentence reworded",
        "save to last page on disk, over cold",
        (100.0 * on_disk / cold, "%"),
        AtMost(0.5),
        &format!(
            "{}; the build ends at {}",
            over(on_disk, cold),
            duration(median(finished))
        ),
    );

    let [early, late] = [0..10, 10..1000].map(|numbers| {
        for number in numbers {
            mixed_edit(&workload, number);
            await_build();
        }
        resident_megabytes(watcher.id())
    });
    watcher
        .kill()
        .and_then(|()| watcher.wait())
        .expect("the watcher stops");
    match early.zip(late) {
        Some((early, late)) => row(
            "watch, 10 to 1,000 edits",
            "growth of memory",
            (late / early, "×"),
            AtMost(1.5),
            &format!("{early:.0} MB to {late:.0} MB"),
        ),
        None => missing_row("watch, 10 to 1,000 edits", "this system has no /proc"),
    }
}
