//! One player's game: takes each typed line, and gives the reply.
//!
//! Each file adds methods to `Session`, and uses only the files after it in this list: `lines`,
//! `splitting`, `execute`, `questions`, `meta`, `classify`, `state` and `reply`.

mod classify;
mod execute;
mod lines;
mod meta;
mod questions;
mod reply;
mod splitting;
mod state;

pub(crate) use reply::Reply;
pub(crate) use state::{Fortune, Session};
