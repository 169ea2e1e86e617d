//! Searches sets of states as binary decision diagrams, so that the cost follows a game's structure
//! and not its number of states. This engine knows nothing of prose or spans.
//!
//! A [`Model`] turns the links of a program into relations between states. A [`Reachability`]
//! applies them until nothing new is found, and a [`Winnability`] works back from the endings.

mod count;
mod effects;
mod encoding;
mod links;
mod model;
mod modifiers;
mod order;
mod reachability;
mod regions;
mod relation;
mod schedule;
mod transitions;
mod usual;
mod winnability;
mod witness;

pub(crate) use count::{Factor, StateSets};
pub(crate) use model::Model;
pub(crate) use order::ambient_variables;
pub(crate) use reachability::Reachability;
pub(crate) use winnability::Winnability;
