//! The engine that answers each question by itself: by playing where a thing can happen, and by
//! searching backward where it cannot.

mod diligence;
mod engine;
mod highest;
mod ledger;
mod round;
mod session;
mod traps;

pub(super) use diligence::Diligence;
pub(super) use engine::Backward;
