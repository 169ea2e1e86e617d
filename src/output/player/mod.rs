//! The player format: the program as data, with a script that plays it in the browser. Nothing is
//! explored.
//!
//! The script is the only second copy of the machine. Each of its files names the Rust that it
//! follows.

mod address;
mod data;
mod encode;
mod formulas;
mod front_page;
mod level;
mod menu;
mod site;
mod table;

pub(crate) use address::{START_ADDRESS, address_of, read_address};
pub(crate) use data::DataFile;
pub(crate) use level::LevelProgram;
pub(crate) use site::{DATA_FOLDER, Player, SCRIPT_FILE};
