//! Numbers, sums and functions.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{Diagnostics, Game, assert_mentions, assert_same, counts, text, tree};

#[test]
fn sums_and_tests_have_their_values() {
    let cases = [
        ("(+ 1 2 -4)", -1),
        ("(- 10 1 2)", 7),
        ("(- seven)", -7),
        ("(* 2 3 +4)", 24),
        ("(div 7 2)", 3),
        ("(div -7 2)", -4),
        ("(mod -7 3)", 2),
        ("(min 3 1 2)", 1),
        ("(max 3 9 2)", 9),
        ("(abs -5)", 5),
        ("(if (< 1 2 3) 1 0)", 1),
        ("(if (< 1 3 3) 1 0)", 0),
        (
            "(if (and (<= 3 3) (>= 3 3) (> 4 3) (= 2 2 2) (!= 1 2)) 1 0)",
            1,
        ),
        (
            "(if (or (= 1 2) (!= 2 2) (> 3 3) (not (= 0 0)) lamp) 1 0)",
            0,
        ),
        ("(if (or (= 0 0) (= 1 (div 1 0))) 5 (div 1 0))", 5),
        (
            "(let ((x 2) (y (* x x)) (x (+ y 1))) (+ x (let ((z 10)) z) y))",
            19,
        ),
        ("(gap (let ((x 9)) x) (let ((y 2)) (gap y 1)))", 8),
        ("(if (even? (+ seven level)) level 0)", -3),
    ];
    let game = Game::new(format!(
        "(slate () {})",
        cases.map(|(sum, _)| format!("(show {sum})")).join(" ")
    ));
    game.write(
        "levels/later.adv",
        "(define (even? n) (= (mod n 2) 0)) (define (gap a b) (abs (- a b))) (define seven (gap 1 8))
         (number level (- seven) seven (start -3))",
    );
    assert_eq!(
        game.play().prose(),
        cases.map(|(_, value)| value.to_string()).join(" ")
    );
}

#[test]
fn effects_work_from_the_old_state_and_a_message_shows_the_new() {
    let game = Game::new(
        r#"(number left 1 5) (number right 1 5 (start 4))
           (juggle () (join (show left) "/" (show right))
             ("Swap" (set left right) (set right left))
             (when (< left 3) ("Add" (inc left 2)))
             ("Drop" (go/cut juggle right))
             (when (> right 1) ("Stop" (dec right) (go bow) (say "You had" (show left) "and keep" (show right) "."))))
           (bow ())"#,
    );
    let start = game.play();
    assert_eq!(
        [
            start.click("Swap"),
            start.click("Add"),
            start.click("Swap").click("Drop")
        ]
        .map(|page| page.prose()),
        ["4/1", "3/4", "4/4"]
    );
    assert_eq!(
        start.click("Add").click("Stop").prose(),
        "You had 3 and keep 3."
    );
}

#[test]
fn messages_that_come_out_alike_share_a_page() {
    let game = Game::new(
        r#"(number n 0 1) (hall () (aside "A" "It is" (show n)) (aside "B" "It is" "0"))"#,
    );
    assert_eq!(game.play().click("A").path, game.play().click("B").path);
    assert_eq!(game.build()["pages"], 2);
}

#[test]
fn a_number_is_forgotten_once_nothing_reads_it() {
    let game = Game::new(
        r#"(number dial 0 9)
           (safe () (when (< dial 9) ("Turn" (inc dial))) ("Leave" (go lane)))
           (lane () ("On" (go field)))
           (field () ("Back" (set dial 0) (go safe)))"#,
    );
    assert_eq!(
        (
            &game.build()["states"],
            &game.build_with(&["--no-prune"])["states"]
        ),
        (&json!(12), &json!(30))
    );
    game.replace(
        "levels/game.adv",
        "(field ()",
        "(field () (phrase (one-of \"a\" \"b\") (seed dial))",
    );
    assert_eq!(game.build()["states"], 30);
    assert_eq!(
        game.json(&["stats"])["properties"],
        json!([{ "name": "dial", "pages": 27, "factor": 10.0, "factor_where_held": 10.0 }])
    );
}

#[test]
fn a_number_may_lie_across_two_words() {
    let beads: String = (0..50).map(|at| format!("(add bead-{at})")).collect();
    let game = Game::new(format!(
        r#"(number debt -1000000000 1000000000) (number age 0 100)
           (bank () ("Borrow" {beads} (set debt -987654321) (set age 77) (go street)))"#
    ));
    game.write(
        "levels/street.adv",
        r#"(street () (show debt) (show age) (when (bead-0 bead-9) "beads"))"#,
    );
    assert_eq!(game.play().onward().prose(), "-987654321 77 beads");
}

#[test]
fn the_name_of_a_page_with_a_number_never_changes() {
    for range in ["0 9", "-50 5000"] {
        let game = Game::new(format!(
            r#"(number coins {range}) (hall () (show coins) ("Go" (add lamp) (set coins 3)))"#
        ));
        assert!(
            game.play()
                .onward()
                .path
                .ends_with("76/2b8d4a55fc0c5c.html"),
            "{:?}",
            game.play().onward().path
        );
    }
}

#[test]
fn a_sum_that_fails_is_an_error_with_a_shortest_route() {
    let mut printed = Diagnostics::default();
    let cases = [
        (
            r#"("Spend" (dec n 2))"#,
            json!(["out-of-range", 2, 15, ["In", "Spend"]]),
            "makes `n` -2, but its range is 0 to 2",
        ),
        (
            r#"("Leap" (set n (* n 2)))"#,
            json!(["out-of-range", 2, 14, ["Up", "Up", "In", "Leap"]]),
            "(when (< n 2) …)",
        ),
        (
            "(show (share (- n 1)))",
            json!(["division-by-zero", 2, 1, ["Up", "In"]]),
            "inside `share`",
        ),
        (
            r#"(cond ((= (mod 4 n) 0) "A" "B") (else "C"))"#,
            json!(["division-by-zero", 2, 8, ["In"]]),
            "divides by zero",
        ),
        (
            r#"(aside "Ask" (show (share n)))"#,
            json!(["division-by-zero", 2, 8, ["In", "Ask"]]),
            "divides by zero",
        ),
        (
            r#"(generate (aside "A" "B") (seed (div 1 n)))"#,
            json!(["division-by-zero", 2, 1, ["In"]]),
            "divides by zero",
        ),
        (
            "(show (* n 999999999999999999 9))",
            json!(["out-of-range", 2, 1, ["Up", "Up", "In"]]),
            "grows past",
        ),
    ];
    for (forms, wanted, words) in cases {
        let game = Game::new(
            r#"(number n 0 2) (define (share by) (div 6 by)) (hall () (when (< n 2) ("Up" (inc n))) ("In" (go vault))) (vault ()
               (when ((> n 0) (= (share n) 3)) "Safe."))"#,
        );
        game.build();
        game.replace(
            "levels/game.adv",
            r#"               (when ((> n 0) (= (share n) 3)) "Safe.")"#,
            forms,
        );
        let before = tree(game.root());
        let error = game.error();
        assert_eq!(
            json!([
                error["code"],
                error["line"],
                error["column"],
                error["route"]
            ]),
            wanted,
            "{error}"
        );
        assert_mentions(&error, words);
        printed.record(&game, &["build"]);
        assert_same(&tree(game.root()), &before, forms);
    }
    assert_snapshot!(printed);
}

#[test]
fn a_check_speaks_of_numbers_as_numbers() {
    let game = Game::new(
        r#"(number coins 0 9) (number score 0 9) (number luck 0 9)
           (shop () (when (< coins 2) ("Beg" (inc coins) (set score 1))) (when (> coins 5) "Rich.") (when (> luck 0) "Lucky."))"#,
    );
    let report = text(&game.run(&["check"]).stderr);
    for words in [
        "has `coins` at 2",
        "`coins` is at most 2 here",
        "`score` is set here, but nothing",
        "`luck` is read here, but no link sets it",
    ] {
        assert_mentions(&report, words);
    }
    assert_eq!(report.matches("warning[").count(), 4);
    assert_snapshot!(Diagnostics::of(&game, &["check"]));
}

#[test]
fn a_number_that_makes_too_many_pages_is_named() {
    let game = Game::new(
        r#"(number steps 0 999999) (mill () (when (< steps 999999) ("Tread" (inc steps))))"#,
    );
    game.write("advgen.toml", "build.max-pages = 1000");
    assert_mentions(game.error(), "narrow bounds: `steps`");
    assert_snapshot!(Diagnostics::of(&game, &["build"]));
}

#[test]
fn new_words_around_a_number_explore_nothing() {
    let game = Game::new(
        r#"(number n 0 3) (hall () (when (< (* n n) 9) "Low." ("Up" (inc n))) (show n))"#,
    );
    game.build();
    game.replace(
        "levels/game.adv",
        r#""Low.""#,
        r#""Low," "at" (show n) ".""#,
    );
    assert_eq!(
        counts(&game.build(), ["levels_explored", "written"]),
        [0, 3]
    );
}

#[test]
fn an_address_that_a_number_finishes_means_the_sites_root() {
    let game = Game::new(
        r#"(number die 1 6) (hall () (join "<img src='die-" (show die) ".png' alt=''>"))"#,
    );
    assert_mentions(game.play().html, "<img src='../die-1.png' alt=''>");
}

#[test]
fn a_condition_compares_a_number_alike_wherever_it_is_set() {
    let tests = r#"(when (= tide -1) "low") (when (= tide 2) "start") (when (= tide 9) "beyond")
                   (when (= moon 3) "full") (when (or (= moon 0) (not (= tide 2)) ghost) "odd")"#;
    let game = Game::new(format!(
        r#"(number tide -2 4 (start 2)) (number moon 0 3 (start 3))
           (quay () {tests} ("Wait" (set tide -1) (go beach)))"#
    ));
    game.write("levels/zone.adv", format!("(beach () {tests})"));
    let quay = game.play();
    assert_eq!(
        [quay.prose(), quay.onward().prose()],
        ["start full", "low full odd"]
    );
}
