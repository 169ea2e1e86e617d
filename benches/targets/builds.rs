//! Cold builds, edits, and growth.

use std::fs;

use crate::bench::Target::AtMost;
use crate::bench::{RUNS, Workload, duration, missing_row, over, row};
use crate::measure::{Run, median, write_floor};
use crate::workloads::{self, Levels};

/// The medians of some cold builds.
struct Cold {
    seconds: f64,
    megabytes: f64,
    pages: f64,
}

impl Cold {
    fn of(runs: &[Run]) -> Self {
        Self {
            seconds: median(runs.iter().map(|run| run.seconds)),
            megabytes: median(runs.iter().map(|run| run.megabytes)),
            pages: runs[0].count("pages") as f64,
        }
    }

    fn measure(workload: &Workload) -> Self {
        Self::of(&[(); RUNS].map(|()| workload.build_cold()))
    }

    fn dry_run(workload: &Workload) -> Self {
        let runs = [(); RUNS].map(|()| workload.advgen(&["build", "--dry-run"]));
        runs.iter()
            .for_each(|run| assert!(run.succeeded, "{}", run.stdout));
        Self::of(&runs)
    }
}

fn edit_row(name: &str, workload: &Workload, cold: &Cold, target: f64, edit: impl Fn(usize)) {
    let runs: [Run; RUNS] = std::array::from_fn(|at| {
        edit(at);
        workload.build()
    });
    let seconds = median(runs.iter().map(|run| run.seconds));
    let most = |key: &str| runs.iter().map(|run| run.count(key)).max().unwrap_or(0);
    let from = format!(
        "{}; {} explored, {} rendered",
        over(seconds, cold.seconds),
        most("levels_explored"),
        most("rendered")
    );
    row(
        name,
        "time over the cold build",
        (100.0 * seconds / cold.seconds, "%"),
        AtMost(target),
        &from,
    );
}

/// Adds a link beside the first one that leads to `area:1`.
pub(crate) fn add_shortcut(workload: &Workload, area: &str, to: usize) {
    let link = format!("(go {area}:1))");
    workload.edit(
        &format!("levels/{area}.adv"),
        &link,
        &format!("{link} (() () \"Jump\" (go {area}:{to}))"),
    );
}

fn time_growth(name: &str, small: &Cold, large: &Cold, target: f64) {
    let growth = large.seconds / large.pages / (small.seconds / small.pages);
    let from = format!("{} to {}", duration(small.seconds), duration(large.seconds));
    row(
        name,
        "growth of time per page",
        (growth, "×"),
        AtMost(target),
        &from,
    );
}

fn growth_rows(name: &str, small: Levels, large: &Cold) {
    let small = Cold::measure(&Workload::new(small));
    time_growth(name, &small, large, 1.3);
    let growth = large.megabytes / large.pages / (small.megabytes / small.pages);
    let from = format!("{:.0} MB to {:.0} MB", small.megabytes, large.megabytes);
    row(
        name,
        "growth of memory per page",
        (growth, "×"),
        AtMost(1.3),
        &from,
    );
}

/// Builds and floors take turns, so that a machine's slow spells fall on both.
fn floor_row(name: &str, workload: &Workload, turns: usize, target: f64) -> Cold {
    // The first build has no site to remove, and so would meet other conditions than the rest.
    workload.build();
    let (runs, floors): (Vec<Run>, Vec<f64>) = (0..turns)
        .map(|_| (workload.build_cold(), write_floor(workload.root())))
        .unzip();
    let (cold, floor) = (Cold::of(&runs), median(floors));
    row(
        name,
        "time over the write floor",
        (cold.seconds / floor, "×"),
        AtMost(target),
        &over(cold.seconds, floor),
    );
    cold
}

pub(crate) fn cave() {
    floor_row(
        "Endless Cave, cold",
        &Workload::new(workloads::endless_cave()),
        15,
        3.0,
    );
}

pub(crate) fn blocks() {
    let workload = Workload::new(workloads::hills(255, 8));
    floor_row("255 by 255 blocks, 8 layers, cold", &workload, 9, 3.0);
    let picture = fs::read_to_string(workload.root().join("site/map-hills.svg"))
        .expect("the picture is written");
    let level =
        fs::read_to_string(workload.root().join("levels/hills.adv")).expect("the level exists");
    let (drawn, blocks) = (
        picture.matches('z').count(),
        level
            .split_whitespace()
            .filter(|word| ["2", "3", "5"].contains(word))
            .count(),
    );
    let from = format!(
        "{drawn} of {}; {:.1} MB",
        3 * blocks,
        picture.len() as f64 / 1e6
    );
    println!(
        "| the same | faces drawn, of those turned to the eye | {:.0}% | | {from} |",
        100.0 * drawn as f64 / (3 * blocks) as f64
    );
}

pub(crate) fn campaign() {
    let workload = Workload::new(workloads::campaign(20));
    let cold = floor_row("campaign 20, cold", &workload, 5, 1.25);
    row(
        "the same",
        "peak memory",
        (cold.megabytes, " MB"),
        AtMost(300.0),
        &format!("{} pages", cold.pages),
    );
    workload.build();
    edit_row("nothing changed", &workload, &cold, 0.3, |_| {});
    edit_row("one sentence reworded", &workload, &cold, 1.0, |at| {
        workload.edit(
            "levels/deck-7.adv",
            &format!("This is deck-7:{at}."),
            "A new sentence.",
        );
    });
    edit_row(
        "one level's logic, same exits",
        &workload,
        &cold,
        10.0,
        |at| add_shortcut(&workload, "deck-9", 50 + at),
    );
    drop(workload);
    growth_rows("campaign 2 to 20", workloads::campaign(2), &cold);
}

pub(crate) fn hub() {
    let workload = Workload::new(workloads::hub(13));
    let cold = Cold::measure(&workload);
    edit_row(
        "hub 13, a shortcut in one wing",
        &workload,
        &cold,
        10.0,
        |at| add_shortcut(&workload, "wing-5", 6 + at),
    );
    drop(workload);
    growth_rows("hub 10 to 13", workloads::hub(10), &cold);
}

pub(crate) fn shuttle() {
    let large = Cold::measure(&Workload::new(workloads::shuttle(50_000)));
    growth_rows("shuttle 5,000 to 50,000", workloads::shuttle(5_000), &large);
}

pub(crate) fn limits() {
    let pruned = Workload::new(workloads::souvenirs(20)).build();
    row(
        "souvenirs 20",
        "states after pruning",
        (pruned.count("states") as f64, ""),
        AtMost(2881.0),
        &duration(pruned.seconds),
    );
    let [few, many] =
        [250_000, 4_000_000].map(|states| Cold::dry_run(&Workload::new(workloads::tally(states))));
    time_growth("tally 250,000 to 4,000,000, dry run", &few, &many, 1.3);
    let refusal = Workload::new(workloads::explosion(40)).advgen(&["build"]);
    assert!(
        refusal.stdout.contains("too-many-pages"),
        "{}",
        refusal.stdout
    );
    row(
        "explosion 40",
        "peak memory until refused",
        (refusal.megabytes, " MB"),
        AtMost(1000.0),
        &duration(refusal.seconds),
    );
}

pub(crate) fn worlds() {
    let name = "keys 400, dry run";
    let keys = Workload::new(workloads::keys(400));
    match keys.release(&["build", "--dry-run"]) {
        Ok(theirs) => {
            let ours = Cold::dry_run(&keys).seconds;
            row(
                name,
                "time over the release",
                (ours / theirs, "×"),
                AtMost(1.1),
                &over(ours, theirs),
            );
        }
        Err(why) => missing_row(name, why),
    }

    let [small, large] =
        [400, 3200].map(|rooms| Cold::measure(&Workload::new(workloads::scenery(rooms))));
    time_growth("scenery 400 to 3,200", &small, &large, 1.5);

    let (name, workload) = Workload::cave("5");
    let cold = floor_row(&format!("{name}, cold"), &workload, 5, 1.25);
    workload.build();
    let level = workload
        .levels()
        .into_iter()
        .find(|level| workload.reword_a_room(level).is_some());
    let level = level.expect("the cave has a room");
    workload.build();
    edit_row(
        "the same, one room reworded, new process",
        &workload,
        &cold,
        2.5,
        |_| _ = workload.reword_a_room(&level),
    );
}
