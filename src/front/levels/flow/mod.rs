//! Joins the logic of all levels, and turns each `go`, `call` and `return` into a link to one plain
//! vertex.
//!
//! A scene is copied for each place that it returns to. So a state needs no return address, and
//! pruning and checking are as precise as if the author had made the copies.

mod copies;
mod fault;
mod linked;
mod scenes;
mod unlinked;

pub(crate) use copies::MAX_SCENE_COPIES;
pub(in crate::front) use fault::{CallFault, CallFaultKind};
pub(crate) use linked::LinkedLogic;
pub(crate) use unlinked::UnlinkedLogic;
