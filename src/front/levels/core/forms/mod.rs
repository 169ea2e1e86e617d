//! The methods by which the [`Lowerer`](super::Lowerer) lowers each kind of core form.
//!
//! Lowering a vertex starts in `vertex` and goes on in `body`. Lowering a form outside any vertex
//! starts in `declaration`, `snippet` or `passage`.

mod actions;
mod arrival;
mod assertion;
mod body;
mod classic;
mod condition;
mod conditional;
mod declaration;
mod dice;
mod emit;
mod enums;
mod expr;
mod functions;
mod links;
mod message;
mod numbers;
mod once;
mod operators;
mod passage;
mod seed;
mod snippet;
mod text;
mod transient;
mod typed;
mod verbs;
mod vertex;
mod visits;
mod vocabulary;

pub(crate) use assertion::is_assertion;
pub(crate) use classic::is_description;
pub(crate) use enums::value_names;
pub(crate) use seed::hash_of;
pub(crate) use vocabulary::form_words;
