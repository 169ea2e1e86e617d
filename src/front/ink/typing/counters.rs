//! Lets the provers follow a counter that grows without end.
//!
//! Such a counter gets a **twin** of the same name, which stops just past the highest number that
//! the counter is compared with. Those comparisons read the twin. The counter itself becomes open,
//! and drops out if nothing else reads it.

use std::collections::{BTreeMap, BTreeSet};

use super::definitions::{Definition, Definitions};
use super::uses::Use;
use super::{Facts, Subject};
use crate::front::ink::graph::{Assignment, Operation, Role, Term, VariableId};
use crate::front::ink::kinds::Class;
use crate::model::program::{Builtin, Value};

/// Whether a definition adds to a counter, or gives it a value that does not depend on it.
fn never_lowers(
    counter: VariableId,
    definition: &Definition<'_>,
    all: &BTreeSet<VariableId>,
    facts: &Facts,
) -> bool {
    let is_plain = |term: &Term| {
        let mut reads_counter = false;
        term.visit_reads(&mut |variable| reads_counter |= all.contains(&variable));
        !reads_counter
            && facts.is_closed(term)
            && facts.ranges.of_term(term, &facts.kinds).is_finite()
    };
    if let Term::Apply(Builtin::Add, operands) = definition.term
        && let Some(own) = operands.iter().position(|it| *it == Term::Read(counter))
    {
        let step = &operands[1 - own];
        return is_plain(step) && facts.ranges.of_term(step, &facts.kinds).low >= 0;
    }
    !definition.is_draw && is_plain(definition.term)
}

/// Those of `counters` that can have twins.
pub(super) fn cappable(
    subject: &Subject,
    facts: &Facts,
    counters: &BTreeSet<VariableId>,
) -> BTreeSet<VariableId> {
    if counters.is_empty() {
        return BTreeSet::new();
    }
    let definitions = Definitions::new(subject);
    let only_rises = |&counter: &VariableId| {
        let mut own = definitions.of(counter).iter();
        let is_number = facts.kinds.of_variable(counter).classes == Class::Integer.into();
        matches!(subject.variables[counter].role, Role::Count(_))
            || (is_number && own.all(|it| never_lowers(counter, it, counters, facts)))
    };
    counters.iter().copied().filter(only_rises).collect()
}

/// Gives a twin to each of `counters` that can have one.
pub(super) fn add_twins(
    subject: &mut Subject,
    facts: &Facts,
    counters: &BTreeSet<VariableId>,
) -> BTreeSet<VariableId> {
    let mut twins = BTreeMap::new();
    for counter in cappable(subject, facts, counters) {
        twins.insert(counter, subject.variables.twin_of(counter));
    }
    if twins.is_empty() {
        return BTreeSet::new();
    }
    let code = &mut subject.flat.code;
    for node in &mut code.nodes {
        let usage = Use::by(&node.operation);
        for term in node.operation.terms_mut() {
            compare_twins(term, usage, &twins);
        }
        let Operation::Set(sets) = &mut node.operation else {
            continue;
        };
        for set in sets.clone() {
            if let Some(&twin) = twins.get(&set.variable) {
                let cap = match subject.variables[twin].start() {
                    _ if matches!(subject.variables[twin].role, Role::Count(_)) => None,
                    Some(Value::Integer(start)) => {
                        Some(facts.uses.past_comparisons(set.variable).max(start))
                    }
                    _ => Some(facts.uses.past_comparisons(set.variable)),
                };
                sets.push(assignment_of_twin(set, twin, cap));
            }
        }
    }
    let guards = code.offers.iter_mut().map(|offer| &mut offer.guard);
    for test in guards.chain(&mut subject.sought_everywhere) {
        compare_twins(test, Use::TRUTH, &twins);
    }
    twins.into_values().collect()
}

/// A count needs no `cap` here, since it stops by itself where the story sees no difference.
fn assignment_of_twin(set: Assignment, twin: VariableId, cap: Option<i64>) -> Assignment {
    let mut value = set.value;
    value.rewrite(&mut |part| {
        if let Term::Read(variable) | Term::Next(variable) = part
            && *variable == set.variable
        {
            *variable = twin;
        }
    });
    if let Some(cap) = cap {
        value = Term::apply(Builtin::Min, [value, Term::integer(cap)]);
    }
    Assignment::new(twin, value)
}

fn compare_twins(term: &mut Term, usage: Use, twins: &BTreeMap<VariableId, VariableId>) {
    match term {
        Term::Read(variable) if usage != Use::Exact => {
            *variable = *twins.get(variable).unwrap_or(variable);
        }
        Term::Apply(builtin, operands) => {
            for index in 0..operands.len() {
                let usage = usage.of_operand(*builtin, operands, index);
                compare_twins(&mut operands[index], usage, twins);
            }
        }
        _ => {}
    }
}
