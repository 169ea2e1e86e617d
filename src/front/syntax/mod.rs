//! Parses text into S-expression forms that know where they are written. This module knows nothing
//! of games.
//!
//! The reader, lexpr, is made for Scheme, whose tokens differ from ours (it takes `5th-floor` for
//! two atoms), and it stops at the first error. So `tokens` and `balance` first find every error,
//! and `read` hands lexpr a masked copy of the well-formed text, in which no byte has moved.

mod balance;
mod form;
mod nesting;
mod read;
mod tokens;

use crate::support::diagnostic::{Diagnostics, Source, Span};

pub(crate) use form::{Call, Form, FormKind, Origin};
pub(crate) use nesting::{Nesting, OpenList};
pub(crate) use read::Table;
pub(crate) use tokens::is_symbol;

/// What could be read of one file.
#[derive(Debug)]
pub(crate) struct Forms {
    /// The top-level forms whose parentheses match.
    pub(crate) well_formed: Vec<Form>,
    /// False when an error hid part of the file, so that a name may be defined in the unread part.
    pub(crate) is_whole: bool,
    /// The first symbol of each top-level form that was left out because of an error.
    pub(crate) broken_heads: Vec<Span>,
}

/// Parses `source`. `file` is the number by which the forms' origins refer to it.
pub(crate) fn parse(
    source: &Source,
    file: usize,
    table: Table,
    diagnostics: &mut Diagnostics,
) -> Forms {
    let scan = tokens::scan(source, diagnostics);
    let balanced = balance::keep_balanced(source, &scan, diagnostics);
    Forms {
        well_formed: read::read(source, file, &balanced.tokens, table, diagnostics),
        is_whole: scan.is_whole,
        broken_heads: balanced.broken_heads,
    }
}
