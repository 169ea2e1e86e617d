//! Words the author's place for the panel. `Description` in `script/trail.d.ts` has the shape.

use serde_json::{Value, json};

use super::trail::TrailStep;
use super::values::{title_of, value_rows};
use super::walk::Walk;
use crate::build::pipeline::BuiltGame;
use crate::front::list_item_of;
use crate::model::machine::Env;
use crate::model::program::{Name, Number};
use crate::output::render::Messages;

/// A message is looked for in the source within this many bytes after its link's words.
const MAX_MESSAGE_DISTANCE: usize = 2000;

pub(super) fn describe(walk: &Walk<'_>) -> Value {
    let game = walk.build.game();
    let vertex = walk.state.vertex;
    let steps: Vec<Value> = walk
        .steps
        .iter()
        .map(|it| describe_step(walk.build, it))
        .collect();
    let page = walk.page();
    // A page of a story has no text but what was told on the way to it.
    let has_own_text = page
        .as_ref()
        .is_some_and(|page| !page.text().trim().is_empty());
    let messages = walk.build.checker.inputs.page_settings.messages;
    let is_story = walk.build.checker.inputs.page_settings.story.is_some();
    let lacks_text = messages == Messages::Inline && walk.message.is_none() && !has_own_text;
    json!({
        "vertex": game.name(vertex),
        "heading": page.map(|page| page.heading),
        "isMessage": walk.message.is_some() && messages != Messages::Inline && !is_story,
        "told": walk.last_told.as_ref().filter(|_| lacks_text),
        "source": game.locate(game.name_origin(vertex)).to_string(),
        "messageSource": message_source(walk),
        "values": value_rows(walk),
        "steps": steps,
        "controls": controls(walk),
    })
}

/// The file and the line of the message on show. Only the location of its link is known, so the
/// message's first words are sought from there. If they are not found, the link's line serves.
fn message_source(walk: &Walk<'_>) -> Option<String> {
    walk.message.as_ref()?;
    let link = walk.last_link.as_ref()?;
    let game = walk.build.game();
    let prose = game.prose(link.from.vertex).link(link.modifier);
    let first_piece = prose.message.as_ref()?.0.first()?;
    let first_text = first_piece.fixed().unwrap_or_default();

    let mut location = game.locate(game.modifier_origins(link.from.vertex, link.modifier).words);
    let link_end = location.span.end();
    if let Some(first_line) = first_text.lines().next()
        && let Some(distance) = location.source.text()[link_end..].find(&format!("\"{first_line}"))
        && distance < MAX_MESSAGE_DISTANCE
    {
        let start = link_end + distance;
        location.span = (start..start).into();
    }
    Some(location.to_string())
}

/// A click has its words and its place. Any other step has only words.
fn describe_step(build: &BuiltGame, step: &TrailStep) -> Value {
    let words = match step {
        TrailStep::Click(click) => return json!({ "words": click.words, "place": click.place }),
        TrailStep::Jump(target) => format!("Jump to {}", target.vertex.as_written()),
        TrailStep::Set { name, value } => setting_in_words(build, name, value),
    };
    json!({ "words": words })
}

fn setting_in_words(build: &BuiltGame, name: &Name, spelling: &str) -> String {
    let game = build.game();
    if let Some(number) = game.number(name)
        && let Some(value) = number.parse_value(spelling)
    {
        let title = title_of(build, name);
        return format!("Set {title}: {}", game.describe_value(&number, value));
    }
    let verb = if spelling == "true" { "Add" } else { "Remove" };
    format!("{verb} {}", title_of(build, name))
}

/// A control for each variable that the author can set.
fn controls(walk: &Walk<'_>) -> Vec<Value> {
    let machine = walk.build.machine();
    let values = machine.values(&walk.state);
    let mut controls = Vec::new();
    for (variable, _) in machine.layout().fields() {
        let name = variable.name();
        if name.is_scratch() {
            continue;
        }
        let value = values.read(variable);
        if let Some(number) = variable.number() {
            controls.push(number_control(walk.build, number, value));
        } else if name.is_written() || list_item_of(name).is_some() {
            let title = title_of(walk.build, name);
            controls.push(json!({ "name": name, "title": title, "value": value == 1 }));
        }
    }
    controls
}

/// The control of a plain number has only a range. If the values have labels, as those of an enum
/// or an item do, it also has options: each value's spelling, with the words to show for it.
fn number_control(build: &BuiltGame, number: &Number, value: i64) -> Value {
    let game = build.game();
    let options: Option<Vec<[String; 2]>> = if number.labels.is_empty() {
        None
    } else {
        let option = |value| [number.spell(value), game.describe_value(number, value)];
        Some((0..=number.high).map(option).collect())
    };
    json!({
        "name": number.name,
        "title": title_of(build, &number.name),
        "value": number.spell(value),
        "low": number.low,
        "high": number.high,
        "options": options,
    })
}
