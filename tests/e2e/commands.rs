//! The command line around the build.

use std::fs;

use crate::support::{Game, Page, TWO_ROOMS, assert_mentions, text};

#[test]
fn init_makes_a_game_that_builds_and_can_be_won() {
    let folder = Game::blank();
    folder.json(&["init", "my game"]);
    folder.build_with(&["-C", "my game"]);
    let start = Page::open(&folder.path("my game/site/index.html")).onward();
    assert_eq!(
        start
            .click("D")
            .click("Take the key")
            .click("U")
            .click("Unlock the garden door")
            .heading(),
        "Garden"
    );
}

#[test]
fn init_writes_over_nothing() {
    let folder = Game::blank();
    folder.write("levels/mine.adv", TWO_ROOMS);
    folder.write(".gitignore", "mine");
    assert_eq!(
        folder.json(&["init"])["files"],
        serde_json::json!(["advgen.toml"])
    );
    assert_eq!(
        (folder.play().heading(), folder.read(".gitignore").as_str()),
        ("Hall", "mine")
    );
    assert_mentions(folder.json(&["init"]), "a project already");
    for inside in ["levels", "assets/new"] {
        assert_mentions(folder.json(&["init", inside]), "part of another game");
    }
    assert_eq!(folder.json(&["init", "sequel"])["ok"], true);
}

#[test]
fn commands_work_from_any_folder_of_a_project() {
    let game = Game::new(TWO_ROOMS);
    fs::create_dir(game.path("notes")).unwrap();
    assert!(
        game.command(&["build"])
            .current_dir(game.path("levels"))
            .output()
            .unwrap()
            .status
            .success()
    );
    game.json(&["-C", "notes", "build", "--out", "preview"]);
    assert_eq!(
        game.read("site/index.html"),
        game.read("notes/preview/index.html")
    );
    assert_mentions(Game::blank().error(), "advgen init");
    assert_mentions(
        game.json(&["-C", "nowhere", "build"]),
        "nowhere: it does not exist",
    );
}

#[test]
fn off_a_terminal_a_build_prints_one_line_and_no_bars() {
    let output = Game::new(TWO_ROOMS).run(&["build"]);
    assert_eq!(
        (
            text(&output.stdout).lines().count(),
            text(&output.stderr).as_str()
        ),
        (1, "")
    );
    assert_mentions(text(&output.stdout), "2 pages and 2 other files written");
}

#[test]
#[ignore = "needs util-linux's script"]
fn on_a_terminal_a_build_shows_bars() {
    let game = Game::with_levels(crate::workloads::campaign(1));
    let mut script = std::process::Command::new("script");
    script.args([
        "-qec",
        "stty cols 120 rows 24; \"$ADVGEN\" build --dry-run",
        "/dev/null",
    ]);
    let output = script
        .current_dir(game.root())
        .env("ADVGEN", crate::support::ADVGEN)
        .env("TERM", "xterm")
        .output()
        .unwrap();
    for part in [
        "Exploring",
        " states, ",
        "Writing [",
        "of 51,201 pages",
        "/s, ",
        " left",
    ] {
        assert_mentions(text(&output.stdout), part);
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let game = Game::new(TWO_ROOMS);
    let cases: [(&[&str], &str); 4] = [
        (&["build", "--fast"], "--fast"),
        (&["biuld"], "did you mean `build`"),
        (&["-r", "build"], "classic options"),
        (&["-H", "0"], "1..=32"),
    ];
    for (args, words) in cases {
        let output = game.run(args);
        assert_eq!(output.status.code(), Some(2), "{args:?}");
        assert_mentions(text(&output.stderr), words);
    }
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert_mentions(
            text(&Game::blank().run(&["completions", shell]).stdout),
            "no-prune",
        );
    }
}
