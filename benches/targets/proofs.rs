//! Checks of games that are far too large for pages, beside the release's check of a small one.

use crate::bench::Target::AtMost;
use crate::bench::{RUNS, Workload, missing_row, over, row, shared_game};
use crate::measure::{Run, median};
use crate::workloads;

/// The check that takes the middle time of several, none of which has a cache.
fn check(workload: &Workload, flags: &[&str], runs: usize) -> (Run, serde_json::Value) {
    let cold = |_| workload.advgen_cold(&[&["check"], flags].concat());
    let mut runs = Vec::from_iter((0..runs).map(cold));
    let middle = median(runs.iter().map(|run| run.seconds));
    let run = runs
        .extract_if(.., |run| run.seconds == middle)
        .next()
        .expect("the median is one of them");
    let report = serde_json::from_str(&run.stdout).expect("advgen prints JSON");
    (run, report)
}

fn summary(report: &serde_json::Value) -> String {
    let count = |code: &str| {
        let findings = report["diagnostics"].as_array().into_iter().flatten();
        findings.filter(|finding| finding["code"] == code).count()
    };
    let extent = match report["states_exact"].as_str() {
        Some(digits) => format!("{digits} states"),
        None if report["proved"] == true => "proved".to_owned(),
        None => "not proved".to_owned(),
    };
    let win = if report["winnable"] == true {
        "a"
    } else {
        "no"
    };
    format!(
        "{extent}, {win} win, {} `unwinnable`, {} `dead-end`",
        count("unwinnable"),
        count("dead-end")
    )
}

/// The time of the release's check of the cave with five items, which other checks are measured in.
fn yardstick() -> Result<f64, &'static str> {
    Workload::cave("5").1.release(&["check"])
}

/// Prints the rows for the time and the memory of a cold check.
fn check_rows(name: &str, game: &Workload, yardstick: f64, targets: Targets) {
    let (run, report) = check(game, &[], RUNS);
    let from = format!("{}; {}", over(run.seconds, yardstick), summary(&report));
    let measure = "time over the release on size 5";
    row(
        &format!("{name}, check"),
        measure,
        (run.seconds / yardstick, "×"),
        AtMost(targets.yardsticks),
        &from,
    );
    if let Some(megabytes) = targets.megabytes {
        row(
            "the same",
            "peak memory",
            (run.megabytes, " MB"),
            AtMost(megabytes),
            "",
        );
    }
}

struct Targets {
    yardsticks: f64,
    megabytes: Option<f64>,
}

/// One version of The Salt Crown, or else a generated story of its size. Also gives its name.
pub(crate) fn choice_game(version: &str) -> (String, Workload) {
    let name = format!("salt-crown/{version}");
    if let Some(game) = shared_game(&name) {
        return (name, game);
    }
    let game = Workload::new(workloads::saga(8));
    game.write("advgen.toml", workloads::SAGA_SETTINGS);
    (format!("a generated story for {name}"), game)
}

/// Checks of stories, which have stats and many flags.
pub(crate) fn stories() {
    let yardstick = match yardstick() {
        Ok(seconds) => seconds,
        Err(why) => return missing_row("stories", why),
    };
    for version in ["faulty", "sound"] {
        let (name, game) = choice_game(version);
        let targets = Targets {
            yardsticks: 5.0,
            megabytes: Some(200.0),
        };
        check_rows(&name, &game, yardstick, targets);
    }
    after_a_new_threshold();

    let (name, game) = choice_game("demanding");
    let (run, report) = check(&game, &[], 1);
    let from = format!("{:.0} MB; {}", run.megabytes, summary(&report));
    row(
        &format!("{name}, check"),
        "time",
        (run.seconds, " s"),
        AtMost(62.0),
        &from,
    );

    let gossip = Workload::in_ink(&workloads::gossip(30));
    check_rows(
        "gossip 30",
        &gossip,
        yardstick,
        Targets {
            yardsticks: 10.0,
            megabytes: None,
        },
    );

    let [(small, _), (large, report)] =
        [250, 2500].map(|knots| check(&Workload::in_ink(&workloads::novel(knots)), &[], RUNS));
    let from = format!(
        "{}; {}",
        over(large.seconds, small.seconds),
        summary(&report)
    );
    row(
        "novel 250 to 2,500, check",
        "growth of time",
        (large.seconds / small.seconds, "×"),
        AtMost(15.0),
        &from,
    );
}

fn after_a_new_threshold() {
    const TURNS: usize = 7;
    let (_, game) = choice_game("sound");
    let file = "levels/chapter-7.adv";
    let file = if game.root().join(file).exists() {
        file
    } else {
        "levels/ch7.adv"
    };
    let text = std::fs::read_to_string(game.root().join(file)).expect("the chapter exists");
    // This finds the number in the chapter's first test of the form `(>= STAT NUMBER)`.
    let test = text.find("(>= ").expect("the chapter tests a stat");
    let end = test + text[test..].find(')').expect("the test ends");
    let start = text[..end].rfind(' ').expect("the test has a number");

    let (cold, _) = check(&game, &[], TURNS);
    let warm = median((0..TURNS).map(|turn| {
        game.write(
            file,
            &format!("{} {}{}", &text[..start], 21 + 5 * turn, &text[end..]),
        );
        game.advgen(&["check"]).seconds
    }));
    let name = "the same, after one threshold in chapter 7 changes";
    row(
        name,
        "time over a cold check",
        (100.0 * warm / cold.seconds, "%"),
        AtMost(33.0),
        &over(warm, cold.seconds),
    );
}

pub(crate) fn all() {
    let yardstick = match yardstick() {
        Ok(seconds) => seconds,
        Err(why) => return missing_row("proofs", why),
    };
    for (size, target) in [("30", 10.0), ("30-troll", 10.0), ("10-anywhere", 30.0)] {
        let (name, cave) = Workload::cave(size);
        let (run, report) = check(&cave, &["--no-prune"], RUNS);
        let from = format!("{}; {}", over(run.seconds, yardstick), summary(&report));
        row(
            &format!("{name}, check"),
            "time over the release on size 5",
            (run.seconds / yardstick, "×"),
            AtMost(target),
            &from,
        );
        row(
            "the same",
            "peak memory",
            (run.megabytes, " MB"),
            AtMost(500.0),
            "",
        );
    }
    match shared_game("ink/intercept") {
        None => missing_row("The Intercept, check", "the game is absent"),
        Some(story) => {
            let targets = Targets {
                yardsticks: 3.0,
                megabytes: None,
            };
            check_rows("The Intercept", &story, yardstick, targets);
        }
    }
    let (name, cave) = Workload::cave("30-anywhere");
    let (run, report) = check(&cave, &[], 1);
    let from = format!("{:.0} s; {}", run.seconds, summary(&report));
    row(
        &format!("{name}, check"),
        "peak memory",
        (run.megabytes, " MB"),
        AtMost(2000.0),
        &from,
    );

    match shared_game("dernier-bac") {
        None => missing_row("dernier-bac, check", "the game is absent"),
        Some(story) => {
            let targets = Targets {
                yardsticks: 5.0,
                megabytes: None,
            };
            check_rows("dernier-bac", &story, yardstick, targets);
        }
    }
}
