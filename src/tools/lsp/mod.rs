//! The language server, which tells an editor about a game as it is typed.
//!
//! The `server` takes the editor's messages on one thread. Each edit is read at once by the queries
//! of a build, in a `workspace` for each game. A search runs later on a `worker`, and the next edit
//! cancels it.

mod client;
mod documents;
mod hover;
mod navigation;
mod positions;
mod problems;
mod requests;
mod server;
mod worker;
mod workspace;

pub(crate) use server::serve_editor;
