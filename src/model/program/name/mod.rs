//! The names of vertexes, variables and keys.
//!
//! Most names are written by an author. A front end makes up the others, and gives each a kind that
//! says what it is for. Code asks for the kind, and never looks at the spelling to find it out.

mod key;
mod renames;
mod spelling;
mod variable;
mod vertex;

pub(crate) use key::Key;
pub(crate) use renames::{Rename, Renames};
pub(crate) use variable::{Name, VariableKind};
pub(crate) use vertex::{VertexKind, VertexName};
