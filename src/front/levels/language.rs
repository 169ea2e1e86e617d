//! The level language as a [`FrontEnd`]: its endings, its numbers and its wording.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;

use super::{Level, SymbolTable};
use crate::front::front_end::{Endings, FrontEnd, NamedEndings, Plays, SourceFinding, Wording};
use crate::model::machine::Fault;
use crate::model::program::{GameLogic, Name, Number, VariableKind, VertexId, VertexName};
use crate::support::diagnostic::{Code, Diagnostic, listed};
use crate::support::fingerprint::Shared;

const WORDING: Wording = Wording {
    place: "vertex",
    endless_loop_hint: r#"put a `go` in a link, as in ("Go on" (go …)), or in a `when` that comes to be false"#,
    trap_hint: "give the link a condition, add a way back, or lead on to a `lose` ending",
    no_win: "the game cannot be won: no play reaches a win",
};

pub(crate) struct LevelLanguage {
    pub(crate) levels: Vec<Arc<Level>>,
    pub(crate) symbols: Arc<SymbolTable>,
}

/// The vertexes at which a player has reached a written one: its pages or, if it always passes the
/// player on, its steps.
pub(in crate::front) fn places(
    logic: &GameLogic,
    levels: &[Arc<Level>],
    name: &VertexName,
) -> Vec<VertexId> {
    let Some(written) = logic.id(name) else {
        return Vec::new();
    };
    let (level, position) = logic.position(written);
    let origins = levels[level.0].origins.get(position);
    let always_passes = origins.is_some_and(|origins| origins.always_passes);
    let is_place = |&id: &VertexId| {
        logic[id].name.written() == name && logic[id].is_transient == always_passes
    };
    logic.ids().filter(is_place).collect()
}

impl FrontEnd for LevelLanguage {
    fn wording(&self) -> &'static Wording {
        &WORDING
    }

    /// The author's numbers, those of the world's items, and the counts of arrivals.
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
        numbers
    }

    fn endings(&self, logic: &GameLogic, named: &NamedEndings<'_>) -> Endings {
        let places_of = |names: &[&VertexName]| {
            let all = names
                .iter()
                .flat_map(|name| places(logic, &self.levels, name));
            Vec::from_iter(BTreeSet::from_iter(all))
        };
        Endings {
            wins: places_of(&named.wins),
            losses: places_of(&named.losses),
        }
    }

    /// Until the settings name an ending, every vertex without a link counts as one.
    fn stops(&self, logic: &GameLogic, named: &NamedEndings<'_>) -> BTreeSet<VertexId> {
        let names = BTreeSet::from_iter(named.wins.iter().chain(&named.losses).copied());
        if names.is_empty() {
            return logic.ids().filter(|&id| !logic[id].has_links()).collect();
        }
        let is_named = |&id: &VertexId| names.contains(logic[id].name.written());
        logic.ids().filter(is_named).collect()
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
                Some(VariableKind::Aspect { owner, .. }) => _ = items.insert(owner.as_str()),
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

    fn findings(&self, _: &dyn Plays) -> Option<Vec<SourceFinding<'_>>> {
        None
    }
}

pub(in crate::front) fn describe_fault(fault: &Fault) -> Diagnostic {
    let (error, function) = match fault {
        Fault::OutOfRange(number, value) => return out_of_range(number, *value),
        Fault::DivisionByZero(function) => {
            let message = "an expression here divides by zero";
            (Diagnostic::error(Code::DivisionByZero, message), function)
        }
        Fault::Overflow(function) => {
            let message = "an expression here grows past 18 digits";
            (Diagnostic::error(Code::OutOfRange, message), function)
        }
    };
    match function {
        Some(name) => error.hint(format!("it happens inside `{name}`")),
        None => error,
    }
}

fn out_of_range(number: &Number, value: i64) -> Diagnostic {
    let Number {
        name, low, high, ..
    } = number;
    let test = if value > *high {
        format!("(< {name} {high})")
    } else {
        format!("(> {name} {low})")
    };
    let message = format!("this makes `{name}` {value}, but its range is {low} to {high}");
    Diagnostic::error(Code::OutOfRange, message).hint(format!(
        "put it in a condition such as (when {test} …), declare the number with (clamp), or widen \
         its range"
    ))
}
