//! What the core forms declare for all levels: numbers, functions, snippets, the status line and
//! passages.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::{AssertionMode, Counters, Group, Keyword, LinkDraft};
use crate::front::language::Language;
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Function, Name, Number, OpenVariable, VertexName};
use crate::support::fingerprint::Shared;

/// A form that stands outside any vertex.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Declaration {
    pub(crate) keyword: Keyword,
    pub(crate) form: Form,
}

impl Declaration {
    /// What each use of the declaration counts toward a file's limit.
    pub(super) fn weight(&self) -> usize {
        count_forms(&self.form).div_ceil(4)
    }

    /// The forms that follow the keyword and the declared name.
    pub(super) fn body(&self) -> Option<&[Form]> {
        self.form.items()?.get(2..)
    }
}

/// The number of forms in `form` at any depth, itself included.
fn count_forms(form: &Form) -> usize {
    let items = form.items().unwrap_or_default();
    1 + items.iter().map(count_forms).sum::<usize>()
}

/// A declared name. Its value is lowered when it is first used, so declarations may come in any
/// order.
pub(crate) struct Definition<T> {
    pub(crate) declaration: Arc<Declaration>,
    pub(crate) name: Name,
    pub(crate) origin: Origin,
    /// A definition that has an error gets `None`.
    pub(crate) value: OnceLock<Option<T>>,
}

pub(crate) type Definitions<T> = IndexMap<Name, Definition<T>>;

/// What kind of value an expression has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    Bool,
}

/// The value of a `number`, an `enum` or a `define`.
pub(crate) enum Symbol {
    /// A plain number, or an enum, which is a number with labels.
    Number(Shared<Number>),
    /// A number that stops at the ends of its range.
    Clamped(Shared<Number>),
    /// A `define` that reads the state, which is lowered afresh at each use.
    Alias,
    /// A `define` whose value depends on its parameters alone.
    Function {
        function: Shared<Function>,
        parameter_count: usize,
        result: Type,
    },
}

impl Symbol {
    pub(crate) fn number(&self) -> Option<&Shared<Number>> {
        match self {
            Self::Number(number) | Self::Clamped(number) => Some(number),
            Self::Alias | Self::Function { .. } => None,
        }
    }
}

/// What a snippet holds, which decides how the forms around a use of it are read.
pub(crate) struct Snippet {
    /// Whether the snippet is running text and nothing else.
    pub(super) is_words: bool,
    /// Whether the snippet holds an action that is in no link.
    pub(super) has_action: bool,
    /// Whether the snippet holds assertions and nothing else.
    pub(super) only_asserts: bool,
}

/// The core language's part of the symbol table.
#[derive(Default)]
pub(crate) struct Symbols {
    pub(crate) language: Language,
    pub(crate) values: Definitions<Symbol>,
    pub(crate) snippets: Definitions<Snippet>,
    /// The `text` rules that are one string, each of which a player can be asked to type.
    pub(crate) plain_texts: BTreeMap<Name, Shared<OpenVariable>>,
    pub(crate) status: OnceLock<Arc<Group>>,
    /// The file and the anchor of each snippet, `define` and status line.
    pub(crate) reusable: BTreeSet<(u32, u32)>,
    pub(crate) counters: Counters,
    pub(crate) assertion_mode: AssertionMode,
    /// The links that passages give each vertex.
    pub(crate) passages: BTreeMap<VertexName, Vec<LinkDraft>>,
    /// This is false when an error hid part of a file. An unknown name is then not reported, since
    /// it may be declared in the hidden part.
    pub(crate) is_whole: bool,
}

impl Symbols {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(Name::as_str)
    }

    pub(crate) fn is_number(&self, name: &Name) -> bool {
        self.values
            .get(name)
            .is_some_and(|definition| definition.declaration.keyword != Keyword::Define)
    }

    /// A name's value, if it has been lowered without an error.
    pub(super) fn lowered(&self, name: &Name) -> Option<&Symbol> {
        self.values.get(name)?.value.get()?.as_ref()
    }

    /// Whether a place is in a declaration that many vertexes may use.
    pub(crate) fn is_reusable(&self, origin: Origin) -> bool {
        self.reusable.contains(&(origin.file, origin.anchor))
    }

    /// Whether a name is that of a function with parameters.
    pub(crate) fn has_parameters(&self, name: &Name) -> bool {
        let Some(definition) = self.values.get(name) else {
            return false;
        };
        let declaration = &definition.declaration;
        if declaration.keyword != Keyword::Define {
            return false;
        }
        let header = declaration.form.items().and_then(|parts| parts.get(1));
        header
            .and_then(Form::items)
            .is_some_and(|names| names.len() > 1)
    }
}
