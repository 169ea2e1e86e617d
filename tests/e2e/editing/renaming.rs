//! Renaming, from an editor and from the command line.

use serde_json::json;

use super::{ISLE, QUAY, STORY, editing, ferry, inn};
use crate::support::editor::Editor;
use crate::support::{Game, assert_mentions, tree};

#[test]
fn an_editor_gets_the_edits_of_all_files_and_of_the_settings() {
    let game = ferry();
    let mut editor = editing(&game, ISLE);
    editor.replace(ISLE, "(isle", "; Not saved yet.\n(isle");
    let edit = editor.ask("rename", ISLE, "(go ^lamp)", json!({ "newName": "beacon" }));
    let texts = editor.texts_after(&edit.unwrap());
    assert_eq!(texts.len(), 2);
    assert_eq!(
        texts[ISLE],
        editor
            .text(ISLE)
            .replace("go lamp", "go beacon")
            .replace("(lamp", "(beacon")
    );
    assert_eq!(
        texts["advgen.toml"],
        "[endings]\nwin = [\"beacon\"]  # the lighthouse\n\n[renamed]\nlamp = \"beacon\"\n"
    );

    for (name, reason) in [
        ("QUAY", "the vertex `quay` has that name"),
        ("old pier", "no spaces"),
    ] {
        let refusal = editor.ask("rename", ISLE, "(^isle", json!({ "newName": name }));
        assert_mentions(refusal.unwrap_err(), reason);
    }
    editor.replace(ISLE, "(show coins)", "(show");
    let refusal = editor.ask("rename", ISLE, "(^lamp", json!({ "newName": "beacon" }));
    assert_mentions(refusal.unwrap_err(), "the game has an error");
}

#[test]
fn the_command_changes_nothing_unless_the_name_is_clear_and_the_new_one_is_free() {
    let game = ferry();
    let before = tree(game.root());
    for (args, words) in [
        (["isle", "coins"], "the number `coins` has that name"),
        (["lamp", "beacon"], "choose one with --kind"),
        (["ilse", "rock"], "did you mean `isle`?"),
        (["coins", "12"], "would cause a new problem"),
    ] {
        assert_mentions(game.json(&["rename", args[0], args[1]]), words);
        assert_eq!(tree(game.root()), before);
    }
    let report = game.json(&["rename", "lamp", "torch", "--kind", "property"]);
    assert_eq!(report["places"], 2);
    assert_mentions(game.read(QUAY), "(once \"Take the lamp\" (add torch))");
    assert_mentions(game.read(ISLE), "(when torch (\"Climb\" (go lamp)))");
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_endings_and_a_name_that_returns_loses_its_line() {
    let game = ferry();
    let utf_16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let isle = format!(
        "\u{feff}; Cafe\u{301}\r\n{}",
        game.read(ISLE).replace('\n', "\r\n")
    );
    game.write(ISLE, utf_16(&isle));
    let settings =
        "\u{feff}[renamed]\r\npence = 'coins' # once\r\n\r\n[build]\r\nkeep = ['Coins']\r\n";
    game.write("advgen.toml", settings);

    assert_eq!(game.json(&["rename", "coins", "écus"])["ok"], true);
    assert_eq!(
        std::fs::read(game.path(ISLE)).unwrap(),
        utf_16(&isle.replace("coins", "écus"))
    );
    let expected = settings.replace("once\r\n", "once\r\ncoins = \"écus\"\r\n");
    assert_eq!(game.read("advgen.toml"), expected.replace("Coins", "écus"));
    assert_eq!(game.json(&["rename", "écus", "Coins"])["ok"], true);
    assert_eq!(game.read("advgen.toml"), settings);
}

#[test]
fn a_story_keeps_its_pages_through_a_new_name_for_each_kind_of_thing() {
    let game = inn();
    game.build();
    let pages: Vec<String> = game.site().into_keys().collect();
    assert_mentions(
        game.json(&["rename", "inn.bar", "road"]),
        "the knot `road` has that name",
    );
    for (old, new) in [
        ("inn.bar", "inn.taproom"),
        ("inn.paid", "settled"),
        ("inn", "tavern"),
        ("Gold", "Silver"),
        ("cross", "sour"),
        ("mood", "temper"),
        ("double", "twice"),
        ("tavern.taproom.drinks", "cups"),
    ] {
        let report = game.json(&["rename", old, new]);
        assert_eq!(report["ok"], true, "{report}");
        assert_eq!(game.build()["diagnostics"], json!([]));
        assert_eq!(Vec::from_iter(game.site().into_keys()), pages, "{old}");
    }
    assert_mentions(
        game.read("parts/road.ink"),
        "{tavern.settled: Poorer.} You have {Silver}.",
    );
    assert_mentions(game.read(STORY), "~ temper = temper.sour");
}

/// A use that the index lacks would be left behind, and the rename would be refused.
#[test]
fn every_name_in_the_examples_can_be_changed() {
    for example in [
        "cloak-of-darkness",
        "skerry-light",
        "lost-property",
        "endless-cave",
        "blocky-river",
    ] {
        let game = Game::example(example);
        let mut editor = Editor::start(game.root());
        let levels = tree(&game.path("levels")).into_keys();
        let mut count = 0;
        for file in levels.map(|name| format!("levels/{name}")) {
            editor.open(&file);
            let outline = editor.ask("documentSymbol", &file, "^", json!({})).unwrap();
            let text = editor.text(&file);
            for symbol in outline.as_array().unwrap() {
                let name = symbol["name"].as_str().unwrap();
                let mut params =
                    json!({ "newName": "zzz", "position": symbol["selectionRange"]["start"] });
                params["textDocument"] = json!({ "uri": editor.uri(&file) });
                let result = editor.request("textDocument/rename", params);
                // The player has a name of the language's own, and a map's start may have none written.
                let is_fixed = name == "player" || !text.contains(&format!("{name} "));
                let seeds = result.as_ref().is_err_and(|it| it.contains("its name"));
                assert!(result.is_ok() || is_fixed || seeds, "{example}: {result:?}");
                count += 1;
            }
        }
        assert!(count > 3, "{example}");
    }
}

#[test]
fn a_game_that_pages_cannot_hold_is_told_so_and_can_still_be_renamed() {
    let game =
        Game::new(r#"(number face 0 6) (table () (show face) ("Throw" (set face (roll 6))))"#);
    let editor = editing(&game, "levels/game.adv");
    assert_mentions(editor.marks("levels/game.adv").concat(), "unsupported");
    assert_eq!(game.json(&["rename", "face", "pips"])["places"], 3);
}

#[test]
fn a_name_that_would_change_the_game_or_its_bookmarks_is_refused() {
    let game = Game::new(
        r#"(text way (one-of (link "left" (go key)) "nothing"))
           (road () (generate way) (once "Take" (add key)) (once "Swim" (add wet)) (when (key wet) "Both."))
           (key ())"#,
    );
    assert_mentions(
        game.json(&["rename", "way", "path"]),
        "choices follow from its name",
    );
    assert_mentions(
        game.json(&["rename", "road", "street"]),
        "(seed \\\"road\\\")",
    );
    assert_mentions(
        game.json(&["rename", "key", "not", "--kind", "property"]),
        "a meaning of its own",
    );
    assert_eq!(
        game.json(&["rename", "key", "brass", "--kind", "property"])["ok"],
        true
    );
    assert_mentions(game.json(&["rename", "key", "door"]), "has become `brass`");

    for (old, new) in [("wet", "damp"), ("damp", "sodden"), ("sodden", "wet")] {
        assert_eq!(game.json(&["rename", old, new])["ok"], true);
    }
    assert!(
        game.read("advgen.toml")
            .ends_with("[renamed]\nkey = \"brass\"\n")
    );
}

#[test]
fn an_item_of_two_lists_is_named_with_its_list() {
    let game = Game::in_ink(
        "LIST door = (open), shut\nLIST box = open, (locked)\n{door ? door.open:Ajar.} {box}\n-> END",
    );
    assert_mentions(
        game.json(&["rename", "open", "ajar"]),
        "`door.open` and `box.open`",
    );
    assert_eq!(game.json(&["rename", "door.open", "ajar"])["places"], 2);
    assert_mentions(game.read(STORY), "LIST box = open,");
}
