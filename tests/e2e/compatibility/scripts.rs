//! Command lines that ran with release 0.1.0 give the same exit status, codes and JSON keys.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use super::fixtures::RELEASE_0_1_0;
use crate::support::{Game, Running, text};

/// A line of `commands.jsonl`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    args: Vec<String>,
    /// The text of a level that is added to the game first.
    level: Option<String>,
    #[serde(default)]
    input: String,
    #[serde(default)]
    needs_rsync: bool,
    /// The exit status. A command that keeps running has none.
    status: Option<i32>,
    /// A summary of each JSON object that the release printed.
    objects: Vec<ObjectSummary>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ObjectSummary {
    ok: bool,
    /// The codes of the object's diagnostics.
    codes: Vec<String>,
    /// The object's keys, as `collect_typed_keys` spells them.
    keys: BTreeSet<String>,
}

/// Lists every key with its type, as in `.diagnostics[].line:integer`. Each key is also listed
/// without a type, which is all that is asked of a key whose value was `null`.
fn collect_typed_keys(path: &str, value: &Value, keys: &mut BTreeSet<String>) {
    keys.insert(path.to_owned());
    keys.insert(format!("{path}:{}", type_name(value)));
    match value {
        Value::Array(items) => {
            for item in items {
                collect_typed_keys(&format!("{path}[]"), item, keys);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                collect_typed_keys(&format!("{path}.{key}"), field, keys);
            }
        }
        _ => {}
    }
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

impl Case {
    fn args(&self) -> Vec<&str> {
        self.args.iter().map(String::as_str).collect()
    }

    fn assert_still_works(&self) {
        let game = RELEASE_0_1_0.deployed_game();
        if let Some(level) = &self.level {
            game.write("levels/4-more.adv", level);
        }
        let printed = if self.status.is_some() {
            self.run_to_end(&game)
        } else {
            self.run_until_all_is_printed(&game)
        };
        let args = self.args();
        assert_eq!(printed.len(), self.objects.len(), "{args:?}: {printed:?}");
        for (object, released) in printed.iter().zip(&self.objects) {
            assert_lacks_nothing(object, released, &args);
        }
    }

    /// Runs a command that ends, checks its exit status, and returns the objects that it printed.
    fn run_to_end(&self, game: &Game) -> Vec<Value> {
        let args = self.args();
        let output = game.run_with_input(&args, &self.input);
        assert_eq!(output.status.code(), self.status, "{args:?}: {output:?}");
        if !args.contains(&"--json") {
            return Vec::new();
        }
        text(&output.stdout)
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Starts a command that keeps running, and returns as many objects as the release printed.
    fn run_until_all_is_printed(&self, game: &Game) -> Vec<Value> {
        let running = Running::start(&mut game.command(&self.args()));
        let mut printed = Vec::new();
        for released in &self.objects {
            let followed_an_edit = released.keys.contains(".changed[]:string");
            if followed_an_edit {
                game.replace("levels/1-gate.adv", "A toll gate.", "A gate.");
            }
            printed.push(running.report());
        }
        printed
    }
}

/// An object may have more keys and diagnostics than the release's had, but none fewer.
fn assert_lacks_nothing(object: &Value, released: &ObjectSummary, args: &[&str]) {
    let mut keys = BTreeSet::new();
    collect_typed_keys("", object, &mut keys);
    let lost: Vec<&String> = released.keys.difference(&keys).collect();
    assert!(lost.is_empty(), "{args:?} has lost {lost:?}: {object}");
    assert_eq!(object["ok"], released.ok, "{args:?}: {object}");
    for code in &released.codes {
        let diagnostics = object["diagnostics"].as_array().unwrap();
        let has_code = diagnostics.iter().any(|found| found["code"] == *code);
        assert!(has_code, "{args:?} has lost {code}: {object}");
    }
}

fn cases() -> Vec<Case> {
    RELEASE_0_1_0.read_json_lines("commands.jsonl")
}

#[test]
fn every_command_and_flag_keeps_its_exit_status_and_its_json_keys() {
    let mut cases = cases();
    cases.retain(|case| !case.needs_rsync);
    assert_eq!(cases.len(), 66);
    for case in cases {
        case.assert_still_works();
    }
}

#[test]
#[ignore = "needs rsync"]
fn a_deploy_that_runs_rsync_keeps_its_exit_status_and_its_json_keys() {
    let mut cases = cases();
    cases.retain(|case| case.needs_rsync);
    assert_eq!(cases.len(), 2);
    for case in cases {
        case.assert_still_works();
    }
}
