//! The page names and the saved games of a story in Ink. Both rest on names that advgen makes up
//! for the story's choices, counts, calls and temporaries.

use serde::Deserialize;
use serde_json::{Value, json};

use super::fixtures::{RELEASE_5E28E1E, page_name};
use crate::support::{Game, Page};

/// A line of `story-pages.jsonl`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReleasedPage {
    page: String,
    /// The choices that lead to the page, if any do.
    route: Option<Vec<String>>,
}

#[test]
fn every_page_keeps_its_name_and_the_choices_that_lead_to_it() {
    let story = RELEASE_5E28E1E.project("story");
    let first_page = story.play().path;
    let site = story.path("site");
    let released: Vec<ReleasedPage> = RELEASE_5E28E1E.read_json_lines("story-pages.jsonl");
    assert_eq!(released.len(), 33);
    for ReleasedPage { page: name, route } in released {
        assert!(site.join(&name).exists(), "{name} is gone: {route:?}");
        let Some(route) = route else {
            continue;
        };
        let mut page = Page::open(&first_page);
        for choice in &route {
            page = page.click(choice);
        }
        assert_eq!(page_name(&site, &page.path), name, "{route:?}");
    }
}

/// The play in which the release made its saved games. Its last page is the end of the story.
const CHOICES: [&str; 6] = [
    "pick apples",
    "visit the well",
    "drink",
    "go to the press",
    "hand over the apples",
    "go home",
];

/// Each saved game, with the number of `CHOICES` that were made before it.
const SAVES: [(&str, usize); 4] = [("rows", 1), ("well", 2), ("press", 4), ("landing", 5)];

#[test]
fn a_saved_game_plays_on_as_the_play_that_saved_it() {
    let story = RELEASE_5E28E1E.project("story");
    RELEASE_5E28E1E.copy_folder("story-saves", &story.path("saves"));
    let unbroken = story.replies(&CHOICES);
    for (name, choices_made) in SAVES {
        let restored = restore_and_play(&story, name, &CHOICES[choices_made..]);
        let expected = &unbroken[choices_made..];
        assert_eq!(
            offer_in(&restored[0]),
            offer_in(&expected[0]),
            "{name}: {}",
            restored[0]
        );
        assert_eq!(restored[1..], expected[1..], "{name}");
    }
}

#[test]
fn a_saved_game_remembers_a_choice_that_has_no_label() {
    let story = RELEASE_5E28E1E.project("story");
    RELEASE_5E28E1E.copy_folder("story-saves", &story.path("saves"));
    let restored = restore_and_play(&story, "well", &["leave it"]);
    assert_eq!(restored[1]["links"], json!(["Go to the press"]));
}

/// The replies of `play` to the restoring of a saved game, and to each choice after it.
fn restore_and_play(story: &Game, name: &str, choices: &[&str]) -> Vec<Value> {
    let restore = format!("restore {name}");
    let lines = [&[restore.as_str()], choices].concat();
    story.replies(&lines).split_off(1)
}

/// The part of a reply that tells where the player is and what they can choose.
fn offer_in(reply: &Value) -> Value {
    json!({
        "vertex": reply["vertex"],
        "links": reply["links"],
        "diagnostics": reply["diagnostics"],
    })
}
