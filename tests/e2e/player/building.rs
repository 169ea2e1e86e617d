//! The player's files, and the commands that write and send them.

use serde_json::json;

use super::{PLAYER, house};
use crate::support::{
    Diagnostics, Game, Running, age, assert_mentions, assert_same, counts, touched, tree,
};
use crate::workloads::{campaign, explosion};

const CHANGES: [&str; 4] = ["written", "removed", "files_written", "files_removed"];

#[test]
fn a_game_that_is_too_large_for_pages_builds_without_exploring() {
    let game = Game::with_levels(explosion(40));
    let report = game.build_with(&["--format", "Player"]);
    assert_eq!(
        (
            counts(&report, ["levels_explored", "pages"]),
            &report["format"]
        ),
        ([0, 0], &json!("player"))
    );
    let files = Vec::from_iter(
        game.site()
            .into_keys()
            .filter(|path| !path.starts_with("advgen-data/")),
    );
    assert_eq!(
        files,
        [
            ".advgen-site",
            "advgen-player.js",
            "advgen.css",
            "index.html"
        ]
    );
}

#[test]
fn an_edit_rewrites_only_its_level_and_the_list_of_levels() {
    let game = Game::with_levels(campaign(3));
    game.write("advgen.toml", PLAYER);
    game.build();
    for (old, new) in [
        ("This is deck-2:7.", "A new sentence."),
        ("(deck-2:8\n", "(deck-2:8 ; A comment.\n"),
    ] {
        age(&game.path("site"));
        game.replace("levels/deck-2.adv", old, new);
        let report = game.build_with(&["--explain"]);
        let is_change = !new.contains("comment");
        assert_eq!(
            counts(&report, CHANGES),
            if is_change { [0, 0, 2, 1] } else { [0; 4] }
        );
        assert_eq!(
            touched(&game.path("site")).len(),
            if is_change { 3 } else { 0 }
        );
        assert_mentions(&report["explanation"][0], "deck-1.adv: up to date");
        assert_mentions(
            &report["explanation"][1],
            if is_change {
                "written as advgen-data/"
            } else {
                "up to date"
            },
        );
        game.assert_equals_clean_build(new);
    }
}

#[test]
fn a_change_of_format_removes_the_files_of_the_other_and_nothing_else() {
    for layout in ["sharded", "flat"] {
        let game = house();
        game.write("assets/bell.ogg", "Ding.");
        let foreign = ["CNAME", "advgen-data/notes.txt", "3f/notes.html"];
        foreign
            .iter()
            .for_each(|file| game.write(&format!("site/{file}"), "Theirs."));
        let theirs = game.site();
        for format in ["pages", "player", "pages", "player"] {
            game.write(
                "advgen.toml",
                format!("[build]\nformat = {format:?}\nlayout = {layout:?}"),
            );
            let before = game.site();
            let dry = game.build_with(&["--dry-run"]);
            assert_same(&game.site(), &before, "a dry run");
            assert_eq!(counts(&game.build(), CHANGES), counts(&dry, CHANGES));
            assert_same(
                &game.site(),
                &game
                    .clean_site()
                    .into_iter()
                    .chain(theirs.clone())
                    .collect(),
                format,
            );
        }
        game.json(&["clean"]);
        assert_same(&game.site(), &theirs, "after cleaning");
    }
}

#[test]
fn what_is_wrong_before_exploring_is_reported() {
    let game = house();
    game.replace("levels/2-outside.adv", "(go road)", "(go raod)");
    let mut diagnostics = Diagnostics::of(&game, &["build"]);
    let before = game.site();
    game.write("assets/Advgen-Data/mine.js", "");
    diagnostics.record(&game, &["build"]);
    game.replace("advgen.toml", "player", "javascript");
    diagnostics.record(&game, &["build"]);
    assert_same(&game.site(), &before, "after errors");
    insta::assert_snapshot!(diagnostics);
}

#[test]
fn titles_and_labels_stay_text() {
    let game = house();
    game.write(
        "advgen.toml",
        game.read("advgen.toml") + "[page]\ncontinue-text = '</template><b>'",
    );
    game.build();
    let page = game.read("site/index.html");
    assert!(!page.contains("<House>") && !page.contains("<b>"), "{page}");
    insta::assert_snapshot!(
        page.split("advgen-player.js?")
            .enumerate()
            .map(|(at, part)| &part[32 * at..])
            .collect::<String>()
    );
}

#[test]
fn an_export_holds_the_site_and_is_the_same_each_time() {
    let game = house();
    game.write("assets/bell.ogg", "Ding.");
    let report = game.json(&["export", "game.zip"]);
    assert_eq!(
        (counts(&report, ["files"]), &report["format"]),
        ([8], &json!("player"))
    );
    let first = std::fs::read(game.path("game.zip")).unwrap();
    game.json(&["export", "game.zip"]);
    assert!(first == std::fs::read(game.path("game.zip")).unwrap());
    zip::ZipArchive::new(std::io::Cursor::new(first))
        .unwrap()
        .extract(game.path("unzipped"))
        .unwrap();
    game.build();
    let mut site = game.site();
    site.remove(".advgen-site");
    assert_same(&tree(&game.path("unzipped")), &site, "the export");
    assert_eq!(
        game.json(&["export", "game.zip", "--max-files", "7"])["diagnostics"][0]["code"],
        "too-many-files"
    );
    assert_eq!(
        game.json(&["export", "game.zip", "--format", "pages"])["format"],
        "pages"
    );
}

#[test]
fn a_watcher_keeps_the_player_up_to_date() {
    let game = house();
    game.write("advgen.toml", "");
    let watcher = Running::start(&mut game.command(&["watch", "--json", "--format", "player"]));
    assert_eq!(watcher.report()["format"], "player");
    game.replace("levels/2-outside.adv", "A yard.", "A muddy yard.");
    assert_eq!(counts(&watcher.report(), CHANGES), [0, 0, 2, 1]);
}

#[test]
#[ignore = "needs rsync"]
fn a_deploy_sends_only_changed_levels_and_removes_the_other_format() {
    let game = house();
    game.write(
        "advgen.toml",
        game.read("advgen.toml") + "[deploy.web]\nto = 'www'",
    );
    game.write("www/CNAME", "Theirs.");
    let deploy = |flags: &[&str]| {
        let (report, mut found) = (
            game.json(&[&["deploy"], flags].concat()),
            tree(&game.path("www")),
        );
        assert!(
            found
                .remove("CNAME")
                .and(found.remove(".advgen-deploy"))
                .is_some(),
            "{report}"
        );
        assert_same(&found, &game.site(), &format!("{flags:?}"));
        counts(&report, ["uploaded", "removed"])
    };
    deploy(&["--format", "pages"]);
    assert_eq!(deploy(&[])[0], 6);
    game.replace("levels/2-outside.adv", "A yard.", "A muddy yard.");
    assert_eq!(deploy(&[]), [2, 1]);
    assert_eq!(deploy(&["--full"]), [0, 0]);
    assert_eq!(deploy(&["--format", "pages", "--full"])[1], 5);
    deploy(&["--full"]);
}
