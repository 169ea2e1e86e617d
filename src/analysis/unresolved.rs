//! Decides whether a player can meet a link or a `copy-from` that names no vertex.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::coverage::Event;
use super::{Criteria, Explored, Graph, Routes};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::front::{Game, UnresolvedName};

/// Gives an error, with its route, for each such name that a play meets, and a warning for the others.
pub(crate) fn judge_unresolved(explored: &Explored, criteria: &Criteria) -> Vec<Diagnostic> {
    let game = &*explored.game;
    let (mut met, mut unmet) = (Vec::new(), Vec::new());
    for names in game.unresolved.chunk_by(|a, b| a.vertex == b.vertex) {
        let seen: BTreeSet<Event> = (explored.space.vertex(names[0].vertex))
            .map(|vertex| Event::witnessed(vertex, names.iter().map(trigger).collect()))
            .unwrap_or_default();
        for name in names {
            if seen.contains(&trigger(name)) { met.push(name) } else { unmet.push(name) }
        }
    }
    let graph = LazyCell::new(|| Graph::new(explored));
    let routes = LazyCell::new(|| Routes::new(&graph));
    let mut findings = Diagnostics::default();
    // A link in a rule is in every vertex that uses the rule.
    let mut places = BTreeSet::new();
    met.retain(|name| places.insert(name.origin));
    unmet.retain(|name| places.insert(name.origin));
    let error = |name: &UnresolvedName| game.missing(&name.missing).on(game.locate(name.origin));
    let route = |name: &UnresolvedName| {
        let state =
            routes.nearest([name.vertex], |node, at| trigger(name).happens(node.vertex, node.row(at)))?;
        let last_step = name.modifier.filter(|_| name.is_link).map(|link| graph.label((state, link)));
        Some(routes.route(state).into_iter().chain(last_step).collect())
    };
    for name in met {
        findings.add(|| Diagnostic { route: route(name), ..error(name) });
    }
    let hint = "no player can get here yet, so the game still builds";
    warn(game, unmet, criteria, hint, findings)
}

/// Gives a warning for each such name, when it is not known whether a play meets it.
pub(crate) fn warn_of_unresolved(game: &Game, criteria: &Criteria) -> Vec<Diagnostic> {
    let mut places = BTreeSet::new();
    let names = game.unresolved.iter().filter(|name| places.insert(name.origin)).collect();
    let hint =
        "a player who gets here is told that the game has a mistake; `advgen check` finds out if any can";
    warn(game, names, criteria, hint, Diagnostics::default())
}

fn warn(
    game: &Game,
    mut names: Vec<&UnresolvedName>,
    criteria: &Criteria,
    hint: &str,
    mut findings: Diagnostics,
) -> Vec<Diagnostic> {
    let allows = criteria.allows(Code::MissingVertex);
    names.retain(|name| !allows(name.missing.as_str()) && !allows(game.logic(name.vertex).name.as_str()));
    for name in names {
        findings.add(|| game.missing(&name.missing).on(game.locate(name.origin)).into_warning().hint(hint));
    }
    findings.finish()
}

fn trigger(name: &UnresolvedName) -> Event {
    name.modifier.map_or(Event::Arrival, if name.is_link { Event::Offered } else { Event::Applies })
}
