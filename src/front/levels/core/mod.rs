//! The core forms: vertexes, links, actions, conditions, running text, numbers and functions.
//!
//! A [`Lowerer`] turns each of them into modifiers. It knows no other front end: those add their
//! forms through an [`Extension`], and call back into the lowerer for the core forms within theirs.
//!
//! The folder `forms` holds the lowerer's methods for each kind of form. Apart from `lowerer` and
//! `extension`, the files here hold the data that lowering reads and builds, and do not know the
//! lowerer.

mod action;
mod assertion;
mod builder;
mod clause;
mod counter;
mod destination;
mod die;
mod extension;
mod forms;
mod group;
mod keywords;
mod limits;
mod lowerer;
mod modifier;
mod notes;
mod problem;
mod scope;
mod shared_once;
mod source_map;
mod statement;
mod symbols;
mod words;

pub(crate) use action::{Action, ActionVariant};
pub(crate) use assertion::{Assertion, AssertionKind, AssertionMode};
pub(crate) use builder::{LoweredVertex, LoweredVertexes, VertexBuilder};
use clause::{Clause, ClauseTest};
pub(crate) use counter::{Counter, Counters};
pub(crate) use destination::{Destination, Jump};
use die::{Die, Throw};
pub(crate) use extension::Extension;
pub(crate) use forms::{form_words, hash_of, is_assertion, is_description, value_names};
pub(crate) use group::{Group, GroupBuilder};
pub(crate) use keywords::{Keyword, Position, look_up, words_of};
pub(crate) use limits::{MAX_COST, copy_weight};
pub(crate) use lowerer::Lowerer;
pub(crate) use modifier::{Description, Enclosing, LinkDraft, Modifier};
pub(crate) use notes::{Notes, Reference};
pub(crate) use problem::{Problem, declared_twice};
use scope::Local;
pub(crate) use scope::{CurrentVertex, Opening, Scope, VertexStyle};
pub(crate) use shared_once::{Once, shared_onces};
pub(crate) use source_map::{Authorship, CopyFrom, Mention, ModifierOrigins, Use, VertexOrigins};
use statement::Statement;
pub(crate) use symbols::{Declaration, Definition, Definitions, Symbol, Symbols};
use symbols::{Snippet, Type};
pub(crate) use words::TextRun;
use words::Words;
