//! The player in a browser: addresses, faults, frames and deploys.

use serde_json::json;

use super::{PLAYER, house};
use crate::support::browser::{Browser, Options};
use crate::support::player::{BEGIN, RESUME};
use crate::support::web_server::WebServer;
use crate::support::{Game, Running, assert_mentions, eventually};

const TEXT: &str = "document.querySelector('main').innerText";

/// Builds a game, and opens its title page from disk.
fn open(game: &Game) -> Browser {
    game.build();
    let browser = Browser::start();
    browser.open(&game.front_page());
    browser
}

/// Each step is a link to click, and words to wait for.
#[track_caller]
fn play(browser: &Browser, steps: &[(&str, &str)]) {
    for (label, words) in steps {
        browser.click(label);
        browser.wait_for(TEXT, words);
    }
}

/// Opens an address as a bookmark does, in a page that knows nothing yet.
#[track_caller]
fn assert_bookmark(browser: &Browser, game: &Game, address: &str, words: &str) {
    browser.open("about:blank");
    browser.open(&format!("{}{address}", game.front_page()));
    browser.wait_for(TEXT, words);
}

const TO_THE_YARD: [(&str, &str); 5] = [
    (BEGIN, "Knocked 0"),
    ("Knock", "That makes 1."),
    ("Continue", "Take the key"),
    ("Go out", "A yard."),
    ("Go in", "Knocked 1"),
];

#[test]
#[ignore = "needs a browser"]
fn back_forward_reload_and_the_title_page_all_keep_the_place() {
    let game = house();
    let browser = open(&game);
    assert_eq!(
        browser.eval("document.querySelectorAll('main a').length"),
        1
    );
    play(&browser, &TO_THE_YARD);
    let seen = "[document.title, document.activeElement.tagName, document.activeElement.ariaLive]";
    assert_eq!(
        browser.eval(seen),
        json!(["Hall · The <House>", "MAIN", "polite"])
    );
    let hall = browser.address();
    browser.click("*");
    assert_eq!(browser.address(), hall);
    for (command, words) in [
        ("back", "A yard."),
        ("back", "Knocked 1"),
        ("back", "That makes 1."),
        ("refresh", "That makes 1."),
        ("back", "Knocked 0"),
        ("back", BEGIN),
        ("forward", "Knocked 0"),
        ("forward", "That makes 1."),
    ] {
        browser.send(command, json!({}));
        browser.wait_for(TEXT, words);
    }
    play(
        &browser,
        &[
            ("Continue", "Knocked 1"),
            ("THE <HOUSE>", BEGIN),
            (RESUME, "Knocked 1"),
        ],
    );
    browser.click("Take the key");
    eventually("the key is taken", || browser.address() != hall);
    play(
        &browser,
        &[
            ("Go out", "A yard."),
            ("Unlock the gate", "The open road."),
            ("Start again", BEGIN),
        ],
    );
    assert_eq!(
        browser.eval("document.querySelectorAll('main a').length"),
        1,
        "an ended game cannot go on"
    );
}

/// These are the hall with the key after one knock, and the message of the first knock.
const SAVED: [&str; 2] = [
    "#1.7xqKKRnwHqZN_eWZy8T-WRHLG9NK",
    "#1.x0Y3sa1HAB3FckaE9ZBMGOoDejt5jIdk9tM-UVVrKe_a",
];

#[test]
#[ignore = "needs a browser"]
fn an_address_with_no_stamp_opens_by_its_names_after_edits() {
    let game = house();
    let browser = open(&game);
    game.replace(
        "levels/1-house.adv",
        "(number knocks 0 2)",
        "(number bells 3 9 (start 4)) (number knocks -5 7)",
    );
    game.replace(
        "levels/1-house.adv",
        "\"times.\"",
        "\"times.\" (when key (show bells) \"bells.\")",
    );
    std::fs::rename(
        game.path("levels/1-house.adv"),
        game.path("levels/3-house.adv"),
    )
    .unwrap();
    game.build();
    assert_bookmark(&browser, &game, SAVED[0], "Knocked 1 times. 4 bells.");
    assert_bookmark(&browser, &game, SAVED[1], "That makes 1.");
    game.replace("levels/3-house.adv", "That makes", "So far:");
    game.build();
    assert_bookmark(&browser, &game, SAVED[1], "Knocked 1 times.");

    for damaged in [
        &SAVED[0][..SAVED[0].len() - 3],
        &SAVED[0].replace("#1", "#2"),
        "#1.%zz",
        "#1.AAAAAAAAA",
        "#x",
    ] {
        assert_bookmark(&browser, &game, damaged, "not a place in the game");
    }
    for (old, new) in [("-5 7", "-5 0"), ("(hall ", "(lobby ")] {
        game.replace("levels/3-house.adv", old, new);
        game.build();
        assert_bookmark(&browser, &game, SAVED[0], "The game has changed");
    }
    play(&browser, &[("Start again", BEGIN)]);
}

#[test]
#[ignore = "needs a browser"]
fn an_item_keeps_its_place_when_places_are_added() {
    let game = Game::new(
        r#"(room hall ("Tiles.")) (room yard ()) (passage hall E yard) (item hat (in hall))"#,
    );
    game.write("advgen.toml", PLAYER);
    let browser = open(&game);
    play(
        &browser,
        &[
            (BEGIN, "a hat"),
            ("take", "You take"),
            ("Continue", "Tiles."),
        ],
    );
    let (carrying, text) = (browser.address(), browser.eval(TEXT));
    game.replace("levels/game.adv", "(in hall)", "(in hall) (rests yard)");
    game.build();
    assert_bookmark(&browser, &game, &carrying, text.as_str().unwrap());
}

#[test]
#[ignore = "needs a browser"]
fn a_fault_of_the_game_leaves_the_player_in_place() {
    let game = Game::new(
        r#"(number n 0 1)
           (hall ("A hall.") ("Nowhere" (go nowhere)) ("Range" (set n 2)) ("Zero" (go well) (say "Down."))
             ("Huge" (say (show (* (+ n 4000000000) 4000000000)))) ("Copy" (go copy)) ("Safe" (go safe)))
           (well () (show (div 1 n))) (copy (copy-from nobody))
           (safe ("Safe.") (when ((> (div 1 n) 0) lamp) "Unseen."))"#,
    );
    game.write("advgen.toml", PLAYER);
    let browser = open(&game);
    play(&browser, &[(BEGIN, "A hall.")]);
    for label in ["Nowhere", "Range", "Zero", "Huge", "Copy"] {
        browser.eval("document.querySelector('main [role=alert]')?.remove()");
        play(&browser, &[(label, "has a mistake")]);
        assert_eq!(browser.address(), "#1.");
    }
    play(&browser, &[("Safe", "Safe.")]);
}

#[test]
#[ignore = "needs a browser"]
fn a_player_in_mid_game_carries_on_into_a_new_build() {
    let game = house();
    let browser = open(&game);
    play(&browser, &TO_THE_YARD[..3]);
    game.replace("levels/2-outside.adv", "A yard.", "A yard.\" \"Snow.");
    game.replace("levels/1-house.adv", "Knocked", "Rapped");
    game.build();
    play(&browser, &[("Go out", "Snow."), ("Go in", "Rapped 1")]);

    browser.send("refresh", json!({}));
    browser.wait_for(TEXT, "Rapped 1");
    std::fs::rename(game.path("site/advgen-data"), game.path("away")).unwrap();
    play(&browser, &[("Go out", "could not be loaded")]);
    std::fs::rename(game.path("away"), game.path("site/advgen-data")).unwrap();
    play(&browser, &[("Go out", "Snow.")]);
}

#[test]
#[ignore = "needs a browser"]
fn it_plays_in_a_frame_without_storage_under_a_strict_policy_and_scrolls_only_itself() {
    let game = house();
    game.replace(
        "levels/1-house.adv",
        "A hall.",
        &"A long hall.<br>".repeat(60),
    );
    game.replace("levels/2-outside.adv", "A yard.", &"A yard.<br>".repeat(60));
    game.build_with(&["--out", "games/house"]);
    let filler = "<br>".repeat(100);
    let frame = "<iframe sandbox='allow-scripts' src='games/house/index.html'></iframe>";
    game.write(
        "host.html",
        format!("<!DOCTYPE html>{filler}{frame}{filler}"),
    );
    let browser = Browser::start();
    browser.open(&format!("{}/host.html", WebServer::start(game.root()).url));
    browser.send("frame", json!({ "id": 0 }));
    let storage = "(() => { try { return localStorage } catch ({ name }) { return name } })()";
    assert_eq!(browser.eval(storage), "SecurityError");
    for (label, words) in TO_THE_YARD {
        browser.eval("scrollTo(0, 9999)");
        browser.eval(&format!(
            "[...document.links].find(link => link.text == {label:?}).click()"
        ));
        browser.wait_for(TEXT, words);
        assert_eq!(
            browser.eval("scrollY < 200 && document.activeElement.tagName"),
            "MAIN"
        );
    }
    browser.send("frame/parent", json!({}));
    assert_eq!(browser.eval("scrollY"), 0);
    browser.send("frame", json!({ "id": 0 }));
    browser.choose(&["Go out"]);
    browser.eval("document.querySelector('[data-part=undo]').click()");
    browser.settle();
    assert_mentions(browser.text(), "Knocked 1");
    browser.eval("document.querySelector('[data-part=saves]').click()");
    browser.wait_for(
        "document.querySelector('dialog').innerText",
        "full or turned off",
    );
}

#[test]
#[ignore = "needs a browser"]
fn without_javascript_the_page_says_what_it_needs() {
    let game = house();
    game.build();
    let browser = Browser::with(Options {
        lacks_javascript: true,
        ..Options::default()
    });
    browser.open(&game.front_page());
    assert_mentions(browser.eval(TEXT), "This game needs JavaScript.");
}

#[test]
#[ignore = "needs a browser"]
fn the_preview_reloads_the_player_in_the_same_state() {
    let (game, browser) = (house(), Browser::start());
    let server = Running::start(&mut game.command(&["serve", "--json", "--port", "0"]));
    let url = server.report()["url"].clone();
    server.report();
    browser.open(url.as_str().unwrap());
    play(&browser, &TO_THE_YARD);
    game.replace("levels/1-house.adv", "Knocked", "Rapped");
    browser.wait_for(TEXT, "Rapped 1");
}
