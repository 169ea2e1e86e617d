//! Decides whether a player can meet a link or a `copy-from` that names no vertex.

use std::collections::BTreeSet;

use super::{Coverage, Criteria, Engine, Event, Replayer};
use crate::front::syntax::Origin;
use crate::front::{Game, UnresolvedName};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Route};

/// Asks which unresolved names a play meets.
pub(super) fn ask_of_unresolved(game: &Game, engine: &dyn Engine) -> Coverage {
    if game.unresolved.is_empty() {
        return Coverage::default();
    }
    engine.coverage(&|vertex| game.unresolved_at(vertex).iter().map(trigger).collect())
}

/// Gives an error with a route for each unresolved name that a play meets, and a warning for each
/// of the other unresolved names.
pub(super) fn judge_unresolved(replayer: &Replayer<'_>, criteria: &Criteria) -> Vec<Diagnostic> {
    let Replayer { game, engine, .. } = *replayer;
    let coverage = ask_of_unresolved(game, engine);
    let (reached, unreached): (Vec<_>, Vec<_>) = game
        .unresolved
        .iter()
        .partition(|name| coverage.has(name.vertex, trigger(name)));

    // The reached names go first, so that a link which is met in any vertex is an error.
    let mut seen_origins = BTreeSet::new();
    let reached = first_at_each_origin(reached, &mut seen_origins);
    let unreached = first_at_each_origin(unreached, &mut seen_origins);

    let mut findings = Diagnostics::default();
    for name in reached {
        findings.add(|| missing_vertex(game, name).with_route(route_to(replayer, name)));
    }
    let hint = if coverage.undecided().is_empty() {
        "no player can get here yet, so the game still builds"
    } else {
        "no play that gets here was found, but there may be one"
    };
    add_warnings(game, &unreached, criteria, hint, &mut findings);
    findings.finish()
}

/// Gives a warning for each unresolved name, when it is not known whether a play meets it.
pub(crate) fn warn_of_unresolved(game: &Game, criteria: &Criteria) -> Vec<Diagnostic> {
    let names = first_at_each_origin(&game.unresolved, &mut BTreeSet::new());
    let hint = "a player who gets here is told that the game has a mistake; `advgen check` finds \
                out if any can";
    let mut findings = Diagnostics::default();
    add_warnings(game, &names, criteria, hint, &mut findings);
    findings.finish()
}

/// Drops the names whose origins have been seen. A link in a rule is in every vertex that uses the
/// rule, but should be reported once.
fn first_at_each_origin<'a>(
    names: impl IntoIterator<Item = &'a UnresolvedName>,
    seen_origins: &mut BTreeSet<Origin>,
) -> Vec<&'a UnresolvedName> {
    let mut firsts = Vec::new();
    for name in names {
        if seen_origins.insert(name.origin) {
            firsts.push(name);
        }
    }
    firsts
}

/// Adds a warning for each of these names that the settings do not allow.
fn add_warnings(
    game: &Game,
    names: &[&UnresolvedName],
    criteria: &Criteria,
    hint: &str,
    findings: &mut Diagnostics,
) {
    let allows = criteria.allows(Code::MissingVertex);
    for name in names {
        if allows(name.missing.as_str()) || allows(game.name(name.vertex)) {
            continue;
        }
        findings.add(|| missing_vertex(game, name).into_warning().hint(hint));
    }
}

fn missing_vertex(game: &Game, name: &UnresolvedName) -> Diagnostic {
    game.missing(&name.missing).on(game.locate(name.origin))
}

/// A route that meets the name. If the name is in a link, the route ends with that link.
fn route_to(replayer: &Replayer<'_>, name: &UnresolvedName) -> Option<Route> {
    match name.modifier {
        Some(link) if name.is_link => replayer.route_through(name.vertex, trigger(name), link),
        _ => replayer.route_to(name.vertex, trigger(name)),
    }
}

/// The event in which a player meets the name.
fn trigger(name: &UnresolvedName) -> Event {
    match name.modifier {
        None => Event::Arrival,
        Some(link) if name.is_link => Event::Offered(link),
        Some(modifier) => Event::Applies(modifier),
    }
}
