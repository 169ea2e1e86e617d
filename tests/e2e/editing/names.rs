//! Finding names, completing them, and what a hover tells of them.

use serde_json::{Value, json};

use super::{ISLE, QUAY, STORY, editing, ferry, inn};
use crate::support::editor::Editor;
use crate::support::{Game, assert_mentions};

#[track_caller]
fn cited(editor: &mut Editor, method: &str, file: &str, place: &str) -> Vec<String> {
    let params = json!({ "context": { "includeDeclaration": true } });
    let locations = editor.ask(method, file, place, params).unwrap();
    locations
        .as_array()
        .unwrap()
        .iter()
        .map(|it| editor.cite(it))
        .collect()
}

fn each(list: &Value, key: &str) -> Vec<String> {
    let entries = list.as_array().unwrap().iter();
    entries
        .map(|it| it[key].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_vertex_and_a_property_of_one_name_are_told_apart() {
    let game = ferry();
    let mut editor = editing(&game, ISLE);
    assert_eq!(
        cited(&mut editor, "definition", ISLE, "(go la^mp)"),
        [format!("{ISLE}:4 lamp")]
    );
    assert_eq!(
        cited(&mut editor, "definition", ISLE, "(when ^lamp"),
        [format!("{QUAY}:4 lamp")]
    );
    assert_eq!(
        cited(&mut editor, "references", ISLE, "(go lamp^)"),
        [
            format!("{ISLE}:2 lamp"),
            format!("{ISLE}:4 lamp"),
            "advgen.toml:2 lamp".to_owned()
        ]
    );
    assert_eq!(cited(&mut editor, "references", ISLE, "^coins").len(), 5);
    assert_eq!(
        editor.ask("definition", ISLE, "Ro^cks", json!({})),
        Ok(Value::Null)
    );
}

#[test]
fn a_name_in_ink_means_what_it_means_where_it_stands_even_beside_an_error() {
    let game = inn();
    let road = "parts/road.ink";
    let mut editor = editing(&game, road);
    editor.replace(road, "You have", "{oops You have");
    for (place, definition) in [
        ("^inn.bar", "story.ink:5 inn"),
        ("inn.b^ar", "story.ink:11 bar"),
        ("^number * 2", "parts/road.ink:5 number"),
    ] {
        assert_eq!(cited(&mut editor, "definition", road, place), [definition]);
    }
    editor.replace(road, "{oops ", "");
    editor.open(STORY);
    assert_eq!(
        cited(&mut editor, "references", STORY, "(^paid)"),
        [
            "story.ink:7 paid",
            "story.ink:13 paid",
            "parts/road.ink:2 paid"
        ]
    );
    assert_eq!(
        cited(&mut editor, "references", STORY, "mood.cr^oss").len(),
        3
    );
    assert_eq!(
        cited(&mut editor, "definition", STORY, "^double"),
        ["parts/road.ink:5 double"]
    );
}

#[test]
fn the_outline_has_a_files_own_names_and_a_search_has_the_whole_games() {
    let game = inn();
    let mut editor = editing(&game, STORY);
    let outline = editor.ask("documentSymbol", STORY, "^", json!({})).unwrap();
    assert_eq!(each(&outline, "name"), ["Gold", "mood", "inn"]);
    assert_eq!(each(&outline[2]["children"], "name"), ["paid", "bar"]);
    let found = editor
        .request("workspace/symbol", json!({ "query": "ibr" }))
        .unwrap();
    assert_eq!(each(&found, "name"), ["inn.bar"]);

    let game = ferry();
    let mut editor = editing(&game, QUAY);
    let outline = editor.ask("documentSymbol", QUAY, "^", json!({})).unwrap();
    assert_eq!(each(&outline, "name"), ["coins", "quay"]);
    let found = editor
        .request("workspace/symbol", json!({ "query": "lamp" }))
        .unwrap();
    assert_eq!(each(&found, "name"), ["lamp", "lamp"]);
}

/// What is offered after typing some words in the place of `$`.
#[track_caller]
fn offered(editor: &mut Editor, file: &str, typed: &str) -> Vec<String> {
    editor.replace(file, "$", &format!("{typed}\n$"));
    let items = editor.ask("completion", file, &format!("{typed}^\n$"), json!({}));
    editor.replace(file, &format!("{typed}\n$"), "$");
    let mut labels = each(&items.unwrap(), "label");
    labels.sort();
    labels
}

#[test]
fn completion_offers_what_fits_the_place_in_a_form_that_is_not_closed_yet() {
    let file = "levels/game.adv";
    let game = Game::new(
        "(number coins 0 3) (item oar (in shed))\n(room shed () (once \"Knock\" (add heard)) (when heard (show coins)))\n(hall ()\n  $)\n(yard ())",
    );
    let mut editor = Editor::start(game.root());
    editor.open(file);
    assert_eq!(
        offered(&mut editor, file, "(\"Go\" (go y"),
        ["hall", "shed", "yard"]
    );
    assert_eq!(
        offered(&mut editor, file, "(exits (N "),
        ["hall", "shed", "yard"]
    );
    assert_eq!(offered(&mut editor, file, "(when "), ["heard"]);
    assert_eq!(offered(&mut editor, file, "(inc "), ["coins"]);
    assert!(offered(&mut editor, file, "(when (carried ").contains(&"oar".to_owned()));
    assert_mentions(offered(&mut editor, file, "(wh").join(" "), " when ");
    for prose in ["\"Some wo", "; (go "] {
        assert_eq!(offered(&mut editor, file, prose), [""; 0]);
    }

    let game = inn();
    game.replace(STORY, "+ [Scowl]", "$\n+ [Scowl]");
    let mut editor = editing(&game, STORY);
    assert_eq!(
        offered(&mut editor, STORY, "-> "),
        ["DONE", "END", "bar", "inn", "paid", "road"]
    );
    assert_eq!(offered(&mut editor, STORY, "-> inn."), ["bar", "paid"]);
    assert_eq!(
        offered(&mut editor, STORY, "~ mood = mood."),
        ["calm", "cross"]
    );
    let in_braces = offered(&mut editor, STORY, "Well {");
    assert!(
        ["Gold", "drinks", "double"]
            .iter()
            .all(|it| in_braces.contains(&it.to_string()))
    );
    assert!(!in_braces.contains(&"number".to_owned()));
    assert_eq!(offered(&mut editor, STORY, "{Gold: Some wo"), [""; 0]);
}

fn hover(editor: &mut Editor, file: &str, place: &str) -> String {
    let hover = editor.ask("hover", file, place, json!({})).unwrap();
    hover["contents"]["value"].as_str().unwrap().to_owned()
}

#[test]
fn a_hover_gives_a_numbers_range_at_that_place_and_a_route_there() {
    let game = ferry();
    let mut editor = editing(&game, ISLE);
    assert_eq!(
        hover(&mut editor, ISLE, "^coins"),
        "number `coins`\n\nIn `isle` it is from 2 to 3.\n\n- For 2: Beg → Beg → Sail\n\
         - For 3: Beg → Beg → Beg → Sail\n\nA route to `isle`: Beg → Beg → Sail"
    );
    assert_mentions(hover(&mut editor, ISLE, "(go ^lamp)"), "Sail → Climb");
    editor.replace(ISLE, "(when lamp", "(when (lamp (not lamp))");
    assert_mentions(
        hover(&mut editor, ISLE, "(go ^lamp)"),
        "No play reaches `lamp`.",
    );

    let game = inn();
    let mut editor = editing(&game, "parts/road.ink");
    assert_mentions(
        hover(&mut editor, "parts/road.ink", "^Gold"),
        "In `road` it is from 1 to 2.",
    );
    assert_mentions(
        hover(&mut editor, "parts/road.ink", "inn.^bar"),
        "A route to `inn.bar`: Pay",
    );
}
