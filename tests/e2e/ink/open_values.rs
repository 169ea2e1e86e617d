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
    assert_eq!(imagined["proved"], true, "{imagined}");
    assert_eq!(codes(&imagined), ["unreachable-vertex"], "{imagined}");
}

#[test]
fn a_story_with_few_states_is_proved_with_its_open_values() {
    for ink in [
        "VAR name = \"Al\"\n~ name = \"Sir \" + name\n* {name == \"Sir Al\"} [Bow]\n- -> END",
        "VAR price = 10\n~ price = INT(price * 1.5)\n* {price > 12} [Dear]\n- -> END",
        "VAR heat = 0.25\n- (top)\n+ [Fan]\n~ heat = heat * 2\n{heat > 1: -> END}\n-> top",
    ] {
        let report = check(ink);
        assert!(
            report["proved"] == true && codes(&report).is_empty(),
            "{report}"
        );
    }
}

/// The story has no end of states, and `way_out` is its last choice.
fn market(way_out: &str) -> String {
    format!(
        "VAR g = 0\n- (t)\n+ [Work]\n~ g += 5\n-> t\n+ {{g >= 10}} [Buy]\n~ g -= 10\n-> t\n{way_out}"
    )
}

#[test]
fn an_open_test_in_a_loop_is_harmless_if_a_player_can_always_leave() {
    let report = check(&market("+ [Quit] -> END"));
    assert!(
        report["proved"] == true && codes(&report).is_empty(),
        "{report}"
    );
}

#[test]
fn an_open_test_in_a_loop_may_hold_a_player_for_ever() {
    let report = check(&market("+ {g % 5 == 0} [Quit] -> END"));
    assert_eq!(codes(&report), ["not-proved"], "{report}");
    let warning = &report["diagnostics"][0];
    assert_mentions(
        &warning["message"],
        "whether a player can be left unable to win",
    );
    assert_mentions(&warning["hints"], "go either way: `story.ink:6`");
}

#[test]
fn a_win_that_no_real_play_was_seen_to_reach_is_not_proved() {
    let ink = market("+ {g % 5 == 1} [Retire] -> rich\n+ [Quit] -> END\n== rich\nRich. -> END");
    let report = story(&ink)
        .with_setting("endings.win = ['rich']")
        .json(&["check"]);
    assert_eq!(report["proved"], false, "{report}");
    assert_mentions(
        &report["diagnostics"][0]["hints"],
        "no play that wins was found",
    );
}

#[test]
fn a_loop_or_a_recursion_that_an_open_test_never_ends_is_not_proved() {
    for ink in [
        "VAR x = 0.5\n+ [Wait] -> spin\n+ [Go] -> END\n== spin\n~ x = x * 0.5\n{x < 1: -> spin}\n-> END",
        "+ [Sum] {f(0.5)}\n+ [Go]\n- -> END\n== function f(x)\n{x > 0: {f(x + 1)}}",
    ] {
        let report = check(ink);
        assert_eq!(report["proved"], false, "{report}");
    }
}

#[test]
fn an_open_test_that_keeps_a_player_from_the_win_is_not_passed_over() {
    let won = |ink: &str| {
        story(ink)
            .with_setting("endings.win = ['glory']")
            .json(&["check"])
    };
    let after_loop = won(
        "VAR x = 0.5\n* [Train]\n~ x += 2\n* [Rest]\n- (hall)\n+ [Yard] -> yard\n\
         + [Fight]\n{x > 1.5: -> glory}\n-> END\n== yard\n+ [Back] -> hall\n== glory\nWon. -> END",
    );
    assert_eq!(after_loop["proved"], false, "{after_loop}");
    let rejoining = won(
        "VAR x = 0.5\n~ x = x * 0.5\n{x > 1: -> glory}\n-> last\n== glory\nWon. -> last\n== last\n-> END",
    );
    assert_eq!(rejoining["winnable"], false, "{rejoining}");
}

#[test]
fn the_side_of_an_open_test_that_no_play_takes_is_no_trap() {
    let report = check(
        "VAR x = 0.5\n~ x = x * 0.5\n+ [Jump] -> pit\n+ [Walk]\n{x > 1: -> pit}\n-> END\n== pit\n+ [Wait] -> pit",
    );
    let traps = findings(&report)
        .into_iter()
        .filter(|it| it.starts_with("unwinnable"));
    assert_eq!(
        traps.map(|it| it.contains("Jump")).collect::<Vec<_>>(),
        [true],
        "{report}"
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
#[ignore = "needs a browser"]
fn an_address_holds_built_text_but_no_html_of_a_strangers() {
    let game: Game = story(TALLY).with_setting("build.format = 'player'");
    game.build();
    let browser = Browser::start();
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
