//! Plays stories in advgen and in inkjs, and compares their text, their choices and their faults.

use std::process::Command;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::language::OPENINGS;
use super::writer::{Palette, Writer};
use super::{ferry, story, turns};
use crate::support::browser::Browser;
use crate::support::{Game, Page, eventually, on_one_line, text};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Play {
    choices: Vec<usize>,
    /// These are in the form of [`turns`].
    turns: Vec<String>,
    is_aground: bool,
}

fn inkjs<T: DeserializeOwned>(game: &Game, arguments: &[&str]) -> T {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/ink/inkjs.mjs");
    let mut node = Command::new("node");
    let output = node
        .arg(script)
        .args(arguments)
        .current_dir(game.root())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}\n{}",
        text(&output.stderr),
        game.read("story.ink")
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

fn plays(game: &Game, count: usize) -> Vec<Play> {
    inkjs(game, &["first", &count.to_string()])
}

/// A page in the form of [`turns`].
fn turn_on(html: &str) -> String {
    let main = html.split("<main>").last().unwrap();
    let main = main
        .split("<p class=\"the-end\"")
        .next()
        .unwrap()
        .split("<nav")
        .next()
        .unwrap();
    let without_markup = |part: &str| {
        let words: String = part
            .split('<')
            .map(|it| it.split_once('>').map_or(it, |(_, rest)| rest))
            .collect();
        on_one_line(&words)
    };
    let (prose, choices) = main.split_once("<ul").unwrap_or((main, ""));
    let mut parts: Vec<String> = prose
        .split("<p")
        .map(without_markup)
        .filter(|it| !it.is_empty())
        .collect();
    for rest in prose.split("data-tags=\"").skip(1) {
        let tags = rest.split('"').next().unwrap().split(" # ");
        parts.extend(tags.map(|tag| format!("#{tag}")));
    }
    parts.extend(
        choices
            .split("<li")
            .skip(1)
            .map(|choice| format!("*{}", without_markup(choice))),
    );
    parts.join("|")
}

fn assert_agrees_in_play(game: &Game, play: &Play) {
    let numbers: Vec<String> = play
        .choices
        .iter()
        .map(|choice| (choice + 1).to_string())
        .collect();
    assert_eq!(
        turns(game, &numbers),
        play.turns,
        "after {numbers:?} in\n{}",
        game.read("story.ink")
    );
}

fn assert_agrees_on_pages(game: &Game, start: &Page, play: &Play) {
    let mut page = Page::open(&start.path);
    for (step, wanted) in play.turns.iter().enumerate() {
        assert_eq!(
            &turn_on(&page.html),
            wanted,
            "after {:?} in\n{}",
            play.choices,
            game.read("story.ink")
        );
        if let Some(&choice) = play.choices.get(step) {
            page = Page::open(&page.links()[choice].1);
        }
    }
}

/// `STORIES` in the environment asks for a longer run.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("STORIES").map_or(usual, |count| count.parse().unwrap())
}

#[test]
#[ignore = "needs node, and inkjs from `npm ci --prefix .ci`"]
fn the_expected_openings_are_those_of_inkjs() {
    for (ink, wanted) in OPENINGS {
        assert_eq!(plays(&story(ink), 1)[0].turns[0], wanted, "{ink}");
    }
}

#[test]
#[ignore = "needs node, and inkjs from `npm ci --prefix .ci`"]
fn stories_give_the_text_and_the_choices_of_inkjs_on_pages() {
    let written = seeds(6).map(|seed| story(&Writer::story(seed, Palette::ForPages)));
    for game in written.chain([ferry()]) {
        let build = game.json(&["build"]);
        assert_eq!(build["ok"], true, "{build}\n{}", game.read("story.ink"));
        let start = game.play();
        for play in plays(&game, 10) {
            assert_agrees_on_pages(&game, &start, &play);
        }
    }
}

#[test]
#[ignore = "needs node, and inkjs from `npm ci --prefix .ci`"]
fn stories_give_the_text_the_tags_and_the_choices_of_inkjs_in_play() {
    for seed in seeds(16) {
        let game = story(&Writer::story(seed, Palette::Whole));
        for play in plays(&game, 3) {
            assert_agrees_in_play(&game, &play);
        }
    }
}

/// Whether a diagnostic says that some play runs aground.
fn is_aground(diagnostic: &Value) -> bool {
    let message = diagnostic["message"].as_str().unwrap();
    diagnostic["code"] == "bad-value"
        || message.contains("runs out of content")
        || message.contains("outside any tunnel")
}

#[test]
#[ignore = "needs node, and inkjs from `npm ci --prefix .ci`"]
fn a_check_finds_where_inkjs_runs_aground_and_its_routes_do_so_too() {
    let mut route_count = 0;
    for seed in seeds(30) {
        let game = story(&Writer::story(seed, Palette::Faulty));
        let ink = game.read("story.ink");
        let check = game.json(&["check"]);
        let diagnostics = check["diagnostics"].as_array().unwrap();
        let findings: Vec<&Value> = diagnostics.iter().filter(|it| is_aground(it)).collect();
        let lucky: Vec<Play> = inkjs(&game, &["lucky", "100"]);
        if lucky.iter().any(|play| play.is_aground) {
            assert!(!findings.is_empty(), "{check}\n{ink}");
        }
        for finding in findings.into_iter().take(3) {
            let steps = finding["route"].as_array().into_iter().flatten();
            let starts = steps.filter_map(|step| step.as_str()?.split_inclusive(['_', ' ']).next());
            let arguments: Vec<&str> = starts
                .map(str::trim)
                .filter(|start| !start.starts_with('['))
                .collect();
            assert!(
                inkjs::<bool>(&game, &[&["route"], &arguments[..]].concat()),
                "{finding}\n{ink}"
            );
            route_count += 1;
        }
    }
    assert!(route_count > 5, "{route_count}");
}

#[test]
#[ignore = "needs a browser, node, and inkjs from `npm ci --prefix .ci`"]
fn the_player_gives_the_text_the_tags_and_the_choices_of_inkjs() {
    let browser = Browser::start();
    let written = seeds(4).map(|seed| story(&Writer::story(seed, Palette::Whole)));
    for game in written
        .chain(OPENINGS.map(|(ink, _)| story(ink)))
        .chain([ferry()])
    {
        game.build_with(&["--format", "player"]);
        let start_of_chance = "function pickByChance(state, sides, luck) {";
        game.replace(
            "site/advgen-player.js",
            start_of_chance,
            &format!("{start_of_chance} return 0;"),
        );
        let opening = OPENINGS
            .iter()
            .find(|(ink, _)| *ink == game.read("story.ink"));
        let all = match opening {
            Some((_, wanted)) => vec![(Vec::new(), vec![(*wanted).to_owned()])],
            None => plays(&game, 2)
                .into_iter()
                .map(|play| (play.choices, play.turns))
                .collect(),
        };
        for (choices, turns) in all {
            browser.open(&format!(
                "file://{}",
                game.path("site/index.html").display()
            ));
            for (choice, wanted) in [0].into_iter().chain(choices).zip(turns) {
                let link = format!(
                    "document.querySelector('#advgen-begin a') ?? document.querySelectorAll('main a')[{choice}]"
                );
                browser.eval(&format!(
                    "(() => {{ const it = {link}; it.id = 'old'; it.click(); }})()"
                ));
                eventually(&wanted, || {
                    browser.eval("document.getElementById('old') === null") == true
                });
                let html = browser.eval("document.querySelector('main').innerHTML");
                let shown = turn_on(html.as_str().unwrap()).replace("&lt;", "<");
                assert_eq!(shown, wanted, "{}", game.read("story.ink"));
            }
        }
    }
}
