//! The preview as an author uses it, with the usual slips.

use serde_json::json;

use crate::support::browser::Browser;
use crate::support::{Game, Served, assert_mentions, eventually};
use crate::workloads::explosion;

const PAGE: &str = "document.body.innerText";
const SHADOW: &str = "document.querySelector('advgen-preview').shadowRoot";
const SHORE: &str = "levels/1-shore.adv";
const VILLAGE: &str = "levels/2-village.adv";

struct Author {
    served: Served,
    browser: Browser,
}

impl Author {
    fn new(game: Game, flags: &[&str]) -> Self {
        let author = Self {
            served: Served::start(game, &[&["--port", "0"], flags].concat()),
            browser: Browser::start(&[], json!({})),
        };
        author
            .browser
            .open(&format!("http://{}/", author.served.address));
        author
            .browser
            .eval("document.querySelector('.onward a').click()");
        author.sees("#clicks", "The start");
        author
    }

    /// Clicks through the sample game, with the torch and the crank, as far as a vertex.
    fn at(vertex: &str, flags: &[&str]) -> Self {
        let route = Game::sample().json(&["path", "fiction"])["steps"].clone();
        let author = Self::new(Game::sample(), flags);
        for label in route.as_array().unwrap() {
            if author
                .browser
                .eval(&format!("{SHADOW}.querySelector('#vertex').textContent"))
                .as_str()
                .unwrap()
                .ends_with(vertex)
            {
                break;
            }
            author.click(label.as_str().unwrap());
        }
        author
    }

    fn steps(&self) -> Option<u64> {
        self.browser
            .eval(&format!("{SHADOW}.querySelectorAll('#clicks li').length"))
            .as_u64()
    }

    fn click(&self, label: &str) {
        let before = self.steps().unwrap();
        self.browser.eval(&format!(
            "[...document.links].find(it => it.text == {label:?} || it.ariaLabel == {label:?}).click()"
        ));
        eventually(&format!("the click on {label} is listed"), || {
            self.steps() == Some(before + 1)
        });
    }

    #[track_caller]
    fn sees(&self, part: &str, words: &str) {
        self.browser.wait_for(
            &format!(
                "(it => it.hidden ? 'hidden' : it.textContent)({SHADOW}.querySelector({part:?}))"
            ),
            words,
        );
    }

    fn press(&self, words: &str) {
        self.browser.eval(&format!(
            "[...{SHADOW}.querySelectorAll('button')].find(it => it.textContent == {words:?}).click()"
        ));
    }

    fn set(&self, title: &str, change: &str) {
        let field = format!(
            "[...{SHADOW}.querySelectorAll('#controls label')].find(it => it.firstChild.data == {title:?}).lastChild"
        );
        self.browser.eval(&format!(
            "(field => {{ {change}; field.dispatchEvent(new Event('change')) }})({field})"
        ));
    }

    fn jump(&self, words: &str) {
        self.browser.eval(&format!("({SHADOW}.querySelector('input').value = {words:?}, {SHADOW}.querySelector('form').requestSubmit())"));
    }

    fn rename(&self, file: &str, old: &str, new: &str) {
        let game = &self.served.game;
        game.write(file, game.read(file).replace(old, new));
    }
}

const FORMATS: [[&str; 2]; 2] = [["--format", "pages"], ["--format", "player"]];

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_slip_that_is_undone_and_a_renamed_property_both_keep_the_place() {
    for flags in FORMATS {
        let author = Author::at("the-well", &flags);
        author.rename(SHORE, "(add planks)", "(add plank)");
        author.sees("#notice", "“Lay the planks” no longer works at `slipway`");
        author.sees("#vertex", "slipway");
        author.rename(SHORE, "(add plank)", "(add planks)");
        author.sees("#vertex", "the-well");
        author.sees("#notice", "hidden");
        for file in crate::support::tree(&author.served.game.path("levels")).keys() {
            author.rename(&format!("levels/{file}"), "torch", "lamp");
        }
        author.sees("#held", "Holding: crank, lamp, planks, walkway.");
        author.browser.wait_for(PAGE, "Fit the crank and wind");
    }
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_rename_in_two_saves_comes_back_to_the_place() {
    let author = Author::at("fiction", &[]);
    author.rename(SHORE, "crank", "winch");
    author.sees("#notice", "`fiction` is out of reach");
    author.rename(VILLAGE, "crank", "winch");
    author.sees("#vertex", "fiction");
    author.sees("#notice", "hidden");
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_message_is_followed_through_its_rewriting_and_open_markup_does_not_stop_reloading() {
    for flags in FORMATS {
        let author = Author::at("chimney-breast", &flags);
        author.click("Pull out the first");
        let line = 1 + author
            .served
            .game
            .read(VILLAGE)
            .lines()
            .position(|line| line.contains("\"Silt.\""))
            .unwrap();
        author.sees("#source", &format!("The message is at {VILLAGE}:{line}."));
        author.rename(
            VILLAGE,
            "\"Silt.\"",
            "\"A crab, who was here before all the others.\"",
        );
        author.browser.wait_for(PAGE, "A crab, who");
        for slip in ["<!-- todo", "<textarea>"] {
            author.rename(VILLAGE, "A crab,", &format!("Slipped {slip}"));
            author.browser.wait_for(PAGE, "Slipped");
            author.rename(VILLAGE, &format!("Slipped {slip}"), "A crab,");
            author.browser.wait_for(PAGE, "A crab, who");
        }
    }
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn the_place_outlasts_a_stopped_server_and_a_clean() {
    let mut author = Author::at("the-well", &[]);
    author.served.server.child.kill().unwrap();
    author.sees("#notice", "has stopped");
    author.sees("#warnings", "Nothing is being checked.");
    author.rename(SHORE, "walkway", "causeway");
    let port = author.served.address.rsplit(':').next().unwrap().to_owned();
    author.served = Served::start(author.served.game, &["--port", &port]);
    author.sees("#held", "causeway");
    author.served.game.json(&["clean"]);
    author.browser.send("refresh", json!({}));
    author.sees("#vertex", "the-well");
    author.browser.open(&format!(
        "http://{}/00/00000000000000.html",
        author.served.address
    ));
    author.sees("#vertex", "the-well");
    author
        .served
        .game
        .write("assets/credits/index.html", "<p>Thanks.");
    eventually("the asset is built", || {
        author.served.game.path("site/credits/index.html").exists()
    });
    author
        .browser
        .open(&format!("http://{}/credits", author.served.address));
    author.browser.wait_for("location.pathname", "/credits/");
}

const FARM: &str = r#"(passage yard E lane) (number coins 0 5)
(room yard () (title "Behind the Barn") ("Burn the boat" (add burnt)) (when (and (not burnt) (carried biscuit)) ("Sail" (go home))))
(room lane () (when (> coins 3) "Rich."))
(home ("Home."))
(item biscuit (name "ginger biscuit") (in yard))
(actor goat (in lane) (rests yard))"#;

#[test]
#[ignore = "needs chromium and chromedriver"]
fn the_panel_tells_sets_goes_back_jumps_and_plays_routes_in_both_formats() {
    for flags in FORMATS {
        let game = Game::new(FARM);
        game.write(
            "advgen.toml",
            "endings.win = ['home']\npage.messages = 'inline'",
        );
        let author = Author::new(game, &flags);
        author
            .browser
            .eval(&format!("{SHADOW}.querySelector('#panel').open = true"));
        author.sees("#outlook", "can be won from here, in 2 clicks");
        author.click("Take the ginger biscuit");
        author.sees("#held", "Carrying: ginger biscuit. Goat: in the lane.");
        author.click("Burn the boat");
        author.sees("#outlook", "cannot be won");
        author.press("Take the ginger biscuit");
        author.sees("#outlook", "in 1 click.");
        author.set("Goat", "field.value = 'in yard'");
        author.browser.wait_for(PAGE, "a goat");
        author.sees("#held", "Goat: in the yard.");
        author.set("coins", "field.value = 4");
        author.sees("#held", "coins: 4.");
        author.click("E");
        author.browser.wait_for(PAGE, "Rich.");
        author.set("burnt", "field.checked = true");
        author.sees("#held", "Holding: burnt.");
        author.press("The start");
        author.sees("#held", "Goat: in the lane.");
        author.jump("lane");
        author.sees("#vertex", "lane");
        author.jump("behind the barn");
        author.sees("#vertex", "yard");
        author.sees("#warnings", "warning[unwinnable]");
        author.browser.eval(&format!("[...{SHADOW}.querySelectorAll('article')].find(it => /unwinnable/.test(it.textContent)).lastChild.click()"));
        author.sees("#outlook", "cannot be won");
    }
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn the_panel_covers_no_link_and_the_errors_hold_the_focus() {
    let author = Author::new(Game::example("skerry-light"), &[]);
    let covered = "[...document.links].filter(link => {
        link.scrollIntoView({ block: 'center' });
        const { left, right, top, bottom } = link.getClientRects()[0];
        return document.elementFromPoint((left + right) / 2, (top + bottom) / 2)?.tagName == 'ADVGEN-PREVIEW';
    }).length";
    for (width, is_open) in [(1280, true), (970, true), (500, true), (500, false)] {
        author
            .browser
            .send("window/rect", json!({ "width": width, "height": 640 }));
        author.browser.eval(&format!(
            "{SHADOW}.querySelector('#panel').open = {is_open}"
        ));
        eventually("no link is covered", || author.browser.eval(covered) == 0);
    }
    author.served.game.write(
        "levels/slip.adv",
        format!("(slip () \"{}\" (og slip))", "Many words. ".repeat(12)),
    );
    author.sees("#errors mark", "og");
    let [tab, escape] = ["\u{e004}", "\u{e00c}"].map(|key| {
        [
            json!({ "type": "keyDown", "value": key }),
            json!({ "type": "keyUp", "value": key }),
        ]
    });
    let keys = [&tab[..], &escape, &escape, &tab].concat();
    author.browser.send(
        "actions",
        json!({ "actions": [{ "type": "key", "id": "keys", "actions": keys }] }),
    );
    eventually("the errors stay", || {
        author.browser.eval(&format!(
            "{SHADOW}.querySelector('#errors').matches(':modal')"
        )) == true
    });
    assert_ne!(author.browser.eval("document.activeElement.tagName"), "A");
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_game_that_outgrows_its_pages_keeps_its_place() {
    let author = Author::new(Game::with_levels(explosion(6)), &[]);
    let label = author.browser.eval("document.querySelector('main a').text");
    author.click(label.as_str().unwrap());
    let held = author
        .browser
        .eval(&format!("{SHADOW}.querySelector('#held').textContent"));
    assert_mentions(&held, "Holding: ");
    author
        .served
        .game
        .write("advgen.toml", "build.max-pages = 10");
    author.sees("#note", "player format");
    author.browser.wait_for("location.hash", "#1.");
    author.sees("#held", held.as_str().unwrap());
    author.served.game.write("advgen.toml", "");
    author.browser.wait_for("location.pathname", ".html");
    author.sees("#held", held.as_str().unwrap());
}
