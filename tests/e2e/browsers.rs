//! Pages in real browsers, and before a real validator.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::support::browser::{Browser, Options};
use crate::support::{Game, assert_mentions, crawl, text};

fn file_url(path: &Path) -> String {
    format!("file://{}", path.display())
}

#[test]
#[ignore = "needs a browser"]
fn a_page_finds_its_pictures_and_theme_and_lays_out_its_compass() {
    let game = Game::new(
        r#"(a ("<img src='dot.svg' alt=''>") (() () "N" (nop)) (() () "S" (nop)) (() () "W" (nop)))"#,
    );
    game.write(
        "assets/dot.svg",
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>"#,
    );
    for (is_dark, paper) in [(false, "rgb(248, 244, 234)"), (true, "rgb(23, 27, 33)")] {
        let browser = Browser::with(Options {
            is_dark,
            ..Options::default()
        });
        browser.open(&file_url(&game.play().path));
        assert_eq!(
            browser.eval(
                "[document.images[0].naturalWidth, getComputedStyle(document.body).backgroundColor]"
            ),
            json!([7, paper])
        );
        let boxes = "[...document.querySelectorAll('.compass a')].map(link => link.getBoundingClientRect())";
        let is_grid =
            "([n, w, s]) => n.x == s.x && w.x < n.x && n.y < w.y && w.y < s.y && n.height >= 44";
        assert_eq!(browser.eval(&format!("({is_grid})({boxes})")), true);
    }
}

#[test]
#[ignore = "needs lynx"]
fn a_text_browser_resolves_links_between_folders() {
    let game = Game::sample();
    let page = game.play();
    let dump = text(
        &Command::new("lynx")
            .arg("-dump")
            .arg(&page.path)
            .output()
            .unwrap()
            .stdout,
    );
    assert_mentions(dump, &file_url(&page.click("N").path));
}

#[test]
#[ignore = "needs tidy"]
fn every_page_of_the_sample_and_the_small_examples_is_valid_html() {
    for game in [
        Game::sample(),
        Game::example("cloak-of-darkness"),
        Game::example("blocky-river"),
    ] {
        game.build();
        let pages = crawl(&game.path("site"))
            .into_iter()
            .chain([game.path("site/index.html")]);
        let output = Command::new("tidy")
            .args(["-quiet", "-errors"])
            .args(pages)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", text(&output.stderr));
    }
}

#[test]
#[ignore = "needs a browser"]
fn the_pin_stands_on_the_top_of_the_players_block() {
    let game = Game::new(
        r##"(define-map (name "M") (dimensions 3 2) (light-direction 0 0 0) (block 9 (name "gold") (color "#ffff00"))
             (layer 5 5 5 5 5 5) (layer 0 0 9 0 0 0) (start 3 1))"##,
    );
    let (page, browser) = (game.play(), Browser::start());
    browser.open(&file_url(&page.path));
    let picture =
        browser.eval("new URL(document.querySelector('image').href.baseVal, location).href");
    let pin = browser
        .eval("(({x, y}) => [x, y])(document.querySelector('figure path').getPointAtLength(0))");
    browser.open(picture.as_str().unwrap());
    let under = format!(
        "[...document.querySelectorAll('g path')].filter(path => path.isPointInFill(new DOMPoint(...{pin})))"
    );
    assert_eq!(
        browser.eval(&format!("{under}.map(path => path.getAttribute('fill'))")),
        json!(["#9e9e00"])
    );
}
