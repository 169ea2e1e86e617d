//! The command line: its arguments, progress bars and results. It knows nothing of what a form
//! means.

mod args;
mod bars;
mod check;
mod classic;
mod commands;
mod deploy;
mod export;
mod inspect;
mod inspection;
mod live;
mod outcome;
mod play;
mod printer;
mod questions;
mod rename;
mod run;
mod stats;
mod watchdog;

use outcome::{Outcome, current_project, exit_status};
pub use run::run_command_line;
