//! The player format: its size, its build, and a move in a browser.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;
use walkdir::WalkDir;

use crate::bench::Target::AtMost;
use crate::bench::{RUNS, Workload, missing_row, over, row};
use crate::browser::Browser;
use crate::measure::{median, run};
use crate::workloads;

const MOVES: usize = 200;

fn build(workload: &Workload) -> f64 {
    let run = workload.advgen(&["build", "--format", "player", "--out", "player"]);
    assert!(run.succeeded, "{}", run.stdout);
    run.seconds
}

fn files(workload: &Workload) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = WalkDir::new(workload.root().join("player"))
        .into_iter()
        .flatten();
    entries
        .filter_map(|entry| Some((entry.path().to_owned(), std::fs::read(entry.path()).ok()?)))
        .collect()
}

pub(crate) fn all() {
    let (name, cave) = Workload::cave("30");
    build(&cave);
    let before = files(&cave);
    let whole = before.values().map(Vec::len).sum::<usize>() as f64;
    row(
        &format!("{name}, as the player"),
        "whole site",
        (whole / 1e3, " kB"),
        AtMost(1000.0),
        &format!("{} files", before.len()),
    );
    let zipped = cave
        .advgen(&["export", "--format", "player", "game.zip"])
        .count("bytes") as f64;
    row(
        "the same",
        "exported",
        (zipped / 1e3, " kB"),
        AtMost(150.0),
        "",
    );
    // The largest level is the worst one to edit.
    let sizes = cave.levels().into_iter().filter_map(|level| {
        let before = files(&cave);
        cave.reword_a_room(&level)?;
        build(&cave);
        let changed = files(&cave)
            .into_iter()
            .filter(|(path, bytes)| before.get(path) != Some(bytes));
        Some(changed.map(|(_, bytes)| bytes.len()).sum::<usize>())
    });
    let most = sizes.max().expect("the cave has a room") as f64;
    let from = format!("{:.0} kB, in the largest level", most / 1e3);
    row(
        "the same, one room reworded",
        "bytes rewritten",
        (100.0 * most / whole, "%"),
        AtMost(25.0),
        &from,
    );

    let campaign = Workload::new(workloads::campaign(20));
    let cold = |_| (campaign.remove("player"), build(&campaign)).1;
    let (ours, pages) = (
        median((0..RUNS).map(cold)),
        median((0..RUNS).map(|_| campaign.build_cold().seconds)),
    );
    row(
        "campaign 20, as the player",
        "time over its build as pages",
        (100.0 * ours / pages, "%"),
        AtMost(2.0),
        &over(ours, pages),
    );
    drop(campaign);
    moves();
}

fn moves() {
    let (name, cave) = Workload::cave("5");
    let name = format!("{name}, a move in Chromium");
    if run(cave.root(), &["chromedriver", "--version"]).is_none() {
        return missing_row(&name, "chromedriver is not installed");
    }
    cave.build();
    build(&cave);
    cave.write("frame.html", "<!DOCTYPE html>");
    let browser = Browser::scripted();
    browser.open(&format!(
        "file://{}",
        cave.root().join("frame.html").display()
    ));
    let [pages, player] = ["site", "player"].map(|site| {
        let times = browser.call(include_str!("moves.js"), json!([site, MOVES]));
        median(serde_json::from_value::<Vec<f64>>(times).expect("the script gives times"))
    });
    row(
        &name,
        "time in the player over pages",
        (player / pages, "×"),
        AtMost(1.0),
        &format!("{player:.1} ms over {pages:.1} ms"),
    );
}
