//! Person, tense and the focal actor.

use crate::support::{Game, assert_mentions, counts};

const LEVEL: &str = r#"(room yard ("{actor} {are} cold. {the cat} {watch} {me} with {the cat's} one eye, and {blink}."))
    (actor player (name "Ada") (pronoun she)) (actor cat (in yard) (pronoun he))
    (item grate (part-of yard) (open)) (item boots (plural) (on player))"#;

#[test]
fn one_game_is_told_in_each_way_and_a_change_explores_nothing() {
    let game = Game::new(LEVEL);
    game.build();
    for (spin, prose, closing, again) in [
        (
            "",
            "You are cold. The cat watches you with the cat’s one eye, and blinks.",
            "You close the grate.",
            "You cannot wear the boots: you are wearing them already.",
        ),
        (
            "person = \"first\"\ntense = \"past\"",
            "I was cold. The cat watched me with the cat’s one eye, and blinked.",
            "I closed the grate.",
            "I could not wear the boots: I was wearing them already.",
        ),
        (
            "person = \"Third\"",
            "Ada is cold. The cat watches her with the cat’s one eye, and blinks.",
            "Ada closes the grate.",
            "Ada cannot wear the boots: she is wearing them already.",
        ),
        (
            "person = \"first\"\nfocus = \"cat\"",
            "Ada is cold. I watch her with my one eye, and blink.",
            "Ada closes the grate.",
            "Ada cannot wear the boots: she is wearing them already.",
        ),
    ] {
        game.write("advgen.toml", format!("[spin]\n{spin}"));
        assert_eq!(counts(&game.build(), ["levels_explored"]), [0], "{spin}");
        game.assert_equals_clean_build(spin);
        assert_eq!(game.play().prose(), prose);
        assert!(game.play().click("Close the grate").says(closing));
        game.assert_transcript(&format!("close grate | {closing}\nwear boots | {again}"));
    }
}

#[test]
fn verbs_and_capitals_come_out_as_english() {
    let cases = [
        (
            "{actor} {carry}, {push}, {go}, {have}, {stop}, {open}, {play} and {tie}.",
            "Ada carries, pushes, goes, has, stops, opens, plays and ties.",
            "Ada carried, pushed, went, had, stopped, opened, played and tied.",
        ),
        (
            "Rain {falls}; a gull {flies}, {passes}, {closes} in, {does}, {lies}.",
            "Rain falls; a gull flies, passes, closes in, does, lies.",
            "Rain fell; a gull flew, passed, closed in, did, lay.",
        ),
        (
            "{actor} {see} that walls {are} wet and it {is} late.",
            "Ada sees that walls are wet and it is late.",
            "Ada saw that walls were wet and it was late.",
        ),
        (
            "{I} never {keeps} it. {my} turn? <b>{I}</b> {must} {Dive/dove}.",
            "She never keeps it. Her turn? <b>She</b> must Dive.",
            "She never kept it. Her turn? <b>She</b> had to Dove.",
        ),
        (
            "“Stop!” {I} {say}.",
            "“Stop!” she says.",
            "“Stop!” she said.",
        ),
        (
            "{actor} {don't}, {isn’t} and {can't}. Dogs {bark} and {howl}. “{I} {misread}.”",
            "Ada doesn’t, isn’t and can’t. Dogs bark and howl. “She misreads.”",
            "Ada didn’t, wasn’t and couldn’t. Dogs barked and howled. “She misread.”",
        ),
        (
            "<i>{my} own</i> {a: b} {} {",
            "<i>Her own</i> {a: b} {} {",
            "<i>Her own</i> {a: b} {} {",
        ),
    ];
    for (template, present, past) in cases {
        let game = Game::new(format!(
            r#"(actor player (name "Ada") (pronoun she)) (room a ("{template}") ("On" (go a)))"#
        ));
        for (tense, wanted) in [("present", present), ("past", past)] {
            game.write(
                "advgen.toml",
                format!("[spin]\nperson = \"third\"\ntense = \"{tense}\""),
            );
            assert_eq!(game.play().prose(), wanted);
        }
    }
}

#[test]
fn a_wrong_spin_is_named() {
    let game = Game::new(LEVEL);
    for (setting, words) in [
        ("tense = \"future\"", r#""present" or "past""#),
        ("focus = \"cta\"", "no actor named `cta`"),
        ("focus = \"grate\"", "no actor"),
    ] {
        game.write("advgen.toml", format!("[spin]\n{setting}"));
        assert_mentions(game.error()["message"].as_str().unwrap(), words);
        assert_eq!(game.error()["line"], 2);
    }
}
