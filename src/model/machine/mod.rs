//! The one meaning of a program: what a state shows, and where each of its links leads.
//!
//! A [`CompiledVertex`] works on states that are rows of bits. Its [`view`](CompiledVertex::view) gives
//! a [`Page`], and its [`step`](CompiledVertex::step) the next state. Exploring, rendering and checking
//! use it one level at a time, and an [`Interpreter`] uses it for a whole game. The machine knows
//! nothing of searches, files, threads or salsa.

mod effects;
mod eval;
mod expand;
mod guard;
mod interpreter;
mod layout;
mod page;
mod row;
mod search_tree;
mod sentences;
mod text;
mod transit;
mod vertex;

pub(crate) use eval::{Env, Fallible, Fault, Start, evaluate};
pub(crate) use interpreter::{Interpreter, State, StepError};
pub(crate) use layout::{StateLayout, Translation, Values, encode};
pub(crate) use page::{Page, PageLink};
pub(crate) use row::{BitField, Row, set_bits};
pub(crate) use search_tree::{Edge, NodeId, SearchTree};
pub(crate) use text::{Inline, label_text, message_text, plain_run};
pub(crate) use transit::{Narration, run_to_end};
pub(crate) use vertex::{CompiledVertex, FaultKind, FaultSite, Link, RuntimeFault, VertexCompiler};
