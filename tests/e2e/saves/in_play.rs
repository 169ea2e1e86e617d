//! Saved games of `play`.

use serde_json::Value;

use super::cases::CASES;
use super::{HAS_CHANGED, game_of};
use crate::support::{Game, assert_mentions, on_one_line};

/// The reply to the last of some lines.
#[track_caller]
pub(super) fn last_reply(game: &Game, lines: &[&str]) -> String {
    let reply = game.replies(lines).pop().unwrap();
    assert_eq!(reply["ok"], true, "{reply}");
    on_one_line(reply["text"].as_str().unwrap())
}

#[test]
fn each_edit_of_the_table_ends_where_the_choices_lead_or_is_told() {
    for case in CASES {
        let game = case.game();
        game.replies(&[case.clicks, &["save"]].concat());
        case.edit(&game);
        case.assert_restored(&last_reply(&game, &["restore"]));
    }
}

#[test]
fn a_history_follows_undo_restart_restore_and_typed_commands() {
    let level = r#"(room shed ("Tools.") (when (carried rake) "Armed.") (when (carried hoe) "Hoeing."))
        (item rake (in shed)) (item hoe (in shed))"#;
    let game = game_of(level);
    game.replies(&[
        "take hoe",
        "restart",
        "take hoe",
        "undo",
        "x hoe",
        "take rake",
        "save",
    ]);
    game.replies(&["take hoe", "restore", "drop rake", "take rake", "save"]);
    game.write("levels/more.adv", "(item axe (in shed))");
    let text = last_reply(&game, &["restore"]);
    assert_mentions(&text, "Armed.");
    assert!(
        !text.contains("Hoeing") && !text.contains(HAS_CHANGED),
        "{text}"
    );
}

const DICE: &str = r#"(number first 0 100) (number second 0 100)
(table () "Threw" (show first) (show second)
  ("Throw" (set first (roll 100))) ("Again" (set second (roll 100))))"#;

#[test]
fn dice_fall_again_as_they_fell_or_the_player_is_told() {
    let game = game_of(DICE).with_setting("build.format = 'player'");
    let before = last_reply(&game, &["Throw", "Again", "save", "look"]);
    // The new die uses up luck that the old ones had.
    game.write(
        "levels/door.adv",
        "(number mood 0 6) (door () (set mood (roll 6)) (go table))",
    );
    assert_eq!(last_reply(&game, &["restore"]), before);
    game.replace("levels/game.adv", "(roll 100)", "(roll 99)");
    assert_mentions(
        last_reply(&game, &["restore"]),
        "your choice “Throw” cannot be made",
    );
}

#[test]
fn with_the_same_logic_the_saved_state_counts_and_it_spells_each_value() {
    let game = game_of(DICE).with_setting("build.format = 'player'");
    game.replies(&["save"]);
    let save: Value = serde_json::from_str(&game.read("saves/game.json")).unwrap();
    assert_eq!(save["numbers"]["second"], "0");
    let mut edited = save;
    edited["numbers"]["second"] = "7".into();
    game.write("saves/game.json", edited.to_string());
    assert_mentions(last_reply(&game, &["restore"]), "Threw 0 7");
}

#[test]
fn a_game_that_went_on_from_a_save_with_no_history_is_told_of_a_later_edit() {
    let game = game_of(r#"(a () ("On" (go b))) (b () (when key "Key.") ("Take" (add key)))"#);
    let old = r#"{"advgen_save": 1, "vertex": "b", "properties": [], "numbers": {}, "seen": {}}"#;
    game.write("saves/game.json", old);
    assert!(!last_reply(&game, &["restore"]).contains(HAS_CHANGED));
    game.replies(&["restore", "Take", "save"]);
    assert!(!last_reply(&game, &["restore"]).contains(HAS_CHANGED));
    game.replace("levels/game.adv", "(go b)", "(go b) (add map)");
    let text = last_reply(&game, &["restore"]);
    assert!(
        text.contains(HAS_CHANGED) && text.contains("Key."),
        "{text}"
    );
}

#[test]
fn a_typed_name_stays_text_and_outlasts_an_edit() {
    let game = game_of(
        r#"(text name "Ada") (desk () (ask name "Your name?") ("Sign" (go hall)))
           (hall () (title "For" (show name)) "Welcome," (show name))"#,
    );
    assert_mentions(&game.replies(&[])[0]["text"], "Your name? (Ada)");
    assert_mentions(last_reply(&game, &["Sign"]), "Welcome, Ada");
    game.replies(&["<b>Bo</b> & co", "1", "save"]);
    game.replace("levels/game.adv", "(go hall)", "(go hall) (add signed)");
    let text = last_reply(&game, &["restore"]);
    assert_mentions(text, "For <b>Bo</b> & co Welcome, <b>Bo</b> & co");
    let hall = game.play().click("Sign");
    assert_eq!(hall.heading(), "For Ada");
    assert!(!game.play().html.contains("Your name?"));
}

#[test]
fn a_restored_story_tells_its_last_text_again() {
    let game = game_of("Dusk.\n* [Knock]\n  Nobody comes.\n  * * [Leave] -> END\n");
    assert!(last_reply(&game, &["Knock", "save", "restart", "restore"]).contains("Nobody comes."));
}
