//! Words the errors that stop a play of a story.

use crate::front::ink::lower::error_message;
use crate::front::levels::language::describe_fault;
use crate::model::machine::Fault;
use crate::model::program::Number;
use crate::support::diagnostic::{Code, Diagnostic};

pub(super) fn describe(fault: &Fault) -> Diagnostic {
    match fault {
        Fault::OutOfRange(number, value) => match error_message(number) {
            Some(message) => Diagnostic::error(Code::BadValue, message),
            None => past_guess(number, *value),
        },
        Fault::DivisionByZero(_) => describe_fault(&Fault::DivisionByZero(None)),
        Fault::Overflow(_) => Diagnostic::error(
            Code::OutOfRange,
            "a number or a string here grows too large",
        ),
        Fault::WrongKind | Fault::TooDeep => describe_fault(fault),
    }
}

/// A range is lowering's guess, so to leave it is to grow without any end that the text shows.
fn past_guess(number: &Number, value: i64) -> Diagnostic {
    let name = number.name.as_written();
    let mut what = format!("`{name}`");
    let mut hint = format!("stop it somewhere, as in `~ {name} = MIN({name} + 1, 10)`");
    if let Some(place) = number.name.counted_vertex() {
        what = format!("the read count of `{place}`");
        hint = "compare the count with a number, in place of showing it or doing sums with it"
            .to_owned();
    }
    let message =
        format!("pages cannot hold a counter that grows without end: {what} comes to {value} here");
    Diagnostic::error(Code::Unsupported, message)
        .hint(hint)
        .hint("or set `format = \"player\"` under [build]")
}
