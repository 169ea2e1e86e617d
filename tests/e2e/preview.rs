//! `advgen serve`.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::support::browser::Browser;
use crate::support::{Game, Page, Running, TWO_ROOMS, assert_mentions, eventually};
use crate::workloads::hub;

const LEVEL: &str = "levels/game.adv";
const CAVE: &str = r#"(mouth ("Daylight.") (() () "Take the lamp" (add lamp)) ((lamp) () "Go in" (add/go wet cave "Splash.")))
(cave ("Drips.") ((lamp wet) ("You shiver.") "On" (go lake)))
(lake ("Black water."))"#;

struct Served {
    server: Running,
    address: String,
    game: Game,
}

impl Served {
    fn start(game: Game, flags: &[&str]) -> Self {
        let server = Running::start(game.command(&["serve", "--json"]).args(flags));
        let address = server.report()["url"]
            .as_str()
            .unwrap()
            .trim_start_matches("http://")
            .trim_end_matches('/')
            .to_owned();
        server.report();
        Self { server, address, game }
    }

    fn new(game: Game) -> Self {
        Self::start(game, &["--port", "0"])
    }

    /// The whole answer. Written by hand, since a client would tidy the path.
    fn ask(&self, path: &str, host: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_end(&mut answer).unwrap();
        crate::support::text(&answer)
    }

    fn get(&self, path: &str) -> String {
        self.ask(path, &self.address)
    }

    fn path_of(&self, page: &Page) -> String {
        format!(
            "/{}",
            page.path.strip_prefix(self.game.path("site").canonicalize().unwrap()).unwrap().display()
        )
    }

    fn start_page(&self) -> Page {
        Page::open(&self.game.path("site/index.html")).onward()
    }

    fn edit(&self, old: &str, new: &str) {
        self.game.replace(LEVEL, old, new);
        self.server.report();
    }
}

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
            answer.starts_with("HTTP/1.1 200") && answer.contains(&format!("content-type: {kind}\r")),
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
    for (host, status) in
        [("localhost:1", "200"), ("example.org", "403"), ("127.0.0.1.example.org:80", "403")]
    {
        for path in ["/", "/.advgen/vertexes"] {
            assert!(served.ask(path, host).starts_with(&format!("HTTP/1.1 {status}")), "{host}");
        }
    }
}

#[test]
fn a_busy_default_port_is_passed_over_and_a_chosen_one_is_an_error() {
    let [first, second] = [(); 2].map(|()| Served::start(Game::new(TWO_ROOMS), &[]));
    assert_ne!(first.address, second.address);
    assert_mentions(
        first.game.json(&["serve", "--port", first.address.rsplit(':').next().unwrap()]),
        "another program is using it",
    );
}

#[test]
fn a_page_that_is_gone_leads_to_the_nearest_one() {
    let served = Served::new(Game::new(CAVE));
    let message = || served.start_page().click("Take the lamp").click("Go in");
    let mut old = served.path_of(&message());
    served.edit("Splash.", "Splosh.");
    assert_mentions(served.get(&old), &format!("location: {}\r", served.path_of(&message())));
    old = served.path_of(&message().onward());
    served.edit("add/go wet cave", "go cave");
    assert_mentions(
        served.get(&old),
        &format!("location: {}#advgen-moved", served.path_of(&message().onward())),
    );
    served.edit("go cave", "go lake");
    assert_mentions(served.get(&old), "location: /#advgen-lost");
}

#[test]
fn findings_follow_each_good_build() {
    let served = Served::new(Game::new(CAVE));
    let await_news = |words: &str| eventually(words, || served.get("/.advgen/news").contains(words));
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
            format!("game.title = 'Take {round}'\nbuild.salt = '{}'", "x".repeat(round % 2)),
        );
        let mut last = String::new();
        eventually("the new page arrives", || {
            last = served.get(&page);
            while let Some((_, rest)) = last.split_once("location: ") {
                last = served.get(rest.split(['\r', '#']).next().unwrap());
            }
            assert!(last.starts_with("HTTP/1.1 200") && last.ends_with("</html>\n"), "{last}");
            last.contains(&format!("Take {round}"))
        });
        served.server.report();
    }
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn an_author_edits_breaks_and_mends_the_page_that_is_open() {
    const PAGE: &str = "document.body.innerText";
    let part =
        |id: &str| format!("document.querySelector('advgen-preview').shadowRoot.querySelector('{id}')");
    let shown = |id: &str| format!("{0}.hidden ? 'hidden' : {0}.textContent", part(id));
    let (served, browser) = (Served::new(Game::new("(mouth")), Browser::start(&[], json!({})));
    browser.open(&format!("http://{}/", served.address));
    browser.wait_for(&shown("#errors"), "unclosed");
    served.game.write(LEVEL, CAVE);
    browser.wait_for(PAGE, "Let the journey begin!");
    ["Let the journey begin!", "Take the lamp", "Go in", "Continue"]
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

    served.game.write(LEVEL, CAVE.replace("wet", "damp") + "(<i>attic ())");
    browser.wait_for(&shown("#notice"), "nearest");
    browser.wait_for(&shown("#panel"), "Holding: damp, lamp");
    browser.wait_for(&shown("#panel"), "no play reaches `<i>attic`");
    browser.eval(&format!("({}.value = 'Lake', {}.requestSubmit())", part("input"), part("form")));
    browser.wait_for(PAGE, "Black water.");
}
