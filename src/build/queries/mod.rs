//! The salsa database that ties the stages together. Knows nothing of files, sled or the terminal.

mod compiler;
mod database;
mod exploring;
mod reading;
#[cfg(test)]
mod tests;
mod untracked;

pub(crate) use compiler::{Compiler, Halt};
pub(crate) use database::{LevelText, Notation, Setup};
