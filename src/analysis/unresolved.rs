//! Decides whether a player can meet a link or a `copy-from` that names no vertex.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::coverage::Event;
use super::{Criteria, Explored, Graph, Routes};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::front::UnresolvedName;

/// An error, with its route, for each such name that a play meets, and a warning for the others.
pub(crate) fn judge_unresolved(explored: &Explored, criteria: &Criteria) -> Vec<Diagnostic> {
    let game = &*explored.game;
    let (mut met, mut unmet) = (Vec::new(), Vec::new());
    for ends in game.unresolved.chunk_by(|a, b| a.vertex == b.vertex) {
        let seen: BTreeSet<Event> = (explored.space.vertex(ends[0].vertex))
            .map(|vertex| Event::witnessed(vertex, ends.iter().map(meeting).collect()))
            .unwrap_or_default();
        ends.iter()
            .for_each(|end| if seen.contains(&meeting(end)) { &mut met } else { &mut unmet }.push(end));
    }
    let graph = LazyCell::new(|| Graph::new(explored));
    let routes = LazyCell::new(|| Routes::new(&graph));
    let mut findings = Diagnostics::default();
    // A link in a rule is in every vertex that uses the rule.
    let mut places = BTreeSet::new();
    met.retain(|end| places.insert(end.origin));
    unmet.retain(|end| places.insert(end.origin));
    for end in met {
        findings.add(|| {
            let state = routes
                .nearest([end.vertex], |node, state| meeting(end).happens(node.vertex, node.row(state)));
            let last_step = end
                .modifier
                .filter(|_| end.is_link)
                .zip(state)
                .map(|(link, state)| graph.label((state, link)));
            let route = state.map(|state| routes.route(state).into_iter().chain(last_step).collect());
            Diagnostic { route, ..game.missing(&end.missing).on(game.locate(end.origin)) }
        });
    }
    let allows = criteria.allows(Code::MissingVertex);
    unmet.retain(|end| !allows(end.missing.as_str()) && !allows(game.logic(end.vertex).name.as_str()));
    for end in unmet {
        findings.add(|| {
            game.missing(&end.missing)
                .on(game.locate(end.origin))
                .into_warning()
                .hint("no player can get here yet, so the game still builds")
        });
    }
    findings.finish()
}

fn meeting(end: &UnresolvedName) -> Event {
    end.modifier.map_or(Event::Arrival, if end.is_link { Event::Offered } else { Event::Applies })
}
