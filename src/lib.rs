//! Builds very large text adventures into static sites, with one page for each state of the game.
//!
//! A [`Game`] is compiled from strings in memory. It can be played one step at a time, and checked:
//!
//! ```
//! use advgen::{Diagnostic, Game};
//!
//! fn main() -> Result<(), Diagnostic> {
//!     let level = r#"(cellar ("It smells of apples.") ("Climb out" (go garden)))
//!                    (garden ("Long grass, and evening sun."))"#;
//!     let game = match Game::compile([("house.adv", level)]) {
//!         Ok(game) => game,
//!         Err(errors) => {
//!             errors.iter().for_each(|error| eprintln!("{}: {error}", error.code()));
//!             std::process::exit(1);
//!         }
//!     };
//!
//!     let start = game.start();
//!     assert_eq!(game.view(&start)?.links, ["Climb out"]);
//!     let (outside, _message) = game.step(&start, 0)?;
//!     assert_eq!(game.view(&outside)?.text, "Long grass, and evening sun.");
//!
//!     assert!(game.check(&["garden"]).is_empty());
//!     assert_eq!(game.check(&["gardn"])[0].code(), "missing-vertex");
//!     Ok(())
//! }
//! ```
//!
//! A [`Project`] is a folder with an `advgen.toml`, and builds a site. Its build has failed unless
//! [`Report::is_ok`] says otherwise.

#![warn(missing_docs, clippy::print_stdout, clippy::print_stderr)]

// From the top of the design to its bottom. A group uses only those after it.
mod cli;

mod tools;

mod build;

mod output;

mod verify;

mod front;

mod model;

mod support;

pub use build::pipeline::{BuildOptions, Report, SiteFormat};
pub use build::project::Project;
pub use cli::run_command_line;
pub use support::diagnostic::{Diagnostic, Severity};
pub use support::progress::{Progress, Stage};
pub use tools::library::{Game, Page, State};
