//! What the core forms declare for all levels: numbers, functions, snippets, the status line and passages.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::expr::Type;
use super::{Counters, Group, LinkDraft, Problem, Snippet, look_up};
use crate::front::language::Language;
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Function, Name, Number, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};
use crate::support::fingerprint::Shared;

/// The first word of a form that stands outside any vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Passage,
    Number,
    Enum,
    Define,
    Snippet,
    Status,
    Text,
    Room,
    Item,
    Actor,
    Door,
    Substance,
    Topic,
    Verb,
    Map,
}

impl Keyword {
    pub(crate) const ALL: [(&str, Self); 15] = [
        ("passage", Self::Passage),
        ("number", Self::Number),
        ("enum", Self::Enum),
        ("define", Self::Define),
        ("snippet", Self::Snippet),
        ("status", Self::Status),
        ("text", Self::Text),
        ("room", Self::Room),
        ("item", Self::Item),
        ("actor", Self::Actor),
        ("door", Self::Door),
        ("substance", Self::Substance),
        ("topic", Self::Topic),
        ("verb", Self::Verb),
        ("define-map", Self::Map),
    ];

    pub(crate) fn named(word: &str) -> Option<Self> {
        look_up(&Self::ALL, word)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Declaration {
    pub(crate) keyword: Keyword,
    pub(crate) form: Form,
}

impl Declaration {
    /// What each use of it counts toward a file's limit.
    pub(super) fn weight(&self) -> usize {
        fn forms_in(form: &Form) -> usize {
            1 + form
                .items()
                .unwrap_or_default()
                .iter()
                .map(forms_in)
                .sum::<usize>()
        }
        forms_in(&self.form).div_ceil(4)
    }
}

/// A declared name. Its value is lowered when it is first used, so the order of declarations is free.
pub(crate) struct Definition<T> {
    pub(crate) declaration: Arc<Declaration>,
    pub(crate) name: Name,
    pub(crate) origin: Origin,
    /// A definition that has an error gets `None`.
    pub(crate) value: OnceLock<Option<T>>,
}

pub(crate) type Definitions<T> = IndexMap<Name, Definition<T>>;

pub(crate) enum Symbol {
    /// An enum is a number with labels.
    Number(Shared<Number>),
    /// A number that stops at the ends of its range.
    Clamped(Shared<Number>),
    /// A `define` that reads the state, which is lowered afresh at each use.
    Alias,
    /// A function, with the number of its parameters and the type of its value.
    Function(Shared<Function>, usize, Type),
}

impl Symbol {
    pub(crate) fn number(&self) -> Option<&Shared<Number>> {
        if let Self::Number(number) | Self::Clamped(number) = self {
            Some(number)
        } else {
            None
        }
    }
}

#[derive(Default)]
pub(crate) struct Symbols {
    pub(crate) language: Language,
    pub(crate) values: Definitions<Symbol>,
    pub(crate) snippets: Definitions<Snippet>,
    pub(crate) status: OnceLock<Arc<Group>>,
    /// The file and the anchor of each snippet, `define` and status line.
    pub(crate) reusable: BTreeSet<(u32, u32)>,
    pub(crate) counters: Counters,
    /// The links that passages give each vertex.
    pub(crate) passages: BTreeMap<VertexName, Vec<LinkDraft>>,
    /// False when an error hid part of a file, so that a name may be declared where we cannot see.
    pub(crate) is_whole: bool,
}

impl Symbols {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(Name::as_str)
    }

    pub(crate) fn is_number(&self, name: &Name) -> bool {
        self.values
            .get(name)
            .is_some_and(|found| found.declaration.keyword != Keyword::Define)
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
        let head = || {
            self.values
                .get(name)
                .filter(|_| !self.is_number(name))?
                .declaration
                .form
                .items()?
                .get(1)?
                .items()
        };
        head().is_some_and(|head| head.len() > 1)
    }
}

pub(crate) fn declared_twice(name: &Name, origin: Origin, first: Origin) -> Problem {
    Problem {
        diagnostic: Diagnostic::error(Code::DuplicateName, format!("`{name}` is declared twice")),
        origin,
        first: Some(first),
    }
}
