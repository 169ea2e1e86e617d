//! Reads the HTML and CSS that authors write. It knows nothing of games.

mod addresses;
mod balance;
mod tags;

pub(crate) use addresses::{Address, URL_ATTRIBUTES, in_attribute, in_css, is_relative};
pub(crate) use balance::{Imbalance, balance};
pub(crate) use tags::{StartTag, Token, tokens};
