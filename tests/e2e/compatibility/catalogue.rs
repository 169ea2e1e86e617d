//! An author's own catalogue, which a release wrote out whole and the author then reworded.

use serde_json::json;

use super::fixtures::RELEASE_5E28E1E;
use crate::support::{Game, assert_mentions};

fn game_with_catalogue() -> Game {
    let game = RELEASE_5E28E1E.project("game");
    RELEASE_5E28E1E.copy_folder("languages", &game.path("languages"));
    game
}

#[test]
fn every_key_and_slot_of_the_catalogue_is_still_accepted() {
    assert_eq!(game_with_catalogue().build()["diagnostics"], json!([]));
}

#[test]
fn the_authors_words_reach_the_pages() {
    let game = game_with_catalogue();
    let message = game.play().click("Take the sack");
    assert_mentions(game.read("site/index.html"), "Up the hill!");
    assert_eq!(message.message(), Some("You shoulder the sack."));
    assert_eq!(message.labels(), ["Carry on"]);
}

#[test]
fn play_understands_the_authors_verb() {
    game_with_catalogue().assert_transcript("hoist sack | You shoulder the sack.");
}
