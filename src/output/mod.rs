//! Turns a game into the files of a site, and keeps that site up to date on disk.
//!
//! `render` makes a page of each state, `player` makes the player format, and `site` writes either
//! one.

pub(crate) mod player;
pub(crate) mod render;
pub(crate) mod site;
