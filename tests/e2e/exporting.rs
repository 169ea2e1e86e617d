//! `advgen export`.

use std::fs::File;
use std::process::Command;

use serde_json::json;

use crate::support::browser::Browser;
use crate::support::{Game, TWO_ROOMS, assert_mentions, assert_same, counts, text, tree};
use crate::workloads::{explosion, hub};

fn unpack(game: &Game) -> Game {
    let folder = Game::blank();
    zip::ZipArchive::new(File::open(game.path("game.zip")).unwrap()).unwrap().extract(folder.root()).unwrap();
    folder
}

#[test]
fn a_small_game_is_its_site_and_always_the_same_bytes() {
    let game = Game::sample();
    let report = game.json(&["export", "game.zip"]);
    let archive = std::fs::read(game.path("game.zip")).unwrap();
    let mut site = game.clean_site();
    site.remove(".advgen-site");
    assert_same(&tree(unpack(&game).root()), &site, "unpacked");
    assert_eq!(
        counts(&report, ["files", "bytes"]),
        [site.keys().filter(|path| !path.ends_with('/')).count() as u64, archive.len() as u64]
    );
    crate::support::age(game.root());
    game.command(&["export", "game.zip"])
        .env("RAYON_NUM_THREADS", "1")
        .env("TZ", "Asia/Tokyo")
        .output()
        .unwrap();
    assert!(std::fs::read(game.path("game.zip")).unwrap() == archive);
}

#[test]
fn past_the_limit_pages_are_packed_and_every_link_has_its_section() {
    let game = Game::with_levels(hub(3));
    assert_eq!(game.json(&["export", "game.zip", "--max-files", "226"])["packed"], false);
    for limit in [225, 20, 3] {
        let report = game.json(&["export", "game.zip", "--max-files", &limit.to_string()]);
        let files = tree(unpack(&game).root());
        assert!(report["packed"] == true && files.len() <= limit && report["files"] == files.len());
        let all: String = files.values().map(|bytes| text(bytes)).collect();
        assert_eq!(all.matches("<section id=").count(), 224);
        let addresses: std::collections::BTreeSet<_> =
            all.split("href=\"").skip(1).filter_map(|rest| rest.split('"').next()?.split_once('#')).collect();
        assert_eq!(addresses.len(), 224);
        assert!(
            addresses.iter().all(|(file, id)| text(&files[*file]).contains(&format!("<section id=\"{id}\"")))
        );
    }
}

#[test]
fn an_export_that_cannot_fit_or_would_lose_a_file_changes_nothing() {
    let game = Game::with_levels(explosion(11));
    game.json(&["export", "game.zip"]);
    game.write("notes.zip", "Mine.");
    let mut backup = zip::ZipWriter::new(std::fs::File::create(game.path("backup.zip")).unwrap());
    backup.add_directory("levels", zip::write::SimpleFileOptions::default()).unwrap();
    backup.finish().unwrap();
    let before = tree(game.root());
    assert_mentions(game.json(&["export", "game.zip", "--max-files", "2"]), "alone are 2 files");
    let refusal = game.json(&["export", "game.zip", "--max-files", "3"]).to_string();
    for (file, why) in [
        ("levels/panel.adv", "does not end in .zip"),
        ("notes.zip", "would be lost"),
        ("backup.zip", "would be lost"),
        ("assets/game.zip", "among the game's assets"),
        ("nowhere/game.zip", "its folder does not exist"),
    ] {
        assert_mentions(game.json(&["export", file]), why);
    }
    assert_same(&tree(game.root()), &before, "after the refusals");
    let enough = refusal.split_once("takes about ").unwrap().1.split(' ').next().unwrap();
    assert_eq!(game.json(&["export", "game.zip", "--max-files", enough])["ok"], true);
    assert_eq!(Game::new(TWO_ROOMS.replace("(yard", "(")).json(&["export", "game.zip"])["ok"], false);
}

#[test]
#[ignore = "needs unzip, chromium and chromedriver"]
fn a_packed_game_plays_to_its_end_without_javascript() {
    let game = Game::sample();
    game.write("intro.html", "<script>document.title = 'Scripts are on'</script>");
    game.json(&["export", "game.zip", "--max-files", "7"]);
    assert!(
        Command::new("unzip")
            .args(["-q", "game.zip", "-d", "out"])
            .current_dir(game.root())
            .status()
            .unwrap()
            .success()
    );
    let browser = Browser::start(&[], json!({ "profile.managed_default_content_settings.javascript": 2 }));
    browser.open(&format!("file://{}", game.path("out/index.html").display()));
    assert_eq!(browser.eval("document.title"), "Overdue");
    let play = "Let the journey begin!|Look in the glovebox|Continue|N|W|Take the crank|E|D|E|Pull down the planks|W|\
                Lay the planks|Continue|N|N|N|N|E|Fit the crank and wind|Continue|E|Look at the bricks|Pull out the third|\
                Continue|W|W|N|N|U|U|Hang the clapper|Continue|D|Ring the bells|Fidget|Old Tom|Patience|Continue|D|S|S|NE|\
                Wipe your feet and go in|N|D|E|Shelve the book here|Continue|W|U|S|Ask how much|Say that it's closing time|\
                Run|S|Get into the boat";
    play.split('|').for_each(|label| browser.click(label));
    let (shown, bookmark) = (browser.eval("document.body.innerText"), browser.eval("location.href"));
    assert!(
        shown.as_str().is_some_and(|shown| shown.contains("You have won") && shown.len() < 500),
        "{shown}"
    );
    browser.send("back", json!({}));
    browser.wait_for("document.body.innerText", "Get into the boat");
    browser.open(bookmark.as_str().unwrap());
    assert_eq!(browser.eval("document.body.innerText"), shown);
}
