//! A check shares its work with builds, and after an edit searches only what the edit touches.

use std::collections::BTreeSet;
use std::fs;

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Game, age, counts, touched};
use crate::workloads::souvenirs;

fn levels_explored(game: &Game, command: &str) -> u64 {
    let report = game.json(&[command]);
    assert_eq!(report["ok"], true, "{report}");
    report["levels_explored"].as_u64().unwrap()
}

fn add_shortcut(game: &Game, to: usize) {
    let link = "(go isle-2:1))";
    let shortcut = format!(r#"{link} (() () "Jump" (go isle-2:{to}))"#);
    game.replace("levels/isle-2.adv", link, &shortcut);
}

#[test]
fn builds_and_checks_explore_for_each_other() {
    let game = Game::with_levels(souvenirs(4));
    assert_eq!(levels_explored(&game, "build"), 4);
    assert_eq!(levels_explored(&game, "check"), 0);

    add_shortcut(&game, 8);
    assert_eq!(levels_explored(&game, "check"), 1);
    assert_eq!(levels_explored(&game, "build"), 0);
    game.assert_equals_clean_build("after a check");

    fs::remove_dir_all(game.path(".advgen")).unwrap();
    assert_eq!(levels_explored(&game, "check"), 4);
    assert_eq!(levels_explored(&game, "build"), 0);
}

#[test]
fn a_check_leaves_the_last_builds_records_true() {
    let game = Game::with_levels(souvenirs(4));
    game.build();
    add_shortcut(&game, 8);
    age(&game.path("site"));
    game.json(&["check"]);
    assert_eq!(touched(&game.path("site")), [""; 0]);
    // Without its records, the build would render every page to compare it.
    let report = game.build();
    assert_eq!(counts(&report, ["rendered", "written"]), [16, 16]);
}

#[test]
fn an_edit_of_the_last_level_changes_the_findings_in_the_first() {
    let game = Game::new(r#"(hall () ("Take" (add key)) ("Leave" (go lane)))"#);
    game.write(
        "levels/lane.adv",
        r#"(lane () ("Rest" (go bench))) (bench () ("On" (go gate)))"#,
    );
    let gate = r#"(gate () (when key "It fits.") ("Knock" (go wall)) ("Enter" (go home)))
                  (wall () ("Back" (go gate))) (home ())"#;
    game.write("levels/town.adv", gate);
    game.write("advgen.toml", "endings.win = ['home']");
    assert_eq!(findings(&game.json(&["check"])), BTreeSet::new());

    game.replace(
        "levels/town.adv",
        r#"("Enter" (go home))"#,
        r#"(when key ("Enter" (go home)))"#,
    );
    let report = game.json(&["check"]);
    assert_eq!(report["levels_explored"], 1);
    let expected = r#""unwinnable" "levels/game.adv" 1"#.to_owned();
    assert_eq!(findings(&report), BTreeSet::from([expected]));
}

fn findings(report: &Value) -> BTreeSet<String> {
    let spell = |found: &Value| format!("{} {} {}", found["code"], found["file"], found["line"]);
    report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(spell)
        .collect()
}

const LEVELS: usize = 4;
const ROOMS: usize = 3;

/// Most links stay in their level or lead to the next, so that the levels seldom form one ring.
fn random_link(rng: &mut Rng, level: usize) -> String {
    let property = rng.choice(["lamp", "key"]).unwrap();
    let room = rng.usize(..ROOMS);
    let action = match rng.u8(..20) {
        0..3 => format!("add {property}"),
        3..5 => format!("rem {property}"),
        5..10 => format!("go room-{level}-{room}"),
        10 => format!("go room-{}-{room}", level.saturating_sub(1)),
        11 => "go lost".to_owned(),
        _ if level + 1 == LEVELS => "go won".to_owned(),
        _ => format!("go room-{}-{room}", level + 1),
    };
    let link = format!(r#"("Way {}" ({action}))"#, rng.u16(..));
    match rng.u8(..5) {
        0 => format!("(when lamp {link})"),
        1 => format!("(when (not key) {link})"),
        _ => link,
    }
}

fn write_random_level(game: &Game, rng: &mut Rng, level: usize) {
    let mut text = String::new();
    for room in 0..ROOMS {
        let links: Vec<String> = (0..3).map(|_| random_link(rng, level)).collect();
        text += &format!("(room-{level}-{room} ()\n{})\n", links.join("\n"));
    }
    game.write(&format!("levels/{level}.adv"), text);
}

/// The symbolic engine knows nothing of levels or of the cache, so it is an independent judge.
#[test]
fn any_edits_give_the_findings_of_a_check_from_nothing() {
    let mut codes = BTreeSet::new();
    let mut levels_spared = 0;
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        let game = Game::blank();
        game.write(
            "advgen.toml",
            "endings.win = ['won']\nendings.lose = ['lost']",
        );
        game.write("levels/end.adv", "(won ()) (lost ())");
        for level in 0..LEVELS {
            write_random_level(&game, rng, level);
        }
        for step in 0..8 {
            let level = rng.usize(..LEVELS);
            write_random_level(&game, rng, level);
            if rng.bool() {
                game.build();
            }
            let warm = game.json(&["check"]);

            let fresh = Game::blank();
            for file in ["advgen.toml", "levels/end.adv"] {
                fresh.write(file, game.read(file));
            }
            for file in (0..LEVELS).map(|level| format!("levels/{level}.adv")) {
                fresh.write(&file, game.read(&file));
            }
            let cold = fresh.json(&["check"]);
            let symbolic = fresh.json(&["check", "--engine", "symbolic"]);
            let context = format!("seed {seed}, step {step}");
            assert_eq!(warm["diagnostics"], cold["diagnostics"], "{context}");
            assert_eq!(findings(&warm), findings(&symbolic), "{context}");

            let explored = |report: &Value| report["levels_explored"].as_u64().unwrap();
            levels_spared += explored(&cold) - explored(&warm);
            let found = warm["diagnostics"].as_array().unwrap().iter();
            codes.extend(found.map(|found| found["code"].to_string()));
        }
    }
    assert!(
        codes.contains("\"unwinnable\"") && codes.contains("\"dead-end\""),
        "{codes:?}"
    );
    assert!(levels_spared > 100, "{levels_spared}");
}
