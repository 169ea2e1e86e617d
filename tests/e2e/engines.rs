//! The three engines agree on random games, and every route leads to its finding.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::model::Model;
use crate::support::random_games::{random_games, scenes_game};
use crate::support::stat_stories::stat_story;
use crate::support::{Game, assert_mentions, codes};

const ENGINES: [&str; 3] = ["explicit", "symbolic", "backward"];

/// Whether a finding is about something that happens to a player.
fn is_met_in_play(finding: &Value) -> bool {
    let is_error = finding["severity"] == "error";
    match finding["code"].as_str().unwrap() {
        "dead-end" | "duplicate-direction" | "out-of-range" | "division-by-zero" => true,
        "recursion" => finding["message"].as_str().unwrap().contains("for ever"),
        "missing-vertex" => is_error,
        "unwinnable" => !is_error,
        "assertion" => finding["message"].as_str().unwrap().contains("is false"),
        _ => false,
    }
}

fn place_of(diagnostic: &Value) -> Value {
    json!([
        diagnostic["code"],
        diagnostic["file"],
        diagnostic["line"],
        diagnostic["column"]
    ])
}

/// Checks that a play has met an error. A search goes on past a page that cannot be shown, and
/// `play` does not, so a route may stop early at such a page if the report has that error too.
fn assert_meets_error(replies: &[Value], finding: &Value, report: &[Value]) {
    // The luck before the first page is tried again by the route's first line.
    let first_line = finding["commands"][0].as_str().unwrap_or_default();
    let is_restarted = first_line.starts_with("0. ") && replies.len() > 1;
    let mut replies = replies.iter().skip(usize::from(is_restarted));
    let failed = replies.find(|reply| reply["ok"] == false);
    let failed = failed.unwrap_or_else(|| panic!("no error on the route of {finding}"));
    let diagnostics = failed["diagnostics"].as_array().unwrap();
    let met = diagnostics
        .iter()
        .find(|it| it["severity"] == "error")
        .unwrap();
    if place_of(met) == place_of(finding) {
        return;
    }
    let is_page_error = met["code"] == "division-by-zero" || met["code"] == "missing-vertex";
    let is_reported = report.iter().any(|other| place_of(other) == place_of(met));
    assert!(is_page_error && is_reported, "{finding} leads to {met}");
}

/// Plays a finding's route, and checks that it ends as the finding says.
fn assert_replays(game: &Game, finding: &Value, report: &[Value]) {
    let replies = game.follow(finding);
    let code = finding["code"].as_str().unwrap();
    if finding["severity"] == "error" && code != "assertion" {
        return assert_meets_error(&replies, finding, report);
    }
    let line_count = finding["commands"].as_array().unwrap().len();
    assert_eq!(replies.len(), line_count + 1, "{finding}");
    let is_fine = |reply: &Value| reply["ok"] == true && reply["understood"] == true;
    assert!(replies.iter().all(is_fine), "{finding}: {replies:#?}");
    let labels = finding["route"].as_array().unwrap();
    let pages = &replies[line_count - labels.len()..];
    for (before, label) in pages.iter().zip(labels) {
        assert!(
            before["links"].as_array().unwrap().contains(label),
            "{finding}: {replies:#?}"
        );
    }

    let last = &replies[line_count];
    let message = finding["message"].as_str().unwrap();
    let names =
        |reply: &Value| message.contains(&format!("`{}`", reply["vertex"].as_str().unwrap()));
    match code {
        "dead-end" => assert!(
            last["links"] == json!([]) && names(last),
            "{finding}: {last}"
        ),
        "duplicate-direction" => assert!(names(last), "{finding}: {last}"),
        "unwinnable" => {
            assert_ne!(last["links"], json!([]), "{finding}");
            // A die may be thrown on the way through a vertex.
            let is_roll = message.starts_with("after a roll");
            assert!(
                is_roll || names(&replies[line_count - 1]),
                "{finding}: {replies:#?}"
            );
        }
        "assertion" => match message.split_once(": ") {
            Some((_, reason)) => {
                let texts = replies.iter().map(|reply| reply["text"].as_str().unwrap());
                assert_mentions(texts.collect::<String>(), reason);
            }
            None => assert_mentions(&finding["hints"], last["vertex"].as_str().unwrap()),
        },
        // A route to a condition among a vertex's own actions may pass through that vertex.
        _ => assert!(names(last) || has_arrivals(game), "{finding}: {last}"),
    }
}

fn has_arrivals(game: &Game) -> bool {
    game.path("levels/3.adv").exists() || game.read("advgen.toml").contains("'lost'")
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

/// Gives the severity and the code of each finding.
fn compare(game: &Game, flags: &[&str], context: &str) -> Vec<String> {
    let reports =
        ENGINES.map(|engine| game.json(&[&["check", "--engine", engine], flags].concat()));
    let [explicit, symbolic, _] = &reports;
    assert_eq!(explicit["proved"], true, "{context}");
    assert_eq!(
        symbolic["states_exact"], explicit["states_exact"],
        "{context}"
    );
    assert!(
        symbolic["pages"].is_null() || symbolic["pages"].as_u64() >= explicit["pages"].as_u64(),
        "{context}"
    );

    let wanted = explicit["diagnostics"].as_array().unwrap();
    let mut replayed = BTreeSet::new();
    for (engine, report) in ENGINES.iter().zip(&reports) {
        let context = format!("{engine} on {context}");
        assert_eq!(report["engine"], *engine, "{context}: {report}");
        for key in ["ok", "proved", "winnable", "allowed"] {
            assert_eq!(report[key], explicit[key], "{key} of {context}");
        }
        let found = report["diagnostics"].as_array().unwrap();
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
            if !is_met_in_play(ours) {
                continue;
            }
            assert!(length.is_some(), "{context}: {ours} has no route");
            if replayed.insert(json!([place_of(ours), ours["commands"]]).to_string()) {
                assert_replays(game, ours, found);
            }
        }
        let never_true = found
            .iter()
            .find(|it| it["code"] == "never-true" && !it["route"].is_null());
        if let Some(finding) = never_true
            && replayed.insert(finding["commands"].to_string())
        {
            assert_replays(game, finding, found);
        }
    }
    wanted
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

#[test]
fn on_stories_with_stats_chance_and_assertions() {
    let mut seen = BTreeMap::<String, usize>::new();
    for seed in 0..game_count(300) {
        let game = stat_story(seed);
        let context = format!("seed {seed}: {}", game.read("levels/game.adv"));
        for code in compare(&game, pruning(seed), &context) {
            *seen.entry(code).or_default() += 1;
        }
    }
    for code in [
        "assertion",
        "dead-end",
        "never-true",
        "out-of-range",
        "recursion",
        "unwinnable",
    ] {
        let counts = seen.iter().filter(|(found, _)| found.contains(code));
        assert!(
            counts.map(|(_, count)| count).sum::<usize>() >= 5,
            "{seen:#?}"
        );
    }
}

#[test]
fn a_link_that_is_never_offered_is_no_trap() {
    let game = Game::new(
        r#"(number tries 0 2 (clamp))
        (ledge () (when (not wings) ("Drop" (dec tries) (go gorge)))
                  (when wings ("Glide" (dec tries) (go gorge)))
                  (when (not lame) ("Go home" (go home))))
        (gorge () (when (not wings) (add lame)) (when (not tired) ("Climb" (go ledge))))
        (home ())"#,
    )
    .with_setting("endings.win = ['home']");
    let findings = compare(&game, &[], "the gorge");
    assert_eq!(
        findings
            .iter()
            .filter(|it| it.contains("unwinnable"))
            .count(),
        1
    );
}

#[test]
fn a_last_look_that_passes_through_text_leaves_a_loss_fair() {
    let game = Game::in_ink(
        "* [Stay] -> safe\n* [Jump] -> falling\n== falling\n+ [Look down] Rocks. -> falling\n\
         + [Land] -> END\n== safe\nPhew. -> END\n",
    )
    .with_setting("endings.win = ['safe']");
    for engine in ENGINES {
        assert_eq!(
            codes(&game.json(&["check", "--engine", engine])),
            [""; 0],
            "{engine}"
        );
    }
    game.replace("story.ink", "+ [Land] -> END\n", "");
    for engine in ENGINES {
        assert_eq!(
            codes(&game.json(&["check", "--engine", engine])),
            ["unwinnable"],
            "{engine}"
        );
    }
}
