//! Reports the sums that fail in some state: a value out of range, or a division by zero.

use std::collections::{BTreeMap, BTreeSet};

use super::graph::StateId;
use super::{Explored, Graph, Routes};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Origin};
use crate::explore::{FaultSite, RuntimeFault};
use crate::language::{Fault, Game, Number, Use, VertexId};

/// An error for each place in the text, with the shortest play that fails there.
pub(crate) fn mishaps(explored: &Explored) -> Vec<Diagnostic> {
    let game = &*explored.game;
    let faulty = explored.reach.levels().flat_map(|(_, level)| &level.faulty);
    let faulty: BTreeSet<VertexId> = faulty.filter_map(|name| game.id(name)).collect();
    if faulty.is_empty() {
        return Vec::new();
    }
    let graph = Graph::new(explored);
    let routes = Routes::new(&graph);
    let mut nearest: BTreeMap<(&str, usize), (StateId, RuntimeFault)> = BTreeMap::new();
    for node in faulty.into_iter().filter_map(|vertex| graph.node(vertex)) {
        for state in node.states() {
            for mishap in node.play.mishaps(node.row(state)) {
                let key = origin(game, node.vertex, &mishap).key();
                if nearest.get(&key).is_none_or(|&(known, _)| routes.rank(state) < routes.rank(known)) {
                    nearest.insert(key, (state, mishap));
                }
            }
        }
    }
    let mut findings = Diagnostics::default();
    for (state, mishap) in nearest.into_values() {
        findings.add(|| {
            let last_step = (mishap.whence == FaultSite::Link).then(|| graph.label((state, mishap.modifier)));
            let route = Some(routes.route(state).into_iter().chain(last_step).collect());
            Diagnostic { route, ..failed_sum(game, graph.node_of(state).vertex, &mishap) }
        });
    }
    findings.finish()
}

pub(crate) fn failed_sum(game: &Game, vertex: VertexId, mishap: &RuntimeFault) -> Diagnostic {
    describe_fault(&mishap.fault).on(origin(game, vertex, mishap))
}

fn origin<'a>(game: &'a Game, vertex: VertexId, mishap: &RuntimeFault) -> &'a Origin {
    let origins = game.origins(vertex, mishap.modifier);
    match (&*mishap.fault, mishap.whence) {
        (Fault::OutOfRange(number, _), _) => {
            let setting = origins.mentions.iter().find(|at| at.name == number.name && at.usage == Use::Add);
            setting.map_or(&origins.words, |mention| &mention.origin)
        }
        (_, FaultSite::Condition) => &origins.condition,
        (_, FaultSite::Text | FaultSite::Link) => &origins.words,
    }
}

pub(crate) fn describe_fault(fault: &Fault) -> Diagnostic {
    let (error, function) = match fault {
        Fault::OutOfRange(number, value) => {
            let Number { name, low, high, .. } = number;
            let (test, clamp, end) = if value > high { ("<", "min", high) } else { (">", "max", low) };
            return Diagnostic::error(Code::OutOfRange, format!("this makes `{name}` {value}, but its range is {low} to {high}")).hint(
                format!("put the link in a condition such as (when ({test} {name} {end}) …), hold the value in with ({clamp} {end} …), or widen the range"),
            );
        }
        Fault::DivisionByZero(function) => {
            (Diagnostic::error(Code::DivisionByZero, "a sum here divides by zero"), function)
        }
        Fault::Overflow(function) => {
            (Diagnostic::error(Code::OutOfRange, "a sum here grows past 18 digits"), function)
        }
    };
    error.hints(function.as_ref().map(|name| format!("it happens inside `{name}`")))
}
