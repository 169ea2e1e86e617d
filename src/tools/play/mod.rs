//! Plays a game one state at a time, from typed lines, and replies in HTML. This module knows
//! nothing of exploring, of sites or of terminals.
//!
//! A `View` is one state as the player sees it, `parser` turns words into a command of the world,
//! and a `Session` holds what lasts from one line to the next.

mod display;
mod item_tree;
mod journal;
mod links;
mod parser;
mod save_file;
mod saved;
mod session;
mod spelling;
mod turn;
mod view;

pub(crate) use session::{Fortune, Reply, Session};
