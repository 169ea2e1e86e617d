//! What an author can ask of a game: `path --where`, `range` and `stats --plays`.

use serde_json::{Value, json};

use crate::support::{Diagnostics, Game, assert_mentions, codes, text};

const ENGINES: [&str; 3] = ["explicit", "symbolic", "backward"];

/// Nothing in the game reads `gold` or `owl`, so no page remembers them.
fn market() -> Game {
    Game::new(
        r#"(number gold 0 99 (start 10)) (enum mood calm cross)
(market ()
  (once "Busk" (inc gold 5))
  (once "Buy the owl" (add owl) (dec gold 8) (set mood cross))
  ("Sail" (go ship)))
(ship () (once "Dig" (inc gold 40)) ("Land" (go port)))
(port ()) (moon ())"#,
    )
}

fn market_in_ink() -> Game {
    Game::in_ink(
        "VAR gold = 10\n-> market\n== market\n* [Busk]\n  ~ gold += 5\n  -> market\n\
         * (owl) [Buy the owl]\n  ~ gold -= 8\n  -> market\n+ [Sail] -> ship\n\
         == ship\n* [Dig]\n  ~ gold += 40\n  -> ship\n+ [Land] -> port\n== port\nHome. -> END\n",
    )
}

#[test]
fn a_path_can_end_with_a_condition_true() {
    for (game, possible, impossible) in [
        (market(), "(owl (= gold 42))", "(and owl (> gold 47))"),
        (
            market_in_ink(),
            "market.owl && gold == 42",
            "market.owl and gold > 47",
        ),
    ] {
        for engine in ENGINES {
            let path =
                |condition| game.json(&["path", "port", "--where", condition, "--engine", engine]);
            assert_eq!(
                path(possible)["steps"],
                json!(["Buy the owl", "Sail", "Dig", "Land"])
            );
            assert_mentions(
                &path(impossible)["diagnostics"],
                "it is proved that no play reaches `port`",
            );
        }
    }
}

#[test]
fn a_range_has_a_route_to_each_end() {
    for game in [market(), market_in_ink()] {
        for engine in ENGINES {
            let range = |flags: &[&str]| {
                game.json(&[&["range", "gold", "--engine", engine], flags].concat())
            };
            let ends =
                |report: &Value| json!([report["lowest"], report["highest"], report["proved"]]);
            assert_eq!(ends(&range(&[])), json!([2, 55, true]), "{engine}");
            let in_market = range(&["--at", "market"]);
            assert_eq!(ends(&in_market), json!([2, 15, true]), "{engine}");
            assert_eq!(
                in_market["lowest_route"]["commands"],
                json!(["1. Buy the owl"])
            );
            assert_eq!(in_market["highest_route"]["commands"], json!(["1. Busk"]));
        }
    }
}

#[test]
fn what_a_writer_is_told() {
    let game = market();
    let mut printed = Diagnostics::default();
    for args in [
        &["path", "ship", "--where", "(> gold 60)"][..],
        &["path", "ship", "--where", "(> glod 60)"],
        &["path", "ship", "--where", "(> gold"],
        &["path", "shop", "--where", "owl"],
        &["range", "glod"],
        &["range", "gold", "--at", "moon"],
    ] {
        printed.record(&game, args);
    }
    printed.record(&market_in_ink(), &["path", "ship", "--where", "glod > 60"]);
    let results = [&["range", "mood"][..], &["stats", "--plays", "100"]];
    let results = results.map(|args| text(&game.run(args).stdout));
    insta::assert_snapshot!(format!("{printed}{}", results.join("\n")));
}

#[test]
fn random_players_share_out_as_the_odds_say() {
    let game = Game::new(
        r#"(fork () ("Left" (go den)) ("Right" (cond ((= (roll 4) 1) (go pit)) (else (go home)))))
           (den () ("Sleep" (go dream))) (dream ()) (pit ()) (home ()) (attic ())"#,
    )
    .with_setting("endings = { win = ['home'], lose = ['pit'] }");
    let report = game.json(&["stats", "--plays", "4000"]);
    let endings = report["endings"].as_array().unwrap();
    let wanted = [
        ("dream", "dead-end", 0.5),
        ("home", "win", 0.375),
        ("pit", "lose", 0.125),
    ];
    assert_eq!(endings.len(), wanted.len());
    for (ending, (vertex, kind, share)) in endings.iter().zip(wanted) {
        assert_eq!([&ending["vertex"], &ending["kind"]], [vertex, kind]);
        assert!(
            (ending["share"].as_f64().unwrap() - share).abs() < 0.03,
            "{ending}"
        );
    }
    assert_eq!(
        [&report["steps"]["shortest"], &report["steps"]["longest"]],
        [1, 2]
    );
    assert_eq!(
        report["places"][0],
        json!({ "vertex": "attic", "plays": 0, "share": 0.0 })
    );

    assert_eq!(
        game.json(&["stats", "--plays", "4000", "--seed", "1"]),
        report
    );
    assert_ne!(
        game.json(&["stats", "--plays", "4000", "--seed", "2"])["endings"],
        report["endings"]
    );
}

#[test]
fn a_random_player_gives_up_in_the_end_and_reports_a_mistake() {
    let game = Game::new(r#"(number n 0 3 (clamp)) (maze () ("Wander" (inc n)))"#);
    let report = game.json(&["stats", "--plays", "2"]);
    assert_eq!(report["endings"][0]["kind"], "unfinished");
    game.replace("levels/game.adv", "(clamp)", "");
    assert_eq!(
        codes(&game.json(&["stats", "--plays", "2"])),
        ["out-of-range"]
    );
}
