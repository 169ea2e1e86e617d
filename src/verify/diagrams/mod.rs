//! Sets of states as binary decision diagrams, and the arithmetic on them. The symbolic engine and
//! the backward engine each lay out their own variables in these diagrams.

mod arithmetic;
mod bit_vector;
mod loops;
mod operations;
mod store;

pub(crate) use arithmetic::{EncodedVariables, Evaluator, Outcome};
pub(crate) use bit_vector::BitVector;
pub(crate) use loops::{LinkRelations, Shadow, endless_states, keep_stranded};
pub(crate) use operations::{
    accepts, depends_on, difference, intersects, tested_variables, top_node, union,
};
pub(crate) use store::{Bounded, Budget, Diagrams, Halt, Set};
