//! `[renamed]`, and the names of pages.

use super::in_play::last_reply;
use super::{game_of, write_source};
use crate::support::{Game, assert_mentions, codes};

const LEVEL: &str = r#"(number alms 0 2) (enum mood calm cross)
(room abbey ("Stone.") (cycle "Bells." "Hush.") (when (= mood cross) "Cross.") (when bead "Bead.") (when hymn "Hymn.")
  (once "Give" (inc alms) (set mood cross) (go abbey)) ("Pray" (call chapel)) (show alms))
(room garth ("Grass.")) (passage abbey E garth)
(chapel () ("Sing" (add hymn) (return)) ("Count" (add bead) (return)))
(item psalter (name "book") (in abbey) (rests garth))"#;

const STORY: &str = "VAR alms = 0\nLIST gifts = bead, hymn\n-> abbey\n=== abbey\n{Bells.|Hush.} {gifts - bead} {gifts ? bead:Beads.} {alms}
* [Give]\n  ~ alms++\n* (vow) [Vow]\n+ [Pray] -> chapel ->\n+ [Walk] -> garth\n- -> abbey
= garth\n+ {vow} [Back] -> abbey\n+ [Stay] -> garth\n=== chapel\n* [Sing]\n  ~ gifts += (hymn, bead)\n+ [Go]\n- ->->\n";

/// The new names sort the other way round.
const NAMES: [(&str, &str); 8] = [
    ("abbey", "zion"),
    ("alms", "yield"),
    ("bead", "xyst"),
    ("chapel", "west"),
    ("cross", "vexed"),
    ("garth", "dell"),
    ("psalter", "codex"),
    ("vow", "bond"),
];

fn page_names(game: &Game) -> Vec<String> {
    game.build();
    game.site().into_keys().collect()
}

fn rename(game: &Game, source: &str, names: &[(&str, &str)]) -> String {
    let mut source = source.to_owned();
    let mut settings = game.read("advgen.toml");
    if !settings.contains("[renamed]") {
        settings += "[renamed]\n";
    }
    for (old, new) in names {
        if source.contains(old) {
            source = source.replace(old, new);
            settings += &format!("{old} = {new:?}\n");
        }
    }
    write_source(game, &source);
    game.write("advgen.toml", settings);
    source
}

#[test]
fn every_page_keeps_its_name_through_two_renamings() {
    for source in [LEVEL, STORY] {
        let game = game_of(source);
        let before = page_names(&game);
        assert!(before.len() > 40, "{}", before.len());
        let source = rename(&game, source, &NAMES);
        assert_eq!(page_names(&game), before);
        rename(&game, &source, &[("zion", "minster"), ("yield", "doles")]);
        assert_eq!(page_names(&game), before);
        assert_eq!(game.build()["diagnostics"], serde_json::json!([]));
        game.assert_equals_clean_build("renamed");
    }
}

#[test]
fn a_save_with_no_history_is_read_by_its_new_names() {
    let game = game_of(LEVEL);
    game.replies(&["Give", "Pray", "Count", "take book", "save"]);
    let mut save: serde_json::Value = serde_json::from_str(&game.read("saves/game.json")).unwrap();
    save["history"] = serde_json::json!([]);
    game.write("saves/game.json", save.to_string());
    rename(&game, LEVEL, &NAMES);
    let text = last_reply(&game, &["restore"]);
    assert_mentions(&text, "Cross. Bead. 1");
    assert!(!text.contains("Give"), "{text}");
    assert_mentions(last_reply(&game, &["restore", "i"]), "book");
}

#[test]
fn a_line_that_cannot_be_right_is_explained() {
    for (lines, is_error, words) in [
        ("bead = 'hymn'", true, "the game has both `bead` and `hymn`"),
        (
            "a = 'bead'\nb = 'bead'",
            true,
            "cannot both have become `bead`",
        ),
        ("a = 'b'\nb = 'a'", true, "renamed to itself"),
        ("a = 3", true, "`a` must be a name in double quotes"),
        ("rosary = 'beed'", false, "did you mean `bead`?"),
    ] {
        let game = game_of(LEVEL);
        game.write("advgen.toml", format!("[renamed]\n{lines}"));
        let report = game.json(&["build"]);
        assert_eq!(report["ok"], !is_error, "{report}");
        assert_eq!(codes(&report), ["config"]);
        assert_mentions(report, words);
    }
}
