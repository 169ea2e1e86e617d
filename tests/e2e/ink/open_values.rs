//! Values that the machine computes and the provers leave out.

use serde_json::{Value, json};

use super::{findings, story, turn_of};
use crate::support::browser::Browser;
use crate::support::{Game, assert_mentions, codes};

const TALLY: &str = "VAR n = 0\nVAR log = \"\"\n- (top) Round {n}: {log}\n~ n++\n~ log += \"<i>{n}</i>\"\n\
    + [More] -> top\n+ {n > 2} [Stop] -> END\n";

fn check(ink: &str) -> Value {
    story(ink).json(&["check"])
}

#[test]
fn values_that_are_only_shown_leave_the_proof_whole_but_need_the_player() {
    let report = check(TALLY);
    assert!(
        report["proved"] == true && report["states"] == 4,
        "{report}"
    );
    assert_eq!(findings(&report), [""; 0]);
    let error = story(TALLY).error();
    assert_eq!(error["code"], "unsupported");
    assert_mentions(&error["hints"], "format = \\\"player\\\"");
}

#[test]
fn a_counter_with_no_end_that_is_only_compared_still_gives_pages() {
    let game = story("VAR n = 0\n- (top)\n~ n++\n+ [More] -> top\n+ {n > 2} [Stop] -> END\n");
    assert_eq!(game.json(&["check"])["states"], 4);
    game.build();
}

#[test]
fn a_saved_game_holds_open_values() {
    let game = story(TALLY);
    game.replies(&["1", "1", "1", "1", "save"]);
    assert_eq!(
        turn_of(&game.replies(&["restore", "1"])[2]),
        "Round 5: 12345|*More|*Stop"
    );
}

#[test]
fn what_lies_behind_an_open_test_is_a_finding_only_if_a_real_play_gets_there() {
    let ink = |limit: &str| {
        format!(
            "VAR fuel = 1.0\n* [Fill]\n~ fuel += 0.25\n* [Skip]\n- {{fuel > {limit}: -> flood}}\n-> END\n== flood\nSplash. # TODO\n{{false: -> END}}"
        )
    };
    let real = check(&ink("1.2"));
    assert_eq!(real["proved"], true, "{real}");
    let dead_end = &real["diagnostics"][0];
    assert_eq!(
        [&dead_end["code"], &dead_end["route"]],
        [&json!("dead-end"), &json!(["Fill"])]
    );

    let imagined = check(&ink("1.3"));
    assert_eq!(codes(&imagined), ["not-proved"], "{imagined}");
    assert_mentions(
        &imagined["diagnostics"][0]["message"],
        "whether a player can get stuck",
    );
}

#[test]
fn an_open_test_in_a_loop_may_hold_a_player_for_ever() {
    let report = check(
        "VAR heat = 0.5\n- (top)\n+ [Fan]\n~ heat = heat / 2\n{heat > 1: -> END}\n-> top\n* [Go] -> END",
    );
    assert_eq!(report["proved"], false, "{report}");
    assert_mentions(
        &findings(&report)[0],
        "whether a player can be left unable to win",
    );
}

#[test]
fn a_route_through_a_draw_with_very_many_outcomes_can_be_played() {
    let game = story("* [Draw] {RANDOM(1, 1000000) % 2 == 0: -> pit}\n- -> END\n== pit\nStuck.");
    let report = game.json(&["check"]);
    let replies = game.follow(&report["diagnostics"][0]);
    assert_mentions(&replies.last().unwrap()["text"], "Stuck.");
}

/// The address of a state, as `script/address.js` spells it.
const FORGE: &str = "(lines) => {
    const bytes = new TextEncoder().encode(lines.join('\\0'));
    let key = bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
    const head = [24, 16, 8, 0].map((shift) => (key >>> shift) & 255);
    const body = bytes.map((byte) => byte ^ ((key = Math.imul(key, 1664525) + 1013904223) >>> 24));
    const digits = btoa(String.fromCharCode(...head, ...body));
    location.hash = '#1.' + digits.replace(/\\+/g, '-').replace(/\\//g, '_').replace(/=/g, '');
}";

#[test]
#[ignore = "needs chromium and chromedriver"]
fn an_address_holds_built_text_but_no_html_of_a_strangers() {
    let game: Game = story(TALLY).with_setting("build.format = 'player'");
    game.build();
    let browser = Browser::start(&[], json!({}));
    browser.open(&format!(
        "file://{}",
        game.path("site/index.html").display()
    ));
    let shown = "document.querySelector('main').innerText";
    for (link, words) in [
        ("Let the journey begin!", "Round 0"),
        ("More", "Round 1"),
        ("More", "Round 2: 12"),
    ] {
        browser.click(link);
        browser.wait_for(shown, words);
    }
    browser.send("refresh", json!({}));
    browser.wait_for(shown, "Round 2: 12");

    browser.call(FORGE, json!([["top-level", "log \"<i>77</i>\""]]));
    browser.wait_for(shown, "Round 0: 77");
    browser.call(FORGE, json!([["top-level", "log \"<img src=x>\""]]));
    browser.wait_for(
        "document.querySelector('main [role=alert]')?.className ?? ''",
        "message",
    );
    assert_eq!(browser.eval("document.images.length"), 0);
}
