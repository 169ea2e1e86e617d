//! Levels, settings, bookmarks, saved games, site manifests and block-map files of release 0.1.0.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde_json::Value;

use super::fixtures::{RELEASE_0_1_0, TARGET, is_folder, page_name};
use crate::support::browser::http;
use crate::support::{Game, Page, Served, assert_mentions, assert_same, crawl, tree};

/// What a bookmark to a state must go on showing. The world's own sentences are free to change.
#[derive(Debug, PartialEq)]
struct Bookmark {
    heading: String,
    prose: String,
    leads_to: BTreeSet<String>,
}

/// The bookmark of each state in a site, by its page's name. The pages of messages are left out,
/// since those are named by their words.
fn bookmarks(site: &Path) -> BTreeMap<String, Bookmark> {
    let mut bookmarks = BTreeMap::new();
    for path in crawl(site) {
        let page = Page::open(&path);
        if page.is_message() {
            continue;
        }
        let leads_to = page
            .links()
            .iter()
            .map(|(_, target)| page_name(site, &state_behind(target).path))
            .collect();
        let bookmark = Bookmark {
            heading: page.heading().to_owned(),
            prose: page.prose(),
            leads_to,
        };
        bookmarks.insert(page_name(site, &page.path), bookmark);
    }
    bookmarks
}

/// The page at `path`, or the page after it if it is a message.
fn state_behind(path: &Path) -> Page {
    let page = Page::open(path);
    if page.is_message() {
        page.onward()
    } else {
        page
    }
}

#[test]
fn the_levels_and_every_setting_are_still_understood() {
    let game = RELEASE_0_1_0.deployed_game();
    let report = game.json(&["check"]);
    assert_eq!(report["ok"], true, "{report}");
    assert_eq!(report["winnable"], true, "{report}");
    assert_eq!(report["allowed"], 1, "{report}");

    let start = game.play();
    for words in [
        "The Ferry",
        "lang=\"en-GB\"",
        "ferry.css",
        "A river story",
        "Mind the step.",
    ] {
        assert_mentions(&start.html, words);
    }
    assert_mentions(
        game.read("site/index.html"),
        "The last boat leaves at dusk.",
    );
    assert_mentions(game.read("site/index.html"), "Set out");
    assert_eq!(start.click("Search the ditch").labels(), ["Go on"]);
    assert_mentions(start.click("Swim").html, "Once more");
    assert_mentions(
        start.after(&["Pay", "N"]).click("Unlock the chest").prose(),
        "I unlocked",
    );
}

#[test]
fn every_state_keeps_its_page_name_its_text_and_its_links() {
    let game = RELEASE_0_1_0.deployed_game();
    game.build();
    let old = bookmarks(&game.path(TARGET));
    let new = bookmarks(&game.path("site"));
    assert_eq!(old.len(), 59);
    for (name, bookmark) in &old {
        assert_eq!(new.get(name), Some(bookmark), "{name}");
    }
}

#[test]
fn page_names_stay_with_a_salt_a_flat_layout_short_names_and_no_pruning() {
    let game = RELEASE_0_1_0.deployed_game();
    let settings = "\
        game.start = 'gate'\n\
        build = { layout = 'flat', name-length = 9, salt = 'sel gris', prune = false }";
    game.write("advgen.toml", settings);
    game.build();
    let new_names: Vec<String> = bookmarks(&game.path("site")).into_keys().collect();
    let old_list = RELEASE_0_1_0.read("salted-page-names.txt");
    let old_names: Vec<&str> = old_list.lines().collect();
    assert_eq!(new_names, old_names);
}

/// The body of a file that the preview must serve with no redirect.
fn download(served: &Served, path: &str) -> String {
    let mut response = http().get(served.url(path)).call().unwrap();
    assert_eq!(response.status(), 200, "{path}");
    response.body_mut().read_to_string().unwrap()
}

#[test]
fn the_preview_serves_the_sites_files_at_their_old_addresses() {
    let served = Served::new(RELEASE_0_1_0.deployed_game());
    let game = &served.game;
    assert_mentions(download(&served, "/"), "The last boat leaves at dusk.");
    assert_eq!(
        download(&served, "/ferry.css"),
        game.read("assets/ferry.css")
    );
    assert_mentions(download(&served, "/map-marsh.svg"), "<svg");
    for (name, bookmark) in bookmarks(&game.path(TARGET)) {
        assert_mentions(download(&served, &format!("/{name}")), &bookmark.heading);
    }
}

/// A saved game of the release.
struct Save {
    name: &'static str,
    vertex: &'static str,
    /// The lines that were typed since the save before it.
    typed: &'static str,
}

/// The release saved these one after another, in one play.
const SAVES: [Save; 6] = [
    Save {
        name: "lane",
        vertex: "lane:dusk",
        typed: "search the ditch\npay",
    },
    Save {
        name: "hut",
        vertex: "hut",
        typed: "a hut\nunlock chest with key\nopen chest\ntake cap\nput cap on chest",
    },
    Save {
        name: "yard",
        vertex: "yard",
        typed: "take cap\nwear cap\nstep out\nlight lantern\nfill jug",
    },
    Save {
        name: "jetty",
        vertex: "jetty",
        typed: "walk down\ndrop fish",
    },
    Save {
        name: "marsh",
        vertex: "marsh:2,1",
        typed: "take fish\nwait\nwait\ngive fish to heron\ncross\ne",
    },
    Save {
        name: "wood",
        vertex: "wood",
        typed: "e\ns\ns\non\non",
    },
];

/// These lines bring out a state. An item that the player has seen gets another answer to `examine`
/// than an item that they have not.
const PROBES: [&str; 5] = [
    "save again",
    "restore again",
    "world tree",
    "examine cap",
    "examine lantern",
];

/// All that `PROBES` show of a state.
#[derive(Debug, PartialEq)]
struct Probed {
    replies: Vec<Value>,
    saved_state: Value,
}

/// Types `lines`, which must end at `vertex`, and probes the state that they lead to.
#[track_caller]
fn probe_after(game: &Game, lines: &[&str], vertex: &str) -> Probed {
    let mut replies = game.replies(&[lines, &PROBES].concat());
    let probe_replies = replies.split_off(lines.len() + 1);
    let arrival = replies.last().unwrap();
    assert_eq!(arrival["ok"], true, "{arrival}");
    assert_eq!(arrival["vertex"], vertex, "{arrival}");
    let mut saved_state: Value = serde_json::from_str(&game.read("saves/again.json")).unwrap();
    // A game that goes on from an old save has no history.
    saved_state["history"].take();
    Probed {
        replies: probe_replies,
        saved_state,
    }
}

#[test]
fn a_saved_game_restores_to_the_state_in_which_it_was_saved() {
    let game = RELEASE_0_1_0.deployed_game();
    RELEASE_0_1_0.copy_folder("saves", &game.path("saves"));
    let mut typed_so_far = Vec::new();
    for save in SAVES {
        typed_so_far.extend(save.typed.lines());
        let restored = probe_after(&game, &[&format!("restore {}", save.name)], save.vertex);
        let played = probe_after(&game, &typed_so_far, save.vertex);
        assert_eq!(restored, played, "{}", save.name);
    }
}

/// The target of the release's deploy stands in for its site, since the two have manifests of one
/// format.
fn game_with_released_site() -> Game {
    let game = RELEASE_0_1_0.deployed_game();
    fs::rename(game.path(TARGET), game.path("site")).unwrap();
    game
}

/// The files in that folder that its manifest does not cover. The first is the target's stamp. The
/// second has the shape of a page, but the manifest calls it foreign.
const FOREIGN_FILES: [&str; 3] = [".advgen-deploy", "01/20240101000000.html", "CNAME"];

#[test]
fn a_build_replaces_what_the_old_manifest_covers_and_nothing_else() {
    let game = game_with_released_site();
    game.replace("advgen.toml", "salt = \"\"", "salt = \"new\"");
    fs::remove_file(game.path("assets/ferry.css")).unwrap();
    game.build();
    let mut found = game.site();
    let mut wanted = game.clean_site();
    for file in FOREIGN_FILES {
        assert!(found.remove(file).is_some(), "{file} is gone");
    }
    for site in [&mut found, &mut wanted] {
        site.retain(|path, _| !is_folder(path) && path != ".advgen-site");
    }
    assert_same(&found, &wanted, "over the release's site");
}

#[test]
fn clean_removes_what_the_old_manifest_covers_and_nothing_else() {
    let game = game_with_released_site();
    assert_eq!(game.json(&["clean"])["ok"], true);
    let left: Vec<String> = tree(&game.path("site"))
        .into_keys()
        .filter(|path| !is_folder(path))
        .collect();
    assert_eq!(left, FOREIGN_FILES);
}

#[test]
fn a_block_map_file_has_the_same_bytes_and_an_old_one_may_be_written_over() {
    let game = RELEASE_0_1_0.deployed_game();
    let old = fs::read(RELEASE_0_1_0.path("marsh.map")).unwrap();
    game.write("old.map", &old);
    for file in ["new.map", "old.map"] {
        let report = game.json(&["export", file, "--block-map", "marsh"]);
        assert_eq!(report["ok"], true, "{report}");
        assert_eq!(fs::read(game.path(file)).unwrap(), old);
    }
}
