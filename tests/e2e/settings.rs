//! `advgen.toml`.

use serde_json::json;

use crate::support::{Game, Page, TWO_ROOMS, assert_mentions, assert_same};

#[test]
fn every_setting_has_its_effect() {
    let game = Game::blank();
    game.write(
        "story/one.adv",
        TWO_ROOMS.replace("(go yard)", r#"(go yard "Oof.")"#),
    );
    ["intro", "top", "foot"]
        .iter()
        .for_each(|name| game.write(&format!("{name}.html"), format!("<p>The {name}.</p>")));
    game.write("art/own.css", "p {}");
    game.write(
        "advgen.toml",
        r#"game = { title = "Haus", levels = "story", intro = "intro.html" }
           endings = { win = ["yard"], lose = [] }
           build = { out = "www/game", assets = "art", layout = "flat", name-length = 6 }
           [page]
           language = "de"
           stylesheet = "own.css"
           prologue = "top.html"
           epilogue = "foot.html"
           begin-text = "Los"
           continue-text = "Weiter"
           restart-text = "Nochmal"
           [deploy.production]
           to = "../public""#,
    );
    game.build();
    let index = Page::open(&game.path("www/game/index.html"));
    let end = index.click("Los").click("Out").click("Weiter");
    assert!(index.says("The intro.") && !end.says("The intro."));
    for part in [
        "lang=\"de\"",
        "<title>Yard · Haus<",
        "href=\"own.css\"",
        "The top.",
        "The foot.",
        ">Nochmal<",
    ] {
        assert_mentions(&end.html, part);
    }
    assert_eq!(end.path.file_name().unwrap().len(), "123456.html".len());
    assert!(game.path("www/game/own.css").exists() && !game.path("www/game/advgen.css").exists());
}

#[test]
fn each_mistake_is_reported_on_its_line() {
    let cases = [
        ("[game]\ntitel = 'x'", 2, "did you mean `title`"),
        ("\n[biuld]", 2, "did you mean `build`"),
        ("title = 'x'", 1, "belongs under [game]"),
        ("game = 'x'", 1, "heading: [game]"),
        (
            "[deploy.live]\nkeep_retired = true",
            2,
            "did you mean `keep-retired`",
        ),
        ("[build]\nprune = 'no'", 2, "true or false"),
        ("[build]\nlayout = 'deep'", 2, "sharded"),
        ("[build]\nname-length = 2", 2, "from 3 to 32"),
        ("[build]\nmax-pages = -1", 2, "whole number"),
        ("[build]\nassets = 'pictures'", 2, "no folder `pictures`"),
        ("[game]\ntitle\u{a0}= 'x'", 2, "special space"),
        ("[build]\nmax-pages = 5,000", 2, "5_000"),
        ("[game]\n[game]", 2, "twice"),
        ("[game]\nlevels = '.'", 2, "inside the levels"),
        ("[game]\ntitle = “x”", 2, "straight quotes"),
        ("[game]\ntitle = 'x'\nTitle = 'y'", 3, "twice"),
        ("[game]\nstart = 'hal'", 2, "did you mean `hall`"),
        (
            "[game]\nintro = 'gone.html'",
            2,
            "gone.html: it does not exist",
        ),
        (
            "[endings]\nwin = [\n'yard',\n'yarn']",
            4,
            "did you mean `yard`",
        ),
    ];
    for (settings, line, words) in cases {
        let game = Game::new(TWO_ROOMS);
        game.write("advgen.toml", settings);
        let error = game.error();
        assert_eq!(
            json!([error["file"], error["line"]]),
            json!(["advgen.toml", line]),
            "{error}"
        );
        assert_mentions(error, words);
    }
}

#[test]
fn all_mistakes_come_in_one_run() {
    let game = Game::new(TWO_ROOMS);
    game.write(
        "advgen.toml",
        "[game]\ntitle = 3\nstrat = 'hall'\n[page]\nlang = 'en'",
    );
    assert_eq!(
        game.errors()
            .iter()
            .map(|error| error["line"].as_u64().unwrap())
            .collect::<Vec<_>>(),
        [2, 3, 5]
    );
}

#[test]
fn the_way_the_settings_are_saved_makes_no_difference() {
    let site = |file: &str, settings: &str, intro: &str| {
        let game = Game::blank();
        game.write("levels/game.adv", TWO_ROOMS);
        game.write(file, settings);
        game.write("text/intro.html", intro);
        game.clean_site()
    };
    let wanted = site(
        "advgen.toml",
        "[game]\ntitle = 'Été'\nintro = 'text/intro.html'\n[build]\nlayout = 'flat'\n",
        "A\nB\n",
    );
    let settings = "\u{feff}[Game]\r\n\r\nTITLE = 'Été'\r\nintro = 'text\\intro.html'\r\n[build]\r\nlayout = 'Flat'";
    assert_same(
        &site("Advgen.TOML", settings, "\u{feff}A\r\nB"),
        &wanted,
        "as saved on Windows",
    );
}

#[test]
fn a_stylesheet_named_by_its_place_among_the_assets_gets_its_address() {
    let game = Game::new(TWO_ROOMS);
    game.write("assets/my.css", "");
    game.write("advgen.toml", "page.stylesheet = 'assets/my.css'");
    assert_mentions(game.error(), "write `my.css`");
}

#[test]
fn a_tilde_is_the_home_folder() {
    let (game, home) = (Game::new(TWO_ROOMS), Game::blank());
    game.write("advgen.toml", "build.out = '~/www'");
    game.command(&["build"])
        .env("HOME", home.root())
        .env("USERPROFILE", home.root())
        .output()
        .unwrap();
    assert!(home.path("www/index.html").exists());
}

#[test]
fn pruning_never_forgets_what_is_kept() {
    let game = Game::new(
        r#"(lane () ("Save" (add saved) (go road)) ("Walk" (go road))) (road () ("On" (go end))) (end ())"#,
    );
    assert_eq!(game.build()["pages"], 4);
    game.write("advgen.toml", "build.keep = ['Saved']");
    assert_eq!(game.build()["pages"], 5);
    for engine in ["explicit", "symbolic"] {
        let check = game.json(&["check", "--engine", engine]);
        assert!(
            check["states"] == 5 && check["diagnostics"] == serde_json::json!([]),
            "{check}"
        );
    }
    game.write("advgen.toml", "build.keep = ['savde']");
    assert_eq!(
        game.build()["diagnostics"][0]["hints"][0],
        "did you mean `saved`?"
    );
    game.assert_equals_clean_build("once nothing is kept");
}
