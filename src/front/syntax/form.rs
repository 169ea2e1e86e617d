//! The syntax tree: a form is a symbol, a string or a list, together with where it is written.

use std::fmt;

use smol_str::SmolStr;

use crate::support::diagnostic::{Source, Span};

/// A place in a file. Its span counts from an anchor, so that an edit before the anchor leaves the
/// origin equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Origin {
    pub(crate) file: u32,
    /// Anchor 0 is the start of the file. The code that adds other anchors keeps their offsets.
    pub(crate) anchor: u32,
    pub(crate) span: Span,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Form {
    pub(crate) origin: Origin,
    pub(crate) kind: FormKind,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum FormKind {
    Symbol {
        spelling: SmolStr,
        /// Whether the symbol follows a string with no space between. Such a word was most likely
        /// meant as a quotation inside the string.
        touches_string: bool,
    },
    Text(Box<str>),
    List(Vec<Form>),
    /// A run of whole numbers. Only a list that the parser was given as its `Table` has these, in
    /// place of one symbol for each number.
    Numbers,
}

/// A list that starts with a symbol, such as `(go cellar)`. In an expression, the bare name of a
/// `define` is a call too, which is its own head and has no arguments.
#[derive(Clone, Copy)]
pub(crate) struct Call<'f> {
    /// The whole list.
    pub(crate) form: &'f Form,
    pub(crate) head: &'f Form,
    /// The spelling of `head`.
    pub(crate) word: &'f str,
    pub(crate) arguments: &'f [Form],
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
        let start = self.span.start() - offset;
        let end = self.span.end() - offset;
        Self {
            file: self.file,
            anchor: anchor as u32,
            span: (start..end).into(),
        }
    }
}

impl Form {
    pub(crate) fn span(&self) -> Span {
        self.origin.span
    }

    pub(crate) fn symbol(&self) -> Option<&str> {
        match &self.kind {
            FormKind::Symbol { spelling, .. } => Some(spelling),
            _ => None,
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match &self.kind {
            FormKind::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn items(&self) -> Option<&[Self]> {
        match &self.kind {
            FormKind::List(items) => Some(items),
            _ => None,
        }
    }

    /// The parts of the form, if it is a list that starts with a symbol.
    pub(crate) fn call(&self) -> Option<Call<'_>> {
        let (head, arguments) = self.items()?.split_first()?;
        Some(Call {
            form: self,
            head,
            word: head.symbol()?,
            arguments,
        })
    }

    /// Whether the form is the symbol `word`, in any letter case.
    pub(crate) fn is(&self, word: &str) -> bool {
        self.symbol()
            .is_some_and(|spelling| spelling.eq_ignore_ascii_case(word))
    }

    /// Whether the form is a list that starts with the symbol `word`.
    pub(crate) fn calls(&self, word: &str) -> bool {
        self.call().is_some_and(|call| call.head.is(word))
    }

    /// Counts all origins within the form from an anchor at `offset`.
    pub(crate) fn anchor(&mut self, anchor: usize, offset: usize) {
        self.origin = self.origin.anchored(anchor, offset);
        if let FormKind::List(items) = &mut self.kind {
            for item in items {
                item.anchor(anchor, offset);
            }
        }
    }

    /// Appends the form's span to `spans`, or for [`FormKind::Numbers`] the span of each number.
    pub(crate) fn push_spans(&self, source: &Source, spans: &mut Vec<Span>) {
        match self.kind {
            FormKind::Numbers => for_each_word(source, self.span(), |word| spans.push(word)),
            _ => spans.push(self.span()),
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            FormKind::Symbol { spelling, .. } => f.write_str(spelling),
            FormKind::Text(text) => write!(f, "{text:?}"),
            FormKind::List(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                write!(f, "({})", items.join(" "))
            }
            FormKind::Numbers => f.write_str("…"),
        }
    }
}

/// Calls `visit` with the span of each word within `span`. ASCII white space separates the words.
pub(super) fn for_each_word(source: &Source, span: Span, mut visit: impl FnMut(Span)) {
    let mut offset = span.start();
    for word in source.text().as_bytes()[span.range()].split(u8::is_ascii_whitespace) {
        if !word.is_empty() {
            visit((offset..offset + word.len()).into());
        }
        offset += word.len() + 1;
    }
}
