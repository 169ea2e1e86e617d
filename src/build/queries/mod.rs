//! The salsa database that ties the stages together, so that each does only the work that an edit
//! calls for. It knows nothing of files, sled or the terminal.

mod compiler;
mod database;
mod explorer;
mod exploring;
mod file_numbers;
mod inputs;
mod linting;
mod player;
mod reading;
mod story;
#[cfg(test)]
mod tests;
mod untracked;

pub(crate) use compiler::Compiler;
pub(crate) use explorer::{CheckExplorer, Halt};
pub(crate) use inputs::{Notation, Setup, SourceFile};
pub(crate) use untracked::Explorations;
