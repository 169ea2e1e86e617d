//! Random games show the same in the player as in pages, at every step.

use fastrand::Rng;
use serde_json::json;

use crate::support::browser::Browser;
use crate::support::random_games::{random_games, scenes_game};
use crate::support::{Game, assert_mentions};

/// Gives all the pages that it compared.
fn walk(browser: &Browser, game: &Game, seed: u64, steps: usize) -> Vec<String> {
    let settings = game.read("advgen.toml");
    game.write(
        "advgen.toml",
        format!("build.layout = 'flat'\nbuild.max-pages = 20_000\n{settings}"),
    );
    let report = game.json(&["build", "--out", "pages"]);
    if report["diagnostics"][0]["code"] == "too-many-pages" {
        return Vec::new();
    }
    assert_eq!(report["ok"], true, "seed {seed}: {report}");
    game.build_with(&["--out", "player", "--format", "player"]);
    game.write("both.html", "<!DOCTYPE html>");
    browser.open(&format!("file://{}", game.path("both.html").display()));
    let mut rng = Rng::with_seed(seed);
    let choices = Vec::from_iter((0..steps).map(|_| rng.u16(..)));
    let result = browser.call(include_str!("side_by_side.js"), json!([".", choices]));
    assert_eq!(result["player"], result["pages"], "seed {seed}");
    serde_json::from_value(result["seen"].clone())
        .unwrap_or_else(|_| panic!("seed {seed}: {result}"))
}

#[test]
#[ignore = "needs a browser"]
fn random_games_show_the_same_in_both_formats() {
    let (browser, mut seen) = (Browser::scripted(), Vec::new());
    for seed in 0..std::env::var("ADVGEN_RANDOM_GAMES").map_or(5, |count| count.parse().unwrap()) {
        seen.extend(
            random_games(seed)
                .iter()
                .flat_map(|game| walk(&browser, game, seed, 30)),
        );
    }
    seen.extend((5..20).flat_map(|seed| walk(&browser, &scenes_game(seed), seed, 30)));
    assert!(seen.len() > 600, "only {} pages were compared", seen.len());
    let all = seen.concat();
    for mark in [
        "class=\"message",
        "class=\"items",
        "class=\"compass",
        "class=\"choices",
        "class=\"status",
        "\ndim\n",
        "<figure",
        "an ace",
        "…</a>",
    ] {
        assert!(all.contains(mark), "no page had {mark}");
    }
}

#[test]
#[ignore = "needs a browser"]
fn the_examples_show_the_same_in_both_formats() {
    let browser = Browser::scripted();
    for name in [
        "..",
        "blocky-river",
        "cloak-of-darkness",
        "skerry-light",
        "endless-cave",
        "lost-property",
    ] {
        let game = Game::example(name);
        assert_mentions(walk(&browser, &game, 1, 60).concat(), "<h1>");
    }
}

#[test]
#[ignore = "needs a browser"]
fn each_language_and_the_staples_of_a_world_show_the_same_in_both_formats() {
    let browser = Browser::scripted();
    let joins = crate::typography::JOINS
        .map(|(tag, forms, _)| (tag, format!("(here () {forms} (exits (W here)))"), 3));
    let worlds = [crate::world_staples::CAVE, crate::world_staples::BUTLER]
        .map(|level| ("de", level.to_owned(), 40));
    for (tag, level, steps) in joins.into_iter().chain(worlds) {
        assert_mentions(
            walk(&browser, &Game::in_language(tag, &level), 1, steps).concat(),
            "<h1>",
        );
    }
}
