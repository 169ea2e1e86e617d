//! Words the author's place for the panel. `Description` in `script/trail.d.ts` has the shape.

use serde_json::{Value, json};

use super::trail::TrailStep;
use super::walk::Walk;
use crate::front::Game;
use crate::front::levels::world::{ItemId, ItemKind, Place};
use crate::model::machine::Env;
use crate::model::program::{Name, Number, Variable};

/// A message is looked for in the source within this many bytes after its link's words.
const MAX_MESSAGE_DISTANCE: usize = 2000;

pub(super) fn describe(walk: &Walk<'_>) -> Value {
    let game = walk.build.game();
    let vertex = walk.state.vertex;
    let steps: Vec<String> = walk
        .steps
        .iter()
        .map(|step| step_in_words(game, step))
        .collect();
    json!({
        "vertex": game.name(vertex),
        "heading": walk.page().map(|page| page.heading),
        "isMessage": walk.message.is_some(),
        "source": game.locate(game.name_origin(vertex)).to_string(),
        "messageSource": message_source(walk),
        "facts": facts(walk),
        "steps": steps,
        "controls": controls(walk),
    })
}

/// The file and the line of the message on show. Only the location of its link is known, so the
/// message's first words are sought from there. If they are not found, the link's line serves.
fn message_source(walk: &Walk<'_>) -> Option<String> {
    let (Some(_), Some(link)) = (&walk.message, &walk.last_link) else {
        return None;
    };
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

/// A title with a list of words, which the panel shows as one sentence.
struct Fact {
    title: String,
    words: Vec<String>,
}

impl Fact {
    fn new(title: &str, words: Vec<String>) -> Self {
        Self {
            title: title.to_owned(),
            words,
        }
    }
}

/// Sentences such as "Carrying: ginger biscuit." and "Goat: in the lane."
fn facts(walk: &Walk<'_>) -> Vec<String> {
    let game = walk.build.game();
    let values = walk.build.machine().values(&walk.state);
    let (item_numbers, plain_numbers): (Vec<_>, Vec<_>) = game
        .numbers()
        .filter(|number| !number.name.is_scratch())
        .partition(|number| number.name.owner().is_some());

    let mut carried = Vec::new();
    let mut number_facts = Vec::new();
    for number in item_numbers.into_iter().chain(plain_numbers) {
        let value = values.read(&Variable::Number(number.clone()));
        if let Some(Place::Item(_, ItemId::PLAYER)) = game.place_of_value(&number, value)
            && let Some(item) = game.owner(&number)
        {
            if let Some(name) = game.world()[item].names.last() {
                carried.push(name.spellings[0].clone());
            }
        } else if is_worth_showing(game, &number, value) {
            let words = game.describe_value(&number, value);
            add_to_facts(&mut number_facts, game.title_of(&number), words);
        }
    }
    let properties = values
        .held()
        .filter(|name| name.is_written())
        .map(Name::to_string)
        .collect();

    let carrying = Fact::new("Carrying", carried);
    let holding = Fact::new("Holding", properties);
    [carrying, holding]
        .into_iter()
        .chain(number_facts)
        .filter(|fact| !fact.words.is_empty())
        .map(|fact| format!("{}: {}.", fact.title, fact.words.join(", ")))
        .collect()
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

/// The numbers of one item follow each other and have one title, so they share a fact.
fn add_to_facts(facts: &mut Vec<Fact>, title: String, words: String) {
    match facts.last_mut() {
        Some(last) if last.title == title => last.words.push(words),
        _ => facts.push(Fact {
            title,
            words: vec![words],
        }),
    }
}

fn step_in_words(game: &Game, step: &TrailStep) -> String {
    match step {
        TrailStep::Click(click) => click.name.clone(),
        TrailStep::Jump(target) => format!("Jump to {}", target.vertex.as_written()),
        TrailStep::Set { name, value } => setting_in_words(game, name, value),
    }
}

fn setting_in_words(game: &Game, name: &Name, spelling: &str) -> String {
    if let Some(number) = game.number(name)
        && let Some(value) = number.parse_value(spelling)
    {
        let title = game.title_of(&number);
        return format!("Set {title}: {}", game.describe_value(&number, value));
    }
    if spelling == "true" {
        format!("Add {name}")
    } else {
        format!("Remove {name}")
    }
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
            controls.push(number_control(walk.build.game(), number, value));
        } else if name.is_written() {
            controls.push(json!({ "name": name, "title": name, "value": value == 1 }));
        }
    }
    controls
}

/// The control of a plain number has only a range. If the values have labels, as those of an enum
/// or an item do, it also has options: each value's spelling, with the words to show for it.
fn number_control(game: &Game, number: &Number, value: i64) -> Value {
    let options: Option<Vec<[String; 2]>> = if number.labels.is_empty() {
        None
    } else {
        let option = |value| [number.spell(value), game.describe_value(number, value)];
        Some((0..=number.high).map(option).collect())
    };
    json!({
        "name": number.name,
        "title": game.title_of(number),
        "value": number.spell(value),
        "low": number.low,
        "high": number.high,
        "options": options,
    })
}
