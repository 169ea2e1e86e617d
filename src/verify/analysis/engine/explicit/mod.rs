//! The engine that answers from the list of all states.

mod clicks;
mod costs;
mod endless;
mod engine;
mod events;
mod graph;
mod outlook;
mod routes;
mod winnability;

pub(crate) use costs::{PageCost, property_costs};
pub(crate) use engine::Explicit;
