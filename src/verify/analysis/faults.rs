//! Reports the errors that show only in play: expressions that fail in some state, by a value out
//! of range or a division by zero, and loops that pass a player round for ever.

use std::collections::{BTreeMap, BTreeSet};

use super::event::fault_of_kind;
use super::possible::possible_faults;
use super::{Coverage, Engine, Event, Goal, Replayer};
use crate::front::Game;
use crate::front::syntax::Origin;
use crate::model::machine::{FaultKind, FaultSite};
use crate::model::program::VertexId;
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics};

/// A kind of fault that some play meets at a vertex.
struct ReachedFault {
    vertex: VertexId,
    kind: FaultKind,
}

/// Asks which expressions fail in some play.
pub(super) fn ask_of_faults(game: &Game, engine: &dyn Engine) -> Coverage {
    if !game.may_fault() {
        return Coverage::default();
    }
    engine.coverage(&|vertex| possible_faults(game.logic(vertex)))
}

/// Asks at which vertexes of these cycles some play goes round for ever.
pub(super) fn ask_of_loops(cycles: &[Vec<VertexId>], engine: &dyn Engine) -> Coverage {
    if cycles.is_empty() {
        return Coverage::default();
    }
    let members: BTreeSet<&VertexId> = cycles.iter().flatten().collect();
    engine.coverage(&|vertex| {
        if members.contains(&vertex) {
            vec![Event::Endless]
        } else {
            Vec::new()
        }
    })
}

/// Gives an error for each expression in the text that fails, with a play in which it fails.
pub(super) fn find_faults(replayer: &Replayer<'_>) -> Vec<Diagnostic> {
    let Replayer { game, engine, .. } = *replayer;
    let coverage = ask_of_faults(game, engine);
    let mut by_origin: BTreeMap<Origin, Vec<ReachedFault>> = BTreeMap::new();
    for vertex in game.ids() {
        for &event in coverage.events_at(vertex) {
            if let Event::Fault(kind) = event {
                by_origin
                    .entry(game.fault_origin(vertex, kind))
                    .or_default()
                    .push(ReachedFault { vertex, kind });
            }
        }
    }

    let mut findings = Diagnostics::default();
    for (&origin, faults) in &by_origin {
        findings.add(|| match describe_with_route(replayer, faults) {
            Some(error) => error,
            None => Diagnostic::error(Code::OutOfRange, "an expression here fails in some play")
                .on(game.locate(origin)),
        });
    }
    findings.finish()
}

/// Plays to one of these faults, and words it with the values that it has in that play.
fn describe_with_route(replayer: &Replayer<'_>, faults: &[ReachedFault]) -> Option<Diagnostic> {
    let goals: Vec<_> = faults
        .iter()
        .map(|fault| Goal::new(fault.vertex, Event::Fault(fault.kind)))
        .collect();
    let mut replay = replayer.play_to(&goals)?;
    let vertex = replay.end().vertex;
    let code = replayer.machine().code(vertex);
    let fault = faults
        .iter()
        .filter(|fault| fault.vertex == vertex)
        .find_map(|fault| fault_of_kind(code, replay.end().row(), fault.kind))?;
    if fault.site == FaultSite::Link {
        replayer.add_link_to_route(&mut replay, fault.modifier);
    }
    let error = replayer.game.describe_fault(vertex, &fault);
    Some(error.with_route(Some(replay.route)))
}

/// Gives an error for each cycle of transient vertexes that some play never leaves.
pub(super) fn find_endless_loops(replayer: &Replayer<'_>) -> Vec<Diagnostic> {
    let Replayer { game, engine, .. } = *replayer;
    let cycles = game.program.logic.transient_cycles();
    let coverage = ask_of_loops(&cycles, engine);

    let mut findings = Diagnostics::default();
    let mut reported_locations = Vec::new();
    for cycle in &cycles {
        let is_endless = cycle
            .iter()
            .any(|&vertex| coverage.has(vertex, Event::Endless));
        if !is_endless {
            continue;
        }
        if reported_locations.len() >= Diagnostics::MAX {
            break;
        }
        let error = game.describe_loop(cycle);
        // A loop in a scene is in each of the scene's copies, but is reported once.
        if reported_locations.contains(&error.place) {
            continue;
        }
        reported_locations.push(error.place.clone());
        findings.add(|| {
            let replay = replayer.play_to_event_at_any(cycle, Event::Endless);
            error.with_route(replay.map(|replay| replay.route))
        });
    }
    findings.finish()
}
