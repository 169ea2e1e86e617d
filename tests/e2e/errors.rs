//! Mistakes in levels, and what the author is told.

use std::sync::Arc;

use advgen::{BuildOptions, Project};
use fastrand::Rng;
use serde_json::json;

use crate::support::{Game, TWO_ROOMS, assert_mentions, assert_same, text, tree};

#[test]
fn each_mistake_gets_one_error_at_its_place() {
    let deep = format!("(a\n{}", "(".repeat(100_000));
    let cases: &[(&[u8], &str, [u64; 2], &str)] = &[
        (b"(a ())\n(b (\"x\")\n (() () \"Go\" (go a))\n(c ())", "syntax", [2, 1], "unclosed"),
        (b"(a ())\n(b ()))\n(c ())", "syntax", [2, 7], "closes nothing"),
        (b"(a (])", "syntax", [1, 5], "does not match"),
        (b"(a\n (\"One.)\n (() () \"Go\" (go b)))\n(b (\"Two.\"))", "syntax", [2, 3], "string"),
        (b"(a (\"One\nand two.\" \"Three))", "syntax", [2, 11], "string"),
        (b"(a ())\n#| #| |#", "syntax", [2, 1], "comment"),
        ("(é (“One.”))".as_bytes(), "syntax", [1, 5], "straight quotes"),
        ("(a (\"One.”))".as_bytes(), "syntax", [1, 5], "curly"),
        (b"(a (\"C:\\games\"))", "syntax", [1, 8], r"\\\\"),
        (b"(a (\"\\x41;\"))", "syntax", [1, 6], "escape"),
        (b"(a ())\r\n(b (\"na\xefve\"))", "encoding", [2, 8], "UTF-8"),
        (b"(\0a\0 \0(\0)\0)\0", "encoding", [1, 2], "UTF-8"),
        (deep.as_bytes(), "limit", [2, 100], "nested"),
        (b"(a ()) // a stray note", "bad-form", [1, 8], "semicolon"),
        (b"{\\rtf1\\ansi (a ())", "bad-form", [1, 1], "plain text"),
        (b"(dark room ())", "bad-form", [1, 7], "one word"),
        (b"(a (\"He said \"no\" to me.\"))", "bad-form", [1, 15], "ends the text"),
        (b"(a () (() () \"Go\" (remove x)))", "unknown-action", [1, 20], "did you mean `rem`"),
        (b"(\"a\" ())", "bad-form", [1, 2], "name"),
        (b"(a)", "bad-form", [1, 2], "no description"),
        (b"(a \"Text.\")", "bad-form", [1, 4], "parentheses"),
        (b"(a (Text))", "bad-form", [1, 5], "double quotes"),
        (b"(a () (() \"Go\" (nop)))", "bad-form", [1, 7], "four parts"),
        (b"(a () (((no x)) () \"Go\" (nop)))", "bad-form", [1, 9], "(not"),
        (b"(a () (() () (\"x\" \"y\") (nop)))", "bad-form", [1, 14], "three"),
        (b"(a () (() () \"Go\" (go \"a\")))", "bad-form", [1, 19], "(go VERTEX)"),
        (b"(a () (() () \"Go\" (add x y)))", "bad-form", [1, 19], "(add PROPERTY)"),
        (b"(a () (() () \"Go\" (goto a)))", "unknown-action", [1, 20], "did you mean `go`"),
        (b"(a ())\n(A ())", "duplicate-vertex", [2, 2], "on line 1"),
        (
            b"(a () (() () \"Go\" (go celar)))\n(cellar ())",
            "missing-vertex",
            [1, 23],
            "did you mean `cellar`",
        ),
        (b"(a (copy-from bb))", "missing-vertex", [1, 15], "`bb`"),
        (b"(a (copy-from b))\n(b (copy-from c))\n(c (copy-from b))", "copy-cycle", [2, 15], "`b` and `c`"),
    ];
    for (source, code, [line, column], words) in cases {
        let game = Game::new(source);
        let error = game.error();
        let found = json!([error["code"], error["file"], error["line"], error["column"]]);
        assert_eq!(found, json!([code, "levels/game.adv", line, column]), "{error}");
        assert_mentions(&error, words);
        assert!(!game.path("site").exists() && !game.path(".advgen").exists());
    }
}

#[test]
fn independent_errors_come_in_one_run_and_their_consequences_do_not() {
    let game = Game::new(
        "(a (\"\\q\")\n (() () \"1\" (og b))\n (() () \"2\" (go nowhere))\n (() () \"3\" (go b)))\n(b (\"Open.\")\n(c (d))",
    );
    game.write("levels/other.adv", "(a ())");
    let found: Vec<_> = game.errors().iter().map(|error| json!([error["code"], error["line"]])).collect();
    let wanted = json!([
        ["syntax", 1],
        ["unknown-action", 2],
        ["missing-vertex", 3],
        ["syntax", 5],
        ["bad-form", 6],
        ["duplicate-vertex", 1]
    ]);
    assert_eq!(json!(found), wanted);
}

#[test]
fn a_file_that_cannot_be_read_makes_no_vertex_look_missing() {
    let game = Game::new(r#"(a () (() () "Go" (go b)))"#);
    game.write("levels/other.adv", b"(b (\"\xe9\"))");
    assert_eq!(game.error()["code"], "encoding");
}

#[test]
fn a_missing_vertex_is_an_error_with_a_shortest_route_only_if_a_player_can_meet_it() {
    let game = Game::new(
        r#"(quay () (() () "Wait" (go inn)) ((fare) () "Board" (go ship)) (() () "N" (go cliff)) (() () "N" (go inn)))
           (inn () (() () "Leave" (go quay)))"#,
    );
    for _ in 0..2 {
        let warnings = game.build()["diagnostics"].clone();
        assert_eq!(json!([warnings[0]["severity"], warnings[1]["severity"]]), json!(["warning", "warning"]));
    }
    game.replace("levels/game.adv", "(go quay)", "(add/go fare quay)");
    let errors = game.errors();
    assert_eq!(
        json!([errors[0]["severity"], errors[0]["route"]]),
        json!(["error", ["Wait", "Leave", "Board"]])
    );
    assert_eq!(errors[1]["severity"], "warning");
}

#[test]
fn a_not_without_its_own_parentheses_is_pointed_out() {
    assert_mentions(Game::new(r#"(a () ((not lamp) () "Go" (nop)))"#).build(), "((not lamp))");
}

#[test]
fn a_game_without_a_vertex_is_an_error() {
    assert_eq!(Game::new("; soon").error()["code"], "no-vertex");
    assert_mentions(Game::with_levels(Vec::new()).error(), "no folder `levels`");
}

#[test]
fn an_error_shows_its_line_and_changes_nothing_on_disk() {
    let game = Game::new(TWO_ROOMS);
    game.build();
    game.replace("levels/game.adv", "(go yard)", "(go yrad)");
    let before = tree(game.root());
    let output = game.run(&["build"]);
    assert_eq!((output.status.code(), text(&output.stdout)), (Some(1), String::new()));
    for part in ["levels/game.adv:1:36", "(go yrad)", " ^^^^\n", "did you mean `yard`?", "route: Out"] {
        assert_mentions(text(&output.stderr), part);
    }
    assert_same(&tree(game.root()), &before, "after the error");
}

#[test]
fn a_hopeless_file_gets_a_bounded_answer() {
    let game = Game::new("(é) ".repeat(100_000));
    let errors = game.errors();
    assert_eq!(errors.len(), 200);
    assert_mentions(json!(errors), "99,900 more");
    assert!(game.run(&["build"]).stderr.len() < 200_000);
    game.write("levels/game.adv", vec![b' '; (32 << 20) + 1]);
    assert_mentions(game.error(), "limit of 32 MB");
}

#[test]
fn no_slip_of_the_keyboard_causes_a_panic() {
    let whole: Vec<char> = include_str!("../../src/project/starter/house.adv").chars().collect();
    let keys: Vec<char> = "()[]\"\\;#|'.“é \n\u{feff}0".chars().collect();
    let (game, mut rng) = (Game::new(""), Rng::with_seed(7));
    let mut options = BuildOptions::default();
    options.dry_run = true;
    let mut project = Project::find(game.root()).unwrap();
    let mut refused = 0;
    for _ in 0..1500 {
        let mut slipped = whole.clone();
        for _ in 0..rng.usize(1..5) {
            let at = rng.usize(..slipped.len());
            let length = rng.usize(..3).min(slipped.len() - at);
            slipped.splice(at..at + length, rng.choice(&keys).copied().filter(|_| rng.bool()));
        }
        game.write("levels/game.adv", slipped.iter().collect::<String>());
        let report = project.build(&options, Arc::new(()));
        // Those words are lexpr's, which means that it met a slip that we should have explained.
        assert!(!format!("{report:?}").contains("cannot read this file"), "{report:?}");
        refused += usize::from(!report.is_ok());
    }
    assert!((300..1400).contains(&refused), "{refused}");
}
