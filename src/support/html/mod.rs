//! Reads the HTML and CSS that authors write. It knows nothing of games.
//!
//! There are two views of a piece of HTML. [`tokens`] lists the tags as they are written, for
//! finding faults in them. [`events`] gives the elements and the text as a browser would take them,
//! for rewriting them.

mod addresses;
mod balance;
mod context;
mod event;
mod parser;
mod tags;

pub(crate) use addresses::{Address, URL_ATTRIBUTES, in_attribute, in_css, is_relative};
pub(crate) use balance::{Imbalance, balance};
pub(crate) use event::{Element, Event};
pub(crate) use parser::events;
pub(crate) use tags::{StartTag, Token, tokens};
