//! Lists the events about which a check asks, for each vertex.

use super::Event;
use crate::model::machine::{FaultKind, FaultSite};
use crate::model::program::{
    Condition, Direction, Effect, Expr, ModifierId, ModifierLogic, VertexLogic,
};

/// Lists the events that a vertex's logic does not rule out by itself.
///
/// An engine stops reading a vertex's states once it has seen every event in question. Leaving out
/// the impossible events therefore lets it read only a few states of most vertexes.
pub(super) fn possible_events(logic: &VertexLogic) -> Vec<Event> {
    let mut events = vec![Event::Arrival];
    for (modifier, _) in logic.modifiers() {
        events.push(Event::Applies(modifier));
    }

    // A link can be hidden only by a later link in the same direction.
    let mut last_by_direction = [None; Direction::COUNT];
    for (modifier, link, _) in logic.links() {
        let Some(direction) = link.direction else {
            continue;
        };
        if let Some(earlier) = last_by_direction[direction as usize].replace(modifier) {
            events.push(Event::Hidden(earlier));
            events.push(Event::Offered(earlier));
        }
    }

    let has_unconditional_link = logic
        .links()
        .any(|(modifier, ..)| logic[modifier].guard.is_empty());
    if !has_unconditional_link && !logic.is_transient {
        events.push(Event::NoLink);
    }
    events
}

/// Lists the faults of a vertex that the ranges of the numbers do not rule out.
pub(super) fn possible_faults(logic: &VertexLogic) -> Vec<Event> {
    let mut events = Vec::new();
    let mut add = |modifier, site, range| {
        events.push(Event::Fault(FaultKind {
            modifier,
            site,
            range,
        }));
    };

    for (group, include) in logic.groups.iter().enumerate() {
        for (index, modifier) in ModifierLogic::fallible(&include.modifiers) {
            let id = ModifierId { group, index };
            let mut tests = modifier.guard.iter().filter_map(Condition::test);
            if tests.any(Expr::may_fail) {
                add(id, FaultSite::Guard, None);
            }
            if modifier.shows.iter().any(Expr::may_fail) {
                add(id, FaultSite::Text, None);
            }
        }
    }

    for (id, link, _) in logic.links() {
        let mut values = link.effects.iter().filter_map(Effect::expr);
        if values.any(Expr::may_fail) {
            add(id, FaultSite::Link, None);
        }
        for number in link.effects.iter().filter_map(Effect::number_at_risk) {
            add(id, FaultSite::Link, Some(number.digest()));
        }
    }
    events
}
