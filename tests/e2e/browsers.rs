//! Pages in real browsers, and before a real validator.

use std::path::Path;
use std::process::Command;

use crate::support::{Game, assert_mentions, crawl, text};

/// The page's markup once its scripts have run.
pub(crate) fn chromium(url: &str, flags: &[&str]) -> String {
    let profile = Game::blank();
    let output = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--no-first-run"])
        .args(["--disable-background-networking", "--disable-component-update", "--disable-sync"])
        .arg(format!("--user-data-dir={}", profile.root().display()))
        .args(flags)
        .args(["--dump-dom", url])
        .output()
        .unwrap();
    text(&output.stdout)
}

fn file_url(path: &Path) -> String {
    format!("file://{}", path.display())
}

#[test]
#[ignore = "needs chromium"]
fn a_page_finds_its_pictures_and_theme_and_lays_out_its_compass() {
    let game = Game::new(
        r#"(a ("<img src='dot.svg' alt=''>") (() () "N" (nop)) (() () "S" (nop)) (() () "W" (nop)))"#,
    );
    game.write("assets/dot.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>"#);
    game.write("advgen.toml", "page.epilogue = 'probe.html'");
    game.write(
        "probe.html",
        "<script>onload = () => {
           const [n, w, s] = [...document.querySelectorAll('.compass a')].map(a => a.getBoundingClientRect());
           const isGrid = n.x == s.x && w.x < n.x && n.y < w.y && w.y < s.y && n.height >= 44;
           document.title = [document.images[0].naturalWidth, isGrid, getComputedStyle(document.body).backgroundColor];
         }</script>",
    );
    let url = file_url(&game.play().path);
    assert_mentions(chromium(&url, &[]), "<title>7,true,rgb(248, 244, 234)<");
    assert_mentions(
        chromium(&url, &["--blink-settings=preferredColorScheme=0"]),
        "<title>7,true,rgb(23, 27, 33)<",
    );
}

#[test]
#[ignore = "needs lynx"]
fn a_text_browser_resolves_links_between_folders() {
    let game = Game::sample();
    let page = game.play();
    let dump = text(&Command::new("lynx").arg("-dump").arg(&page.path).output().unwrap().stdout);
    assert_mentions(dump, &file_url(&page.click("N").path));
}

#[test]
#[ignore = "needs tidy"]
fn every_page_of_the_sample_game_is_valid_html() {
    let game = Game::sample();
    game.build();
    let pages = crawl(&game.path("site")).into_iter().chain([game.path("site/index.html")]);
    let output = Command::new("tidy").args(["-quiet", "-errors"]).args(pages).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
}
