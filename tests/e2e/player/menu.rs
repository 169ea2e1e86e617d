//! The player's menu.

use serde_json::json;

use super::PLAYER;
use crate::support::browser::Browser;
use crate::support::player::BEGIN;
use crate::support::{Game, assert_mentions, codes, eventually};

const DIALOG: &str = "[...document.querySelectorAll('dialog')].pop()?.innerText";
const TAB: &str = "\u{e004}";
const ENTER: &str = "\u{e007}";

const CLIMB: &str = r#"(number height 0 9)
(cliff () "Up" (show height) (when (< height 9) ("Climb" (inc height) (say "A ledge."))))
(sheet () (title "Your <state>") "Height:" (show height) (link "reset" (set height 0)))"#;

fn climb(settings: &str) -> Game {
    let game = Game::new(CLIMB);
    game.write("advgen.toml", format!("{settings}\n{PLAYER}"));
    game
}

fn begin(game: &Game, first_link: &str) -> Browser {
    game.build();
    let browser = Browser::start();
    browser.visit(&game.front_page());
    browser.choose(&[first_link]);
    browser
}

#[test]
#[ignore = "needs a browser"]
fn undo_slots_and_restart_work_even_after_a_reload() {
    let game = climb("player.saves = 2");
    let browser = begin(&game, BEGIN);
    assert_eq!(
        browser.eval("document.querySelector('main button')"),
        json!(null)
    );
    assert_eq!(
        browser.eval("document.querySelector('[data-part=undo]').disabled"),
        true
    );
    browser.choose(&["Climb", "Continue", "Climb", "Continue"]);
    browser.push("Saves");
    assert_eq!(
        browser.eval("document.querySelectorAll('.slots li').length"),
        2
    );
    browser.push("Save");
    browser.wait_for(DIALOG, "Saved.");
    browser.push("Close");

    browser.send("refresh", json!({}));
    browser.settle();
    browser.push("Undo");
    assert_mentions(browser.text(), "Up 1");
    browser.push("Saves");
    browser.push("Save");
    browser.wait_for(DIALOG, "Replace the game");
    browser.push("Cancel");
    browser.push("Close");

    browser.push("Restart");
    browser.push("Cancel");
    assert_mentions(browser.text(), "Up 1");
    browser.push("Restart");
    browser.push("OK");
    browser.wait_for("document.body.innerText", "Up 0");
    browser.push("Saves");
    browser.push("Load");
    assert_mentions(browser.text(), "Up 2");
}

#[test]
#[ignore = "needs a browser"]
fn a_file_carries_a_game_and_no_other_file_is_taken_for_one() {
    let game = climb("game.id = 'climb'");
    let browser = begin(&game, BEGIN);
    browser.choose(&["Climb", "Continue"]);
    browser.push("Saves");
    browser.push("Save to a file");
    let file = browser.downloads().join("The Beginning.save.json");
    let read = || std::fs::read_to_string(&file).unwrap_or_default();
    eventually("the file is saved", || read().ends_with('}'));
    let saved = read();

    browser.eval("localStorage.clear()");
    browser.visit(&game.front_page());
    browser.push("Saves");
    let load = |text: &str| {
        game.write("chosen.json", text);
        let picker = browser.find("css selector", "input[type=file]");
        browser.send(
            &format!("{picker}/value"),
            json!({ "text": game.path("chosen.json") }),
        );
    };
    load("<html>");
    browser.wait_for(DIALOG, "not a saved game");
    load(&saved.replace("\"climb\"", "\"swim\""));
    browser.wait_for(DIALOG, "from another game");
    load(&saved.replace("\"marks\"", "\"marx\""));
    browser.wait_for(DIALOG, "not a saved game");
    load(&saved);
    browser.wait_for("document.body.innerText", "Up 1");
}

#[test]
#[ignore = "needs a browser"]
fn full_storage_is_told_and_the_game_goes_on() {
    let browser = begin(&climb(""), BEGIN);
    let fill = "() => { for (let size = 1 << 20, key = 0; size; ) try { localStorage[key++] = 'x'.repeat(size) } catch { size >>= 1 } }";
    browser.call(fill, json!([]));
    browser.choose(&["Climb"]);
    assert_mentions(browser.eval("document.body.innerText"), "storage is full");
    assert_eq!(browser.text(), "A ledge. Continue");
    browser.push("Saves");
    browser.push("Save");
    browser.wait_for(DIALOG, "storage is full");
}

#[test]
#[ignore = "needs a browser"]
fn a_screen_shows_the_state_by_keyboard_and_makes_no_move() {
    let game = climb("player.screens = ['Sheet']");
    let browser = begin(&game, BEGIN);
    browser.press("1");
    browser.wait_for("document.body.innerText", "A ledge.");
    let address = browser.address();
    browser.eval("document.querySelector('[data-part=undo]').focus()");
    browser.press(&format!("{TAB}{ENTER}"));
    browser.wait_for(DIALOG, "Slot 6");
    browser.push("Close");
    browser.push("Your <state>");
    browser.wait_for(DIALOG, "Height: 1 reset");
    assert_eq!(
        browser.eval("document.querySelector('dialog a')"),
        json!(null)
    );
    browser.press("1");
    browser.push("Close");
    assert_eq!(browser.address(), address);
}

const STORY: &str =
    "VAR nerve = 0\n- (top)\n+ {nerve < 3} [Dare]\n  ~ nerve++\n  -> top\n+ [Stop] -> END
=== my_stats\nNerve: {nerve}, {rank()}.\n->->\n=== function rank\n{nerve > 0: bold|meek}\n";

#[test]
#[ignore = "needs a browser"]
fn a_knot_is_a_screen_even_if_it_is_written_as_a_tunnel() {
    let game =
        Game::in_ink(STORY).with_setting("player.screens = ['my_stats']\nbuild.format = 'player'");
    let browser = begin(&game, BEGIN);
    browser.choose(&["Dare", "Dare"]);
    browser.push("My stats");
    browser.wait_for(DIALOG, "Nerve: 2, bold.");
}

#[test]
fn a_screen_is_no_finding_but_must_exist() {
    let story = Game::in_ink(STORY).with_setting("player.screens = ['my_stats']");
    for game in [
        story,
        climb("player.screens = ['sheet']\nallow.dead-end = true"),
    ] {
        assert_eq!(game.json(&["check"])["diagnostics"], json!([]));
    }
    let report = climb("player.screens = ['shet']").json(&["build"]);
    assert_eq!(codes(&report), ["missing-vertex"]);
    assert_mentions(report, "did you mean `sheet`?");
}

#[test]
#[ignore = "needs a browser"]
fn the_menu_speaks_each_language_and_can_be_left_out() {
    let browser = Browser::start();
    for (settings, menu) in [
        ("page.language = 'fr'", "Retour Parties Recommencer"),
        ("page.language = 'de'", "Zurück Spielstände Neustart"),
        ("page.language = 'es'", "Deshacer Partidas Reiniciar"),
        ("player.menu = false", ""),
    ] {
        let game = climb(settings);
        game.build();
        browser.visit(&(game.front_page() + "#1."));
        let buttons = "[...document.querySelectorAll('button:not([hidden])')]";
        assert_eq!(
            browser.eval(&format!("{buttons}.map(it => it.innerText).join(' ')")),
            menu
        );
    }
}
