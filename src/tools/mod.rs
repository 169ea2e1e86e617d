//! What an author does with a game besides building it. Each tool is a command, or the library's
//! `Game`.
//!
//! Tools know nothing of the forms in a level file, and print nothing themselves.

pub(crate) mod deploy;
pub(crate) mod export;
pub(crate) mod history;
pub(crate) mod library;
pub(crate) mod lsp;
pub(crate) mod map;
pub(crate) mod play;
pub(crate) mod random_plays;
pub(crate) mod serve;
pub(crate) mod stats;
pub(crate) mod watch;
