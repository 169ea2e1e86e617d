//! The one meaning of a program: what a state shows, and where each of its links leads.
//!
//! A [`CompiledVertex`] works on states that are rows of bits. Its [`view`](CompiledVertex::view)
//! gives a [`Page`], and its [`step`](CompiledVertex::step) gives the next state. Exploring,
//! rendering and checking compile one level at a time, and an [`Interpreter`] compiles a whole
//! game. The machine knows nothing of searches, files, threads or salsa.

mod builtins;
mod chance;
mod effects;
mod eval;
mod expand;
mod fault;
mod group;
mod guard;
mod inline;
mod interpreter;
mod layout;
mod lists;
mod moves;
mod narration;
mod open;
mod page;
mod row;
mod search_tree;
mod sentences;
mod settle;
mod slot;
mod text;
mod transit;
mod vertex;

pub(crate) use builtins::{GLUE, apply as apply_builtin, is_true, show};
pub(crate) use chance::{Chance, Luck, Roll, seed_number};
pub(crate) use eval::{Env, Start, evaluate};
pub(crate) use fault::{Fault, FaultKind, FaultSite, RuntimeFault};
pub(crate) use inline::Inline;
pub(crate) use interpreter::{Interpreter, State, StepError};
pub(crate) use layout::{StateLayout, Translation, Values, decode, encode};
pub(crate) use moves::Move;
pub(crate) use narration::{Narration, Tag};
pub(crate) use page::{Page, PageLink};
pub(crate) use row::{BitField, Row, set_bits};
pub(crate) use search_tree::{Edge, NodeId, SearchTree};
pub(crate) use text::{label_text, message_text, plain_run};
pub(crate) use transit::run_to_end;
pub(crate) use vertex::{CompiledVertex, Link, VertexCompiler};
