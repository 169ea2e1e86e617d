//! Finds out which states a player can reach, and what is wrong in them.
//!
//! There are three ways to search. `explore` lists states one by one, `symbolic` finds them as whole
//! sets, and `backward` takes one question at a time. The last two keep their sets in `diagrams`.
//! `analysis` turns the answers of any of them into findings.

pub(crate) mod analysis;
pub(crate) mod backward;
pub(crate) mod diagrams;
pub(crate) mod explore;
pub(crate) mod symbolic;
