//! Edits of a story, and its proof by each engine.

use super::writer::{Palette, Writer};
use super::{findings, story};
use crate::support::{Game, Running, assert_same, tree};

/// A story with a file for each of its chapters.
fn novel() -> Game {
    let includes: String = (0..10).map(|n| format!("INCLUDE {n}.ink\n")).collect();
    let game = story(&format!(
        "{includes}-> part0\n== part10\n-> END\n== function sky\nGrey sky."
    ));
    for n in 0..10 {
        game.write(
            &format!("{n}.ink"),
            format!("== part{n}\nChapter {n}.\n* [On] -> part{}\n", n + 1),
        );
    }
    game.replace("7.ink", "Chapter 7.", "{sky()}");
    game.with_setting("build.format = 'player'")
}

#[test]
fn a_reworded_line_rewrites_only_the_data_of_the_knots_that_tell_it() {
    let game = novel();
    let watching = Running::start(&mut game.command(&["watch", "--json"]));
    watching.report();
    for (file, old, new) in [("3.ink", "Chapter", "Part"), ("story.ink", "Grey", "Blue")] {
        let before = tree(&game.path("site/advgen-data"));
        game.replace(file, old, new);
        watching.report();
        let after = tree(&game.path("site/advgen-data"));
        let added: Vec<&String> = after
            .keys()
            .filter(|name| !before.contains_key(*name))
            .collect();
        assert_eq!(added.len(), 1, "{added:?}");
        assert!(String::from_utf8_lossy(&after[added[0]]).contains(new));
        game.assert_equals_clean_build(new);
    }
}

/// Drops, doubles or rewords one line. The result may have errors.
fn edited(ink: &str, random: &mut fastrand::Rng) -> String {
    let mut lines: Vec<String> = ink.lines().map(str::to_owned).collect();
    let position = random.usize(..lines.len());
    match random.u8(..3) {
        0 => _ = lines.remove(position),
        1 => lines.insert(position, lines[position].clone()),
        _ => lines[position] = lines[position].replacen('w', "word", 1),
    }
    lines.join("\n")
}

#[test]
fn after_any_edits_a_watched_site_equals_a_clean_build() {
    for (seed, palette, format) in [
        (1, Palette::ForPages, "pages"),
        (2, Palette::Whole, "player"),
    ] {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut ink = Writer::story(seed, palette);
        let game = story(&ink).with_setting(&format!("build.format = '{format}'"));
        let watching = Running::start(&mut game.command(&["watch", "--json"]));
        assert_eq!(watching.report()["ok"], true);
        let mut good_builds = 0;
        while good_builds < 4 {
            let next = edited(&ink, &mut random);
            if next == game.read("story.ink") {
                continue;
            }
            game.write("story.ink", &next);
            if watching.report()["ok"] == true {
                assert_same(&game.site(), &game.clean_site(), &next);
                ink = next;
                good_builds += 1;
            }
        }
    }
}

#[test]
fn all_engines_find_the_same_in_stories_with_faults() {
    for seed in 0..4 {
        let game = story(&Writer::story(seed, Palette::Faulty));
        let found_by = |engine| {
            let check = game.json(&["check", "--engine", engine]);
            (check["proved"].clone(), findings(&check))
        };
        let explicit = found_by("explicit");
        assert_eq!(found_by("symbolic"), explicit, "{}", game.read("story.ink"));
        assert_eq!(found_by("backward"), explicit, "{}", game.read("story.ink"));
    }
}
