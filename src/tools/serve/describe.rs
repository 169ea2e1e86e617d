//! What the panel says of the author's place.

use serde_json::{Value, json};

use super::trail::{Step, Walk};
use crate::front::levels::world::{ItemId, ItemKind, Place};
use crate::model::machine::Env;
use crate::model::program::{Name, Number, Variable};

/// A message is looked for within this many bytes of its link's words.
const MESSAGE_REACH: usize = 2000;

impl Walk<'_> {
    pub(super) fn describe(&self) -> Value {
        let game = self.build.game();
        json!({
            "vertex": game.name(self.state.vertex),
            "heading": self.page().map(|page| page.heading),
            "isMessage": self.message.is_some(),
            "source": game.locate(game.name_origin(self.state.vertex)).to_string(),
            "messageSource": self.message_source(),
            "facts": self.facts(),
            "steps": Vec::from_iter(self.steps.iter().map(|step| self.step_in_words(step))),
            "controls": self.controls(),
        })
    }

    /// The file and the line of the message on show. Only its link's place is known, so its words are sought from there.
    fn message_source(&self) -> Option<String> {
        let (game, (before, link)) = (
            self.build.game(),
            self.last_link.as_ref().filter(|_| self.message.is_some())?,
        );
        let first = game
            .prose(before.vertex)
            .link(*link)
            .message
            .as_ref()?
            .0
            .first()?
            .fixed()
            .unwrap_or_default();
        let mut place = game.locate(game.origins(before.vertex, *link).words);
        let (start, opening) = (
            place.span.end(),
            format!("\"{}", first.lines().next().unwrap_or_default()),
        );
        if let Some(at) = place.source.text()[start..]
            .find(&opening)
            .filter(|&at| at < MESSAGE_REACH && !first.is_empty())
        {
            place.span = (start + at..start + at).into();
        }
        Some(place.to_string())
    }

    /// Sentences such as "Carrying: ginger biscuit." and "Goat: in the lane."
    fn facts(&self) -> Vec<String> {
        let (game, values) = (self.build.game(), self.build.machine().values(&self.state));
        let (mut carried, mut others) = (Vec::new(), Vec::<(String, Vec<String>)>::new());
        let (of_items, plain): (Vec<_>, Vec<_>) = game
            .numbers()
            .partition(|number| number.name.owner().is_some());
        for number in of_items
            .into_iter()
            .chain(plain)
            .filter(|number| !number.name.is_scratch())
        {
            let (value, title) = (
                values.read(&Variable::Number(number.clone())),
                game.title_of(&number),
            );
            let item = game.owner(&number).map(|item| &game.world()[item]);
            let is_of_note = value != number.start
                || item.map_or(number.name.is_written(), |item| {
                    item.kind == ItemKind::Actor
                });
            match (game.place_meant(&number, value), item, others.last_mut()) {
                (Some(Place::Item(_, ItemId::PLAYER)), Some(item), _) => {
                    carried.extend(item.names.last().map(|name| name.spellings[0].clone()))
                }
                _ if !is_of_note => {}
                (.., Some((last, words))) if *last == title => {
                    words.push(game.words_for(&number, value))
                }
                _ => others.push((title, vec![game.words_for(&number, value)])),
            }
        }
        let held = Vec::from_iter(
            values
                .held()
                .filter(|name| name.is_written())
                .map(Name::to_string),
        );
        let lists = [
            ("Carrying".to_owned(), carried),
            ("Holding".to_owned(), held),
        ]
        .into_iter()
        .chain(others);
        lists
            .filter(|(_, words)| !words.is_empty())
            .map(|(title, words)| format!("{title}: {}.", words.join(", ")))
            .collect()
    }

    fn step_in_words(&self, step: &Step) -> String {
        let game = self.build.game();
        match step {
            Step::Click(click) => click.name.clone(),
            Step::Jump(to) => format!("Jump to {}", to.vertex.as_written()),
            Step::Set { name, value } => {
                match game
                    .number(name)
                    .and_then(|number| Some((number.value_spelt(value)?, number)))
                {
                    Some((value, number)) => {
                        format!(
                            "Set {}: {}",
                            game.title_of(&number),
                            game.words_for(&number, value)
                        )
                    }
                    None => format!("{} {name}", if value == "true" { "Add" } else { "Remove" }),
                }
            }
        }
    }

    /// All that the author can set. A property has a value alone, a number has a range, and the rest have options.
    fn controls(&self) -> Vec<Value> {
        let (game, machine) = (self.build.game(), self.build.machine());
        let option =
            |number: &Number, value: i64| [number.spell(value), game.words_for(number, value)];
        let control = |variable: &Variable| {
            let (name, value) = (variable.name(), machine.values(&self.state).read(variable));
            let Some(number) = variable.number() else {
                return name
                    .is_written()
                    .then(|| json!({ "name": name, "title": name, "value": value == 1 }));
            };
            let options = (!number.labels.is_empty())
                .then(|| Vec::from_iter((0..=number.high).map(|value| option(number, value))));
            let (title, value) = (game.title_of(number), number.spell(value));
            Some(
                json!({ "name": name, "title": title, "value": value, "low": number.low, "high": number.high, "options": options }),
            )
        };
        machine
            .layout()
            .fields()
            .filter(|(variable, _)| !variable.name().is_scratch())
            .filter_map(|(variable, _)| control(variable))
            .collect()
    }
}
