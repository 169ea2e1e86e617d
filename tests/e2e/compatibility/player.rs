//! The addresses of the player format, and the place that the player keeps in a browser's storage.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::fixtures::RELEASE_5E28E1E;
use crate::support::browser::Browser;
use crate::support::player::RESUME;
use crate::support::{Game, eventually};

const TEXT: &str = "document.querySelector('main').innerText";
const PROJECTS: [&str; 2] = ["story", "game"];

/// An entry of `story-player.json` or `game-player.json`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReleasedPlay {
    steps: Vec<ReleasedClick>,
    /// The folder that the release's site was opened from. One key of `storage` has it.
    folder: String,
    storage: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReleasedClick {
    click: String,
    bookmark: Option<Bookmark>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Bookmark {
    address: String,
    /// Some of the words that the release showed at the address.
    words: String,
}

/// A browser on today's build of one of the fixture's projects, in the player format.
struct Player {
    browser: Browser,
    game: Game,
}

impl Player {
    fn start(project: &str) -> Self {
        let game = RELEASE_5E28E1E.project(project);
        game.build_with(&["--format", "player"]);
        Self {
            browser: Browser::start(),
            game,
        }
    }

    /// Opens an address as a bookmark does, in a page that knows nothing yet. An empty address is
    /// that of the title page.
    fn open(&self, address: &str) {
        let front_page = self.game.path("site/index.html");
        self.browser.open("about:blank");
        self.browser
            .open(&format!("file://{}{address}", front_page.display()));
    }

    fn address(&self) -> String {
        self.eval_string("location.hash")
    }

    /// Clicks a link, and waits for the page that it leads to.
    #[track_caller]
    fn click(&self, label: &str) {
        let before = self.address();
        self.browser.click(label);
        eventually(&format!("{label} leads on"), || self.address() != before);
    }

    fn eval_string(&self, expression: &str) -> String {
        self.browser.eval(expression).as_str().unwrap().to_owned()
    }
}

fn released_plays(project: &str) -> Vec<ReleasedPlay> {
    let json = RELEASE_5E28E1E.read(&format!("{project}-player.json"));
    serde_json::from_str(&json).unwrap()
}

#[test]
#[ignore = "needs a browser"]
fn each_address_opens_the_page_that_its_clicks_lead_to() {
    for project in PROJECTS {
        let player = Player::start(project);
        for play in released_plays(project) {
            player.open("");
            for step in &play.steps {
                player.click(&step.click);
                let Some(bookmark) = &step.bookmark else {
                    continue;
                };
                let text_after_click = player.eval_string(TEXT);
                player.open(&bookmark.address);
                player.browser.wait_for(TEXT, &bookmark.words);
                assert_eq!(player.eval_string(TEXT), text_after_click);
            }
        }
    }
}

#[test]
#[ignore = "needs a browser"]
fn either_stored_key_alone_lets_the_title_page_continue_the_game() {
    for project in PROJECTS {
        let player = Player::start(project);
        player.open("");
        let folder = player.eval_string("new URL('.', location.href).pathname");
        for play in released_plays(project) {
            let last_place = play.steps.last().unwrap().bookmark.as_ref().unwrap();
            assert_eq!(play.storage.len(), 2);
            for (key, value) in &play.storage {
                let key = key.replace(&play.folder, &folder);
                player.browser.eval("localStorage.clear()");
                let store = format!("localStorage.setItem({key:?}, {value:?})");
                player.browser.eval(&store);
                player.open("");
                player.click(RESUME);
                player.browser.wait_for(TEXT, &last_place.words);
                assert_eq!(player.address(), last_place.address, "{key}");
            }
        }
    }
}

/// Addresses and saves hold these stamps. If one changes, players of an unchanged game are told
/// that it has changed, so mend the code if you can and not the test.
#[test]
fn the_stamp_of_an_unchanged_game_stays() {
    let stamps = PROJECTS.map(|project| {
        let game = RELEASE_5E28E1E.project(project);
        game.replies(&["save stamped"]);
        let save: serde_json::Value =
            serde_json::from_str(&game.read("saves/stamped.json")).unwrap();
        save["logic"].clone()
    });
    assert_eq!(stamps, ["1d7943f3a1f4", "f8315046453f"]);
}
