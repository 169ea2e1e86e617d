//! Edits under a running `advgen watch`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::bench::Target::AtMost;
use crate::bench::{ADVGEN, Workload, missing_row, over, row};
use crate::measure::median;
use crate::workloads;

fn resident_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: f64 = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1e3)
}

/// Rewords, relinks or adds a vertex. Each edit gives a text that the level has never had.
fn mixed_edit(workload: &Workload, number: usize) {
    let (deck, room) = (1 + number % 20, 2 + number / 20);
    let (file, here) = (format!("levels/deck-{deck}.adv"), format!("deck-{deck}:{room}"));
    match number % 3 {
        0 => workload.edit(&file, &format!("This is {here}."), &format!("Edit {number}.")),
        1 => workload.edit(
            &file,
            &format!("(go {here}))"),
            &format!("(go {here})) (() () \"Jump\" (go deck-{deck}:0))"),
        ),
        _ => workload.edit(&file, &format!("({here}\n"), &format!("(spare-{number} ())\n({here}\n")),
    }
}

pub(crate) fn campaign() {
    let workload = Workload::new(workloads::campaign(20));
    let cold = workload.build_cold().seconds;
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

    let reworded = median((80..89).map(|room| {
        let began = Instant::now();
        workload.edit("levels/deck-7.adv", &format!("This is deck-7:{room}."), "A new sentence.");
        await_build();
        began.elapsed().as_secs_f64()
    }));
    row(
        "watch, one sentence reworded",
        "save to end of build, over cold",
        (100.0 * reworded / cold, "%"),
        AtMost(0.5),
        &over(reworded, cold),
    );

    let [early, late] = [0..10, 10..1000].map(|numbers| {
        for number in numbers {
            mixed_edit(&workload, number);
            await_build();
        }
        resident_megabytes(watcher.id())
    });
    watcher.kill().and_then(|()| watcher.wait()).expect("the watcher stops");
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
