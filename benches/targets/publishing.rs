//! Deploying one edit, and exporting a large game.

use crate::bench::Target::AtMost;
use crate::bench::{RUNS, Workload, duration, missing_row, over, row};
use crate::measure::{median, run};
use crate::workloads;

pub(crate) fn campaign() {
    let export = Workload::new(workloads::campaign(2)).advgen(&["export", "game.zip"]);
    let from = format!(
        "{:.1} MB in {}",
        export.count("bytes") as f64 / 1e6,
        duration(export.seconds)
    );
    row(
        "campaign 2, exported",
        "files",
        (export.count("files") as f64, ""),
        AtMost(1000.0),
        &from,
    );

    const NAME: &str = "deploy, one sentence reworded";
    let workload = Workload::new(workloads::campaign(20));
    workload.write("advgen.toml", "[deploy.copy]\nto = \"copy\"\n");
    workload.build();
    let mirror = || {
        run(
            workload.root(),
            &[
                "rsync",
                "-a",
                "--delete",
                "--exclude=.advgen-deploy",
                "site/",
                "copy/",
            ],
        )
    };
    if mirror().is_none() {
        return missing_row(NAME, "rsync is not installed");
    }
    assert!(workload.advgen(&["deploy"]).succeeded);
    let reword = |room: usize| {
        workload.edit(
            "levels/deck-7.adv",
            &format!("This is deck-7:{room}."),
            "A new sentence.",
        )
    };
    // rsync is given a site that is built already. Our own time includes the build.
    let theirs = median((0..RUNS).filter_map(|room| {
        reword(room);
        workload.build();
        Some(mirror()?.seconds)
    }));
    assert!(workload.advgen(&["deploy"]).succeeded);
    let ours: Vec<_> = (RUNS..2 * RUNS)
        .map(|room| (reword(room), workload.advgen(&["deploy"])).1)
        .collect();
    let seconds = median(ours.iter().map(|run| run.seconds));
    let from = format!(
        "{}; {} pages sent",
        over(seconds, theirs),
        ours[0].count("uploaded")
    );
    row(
        NAME,
        "time over `rsync -a --delete`",
        (100.0 * seconds / theirs, "%"),
        AtMost(3.0),
        &from,
    );
}
