//! Finds the variables and the terms that cannot be put in properties and numbers.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::Subject;
use super::definitions::Definitions;
use super::ranges::Ranges;
use super::uses::observed;
use crate::front::ink::graph::{Term, VariableId};
use crate::front::ink::kinds::{Class, Classes, KindTable, Kinds};
use crate::model::program::{Builtin, Number, Value};

/// A closed list has a property for each item that it can hold.
const MAX_ITEMS: usize = 1024;
/// An operation that depends on the order of items looks at each pair of them.
const MAX_ORDERED_ITEMS: usize = 128;
/// A search of one text in another is worked out for each pair that can meet.
const MAX_TEXT_PAIRS: usize = 4096;
/// A closed draw has a link for each outcome.
const MAX_OUTCOMES: i64 = 1024;
/// If the number of outcomes varies, it has those links for each such number.
const MAX_VARYING_OUTCOMES: i64 = 64;

pub(crate) struct Openness(Vec<bool>);

fn is_closed_value(value: &Value) -> bool {
    match value {
        Value::Integer(number) => number.abs() <= Number::LIMIT,
        _ => !Classes::from(Class::of(value)).is_open_ended(),
    }
}

/// Whether an operation on closed values of these kinds can be put as an expression.
fn has_encoding(builtin: Builtin, operands: &[Cow<'_, Kinds>]) -> bool {
    use Builtin as B;
    let any_has = |class| operands.iter().any(|it| it.classes.has(class));
    let is_short = operands
        .iter()
        .all(|it| it.items.len() <= MAX_ORDERED_ITEMS);
    match builtin {
        B::Join | B::Tidy | B::Push | B::Peek | B::Pop | B::Power | B::ToFloat => false,
        B::Add if any_has(Class::Text) => false,
        B::Add | B::Subtract => is_short || !any_has(Class::Integer),
        B::Has | B::Lacks if any_has(Class::Text) => {
            let pairs = operands[0].texts.len() * operands[1].texts.len();
            !any_has(Class::Integer) && pairs <= MAX_TEXT_PAIRS
        }
        B::ListMin | B::ListMax => is_short && !operands[0].has_ties(),
        B::ListNth => operands[0].items.len() as i64 <= MAX_VARYING_OUTCOMES,
        B::ListRange | B::ListValue | B::Less | B::AtMost | B::Greater | B::AtLeast => is_short,
        _ => true,
    }
}

/// The lists that must remember the order in which their items were added. Ink goes by that order
/// to find the lowest or the highest of two items with one number.
fn ordered_lists(subject: &Subject, definitions: &Definitions<'_>, kinds: &KindTable) -> Vec<bool> {
    let lists_in = |term: &Term, lists: &mut Vec<VariableId>| {
        term.visit_reads(&mut |variable| {
            if kinds.of_variable(variable).has_ties() {
                lists.push(variable);
            }
        });
    };
    let assigned = subject
        .variables
        .ids()
        .flat_map(|id| definitions.of(id))
        .map(|it| it.term);
    let mut seeds = Vec::new();
    for term in observed(subject)
        .into_iter()
        .map(|(term, _)| term)
        .chain(assigned)
    {
        term.visit(&mut |part| {
            if let Term::Apply(Builtin::ListMin | Builtin::ListMax, operands) = part {
                lists_in(&operands[0], &mut seeds);
            }
        });
    }
    definitions.trace_back(seeds, lists_in)
}

impl Openness {
    pub(super) fn find(
        subject: &Subject,
        definitions: &Definitions<'_>,
        kinds: &KindTable,
        ranges: &Ranges,
        opened: &BTreeSet<VariableId>,
    ) -> Self {
        let variables = &subject.variables;
        let mut openness = Self(ordered_lists(subject, definitions, kinds));
        let mut readers = vec![Vec::new(); variables.len()];
        for id in variables.ids() {
            let own = kinds.of_variable(id);
            openness.0[id.0] |= opened.contains(&id)
                || own.classes.is_open_ended()
                || own.items.len() > MAX_ITEMS
                || variables[id]
                    .start()
                    .is_some_and(|start| !is_closed_value(&start));
            // A test of open values can set a closed truth, by a branch.
            if own.classes == Class::Boolean.into() {
                continue;
            }
            for definition in definitions.of(id) {
                let term = definition.term;
                term.visit_reads(&mut |read| readers[read.0].push(id));
                let most = if term.constant().is_some() {
                    MAX_OUTCOMES
                } else {
                    MAX_VARYING_OUTCOMES
                };
                let is_too_wide = definition.is_draw && ranges.of_term(term, kinds).high > most;
                openness.0[id.0] |= is_too_wide || !openness.is_closed(term, kinds);
            }
        }
        let mut waiting: Vec<VariableId> = variables.ids().filter(|id| openness.0[id.0]).collect();
        while let Some(variable) = waiting.pop() {
            for &reader in &readers[variable.0] {
                if !std::mem::replace(&mut openness.0[reader.0], true) {
                    waiting.push(reader);
                }
            }
        }
        openness
    }

    pub(crate) fn is_open(&self, variable: VariableId) -> bool {
        self.0[variable.0]
    }

    pub(super) fn is_closed(&self, term: &Term, kinds: &KindTable) -> bool {
        // Whether an operation fails depends only on the classes of its operands.
        if let Term::Apply(Builtin::Fails, tried) = term
            && let [Term::Apply(_, operands)] = &tried[..]
        {
            return operands
                .iter()
                .all(|operand| self.is_closed(operand, kinds));
        }
        let mut is_closed = true;
        term.visit(&mut |part| match part {
            Term::Constant(value) => is_closed &= is_closed_value(value),
            Term::Read(variable) | Term::Next(variable) => is_closed &= !self.is_open(*variable),
            _ => {}
        });
        if is_closed {
            kinds.examine(term, &mut |part, operands| {
                if let Term::Apply(builtin, _) = part {
                    is_closed &= has_encoding(*builtin, operands);
                }
            });
        }
        is_closed
    }
}
