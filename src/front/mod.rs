//! The front ends, which turn an author's files into a program and a map back to their source.
//!
//! `levels` reads the level language and `ink` reads Ink. Both give a [`Level`] for each file, and
//! `game` links the levels into a [`Game`]. Nothing here knows which states a player can reach.

mod front_end;
mod game;
pub(crate) mod ink;
pub(crate) mod language;
pub(crate) mod levels;
pub(crate) mod names;
pub(crate) mod syntax;
mod variable_words;

pub(crate) use front_end::{Endings, FrontEnd, NamedEndings, Plays, SourceFinding};
pub(crate) use game::{Arrival, Game, UnresolvedName, link_names};
pub(crate) use levels::core::{
    Action, Assertion, AssertionKind, AssertionMode, Authorship, Counters, Use,
};
pub(crate) use levels::flow::{LinkedLogic, UnlinkedLogic};
pub(crate) use levels::{
    Interface, Level, LevelLanguage, Markup, MarkupReader, ParsedFile, Remark, SymbolTable,
};
pub(crate) use variable_words::{Quoting, list_item_of, variable_in_words};
