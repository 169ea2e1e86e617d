//! The values of a state by name, and the state that such names give in an edited game.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::clicks::Referee;
use crate::front::Game;
use crate::model::machine::{Interpreter, State};
use crate::model::program::{Name, Number, Variable, VertexId};

/// Saved games hold these fields by name.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SpeltValues {
    pub(crate) properties: BTreeSet<String>,
    /// Open values are among these.
    pub(crate) numbers: BTreeMap<String, String>,
}

/// A state that was put together from names.
pub(crate) struct Assembled {
    pub(crate) state: State,
    /// Says why, if a variable could not take its value and so is at its start.
    pub(crate) misfit: Option<String>,
}

/// Spells every value that an edit could give another start. A made-up counter always starts at 0.
pub(crate) fn spell_values(game: &Game, machine: &Interpreter, state: &State) -> SpeltValues {
    let values = machine.values(state);
    let mut numbers = BTreeMap::new();
    for number in game.numbers().filter(|number| !number.is_plain_counter()) {
        numbers.insert(number.name.to_string(), values.spelling_of(&number));
    }
    for variable in &game.front_end.open_declarations().variables {
        if variable.name.is_written() {
            numbers.insert(variable.name.to_string(), values.value_of(variable).spell());
        }
    }
    for (name, spelling) in values.spellings() {
        numbers.insert(name.to_string(), spelling);
    }
    SpeltValues {
        properties: values.held().map(Name::to_string).collect(),
        numbers,
    }
}

impl Referee<'_> {
    /// A variable that the game has lost can affect nothing, and is passed over.
    pub(crate) fn state_with(&self, vertex: VertexId, spelt: &SpeltValues) -> Assembled {
        let first = |spelling: &str| self.renames.first_spelling(spelling).into_owned();
        let held: BTreeSet<String> = spelt.properties.iter().map(|name| first(name)).collect();
        let numbers = spelt.numbers.iter();
        let numbers: BTreeMap<String, &String> =
            numbers.map(|(name, value)| (first(name), value)).collect();

        let mut misfit = None;
        let mut note_misfit = |name: &Name, spelling: &str| {
            misfit = Some(format!("`{}` cannot be {spelling}", name.as_written()));
        };
        let mut values = Vec::new();
        for (variable, _) in self.machine.layout().fields() {
            let name = first(variable.name().as_str());
            match (variable, numbers.get(&name)) {
                (Variable::Property(_), _) if held.contains(&name) => {
                    values.push((variable.clone(), 1));
                }
                (Variable::Number(number), Some(spelling)) => {
                    match self.value_spelt(number, spelling) {
                        Some(value) => values.push((variable.clone(), value)),
                        None => note_misfit(&number.name, spelling),
                    }
                }
                _ => {}
            }
        }

        let mut state = self.machine.state_at(vertex, values);
        let open = self.game.front_end.open_declarations();
        for variable in &open.variables {
            let Some(spelling) = numbers.get(&first(variable.name.as_str())) else {
                continue;
            };
            match open.parse_value(spelling) {
                Some(value) => state.set_open(variable, value),
                None => note_misfit(&variable.name, spelling),
            }
        }
        Assembled { state, misfit }
    }

    fn value_spelt(&self, number: &Number, spelling: &str) -> Option<i64> {
        let mut labels = number.labels.iter();
        let label = labels.find(|label| self.renames.are_same(label, spelling));
        let spelling = label.map_or(Cow::Borrowed(spelling), Cow::from);
        // An edit may have made the game count fewer arrivals at a vertex.
        let highest_count = number.name.counted_vertex().map(|_| number.high);
        number.parse_value(&spelling).or(highest_count)
    }
}
