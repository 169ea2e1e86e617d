//! Puts a test before each operation that may fail, so that a search finds the plays on which it
//! does.

use super::Facts;
use crate::front::ink::compile::name_of;
use crate::front::ink::graph::{Arm, Code, NodeId, Operation, Term};
use crate::front::ink::kinds::{Class, KindTable, Mismatch};
use crate::front::ink::syntax::sign_of;
use crate::model::program::{Builtin, Value};

/// The story stops with the message where the test holds.
struct Check {
    test: Term,
    message: String,
}

/// Guards against operands of the wrong kinds.
pub(super) fn check_kinds(code: &mut Code, kinds: &KindTable) {
    insert_checks(code, |term, is_test| {
        let mut mismatches = kinds.mismatches_in(term);
        if is_test && kinds.of(term).classes.has(Class::Place) {
            mismatches.push(Mismatch {
                builtin: Builtin::Truth,
                operands: vec![term.clone()],
                classes: vec![Class::Place],
            });
        }
        let check = |mismatch: Mismatch| Check {
            message: describe(&mismatch),
            test: Term::apply(
                Builtin::Fails,
                [Term::Apply(mismatch.builtin, mismatch.operands)],
            ),
        };
        mismatches.into_iter().map(check).collect()
    });
}

/// Guards against a division by zero among open values. The provers find any other by themselves.
pub(super) fn check_open_divisions(code: &mut Code, facts: &Facts) {
    insert_checks(code, |term, _| {
        let divisors = risky_divisors(term);
        if divisors.is_empty() || facts.is_closed(term) {
            return Vec::new();
        }
        let check = |divisor: &Term| Check {
            test: divisor.clone().negation(),
            message: "an expression here divides by zero".to_owned(),
        };
        divisors.into_iter().rev().map(check).collect()
    });
}

/// The divisors in a term that may be zero, the outermost first.
pub(super) fn risky_divisors(term: &Term) -> Vec<&Term> {
    let mut divisors = Vec::new();
    term.visit(&mut |part| {
        if let Term::Apply(Builtin::Divide | Builtin::Modulo, operands) = part {
            let is_zero = |value: &Value| [Value::Integer(0), Value::float(0.0)].contains(value);
            if operands[1].constant().is_none_or(is_zero) {
                divisors.push(&operands[1]);
            }
        }
    });
    divisors
}

/// `checks_for` is given each term, and whether it is a test.
fn insert_checks(code: &mut Code, checks_for: impl Fn(&Term, bool) -> Vec<Check>) {
    for id in code.ids() {
        if matches!(code[id].operation, Operation::Branch(_)) {
            check_branch(code, id, &checks_for);
            continue;
        }
        let guard = code.offer_at(id).map(|offer| &offer.guard);
        let terms = code[id].operation.terms().into_iter().chain(guard);
        let checks = terms.flat_map(|term| checks_for(term, false)).collect();
        put_before(code, id, checks);
    }
}

/// A later test is tried only if the earlier ones fail, so its checks start a branch of their own.
fn check_branch(code: &mut Code, mut id: NodeId, checks_for: &impl Fn(&Term, bool) -> Vec<Check>) {
    let mut position = 0;
    while let Operation::Branch(arms) = &mut code[id].operation
        && let Some(test) = &arms[position].test
    {
        let checks = checks_for(test, true);
        if !checks.is_empty() && position > 0 {
            let later = Operation::Branch(arms.split_off(position));
            let head = code.add_like(id, later, id);
            if let Operation::Branch(earlier) = &mut code[id].operation {
                earlier.push(Arm { test: None, head });
            }
            id = head;
            position = 0;
        }
        id = put_before(code, id, checks);
        position += 1;
    }
}

/// Gives the node's new id.
fn put_before(code: &mut Code, mut id: NodeId, checks: Vec<Check>) -> NodeId {
    for Check { test, message } in checks {
        let failure = code.add_like(id, Operation::Fail(message.into()), id);
        let moved = code.insert_before(id, Operation::Pass);
        code[id].operation = Operation::fork(test, failure, moved);
        id = moved;
    }
    id
}

fn describe(mismatch: &Mismatch) -> String {
    let classes: Vec<&str> = mismatch.classes.iter().map(|&it| in_words(it)).collect();
    let classes = classes.join(" and ");
    match name_of(mismatch.builtin).or(sign_of(mismatch.builtin)) {
        Some(name) => format!("`{name}` cannot be used on {classes}"),
        None if mismatch.builtin == Builtin::Truth => format!("{classes} cannot be a condition"),
        None if mismatch.builtin == Builtin::Whole => {
            format!("this needs a whole number, but gets {classes}")
        }
        None => format!("this cannot be done with {classes}"),
    }
}

fn in_words(class: Class) -> &'static str {
    match class {
        Class::Integer => "a number",
        Class::Float => "a number with a fraction",
        Class::Boolean => "true or false",
        Class::Text | Class::BuiltText => "a string",
        Class::Place => "a divert",
        Class::List => "a list",
        Class::Void | Class::Stack => "the result of a function that has returned nothing",
    }
}
