//! Levels, settings, bookmarks, saved games, site manifests and block-map files of the release.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde_json::json;

use super::{TARGET, copy_fixture, fixture, released_game};
use crate::support::{Game, Page, Running, assert_mentions, assert_same, crawl, tree};

/// What a bookmark to a state must go on showing. The world's own sentences are free to change.
#[derive(Debug, PartialEq)]
struct Bookmark {
    heading: String,
    prose: String,
    leads_to: BTreeSet<String>,
}

/// Leaves out the pages of messages, which are named by their words.
fn bookmarks(site: &Path) -> BTreeMap<String, Bookmark> {
    let root = site.canonicalize().unwrap();
    let name = |page: &Page| {
        page.path
            .strip_prefix(&root)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/")
    };
    let states = crawl(site)
        .into_iter()
        .map(|path| Page::open(&path))
        .filter(|page| !page.is_message());
    let bookmark = |page: Page| {
        let targets = page.links().into_iter().map(|(_, path)| Page::open(&path));
        let leads_to = targets
            .map(|next| {
                name(&if next.is_message() {
                    next.onward()
                } else {
                    next
                })
            })
            .collect();
        (
            name(&page),
            Bookmark {
                heading: page.heading().to_owned(),
                prose: page.prose(),
                leads_to,
            },
        )
    };
    states.map(bookmark).collect()
}

#[test]
fn the_levels_and_every_setting_are_still_understood() {
    let game = released_game();
    let report = game.json(&["check"]);
    assert_eq!(
        json!([report["ok"], report["winnable"], report["allowed"]]),
        json!([true, true, 1]),
        "{report}"
    );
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
    let game = released_game();
    game.build();
    let (old, new) = (bookmarks(&game.path(TARGET)), bookmarks(&game.path("site")));
    assert_eq!(old.len(), 59);
    for (name, bookmark) in &old {
        assert_eq!(new.get(name), Some(bookmark), "{name}");
    }
}

#[test]
fn page_names_stay_with_a_salt_a_flat_layout_short_names_and_no_pruning() {
    let game = released_game();
    game.write(
        "advgen.toml",
        "game.start = 'gate'\nbuild = { layout = 'flat', name-length = 9, salt = 'sel gris', prune = false }",
    );
    game.build();
    let old = fs::read_to_string(fixture("salted-page-names.txt")).unwrap();
    assert_eq!(
        Vec::from_iter(bookmarks(&game.path("site")).keys()),
        Vec::from_iter(old.lines())
    );
}

#[test]
fn the_preview_serves_the_sites_files_at_their_old_addresses() {
    let game = released_game();
    let server = Running::start(&mut game.command(&["serve", "--json", "--port", "0"]));
    let url = server.report()["url"].as_str().unwrap().to_owned();
    assert_eq!(server.report()["ok"], true);
    let agent = ureq::Agent::from(
        ureq::Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .build(),
    );
    let get = |path: &str| {
        agent
            .get(format!("{url}{path}"))
            .call()
            .unwrap()
            .body_mut()
            .read_to_string()
            .unwrap()
    };
    assert_mentions(get(""), "The last boat leaves at dusk.");
    assert_eq!(get("ferry.css"), game.read("assets/ferry.css"));
    assert_mentions(get("map-marsh.svg"), "<svg");
    for (name, bookmark) in bookmarks(&game.path(TARGET)) {
        assert_mentions(get(&name), &bookmark.heading);
    }
}

#[test]
fn a_saved_game_restores_to_the_state_in_which_it_was_saved() {
    // The release saved these one after another, in one play.
    let saves = [
        ("lane", "lane:dusk", "search the ditch\npay"),
        (
            "hut",
            "hut",
            "a hut\nunlock chest with key\nopen chest\ntake cap\nput cap on chest",
        ),
        (
            "yard",
            "yard",
            "take cap\nwear cap\nstep out\nlight lantern\nfill jug",
        ),
        ("jetty", "jetty", "walk down\ndrop fish"),
        (
            "marsh",
            "marsh:2,1",
            "take fish\nwait\nwait\ngive fish to heron\ncross\ne",
        ),
        ("wood", "wood", "e\ns\ns\non\non"),
    ];
    // An item that the player has seen gets another answer than one that they have not.
    let probes = [
        "save again",
        "restore again",
        "world tree",
        "examine cap",
        "examine lantern",
    ];
    let game = released_game();
    copy_fixture("saves", &game.path("saves"));
    let mut played = Vec::new();
    for (name, vertex, lines) in saves {
        played.extend(lines.lines());
        let after = |lines: &[&str]| {
            let replies = game
                .replies(&[lines, &probes].concat())
                .split_off(lines.len());
            assert_eq!(
                json!([replies[0]["ok"], replies[0]["vertex"]]),
                json!([true, vertex]),
                "{}",
                replies[0]
            );
            (replies[1..].to_vec(), game.read("saves/again.json"))
        };
        assert_eq!(
            after(&[&format!("restore {name}")]),
            after(&played),
            "{name}"
        );
    }
}

/// The release's deploy stands in for its site, since the two have manifests of one format.
fn game_with_released_site() -> Game {
    let game = released_game();
    fs::rename(game.path(TARGET), game.path("site")).unwrap();
    game
}

/// The first is the target's stamp. The second has the shape of a page, but the manifest calls it foreign.
const NOT_THE_SITES: [&str; 3] = [".advgen-deploy", "01/20240101000000.html", "CNAME"];

#[test]
fn a_build_replaces_what_the_old_manifest_covers_and_nothing_else() {
    let game = game_with_released_site();
    game.replace("advgen.toml", "salt = \"\"", "salt = \"new\"");
    fs::remove_file(game.path("assets/ferry.css")).unwrap();
    game.build();
    let (mut found, mut wanted) = (game.site(), game.clean_site());
    for file in NOT_THE_SITES {
        assert!(found.remove(file).is_some(), "{file} is gone");
    }
    for site in [&mut found, &mut wanted] {
        site.retain(|path, _| !path.ends_with('/') && path != ".advgen-site");
    }
    assert_same(&found, &wanted, "over the release's site");
}

#[test]
fn clean_removes_what_the_old_manifest_covers_and_nothing_else() {
    let game = game_with_released_site();
    assert_eq!(game.json(&["clean"])["ok"], true);
    let left = tree(&game.path("site"))
        .into_keys()
        .filter(|path| !path.ends_with('/'));
    assert_eq!(Vec::from_iter(left), NOT_THE_SITES);
}

#[test]
fn a_block_map_file_has_the_same_bytes_and_an_old_one_may_be_written_over() {
    let (game, old) = (released_game(), fs::read(fixture("marsh.map")).unwrap());
    game.write("old.map", &old);
    for file in ["new.map", "old.map"] {
        assert_eq!(
            game.json(&["export", file, "--block-map", "marsh"])["ok"],
            true
        );
        assert_eq!(fs::read(game.path(file)).unwrap(), old);
    }
}
