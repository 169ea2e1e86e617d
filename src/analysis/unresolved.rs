//! Decides whether a player can meet a link or a `copy-from` that names no vertex.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::coverage::Event;
use super::{Criteria, Explored, Graph, Routes};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::front::UnresolvedName;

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
    let allows = criteria.allows(Code::MissingVertex);
    unmet.retain(|name| !allows(name.missing.as_str()) && !allows(game.logic(name.vertex).name.as_str()));
    for name in unmet {
        findings
            .add(|| error(name).into_warning().hint("no player can get here yet, so the game still builds"));
    }
    findings.finish()
}

fn trigger(name: &UnresolvedName) -> Event {
    name.modifier.map_or(Event::Arrival, if name.is_link { Event::Offered } else { Event::Applies })
}
