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
    if name.is_scratch()
        && let Some(words) = purpose_in_words(name.as_written())
    {
        return words.to_owned();
    }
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

/// The item, if a variable tells whether a list in Ink holds one. The list is the variable's owner.
pub(crate) fn list_item_of(name: &Name) -> Option<&str> {
    let Some(VariableKind::Aspect { aspect, .. }) = name.kind() else {
        return None;
    };
    aspect.strip_prefix("has;")?.rsplit('.').next()
}

/// Words for the variables that the front end for Ink makes up.
fn purpose_in_words(purpose: &str) -> Option<&'static str> {
    Some(match purpose {
        "alternatives" => "sequences",
        "shuffle" | "card" => "shuffles",
        "chance" => "random numbers",
        "waiting" | "offered" | "choices" => "the choices on offer",
        "wording" | "tagging" => "the words of choices",
        "turns" => "counts of turns",
        "calls" | "caller" => "tunnels that call themselves",
        "value" | "operand" | "result" | "test" | "string" => "parts of expressions",
        _ => return None,
    })
}
