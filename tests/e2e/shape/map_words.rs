//! What a map says of a game's lines, places and items.

use super::map_page;
use crate::support::{Game, assert_mentions};

const LIGHTHOUSE: &str = "\
VAR has_oil = false
-> jetty
== jetty
* [Fetch the oil]
  ~ has_oil = true
* [Hurry &lt;on&gt;]
* [Row home] -> home
- -> stairs
== stairs
Ninety steps.
{has_oil: -> lamp_room.lit}
-> lamp_room
== lamp_room
{false: A gull looks in.}
* [Wait for dawn] -> END
= lit
* [Trim the wick] -> home
== function tide
{false: High.}
== home
{tide()}
-> END
";

/// The card of the place with a name.
fn card(page: &str, name: &str) -> String {
    let mut cards = page.split("<aside>").skip(1);
    let card = cards.find(|card| card.contains(&format!("</h3><small>{name} · ")));
    card.unwrap().split("</aside>").next().unwrap().to_owned()
}

/// The CSS classes of the box with a name.
fn classes(page: &str, name: &str) -> String {
    let mut boxes = page.split("class=\"spot ").skip(1);
    let found = boxes.find(|it| it.contains(&format!("\"><title>{name}\n")));
    found.unwrap().split('"').next().unwrap().to_owned()
}

#[test]
fn the_lines_of_a_story_are_named_by_their_choices() {
    let game = Game::in_ink(LIGHTHOUSE);
    let page = map_page(&game);
    for part in [
        "jetty → stairs: Fetch the oil / Hurry &lt;on&gt;<",
        "jetty → home: Row home<",
        "stairs → lamp_room: (after “Fetch the oil” or “Hurry &lt;on&gt;”)<",
        "top-level → jetty: (passes on)<",
        ">Fetch the oil +1</text>",
    ] {
        assert_mentions(&page, part);
    }
    let jetty = card(&page, "jetty");
    assert_mentions(&jetty, "<li>Row home → <a href=");
    assert_eq!(jetty.matches("<li>").count(), 3, "{jetty}");
    assert_mentions(
        game.json(&["map", "--format", "dot"])["map"]
            .as_str()
            .unwrap(),
        r#""jetty" -> "home" [label="Row home""#,
    );
}

#[test]
fn the_endings_of_a_story_are_marked_on_their_knots() {
    let game = Game::in_ink(LIGHTHOUSE);
    let page = map_page(&game);
    assert_eq!(classes(&page, "home"), "win");
    assert_eq!(classes(&page, "jetty"), "");

    let page = map_page(&game.with_setting("endings.win = ['home']"));
    assert_eq!(classes(&page, "home"), "win");
    assert_mentions(classes(&page, "lamp_room"), "lose");
}

#[test]
fn a_game_that_names_no_ending_has_its_last_places_marked() {
    let page = map_page(&Game::new(r#"(hall () ("Out" (go yard))) (yard ())"#));
    assert_eq!(classes(&page, "yard"), "end");
    assert_eq!(classes(&page, "hall"), "start");
}

#[test]
fn a_finding_is_on_its_knot_and_none_comes_before_the_chart() {
    let page = map_page(&Game::in_ink(LIGHTHOUSE));
    assert_mentions(classes(&page, "lamp_room"), "flawed");
    assert_mentions(
        card(&page, "lamp_room"),
        "Line 14: this text is never shown",
    );
    // The function's finding does not fall to the stitch before it.
    assert_eq!(classes(&page, "lamp_room.lit"), "");
    assert_mentions(&page, "story.ink, line 19");
    assert!(page.find("class=\"chart\"") < page.find("class=\"findings\""));
    assert_eq!(page.matches("class=\"chart\"").count(), 1);
}

#[test]
fn a_card_lists_only_the_items_of_its_room() {
    let page = map_page(&Game::new(
        r#"(room shed ("A shed.") (exits (E yard)))
           (room yard ("A yard.") (exits (W shed))
             (after (take rake) "It leaves a mark in the grass."))
           (item crate (in shed) (holds in))
           (item trowel (in crate))
           (item rake (in shed))
           (item pail (in yard))"#,
    ));
    let shed = card(&page, "shed");
    assert_mentions(&shed, "Take the trowel");
    assert!(!shed.contains("pail"), "{shed}");
    let yard = card(&page, "yard");
    assert_mentions(&yard, "Take the pail");
    assert_mentions(&yard, "Take the rake");
    assert!(!yard.contains("trowel"), "{yard}");
}
