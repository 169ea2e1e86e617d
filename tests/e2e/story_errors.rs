//! Mistakes in the forms for stories, as a writer reads of them.

use crate::support::{Diagnostics, Game};

fn printed(command: &str, levels: &[&str]) -> Diagnostics {
    let mut printed = Diagnostics::default();
    for level in levels {
        let game = Game::new(level);
        game.write("advgen.toml", "build.max-pages = 5000");
        printed.record(&game, &[command]);
    }
    printed
}

#[test]
fn declarations() {
    let printed = printed(
        "build",
        &[
            r#"(enum who ada bo) (a () ("Be" (set who bob)) (when (= who 1) "One.") (when who "Who?") ("Add" (add who)))"#,
            r#"(enum who ada (bo Bo)) (enum pet cat Cat) (enum none) (a ())"#,
            r#"(enum who ada bo) (enum pet cat) (a () (when (= who pet) "Same.") ("Be" (set who "ada")))"#,
            r#"(number n 0 9 (clamp 3)) (define ready (and lamp ready)) (define lit lamp) (define (f x) (if lit x 0)) (a () ("Do" (add lit)))"#,
            r#"(snippet a "x" (use b)) (snippet b (when c (use a))) (snippet purse (show coins)) (v () (use purse) (use purse) (use prse))"#,
            r#"(status "One" (cycle "a" "b")) (status "Two") (a ())"#,
            r#"(a () (show (visits inn)) (show (roll 0 (seed 1))) (show (roll 6)) (in-turn) (class night) (choice "Words"))"#,
        ],
    );
    insta::assert_snapshot!(printed);
}

#[test]
fn links_where_only_text_may_stand() {
    let printed = printed(
        "build",
        &[
            r#"(status (link "Bag" (go a))) (a () (title "A" (link "b" (go a))) (choice "See" (link "this" (go a)) (go a)))"#,
            r#"(snippet menu "Well?" ("Leave" (go a))) (a () ("Ask" (say (use menu))) ("Pay" (show 3) (go a)))"#,
        ],
    );
    insta::assert_snapshot!(printed);
}

#[test]
fn flow() {
    let printed = printed(
        "build",
        &[
            r#"(a () ("In" (call b))) (b () ("Deeper" (call c)) ("Out" (return))) (c () (call b) (return))"#,
            r#"(a () ("Again" (call a)))"#,
            r#"(a () ("Visit" (call b)) ("Wander" (go b))) (b () ("Back" (return)))"#,
            r#"(a () ("Visit" (call b nowhere))) (b () ("Back" (return)))"#,
            r#"(a () (once "Take" (add key)) ("In" (go b))) (b () (when key (go c)) ("Out" (go a))) (c ("Round.") (go b))"#,
            r#"(number n 0 1) (a () (inc n) ("Again" (go a)))"#,
            r#"(a () ("Take" (add key)) (go b)) (b () (when key "Key."))"#,
            r#"(a () (show (visits a)) ("Again" (go a)))"#,
            &format!(r#"(a () ("Score" {}))"#, "(when x (add y))".repeat(10)),
        ],
    );
    insta::assert_snapshot!(printed);
}

#[test]
fn findings() {
    let printed = printed(
        "check",
        &[
            "(a () (once \"Ask\" (add met) (say \"No.\"))\n(once \"Beg\" (add met) (say \"No!\")) (\"Wait\" (nop)))",
            r#"(a () (when asked (go b)) (once "Ask" (add asked)) (once "Nod" (say "Hm."))) (b ())"#,
            r#"(a () (in-turn "First." "Second.") ("Jump" (when bold (go b))) ("End" (go b) (add bold))) (b ())"#,
        ],
    );
    insta::assert_snapshot!(printed);
    let exclusive = r#"(a () (cond (x (once "A" (add met))) (else (once "B" (add met) (add x)))) ("On" (go b)))
        (b () (once "Take" (add key)) ("On" (go c))) (c () (once "Take" (add key)))"#;
    assert_eq!(
        Game::new(exclusive).build()["diagnostics"],
        serde_json::json!([])
    );
}

#[test]
fn snippets_and_scenes_that_double_at_each_step_are_refused_quickly() {
    let snippets =
        String::from_iter((0..40).map(|n| format!("(snippet s{} (use s{n}) (use s{n}))", n + 1)));
    let scenes = (0..40).map(|n| format!(r#"(s{} () (call s{n}) (call s{n}) (return))"#, n + 1));
    for level in [
        format!(r#"(a () (use s40)) (snippet s0 "x") {snippets}"#),
        format!(
            "(a () (call s40)) (s0 () (return)) {}",
            String::from_iter(scenes)
        ),
    ] {
        assert_eq!(Game::new(level).errors()[0]["code"], "limit");
    }
}
