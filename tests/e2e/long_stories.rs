//! Checks of stories with stats and many flags, and the limits on a search.

use serde_json::{Value, json};

use crate::support::{Game, assert_mentions, codes};
use crate::workloads::{SAGA_SETTINGS, gossip, novel, saga};

fn saga_game() -> Game {
    Game::with_levels(saga(4)).with_setting(SAGA_SETTINGS)
}

fn findings<'r>(report: &'r Value, code: &str) -> Vec<&'r Value> {
    let all = report["diagnostics"].as_array().unwrap();
    all.iter().filter(|it| it["code"] == code).collect()
}

#[test]
fn a_story_with_six_stats_is_proved_with_its_faults() {
    let game = saga_game();
    let report = game.json(&["check"]);
    assert_eq!(
        json!([
            report["engine"],
            report["proved"],
            report["undecided"],
            report["states_exact"]
        ]),
        json!(["backward", true, [], null])
    );
    let never_true = findings(&report, "never-true");
    assert_mentions(
        &never_true.last().unwrap()["hints"],
        "`lore` is at most 40 here",
    );

    let dead_ends = findings(&report, "dead-end");
    assert_eq!(dead_ends.len(), 1);
    let end = game.follow(dead_ends[0]).pop().unwrap();
    assert_eq!(json!([end["vertex"], end["links"]]), json!(["gate", []]));
    assert_mentions(&end["text"], "There is no way on from here");

    // The sale is fatal, and so is each last chance to be fit for the gate that a player throws away.
    let traps = findings(&report, "unwinnable");
    assert_mentions(&traps.last().unwrap()["message"], "Sell the seal");
    game.replace("levels/end.adv", "(>= nerve 10)", "(>= nerve 0)");
    let mended = game.json(&["check"]);
    assert_eq!(findings(&mended, "dead-end").len(), 0);
    assert_eq!(findings(&mended, "unwinnable").len(), 1);

    let range = game.json(&["range", "lore", "--at", "throne"]);
    assert_eq!(
        json!([range["lowest"], range["highest"], range["proved"]]),
        json!([0, 40, true])
    );
    assert_eq!(
        game.follow(&range["highest_route"]).pop().unwrap()["vertex"],
        "throne"
    );
}

#[test]
fn the_other_commands_do_without_a_count_of_states() {
    let game = saga_game();
    let route = game.json(&["path", "crowned"]);
    assert_eq!(game.follow(&route).pop().unwrap()["vertex"], "crowned");
    game.write(
        "advgen.toml",
        format!("build.max-pages = 1000\n{SAGA_SETTINGS}"),
    );
    let stats = game.json(&["stats"]);
    assert!(
        stats["words"].as_u64() > Some(100) && stats["states"].is_null(),
        "{stats}"
    );
    assert_mentions(&game.json(&["map", "--format", "dot"])["map"], "throne");
    assert_mentions(
        &game.error()["hints"],
        "each value of these numbers makes pages",
    );
}

#[test]
fn after_an_edit_the_kept_routes_give_the_answer_of_a_cold_check() {
    let game = saga_game();
    let essence = |report: Value| -> Vec<Value> {
        let all = report["diagnostics"].as_array().unwrap();
        all.iter()
            .map(|it| json!([it["code"], it["file"], it["line"]]))
            .collect()
    };
    let mut last = essence(game.json(&["check"]));
    for (file, old, new) in [
        ("levels/end.adv", "(>= lore 45)", "(>= lore 40)"),
        ("levels/end.adv", "(>= nerve 10)", "(>= nerve 0)"),
        ("levels/chapter-1.adv", "(inc lore 10)", "(inc lore 5)"),
    ] {
        assert!(game.path(".advgen/routes").exists());
        game.replace(file, old, new);
        let warm = essence(game.json(&["check"]));
        std::fs::remove_dir_all(game.path(".advgen")).unwrap();
        assert_eq!(warm, essence(game.json(&["check"])), "{new}");
        assert_ne!(warm, last, "{new}");
        last = warm;
    }
}

#[test]
fn long_stories_in_ink_are_proved() {
    let report = Game::in_ink(&gossip(10)).json(&["check"]);
    assert_eq!(
        json!([report["engine"], report["proved"]]),
        json!(["backward", true])
    );
    assert_eq!(codes(&report), ["never-true", "dead-end"]);
    let report = Game::in_ink(&novel(40)).json(&["check", "--engine", "backward"]);
    assert_eq!([&report["proved"], &report["winnable"]], [true, true]);
}

/// Whether the vault can be reached is too hard for any engine. The rest of the game is easy.
fn safe(settings: &str) -> Game {
    let level = r#"(number a 0 1000002 (start 1)) (number b 0 1000032 (start 1))
(hall () ("Work" (go safe)) ("Fall" (go pit)) (when (and key (not key)) "Never."))
(safe ()
  ("Left" (set a (mod (+ (* a 7919) b) 1000003))) ("Right" (set b (mod (+ (* b 104729) a) 1000033)))
  (when (and (= a 0) (= b 0)) ("Open" (add key) (go vault))))
(pit ()) (vault ())"#;
    Game::new(level).with_setting(&format!("endings.lose = ['vault']\n{settings}"))
}

#[test]
fn only_the_hard_question_is_left_undecided() {
    let game = safe("check.max-megabytes = 2");
    let report = game.json(&["check"]);
    assert_eq!(codes(&report), ["not-proved", "never-true", "dead-end"]);
    assert_eq!([&report["ok"], &report["proved"]], [true, false]);
    let line = |line| json!({ "file": "levels/game.adv", "line": line });
    assert_eq!(report["undecided"], json!([line(5), line(6)]));

    for (denied, is_ok) in [
        ("not-proved", false),
        ("unwinnable,dead-end", false),
        ("unwinnable", true),
    ] {
        assert_eq!(
            game.json(&["check", "--deny", denied])["ok"],
            is_ok,
            "{denied}"
        );
    }
    assert_eq!(
        game.run(&["check", "--deny", "dead-ends"]).status.code(),
        Some(2)
    );
    for allowed in ["true", "['safe', 'vault']"] {
        let game = safe(&format!(
            "check.max-megabytes = 2\nallow.not-proved = {allowed}"
        ));
        let report = game.json(&["check", "--deny", "not-proved"]);
        assert_eq!(
            [&report["ok"], &report["proved"]],
            [true, false],
            "{report}"
        );
    }
}

#[test]
fn a_search_that_ran_out_of_time_is_not_kept() {
    let game = safe("check.max-seconds = 1");
    for _ in 0..2 {
        let report = game.json(&["check"]);
        assert_mentions(&report["diagnostics"], "did not end within 1 second");
        assert!(!game.path(".advgen/answers").exists());
    }
}

#[test]
fn a_huge_limit_on_memory_is_no_trouble() {
    let game = saga_game().with_setting("check.max-megabytes = 1_000_000");
    assert_eq!(game.json(&["check"])["proved"], true);
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_on_address_space_gets_a_message() {
    let game = saga_game();
    let script = r#"ulimit -v 1200000 && exec "$0" check --json --engine backward"#;
    let mut command = std::process::Command::new("sh");
    command
        .args(["-c", script, crate::support::ADVGEN])
        .current_dir(game.root());
    // Each thread sets aside address space too, and a large computer has many.
    let output = command.env("RAYON_NUM_THREADS", "2").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_mentions(
        crate::support::text(&output.stdout),
        "limit on address space",
    );
}
