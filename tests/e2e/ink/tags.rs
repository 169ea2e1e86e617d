//! Tags, and how a story looks.

use serde_json::json;

use super::{findings, story};
use crate::support::browser::Browser;
use crate::support::{Game, Page, assert_mentions, text};

const COVE: &str = "# title: Low <Tide>\n# author: A. Writer\n# theme: dark\n\
    The cove. # IMAGE: art/cove.svg # BACKGROUND: sky.png # AUDIOLOOP: surf.wav # CLASS: calm # mood: \"still\"\n\
    * [Dive # UNCLICKABLE] Pearls. -> END\n\
    * [Wade # CLASS: wet]\nCold.\n# CLEAR\n# AUDIO: gull.wav\nSand. # LINKOPEN: https:\\/\\/example.org\\/a\n\
    * * [Again] # RESTART\n-> END\n* * [Rest] -> END\n";

fn cove() -> Game {
    let game = story(COVE);
    game.write(
        "art/cove.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>",
    );
    for file in ["sky.png", "surf.wav", "assets/gull.wav", "unused.png"] {
        game.write(file, "");
    }
    game
}

fn follow(page: &Page, label: &str) -> Page {
    let (_, path) = page
        .links()
        .into_iter()
        .find(|(own, _)| *own == label)
        .unwrap();
    Page::open(&path)
}

#[test]
fn pages_honour_the_tags_of_inkys_export() {
    let game = cove();
    let first = game.play();
    assert_mentions(
        game.read("site/index.html"),
        "<h1>Low &lt;Tide&gt;</h1>\n<p class=\"byline\">A. Writer</p>",
    );
    for html in [
        "<title>Low &lt;Tide&gt;</title>",
        "<body class=\"story dark\">",
        "<img src=\"../art/cove.svg\" alt=\"\">",
        "background-image:url(../sky.png)",
        "<audio src=\"../surf.wav\" controls autoplay loop>",
        "<p class=\"calm\" ",
        " data-mood=\"&quot;still&quot;\"",
        "<li class=\"unclickable\">Dive </li>\n<li class=\"wet\"",
    ] {
        assert_mentions(&first.html, html);
    }
    assert_eq!(first.labels(), ["Wade"]);
    assert!(!first.html.contains("class=\"message\""));
    let second = follow(&first, "Wade");
    assert_mentions(&second.html, "<p hidden>Cold.");
    assert_mentions(
        &second.html,
        "<a href=\"https://example.org/a\" target=\"_blank\" rel=\"noopener\">",
    );
    let site = game.site();
    assert!(
        ["art/cove.svg", "sky.png", "surf.wav", "gull.wav"]
            .iter()
            .all(|file| site.contains_key(*file))
    );
    assert!(!site.contains_key("unused.png"));
    assert_eq!(findings(&game.json(&["check"])), [""; 0]);
}

#[test]
fn play_lists_the_tags_of_each_turn_and_of_each_choice() {
    let replies = cove().replies(&["1"]);
    assert_eq!(replies[0]["link_tags"], json!([["CLASS: wet"]]));
    assert_eq!(
        replies[1]["tags"],
        json!([
            "CLEAR",
            "AUDIO: gull.wav",
            "LINKOPEN: https://example.org/a"
        ])
    );
}

#[test]
fn a_tag_publishes_only_pictures_and_sounds_from_the_storys_folder() {
    let game = Game::blank();
    game.write("advgen.toml", "game.ink = 'ink/story.ink'");
    game.write(
        "ink/story.ink",
        "VAR who = \"ann\"\nHi. # IMAGE: notes.txt # IMAGE: ../outside.png # IMAGE: .git/a.png # IMAGE: lost.png\n\
         # IMAGE: faces/{who}.png # IMAGE: MAP.png",
    );
    for file in [
        "notes.txt",
        "../outside.png",
        ".git/a.png",
        "faces/ann.png",
        "faces/zed.png",
        "map.png",
    ] {
        game.write(&format!("ink/{file}"), "");
    }
    let warnings = findings(&game.build());
    let published: Vec<String> = game
        .site()
        .into_keys()
        .filter(|path| path.contains(".png") || path.contains(".txt"))
        .collect();
    assert_eq!(published, ["MAP.png", "faces/ann.png"]);
    assert!(
        warnings.contains(&"missing-asset 2 there is no asset named `lost.png`".to_owned()),
        "{warnings:?}"
    );
}

#[test]
fn turns_that_differ_only_in_their_tags_have_pages_of_their_own() {
    let game = story("* [Smile] Hello. # glad\n* [Frown] Hello. # cross\n- -> END");
    let first = game.play();
    assert_mentions(follow(&first, "Smile").html, "data-glad");
    assert_mentions(follow(&first, "Frown").html, "data-cross");
    game.replace("story.ink", "# glad", "# cross");
    game.build();
    game.assert_equals_clean_build("after the tags came to be alike");
}

#[test]
fn only_real_ends_say_so_and_every_page_has_a_title() {
    let game = story("-> finale\n== finale\nAlmost.\n* [On] Over. -> END\n* [Off] Lost.")
        .with_setting("endings.win = ['finale']");
    let first = game.play();
    for (page, has_ended) in [
        (follow(&first, "On"), true),
        (follow(&first, "Off"), false),
        (first, false),
    ] {
        assert_eq!(page.html.contains("The end"), has_ended, "{}", page.html);
        assert_eq!(page.html.contains("ending win"), has_ended, "{}", page.html);
    }
    let mut pages = game
        .site()
        .into_iter()
        .filter(|(path, _)| path.ends_with(".html"));
    assert!(pages.all(|(_, page)| text(&page).contains("<title>story</title>")));
}

#[test]
fn init_leaves_the_title_to_the_storys_tag() {
    let game = Game::blank();
    game.write("draft 3.ink", "# title: Night Bus\nRain.");
    game.json(&["init"]);
    assert_mentions(game.play().html, "<title>Night Bus</title>");
}

#[test]
#[ignore = "needs a browser"]
fn the_player_keeps_the_background_and_the_loop_until_the_story_restarts() {
    let game = cove().with_setting("build.format = 'player'");
    game.build();
    let browser = Browser::start();
    browser.open(&format!(
        "file://{}",
        game.path("site/index.html").display()
    ));
    let shown = "document.querySelector('main').innerText";
    browser.click("Let the journey begin!");
    browser.wait_for(shown, "The cove.");
    browser.wait_for("String(document.images[0].naturalWidth)", "9");
    assert_eq!(
        browser.eval("document.querySelector('p.calm').dataset.mood"),
        "\"still\""
    );
    assert_eq!(
        browser.eval("document.querySelector('.unclickable').innerText"),
        "Dive"
    );
    browser.click("Wade");
    browser.wait_for(shown, "Sand.");
    assert!(!browser.eval(shown).as_str().unwrap().contains("Cold."));
    assert_eq!(
        browser.eval("document.querySelectorAll('.backdrop, audio[loop]').length"),
        2
    );
    browser.click("Again");
    browser.wait_for(shown, "The cove.");
    browser.click("Wade");
    browser.wait_for(shown, "Sand.");
    browser.click("Rest");
    browser.wait_for("document.querySelector('main').textContent", "The end");
}
