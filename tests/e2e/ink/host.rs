//! Stories that run inside a game's own code.

use serde_json::json;

use super::{findings, story, turns};
use crate::support::assert_mentions;

const VILLAGE: &str = "VAR gold = 0\nEXTERNAL has_pass()\n-> END\n\
    == smith\nClang.\n* [Ask] Busy. -> END\n\
    == gate\n{gold > 400: Rich.}\n{has_pass(): In.|Out.}\n-> END\n";

#[test]
fn one_hint_suggests_host_where_most_of_a_story_is_never_entered() {
    let check = story(VILLAGE).json(&["check"]);
    let found = findings(&check);
    assert_eq!(
        found[0],
        "unreachable-vertex 4 most of the story is never entered: nothing leads to `smith` and `gate`"
    );
    assert_mentions(&check["diagnostics"][0]["hints"], "[host]");
    assert_eq!(found.len(), 2, "{found:?}");
}

#[test]
fn the_game_may_enter_knots_in_any_order_and_supply_any_of_its_values() {
    let supplies = "host.sets = { gold = '0..500' }\nhost.returns = { has_pass = [false, true] }";
    for enters in ["host.enters = ['Smith', 'gate']", "host.enters = 'unused'"] {
        let game = story(VILLAGE).with_setting(enters).with_setting(supplies);
        let check = game.json(&["check"]);
        assert_eq!(check["proved"], true);
        assert_eq!(
            findings(&check),
            ["dead-end 6 the story runs out of content when none of these choices is left"]
        );
        let steps = check["diagnostics"][0]["route"].as_array().unwrap();
        let names: Vec<&str> = steps
            .iter()
            .filter_map(|step| step.as_str()?.split(' ').next())
            .collect();
        assert!(names.ends_with(&["smith", "Ask", "smith"]), "{names:?}");
        assert_eq!(turns(&game, &["2"]), ["*smith|*gate", "Out.|*smith|*gate"]);
    }
}

#[test]
fn a_choice_that_needs_more_than_the_game_supplies_is_found() {
    let shop = "VAR gold = 0\n+ {gold > 400} [Buy] -> END\n+ [Go] -> END";
    for (range, count) in [("0..400", 1), ("0..401", 0)] {
        let game = story(shop).with_setting(&format!("host.sets = {{ gold = '{range}' }}"));
        let found = findings(&game.json(&["check"]));
        assert_eq!(found.len(), count, "{found:?}");
    }
}

#[test]
fn a_mistake_under_host_is_an_error_in_the_settings() {
    for (setting, words) in [
        (
            "host.enters = ['smyth']",
            "the story has no knot named `smyth`",
        ),
        ("host.enters = 'all'", "`enters` must be a list of knots"),
        (
            "host.sets = { gould = [1] }",
            "the story has no `VAR` named `gould`",
        ),
        ("host.sets = { gold = '9..1' }", "`gold` must be a range"),
        (
            "host.returns = { has_pass = [] }",
            "`has_pass` must be a range",
        ),
    ] {
        let check = story(VILLAGE).with_setting(setting).json(&["check"]);
        let error = &check["diagnostics"][0];
        assert_eq!(
            [&error["code"], &error["file"]],
            [&json!("config"), &json!("advgen.toml")],
            "{check}"
        );
        assert_mentions(&error["message"], words);
    }
}
