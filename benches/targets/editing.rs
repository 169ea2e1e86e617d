//! Keystrokes under a running language server.

use std::time::Instant;

use crate::bench::Target::AtMost;
use crate::bench::{RUNS, Workload, over, row};
use crate::editor::Editor;
use crate::ink::novel_in_files;
use crate::measure::median;
use crate::proofs::choice_game;
use crate::workloads;

const KEYSTROKES: usize = 7;

/// Some text of a file, and the same text after one more letter.
struct Keystroke {
    what: &'static str,
    before: &'static str,
    after: &'static str,
}

pub(crate) fn all() {
    let in_level = [
        Keystroke {
            what: "prose",
            before: "(\"",
            after: "(\"x",
        },
        Keystroke {
            what: "a link's target",
            before: "(go/sel deck",
            after: "(go/sel xdeck",
        },
    ];
    let campaign = Workload::new(workloads::campaign(400));
    keystrokes("campaign 400", &campaign, "levels/deck-200.adv", &in_level);

    let in_story = [
        Keystroke {
            what: "prose",
            before: "It is sour",
            after: "It is sourx",
        },
        Keystroke {
            what: "a divert",
            before: "-> bar",
            after: "-> barx",
        },
        Keystroke {
            what: "a condition",
            before: "warmth > 1",
            after: "warmth >= 1",
        },
    ];
    keystrokes("novel 2,500", &novel_in_files(), "part-3.ink", &in_story);
    new_threshold();
}

fn seconds_of(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

fn keystrokes(name: &str, workload: &Workload, file: &str, strokes: &[Keystroke]) {
    let cold = median((0..RUNS).map(|_| {
        workload.remove("site");
        workload
            .advgen_cold(&["build", "--format", "player"])
            .seconds
    }));
    let mut editor = Editor::start(workload.root());
    editor.open(file);
    for Keystroke {
        what,
        before,
        after,
    } in strokes
    {
        let warm = median((0..KEYSTROKES).map(|_| {
            let seconds = seconds_of(|| editor.replace(file, before, after));
            editor.replace(file, after, before);
            seconds
        }));
        row(
            &format!("{name}, a keystroke in {what}"),
            "time to its errors over a cold build as the player",
            (100.0 * warm / cold, "%"),
            AtMost(5.0),
            &over(warm, cold),
        );
    }
}

fn new_threshold() {
    let (name, game) = choice_game("faulty");
    let cold = median((0..RUNS).map(|_| game.advgen_cold(&["check"]).seconds));
    let levels = game.levels();
    let file = levels
        .iter()
        .find(|it| it.ends_with("7.adv"))
        .expect("there is a seventh chapter");
    let mut editor = Editor::start(game.root());
    editor.open(file);
    editor.await_proof();

    let warm = median((0..KEYSTROKES).map(|_| {
        let text = editor.text(file);
        let start = text.find("(>= ").expect("the chapter tests a stat");
        let test = text[start..].split(')').next().expect("the test ends");
        let (head, number) = test.rsplit_once(' ').expect("the test has a number");
        let number: i64 = number.parse().expect("the test has a number");
        seconds_of(|| {
            editor.replace(file, test, &format!("{head} {}", number + 1));
            editor.await_proof();
        })
    }));
    row(
        &format!("{name}, a new threshold in the editor"),
        "time to its findings over a cold check",
        (100.0 * warm / cold, "%"),
        AtMost(33.0),
        &over(warm, cold),
    );
}
