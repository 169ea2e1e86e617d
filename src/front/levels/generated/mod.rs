//! Generated text: `text` rules, and the `generate` and `phrase` forms that use them.
//!
//! `extension` is the entry point. `lower` turns the forms that `syntax` lists into the phrases of
//! `phrase`, and `keys` checks the keys that they set and test, across all levels.

mod extension;
mod keys;
mod lower;
mod phrase;
mod rules;
mod syntax;

pub(crate) use extension::GeneratedText;
pub(crate) use keys::{KeyUses, check_keys};
pub(crate) use rules::{Rules, declare_rule};
pub(crate) use syntax::form_words;
