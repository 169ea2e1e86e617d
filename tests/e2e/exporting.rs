//! `advgen export`.

use std::fs::File;
use std::process::Command;

use serde_json::json;

use crate::support::browser::{Browser, Options};
use crate::support::{Game, TWO_ROOMS, assert_mentions, assert_same, counts, text, tree};
use crate::workloads::{explosion, hub};

fn unpack(game: &Game) -> Game {
    let folder = Game::blank();
    zip::ZipArchive::new(File::open(game.path("game.zip")).unwrap())
        .unwrap()
        .extract(folder.root())
        .unwrap();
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
        [
            site.keys().filter(|path| !path.ends_with('/')).count() as u64,
            archive.len() as u64
        ]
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
    assert_eq!(
        game.json(&["export", "game.zip", "--max-files", "226"])["packed"],
        false
    );
    for limit in [225, 20, 3] {
        let report = game.json(&["export", "game.zip", "--max-files", &limit.to_string()]);
        let files = tree(unpack(&game).root());
        assert!(report["packed"] == true && files.len() <= limit && report["files"] == files.len());
        let all: String = files.values().map(|bytes| text(bytes)).collect();
        assert_eq!(all.matches("<section id=").count(), 224);
        let addresses: std::collections::BTreeSet<_> = all
            .split("href=\"")
            .skip(1)
            .filter_map(|rest| rest.split('"').next()?.split_once('#'))
            .map(|(file, id)| (file.split('?').next().unwrap(), id))
            .collect();
        assert_eq!(addresses.len(), 224);
        assert!(
            addresses
                .iter()
                .all(|(file, id)| text(&files[*file]).contains(&format!("<section id=\"{id}\"")))
        );
    }
}

#[test]
fn an_export_that_cannot_fit_or_would_lose_a_file_changes_nothing() {
    let game = Game::with_levels(explosion(11));
    game.json(&["export", "game.zip"]);
    game.write("notes.zip", "Mine.");
    let mut backup = zip::ZipWriter::new(std::fs::File::create(game.path("backup.zip")).unwrap());
    backup
        .add_directory("levels", zip::write::SimpleFileOptions::default())
        .unwrap();
    backup.finish().unwrap();
    let before = tree(game.root());
    assert_mentions(
        game.json(&["export", "game.zip", "--max-files", "2"]),
        "alone are 2 files",
    );
    let refusal = game
        .json(&["export", "game.zip", "--max-files", "3"])
        .to_string();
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
    let enough = refusal
        .split_once("takes about ")
        .unwrap()
        .1
        .split(' ')
        .next()
        .unwrap();
    assert_eq!(
        game.json(&["export", "game.zip", "--max-files", enough])["ok"],
        true
    );
    assert_eq!(
        Game::new(TWO_ROOMS.replace("(yard", "(")).json(&["export", "game.zip"])["ok"],
        false
    );
}

#[test]
#[ignore = "needs unzip and a browser"]
fn a_packed_game_plays_to_its_end_without_javascript() {
    let game = Game::sample();
    game.write(
        "intro.html",
        "<script>document.title = 'Scripts are on'</script>",
    );
    game.json(&["export", "game.zip", "--max-files", "7"]);
    assert!(
        Command::new("unzip")
            .args(["-q", "game.zip", "-d", "out"])
            .current_dir(game.root())
            .status()
            .unwrap()
            .success()
    );
    let browser = Browser::with(Options {
        lacks_javascript: true,
        ..Options::default()
    });
    browser.open(&format!("file://{}", game.path("out/index.html").display()));
    assert_eq!(browser.eval("document.title"), "Overdue");
    let play = "Let the journey begin!|Look in the glovebox|N|W|Take the crank|E|D|E|Pull down the planks|W|\
                Lay the planks|N|N|N|N|E|Fit the crank and wind|E|Look at the bricks|Pull out the third|\
                W|W|N|N|U|U|Hang the clapper|D|Ring the bells|Fidget|Old Tom|Patience|D|S|S|NE|\
                Wipe your feet and go in|N|D|E|Shelve the book here|W|U|S|Ask how much|Say that it's closing time|\
                Run|S|Get into the boat";
    play.split('|').for_each(|label| browser.click(label));
    let (shown, bookmark) = (
        browser.eval("document.body.innerText"),
        browser.eval("location.href"),
    );
    assert!(
        shown
            .as_str()
            .is_some_and(|shown| shown.contains("You have won") && shown.len() < 500),
        "{shown}"
    );
    browser.send("back", json!({}));
    browser.wait_for("document.body.innerText", "Get into the boat");
    browser.open(bookmark.as_str().unwrap());
    assert_eq!(browser.eval("document.body.innerText"), shown);
}

#[test]
fn what_itch_would_refuse_is_warned_of() {
    let game = Game::new(r#"(hall ("<img src='/fox.png'>"))"#);
    let long = ["a".repeat(120), "b".repeat(120)].join("/");
    game.write(&format!("assets/{long}"), "");
    File::create(game.path("assets/film.bin"))
        .unwrap()
        .set_len(500_000_001)
        .unwrap();
    let report = game.json(&["export", "game.zip"]);
    for words in [
        "at most 500 MB",
        "`film.bin` is 500.00 MB",
        "240 characters",
        "`/fox.png` starts from the server's root",
    ] {
        assert_mentions(&report["diagnostics"], words);
    }
    assert_eq!(report["ok"], true);
}

#[test]
#[cfg(target_os = "linux")]
fn an_export_that_is_killed_leaves_nothing_and_names_alike_but_for_case_are_warned_of() {
    let game = Game::new(TWO_ROOMS);
    ["Fox.png", "fox.png", "film.bin"]
        .iter()
        .for_each(|name| game.write(&format!("assets/{name}"), ""));
    File::create(game.path("assets/film.bin"))
        .unwrap()
        .set_len(1 << 36)
        .unwrap();
    let names = || {
        std::collections::BTreeSet::from_iter(
            game.root().read_dir().unwrap().map(|it| it.unwrap().path()),
        )
    };
    let (before, mut export) = (
        names(),
        game.command(&["export", "game.zip"]).spawn().unwrap(),
    );
    crate::support::eventually("the film is being read", || {
        let open = std::fs::read_dir(format!("/proc/{}/fd", export.id()))
            .unwrap()
            .flatten();
        open.filter_map(|file| file.path().read_link().ok())
            .any(|path| path.ends_with("film.bin"))
    });
    export.kill().and_then(|()| export.wait()).unwrap();
    assert_eq!(names(), before);
    game.write("assets/film.bin", "");
    assert_mentions(
        game.json(&["export", "game.zip"]),
        "`Fox.png` and `fox.png` differ only in letter case",
    );
}

#[test]
#[ignore = "needs a browser"]
fn a_packed_page_keeps_its_markup_and_its_pictures_to_itself_and_leaves_its_frame_still() {
    let game = Game::new(
        r#"(number step 0 9) (yard ("Sun.<p style='height:900px'>") (when (< step 9) ("Pace" (inc step))) ("In" (go cellar)) ("Up" (go loft)))
        (cellar ("It is <i>cold <img src='mouse.svg'></section></main><table>") ("Out" (go yard)))
        (loft ("Dust. <textarea>") ("Down" (go yard)))"#,
    );
    game.write(
        "assets/mouse.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>",
    );
    game.json(&["export", "game.zip", "--max-files", "4"]);
    let (site, browser) = (unpack(&game), Browser::scripted());
    site.write("host.html", "<p style='height:900px'></p><iframe src='index.html' height='300'></iframe><p style='height:3000px'>");
    browser.open(&format!("file://{}", site.path("host.html").display()));
    let inside = |expression: &str| {
        format!("((window, document) => {expression})(frames[0], frames[0].document)")
    };
    browser.eval("scrollTo(0, 800)");
    for (label, words) in [
        ("Let", "Sun."),
        ("Pace", "Sun."),
        ("In", "cold"),
        ("Out", "Sun."),
    ] {
        let old = browser.eval(&inside("window.location.href"));
        browser.eval(&inside(&format!(
            "(window.scrollTo(0, 500), [...document.links].find(it => it.checkVisibility() && it.text.startsWith({label:?})).click())"
        )));
        browser.wait_for(
            &inside(&format!(
                "String(window.location.href != {old} && document.readyState)"
            )),
            "complete",
        );
        let shown = browser.eval(&inside("document.body.innerText"));
        assert!(
            ["Sun.", "cold", "Dust.", "has changed"]
                .iter()
                .all(|it| shown.to_string().matches(it).count() == usize::from(*it == words)),
            "{shown}"
        );
        assert_eq!(
            browser.eval(&format!("[scrollY, {}]", inside("window.scrollY"))),
            json!([800, 0])
        );
        let leaks = inside(
            "document.querySelectorAll('i section, table section').length + [...document.images].filter(it => it.naturalWidth).length",
        );
        assert!(label != "Pace" || browser.eval(&leaks) == 0);
    }
    browser.open(&format!(
        "file://{}#gone",
        site.path("part-0.html").display()
    ));
    browser.wait_for("document.body.innerText", "The game has changed");
}

#[test]
#[ignore = "needs unzip and a browser"]
fn a_packed_page_is_styled_by_its_own_classes_and_by_no_other_pages() {
    let game = Game::new(
        r#"(day ("Sun.") ("Wait" (go night))) (night ("Moon.") (class "dim") ("Sleep" (go dawn)))
           (dawn ("Lark.") ("Rise" (go day)))"#,
    )
    .with_setting("page.head = 'head.html'");
    game.write(
        "head.html",
        "<link rel=stylesheet href=own.css><style>html:has(body.dim) { top: 1px } html:has(.dim) { left: 2px }</style>",
    );
    game.write(
        "assets/own.css",
        "@media all { body.dim { right: 3px } } .dim main { bottom: 4px }",
    );
    game.json(&["export", "game.zip", "--max-files", "4"]);
    let mut unzip = Command::new("unzip");
    unzip
        .args(["-q", "game.zip", "-d", "out"])
        .current_dir(game.root());
    assert!(unzip.status().unwrap().success());
    let browser = Browser::start();
    browser.open(&format!("file://{}", game.path("out/index.html").display()));
    let styles = "[['html', 'top'], ['html', 'left'], ['body', 'right'], ['main', 'bottom']]\
                  .map(([tag, side]) => getComputedStyle(document.querySelector(tag))[side]).join()";
    for (link, wanted) in [
        ("Let the journey begin!", "auto,auto,auto,auto"),
        ("Wait", "1px,2px,3px,4px"),
        ("Sleep", "auto,auto,auto,auto"),
    ] {
        browser.click(link);
        assert_mentions(browser.eval("location.pathname"), "part-0");
        assert_eq!(browser.eval(styles), wanted);
    }
}
