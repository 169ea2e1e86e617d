//! Mistakes in levels, and what the author is told.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use advgen::{BuildOptions, Project};
use fastrand::Rng;
use insta::assert_snapshot;
use serde_json::json;

use crate::support::{Diagnostics, Game, TWO_ROOMS, assert_mentions, assert_same, text, tree};

#[test]
fn each_mistake_gets_one_error_at_its_place() {
    let mut printed = Diagnostics::default();
    let deep = format!("(a\n{}", "(".repeat(100_000));
    let cases: &[(&[u8], &str, [u64; 2], &str)] = &[
        (
            b"(a ())\n(b (\"x\")\n (() () \"Go\" (go a))\n(c ())",
            "syntax",
            [2, 1],
            "unclosed",
        ),
        (
            b"(a ())\n(b ()))\n(c ())",
            "syntax",
            [2, 7],
            "closes nothing",
        ),
        (b"(a (])", "syntax", [1, 5], "does not match"),
        (
            b"(a\n (\"One.)\n (() () \"Go\" (go b)))\n(b (\"Two.\"))",
            "syntax",
            [2, 3],
            "string",
        ),
        (
            b"(a (\"One\nand two.\" \"Three))",
            "syntax",
            [2, 11],
            "string",
        ),
        (b"(a ())\n#| #| |#", "syntax", [2, 1], "comment"),
        (
            "(é (“One.”))".as_bytes(),
            "syntax",
            [1, 5],
            "straight quotes",
        ),
        ("(a (\"One.”))".as_bytes(), "syntax", [1, 5], "curly"),
        (b"(a (\"C:\\games\"))", "syntax", [1, 8], r"\\\\"),
        (b"(a (\"\\x41;\"))", "syntax", [1, 6], "escape"),
        (b"(a ())\r\n(b (\"na\xefve\"))", "encoding", [2, 8], "UTF-8"),
        (b"(\0a\0 \0(\0)\0)\0", "encoding", [1, 2], "UTF-8"),
        (deep.as_bytes(), "limit", [2, 100], "nested"),
        (b"(a ()) // a stray note", "bad-form", [1, 8], "semicolon"),
        (b"{\\rtf1\\ansi (a ())", "bad-form", [1, 1], "plain text"),
        (b"(dark room ())", "bad-form", [1, 7], "one word"),
        (
            b"(a (\"He said \"no\" to me.\"))",
            "bad-form",
            [1, 15],
            "ends the text",
        ),
        (
            b"(a () (() () \"Go\" (remove x)))",
            "unknown-action",
            [1, 20],
            "did you mean `rem`",
        ),
        (b"(\"a\" ())", "bad-form", [1, 2], "name"),
        (b"(a)", "bad-form", [1, 2], "no description"),
        (b"(a \"Text.\")", "bad-form", [1, 4], "parentheses"),
        (b"(a (Text))", "bad-form", [1, 5], "double quotes"),
        (
            b"(a () (() \"Go\" (nop)))",
            "bad-form",
            [1, 7],
            "four parts",
        ),
        (
            b"(a () (((no x)) () \"Go\" (nop)))",
            "unknown-name",
            [1, 10],
            "did you mean `not`",
        ),
        (
            b"(a () (() () (\"x\" \"y\") (nop)))",
            "bad-form",
            [1, 14],
            "three",
        ),
        (
            b"(a () (() () \"Go\" (go \"a\")))",
            "bad-form",
            [1, 19],
            "(go VERTEX)",
        ),
        (
            b"(a () (() () \"Go\" (add x y)))",
            "bad-form",
            [1, 19],
            "(add PROPERTY)",
        ),
        (
            b"(a () (() () \"Go\" (goto a)))",
            "unknown-action",
            [1, 20],
            "did you mean `go`",
        ),
        (b"(a ())\n(A ())", "duplicate-vertex", [2, 2], "on line 1"),
        (
            b"(a () (() () \"Go\" (go celar)))\n(cellar ())",
            "missing-vertex",
            [1, 23],
            "did you mean `cellar`",
        ),
        (b"(a (copy-from bb))", "missing-vertex", [1, 15], "`bb`"),
        (
            b"(a (copy-from b))\n(b (copy-from c))\n(c (copy-from b))",
            "copy-cycle",
            [2, 15],
            "`b` and `c`",
        ),
    ];
    for (source, code, [line, column], words) in cases {
        let game = Game::new(source);
        let error = game.error();
        let found = json!([error["code"], error["file"], error["line"], error["column"]]);
        assert_eq!(
            found,
            json!([code, "levels/game.adv", line, column]),
            "{error}"
        );
        assert_mentions(&error, words);
        printed.record(&game, &["build"]);
        assert!(!game.path("site").exists() && !game.path(".advgen").exists());
    }
    assert_snapshot!(printed);
}

#[test]
fn each_mistake_in_a_short_form_gets_one_error_at_its_place() {
    let mut printed = Diagnostics::default();
    const SHARED: &str =
        r#"(number coins 0 9) (define (double n) (* n 2)) (define price 3) (text colour "red")"#;
    // `^` marks the place.
    let in_a_vertex = [
        (
            r#"(^wen lamp "Lit.")"#,
            "unknown-form",
            "did you mean `when`",
        ),
        (r#"(^cellar ("Dark."))"#, "unknown-form", "lacks a `)`"),
        (
            r#"(when lamp ^("Lit."))"#,
            "bad-form",
            "leave out its parentheses",
        ),
        (r#"("Knock" ^"Nobody.")"#, "bad-form", "(say "),
        (r#""He said "^no" to me.""#, "bad-form", "ends the text"),
        (r#"("Go" (go a) ^(go a))"#, "bad-form", "two places"),
        (
            r#"("Go" (inc coins) ^(dec coins))"#,
            "bad-form",
            "`coins` twice",
        ),
        (
            r#"("Go" (nop "One.") ^(say "Two."))"#,
            "bad-form",
            "two messages",
        ),
        (r#"(^"" (nop))"#, "bad-form", "words to click"),
        (r#"(cond (^else "A") (lamp "B"))"#, "bad-form", "comes last"),
        ("(exits (^nroth a))", "unknown-name", "did you mean `north`"),
        (
            r#"^(aside "Look" (link "it" (nop)))"#,
            "bad-form",
            "cannot hold a link",
        ),
        ("(show ^cions)", "unknown-name", "did you mean `coins`"),
        ("(show (^duble 2))", "unknown-name", "did you mean `double`"),
        (
            r#"(when (^duble coins) "A")"#,
            "unknown-name",
            "did you mean `double`",
        ),
        (
            r#"("Go" (set ^lives 1))"#,
            "unknown-name",
            "(number lives 0 9)",
        ),
        (r#"("Go" (set ^price 1))"#, "bad-form", "cannot be changed"),
        (r#"("Go" (add ^coins 1))"#, "bad-form", "(inc coins)"),
        (r#"(when ^coins "Rich.")"#, "bad-form", "(> coins 0)"),
        ("(show ^(> coins 1))", "bad-form", "true or false"),
        ("(show ^(coins + 1))", "bad-form", "sign comes first"),
        (
            "(show ^(double 1 2))",
            "bad-form",
            "takes 1 number, and is given 2",
        ),
        ("(show ^1.5)", "bad-form", "whole number"),
        ("^coins", "bad-form", "(show coins)"),
        ("(generate ^color)", "unknown-name", "did you mean `colour`"),
        (
            r#"(generate (^oneof "A"))"#,
            "unknown-form",
            "did you mean `one-of`",
        ),
        (r#"(generate ^("A" "B"))"#, "bad-form", "`seq`"),
        (r#"(generate (maybe ^30 "A"))"#, "bad-form", "from 0 to 1"),
        (
            r#"(generate ^(weighted (0 "A")))"#,
            "bad-form",
            "weights are 0",
        ),
        (
            r#"(generate (link ^(aside "A" "B") (nop)))"#,
            "bad-form",
            "another link",
        ),
        (
            r#"(generate (set-key mood sad) (if-key ^mod sad "A"))"#,
            "unknown-name",
            "did you mean `mood`",
        ),
    ];
    let at_the_top = [
        (
            "(^numbr lives 0 9) (b () (show lives))",
            "unknown-form",
            "did you mean `number`",
        ),
        (
            "^(number lives 0 9\n(b () (show lives))",
            "syntax",
            "unclosed",
        ),
        (
            "(number lives 3 ^1) (b () (show lives))",
            "bad-form",
            "from 3 to",
        ),
        ("(number lives 0 9 (start ^10))", "bad-form", "from 0 to 9"),
        (
            "(number ^price 0 9)",
            "duplicate-name",
            "levels/a-shared.adv:1",
        ),
        (
            "(define (f n) (+ n ^coins))",
            "bad-form",
            "one of its parameters",
        ),
        (
            "(define (f n) (g n)) (define (g n) (^f n)) (b () (show (g 1)))",
            "recursion",
            "`f` uses itself, through `g`",
        ),
        (
            r#"(text echo "ha" (maybe 0.1 ^echo))"#,
            "recursion",
            "without end",
        ),
        (r#"(text ^stop "Halt")"#, "bad-form", "another name"),
        ("^(passage a N)", "bad-form", "(passage hall E kitchen)"),
        (
            "(passage a N ^bb) (b ())",
            "missing-vertex",
            "did you mean `b`",
        ),
        (r#"(^b (when lamp "Lit."))"#, "bad-form", "no description"),
    ];
    let in_a_vertex =
        in_a_vertex.map(|(forms, code, words)| (format!("(b () {forms})"), code, words));
    for (marked, code, words) in at_the_top
        .map(|(forms, code, words)| (forms.to_owned(), code, words))
        .into_iter()
        .chain(in_a_vertex)
    {
        let game = Game::new(marked.replace('^', ""));
        game.write("levels/a-shared.adv", format!("{SHARED} (a ())"));
        let error = game.error();
        let found = json!([error["code"], error["file"], error["line"], error["column"]]);
        assert_eq!(
            found,
            json!([code, "levels/game.adv", 1, marked.find('^').unwrap() + 1]),
            "{marked}: {error}"
        );
        assert_mentions(&error, words);
        printed.record(&game, &["build"]);
    }
    assert_snapshot!(printed);
}

#[test]
fn forms_that_would_grow_past_all_bounds_are_refused() {
    let mut printed = Diagnostics::default();
    let chain =
        |count: usize, link: &dyn Fn(usize) -> String| (1..count).map(link).collect::<String>();
    let clauses = chain(2100, &|at| format!("(p{at})"));
    for source in [
        chain(70, &|at| format!("(text t{at} t{0} t{0})", at - 1)) + r#"(text t0 "ha")"#,
        chain(70, &|at| {
            format!("(define (f{at} n) (+ (f{0} n) (f{0} n)))", at - 1)
        }) + "(define (f0 n) n)",
        chain(5000, &|at| format!("(text t{at} (maybe t{}))", at + 1)) + r#"(text t5000 "ha")"#,
        chain(5000, &|at| format!("(define (f{at} n) (f{} n))", at + 1)) + "(define (f5000 n) n)",
        chain(5000, &|at| {
            format!(r#"(text t{at} (aside "a" (generate t{})))"#, at + 1)
        }) + r#"(text t5000 "ha")"#,
        format!("(b () (cond {clauses}))"),
        format!(
            "(b () (when (or {}) {}))",
            chain(4000, &|at| format!("p{at} ")),
            r#"("Wait" (nop)) "#.repeat(4000)
        ),
    ] {
        let game = Game::new(source + "(a ())");
        let errors = game.errors();
        assert!(
            errors.iter().all(|error| error["code"] == "limit"),
            "{errors:?}"
        );
        printed.record_first(&game, &["build"]);
    }
    assert_snapshot!(printed);
}

#[test]
fn independent_errors_come_in_one_run_and_their_consequences_do_not() {
    let game = Game::new(
        "(a (\"\\q\")\n (() () \"1\" (og b))\n (() () \"2\" (go nowhere))\n (() () \"3\" (go b)))\n(b (\"Open.\")\n(c (d))",
    );
    game.write("levels/other.adv", "(a ())");
    let found: Vec<_> = game
        .errors()
        .iter()
        .map(|error| json!([error["code"], error["line"]]))
        .collect();
    let wanted = json!([
        ["syntax", 1],
        ["unknown-action", 2],
        ["missing-vertex", 3],
        ["syntax", 5],
        ["bad-form", 6],
        ["duplicate-vertex", 1]
    ]);
    assert_eq!(json!(found), wanted);
    assert_snapshot!(Diagnostics::of(&game, &["build"]));
}

#[test]
fn a_file_that_cannot_be_read_makes_no_vertex_look_missing() {
    let game = Game::new(r#"(a () (() () "Go" (go b)))"#);
    game.write("levels/other.adv", b"(b (\"\xe9\"))");
    assert_eq!(game.error()["code"], "encoding");
    assert_snapshot!(Diagnostics::of(&game, &["build"]));
}

#[test]
fn a_missing_vertex_is_an_error_with_a_shortest_route_only_if_a_player_can_meet_it() {
    let mut printed = Diagnostics::default();
    let game = Game::new(
        r#"(quay () (() () "Wait" (go inn)) ((fare) () "Board" (go ship)) (() () "N" (go cliff)) (() () "N" (go inn)))
           (inn () (() () "Leave" (go quay)))"#,
    );
    for _ in 0..2 {
        let warnings = game.build()["diagnostics"].clone();
        assert_eq!(
            json!([warnings[0]["severity"], warnings[1]["severity"]]),
            json!(["warning", "warning"])
        );
    }
    printed.record(&game, &["build"]);
    game.replace("levels/game.adv", "(go quay)", "(add/go fare quay)");
    let errors = game.errors();
    assert_eq!(
        json!([errors[0]["severity"], errors[0]["route"]]),
        json!(["error", ["Wait", "Leave", "Board"]])
    );
    assert_eq!(errors[1]["severity"], "warning");
    printed.record(&game, &["build"]);
    assert_snapshot!(printed);
}

#[test]
fn a_not_without_its_own_parentheses_is_pointed_out() {
    let game = Game::new(r#"(a () ((not lamp) () "Go" (nop)))"#);
    assert_mentions(game.build(), "((not lamp))");
    assert_snapshot!(Diagnostics::of(&game, &["build"]));
}

#[test]
fn a_game_without_a_vertex_is_an_error() {
    let mut printed = Diagnostics::default();
    let (empty, without_levels) = (Game::new("; soon"), Game::with_levels(Vec::new()));
    assert_eq!(empty.error()["code"], "no-vertex");
    assert_mentions(without_levels.error(), "no folder `levels`");
    printed.record(&empty, &["build"]);
    printed.record(&without_levels, &["build"]);
    assert_snapshot!(printed);
}

#[test]
fn a_level_with_an_ending_that_an_editor_added_is_pointed_out() {
    let game = Game::new(TWO_ROOMS);
    let found = |report: serde_json::Value| -> Vec<serde_json::Value> {
        let all = report["diagnostics"].as_array().unwrap().iter();
        all.map(|each| json!([each["code"], each["severity"], each["file"]]))
            .collect()
    };
    game.write("levels/notes.txt", "Ideas.");
    assert!(found(game.build()).is_empty());
    game.write("levels/deep/Cave.ADV.TXT", "(cave ())");
    let warning = json!(["skipped-file", "warning", "levels/deep/Cave.ADV.TXT"]);
    for report in [game.build(), game.build()] {
        assert_mentions(&report, "named `Cave.ADV`");
        assert_eq!(found(report), std::slice::from_ref(&warning));
    }
    std::fs::remove_file(game.path("levels/game.adv")).unwrap();
    assert_eq!(found(game.json(&["build"]))[0], warning);
    assert_snapshot!(Diagnostics::of(&game, &["build"]));
}

#[test]
fn an_error_shows_its_line_and_changes_nothing_on_disk() {
    let game = Game::new(TWO_ROOMS);
    game.build();
    game.replace("levels/game.adv", "(go yard)", "(go yrad)");
    let before = tree(game.root());
    let output = game.run(&["build"]);
    assert_eq!(
        (output.status.code(), text(&output.stdout)),
        (Some(1), String::new())
    );
    for part in [
        "levels/game.adv:1:36",
        "(go yrad)",
        " ^^^^\n",
        "did you mean `yard`?",
        "route: Out",
    ] {
        assert_mentions(text(&output.stderr), part);
    }
    assert_same(&tree(game.root()), &before, "after the error");
    assert_snapshot!(Diagnostics::of(&game, &["build"]));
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
    assert_snapshot!(Diagnostics::of(&game, &["build"]));
}

/// Most forms of a world. No string has a space, so that swapping words leaves the strings whole. The
/// exit leads one way and the vault forbids most actions, so that the game has few states.
const WORLD: &str = r#"(substance ale) (verb hang (words "hook") (means put))
    (room hall ("{actor}") (blocked S "No.") (when (not (worn key)) (prevent (go D) "{cannot}"))
      (exits (D vault (add tipped) (move key nowhere) (close box) (empty mug) (extinguish lamp))))
    (room vault ("Damp.") (dark tipped "Black.") (when dark (instead (any-but go look) "Ouch.")))
    (door grate (between vault N yard) (locked-by key) (open)) (room yard () (refuse modify "No."))
    (item box (name "tin") (in hall) (fixed) (holds in on) (open) (after (put key box) "{dive/dove}"))
    (item key (in box) (wearable) (seems (not tipped) (name "pin")))
    (item mug (part-of vault) (vessel ale) (full-of ale) (known (here cat)) (refuse drink "{my}"))
    (item lamp (part-of yard) (lit) (reads "Hot.") (source ale))
    (actor cat (pronoun she) (says "Mew.") (script (hall "{dozes}" (until (gone key))) vault))
    (verb rub (kind sense) (instead (rub lamp) "Squeak."))"#;

/// Every key of a block map, in a game with a world so that its squares are rooms.
const BLOCK_MAP: &str = r##"(define-map (name "Cove") (id bay) (dimensions 3 2) (background "sky.png")
      (light-color "#d1ae4d") (light-direction 0 -1 0.5)
      (block 7 (name "sand") (color 255 200 1) (description "Warm.") (stand yes))
      (layer 2 7 2
             2 6 5)
      (layer 0 3 2
             0 0 0)
      (start ledge) (square 1 1 ledge ("Ledge.") (exits (N hut)) (blocked S "Steep."))
      (square 3 1 (dark) ("Dive" (go bay:3,2))))
    (room hut ()) (passage hut E bay:2,1) (item oar (in ledge) (rests bay:2,1) (glows))"##;

/// Builds mutations of a good level in this process, where a panic fails the test. Gives how many built.
fn build_mutations(whole: &str, count: usize, mut mutate: impl FnMut() -> String) -> usize {
    let game = Game::new("");
    let mut options = BuildOptions::default();
    options.dry_run = true;
    let mut project = Project::find(game.root()).unwrap();
    let mut build = |level: &str| {
        game.write("levels/game.adv", level);
        catch_unwind(AssertUnwindSafe(|| project.build(&options, Arc::new(()))))
            .unwrap_or_else(|_| panic!("this level caused a panic:\n{level}"))
    };
    let report = build(whole);
    assert!(report.is_ok(), "{report:?}");
    let mut built = 0;
    for _ in 0..count {
        let report = build(&mutate());
        // Those words are lexpr's, which means that it met a slip that we should have explained.
        assert!(
            !format!("{report:?}").contains("cannot read this file"),
            "{report:?}"
        );
        built += usize::from(report.is_ok());
    }
    built
}

#[test]
fn no_slip_of_the_keyboard_causes_a_panic() {
    const KEYS: &str = "()[]\"\\;#|'.“é \n\u{feff}0";
    let mut rng = Rng::with_seed(7);
    for (level, more_keys, count, expected) in [
        (
            include_str!("../../src/build/project/starter/house.adv"),
            "",
            1500,
            101..1201,
        ),
        (WORLD, "{}/", 300, 10..200),
        (BLOCK_MAP, "9-:,", 600, 20..400),
    ] {
        let (whole, keys) = (
            Vec::from_iter(level.chars()),
            Vec::from_iter(KEYS.chars().chain(more_keys.chars())),
        );
        let built = build_mutations(level, count, || {
            let mut slipped = whole.clone();
            for _ in 0..rng.usize(1..5) {
                let at = rng.usize(..slipped.len());
                let length = rng.usize(..3).min(slipped.len() - at);
                slipped.splice(
                    at..at + length,
                    rng.choice(&keys).copied().filter(|_| rng.bool()),
                );
            }
            slipped.into_iter().collect()
        });
        assert!(
            expected.contains(&built),
            "{built} of {count} built: {level}"
        );
    }
}

#[test]
fn no_word_in_the_wrong_place_causes_a_panic() {
    let vertexes = r#"(number n 0 3 (start 1)) (define k 2) (define (f x) (let ((y (div 6 x))) (if (< y k) y (mod y 3))))
        (text t a (weighted (1 "ox" (set-key s v)) (2 u)) (if-key s v "x" "y") (switch-key s (v stop) (else comma)))
        (text u (maybe 0.5 (shuffle (link "on" (set n k) (say (show n))) (aside (join "a" "b") "Oh." (phrase "p")))))
        (passage hall N yard)
        (hall ("Hall.") (title "T") (once "Take" (add lamp)) (generate t (seed n "s")) (exits (S yard (rem lamp)))
          (cond ((lamp (> n 0)) (link "l" (set n (f n))) ".") (else (aside "N" "No."))))
        (yard (copy-from hall) (when (or lamp (= n 2)) ("Back" (go/sel hall n))) ((lamp) () "W" (go/cut hall n)))"#;
    let mut rng = Rng::with_seed(3);
    for (level, stray_form, count, expected) in [
        (vertexes, "(inc n)", 2000, 100..1500),
        (WORLD, "(in box)", 500, 5..400),
        (BLOCK_MAP, "(layer 6)", 800, 15..600),
    ] {
        let spaced = level.replace('(', " ( ").replace(')', " ) ");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        let places: Vec<usize> = (0..words.len())
            .filter(|&at| !"()".contains(words[at]))
            .collect();
        let built = build_mutations(level, count, || {
            let mut slipped = words.clone();
            for _ in 0..rng.usize(1..3) {
                let other = words[*rng.choice(&places).unwrap()];
                slipped[*rng.choice(&places).unwrap()] = rng
                    .choice([other, other, other, "", "()", "0", stray_form])
                    .unwrap();
            }
            slipped.join(" ")
        });
        assert!(
            expected.contains(&built),
            "{built} of {count} built: {level}"
        );
    }
}
