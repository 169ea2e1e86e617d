//! Words each finding for the author, with its place in the source and its route.

mod conditions;
mod describe;
mod in_play;
mod no_win;
mod properties;
mod reporter;
mod source;
mod unproved;
mod unreached;
mod values;

pub(super) use reporter::Reporter;
pub(super) use source::SearchedPlays;
pub(crate) use unproved::not_proved;
pub(super) use unproved::warn_of_open_questions;
pub(crate) use values::describe_numbers;
