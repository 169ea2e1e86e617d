//! Text to S-expression forms with spans. Knows nothing of games.
//!
//! lexpr reads Scheme, whose tokens differ from ours (it takes `5th-floor` for two atoms), and it
//! stops at the first error. So `tokens` and `balance` first find every slip, and `read` hands
//! lexpr a masked copy of the sound forms in which no byte has moved.

mod balance;
mod read;
mod tokens;

use crate::diagnostic::{Diagnostics, Source, Span};

#[derive(Debug)]
pub(crate) struct Form {
    pub(crate) span: Span,
    pub(crate) kind: Kind,
}

#[derive(Debug)]
pub(crate) enum Kind {
    /// Its spelling is the source at the form's span.
    Symbol,
    Text(Box<str>),
    List(Vec<Form>),
    /// Whole numbers in a row. Only a [`Table`] has these in place of symbols.
    Numbers,
}

/// A list that may hold very many numbers, known by the first words of its top-level form and of itself.
pub(crate) type Table = [&'static str; 2];

#[derive(Debug)]
pub(crate) struct Forms {
    pub(crate) sound: Vec<Form>,
    /// False when a slip hid part of the file, so that a name may be defined where we cannot see.
    pub(crate) is_whole: bool,
    /// The first symbol of each top-level form that was left out for a slip.
    pub(crate) broken_heads: Vec<Span>,
}

impl Form {
    /// Adds its own span, or that of each of its [`Kind::Numbers`].
    pub(crate) fn spread(&self, source: &Source, spans: &mut Vec<Span>) {
        match self.kind {
            Kind::Numbers => read::each_word(source, self.span, |word| spans.push(word)),
            _ => spans.push(self.span),
        }
    }
}

pub(crate) fn parse(source: &Source, table: Table, findings: &mut Diagnostics) -> Forms {
    let scan = tokens::scan(source, findings);
    let sorted = balance::sort_out(source, &scan, findings);
    Forms {
        sound: read::read(source, &sorted.sound, table, findings),
        is_whole: scan.is_whole,
        broken_heads: sorted.broken_heads,
    }
}
