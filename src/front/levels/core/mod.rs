//! The core forms: vertexes, links, actions, conditions, running text, numbers and functions.
//!
//! A [`Lowerer`] turns each of them into modifiers. It knows no other front end: those add their forms
//! through an [`Extension`], and call back into the lowerer for the core forms within theirs.

mod action;
mod actions;
mod arrival;
mod body;
mod builder;
mod classic;
mod condition;
mod conditional;
mod counter;
mod declaration;
mod enums;
mod expr;
mod extension;
mod links;
mod lowerer;
mod notes;
mod once;
mod seed;
mod snippet;
mod source_map;
mod symbols;
mod text;
mod transient;
mod vertex;
mod visits;
mod words;

pub(crate) use action::{Action, Destination, Jump};
use arrival::Statement;
pub(crate) use builder::{
    Description, Enclosing, Group, GroupBuilder, LinkDraft, Lowered, Modifier, VertexBuilder,
};
pub(crate) use classic::is_description;
use conditional::{Clauses, Test, clause_forms, is_conditional};
pub(crate) use counter::{Counter, Counters};
pub(crate) use extension::{Call, Extension, Opening, Position};
pub(crate) use lowerer::{Lowerer, MAX_COST, Problem, Scope, copy_weight, look_up, words_of};
pub(crate) use notes::Notes;
pub(crate) use once::{Once, shared_onces};
pub(crate) use seed::hash_of;
use snippet::Snippet;
pub(crate) use source_map::{Authorship, CopyFrom, Mention, ModifierOrigins, Use, VertexOrigins};
pub(crate) use symbols::{
    Declaration, Definition, Definitions, Keyword, Symbol, Symbols, declared_twice,
};
pub(crate) use vertex::VertexStyle;
pub(crate) use words::TextRun;
use words::Words;
