//! `advgen serve`, through its HTTP routes. The tests in `preview_in_browser` run its script too.

use serde_json::{Value, json};

use crate::support::{Game, Page, Running, Served, TWO_ROOMS, assert_mentions, eventually};
use crate::workloads::{explosion, hub};

pub(crate) const CAVE: &str = r#"(mouth ("Daylight.")
  (() () "Take the lamp" (add lamp))
  ((lamp) () "Go in" (add/go wet cave "Splash.")))
(cave ("Drips.") ((lamp wet) ("You shiver.") "On" (go lake)))
(lake ("Black water."))"#;

#[track_caller]
fn assert_status(response: &str, status: u16) {
    let status_line = format!("HTTP/1.1 {status}");
    assert!(response.starts_with(&status_line), "{response}");
}

#[test]
fn files_come_with_their_types_and_only_served_pages_have_the_script() {
    let game = Game::new(TWO_ROOMS);
    for name in ["a b é.png", "map.svg", "tune.mp3"] {
        game.write(&format!("assets/{name}"), "Bytes.");
    }
    let served = Served::new(game);
    let content_types = [
        ("/", "text/html; charset=utf-8"),
        ("/advgen.css", "text/css; charset=utf-8"),
        ("/a%20b%20%C3%A9.png?x", "image/png"),
        ("/map.svg", "image/svg+xml"),
        ("/tune.mp3", "audio/mpeg"),
    ];
    for (path, content_type) in content_types {
        let response = served.get(path);
        assert_status(&response, 200);
        assert_mentions(&response, &format!("content-type: {content_type}\r"));
        assert_eq!(response.contains("preview.js"), path == "/");
    }
    served.game.assert_equals_clean_build("while serving");
}

#[test]
fn nothing_outside_the_site_is_served_and_no_foreign_host() {
    let served = Served::new(Game::new(TWO_ROOMS));
    #[cfg(unix)]
    std::os::unix::fs::symlink("../levels", served.game.path("site/leak")).unwrap();
    let absolute = format!("/{}", served.game.path("levels/game.adv").display());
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
        ("localhost:1", 200),
        ("example.org", 403),
        ("127.0.0.1.example.org:80", 403),
    ] {
        for path in ["/", "/.advgen/headings"] {
            assert_status(&served.get_with_host(path, host), status);
        }
    }
}

#[test]
fn a_busy_default_port_is_passed_over_and_a_chosen_one_is_an_error() {
    let first = Served::start(Game::new(TWO_ROOMS), &[]);
    let second = Served::start(Game::new(TWO_ROOMS), &[]);
    assert_ne!(first.address, second.address);
    let report = first.game.json(&["serve", "--port", first.port()]);
    assert_mentions(report, "another program is using it");
}

/// The page of the message on the way into the cave.
fn splash_page(served: &Served) -> Page {
    served.start_page().click("Take the lamp").click("Go in")
}

#[test]
fn a_page_that_is_gone_leads_to_the_nearest_one() {
    let served = Served::new(Game::new(CAVE));
    let old_message = served.path_of(&splash_page(&served));
    served.edit("Splash.", "Splosh.");
    let new_message = served.path_of(&splash_page(&served));
    assert_mentions(
        served.get(&old_message),
        &format!("location: {new_message}\r"),
    );

    let old_cave = served.path_of(&splash_page(&served).onward());
    served.edit("add/go wet cave", "go cave");
    let new_cave = served.path_of(&splash_page(&served).onward());
    assert_mentions(
        served.get(&old_cave),
        &format!("location: {new_cave}#advgen-moved"),
    );

    served.edit("go cave", "go lake");
    assert_mentions(served.get(&old_cave), "location: /#advgen-lost");
}

/// The trail that the server finds for an author who opens `page` with no trail of their own.
fn trail_to(served: &Served, page: &Page) -> Value {
    let path = served.path_of(page);
    let request = json!({ "page": path.trim_start_matches('/'), "fragment": "" });
    served.post("follow", &request)
}

#[test]
fn a_page_is_described_by_its_vertex_its_source_and_what_the_player_holds() {
    let served = Served::new(Game::new(CAVE));
    let message = splash_page(&served);
    for page in [message.onward(), message] {
        let description = served.post("describe", &trail_to(&served, &page));
        assert_eq!(description["vertex"], "cave");
        assert_eq!(description["source"], "levels/game.adv:4");
        assert_eq!(
            description["values"],
            json!([["lamp", "true"], ["wet", "true"]])
        );
        let steps =
            ["Take the lamp", "Go in"].map(|words| json!({ "words": words, "place": "mouth" }));
        assert_eq!(description["steps"], json!(steps));
        assert_eq!(description["isMessage"], page.is_message());
    }
}

#[test]
fn only_a_vertex_that_has_a_page_is_listed_and_can_be_jumped_to() {
    let served = Served::new(Game::new(format!("{CAVE} (attic ())")));
    assert_mentions(
        served.get("/.advgen/headings"),
        r#"[["mouth","Mouth"],["cave","Cave"],["lake","Lake"]]"#,
    );
    let trail = trail_to(&served, &served.start_page());
    let jump =
        |vertex: &str| served.post("go", &json!({ "trail": trail, "wish": { "Jump": vertex } }));
    let cave = splash_page(&served).onward();
    assert_eq!(jump("cave")["address"], served.path_of(&cave));
    assert_eq!(jump("attic"), Value::Null);
}

fn wait_for_news(served: &Served, words: &str) {
    eventually(words, || served.get("/.advgen/news").contains(words));
}

#[test]
fn findings_follow_each_good_build() {
    const NO_FINDINGS: &str = r#""findings":[]"#;
    let served = Served::new(Game::new(CAVE));
    wait_for_news(&served, NO_FINDINGS);
    served.edit("(lamp wet)", "(lamp wte)");
    wait_for_news(&served, "warning[never-added]");
    served.edit("wte", "wet");
    wait_for_news(&served, NO_FINDINGS);
}

fn get_following_redirects(served: &Served, path: &str) -> String {
    let mut response = served.get(path);
    while let Some((_, location)) = response.split_once("location: ") {
        let next_path = location.split(['\r', '#']).next().unwrap();
        response = served.get(next_path);
    }
    response
}

#[test]
fn a_request_during_a_rebuild_gets_a_whole_page() {
    let served = Served::new(Game::with_levels(hub(5)));
    let path = served.path_of(&served.start_page());
    for round in 0..4 {
        // A new title changes every page, and a new salt renames every page.
        let title = format!("Take {round}");
        let salt = "x".repeat(round % 2);
        let settings = format!("game.title = '{title}'\nbuild.salt = '{salt}'");
        served.game.write("advgen.toml", settings);
        eventually("the new page arrives", || {
            let response = get_following_redirects(&served, &path);
            assert_status(&response, 200);
            assert!(response.ends_with("</html>\n"), "{response}");
            response.contains(&title)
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
    assert_mentions(&news, r#""errors":[]"#);
    assert_mentions(&news, "more pages than max-pages");
    assert!(!served.game.path("site").exists());
}

#[test]
fn a_game_that_is_served_as_the_player_is_not_said_to_have_stopped() {
    let game = Game::with_levels(explosion(12));
    game.write("advgen.toml", "build.max-pages = 100");
    let server = Running::start(&mut game.command(&["serve", "--port", "0"]));
    assert_mentions(server.line(), "The game is at");
    let summary = "The game is too large for pages, so the preview shows it in the player format.";
    assert_eq!(server.line(), summary);
}

/// The attributes, other than the id, of the `div` with this id. They hold its position on the map.
fn attributes_of<'a>(html: &'a str, id: &str) -> &'a str {
    let (_, after_id) = html.split_once(&format!("<div id=\"{id}\" ")).unwrap();
    let (attributes, _) = after_id.split_once('>').unwrap();
    attributes
}

#[test]
fn the_map_is_served_with_the_authors_place_marked() {
    let served = Served::new(Game::new(CAVE));
    let map = served.get("/.advgen/map?at=cave");
    assert_eq!(attributes_of(&map, "you"), attributes_of(&map, "vertex-2"));
    assert_mentions(
        map,
        "<li>On → <a href=\"#vertex-3\">lake</a> <small>if lamp and wet</small>",
    );
}
