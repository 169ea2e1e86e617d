//! `advgen check` and `advgen path`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{Diagnostics, Game, TWO_ROOMS, assert_mentions, assert_same, text, tree};

const ENDINGS: &str = "[endings]\nwin = ['home']\nlose = ['grave']\n";

/// A game whose first vertex is `start`, on line 1, with a win, a loss and a place to wander.
fn game_with(modifiers: &str, others: &str) -> Game {
    let game = Game::new(format!(
        "(start () (() () \"Lie down\" (go grave)) (((not lost)) () \"Home\" (go home)) (() () \"Roam\" (go moor))\n{modifiers})\n{others}\n\
         (home () (() () \"Again\" (add/go lost home))) (grave ()) (moor () (() () \"Back\" (go start)))"
    ));
    game.write("advgen.toml", ENDINGS);
    game
}

fn findings(game: &Game) -> Vec<Value> {
    let (pruned, unpruned) = (game.json(&["check"]), game.json(&["check", "--no-prune"]));
    assert_eq!(pruned["diagnostics"], unpruned["diagnostics"]);
    pruned["diagnostics"].as_array().unwrap().clone()
}

#[track_caller]
fn finding(game: &Game) -> Value {
    let findings = findings(game);
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings[0].clone()
}

#[test]
fn each_cause_is_one_finding_at_its_place() {
    let mut printed = Diagnostics::default();
    let vault = r#"(vault () (() () "Loot" (add gold)) ((gold) ("Rich.") "On" (go annex))) (annex () (() () "Out" (go start)))"#;
    let cases: [(&str, &str, Value, &str); 10] = [
        (
            r#"(() () "Drop the <i>map</i>" (add lost))"#,
            "",
            json!(["unwinnable", 2, 8, ["Drop the <i>map</i>"]]),
            "“Drop the map”",
        ),
        (
            r#"(() () "Jump" (go pit))"#,
            "(pit ())",
            json!(["dead-end", 3, 2, ["Jump"]]),
            "under [endings]",
        ),
        (
            r#"(() () "In" (go cell)) (() () "Pick" (add pin))"#,
            r#"(cell () ((pin) () "Out" (go start)))"#,
            json!(["dead-end", 3, 2, ["In"]]),
            "lacks `pin`",
        ),
        (
            r#"(() () "Slide" (go chute))"#,
            r#"(chute () (() () "On" (go pit))) (pit ())"#,
            json!(["dead-end", 3, 35, ["Slide", "On"]]),
            "goes with “Slide” (levels/game.adv:2)",
        ),
        (
            r#"((gold) () "Open" (go vault))"#,
            vault,
            json!(["never-true", 2, 2, []]),
            "no play reaches `vault` and `annex`",
        ),
        (
            r#"((lost (not lost)) ("?") "" (nop))"#,
            "",
            json!(["never-true", 2, 2, []]),
            "both needs and forbids `lost`",
        ),
        (
            "",
            vault,
            json!(["unreachable-vertex", 3, 2, null]),
            "no link leads to `vault`",
        ),
        (
            r#"(((not lost) Glod) () "Open" (go vault))"#,
            vault,
            json!(["never-added", 2, 14, null]),
            "did you mean `gold`?",
        ),
        (
            r#"(() () "Whistle" (add/go lots start))"#,
            "",
            json!(["never-tested", 2, 26, null]),
            "did you mean `lost`?",
        ),
        (
            "(() () \"N\" (go vault))\n(() () \"N\" (nop))",
            vault,
            json!(["duplicate-direction", 2, 8, []]),
            "at levels/game.adv:3 is shown",
        ),
    ];
    for (modifiers, others, wanted, words) in cases {
        let game = game_with(modifiers, others);
        let found = finding(&game);
        assert_eq!(
            json!([
                found["code"],
                found["line"],
                found["column"],
                found["route"]
            ]),
            wanted,
            "{found}"
        );
        assert_eq!(found["severity"], "warning");
        assert_mentions(&found, words);
        printed.record(&game, &["check"]);
    }
    assert_snapshot!(printed);
}

#[test]
fn a_loss_is_fair_if_only_idle_links_can_put_it_off() {
    let fall = |more: &str| {
        let ledge = format!(
            r#"(ledge () (() () "Let go" (go grave)) (() () "Scream" (nop "No one.")) {more})"#
        );
        let game = game_with(r#"(() () "Slip" (go ledge))"#, &ledge);
        game.write(
            "advgen.toml",
            format!("{ENDINGS}[allow]\nnever-tested = true"),
        );
        findings(&game)
            .iter()
            .map(|finding| finding["code"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        fall(r#"(() () "Pray" (add junk)) (() () "Recant" (rem junk))"#),
        [""; 0]
    );
    assert_eq!(fall(r#"(((not wet)) () "Weep" (add wet))"#), [""; 0]);
    assert_eq!(
        fall(r#"(((not wet)) () "Weep" (add wet)) ((wet) () "Wipe" (rem wet))"#),
        ["unwinnable"]
    );
}

#[test]
fn a_win_that_no_play_reaches_is_an_error_that_names_the_obstacle() {
    let game = Game::new(
        r#"(gate () (() () "Wait" (nop)) ((key) () "Open" (go home))) (home ()) (grave (copy-from grave:2)) (grave:2 ())"#,
    );
    game.write(
        "advgen.toml",
        "endings.win = ['home']\nallow.unwinnable = true\nallow.unreachable-vertex = true",
    );
    let report = game.json(&["check"]);
    let error = &report["diagnostics"][0];
    assert_eq!(
        json!([
            report["winnable"],
            error["code"],
            error["severity"],
            error["file"]
        ]),
        json!([false, "unwinnable", "error", "advgen.toml"])
    );
    assert_mentions(error, "needs `key`, which nothing adds");
    game.build();
    assert_snapshot!(Diagnostics::of(&game, &["check"]));
}

#[test]
fn a_vertex_that_is_only_copied_is_no_finding_and_hides_none() {
    let game = Game::new(
        r#"(hall (copy-from words)) (words ("Dust.") (() () "On" (go attic)))
(attic ())"#,
    );
    assert_mentions(&finding(&game)["message"], "no play reaches `attic`");
    assert_snapshot!(Diagnostics::of(&game, &["check"]));
}

#[test]
fn warnings_fail_only_on_request_and_a_check_writes_only_its_cache() {
    let game = game_with(r#"(() () "Drop the <i>map</i>" (add lost))"#, "");
    let before = tree(game.root());
    let output = game.run(&["check"]);
    assert!(output.status.success());
    assert_mentions(text(&output.stdout), "1 warning. The game can be won.");
    for part in [
        "warning[unwinnable]",
        "levels/game.adv:2:8",
        "route: Drop the map\n",
    ] {
        assert_mentions(text(&output.stderr), part);
    }
    assert_eq!(game.json(&["check", "--deny-warnings"])["ok"], false);
    std::fs::remove_dir_all(game.path(".advgen")).unwrap();
    assert_same(&tree(game.root()), &before, "after the checks");
    assert_eq!(game.build()["diagnostics"], json!([]));
}

#[test]
fn a_code_can_be_allowed_for_the_game_a_vertex_or_a_property() {
    let game = Game::new(
        r#"(quiz () (() () "A" (add junk-a)) (() () "B" (add junk-b)) (() () "On" (go exam)))
           (exam () (() () "C" (add junk-c))) (draft () (() () "Later" (go sequel)))"#,
    );
    let left = |allow: &str| {
        game.write("advgen.toml", format!("[allow]\n{allow}"));
        let names = |finding: &Value| {
            finding["message"]
                .as_str()
                .unwrap()
                .split('`')
                .nth(1)
                .unwrap()
                .to_owned()
        };
        findings(&game)
            .iter()
            .map(names)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        left("never-tested = false"),
        "junk-a junk-b junk-c draft sequel"
    );
    assert_eq!(
        left("never-tested = ['Quiz']\nunreachable-vertex = ['draft']"),
        "junk-c sequel"
    );
    assert_eq!(
        left("never-tested = ['junk-b']\nmissing-vertex = ['draft']"),
        "junk-a junk-c draft"
    );
    assert_eq!(game.build()["diagnostics"], json!([]));
    assert_eq!(
        left("never-tested = true\nunreachable-vertex = ['drfat']"),
        "drfat draft sequel"
    );
    assert_mentions(&findings(&game)[0], "did you mean `draft`?");
    assert_snapshot!(Diagnostics::of(&game, &["check"]));
    assert_mentions(game.build(), "sequel");
    assert_eq!(
        left("never-tested = true\nunreachable-vertex = true\nmissing-vertex = ['sequel']"),
        ""
    );
    assert_eq!(game.json(&["check", "--deny-warnings"])["allowed"], 4);
}

#[test]
fn what_stops_a_build_stops_a_check() {
    let mut printed = Diagnostics::default();
    let game = Game::new(r#"(hall () (() () "Out" (go yard "Oof."))) (yard ())"#);
    for (settings, words) in [
        ("endings.win = ['yrad']", "did you mean `yard`?"),
        (
            "endings = { win = ['yard'], lose = ['Yard'] }",
            "both a `win` and a `lose`",
        ),
        ("allow.dead_end = true", "did you mean `dead-end`?"),
        ("allow.dead-end = 'yard'", "a list of names"),
    ] {
        game.write("advgen.toml", settings);
        let report = game.json(&["check"]);
        assert_eq!(
            (&report["ok"], &report["diagnostics"]),
            (&json!(false), &json!(game.errors()))
        );
        assert_mentions(report, words);
        printed.record(&game, &["check"]);
    }
    assert_snapshot!(printed);
}

#[test]
fn a_flood_of_one_code_does_not_crowd_out_another() {
    let orphans: String = (0..150).map(|at| format!("(orphan-{at} ())\n")).collect();
    let found = findings(&game_with(
        r#"(() () "Jump" (go pit))"#,
        &format!("{orphans}(pit ())"),
    ));
    assert_eq!(
        (found.len(), &found[100]["code"]),
        (101, &json!("dead-end"))
    );
    assert_mentions(&found[99], "50 more");
}

#[test]
fn states_wider_than_a_word_are_followed_from_vertex_to_vertex() {
    let step = |at: usize| {
        format!(
            r#"(step-{at} () (() () "Take" (add/go bead-{at} step-{})))"#,
            at + 1
        )
    };
    let beads: String = (0..70).map(|at| format!(" bead-{at}")).collect();
    let door = format!(
        r#"(step-70 () (({beads}) () "Pay" (go home)) (() () "Drop" (rem bead-69))) (home ())"#
    );
    let game = Game::new((0..70).map(step).collect::<String>() + &door);
    game.write("advgen.toml", "endings.win = ['home']");
    assert_eq!(
        finding(&game)["route"],
        json!([vec!["Take"; 70], vec!["Drop"]].concat())
    );
    assert_snapshot!(Diagnostics::of(&game, &["check"]));
}

#[test]
fn the_sample_game_and_the_starter_have_no_findings() {
    let starter = Game::blank();
    starter.json(&["init"]);
    for game in [Game::sample(), starter] {
        let report = game.json(&["check", "--deny-warnings"]);
        assert_eq!(
            json!([report["diagnostics"], report["allowed"], report["winnable"]]),
            json!([[], 0, true])
        );
    }
}

#[test]
fn a_path_lists_link_texts_without_the_clicks_past_messages() {
    let mut printed = Diagnostics::default();
    let game = Game::new(
        TWO_ROOMS.replace(
            r#""Out" (go yard)"#,
            r#"("Go " "<b>out</b> &amp; away" ".") (go yard "Oof.")"#,
        ) + "(moon ())",
    );
    assert_eq!(
        game.json(&["path", "YARD"])["steps"],
        json!(["<b>out</b> &amp; away"])
    );
    assert_eq!(text(&game.run(&["path", "yard"]).stdout), "1. out & away\n");
    assert_eq!(game.json(&["path", "hall"])["steps"], json!([]));
    for (vertex, words) in [
        ("moon", "`moon` is unreachable"),
        ("yrad", "did you mean `yard`?"),
    ] {
        let output = game.run(&["path", vertex]);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
        assert_mentions(text(&output.stderr), words);
        printed.record(&game, &["path", vertex]);
    }
    assert_snapshot!(printed);
}
