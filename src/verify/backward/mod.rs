//! Answers one question about a game at a time, without ever finding all of its states. It knows
//! nothing of prose or spans.
//!
//! A question asks whether some play comes to a vertex with some condition true. Where the answer
//! is yes, [`Plays`] mostly finds such a play by trying links. The rest is left to a [`Prover`],
//! which searches backward from the condition while most variables are **hidden**: a link counts as
//! open if any values of the hidden variables would open it. If even that search never meets a
//! state that was played, the answer is no. If it does meet one, the machine tries to walk from
//! there to the condition. Where a link stops it, the variables to blame become **visible**, and the
//! search starts again. This is known as counterexample-guided abstraction refinement.

mod abstraction;
mod counters;
mod domain;
mod domains;
mod encoding;
mod flow;
mod formula;
mod kept_routes;
mod model;
mod play_tree;
mod plays;
mod prover;
mod search;
mod sketch;
mod variables;
mod walk;
mod width;
mod winnability;

pub(crate) use formula::Formula;
pub(crate) use kept_routes::KeptRoutes;
pub(crate) use play_tree::PlayId;
pub(crate) use plays::{Observation, Plays};
pub(crate) use prover::Prover;
pub(crate) use search::GoalStates;
pub(crate) use sketch::Sketch;
pub(crate) use winnability::Winnability;
