//! The level language as a [`FrontEnd`]: its endings, its numbers and its wording.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;

use super::{Level, SymbolTable};
use crate::front::front_end::{
    Caution, Endings, FrontEnd, NamedEndings, Plays, Section, SourceFinding, Wording,
};
use crate::front::names::NameKind;
use crate::front::syntax::Origin;
use crate::model::machine::{Fault, seed_number};
use crate::model::program::{
    GameLogic, Name, Number, OpenDeclarations, VariableKind, VertexId, VertexName,
};
use crate::support::diagnostic::{Code, Diagnostic, listed};
use crate::support::fingerprint::Shared;

const WORDING: Wording = Wording {
    place: "vertex",
    endless_loop_hint: "put a `go` in a link, as in (\"Go on\" (go …)), or in a `when` that comes \
                        to be false",
    trap_hint: "give the link a condition, add a way back, or lead on to a `lose` ending",
    no_win: "the game cannot be won: no play reaches a win",
};

pub(crate) struct LevelLanguage {
    pub(crate) levels: Vec<Arc<Level>>,
    pub(crate) symbols: Arc<SymbolTable>,
}

/// The instances at which a player counts as having reached a written vertex: those with pages or,
/// if the vertex always passes the player on, its transient instances.
pub(in crate::front) fn places(
    logic: &GameLogic,
    levels: &[Arc<Level>],
    name: &VertexName,
) -> Vec<VertexId> {
    let Some(written) = logic.id(name) else {
        return Vec::new();
    };
    let position = logic.position(written);
    let origins = levels[position.level.0].origins.get(position.index);
    let always_passes = origins.is_some_and(|origins| origins.always_passes);
    let is_place = |&id: &VertexId| {
        logic[id].name.written() == name && logic[id].is_transient == always_passes
    };
    logic.ids().filter(is_place).collect()
}

impl LevelLanguage {
    /// The [`places`] of several vertexes, sorted and without repeats.
    fn places_of_all(&self, logic: &GameLogic, names: &[&VertexName]) -> Vec<VertexId> {
        let mut all = BTreeSet::new();
        for name in names {
            all.extend(places(logic, &self.levels, name));
        }
        all.into_iter().collect()
    }
}

impl FrontEnd for LevelLanguage {
    fn wording(&self) -> &'static Wording {
        &WORDING
    }

    /// The author's numbers, those of the world's items, the counts of arrivals, and the dice.
    fn has_bare_pages(&self) -> bool {
        false
    }

    fn numbers(&self) -> Vec<Shared<Number>> {
        let core = &self.symbols.core;
        let mut numbers = Vec::new();
        for definition in core.values.values() {
            if let Some(Some(symbol)) = definition.value.get() {
                numbers.extend(symbol.number().cloned());
            }
        }
        numbers.extend(self.symbols.world.numbers().cloned());
        for (vertex, counter) in &core.counters {
            numbers.push(counter.number(vertex));
        }
        let dice: BTreeSet<_> = self
            .levels
            .iter()
            .flat_map(|level| &level.notes.dice)
            .collect();
        if !dice.is_empty() {
            numbers.push(seed_number());
        }
        numbers.extend(dice.into_iter().cloned());
        numbers
    }

    /// The only open values in a level are those that a player types.
    fn open_declarations(&self) -> OpenDeclarations {
        let mut typed = self.symbols.notes.typed.clone();
        for level in &self.levels {
            typed.extend(level.notes.typed.clone());
        }
        OpenDeclarations {
            typed: typed.keys().cloned().collect(),
            variables: typed.into_values().collect(),
            ..OpenDeclarations::default()
        }
    }

    fn endings(&self, logic: &GameLogic, named: &NamedEndings<'_>) -> Endings {
        Endings {
            wins: self.places_of_all(logic, &named.wins),
            losses: self.places_of_all(logic, &named.losses),
        }
    }

    /// Until the settings name an ending, every vertex without a link counts as an ending.
    fn stops(&self, logic: &GameLogic, named: &NamedEndings<'_>) -> BTreeSet<VertexId> {
        let names: BTreeSet<&VertexName> =
            named.wins.iter().chain(&named.losses).copied().collect();
        if names.is_empty() {
            return logic.ids().filter(|&id| !logic[id].has_links()).collect();
        }
        let is_named = |&id: &VertexId| names.contains(logic[id].name.written());
        logic.ids().filter(is_named).collect()
    }

    fn sections(&self) -> Vec<Section> {
        Vec::new()
    }

    fn describe_fault(&self, fault: &Fault) -> Diagnostic {
        describe_fault(fault)
    }

    fn size_hints(&self, multipliers: &[Name]) -> Vec<String> {
        let mut items = IndexSet::new();
        let mut counted_vertexes = Vec::new();
        let mut numbers = Vec::new();
        let mut properties = Vec::new();
        for name in multipliers {
            match name.kind() {
                Some(VariableKind::Aspect { owner, .. }) => {
                    items.insert(owner.as_str());
                }
                Some(VariableKind::Visits { vertex }) => counted_vertexes.push(vertex.as_str()),
                _ if self.symbols.core.is_number(name) => numbers.push(name.as_str()),
                _ => properties.push(name.as_str()),
            }
        }

        let mut hints = Vec::new();
        if !items.is_empty() {
            hints.push(format!(
                "each place that an item may rest in multiplies the pages, as does each step of \
                 an actor; these do it most: {}",
                listed(items)
            ));
        }
        if !counted_vertexes.is_empty() {
            hints.push(format!(
                "each arrival at {} makes new pages; compare `visits` with a number, or hold it \
                 in as in (min 9 (visits …))",
                listed(counted_vertexes)
            ));
        }
        if !numbers.is_empty() {
            hints.push(format!(
                "each value of these numbers makes pages of its own, so keep them in narrow \
                 bounds: {}",
                listed(numbers)
            ));
        }
        if !properties.is_empty() {
            hints.push(format!(
                "these properties multiply it most, and each can double it until its last test: {}",
                listed(properties)
            ));
        }
        hints
    }

    fn variable_origins(&self) -> Vec<Origin> {
        let declared = self.symbols.core.values.values().map(|it| it.origin);
        let notes = self.levels.iter().map(|level| &level.notes);
        let references = notes
            .chain([&self.symbols.notes])
            .flat_map(|notes| &notes.references);
        let properties = references.filter(|it| it.adds_property || it.kind == NameKind::Text);
        declared.chain(properties.map(|it| it.origin)).collect()
    }

    fn cautions(&self) -> Vec<Caution<'_>> {
        Vec::new()
    }

    fn findings(&self, _: &dyn Plays) -> Option<Vec<SourceFinding<'_>>> {
        None
    }
}

/// The error for an expression that failed, in the level language's terms.
pub(in crate::front) fn describe_fault(fault: &Fault) -> Diagnostic {
    match fault {
        Fault::OutOfRange(number, value) => out_of_range(number, *value),
        Fault::DivisionByZero(function) => {
            let message = "an expression here divides by zero";
            arithmetic_error(Code::DivisionByZero, message, function.as_ref())
        }
        Fault::Overflow(function) => {
            let message = "an expression here grows past 18 digits";
            arithmetic_error(Code::OutOfRange, message, function.as_ref())
        }
        Fault::WrongKind => Diagnostic::error(
            Code::BadValue,
            "an operation here cannot take the values that it is given",
        ),
        Fault::TooDeep => {
            let message = "this call leads to itself thousands of times over, and never returns";
            Diagnostic::error(Code::Recursion, message)
        }
    }
}

/// `function` is the author's function in which the expression failed, if it failed in one.
fn arithmetic_error(code: Code, message: &str, function: Option<&Name>) -> Diagnostic {
    let error = Diagnostic::error(code, message);
    match function {
        Some(name) => error.hint(format!("it happens inside `{name}`")),
        None => error,
    }
}

fn out_of_range(number: &Number, value: i64) -> Diagnostic {
    let name = &number.name;
    let low = number.low;
    let high = number.high;
    let test = if value > high {
        format!("(< {name} {high})")
    } else {
        format!("(> {name} {low})")
    };
    let message = format!("this makes `{name}` {value}, but its range is {low} to {high}");
    Diagnostic::error(Code::OutOfRange, message).hint(format!(
        "put it in a condition such as (when {test} …), declare the number with (clamp), or \
         widen its range"
    ))
}
