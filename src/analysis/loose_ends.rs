//! Decides whether a player can meet a link or a `copy-from` that names no vertex.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::Explored;
use super::route::{Route, label, walk};
use crate::diagnostic::{Code, Diagnostic, Findings};
use crate::explore::{Guard, PlaceId, Rules};
use crate::language::{Game, LooseEnd, VertexId};

/// An error, with its route, for each loose end that a play meets, and a warning for the others.
pub(crate) fn judge_loose_ends(explored: &Explored) -> Vec<Diagnostic> {
    let game = &*explored.game;
    let (met, unmet): (Vec<&LooseEnd>, Vec<&LooseEnd>) =
        game.loose_ends.iter().partition(|end| is_ever_met(explored, end));
    let mut routes = routes_to(explored, &met[..met.len().min(Findings::MOST)]).into_iter();
    let mut findings = Findings::default();
    for end in met {
        findings.add(|| Diagnostic { route: routes.next().flatten(), ..describe(game, end) });
    }
    for end in unmet {
        findings.add(|| {
            describe(game, end).into_warning().hint("no player can get here yet, so the game still builds")
        });
    }
    findings.finish()
}

fn describe(game: &Game, end: &LooseEnd) -> Diagnostic {
    Diagnostic::error(Code::MissingVertex, format!("there is no vertex named `{}`", end.missing))
        .at(game.source(end.vertex), end.span)
        .suggest(end.missing.as_str(), game.names())
}

fn is_met(game: &Game, end: &LooseEnd, rules: &Rules, place: PlaceId, row: &[u64]) -> bool {
    match end.modifier {
        None => true,
        Some(modifier) if end.is_link => rules.shown(place, row).any(|link| link.modifier == modifier),
        Some(modifier) => {
            Guard::compile(&game.logic(end.vertex).modifiers[modifier.0].guard, &rules.alphabet)
                .is_some_and(|guard| guard.holds(row))
        }
    }
}

fn is_ever_met(Explored { game, atlas, reach, .. }: &Explored, end: &LooseEnd) -> bool {
    let vertex = game.logic(end.vertex);
    reach.states_of(atlas, &vertex.name).is_some_and(|states| {
        let rules = Rules::of_vertex(atlas, vertex, states);
        states.unpack(&rules.alphabet).rows().any(|row| is_met(game, end, &rules, PlaceId::FIRST, &row))
    })
}

fn routes_to(explored: &Explored, ends: &[&LooseEnd]) -> Vec<Option<Route>> {
    let mut routes = vec![None; ends.len()];
    let mut waiting: BTreeMap<VertexId, Vec<usize>> = BTreeMap::new();
    ends.iter().enumerate().for_each(|(at, end)| waiting.entry(end.vertex).or_default().push(at));
    if waiting.is_empty() {
        return routes;
    }
    walk(explored, |stop| {
        if let Some(here) = waiting.get_mut(&stop.vertex) {
            let meets = |at: &mut usize| {
                is_met(&explored.game, ends[*at], stop.rules, PlaceId(stop.vertex.0), stop.row)
            };
            for at in here.extract_if(.., meets) {
                let link = ends[at].modifier.filter(|_| ends[at].is_link);
                let last_step = link.map(|link| label(&explored.game, stop.vertex, link));
                routes[at] = Some(stop.route().into_iter().chain(last_step).collect());
            }
            if here.is_empty() {
                waiting.remove(&stop.vertex);
            }
        }
        if waiting.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    routes
}
