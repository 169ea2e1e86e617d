//! The names in a story, for editors and for renaming.
//!
//! These come from the trees alone. The compiler stops at a syntax error and passes over code that
//! can never run, but an editor must find the names there too.

mod completion;
mod indexer;
mod scope;

pub(crate) use indexer::index_story;
