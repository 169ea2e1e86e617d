//! Parses text into S-expression forms with their places. It knows nothing of games.
//!
//! lexpr reads Scheme, whose tokens differ from ours (it takes `5th-floor` for two atoms), and it
//! stops at the first error. So `tokens` and `balance` first find every error, and `read` hands
//! lexpr a masked copy of the sound forms in which no byte has moved.

mod balance;
mod form;
mod read;
mod tokens;

use crate::support::diagnostic::{Diagnostics, Source, Span};
pub(crate) use form::{Form, Kind, Origin};

/// A list that may hold very many numbers, known by the first words of its top-level form and of itself.
pub(crate) type Table = [&'static str; 2];

#[derive(Debug)]
pub(crate) struct Forms {
    pub(crate) sound: Vec<Form>,
    /// This is false when an error hid part of the file, so that a name may be defined where we cannot see.
    pub(crate) is_whole: bool,
    /// These are the first symbols of the top-level forms that were left out for an error.
    pub(crate) broken_heads: Vec<Span>,
}

/// `file` is the number by which the forms' origins name `source`.
pub(crate) fn parse(
    source: &Source,
    file: usize,
    table: Table,
    findings: &mut Diagnostics,
) -> Forms {
    let scan = tokens::scan(source, findings);
    let balanced = balance::keep_balanced(source, &scan, findings);
    Forms {
        sound: read::read((source, file), &balanced.sound, table, findings),
        is_whole: scan.is_whole,
        broken_heads: balanced.broken_heads,
    }
}
