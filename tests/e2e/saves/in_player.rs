//! Stored plays and addresses of the player format.

use serde_json::json;

use super::cases::CASES;
use super::{HAS_CHANGED, game_of, write_source};
use crate::support::browser::{Browser, Options};
use crate::support::player::{BEGIN, RESUME};
use crate::support::web_server::WebServer;
use crate::support::{Game, assert_mentions};

pub(super) fn build(game: &Game) {
    game.build_with(&["--format", "player"]);
}

/// Builds a game and plays it from its start.
pub(super) fn play(browser: &Browser, game: &Game, clicks: &[&str]) {
    build(game);
    browser.visit(&game.front_page());
    browser.choose(&[&[BEGIN], clicks].concat());
}

#[test]
#[ignore = "needs a browser"]
fn each_edit_of_the_table_ends_where_the_choices_lead_or_is_told() {
    let browser = Browser::scripted();
    for case in CASES {
        let game = case
            .game()
            .with_setting(&format!("game.id = {:?}", case.name));
        play(&browser, &game, case.clicks);
        let bookmark = game.front_page() + &browser.address();
        case.edit(&game);
        build(&game);

        browser.send("refresh", json!({}));
        browser.settle();
        case.assert_restored(&browser.text());
        browser.visit(&bookmark);
        if case.has_ambiguous_bookmark {
            assert_mentions(browser.text(), HAS_CHANGED);
        } else {
            case.assert_restored(&browser.text());
        }
        browser.visit(&game.front_page());
        browser.choose(&[RESUME]);
        case.assert_restored(&browser.text());
    }
}

const ROAD: &str = r#"(number miles 1 9)
(road () "Mile" (show miles) (when (< miles 9) ("Walk" (inc miles))) ("Rest" (go camp)))
(camp () "Camp at" (show miles) ("Rise" (go road)))"#;

#[test]
#[ignore = "needs a browser"]
fn an_address_with_no_history_spells_each_value_and_says_when_the_logic_has_changed() {
    let browser = Browser::scripted();
    let game = game_of(ROAD);
    play(&browser, &game, &["Rest"]);
    let bookmark = game.front_page() + &browser.address();
    browser.eval("localStorage.clear()");
    game.replace("levels/game.adv", "Camp at", "A fire at");
    build(&game);
    browser.visit(&bookmark);
    assert_eq!(browser.text(), "Camp A fire at 1 Rise");

    game.replace("levels/game.adv", "miles 1 9", "miles 0 9");
    build(&game);
    browser.visit(&bookmark);
    assert_mentions(browser.text(), HAS_CHANGED);
    assert_mentions(browser.text(), "A fire at 1");

    let level = game.read("levels/game.adv");
    game.write(
        "levels/game.adv",
        level.replace("miles", "leagues").replace("camp", "tent"),
    );
    let game = game.with_setting("renamed = { miles = 'leagues', camp = 'tent' }");
    build(&game);
    browser.visit(&bookmark);
    assert_mentions(browser.text(), "Tent A fire at 1");
}

#[test]
#[ignore = "needs a browser"]
fn dice_fall_again_as_they_fell_and_a_reload_keeps_them() {
    let browser = Browser::scripted();
    let game = game_of(
        r#"(number first 0 999) (number second 0 999)
           (table () "Threw" (show first) (show second) ("Throw" (set first (roll 999))) ("Again" (set second (roll 999))))"#,
    );
    play(&browser, &game, &["Throw", "Again"]);
    let before = browser.text();
    game.write(
        "levels/door.adv",
        "(number mood 0 6) (door () (set mood (roll 6)) (go table))",
    );
    build(&game);
    for _ in 0..2 {
        browser.send("refresh", json!({}));
        browser.settle();
        assert_eq!(browser.text(), before);
    }
}

#[test]
#[ignore = "needs a browser"]
fn two_games_never_share_a_save_but_one_game_keeps_its_own_in_a_new_folder() {
    let browser = Browser::scripted();
    let host = Game::blank();
    let url = WebServer::start(host.root()).url;
    let can_resume = |game: &Game, folder: &str| {
        game.build_with(&[
            "--format",
            "player",
            "--out",
            host.path(folder).to_str().unwrap(),
        ]);
        browser.visit(&format!("{url}/{folder}/index.html"));
        // Beginning loads all that the title page may have been waiting for.
        browser.choose(&[BEGIN]);
        browser.send("back", json!({}));
        browser.wait_for("document.body.innerText", BEGIN);
        browser.text().contains(RESUME)
    };
    for has_id in [true, false] {
        let [mill, mine] = ["A mill.", "A mine."].map(|opening| {
            let game = Game::blank();
            game.write(
                "story.ink",
                format!("{opening}\n* [Enter]\n- Dark.\n* [Leave] -> END\n"),
            );
            assert!(game.run(&["init"]).status.success());
            if !has_id {
                game.replace("advgen.toml", "\nid = ", "\n# id = ");
            }
            game
        });
        assert!(!can_resume(&mill, &format!("mill-{has_id}")));
        browser.choose(&[BEGIN, "Enter"]);
        assert!(!can_resume(&mine, &format!("mine-{has_id}")));
        assert!(can_resume(&mill, &format!("upload-{has_id}")));
    }
}

#[test]
#[ignore = "needs a browser"]
fn beginning_again_and_a_second_tab_never_cost_the_saved_place() {
    let browser = Browser::scripted();
    let game = game_of(ROAD);
    let url = WebServer::start(game.root()).url + "/site/index.html";
    build(&game);
    browser.visit(&url);
    browser.choose(&[BEGIN, "Walk", "Walk"]);
    browser.visit(&url);
    browser.choose(&[BEGIN]);
    browser.visit(&url);
    browser.choose(&[RESUME]);
    assert_mentions(browser.text(), "Mile 3");

    let first_tab = browser.get("window");
    let second_tab = browser.send("window/new", json!({ "type": "tab" }))["handle"].clone();
    browser.send("window", json!({ "handle": second_tab }));
    browser.visit(&url);
    browser.choose(&[RESUME, "Walk", "Walk", "Walk"]);
    browser.send("window", json!({ "handle": first_tab }));
    browser.wait_for(
        "JSON.stringify(Object.values(localStorage).map(it => it.split('Walk').length))",
        "6",
    );
    browser.choose(&["Rest"]);

    for _ in 0..6 {
        browser.visit(&url);
        browser.choose(&[BEGIN, "Rest"]);
    }
    let mut places = Vec::new();
    for index in 0..4 {
        browser.visit(&url);
        browser.eval(&format!(
            "document.querySelectorAll('.plays a')[{index}].click()"
        ));
        browser.settle();
        places.push(browser.text());
    }
    assert_mentions(places.concat(), "Mile 6");
    assert_mentions(places.concat(), "Camp at 3");
}

const CELLAR: &str = r#"(cellar ("Casks.") ("Drink" (go street)))
(street ("Rain.") (when ill "You reel.") (once "Sing" (add ill)) ("Sleep" (go bed)))
(bed ("Dreams."))"#;

#[test]
#[ignore = "needs a browser"]
fn a_bookmark_has_its_history_even_after_the_play_has_ended() {
    let browser = Browser::scripted();
    let game = game_of(CELLAR);
    play(&browser, &game, &["Drink"]);
    let bookmark = game.front_page() + &browser.address();
    browser.choose(&["Sleep"]);
    write_source(&game, &CELLAR.replace(r#""Drink""#, r#""Drink" (add ill)"#));
    build(&game);

    browser.visit(&game.front_page());
    assert!(!browser.text().contains(RESUME));
    browser.visit(&bookmark);
    assert_mentions(browser.text(), "You reel.");
    assert!(!browser.text().contains(HAS_CHANGED));
}

#[test]
#[ignore = "needs a browser"]
fn plays_from_another_players_address_never_push_out_ones_own() {
    let browser = Browser::scripted();
    let game = game_of(ROAD);
    play(&browser, &game, &["Walk"]);
    let foreign = game.front_page() + &browser.address();
    browser.eval("localStorage.clear()");
    browser.visit(&game.front_page());
    browser.choose(&[BEGIN, "Rest"]);
    for _ in 0..6 {
        browser.visit(&game.front_page());
        browser.visit(&foreign);
        browser.choose(&["Walk", "Walk"]);
    }
    let stored = browser.string("Object.values(localStorage).join()");
    assert_mentions(stored, "Rest");
}

#[test]
#[ignore = "needs a browser"]
fn a_slow_host_shows_a_sign_and_never_the_title_page() {
    let browser = Browser::with(Options {
        is_impatient: true,
        ..Options::default()
    });
    let game = game_of(r#"(gate ("A gate.") ("In" (go yard)))"#);
    game.write("levels/yard.adv", r#"(yard ("A yard.") ("Out" (go gate)))"#);
    build(&game);
    let server = WebServer::start(game.root());
    browser.visit(&format!("{}/site/index.html", server.url));
    browser.choose(&[BEGIN]);

    server.hold("advgen-data");
    browser.click("In");
    browser.wait_for("document.body.innerText", "Loading…");
    assert_mentions(browser.text(), "A gate.");
    server.release();
    browser.settle();
    assert!(
        !browser
            .string("document.body.innerText")
            .contains("Loading")
    );

    server.hold("advgen-data");
    browser.send("refresh", json!({}));
    browser.wait_for("document.body.innerText", "Loading…");
    assert_eq!(browser.text(), "");
    server.release();
    browser.settle();
    assert_mentions(browser.text(), "A yard.");
}

#[test]
#[ignore = "needs a browser"]
fn a_player_in_mid_game_is_carried_into_new_logic_by_their_choices() {
    let browser = Browser::scripted();
    let game = game_of(r#"(gate () (once "Ring" (say "Dong.")) ("In" (go yard)))"#);
    game.write("levels/yard.adv", r#"(yard ("A yard."))"#);
    play(&browser, &game, &["Ring"]);
    game.replace("levels/game.adv", "(say", "(add rang) (say");
    game.write(
        "levels/yard.adv",
        r#"(yard ("A yard.") (when rang "You are expected."))"#,
    );
    build(&game);
    browser.choose(&["In"]);
    assert_mentions(browser.text(), "You are expected.");
}
