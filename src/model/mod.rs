//! What a game is, and what it means. It knows nothing of spans or files.
//!
//! `program` is a game as plain data, and `machine` plays it.

pub(crate) mod machine;
pub(crate) mod program;
