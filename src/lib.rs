//! Builds very large text adventures into static sites, with one page for each state of the game.
//!
//! ```no_run
//! use std::{path::Path, sync::Arc};
//!
//! let mut project = advgen::Project::find(Path::new("my-game"))?;
//! let report = project.build(&advgen::BuildOptions::default(), Arc::new(()));
//! println!("{} of {} pages written", report.written, report.pages);
//! # Ok::<(), advgen::Diagnostic>(())
//! ```

#![warn(missing_docs, clippy::print_stdout, clippy::print_stderr)]

mod analysis;
mod cli;
mod deploy;
mod diagnostic;
mod digest;
mod explore;
mod export;
mod fingerprint;
mod front;
mod machine;
mod map;
mod pipeline;
mod play;
mod program;
mod progress;
mod project;
mod queries;
mod render;
mod serve;
mod site;
mod stats;
mod syntax;
mod watch;

pub use cli::run_command_line;
pub use diagnostic::{Diagnostic, Severity};
pub use pipeline::{BuildOptions, Report};
pub use progress::{Progress, Stage};
pub use project::Project;
