//! Pruning, and games that are too large.

use crate::support::{Game, assert_mentions, counts};
use crate::workloads::{campaign, caverns, explosion, hub, keys, scenery, souvenirs};

#[test]
fn properties_are_forgotten_once_nothing_can_read_them() {
    let game = Game::with_levels(souvenirs(20));
    assert_eq!(game.build_with(&["--dry-run"])["states"], 20 * 9 * 16 + 1);
    game.write("advgen.toml", "[build]\nprune = false\nmax-pages = 10_000");
    assert_mentions(game.error(), "pruning is off");
}

#[test]
fn a_decoy_property_lasts_for_one_page() {
    let game = Game::new(
        r#"(quiz () (() () "A" (add/go junk-a wrong)) (() () "B" (add/go junk-b wrong)))
           (wrong () (() () "Again" (go quiz)))"#,
    );
    let quiz = game.play();
    assert_ne!(quiz.click("A").path, quiz.click("B").path);
    assert_eq!(quiz.click("A").onward().path, quiz.path);
}

#[test]
fn the_benchmarks_campaign_has_its_stated_size() {
    assert_eq!(
        Game::with_levels(campaign(1)).build_with(&["--dry-run"])["pages"],
        51_201
    );
}

#[test]
fn a_refusal_names_the_level_and_the_properties_that_multiply_it() {
    let game = Game::with_levels(explosion(40));
    game.write(
        "levels/door.adv",
        r#"(door () (() () "In" (add/go pass panel)))"#,
    );
    game.replace(
        "levels/panel.adv",
        "\")",
        "\") ((pass) () \"Out\" (go door))",
    );
    game.write("advgen.toml", "build.max-pages = 20_000");
    let error = game.error();
    assert_eq!(
        (&error["code"], &error["file"]),
        (&"too-many-pages".into(), &"levels/panel.adv".into())
    );
    [
        "20,000",
        "`fuse-",
        "34 more",
        r#"format = \"player\""#,
        "max-pages",
    ]
    .into_iter()
    .for_each(|words| assert_mentions(&error, words));
    assert!(!error.to_string().contains("`pass`") && !game.path("site").exists());
}

#[test]
fn the_limit_counts_all_levels_and_messages_and_holds_for_a_cached_game() {
    for (levels, states) in [(hub(2), 76), (souvenirs(2), 289)] {
        let game = Game::with_levels(levels.clone());
        let limit = |pages: u64| game.write("advgen.toml", format!("build.max-pages = {pages}"));
        limit(states);
        assert_eq!(counts(&game.build(), ["pages"]), [states]);
        let before = game.site();
        limit(states - 1);
        assert_eq!(game.error()["code"], "too-many-pages");
        limit(states);
        game.replace(
            &format!("levels/{}", levels[1].0),
            ":1))",
            ":1 \"Mind the step.\"))",
        );
        assert_mentions(game.error(), "message");
        assert!(game.site() == before);
    }
}

#[test]
fn the_worlds_of_the_benchmarks_have_the_sizes_that_their_rows_assume() {
    let count =
        |levels, key: &str| Game::with_levels(levels).build_with(&["--dry-run"])[key].as_u64();
    assert_eq!(count(keys(20), "pages"), Some(6 * 20 + 1));
    assert_eq!(count(scenery(20), "pages"), Some(2 * 20 + 1));
    // Each item has three places. The first may be lit in any of them, and the second may also be worn.
    assert_eq!(count(caverns(2), "states"), Some(160 * (3 * 2) * (3 + 1)));
}
