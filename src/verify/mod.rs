//! Finds out which states a player can reach, and what is wrong in them.
//!
//! `explore` lists states one by one, `symbolic` finds them as whole sets, and `analysis` turns the
//! answers of either into findings.

pub(crate) mod analysis;
pub(crate) mod explore;
pub(crate) mod symbolic;
