//! An author's assertions, in levels and in Ink.

use serde_json::{Value, json};

use crate::support::{Diagnostics, Game, assert_mentions, assert_same, codes};

/// Mara can be poisoned at the feast. `RULE` stands in the camp, where she speaks regardless.
const FEAST: &str = r#"(number gold 0 30 (start 10))
(feast ("A feast.")
  (once "Pour the wine" (add mara-dead))
  (once "Win a wager" (inc gold 15))
  ("Ride out" (go camp)))
(camp ("Mara speaks.") RULE ("Sleep" (go dawn)))
(dawn ())
"#;

fn feast(rule: &str) -> Game {
    Game::new(FEAST.replace("RULE", rule)).with_setting("allow.never-tested = true")
}

/// The findings about assertions, each as its line and its route.
fn breaches(game: &Game) -> Vec<Value> {
    let report = game.json(&["check"]);
    assert_eq!(report["proved"], true, "{report}");
    let all = report["diagnostics"].as_array().unwrap().iter();
    let breaches = all.filter(|it| it["code"] == "assertion");
    breaches
        .map(|it| json!([it["line"], it["route"]]))
        .collect()
}

#[test]
fn what_a_writer_is_told() {
    let mut printed = Diagnostics::default();
    for rule in [
        r#"(assert (not mara-dead) "The dead do not speak.")"#,
        "(assert-possible (>= gold 30))",
        "(when (and mara-dead (< gold 10)) (assert-possible))",
        "(assert (not mara-ded))",
        "(assert (> glod 1))",
        "(assert)",
        "(assert (> (roll 6) 0))",
        "(assert (> (div 1 (- gold 25)) -9))",
    ] {
        printed.record(&feast(rule), &["check"]);
    }
    for line in [
        "// advgen: asert gold > 0",
        "Text. // advgen: assert gold > 0",
        "// advgen: assert",
        "// advgen: assert glod > 0",
        "// advgen: assert gold = 1",
        "// advgen: assert gold > 1",
    ] {
        let story =
            format!("VAR gold = 0\nA road.\n* [Beg]\n  ~ gold++\n- A gate.\n{line}\n-> END\n");
        printed.record(&Game::in_ink(&story), &["check"]);
    }
    insta::assert_snapshot!(printed);
}

#[test]
fn an_assertion_holds_where_it_stands() {
    let poisoned = json!([6, ["Pour the wine", "Ride out"]]);
    for (rule, wanted) in [
        ("(assert (not mara-dead))", vec![poisoned.clone()]),
        ("(ASSERT (not Mara-Dead))", vec![poisoned.clone()]),
        (
            "(when mara-dead (assert (< gold 0)))",
            vec![poisoned.clone()],
        ),
        (
            "(cond ((not mara-dead) \"Hello.\") (else (assert (< gold 0))))",
            vec![poisoned.clone()],
        ),
        ("(assert (not mara-dead)) (go dawn)", vec![poisoned.clone()]),
        (
            "(when mara-dead (assert (< gold 0)) (go dawn))",
            vec![poisoned],
        ),
        ("(when (not mara-dead) (assert (not mara-dead)))", vec![]),
        ("(rem mara-dead) (assert (not mara-dead))", vec![]),
        (
            "(assert (<= 10 gold 25)) (assert (= (visits feast) 1))",
            vec![],
        ),
        ("(assert-possible (mara-dead (= gold 25)))", vec![]),
        ("(assert-possible (= gold 20))", vec![json!([6, null])]),
    ] {
        assert_eq!(breaches(&feast(rule)), wanted, "{rule}");
    }
}

#[test]
fn outside_any_vertex_it_is_about_every_page() {
    for (rule, wanted) in [
        ("(assert (< gold 25))", vec![json!([1, ["Win a wager"]])]),
        ("(assert (<= gold 25) \"Nobody gets rich.\")", vec![]),
        (
            "(assert (= (visits dawn) 0))",
            vec![json!([1, ["Ride out", "Sleep"]])],
        ),
        ("(assert-possible (mara-dead (> gold 10)))", vec![]),
        ("(assert-possible (> gold 25))", vec![json!([1, null])]),
    ] {
        let game = feast("");
        game.write("levels/rules.adv", rule);
        assert_eq!(breaches(&game), wanted, "{rule}");
    }
}

#[test]
fn it_changes_no_page_and_no_size() {
    for format in ["pages", "player"] {
        let plain = feast(r#"(cond ((> gold 99) "Rich."))"#);
        let asserting = feast(
            r#"(cond ((> gold 99) "Rich.") (mara-dead (assert (> gold 0) "A <b>reason")))
               (use rule) (when (> (visits feast) 1) (assert-possible))"#,
        );
        for game in [&plain, &asserting] {
            game.write(
                "levels/rules.adv",
                "(snippet rule (assert (not mara-dead)))",
            );
        }
        asserting.replace(
            "levels/rules.adv",
            "(snippet",
            "(assert (> (visits camp) -1)) (snippet",
        );
        for game in [&plain, &asserting] {
            assert_eq!(codes(&game.build_with(&["--format", format])), [""; 0]);
        }
        assert_same(&asserting.site(), &plain.site(), format);
        assert_eq!(asserting.json(&["stats"]), plain.json(&["stats"]));
    }
}

#[test]
fn a_property_that_only_an_assertion_tests_has_a_use() {
    let game = Game::new(r#"(feast () ("Pour the wine" (add mara-dead) (go dawn))) (dawn ())"#);
    assert_eq!(codes(&game.json(&["check"])), ["never-tested"]);
    game.write("levels/rules.adv", "(assert-possible mara-dead)");
    assert_eq!(codes(&game.json(&["check"])), [""; 0]);
}

#[test]
fn a_vertex_or_a_property_may_be_named_assert() {
    let game = Game::new(
        r#"(hall () ("On" (add assert) (go assert))) (assert ("Here.") (when assert "Held."))"#,
    );
    assert_eq!(codes(&game.json(&["check"])), [""; 0]);
    assert_mentions(&game.replies(&["on"])[1]["text"], "Held.");
}

#[test]
fn its_answer_is_kept_until_it_or_the_logic_changes() {
    let game = feast("(assert (< gold 25))");
    for (old, new, searches, is_ok) in [
        ("A feast.", "A feast.", true, false),
        ("A feast.", "A banquet.", false, false),
        ("(< gold 25)", "(< gold 26)", true, true),
        ("(inc gold 15)", "(inc gold 16)", true, false),
    ] {
        game.replace("levels/game.adv", old, new);
        let report = game.json(&["check"]);
        assert_eq!(
            [&report["searched"], &report["ok"]],
            [searches, is_ok],
            "{new}"
        );
    }
}

const STORY: &str = "VAR dead = false
VAR gold = 10
ABOVE
-> feast
== feast
* [Pour the wine]
  ~ dead = true
  -> feast
* (wager) [Win a wager]
  ~ gold += 15
  -> feast
+ [Ride out] -> camp
== camp
WITHIN
= fire
Mara speaks.
+ [Sleep] -> END
== function is_rich()
~ return gold > 20
";

fn story(above: &str, within: &str) -> Game {
    Game::in_ink(&STORY.replace("ABOVE", above).replace("WITHIN", within))
}

#[test]
fn in_ink_it_is_a_comment() {
    let poisoned = json!([14, ["Pour the wine", "Ride out"]]);
    let rich = json!([14, ["Win a wager", "Ride out"]]);
    for (above, within, wanted) in [
        ("", "// advgen: assert not dead", vec![poisoned.clone()]),
        (
            "",
            "\u{a0}//\u{a0}advgen:\u{a0}assert\u{a0}not\u{a0}dead",
            vec![poisoned.clone()],
        ),
        (
            "",
            "  //advgen:assert !dead // She is needed later.",
            vec![poisoned],
        ),
        ("", "// advgen: assert not is_rich()", vec![rich.clone()]),
        ("", "// advgen: assert feast.wager == 0", vec![rich]),
        ("", "// advgen: assert gold >= 10 && feast", vec![]),
        ("", "// advgen: assert-possible", vec![]),
        ("", "// advgen: assert-possible dead and gold == 25", vec![]),
        (
            "",
            "// advgen: assert-possible gold == 20",
            vec![json!([14, null])],
        ),
        ("", "// // advgen: assert false", vec![]),
        ("", "// advgen: is the tool that checks this", vec![]),
        (
            "// advgen: assert gold < 25",
            "",
            vec![json!([3, ["Win a wager"]])],
        ),
        ("// advgen: assert gold <= 25", "", vec![]),
    ] {
        assert_eq!(breaches(&story(above, within)), wanted, "{above}{within}");
    }
}

#[test]
fn in_ink_it_changes_no_page() {
    let plain = story("", "");
    let asserting = story(
        "// advgen: assert gold > 0",
        "// advgen: assert dead or feast < 3",
    );
    plain.build();
    asserting.build();
    assert_same(&asserting.site(), &plain.site(), "a story with assertions");
}
