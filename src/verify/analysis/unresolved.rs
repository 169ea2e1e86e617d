//! Decides whether a player can meet a link or a `copy-from` that names no vertex.

use std::collections::BTreeSet;

use super::{Criteria, Event, Replayer};
use crate::front::{Game, UnresolvedName};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics};

/// Gives an error, with its route, for each such name that a play meets, and a warning for the others.
pub(super) fn judge_unresolved(replayer: &Replayer<'_>, criteria: &Criteria) -> Vec<Diagnostic> {
    let Replayer { game, engine, .. } = *replayer;
    if game.unresolved.is_empty() {
        return Vec::new();
    }
    let seen = engine.happening(&|vertex| game.unresolved_at(vertex).iter().map(trigger).collect());
    let (mut met, mut unmet): (Vec<_>, Vec<_>) = game
        .unresolved
        .iter()
        .partition(|name| seen.has(name.vertex, trigger(name)));
    // A link in a rule is in every vertex that uses the rule.
    let (mut places, mut findings) = (BTreeSet::new(), Diagnostics::default());
    met.retain(|name| places.insert(name.origin));
    unmet.retain(|name| places.insert(name.origin));
    for name in met {
        let route = || {
            replayer.route(
                name.vertex,
                trigger(name),
                name.modifier.filter(|_| name.is_link),
            )
        };
        findings.add(|| error(game, name).with_route(route()));
    }
    let hint = match engine.cutoff() {
        None => "no player can get here yet, so the game still builds",
        Some(_) => "no play that gets here was found, but there may be one",
    };
    warn(game, unmet, criteria, hint, findings)
}

/// Gives a warning for each such name, when it is not known whether a play meets it.
pub(crate) fn warn_of_unresolved(game: &Game, criteria: &Criteria) -> Vec<Diagnostic> {
    let mut places = BTreeSet::new();
    let names = game
        .unresolved
        .iter()
        .filter(|name| places.insert(name.origin))
        .collect();
    let hint = "a player who gets here is told that the game has a mistake; `advgen check` finds out if any can";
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
    names.retain(|name| !allows(name.missing.as_str()) && !allows(game.name(name.vertex)));
    names
        .into_iter()
        .for_each(|name| findings.add(|| error(game, name).into_warning().hint(hint)));
    findings.finish()
}

fn error(game: &Game, name: &UnresolvedName) -> Diagnostic {
    game.missing(&name.missing).on(game.locate(name.origin))
}

fn trigger(name: &UnresolvedName) -> Event {
    name.modifier.map_or(
        Event::Arrival,
        if name.is_link {
            Event::Offered
        } else {
            Event::Applies
        },
    )
}
