//! Decides how each variable of a flattened story is held.
//!
//! A **closed** variable becomes properties and numbers, which the provers follow. An **open** one
//! is computed exactly by the machine alone. This module also rewrites the story so that each test
//! is wholly the one or the other.

mod checks;
mod counters;
mod definitions;
mod facts;
mod forks;
mod openness;
mod ranges;
mod relevance;
mod subject;
mod traits;
mod uses;

use std::collections::BTreeSet;

use super::graph::{Operation, VariableId};
use super::kinds::KindTable;
use crate::model::program::Name;
pub(super) use facts::Facts;
use relevance::Relevance;
pub(super) use subject::Subject;
pub(super) use traits::Traits;

/// Luck that changes only what is told is left open if it has more outcomes than this.
const MAX_IDLE_OUTCOMES: i64 = 20;

pub(crate) struct Typed {
    pub(crate) subject: Subject,
    pub(crate) facts: Facts,
    pub(crate) traits: Traits,
    /// The closed twins of counters that grow without end.
    pub(crate) twins: BTreeSet<VariableId>,
    /// This is present if the story has luck or open values, which only the player can run.
    pub(crate) relevance: Option<Relevance>,
}

/// `unbounded` are the counters that have been seen to outgrow their guessed ranges.
pub(super) fn assign_types(mut subject: Subject, unbounded: &BTreeSet<Name>) -> Typed {
    let kinds = KindTable::infer(&subject.flat.code, &subject.variables);
    checks::check_kinds(&mut subject.flat.code, &kinds);
    traits::drop_idle_replacements(&mut subject, &kinds);

    let variables = &subject.variables;
    let is_unbounded = |&id: &VariableId| unbounded.contains(&variables[id].name);
    let mut opened: BTreeSet<VariableId> = variables.ids().filter(is_unbounded).collect();
    let mut facts = Facts::gather(&subject, kinds, &opened);
    let mut twins = counters::add_twins(&mut subject, &facts, &opened);
    if !twins.is_empty() {
        facts = Facts::of(&subject, &opened);
    }

    let mut relevance = None;
    if facts.needs_player(&subject) {
        facts = hide_from_provers(&mut subject, facts, &mut opened, &mut twins);
        checks::check_open_divisions(&mut subject.flat.code, &facts);
        forks::split(&mut subject, &facts);
        facts = Facts::of(&subject, &opened);
        relevance = Some(Relevance::find(&subject, &twins));
    }
    Typed {
        traits: Traits::find(&subject, &facts.kinds),
        subject,
        facts,
        twins,
        relevance,
    }
}

/// A story that needs the player anyway loses nothing by more open values. So this opens all that
/// would multiply the provers' states without changing any play's course.
fn hide_from_provers(
    subject: &mut Subject,
    facts: Facts,
    opened: &mut BTreeSet<VariableId>,
    twins: &mut BTreeSet<VariableId>,
) -> Facts {
    let relevance = Relevance::find(subject, twins);
    let mut compared = BTreeSet::new();
    for id in subject.variables.ids() {
        if !facts.ranges.is_guessed(id) || facts.openness.is_open(id) {
            continue;
        }
        if !relevance.is_relevant(id) {
            opened.insert(id);
        } else if !relevance.needs_exact_value(id) {
            compared.insert(id);
        }
    }
    for node in &subject.flat.code.nodes {
        let Operation::Draw(draw) = &node.operation else {
            continue;
        };
        if relevance.is_relevant(draw.into) {
            continue;
        }
        opened.extend(draw.deck);
        if facts.ranges.of(draw.into).high >= MAX_IDLE_OUTCOMES {
            opened.insert(draw.into);
        }
    }
    let cappable = counters::cappable(subject, &facts, &compared);
    twins.extend(counters::add_twins(subject, &facts, &cappable));
    opened.extend(cappable);
    Facts::of(subject, opened)
}
