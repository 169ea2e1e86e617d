//! The author's state as a table of names and values.

use std::collections::BTreeMap;

use super::walk::Walk;
use crate::build::pipeline::BuiltGame;
use crate::front::levels::world::ItemKind;
use crate::front::{Game, Quoting, list_item_of, variable_in_words};
use crate::model::machine::{Env, show};
use crate::model::program::{Name, Number, Variable};

/// Each row has a name and its value in words. Items come first, since most turns change one, and
/// counts of visits come last.
pub(super) fn value_rows(walk: &Walk<'_>) -> Vec<[String; 2]> {
    let build = walk.build;
    let game = build.game();
    let values = build.machine().values(&walk.state);
    let mut numbers: Vec<_> = game.numbers().collect();
    numbers.retain(|it| !it.name.is_scratch() && list_item_of(&it.name).is_none());
    numbers.sort_by_key(|number| game.owner(number).is_none());

    let mut rows: Vec<[String; 2]> = Vec::new();
    let mut counts = Vec::new();
    for number in numbers {
        let value = values.read(&Variable::Number(number.clone()));
        if !is_worth_showing(game, &number, value) {
            continue;
        }
        let title = title_of(build, &number.name);
        let words = game.describe_value(&number, value);
        if number.name.counted_vertex().is_some() {
            counts.push([title, words]);
            continue;
        }
        // The numbers of one item follow each other, and share a row.
        match rows.last_mut() {
            Some([last_title, last_words]) if *last_title == title => {
                *last_words += &format!(", {words}");
            }
            _ => rows.push([title, words]),
        }
    }
    rows.extend(list_rows(walk));
    for variable in &game.front_end.open_declarations().variables {
        if variable.name.is_written() {
            let name = build.spelling_of(&variable.name).to_owned();
            rows.push([name, show(values.value_of(variable))]);
        }
    }
    for name in values.held().filter(|name| name.is_written()) {
        rows.push([build.spelling_of(name).to_owned(), "true".to_owned()]);
    }
    rows.extend(counts);
    rows
}

/// A row for each list in Ink, which a state holds as one variable for each item.
fn list_rows(walk: &Walk<'_>) -> Vec<[String; 2]> {
    let machine = walk.build.machine();
    let values = machine.values(&walk.state);
    let mut lists = BTreeMap::<&Name, Vec<&str>>::new();
    for (variable, _) in machine.layout().fields() {
        if let Some(item) = list_item_of(variable.name()) {
            let held = lists.entry(variable.name().written()).or_default();
            held.extend((values.read(variable) == 1).then_some(item));
        }
    }
    let row = |(list, items): (&Name, Vec<&str>)| {
        [
            walk.build.spelling_of(list).to_owned(),
            format!("({})", items.join(", ")),
        ]
    };
    lists.into_iter().map(row).collect()
}

/// What the panel calls a variable.
pub(super) fn title_of(build: &BuiltGame, name: &Name) -> String {
    if !name.is_written() && name.owner().is_none() {
        return variable_in_words(name, Quoting::Plain);
    }
    let spelling = build.spelling_of(name.written());
    match list_item_of(name) {
        Some(item) => format!("{spelling} has {item}"),
        None => spelling.to_owned(),
    }
}

/// A number at its start is shown only if the author declared it, or if it belongs to an actor.
fn is_worth_showing(game: &Game, number: &Number, value: i64) -> bool {
    if value != number.start {
        return true;
    }
    match game.owner(number) {
        Some(item) => game.world()[item].kind == ItemKind::Actor,
        None => number.name.is_written(),
    }
}
