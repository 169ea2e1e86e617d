//! `advgen serve`.

use serde_json::json;

use crate::support::browser::Browser;
use crate::support::{Game, Served, TWO_ROOMS, assert_mentions, eventually};
use crate::workloads::{explosion, hub};

const LEVEL: &str = "levels/game.adv";
const CAVE: &str = r#"(mouth ("Daylight.") (() () "Take the lamp" (add lamp)) ((lamp) () "Go in" (add/go wet cave "Splash.")))
(cave ("Drips.") ((lamp wet) ("You shiver.") "On" (go lake)))
(lake ("Black water."))"#;

#[test]
fn files_come_with_their_types_and_only_served_pages_have_the_script() {
    let game = Game::new(TWO_ROOMS);
    ["a b é.png", "map.svg", "tune.mp3"]
        .iter()
        .for_each(|name| game.write(&format!("assets/{name}"), "Bytes."));
    let served = Served::new(game);
    let types = [
        ("/", "text/html; charset=utf-8"),
        ("/advgen.css", "text/css; charset=utf-8"),
        ("/a%20b%20%C3%A9.png?x", "image/png"),
        ("/map.svg", "image/svg+xml"),
        ("/tune.mp3", "audio/mpeg"),
    ];
    for (path, kind) in types {
        let answer = served.get(path);
        assert!(
            answer.starts_with("HTTP/1.1 200")
                && answer.contains(&format!("content-type: {kind}\r")),
            "{answer}"
        );
        assert_eq!(answer.contains("preview.js"), path == "/");
    }
    served.game.assert_equals_clean_build("while serving");
}

#[test]
fn nothing_outside_the_site_is_served_and_no_foreign_host() {
    let served = Served::new(Game::new(TWO_ROOMS));
    #[cfg(unix)]
    std::os::unix::fs::symlink("../levels", served.game.path("site/leak")).unwrap();
    let absolute = format!("/{}", served.game.path(LEVEL).display());
    for path in [
        "/../levels/game.adv",
        "/%2e%2e%2flevels/game.adv",
        "/leak/game.adv",
        "/.advgen/receipt",
        "/%00",
        &absolute,
    ] {
        assert!(served.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    for (host, status) in [
        ("localhost:1", "200"),
        ("example.org", "403"),
        ("127.0.0.1.example.org:80", "403"),
    ] {
        for path in ["/", "/.advgen/vertexes"] {
            assert!(
                served
                    .ask(path, host)
                    .starts_with(&format!("HTTP/1.1 {status}")),
                "{host}"
            );
        }
    }
}

#[test]
fn a_busy_default_port_is_passed_over_and_a_chosen_one_is_an_error() {
    let [first, second] = [(); 2].map(|()| Served::start(Game::new(TWO_ROOMS), &[]));
    assert_ne!(first.address, second.address);
    assert_mentions(
        first
            .game
            .json(&["serve", "--port", first.address.rsplit(':').next().unwrap()]),
        "another program is using it",
    );
}

#[test]
fn a_page_that_is_gone_leads_to_the_nearest_one() {
    let served = Served::new(Game::new(CAVE));
    let message = || served.start_page().click("Take the lamp").click("Go in");
    let mut old = served.path_of(&message());
    served.edit("Splash.", "Splosh.");
    assert_mentions(
        served.get(&old),
        &format!("location: {}\r", served.path_of(&message())),
    );
    old = served.path_of(&message().onward());
    served.edit("add/go wet cave", "go cave");
    assert_mentions(
        served.get(&old),
        &format!(
            "location: {}#advgen-moved",
            served.path_of(&message().onward())
        ),
    );
    served.edit("go cave", "go lake");
    assert_mentions(served.get(&old), "location: /#advgen-lost");
}

#[test]
fn findings_follow_each_good_build() {
    let served = Served::new(Game::new(CAVE));
    let await_news =
        |words: &str| eventually(words, || served.get("/.advgen/news").contains(words));
    await_news(r#""findings":[]"#);
    served.edit("(lamp wet)", "(lamp wte)");
    await_news("warning[never-added]");
    served.edit("wte", "wet");
    await_news(r#""findings":[]"#);
}

#[test]
fn a_request_during_a_rebuild_gets_a_whole_page() {
    let served = Served::new(Game::with_levels(hub(5)));
    let page = served.path_of(&served.start_page());
    for round in 0..4 {
        served.game.write(
            "advgen.toml",
            format!(
                "game.title = 'Take {round}'\nbuild.salt = '{}'",
                "x".repeat(round % 2)
            ),
        );
        let mut last = String::new();
        eventually("the new page arrives", || {
            last = served.get(&page);
            while let Some((_, rest)) = last.split_once("location: ") {
                last = served.get(rest.split(['\r', '#']).next().unwrap());
            }
            assert!(
                last.starts_with("HTTP/1.1 200") && last.ends_with("</html>\n"),
                "{last}"
            );
            last.contains(&format!("Take {round}"))
        });
        served.server.report();
    }
}

#[test]
fn a_folder_is_given_its_slash_and_a_site_that_was_cleaned_away_comes_back() {
    let game = Game::new(TWO_ROOMS);
    game.write("assets/credits/index.html", "<img src=us.png>");
    let served = Served::new(game);
    assert_mentions(served.get("/credits?a=1"), "location: /credits/?a=1\r");
    assert_mentions(served.get("/credits/"), "<img src=us.png>");
    let page = served.path_of(&served.start_page());
    served.game.json(&["clean"]);
    assert_mentions(served.get(&page), "A hall.");
}

#[test]
fn a_game_past_its_limit_is_served_as_the_player_and_nothing_is_written() {
    let game = Game::with_levels(explosion(12));
    game.write("advgen.toml", "build.max-pages = 100");
    game.write("assets/logo.svg", "<svg/>");
    let served = Served::new(game);
    assert_mentions(served.get("/"), "advgen-player.js");
    assert_mentions(
        served.get("/advgen-data/latest.js"),
        "content-type: text/javascript",
    );
    assert_mentions(served.get("/logo.svg"), "<svg/>");
    let news = served.get("/.advgen/news");
    assert!(
        news.contains(r#""errors":[]"#) && news.contains("more pages than max-pages"),
        "{news}"
    );
    assert!(!served.game.path("site").exists());
}

#[test]
fn the_map_is_served_with_the_authors_place_marked() {
    let served = Served::new(Game::new(CAVE));
    let map = served.get("/.advgen/map?at=cave");
    let place_of = |id: &str| {
        map.split(&format!("<div id=\"{id}\" "))
            .nth(1)
            .unwrap()
            .split('>')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(place_of("you"), place_of("vertex-2"));
    assert_mentions(
        map,
        "<li>On → <a href=\"#vertex-3\">lake</a> <small>if lamp and wet</small>",
    );
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn an_author_edits_breaks_and_mends_the_page_that_is_open() {
    const PAGE: &str = "document.body.innerText";
    let part = |id: &str| {
        format!("document.querySelector('advgen-preview').shadowRoot.querySelector('{id}')")
    };
    let shown = |id: &str| format!("{0}.hidden ? 'hidden' : {0}.textContent", part(id));
    let (served, browser) = (
        Served::new(Game::new("(mouth")),
        Browser::start(&[], json!({})),
    );
    browser.open(&format!("http://{}/", served.address));
    browser.wait_for(&shown("#errors"), "unclosed");
    served.game.write(LEVEL, CAVE);
    browser.wait_for(PAGE, "Let the journey begin!");
    [
        "Let the journey begin!",
        "Take the lamp",
        "Go in",
        "Continue",
    ]
    .iter()
    .for_each(|label| browser.click(label));
    browser.wait_for(&shown("#panel"), "levels/game.adv:2");
    browser.wait_for(&shown("#panel"), "Holding: lamp, wet");

    served.game.replace(LEVEL, "Drips.", "Echoes.");
    browser.wait_for(PAGE, "Echoes. You shiver.");
    served.game.replace(LEVEL, "(go lake)", "(go <b>lake)");
    browser.wait_for(&shown("#errors"), "no vertex named `<b>lake`");
    served.game.replace(LEVEL, "<b>", "");
    browser.wait_for(&shown("#errors"), "hidden");

    browser.wait_for(&shown("#panel"), "No findings.");

    served
        .game
        .write(LEVEL, CAVE.replace("wet", "damp") + "(<i>attic ())");
    browser.wait_for(&shown("#panel"), "Holding: damp, lamp");
    browser.wait_for(&shown("#panel"), "no play reaches `<i>attic`");
    browser.eval(&format!(
        "({}.value = 'Lake', {}.requestSubmit())",
        part("input"),
        part("form")
    ));
    browser.wait_for(PAGE, "Black water.");
}
