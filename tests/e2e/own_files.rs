//! Which files a build reads, and that it harms none that is not its own.

use std::fs;

use crate::support::{Game, TWO_ROOMS, assert_mentions, assert_same, counts, tree};

const FOREIGN: [&str; 8] = [
    ".git/HEAD",
    "CNAME",
    "404.html",
    "3f/notes.html",
    "abc123.html",
    "bad.html",
    "01/20241225093000.html",
    "art/theirs.png",
];

#[test]
fn foreign_files_outlive_builds_and_clean_even_without_the_cache() {
    let game = Game::new(TWO_ROOMS);
    FOREIGN
        .iter()
        .for_each(|file| game.write(&format!("site/{file}"), "Theirs."));
    let foreign = game.site();
    for settings in [
        "",
        "build.layout = 'flat'\nbuild.name-length = 3",
        "build.salt = 'new'",
    ] {
        game.write("advgen.toml", settings);
        fs::remove_dir_all(game.path("assets")).ok();
        game.write(&format!("assets/art/{}.png", settings.len()), "Ours.");
        game.build();
        fs::remove_dir_all(game.path(".advgen")).unwrap();
        let mut wanted = game.clean_site();
        wanted.extend(foreign.clone());
        // The manifest also lists the files that only look like pages.
        wanted.insert(".advgen-site".into(), game.read("site/.advgen-site").into());
        assert_same(&game.site(), &wanted, settings);
    }
    assert_eq!(
        counts(&game.json(&["clean"]), ["removed", "files_removed"]),
        [2, 3]
    );
    assert_same(&game.site(), &foreign, "after clean");
}

#[test]
fn clean_leaves_the_project_as_it_was_before_the_build() {
    let game = Game::new(TWO_ROOMS);
    let before = tree(game.root());
    game.build();
    game.json(&["clean"]);
    assert_same(&tree(game.root()), &before, "after clean");
}

#[test]
fn an_output_folder_that_overlaps_the_authors_files_is_refused() {
    let game = Game::new(TWO_ROOMS);
    game.write("web/intro.html", "Hello.");
    for out in [
        ".",
        "..",
        "levels",
        "levels/out",
        "assets",
        "assets/out",
        "new/../levels",
        ".advgen/site",
        "web",
    ] {
        game.write(
            "advgen.toml",
            format!("game.intro = 'web/intro.html'\nbuild.out = '{out}'"),
        );
        let before = tree(game.root());
        assert_eq!(game.error()["code"], "unsafe-output", "{out}");
        assert_eq!(game.json(&["clean"])["ok"], false, "{out}");
        assert_eq!(game.json(&["build", "--out", out])["ok"], false, "{out}");
        assert_same(&tree(game.root()), &before, out);
    }
}

#[test]
fn somebody_elses_file_is_not_written_over() {
    for file in ["site/index.html", "site/advgen.css", "site/404.html"] {
        let game = Game::new(TWO_ROOMS);
        game.write("assets/404.html", "Ours.");
        game.write(file, "Theirs.");
        assert_mentions(game.error(), &format!("{file} was not written by advgen"));
        game.json(&["clean"]);
        assert_eq!(game.site().into_values().collect::<Vec<_>>(), [b"Theirs."]);
        assert_eq!(
            game.json(&["-o", "site", "levels/game.adv"])["ok"],
            file == "site/404.html"
        );
    }
}

#[test]
fn a_damaged_manifest_reaches_nothing_outside_the_site() {
    let game = Game::new(TWO_ROOMS);
    let manifest =
        serde_json::json!({ "files": ["../levels/game.adv", game.path("advgen.toml"), ""] });
    game.write("site/.advgen-site", manifest.to_string());
    game.build();
    game.assert_equals_clean_build("after the manifest");
}

#[test]
fn an_asset_may_not_take_the_name_of_a_generated_file() {
    for name in [
        "index.html",
        "advgen.css",
        ".advgen-site",
        "3f/a09c41d27be855.html",
    ] {
        let game = Game::new(TWO_ROOMS);
        game.write(&format!("assets/{name}"), "Mine.");
        assert_eq!(game.error()["file"], format!("assets/{name}"));
    }
}

#[test]
fn editors_droppings_are_ignored_and_hidden_assets_are_not() {
    let game = Game::new(r#"(hall () (() () "Up" (go attic)))"#);
    game.write("levels/upstairs/ATTIC.ADV", "(attic ())");
    for file in [
        "levels/game.adv~",
        "levels/._game.adv",
        "levels/#game.adv#",
        "levels/.old/game.adv",
        "assets/.DS_Store",
        "assets/.nojekyll",
    ] {
        game.write(file, b"\0\x05\x16 (");
    }
    assert_eq!(counts(&game.build(), ["levels", "states"]), [2, 2]);
    assert!(game.path("site/.nojekyll").exists() && !game.path("site/.DS_Store").exists());
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use crate::support::{ADVGEN, Game, TWO_ROOMS, assert_mentions, text};

    #[test]
    fn links_are_followed_and_a_loop_is_named() {
        let game = Game::new(r#"(hall () (() () "1" (go one)) (() () "2" (go two)))"#);
        game.write("drafts/one.txt", "(one ())");
        game.write("drafts/more/two.adv", "(two ())");
        symlink("../drafts/one.txt", game.path("levels/one.adv")).unwrap();
        symlink("../drafts/more", game.path("levels/more")).unwrap();
        symlink("author@desk.1234", game.path("levels/.#game.adv")).unwrap();
        assert_eq!(game.build()["states"], 3);
        let faults = [
            ("ring", ".", "loop"),
            ("self.adv", "self.adv", "loop"),
            ("lost.adv", "gone", "nothing"),
            ("out", "../site", "output folder"),
        ];
        for (link, target, words) in faults {
            symlink(target, game.path(&format!("levels/{link}"))).unwrap();
            let error = game.error();
            assert_mentions(&error, &format!("levels/{link} "));
            assert_mentions(&error, words);
            fs::remove_file(game.path(&format!("levels/{link}"))).unwrap();
        }
    }

    #[test]
    fn nothing_is_written_or_removed_through_a_link_in_the_site() {
        let game = Game::new(TWO_ROOMS);
        game.write("assets/art/cat.png", "Cat.");
        game.build();
        fs::remove_dir_all(game.path("site/art")).unwrap();
        symlink("../assets/art", game.path("site/art")).unwrap();
        assert_mentions(game.error(), "site/art is a link");
        game.json(&["clean"]);
        assert_eq!(game.read("assets/art/cat.png"), "Cat.");
    }

    #[test]
    fn an_output_folder_is_judged_by_where_its_link_leads() {
        let game = Game::new(TWO_ROOMS);
        symlink("levels", game.path("site")).unwrap();
        assert_mentions(game.error(), "holds the levels");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_disk_is_named_and_the_next_build_recovers() {
        let game = Game::new(TWO_ROOMS);
        game.build();
        game.write("advgen.toml", "game.title = 'New'");
        // Every write to this device fails as one to a full disk does.
        symlink("/dev/full", game.path("site/.advgen-tmp")).unwrap();
        assert_mentions(game.error(), "site/index.html: the disk is full");
        game.build();
        game.assert_equals_clean_build("after the full disk");
    }

    #[test]
    fn a_read_only_folder_is_named_and_the_next_build_recovers() {
        let game = Game::new(TWO_ROOMS);
        fs::create_dir(game.path("site")).unwrap();
        let mut build = Command::new(ADVGEN);
        // Root may write anywhere, so it builds as nobody, with a program that nobody can reach.
        let tools = Game::blank();
        if game.root().metadata().unwrap().uid() == 0 {
            fs::copy(ADVGEN, tools.path("advgen")).unwrap();
            [game.root(), &game.path("site"), tools.root()]
                .iter()
                .for_each(|path| chown(path, Some(65534), None).unwrap());
            build = Command::new(tools.path("advgen"));
            build.uid(65534);
        }
        build.arg("build");
        let mut build_with_mode = |mode| {
            fs::set_permissions(game.path("site"), Permissions::from_mode(mode)).unwrap();
            // A process that another test is starting may hold the fresh copy open for a moment.
            let mut attempts = std::iter::repeat_with(|| build.current_dir(game.root()).output());
            attempts.find(|run| !matches!(run, Err(error) if error.kind() == std::io::ErrorKind::ExecutableFileBusy)).unwrap().unwrap()
        };
        assert_mentions(
            text(&build_with_mode(0o555).stderr),
            "site/.advgen-site: permission denied",
        );
        assert!(build_with_mode(0o755).status.success());
        game.assert_equals_clean_build("after the read-only folder");
    }
}
