//! Errors and warnings, worded for writers.

mod aids;
mod code;
mod collector;
mod decode;
mod invisible;
mod plain;
mod problem;
mod route;
mod saved_text;
mod snippet;
mod source;
mod wording;

pub(crate) use aids::{Cure, Passage};
pub(crate) use code::Code;
pub(crate) use collector::Diagnostics;
pub(crate) use plain::plain_text;
pub(crate) use problem::Result;
pub use problem::{Diagnostic, Severity};
pub(crate) use route::{NamedStep, Route, RouteStep};
pub(crate) use saved_text::{Caret, Lines, Replacement, SavedText};
pub(crate) use snippet::render;
pub(crate) use source::{Source, SourceSpan, Span};
pub(crate) use wording::{capitalised, counted, listed, nearest, roughly, with_commas};
