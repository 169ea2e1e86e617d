//! Warns of mistakes in an author's HTML that would show only once the game is published.

mod addresses;
mod remarks;
mod settings;
mod tags;
mod warnings;

pub(super) use remarks::FileMarkup;
pub(crate) use settings::{Exemptions, LintSettings, StylesheetSetting};
pub(super) use warnings::{absolute_addresses, lint};
