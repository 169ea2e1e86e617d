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

mod analysis;
mod cli;
mod deploy;
mod diagnostic;
mod digest;
mod explore;
mod export;
mod fingerprint;
mod front;
mod game;
mod html;
mod language;
mod machine;
mod map;
mod pipeline;
mod play;
mod player;
mod program;
mod progress;
mod project;
mod queries;
mod render;
mod serve;
mod site;
mod stats;
mod symbolic;
mod syntax;
mod watch;

pub use cli::run_command_line;
pub use diagnostic::{Diagnostic, Severity};
pub use game::{Game, Page, State};
pub use pipeline::{BuildOptions, Report, SiteFormat};
pub use progress::{Progress, Stage};
pub use project::Project;
