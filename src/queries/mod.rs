//! The salsa database that ties the stages together. Knows nothing of files, sled or the terminal.

mod database;
mod exploring;
mod reading;
#[cfg(test)]
mod tests;

pub(crate) use database::{Compiler, LevelText, Setup};
