//! Earlier text, typed names, music and scrolling in the player, and what both formats do on a phone.

use serde_json::{Value, json};

use super::PLAYER;
use crate::support::browser::Browser;
use crate::support::player::{BEGIN, RESUME};
use crate::support::{Game, assert_mentions, codes, eventually, on_one_line};

fn begin(game: &Game) -> Browser {
    game.build();
    let browser = Browser::start();
    browser.visit(&game.front_page());
    browser.choose(&[BEGIN]);
    browser
}

fn in_player(level: &str) -> Game {
    let game = Game::new(level);
    game.write("advgen.toml", PLAYER);
    game
}

fn reload(browser: &Browser) {
    browser.send("refresh", json!({}));
    browser.settle();
}

#[test]
#[ignore = "needs a browser"]
fn earlier_text_stays_through_a_reload_and_an_undo_until_it_is_cleared() {
    let story = "One.\n* [A]\n- Two.\n* [B]\n- Three.\n* [C]\n- # CLEAR\nFour.\n* [D]\n- Five.\n* [E] -> END\n";
    let game = Game::in_ink(story).with_setting("build.format = 'player'");
    let browser = begin(&game);
    let earlier =
        || on_one_line(&browser.string("document.querySelector('.earlier')?.innerText ?? ''"));
    browser.choose(&["A", "B"]);
    assert_eq!([earlier(), browser.text()], ["One. Two.", "Three. C"]);
    reload(&browser);
    assert_eq!(earlier(), "One. Two.");
    browser.choose(&["C"]);
    assert_eq!(earlier(), "");
    browser.push("Undo");
    browser.push("Undo");
    assert_eq!(earlier(), "One.");
    browser.choose(&["B", "C", "D"]);
    assert_eq!(earlier(), "Four.");

    let game = game.with_setting("player.scroll = false");
    game.build();
    reload(&browser);
    assert_eq!([earlier(), browser.text()], ["", "Five. E"]);
}

#[test]
#[ignore = "needs a browser"]
fn a_typed_name_stays_text_in_the_page_the_address_and_the_save() {
    const NAME: &str = "<img src=x onerror=document.title=1>1 \"É'&amp;";
    let game = in_player(
        r#"(text name "Ada") (desk () (ask name "Your name?") ("Sign" (go hall)))
           (hall () (title "For" (show name)) (join "<i title='" (show name) "'>Hello</i>") (show name)
             (choice "Wave," (show name) (go hall)))"#,
    );
    let browser = begin(&game);
    assert_eq!(
        browser.eval("document.querySelector('main input').value"),
        "Ada"
    );
    browser.eval("document.querySelector('main input').select()");
    browser.eval("document.querySelector('main input').focus()");
    browser.press(&format!("{NAME}\u{e007}"));
    browser.wait_for("document.body.innerText", "Hello");
    let assert_is_text = || {
        assert_eq!(
            browser.text(),
            format!("For {NAME} Hello {NAME} Wave, {NAME}")
        );
        assert_eq!(
            browser.eval("[document.images.length, document.querySelector('main i').title]"),
            json!([0, NAME])
        );
    };
    assert_is_text();
    let bookmark = game.front_page() + &browser.address();
    game.replace("levels/game.adv", "(go hall)", "(go hall) (add signed)");
    game.build();
    browser.visit(&game.front_page());
    browser.choose(&[RESUME]);
    assert_is_text();
    game.replace("levels/game.adv", " (add signed)", "");
    game.build();
    browser.eval("localStorage.clear()");
    browser.visit(&bookmark);
    assert_is_text();
}

const STORM: &str = r#"(shore ("Sand.") (music "storm.wav") ("Knock" (sound "door.wav") (go hut)))
(hut ("A hut.") ("Sit" (go hut) (add sat)) ("Sleep" (music) (go bed)) (when sat "Seated."))
(bed ("Quiet.") ("Wake" (go shore)))"#;

/// A second of silence.
fn wave_file() -> Vec<u8> {
    let head = b"RIFF\x64\x1f\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x40\x1f\0\0";
    [&head[..], &[128; 8000]].concat()
}

#[test]
#[ignore = "needs a browser"]
fn music_lasts_across_pages_and_a_reload_and_can_be_muted() {
    let game = in_player(STORM);
    game.write("assets/storm.wav", wave_file());
    game.write("assets/door.wav", wave_file());
    let browser = begin(&game);
    let sounds = || {
        browser.eval("[...document.querySelectorAll('audio')].map(it => [it.getAttribute('src'), it.loop, it.muted])")
    };
    browser.eval("window.first = document.querySelector('audio'), first.onemptied = () => window.first = null, 0");
    browser.click("Knock");
    browser.settle();
    assert_mentions(browser.text(), "A hut.");
    assert_eq!(
        sounds(),
        json!([["door.wav", false, false], ["storm.wav", true, false]])
    );
    assert_eq!(
        browser.eval("first == document.querySelector('audio[loop]')"),
        true
    );
    browser.push("Mute");
    browser.choose(&["Sit"]);
    reload(&browser);
    assert_eq!(sounds(), json!([["storm.wav", true, true]]));
    browser.choose(&["Sleep"]);
    assert_eq!(sounds(), json!([]));
}

#[test]
fn pages_offer_a_control_where_a_sound_starts_and_a_missing_file_is_pointed_out() {
    let game = Game::new(STORM);
    game.write("assets/storm.wav", "");
    let report = game.build();
    assert_eq!(codes(&report), ["missing-asset"]);
    assert_mentions(report, "door.wav");
    let shore = game.play();
    assert_mentions(
        &shore.html,
        "<audio src=\"../storm.wav\" controls autoplay loop>",
    );
    let hut = shore.click("Knock");
    assert_mentions(&hut.html, "<audio src=\"../door.wav\" controls autoplay>");
    assert!(!hut.click("Sit").html.contains("<audio"));
    game.replace("levels/game.adv", "A hut.", "A cabin.");
    game.build();
    game.assert_equals_clean_build("a page with a sound");
}

#[test]
fn a_slip_in_a_question_or_a_sound_is_explained() {
    for (level, words) in [
        (
            r#"(a () (ask name "Who?"))"#,
            "there is no text named `name`",
        ),
        (
            r#"(number n 0 9) (a () (ask n "How many?"))"#,
            "a player can type only text",
        ),
        (
            r#"(text name "Ada") (a () (ask name))"#,
            "(ask name \\\"Your name?\\\")",
        ),
        (
            r#"(text name "Ada") (a () ("Go" (ask name "Who?")))"#,
            "a question is part of a page",
        ),
        (
            r#"(text name "Ada") (a () (ask name "Who?") (go b)) (b ())"#,
            "no player is asked this",
        ),
        ("(a () (sound))", "with a file among the assets"),
        ("(a () (music storm))", "with a file among the assets"),
    ] {
        assert_mentions(&Game::new(level).json(&["build"])["diagnostics"], words);
    }
}

#[test]
#[ignore = "needs a browser"]
fn back_and_a_reload_return_to_the_old_scroll_position() {
    let long = "Words.<br>".repeat(200);
    let game = in_player(&format!(
        r#"(a ("{long}") ("On" (go b))) (b ("B. {long}") ("Off" (go a)))"#
    ));
    let browser = begin(&game);
    browser.eval("scrollTo(0, 700)");
    browser.choose(&["On"]);
    assert_eq!(browser.eval("scrollY"), 0);
    browser.eval("scrollTo(0, 300)");
    browser.wait_for("JSON.stringify(history.state)", "\"scroll\":300");
    reload(&browser);
    assert_eq!(browser.eval("scrollY"), 300);
    browser.send("back", json!({}));
    eventually("the first page is back", || browser.eval("scrollY") == 700);
}

#[test]
#[ignore = "needs a browser"]
fn a_double_click_makes_one_move_in_both_formats() {
    let level = r#"(a ("One.") ("Next" (go b))) (b ("Two.") ("Next" (go c))) (c ("Dead.") ("Next" (go a)))"#;
    let browser = Browser::start();
    for format in ["pages", "player"] {
        let game = Game::new(level);
        // However slow the machine is, the second click comes within the theme's pause.
        game.write(
            "head.html",
            "<style>main a { animation-duration: 1000s }</style>",
        );
        let head = if format == "pages" {
            "page.head = 'head.html'"
        } else {
            ""
        };
        game.write("advgen.toml", head);
        game.build_with(&["--format", format]);
        browser.open(&game.front_page());
        browser.click(BEGIN);
        browser.wait_for("document.body.innerText", "One.");
        browser.eval("document.getAnimations().forEach(animation => animation.finish())");
        let link = browser.eval("document.querySelector('main a')");
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        let to_link = json!({ "type": "pointerMove", "origin": link, "x": 0, "y": 0 });
        let pause = json!({ "type": "pause", "duration": 120 });
        let actions = json!([{ "type": "pointer", "id": "mouse", "actions": [to_link, down, up, pause, down, up] }]);
        browser.send("actions", json!({ "actions": actions }));
        browser.wait_for("document.body.innerText", "Two.");
        browser.click("Next");
        browser.wait_for("document.body.innerText", "Dead.");
    }
}

#[test]
#[ignore = "needs a browser"]
fn a_double_click_on_a_dialogs_button_takes_no_choice_beneath_it() {
    let game =
        Game::new(r#"(a ("One.") ("Next" (go b))) (b ("Two.") ("Jump" (go c))) (c ("Dead."))"#);
    let style = "<style>main .choices a { position: fixed; inset: 100px 0 0 }</style>";
    game.write("head.html", style);
    game.write("advgen.toml", "page.head = 'head.html'");
    game.build_with(&["--format", "player"]);
    let browser = Browser::scripted();
    browser.visit(&game.front_page());
    browser.choose(&[BEGIN, "Next"]);
    browser.push("Restart");
    let button = browser.eval(
        "[...document.querySelectorAll('dialog button')].find(it => it.textContent === 'Cancel')",
    );
    let [down, up] = ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
    let to_button = json!({ "type": "pointerMove", "origin": button, "x": 0, "y": 0 });
    let wait = |duration: u32| json!({ "type": "pause", "duration": duration });
    let steps = json!([to_button, wait(600), down, up, wait(60), down, up]);
    let actions = json!([{ "type": "pointer", "id": "mouse", "actions": steps }]);
    browser.send("actions", json!({ "actions": actions }));
    browser.settle();
    assert_mentions(browser.text(), "Two.");
}

#[test]
#[ignore = "needs a browser"]
fn on_a_phone_the_compass_stays_in_place_and_shows_that_there_is_more() {
    let choices = r#"("Wait" (go hall))"#.repeat(14);
    let game = Game::new(format!(
        r#"(yard ("Short.") (exits (N hall))) (hall () {choices} (exits (N yard) (Out yard)))"#
    ));
    game.write(
        "phone.html",
        "<iframe src='site/index.html' width='390' height='720'></iframe>",
    );
    let browser = Browser::scripted();
    for format in ["pages", "player"] {
        game.build_with(&["--format", format]);
        browser.open(&format!("file://{}", game.path("phone.html").display()));
        browser.send("frame", json!({ "id": 0 }));
        let north = "(({ x, y }) => [x, y])(document.querySelector('[aria-label=North]').getBoundingClientRect())";
        // The sign lets clicks through, so it is found by what would cover it.
        let is_sign_covered = "document.elementFromPoint(195, 560) == document.body";
        let mut places: Vec<Value> = Vec::new();
        for (link, words, is_long) in [(BEGIN, "Short.", false), ("N", "Wait", true)] {
            browser.eval(&format!(
                "[...document.links].find(link => link.text == {link:?}).click()"
            ));
            browser.wait_for("document.body.innerText", words);
            browser.wait_for("document.readyState", "complete");
            places.push(browser.eval(north));
            assert_eq!(
                browser.eval("document.documentElement.scrollHeight > innerHeight"),
                is_long
            );
        }
        assert_eq!(places[0], places[1], "{format}");
        let sign = "getComputedStyle(document.querySelector('.compass'), '::before').content";
        assert_mentions(browser.eval(sign), "▾");
        assert_eq!(browser.eval(is_sign_covered), false);
        browser.eval("scrollTo(0, 9999)");
        assert_eq!(browser.eval(is_sign_covered), true);
        assert_eq!(browser.eval(north), places[0]);
    }
}

#[test]
fn the_mark_of_an_ending_is_text_before_the_way_to_start_again() {
    let game = Game::new(r#"(a () ("Win" (go b)) ("Lose" (go c))) (b ()) (c ())"#)
        .with_setting("endings = { win = ['b'], lose = ['c'] }");
    for (link, mark) in [("Win", "You have won"), ("Lose", "The end")] {
        let html = format!("<p class=\"the-end\">{mark}</p>\n<nav class=\"onward\">");
        assert_mentions(game.play().click(link).html, &html);
    }
}
