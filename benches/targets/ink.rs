//! A long story in Ink, published as the player.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use walkdir::WalkDir;

use crate::bench::Target::AtMost;
use crate::bench::{Workload, missing_row, over, row};
use crate::measure::median;
use crate::peers::time_peer;
use crate::watching::{PAUSE, Watching, cold_seconds};
use crate::workloads;

const KNOTS: usize = 2500;
const KNOTS_IN_FILE: usize = 25;
const INKJS: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/.ci/node_modules/.bin/inkjs-compiler"
);

pub(crate) fn novel_in_files() -> Workload {
    let story = workloads::novel(KNOTS);
    let parts: Vec<&str> = story.split("== inn").collect();
    let workload = Workload::new(Vec::new());
    let mut main = String::new();
    for (number, knots) in parts[1..].chunks(KNOTS_IN_FILE).enumerate() {
        let file = format!("part-{number}.ink");
        workload.write(&file, &format!("== inn{}", knots.join("== inn")));
        main += &format!("INCLUDE {file}\n");
    }
    workload.write("story.ink", &(main + parts[0]));
    workload.write(
        "advgen.toml",
        "game.ink = 'story.ink'\nbuild.format = 'player'",
    );
    workload
}

fn site_of(workload: &Workload) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = WalkDir::new(workload.root().join("site"))
        .into_iter()
        .flatten();
    let files = entries.filter_map(|it| Some((it.path().to_owned(), fs::read(it.path()).ok()?)));
    files.collect()
}

pub(crate) fn novel() {
    let workload = novel_in_files();
    let cold = cold_seconds(&workload);
    let name = "novel 2,500 as the player, cold";
    match time_peer(&workload, "json", &[INKJS, "-o", "story.json", "story.ink"]) {
        Ok(theirs) => row(
            name,
            "time over inkjs's compiler",
            (cold / theirs, "×"),
            AtMost(0.1),
            &over(cold, theirs),
        ),
        Err(why) => missing_row(name, &why),
    }
    reworded_rows(&workload, cold);
}

fn reworded_rows(workload: &Workload, cold: f64) {
    let mut watching = Watching::start(workload);
    let mut before = BTreeMap::new();
    let rebuilt = median((1000..1009).map(|knot| {
        before = site_of(workload);
        std::thread::sleep(PAUSE);
        let file = format!("part-{}.ink", knot / KNOTS_IN_FILE);
        let began = Instant::now();
        workload.edit(
            &file,
            &format!("{knot} has a fire"),
            &format!("{knot} has a stove"),
        );
        watching.await_build();
        began.elapsed().as_secs_f64()
    }));
    row(
        "the same, one word in watch",
        "save to end of build, over cold",
        (100.0 * rebuilt / cold, "%"),
        AtMost(10.0),
        &over(rebuilt, cold),
    );

    let after = site_of(workload);
    let total: usize = after.values().map(Vec::len).sum();
    let changed = after
        .iter()
        .filter(|&(file, bytes)| before.get(file) != Some(bytes));
    let rewritten: usize = changed.map(|(_, bytes)| bytes.len()).sum();
    row(
        "the same",
        "bytes rewritten",
        (100.0 * rewritten as f64 / total as f64, "%"),
        AtMost(5.0),
        &format!("{} kB of {} kB", rewritten / 1000, total / 1000),
    );
}
