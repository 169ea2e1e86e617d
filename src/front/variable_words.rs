//! Words a variable for an author, with none of the names that lowering makes up.

use crate::model::program::{Name, VariableKind};

/// Whether a description of a variable marks the author's names, as a diagnostic does.
#[derive(Clone, Copy)]
pub(crate) enum Quoting {
    Plain,
    Backticks,
}

/// Gives "coins", "visits to inn" or "a choice in hall".
pub(crate) fn variable_in_words(name: &Name, quoting: Quoting) -> String {
    let (lead, subject) = match name.kind() {
        Some(VariableKind::Visits { vertex }) if matches!(quoting, Quoting::Backticks) => {
            ("the visits to ", vertex.as_str())
        }
        Some(VariableKind::Visits { vertex }) => ("visits to ", vertex.as_str()),
        Some(VariableKind::Once { home, .. }) => ("a choice in ", home.as_str()),
        _ => ("", name.as_written()),
    };
    match quoting {
        Quoting::Plain => format!("{lead}{subject}"),
        Quoting::Backticks => format!("{lead}`{subject}`"),
    }
}
