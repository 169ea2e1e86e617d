//! Reports the expressions that fail in some state: a value out of range, or a division by zero.
//! Also reports the loops that a player is passed round for ever.

use std::collections::{BTreeMap, BTreeSet};

use super::event::fault_of_kind;
use super::{Event, Replayer};
use crate::front::syntax::Origin;
use crate::model::machine::{FaultKind, FaultSite};
use crate::model::program::{
    Condition, Effect, Expr, ModifierId, ModifierLogic, VertexId, VertexLogic,
};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics};

/// Gives an error for each place in the text, with a play that fails there.
pub(super) fn faults(replayer: &Replayer<'_>) -> Vec<Diagnostic> {
    let game = replayer.game;
    if !game.may_fault() {
        return Vec::new();
    }
    let possible = |vertex: VertexId| possible_faults(game.logic(vertex));
    let met = replayer
        .engine
        .happening(&|vertex| possible(vertex).map(Event::Fault).collect());
    let mut places: BTreeMap<Origin, Vec<(VertexId, FaultKind)>> = BTreeMap::new();
    for (vertex, events) in game.ids().zip(&met.0) {
        for event in events {
            let Event::Fault(kind) = *event else { continue };
            places
                .entry(game.fault_origin(vertex, kind))
                .or_default()
                .push((vertex, kind));
        }
    }
    let describe = |kinds: &[(VertexId, FaultKind)]| {
        let mut replay = replayer.play_to(&Vec::from_iter(
            kinds.iter().map(|&(at, kind)| (at, Event::Fault(kind))),
        ))?;
        let (end, (code, row)) = (replay.end().vertex, replayer.code(replay.end()));
        let fault = kinds
            .iter()
            .filter(|(at, _)| *at == end)
            .find_map(|&(_, kind)| fault_of_kind(code, row, kind))?;
        if fault.site == FaultSite::Link {
            replayer.name_link(&mut replay, fault.modifier);
        }
        Some(
            game.describe_fault(end, &fault)
                .with_route(Some(replay.route)),
        )
    };
    let mut findings = Diagnostics::default();
    for (&origin, kinds) in &places {
        let unexplained =
            || Diagnostic::error(Code::OutOfRange, "an expression here fails in some play");
        findings.add(|| describe(kinds).unwrap_or_else(|| unexplained().on(game.locate(origin))));
    }
    findings.finish()
}

/// Gives an error for each cycle of transient vertexes that some play never leaves.
pub(super) fn endless_loops(replayer: &Replayer<'_>) -> Vec<Diagnostic> {
    let (game, cycles) = (
        replayer.game,
        replayer.game.program.logic.transient_cycles(),
    );
    if cycles.is_empty() {
        return Vec::new();
    }
    let members = BTreeSet::from_iter(cycles.iter().flatten());
    let met = replayer
        .engine
        .happening(&|vertex| Vec::from_iter(members.contains(&vertex).then_some(Event::Endless)));
    let (mut findings, mut places) = (Diagnostics::default(), Vec::new());
    for cycle in cycles
        .iter()
        .filter(|cycle| cycle.iter().any(|&vertex| met.has(vertex, Event::Endless)))
    {
        let (error, goals) = (
            game.describe_loop(cycle),
            Vec::from_iter(cycle.iter().map(|&at| (at, Event::Endless))),
        );
        // A loop in a scene is in each of its copies.
        if places.len() < Diagnostics::MOST && !places.contains(&error.place) {
            places.push(error.place.clone());
            findings.add(|| error.with_route(replayer.play_to(&goals).map(|replay| replay.route)));
        }
    }
    findings.finish()
}

/// The faults that the ranges of the numbers do not rule out.
fn possible_faults(logic: &VertexLogic) -> impl Iterator<Item = FaultKind> {
    let on_page = logic
        .groups
        .iter()
        .enumerate()
        .flat_map(|(group, include)| {
            ModifierLogic::fallible(&include.modifiers).flat_map(
                move |(index, ModifierLogic { guard, shows, .. })| {
                    let in_guard = guard
                        .iter()
                        .filter_map(Condition::test)
                        .any(Expr::may_fail)
                        .then_some(FaultSite::Guard);
                    let sites = in_guard
                        .into_iter()
                        .chain(shows.iter().any(Expr::may_fail).then_some(FaultSite::Text));
                    sites.map(move |site| FaultKind {
                        modifier: ModifierId { group, index },
                        site,
                        range: None,
                    })
                },
            )
        });
    let in_links = logic.links().flat_map(|(modifier, link, _)| {
        let in_value = link
            .effects
            .iter()
            .filter_map(Effect::expr)
            .any(Expr::may_fail)
            .then_some(None);
        let ranges = link
            .effects
            .iter()
            .filter_map(Effect::number_at_risk)
            .map(|number| Some(number.digest()));
        in_value
            .into_iter()
            .chain(ranges)
            .map(move |range| FaultKind {
                modifier,
                site: FaultSite::Link,
                range,
            })
    });
    on_page.chain(in_links)
}
