//! Finds which variables make a difference to a story, and how finely it tells their values apart.
//!
//! The names of pages hold capped counts, so these rules must not change.

use super::Subject;
use super::definitions::Definitions;
use crate::front::ink::graph::{Operation, Term, VariableId};
use crate::model::program::{Builtin, Number, Value};

/// What a story wants to know of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// Only how it compares with this number.
    Compared(i64),
    Exact,
}

pub(crate) struct Uses {
    matters: Vec<bool>,
    is_changed: Vec<bool>,
    tally: Vec<Tally>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    is_exact: bool,
    /// The extremes of the numbers that the variable is compared with, and of 0.
    lowest: i64,
    highest: i64,
}

impl Use {
    pub(super) const TRUTH: Self = Self::Compared(0);

    /// The use of one operand, where this is the use of the result.
    pub(super) fn of_operand(self, builtin: Builtin, operands: &[Term], index: usize) -> Self {
        use Builtin as B;
        match builtin {
            B::And | B::Or | B::Not | B::Truth => Self::TRUTH,
            B::If if index == 0 => Self::TRUTH,
            B::If => self,
            B::Equal | B::Unequal | B::Less | B::AtMost | B::Greater | B::AtLeast => {
                match operands[1 - index] {
                    Term::Constant(Value::Integer(number)) => Self::Compared(number),
                    _ => Self::Exact,
                }
            }
            _ => Self::Exact,
        }
    }

    /// Visits each read in a term that is used in this way.
    pub(super) fn visit(self, term: &Term, each: &mut impl FnMut(VariableId, Self)) {
        match term {
            Term::Read(variable) => each(*variable, self),
            Term::Next(variable) => each(*variable, Self::TRUTH),
            Term::Apply(builtin, operands) => {
                for (index, operand) in operands.iter().enumerate() {
                    self.of_operand(*builtin, operands, index)
                        .visit(operand, each);
                }
            }
            _ => {}
        }
    }

    /// The use of an operation's own terms.
    pub(super) fn by(operation: &Operation) -> Self {
        match operation {
            Operation::Branch(_) => Self::TRUTH,
            _ => Self::Exact,
        }
    }
}

/// The terms whose values a player or an assertion can tell.
pub(super) fn observed(subject: &Subject) -> Vec<(&Term, Use)> {
    let code = &subject.flat.code;
    let mut terms = Vec::new();
    for operation in code.nodes.iter().map(|node| &node.operation) {
        match operation {
            Operation::Set(_) | Operation::Draw(_) => {}
            Operation::Offer(offer) => {
                let offer = &code.offers[offer.0];
                terms.push((&offer.guard, Use::TRUTH));
                for wording in offer.wordings() {
                    terms.push((&wording.test, Use::TRUTH));
                    terms.extend(wording.value().map(|value| (value, Use::Exact)));
                }
            }
            _ => terms.extend(
                operation
                    .terms()
                    .into_iter()
                    .map(|it| (it, Use::by(operation))),
            ),
        }
    }
    terms.extend(subject.sought_everywhere.iter().map(|it| (it, Use::TRUTH)));
    terms
}

impl Uses {
    pub(super) fn find(subject: &Subject, definitions: &Definitions<'_>) -> Self {
        let mut tally = vec![Tally::default(); subject.variables.len()];
        let mut note = |term: &Term, usage: Use, read: &mut Vec<VariableId>| {
            usage.visit(term, &mut |variable, usage| {
                tally[variable.0].add(usage);
                read.push(variable);
            });
        };
        let mut read = subject.kept.clone();
        for (term, usage) in observed(subject) {
            note(term, usage, &mut read);
        }
        let matters = definitions.trace_back(read, |term, read| note(term, Use::Exact, read));
        let is_changed = subject
            .variables
            .ids()
            .map(|id| !definitions.of(id).is_empty());
        Self {
            matters,
            is_changed: is_changed.collect(),
            tally,
        }
    }

    pub(crate) fn matters(&self, variable: VariableId) -> bool {
        self.matters[variable.0]
    }

    pub(crate) fn is_changed(&self, variable: VariableId) -> bool {
        self.is_changed[variable.0]
    }

    /// The value past which the story tells no difference, if there is one.
    pub(crate) fn cap(&self, variable: VariableId) -> Option<i64> {
        let is_exact = self.tally[variable.0].is_exact;
        (!is_exact).then(|| self.past_comparisons(variable))
    }

    /// The lowest positive value that is above all that the variable is compared with.
    pub(super) fn past_comparisons(&self, variable: VariableId) -> i64 {
        (self.tally[variable.0].highest + 1).min(Number::LIMIT)
    }

    /// How far from zero the numbers lie that the variable is compared with.
    pub(super) fn widest_comparison(&self, variable: VariableId) -> i64 {
        let tally = self.tally[variable.0];
        tally.highest.max(-tally.lowest)
    }
}

impl Tally {
    fn add(&mut self, usage: Use) {
        match usage {
            Use::Exact => self.is_exact = true,
            Use::Compared(number) => {
                self.lowest = self.lowest.min(number);
                self.highest = self.highest.max(number);
            }
        }
    }
}
