//! A form, and where it is written.

use std::fmt;

use smol_str::SmolStr;

use super::read;
use crate::support::diagnostic::{Source, Span};

/// A place in a file. Its span counts from an anchor, so that an edit before the anchor leaves it equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Origin {
    pub(crate) file: u32,
    /// Anchor 0 is the start of the file. Whoever adds others keeps the list of their offsets.
    pub(crate) anchor: u32,
    pub(crate) span: Span,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Form {
    pub(crate) origin: Origin,
    pub(crate) kind: Kind,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Symbol {
        spelling: SmolStr,
        /// A word right after a string was most likely meant as a quotation inside it.
        touches_string: bool,
    },
    Text(Box<str>),
    List(Vec<Form>),
    /// Whole numbers in a row. Only a [`Table`](super::Table) has these in place of symbols.
    Numbers,
}

impl Origin {
    pub(crate) fn new(file: usize, span: Span) -> Self {
        Self {
            file: file as u32,
            anchor: 0,
            span,
        }
    }

    /// Gives the same place, counted from an anchor at `offset`.
    pub(crate) fn anchored(self, anchor: usize, offset: usize) -> Self {
        let span = (self.span.start() - offset..self.span.end() - offset).into();
        Self {
            anchor: anchor as u32,
            span,
            ..self
        }
    }
}

impl Form {
    pub(crate) fn span(&self) -> Span {
        self.origin.span
    }

    pub(crate) fn symbol(&self) -> Option<&str> {
        if let Kind::Symbol { spelling, .. } = &self.kind {
            Some(spelling)
        } else {
            None
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind {
            Some(text)
        } else {
            None
        }
    }

    pub(crate) fn items(&self) -> Option<&[Self]> {
        if let Kind::List(items) = &self.kind {
            Some(items)
        } else {
            None
        }
    }

    /// Splits a list that starts with a symbol into that symbol, its spelling, and the rest.
    pub(crate) fn call(&self) -> Option<(&Self, &str, &[Self])> {
        let (head, rest) = self.items()?.split_first()?;
        Some((head, head.symbol()?, rest))
    }

    /// Whether it is this symbol, in any letter case.
    pub(crate) fn is(&self, word: &str) -> bool {
        self.symbol()
            .is_some_and(|spelling| spelling.eq_ignore_ascii_case(word))
    }

    /// Whether it is a list that starts with this symbol.
    pub(crate) fn calls(&self, word: &str) -> bool {
        self.call().is_some_and(|(head, ..)| head.is(word))
    }

    /// Counts all origins within the form from an anchor at `offset`.
    pub(crate) fn anchor(&mut self, anchor: usize, offset: usize) {
        self.origin = self.origin.anchored(anchor, offset);
        if let Kind::List(items) = &mut self.kind {
            items
                .iter_mut()
                .for_each(|item| item.anchor(anchor, offset));
        }
    }

    /// Adds its own span, or that of each of its [`Kind::Numbers`].
    pub(crate) fn spread(&self, source: &Source, spans: &mut Vec<Span>) {
        match self.kind {
            Kind::Numbers => read::each_word(source, self.span(), |word| spans.push(word)),
            _ => spans.push(self.span()),
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Symbol { spelling, .. } => f.write_str(spelling),
            Kind::Text(text) => write!(f, "{text:?}"),
            Kind::List(items) => {
                write!(
                    f,
                    "({})",
                    Vec::from_iter(items.iter().map(Self::to_string)).join(" ")
                )
            }
            Kind::Numbers => f.write_str("…"),
        }
    }
}
