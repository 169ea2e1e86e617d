//! Checks of games that are far too large for pages, beside the release's check of a small one.

use crate::bench::Target::AtMost;
use crate::bench::{RUNS, Workload, missing_row, over, row, shared_game};
use crate::measure::{Run, median};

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
    let findings = report["diagnostics"].as_array().into_iter().flatten();
    let traps = findings
        .filter(|finding| finding["code"] == "unwinnable")
        .count();
    let states = report["states_exact"]
        .as_str()
        .map_or("not proved".to_owned(), |digits| format!("{digits} states"));
    format!(
        "{states}, {} win, {traps} `unwinnable`",
        if report["winnable"] == true {
            "a"
        } else {
            "no"
        }
    )
}

pub(crate) fn all() {
    let yardstick = match Workload::cave("5").1.release(&["check"]) {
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
            let (run, report) = check(&story, &[], RUNS);
            let from = format!("{}; {}", over(run.seconds, yardstick), summary(&report));
            row(
                "The Intercept, check",
                "time over the release on size 5",
                (run.seconds / yardstick, "×"),
                AtMost(3.0),
                &from,
            );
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

    let Some(story) = shared_game("dernier-bac") else {
        return missing_row("dernier-bac, check", "the game is absent");
    };
    let (run, report) = check(&story, &[], RUNS);
    story.edit(
        "advgen.toml",
        "[game]",
        "[build]\nmax-pages = 6_000_000\n[game]",
    );
    let theirs = story
        .release(&["check"])
        .expect("the release has run before");
    let from = format!("{}; {}", over(run.seconds, theirs), summary(&report));
    row(
        "dernier-bac, check",
        "time over the release",
        (run.seconds / theirs, "×"),
        AtMost(0.33),
        &from,
    );
}
