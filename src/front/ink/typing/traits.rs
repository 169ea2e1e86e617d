//! Finds the variables of which a story can tell more than their plain values.

use super::Subject;
use super::definitions::Definitions;
use super::uses::{Use, observed};
use crate::front::ink::graph::{Term, VariableId};
use crate::front::ink::kinds::{Class, KindTable};
use crate::model::program::Builtin;

pub(crate) struct Traits {
    is_spelt: Vec<bool>,
    has_types: Vec<bool>,
}

/// Every term of a story that stands in no other.
fn all_terms(subject: &Subject) -> impl Iterator<Item = &Term> {
    let code = &subject.flat.code;
    let own = code.nodes.iter().flat_map(|node| node.operation.terms());
    let guards = code.offers.iter().map(|offer| &offer.guard);
    own.chain(guards).chain(&subject.sought_everywhere)
}

/// Adds the variables whose values a term may hand on as they are.
fn add_copied(term: &Term, found: &mut Vec<VariableId>) {
    match term {
        Term::Read(variable) => found.push(*variable),
        Term::Apply(Builtin::If | Builtin::Replace, operands) => {
            for operand in &operands[1..] {
                add_copied(operand, found);
            }
        }
        _ => {}
    }
}

/// Adds the lists from which a term takes its types, if it has no item.
fn add_type_sources(term: &Term, found: &mut Vec<VariableId>) {
    let sources = match term {
        Term::Read(variable) => return found.push(*variable),
        Term::Apply(Builtin::If, operands) => &operands[1..],
        Term::Apply(Builtin::Replace, operands) => operands,
        Term::Apply(Builtin::Add | Builtin::Subtract, operands) => &operands[..1],
        _ => return,
    };
    for source in sources {
        add_type_sources(source, found);
    }
}

fn lists_with_types(subject: &Subject, definitions: &Definitions<'_>) -> Vec<bool> {
    let mut seeds = Vec::new();
    for term in all_terms(subject) {
        term.visit(&mut |part| {
            if let Term::Apply(Builtin::ListAll | Builtin::ListInvert, operands) = part {
                add_type_sources(&operands[0], &mut seeds);
            }
        });
    }
    definitions.trace_back(seeds, add_type_sources)
}

fn spelt_variables(
    subject: &Subject,
    definitions: &Definitions<'_>,
    kinds: &KindTable,
) -> Vec<bool> {
    let mut seeds = Vec::new();
    for (term, usage) in observed(subject) {
        if usage == Use::Exact {
            add_copied(term, &mut seeds);
        }
    }
    let is_text = |term: &Term| {
        let classes = kinds.of(term).classes;
        classes.has(Class::Text) || classes.has(Class::BuiltText)
    };
    for term in all_terms(subject) {
        term.visit(&mut |part| {
            let Term::Apply(builtin, operands) = part else {
                return;
            };
            let spells = match builtin {
                Builtin::Join | Builtin::Push => true,
                Builtin::Add
                | Builtin::Equal
                | Builtin::Unequal
                | Builtin::Has
                | Builtin::Lacks => operands.iter().any(is_text),
                _ => false,
            };
            for operand in operands.iter().filter(|_| spells) {
                add_copied(operand, &mut seeds);
            }
        });
    }
    definitions.trace_back(seeds, add_copied)
}

/// An assignment needs the variable's old value only to keep the types of a list that is emptied.
pub(super) fn drop_idle_replacements(subject: &mut Subject, kinds: &KindTable) {
    let has_types = lists_with_types(subject, &Definitions::new(subject));
    subject.flat.code.rewrite_terms(&mut |term| {
        let Term::Apply(Builtin::Replace, operands) = term else {
            return;
        };
        let is_idle = match operands[0] {
            Term::Read(old) => {
                !has_types[old.0] || !kinds.of_variable(old).classes.has(Class::List)
            }
            _ => false,
        };
        if is_idle {
            *term = operands.swap_remove(1);
        }
    });
}

impl Traits {
    pub(super) fn find(subject: &Subject, kinds: &KindTable) -> Self {
        let definitions = Definitions::new(subject);
        Self {
            is_spelt: spelt_variables(subject, &definitions, kinds),
            has_types: lists_with_types(subject, &definitions),
        }
    }

    /// Whether the variable may be put into words, so that `true` differs from 1.
    pub(crate) fn is_spelt(&self, variable: VariableId) -> bool {
        self.is_spelt[variable.0]
    }

    /// Whether it can show which types of item the variable last had.
    pub(crate) fn has_types(&self, variable: VariableId) -> bool {
        self.has_types[variable.0]
    }
}
