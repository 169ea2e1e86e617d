//! Turns terms of any kind into formulas, which the machine computes exactly.

use super::value::{Encoded, Plain};
use super::{Encoder, Storage};
use crate::front::ink::graph::Term;
use crate::front::ink::kinds::Class;
use crate::model::program::{Builtin, Expr, Formula, ListType, OpenDeclarations, Value};
use crate::support::fingerprint::Shared;

const UNSET: Formula = Formula::Constant(Value::Integer(0));

fn of_cases(mut cases: Vec<(Expr, Formula)>) -> Formula {
    cases.retain(|(test, _)| !test.is_never());
    // The last case needs no test.
    match cases.pop() {
        None => UNSET,
        Some((_, only)) if cases.is_empty() => only,
        Some((_, last)) => {
            cases.push((Expr::TRUE, last));
            Formula::Cases(cases)
        }
    }
}

fn of_plain(plain: Plain) -> Formula {
    match plain {
        Plain::Integer(number) => Formula::Integer(number),
        Plain::List(list) => Formula::Members(
            list.items
                .into_iter()
                .map(|(item, test)| (test, item))
                .collect(),
            list.last_types
                .into_iter()
                .map(|(of, test)| (test, of))
                .collect(),
        ),
        _ => {
            let values = plain.possibilities().into_iter();
            of_cases(
                values
                    .map(|(test, value)| (test, Formula::Constant(value)))
                    .collect(),
            )
        }
    }
}

fn of_encoded(Encoded(cases): Encoded) -> Formula {
    of_cases(
        cases
            .into_iter()
            .map(|case| (case.test, of_plain(case.plain)))
            .collect(),
    )
}

impl Encoder<'_> {
    pub(crate) fn formula(&self, term: &Term) -> Formula {
        match term {
            Term::Constant(value) => Formula::Constant(value.clone()),
            Term::Read(variable) => match &self.storage[variable.0] {
                Storage::Open(open) => Formula::Read(open.clone()),
                Storage::Constant(start) => start.clone().map_or(UNSET, Formula::Constant),
                Storage::Closed(slots) => of_encoded(slots.read()),
            },
            Term::Next(count) => {
                let operands = [Term::Read(*count), Term::integer(1)];
                self.formula(&Term::apply(Builtin::Add, operands))
            }
            // A closed list would lose the order in which its items come together.
            Term::Apply(builtin, operands)
                if !self.is_closed(term)
                    || self.typed.facts.kinds.of(term).classes.has(Class::List) =>
            {
                Formula::Apply(
                    *builtin,
                    operands.iter().map(|it| self.formula(it)).collect(),
                )
            }
            _ => of_encoded(self.encode(term)),
        }
    }

    pub(crate) fn open_declarations(&self, list_types: &[Shared<ListType>]) -> OpenDeclarations {
        let ids = self.typed.subject.variables.ids();
        let variables: Vec<_> = ids
            .filter_map(|id| self.open_variable(id))
            .cloned()
            .collect();
        if variables.is_empty() {
            return OpenDeclarations {
                list_types: list_types.to_vec(),
                ..OpenDeclarations::default()
            };
        }
        OpenDeclarations {
            variables,
            list_types: list_types.to_vec(),
            places: self.words.places.iter().skip(1).cloned().collect(),
            fragments: self.words.texts.iter().skip(1).cloned().collect(),
            typed: Vec::new(),
        }
    }
}
