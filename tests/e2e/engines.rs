//! The two engines agree on random games, and every route can be played.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::Game;
use crate::support::model::Model;
use crate::support::random_games::{random_games, scenes_game};

/// Plays a finding's route, and checks that it ends as the finding says.
fn assert_replays(game: &Game, finding: &Value) {
    let Some(commands) = finding["commands"].as_array() else {
        return;
    };
    let lines = Vec::from_iter(commands.iter().map(|line| line.as_str().unwrap()));
    let output = game.run_with_input(&["play", "--json"], lines.join("\n"));
    let replies: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .flatten()
        .collect();
    let (last, earlier) = replies.split_last().unwrap();
    if finding["severity"] == "error" {
        // `play` stops at the first mistake on the way, which may be another.
        return assert!(
            replies.iter().any(|reply| reply["ok"] == false),
            "{finding}: {replies:#?}"
        );
    }
    assert_eq!(earlier.len(), lines.len(), "{finding}");
    for (before, label) in earlier.iter().zip(finding["route"].as_array().unwrap()) {
        assert!(
            before["links"].as_array().unwrap().contains(label),
            "{finding}: {replies:#?}"
        );
    }
    assert!(
        replies
            .iter()
            .all(|reply| reply["ok"] == true && reply["understood"] != false),
        "{finding}: {replies:#?}"
    );
    match finding["code"].as_str().unwrap() {
        "dead-end" => assert_eq!(last["links"], json!([]), "{finding}"),
        "unwinnable" => assert_ne!(last["links"], json!([]), "{finding}"),
        _ => {}
    }
    let place = if finding["code"] == "unwinnable" {
        earlier.last().unwrap()
    } else {
        last
    };
    let vertex = format!("`{}`", place["vertex"].as_str().unwrap());
    // A route to a condition among a vertex's own actions may pass through that vertex.
    let may_pass = finding["code"] == "never-true" && game.path("levels/3.adv").exists();
    assert!(
        may_pass || finding["message"].as_str().unwrap().contains(&vertex),
        "{finding} ends in {vertex}"
    );
}

/// All of a finding that does not depend on which route was found.
fn essence(finding: &Value) -> Value {
    let follows_route = finding["severity"] == "error"
        || finding["code"] != "never-true" && !finding["route"].is_null();
    let words = (!follows_route).then(|| [&finding["message"], &finding["hints"]]);
    json!([
        finding["code"],
        finding["severity"],
        finding["file"],
        finding["line"],
        finding["column"],
        words
    ])
}

/// Gives the codes of the findings.
fn compare(game: &Game, flags: &[&str], context: &str) -> Vec<String> {
    let check = |engine: &str| game.json(&[&["check", "--engine", engine], flags].concat());
    let (explicit, symbolic) = (check("explicit"), check("symbolic"));
    assert_eq!(
        [&explicit["engine"], &symbolic["engine"]],
        ["explicit", "symbolic"],
        "{context}: {symbolic}"
    );
    for key in ["ok", "proved", "states_exact", "winnable", "allowed"] {
        assert_eq!(symbolic[key], explicit[key], "{key} of {context}");
    }
    assert!(
        (symbolic["pages"].is_null() || symbolic["pages"].as_u64() >= explicit["pages"].as_u64())
            && explicit["proved"] == true,
        "{context}"
    );
    let [wanted, found] =
        [&explicit, &symbolic].map(|report| report["diagnostics"].as_array().unwrap());
    assert_eq!(
        Vec::from_iter(found.iter().map(essence)),
        Vec::from_iter(wanted.iter().map(essence)),
        "{context}"
    );
    for (ours, shortest) in found.iter().zip(wanted) {
        let [length, least] = [ours, shortest].map(|it| it["route"].as_array().map(Vec::len));
        assert!(
            length.is_some() == least.is_some() && length >= least,
            "{context}: {ours} {shortest}"
        );
        assert!(
            ours["shortest"] != true || length == least,
            "{context}: {ours} {shortest}"
        );
    }
    found
        .iter()
        .take(3)
        .for_each(|finding| assert_replays(game, finding));
    found
        .iter()
        .map(|it| format!("{} {}", it["severity"], it["code"]))
        .collect()
}

fn game_count(usual: u64) -> u64 {
    std::env::var("ADVGEN_RANDOM_GAMES").map_or(usual, |count| count.parse().unwrap())
}

fn pruning(seed: u64) -> &'static [&'static str] {
    if seed.is_multiple_of(3) {
        &["--no-prune"]
    } else {
        &[]
    }
}

#[test]
fn on_games_of_properties_and_numbers() {
    let mut seen: BTreeMap<String, usize> = BTreeMap::new();
    for seed in 0..game_count(200) {
        let mut rng = Rng::with_seed(seed);
        let model = if seed.is_multiple_of(4) {
            Model::with_any_faults(&mut rng)
        } else {
            Model::rough(&mut rng)
        };
        let (game, ends) = (
            model.project(),
            rng.choose_multiple(1..model.rooms.len(), 2),
        );
        game.write(
            "advgen.toml",
            format!(
                "endings = {{ win = ['room-{}'], lose = ['room-{}'] }}",
                ends[0], ends[1]
            ),
        );
        let codes = compare(
            &game,
            pruning(seed),
            &format!("seed {seed}: {:#?}", model.files()),
        );
        codes
            .into_iter()
            .for_each(|code| *seen.entry(code).or_default() += 1);
    }
    // The eight warnings, the two of them that can be errors, and the two faults of numbers.
    assert!(
        seen.len() == 12 && seen.values().all(|&count| count >= 3),
        "{seen:#?}"
    );
}

#[test]
fn on_worlds_stories_maps_and_generated_text() {
    let wins = [
        "place-4", "room-1", "road", "pit", "vault", "crypt", "finale",
    ];
    let mut traps = 0;
    for seed in 0..game_count(10) {
        for (game, win) in random_games(seed).iter().zip(wins) {
            game.write(
                "advgen.toml",
                format!("endings.win = ['{win}']\n{}", game.read("advgen.toml")),
            );
            let codes = compare(game, pruning(seed), &format!("seed {seed}, to {win}"));
            traps += codes
                .iter()
                .filter(|code| code.contains("unwinnable"))
                .count();
        }
    }
    assert!(traps > 0);
}

#[test]
fn on_stories_with_calls_and_arrivals() {
    let mut seen = BTreeMap::<String, usize>::new();
    for seed in 100..100 + game_count(40) {
        let game = scenes_game(seed);
        game.write("advgen.toml", "endings.win = ['finale']");
        // Without its way out, this loop is endless for a player with a hat.
        for file in ["1", "2", "3"]
            .map(|name| format!("levels/{name}.adv"))
            .iter()
            .filter(|_| seed % 4 == 0)
        {
            game.write(
                file,
                game.read(file).replace("(inc luck) (go", "(dec luck) (go"),
            );
        }
        let context = format!(
            "seed {seed}: {}",
            ["1", "2", "3"]
                .map(|name| game.read(&format!("levels/{name}.adv")))
                .concat()
        );
        compare(&game, pruning(seed), &context)
            .into_iter()
            .for_each(|code| *seen.entry(code).or_default() += 1);
        let [pruned, unpruned] =
            [&["check"][..], &["check", "--no-prune"]].map(|args| game.json(args));
        assert_eq!(pruned["diagnostics"], unpruned["diagnostics"], "{context}");
    }
    for code in ["recursion", "never-true", "unreachable-vertex"] {
        assert!(seen.keys().any(|found| found.contains(code)), "{seen:?}");
    }
}

#[test]
fn on_the_examples() {
    for name in ["..", "blocky-river", "cloak-of-darkness", "skerry-light"] {
        let game = Game::example(name);
        compare(&game, &[], name);
        let [explicit, symbolic] =
            ["explicit", "symbolic"].map(|engine| game.json(&["stats", "--engine", engine]));
        let states = |report: &Value| {
            Vec::from_iter(
                report["levels"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|it| it["states"].clone()),
            )
        };
        assert_eq!(
            (states(&symbolic), &symbolic["pages"]),
            (states(&explicit), &explicit["pages"]),
            "{name}"
        );
    }
}

#[test]
fn on_arithmetic_at_the_ends_of_64_bits() {
    let (least, most) = ("(- -9223372036854775807 1)", "9223372036854775807");
    for (value, fails) in [
        (format!("(div {least} (- n 2))"), true),
        (format!("(mod {least} (- n 2))"), true),
        (format!("(abs (+ {least} n))"), true),
        (format!("(- (+ {least} n))"), true),
        (format!("(* (+ n 1) {most})"), true),
        (format!("(+ n {most})"), true),
        (
            format!("(if (> n 0) (+ {least} (- 1 n)) (- {most} n))"),
            false,
        ),
        (format!("(div {most} (- -1 n))"), false),
    ] {
        let game = Game::new(format!(
            r#"(number n 0 1) (a () ("Up" (set n 1)) (when (< {value} 0) "Minus."))"#
        ));
        let codes = compare(&game, &[], &value);
        assert_eq!(
            codes.iter().any(|code| code.contains("out-of-range")),
            fails,
            "{value}: {codes:?}"
        );
    }
}
