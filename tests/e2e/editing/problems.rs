//! Errors, findings and quick fixes, as a game is typed.

use serde_json::{Value, json};

use super::{ISLE, QUAY, STORY, editing, ferry, inn};
use crate::support::editor::Editor;
use crate::support::{Game, assert_mentions};

const NOTHING: [&str; 0] = [];

#[test]
fn an_error_comes_and_goes_with_the_unsaved_text_and_nothing_is_written() {
    let game = ferry();
    let mut editor = editing(&game, QUAY);
    assert_eq!(editor.marks(QUAY), NOTHING);
    editor.replace(QUAY, "(inc coins)", "(inc 🪙) (inc coinz)");
    assert_eq!(
        editor.marks(QUAY),
        ["unknown-name: 🪙", "unknown-name: coinz"]
    );
    editor.replace(QUAY, "(inc 🪙) (inc coinz)", "(inc coins)");
    assert_eq!(editor.marks(QUAY), NOTHING);
    assert_eq!(editor.await_proof(), "Proved, with no findings");

    editor.replace(QUAY, "(number coins", "(number pence");
    editor
        .request("workspace/symbol", json!({ "query": "" }))
        .unwrap();
    assert_eq!(editor.marks(ISLE), ["unknown-name: coins"]);
    editor.close(QUAY);
    editor
        .request("workspace/symbol", json!({ "query": "" }))
        .unwrap();
    assert_eq!(editor.marks(ISLE), NOTHING);
    assert!(editor.take_leave());
    assert!(!game.path(".advgen").exists());
}

#[test]
fn a_choice_that_strands_a_player_is_underlined_with_its_route_and_moves_with_the_text() {
    let game = ferry();
    let mut editor = editing(&game, ISLE);
    editor.replace(ISLE, "(\"Row back\" (go quay))", "(\"Wait\" (go isle))");
    editor.await_proof();
    assert_eq!(editor.marks(QUAY), ["unwinnable: \"Sail\""]);
    assert_mentions(
        editor.diagnostics(QUAY)[0]["message"].as_str().unwrap(),
        "route: Beg → Beg → Sail",
    );

    editor.open(QUAY);
    editor.await_proof();
    editor.replace(QUAY, "(number", "; The fare.\n\n(number");
    assert_eq!(editor.marks(QUAY), ["unwinnable: \"Sail\""]);
    editor.replace(QUAY, "(>= coins 2)", "(lamp (>= coins 2))");
    assert_eq!(editor.marks(QUAY), NOTHING);
    assert_eq!(editor.await_proof(), "Proved, with no findings");
}

#[test]
fn a_failed_assertion_has_its_route_in_both_languages() {
    let game = ferry();
    let mut editor = editing(&game, QUAY);
    editor.replace(QUAY, "(quay", "(assert (< coins 3))\n(quay");
    editor.await_proof();
    assert_mentions(&editor.diagnostics(QUAY)[0], "Beg → Beg → Beg");

    let game = inn();
    let mut editor = editing(&game, STORY);
    editor.replace(STORY, "-> inn", "// advgen: assert Gold == 2\n-> inn");
    editor.await_proof();
    assert_eq!(editor.diagnostics(STORY)[0]["code"], "assertion");
    assert_mentions(&editor.diagnostics(STORY)[0], "route: Pay");
}

#[test]
fn text_that_nobody_can_see_is_greyed() {
    let game = ferry();
    let mut editor = editing(&game, ISLE);
    let rich = "(when (< coins 1)\n    \"Penniless.\")";
    editor.replace(ISLE, "(show coins)", &format!("(show coins) {rich}"));
    editor.replace(ISLE, "(lamp (", "(cave (\"Bats.\"))\n(lamp (");
    editor.await_proof();
    let mut grey = editor.marks(ISLE);
    grey.retain(|mark| mark.starts_with("grey"));
    assert_eq!(
        grey,
        [
            format!("grey: {rich}"),
            "grey: (cave (\"Bats.\"))".to_owned()
        ]
    );

    let game = inn();
    let mut editor = editing(&game, STORY);
    editor.replace(
        STORY,
        "+ [Leave]",
        "+ {Gold > 5} [Buy it]\n  It is yours.\n  -> END\n+ [Leave]",
    );
    editor.await_proof();
    assert_mentions(editor.marks(STORY).join("|"), "grey: It is yours.");
}

#[test]
fn the_rest_of_a_half_typed_file_is_still_understood() {
    for slip in ["(when (", "(\"Swim"] {
        let game = ferry();
        let mut editor = editing(&game, ISLE);
        editor.replace(
            ISLE,
            "(lamp (\"Light.\"))",
            "(lamp (\"Light.\") (\"Stay\" (og lamp)))",
        );
        editor.replace(ISLE, "(show coins)", slip);
        let marks = editor.marks(ISLE);
        assert_eq!(marks.len(), 2, "{marks:?}");
        assert!(marks[0].starts_with("syntax"), "{marks:?}");
        assert_eq!(marks[1], "unknown-action: og");
    }
}

#[test]
fn a_new_edit_cancels_the_search() {
    let game = Game::new("(cellar ())");
    let file = "levels/extra.adv";
    // The two products are equal in every state, but no engine can see that quickly.
    let hard = r#"(number a 0 1000000) (number b 0 1000000) (assert (= (* a b) (* b (+ 0 a))))
        (mill () ("A" (set a (mod (+ (* a 7) b 1) 999983))) ("B" (set b (mod (+ (* b 11) a) 999979))))"#;
    game.write(
        "advgen.toml",
        "game.start = 'mill'\ncheck.max-seconds = 100_000",
    );
    let mut editor = Editor::start(game.root());
    editor.open_with(file, hard);
    editor.await_progress("begin");
    editor.replace(file, &editor.text(file), "(mill ())");
    assert_eq!(editor.await_progress("end"), Value::Null);
    editor.await_proof();
}

/// Applies the one quick fix at a place.
fn fix(editor: &mut Editor, file: &str, place: &str) -> String {
    let context = json!({ "context": { "diagnostics": [] } });
    let actions = editor.ask("codeAction", file, place, context).unwrap();
    assert_eq!(actions.as_array().unwrap().len(), 1, "{actions}");
    let text = editor
        .texts_after(&actions[0]["edit"])
        .remove(file)
        .unwrap();
    editor.replace(file, &editor.text(file), &text);
    text
}

#[test]
fn a_hint_that_names_a_cure_is_a_quick_fix() {
    let game = ferry();
    let mut editor = editing(&game, ISLE);
    let sound = editor.text(ISLE);
    for (right, wrong) in [
        ("(go quay)", "(go Qauy)"),
        ("(when", "(wehn"),
        ("when lamp", "when lmap"),
    ] {
        editor.replace(ISLE, right, wrong);
        if wrong != "(wehn" {
            editor.await_proof();
        }
        assert_eq!(fix(&mut editor, ISLE, &format!("^{wrong}")), sound);
    }
    editor.replace(ISLE, "(show coins)", "(show height)");
    assert!(fix(&mut editor, ISLE, "^height").starts_with("(number height 0 9)\n(isle"));

    let game = inn();
    let mut editor = editing(&game, STORY);
    let sound = editor.text(STORY);
    editor.replace(STORY, "-> road", "-> raod");
    assert_eq!(fix(&mut editor, STORY, "^raod"), sound);
    editor.replace(STORY, "-> bar", "-> inn.barr");
    assert_mentions(fix(&mut editor, STORY, "^inn.barr"), "-> inn.bar\n");
}

#[test]
fn settings_a_new_level_and_files_with_no_project_are_all_read() {
    let game = ferry();
    let mut editor = editing(&game, "advgen.toml");
    editor.replace("advgen.toml", "\"lamp\"", "\"beacon\"");
    assert_eq!(editor.marks("advgen.toml"), ["missing-vertex: \"beacon\""]);
    editor.open_with("levels/3 été.adv", "(beacon ())");
    editor.await_proof();
    assert!(
        !editor
            .marks("advgen.toml")
            .concat()
            .contains("missing-vertex")
    );

    let game = inn();
    std::fs::remove_file(game.path("advgen.toml")).unwrap();
    game.write("draft.adv", "(hall () (\"Go\" (og hall)))");
    let mut editor = editing(&game, "parts/road.ink");
    assert_eq!(editor.marks("parts/road.ink"), NOTHING);
    editor.open("draft.adv");
    assert_eq!(editor.marks("draft.adv"), ["unknown-action: og"]);
    assert_mentions(
        editor
            .request("textDocument/moniker", json!({}))
            .unwrap_err(),
        "does not answer",
    );
}

#[test]
fn a_mark_is_in_its_place_whatever_the_line_endings_and_accents() {
    let game =
        Game::new("(cafe\u{301} (\"Cre\u{300}me.\")\r\n  (\"The\u{301}\" (go cafe\u{301}s)))\r\n");
    let editor = editing(&game, "levels/game.adv");
    assert_eq!(
        editor.marks("levels/game.adv"),
        ["missing-vertex: cafe\u{301}s"]
    );
}
