//! Plays a game one state at a time, from typed lines. Knows nothing of exploring, pages or terminals.
//!
//! All that it says is HTML.

mod display;
mod links;
mod liquids;
mod nouns;
mod parser;
mod plurals;
mod saved;
mod session;
mod spelling;
mod tree;
mod turn;
mod view;

pub(crate) use session::{Reply, Session};
