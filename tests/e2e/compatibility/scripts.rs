//! Command lines that ran with the release give the same exit status, codes and JSON keys.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use super::{fixture, released_game};
use crate::support::{Running, text};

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
    /// A command that keeps running has none.
    status: Option<i32>,
    /// There is one for each JSON object that the release printed.
    objects: Vec<Object>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Object {
    ok: bool,
    codes: Vec<String>,
    keys: BTreeSet<String>,
}

/// Lists every key with its type, as in `.diagnostics[].line:integer`. Each is also listed without
/// one, which is all that is asked of a key that was `null`.
fn typed_keys(path: &str, value: &Value, keys: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(items) => {
            items
                .iter()
                .for_each(|item| typed_keys(&format!("{path}[]"), item, keys));
            "array"
        }
        Value::Object(fields) => {
            fields
                .iter()
                .for_each(|(key, field)| typed_keys(&format!("{path}.{key}"), field, keys));
            "object"
        }
    };
    keys.extend([path.to_owned(), format!("{path}:{kind}")]);
}

fn cases() -> Vec<Case> {
    let lines = std::fs::read_to_string(fixture("commands.jsonl")).unwrap();
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn assert_still_works(case: &Case) {
    let (game, args) = (
        released_game(),
        Vec::from_iter(case.args.iter().map(String::as_str)),
    );
    case.level
        .iter()
        .for_each(|level| game.write("levels/4-more.adv", level));
    let printed: Vec<Value> = if case.status.is_some() {
        let output = game.run_with_input(&args, &case.input);
        assert_eq!(output.status.code(), case.status, "{args:?}: {output:?}");
        let lines = if args.contains(&"--json") {
            text(&output.stdout)
        } else {
            String::new()
        };
        lines
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    } else {
        let running = Running::start(&mut game.command(&args));
        let next = |old: &Object| {
            // The release printed this object after an edit.
            if old.keys.contains(".changed[]:string") {
                game.replace("levels/1-gate.adv", "A toll gate.", "A gate.");
            }
            running.report()
        };
        case.objects.iter().map(next).collect()
    };
    assert_eq!(printed.len(), case.objects.len(), "{args:?}: {printed:?}");
    for (new, old) in printed.iter().zip(&case.objects) {
        let mut keys = BTreeSet::new();
        typed_keys("", new, &mut keys);
        let lost = Vec::from_iter(old.keys.difference(&keys));
        assert!(lost.is_empty(), "{args:?} has lost {lost:?}: {new}");
        assert_eq!(new["ok"], old.ok, "{args:?}: {new}");
        for code in &old.codes {
            let mut diagnostics = new["diagnostics"].as_array().unwrap().iter();
            assert!(
                diagnostics.any(|found| found["code"] == *code),
                "{args:?} has lost {code}: {new}"
            );
        }
    }
}

#[test]
fn every_command_and_flag_keeps_its_exit_status_and_its_json_keys() {
    let cases = Vec::from_iter(cases().into_iter().filter(|case| !case.needs_rsync));
    assert_eq!(cases.len(), 66);
    cases.iter().for_each(assert_still_works);
}

#[test]
#[ignore = "needs rsync"]
fn a_deploy_that_runs_rsync_keeps_its_exit_status_and_its_json_keys() {
    let cases = Vec::from_iter(cases().into_iter().filter(|case| case.needs_rsync));
    assert_eq!(cases.len(), 2);
    cases.iter().for_each(assert_still_works);
}
