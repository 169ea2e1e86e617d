//! Checks, routes, figures and maps of games that are far too large for pages.

use serde_json::{Value, json};

use crate::support::{Diagnostics, Game, assert_mentions, codes, text};
use crate::workloads::explosion;

/// Thirty coins are to be carried from the mine to the bank. A troll on the way takes the first if it is offered.
fn mine() -> Game {
    let coin = |n: usize| {
        let places = if n == 1 { "bank (of troll)" } else { "bank" };
        format!("(item coin-{n} (in mine) (rests {places}))\n")
    };
    let banked: String = (1..=30).map(|n| format!(" (in coin-{n} bank)")).collect();
    let game = Game::new(format!(
        "(room mine (\"Dust.\")) (room bridge ()) (passage mine E bridge) (passage bridge E bank)\n\
         (room bank () (when (and{banked}) (\"Retire\" (go rich)))) (rich ())\n\
         (actor troll (in bridge))\n{}",
        (1..=30).map(coin).collect::<String>()
    ));
    game.write("advgen.toml", "endings.win = ['rich']");
    game
}

/// Two dice of a million sides are rolled, and the door opens on a sum that they seldom give.
fn dice() -> Game {
    let game = Game::new(
        r#"(number a 0 1000002 (start 1)) (number b 0 1000032 (start 1))
(table () ("Roll" (set a (mod (+ (* a 7919) b) 1000003))) ("Shake" (set b (mod (+ (* b 104729) a) 1000033)))
  (when (= (mod (+ a b) 50) 7) ("Leave" (go street))) (when (= (mod a 40) 3) ("Faint" (go floor)))
  (when (and (= a 0) (= b 0)) ("Dream" (go heaven))))
(street ()) (floor ()) (heaven ())"#,
    );
    game.write(
        "advgen.toml",
        "endings.win = ['street']\ncheck.max-megabytes = 1",
    );
    game
}

/// Pipes what `path` prints into `play`, and gives the vertex at which that ends.
fn play_path(game: &Game, vertex: &str) -> Value {
    let output = game.run_with_input(&["play", "--json"], game.run(&["path", vertex]).stdout);
    assert!(output.status.success(), "{output:?}");
    serde_json::from_str::<Value>(text(&output.stdout).lines().last().unwrap()).unwrap()["vertex"]
        .take()
}

#[test]
fn the_one_fatal_gift_is_found_among_all_states() {
    let game = mine();
    let report = game.json(&["check", "--no-prune"]);
    // At the ending, each coin is either on the bank's floor or in the hand.
    let states = 3 * 4 * 3_u64.pow(29) + (1 << 30);
    assert_eq!(
        json!([report["engine"], report["proved"], report["states"]]),
        json!(["symbolic", true, states])
    );
    assert_eq!(report["states_exact"], states.to_string());
    insta::assert_snapshot!(Diagnostics::of(&game, &["check"]));
}

#[test]
fn a_route_has_no_needless_step_and_can_be_played() {
    let game = mine();
    let (win, near) = (game.json(&["path", "rich"]), game.json(&["path", "bridge"]));
    assert_eq!(
        (win["steps"].as_array().unwrap().len(), &win["shortest"]),
        (30 + 2 + 1, &json!(false))
    );
    assert_eq!(
        json!([near["commands"], near["shortest"]]),
        json!([["1. E"], true])
    );
    assert_eq!(play_path(&game, "rich"), "rich");
}

#[test]
fn a_route_tells_links_with_the_same_words_apart() {
    let game = Game::new(
        r##"(a () ("Wait" (go a)) ("<b>Wait</b>" (go b)) ("Wait (2)" (go a)))
            (b () ("2" (go c)) ("undo" (go a))) (c () ("<img src='x.png'>" (go d))) (d () ("# Quit, then go" (go e))) (e ())"##,
    );
    assert_eq!(
        game.json(&["path", "e"])["commands"],
        json!(["1. Wait (3)", "2. 2", "3. (1)", "4. # Quit, then go"])
    );
    assert_eq!(play_path(&game, "e"), "e");
}

#[test]
fn a_count_may_need_more_than_64_bits() {
    let report = Game::with_levels(explosion(70)).json(&["stats"]);
    assert_eq!(report["states_exact"], (1_u128 << 70).to_string());
    assert_eq!(report["states"].as_f64().unwrap() as f32, 2_f32.powi(70));
}

#[test]
fn stats_give_what_each_item_multiplies_the_states_by_and_the_map_has_counts() {
    let game = mine();
    let stats = game.json(&["stats"]);
    let factors = Vec::from_iter(
        stats["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["factor"].as_f64().unwrap().round()),
    );
    assert_eq!(
        (&stats["items"][0]["name"], factors),
        (&json!("coin-1"), [vec![4.0], vec![3.0; 29]].concat())
    );
    assert_mentions(text(&game.run(&["stats"]).stdout), "8.2 × 10¹⁴");
    assert_mentions(
        &game.json(&["map", "--format", "dot"])["map"],
        "2.7 × 10¹⁴ states",
    );
}

#[test]
fn the_refusal_of_pages_says_how_large_the_game_is() {
    let game = Game::with_levels(explosion(10));
    for (limit, words) in [
        (985, "1,024 pages, 4% over the limit of 985"),
        (100, "about 10 times the limit"),
    ] {
        game.write("advgen.toml", format!("build.max-pages = {limit}"));
        assert_mentions(&game.error()["message"], words);
        assert_eq!(game.json(&["check"])["proved"], true);
    }
    let game = mine();
    game.write("advgen.toml", "build.max-pages = 1000");
    assert_mentions(&game.error()["message"], "823,564,528,378,597 states");
}

#[test]
fn a_search_that_is_cut_short_reports_only_what_it_saw() {
    let game = dice();
    let report = game.json(&["check"]);
    assert_eq!(
        json!([report["proved"], report["winnable"], report["states_exact"]]),
        json!([false, true, null])
    );
    assert_eq!(codes(&report), ["not-proved", "dead-end"]);
    std::fs::remove_dir_all(game.path(".advgen")).unwrap();
    assert_eq!(game.json(&["check"])["diagnostics"], report["diagnostics"]);
    assert_eq!(game.json(&["check", "--deny-warnings"])["ok"], false);
    assert_eq!(play_path(&game, "street"), "street");
    assert_eq!(codes(&game.json(&["path", "heaven"])), ["not-proved"]);
    assert!(
        !game.json(&["map", "--format", "dot"])["map"]
            .as_str()
            .unwrap()
            .contains("unreached")
    );
    insta::assert_snapshot!(Diagnostics::of(&game, &["check"]));
}

#[test]
fn numbers_that_are_only_shown_are_set_aside() {
    let game = dice();
    let level = r#"(number a 0 1000002) (number b 0 1000032) (number n 0 3)
        (table () (show a) ("Roll" (set a (mod (+ (* a 7919) b) 1000003))) ("Shake" (set b (mod (+ a b 1) 1000033)))
          (when (< n 3) ("Drink" (inc n))) (when (= n 2) ("Leave" (go street)))) (street ())"#;
    game.write("levels/game.adv", level);
    let report = game.json(&["check"]);
    assert_eq!(
        json!([report["proved"], report["set_aside"], report["states"]]),
        json!([true, ["a", "b"], 5])
    );
    assert_eq!(
        report["diagnostics"][0]["route"],
        json!(["Drink", "Drink", "Drink"])
    );
    game.replace("levels/game.adv", "(show a)", "(show (div 1 (- b 2)))");
    assert_eq!(codes(&game.json(&["check"])), ["division-by-zero"]);
}

#[test]
fn a_check_searches_again_only_after_a_change_of_logic() {
    for engine in ["explicit", "symbolic", "backward"] {
        let game = Game::new(
            r#"(room hall ("Bare.") (when (lamp (not lamp)) "Never.") (once "Take it" (add lamp) (say "Yours."))
                 ("Jump" (go pit)) ("Leave" (go out)))
               (pit () ("Shout" (add hoarse))) (out ()) (item hat (in hall))"#,
        );
        game.write("advgen.toml", "endings.win = ['out']");
        let check = || game.json(&["check", "--engine", engine]);
        assert_eq!(check()["searched"], true);
        for (old, new, searches) in [
            ("Bare.", "Bare.", false),
            ("(\"Bare.\")", "(\"Plain.\")\n\n\"A new sentence.\"", false),
            ("\"Never.\"", "\"Never.\" \"Ever.\"", false),
            ("Jump", "Leap", false),
            ("Yours.", "Got it.", false),
            ("(add hoarse)", "(go hall)", true),
        ] {
            game.replace("levels/game.adv", old, new);
            let cached = check();
            game.write(".advgen/answers", "Damaged.");
            let fresh = check();
            assert_eq!(
                [&cached["searched"], &fresh["searched"]],
                [searches, true],
                "{new}"
            );
            ["diagnostics", "states", "pages"]
                .iter()
                .for_each(|key| assert_eq!(cached[key], fresh[key], "{new}"));
        }
    }
}

#[test]
fn the_player_is_not_published_with_an_error() {
    let game = mine();
    game.write(
        "advgen.toml",
        "endings.win = ['rich']\nbuild.format = 'player'\ndeploy.web.to = 'www'",
    );
    assert_eq!(game.json(&["export", "good.zip"])["ok"], true);
    for (action, code) in [("(go nowhere)", "missing-vertex"), ("(nop)", "unwinnable")] {
        let level = game.read("levels/game.adv");
        game.replace("levels/game.adv", "(go rich)", action);
        for command in [&["export", "bad.zip"][..], &["deploy"]] {
            assert_eq!(codes(&game.json(command)), [code]);
        }
        game.write("levels/game.adv", level);
    }
    assert!(
        ["bad.zip", "www", "site"]
            .iter()
            .all(|path| !game.path(path).exists())
    );
}
