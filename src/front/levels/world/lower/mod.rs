//! Lowers the world's forms: first what its items are, then how they behave, and last each room.

mod attribute;
mod behaviour;
mod change;
mod condition;
mod declare;
mod declared;
mod extension;
mod forms;
mod item;
mod links;
mod lookup;
mod modifiers;
mod name;
mod nesting;
mod place;
mod reaction;
mod room;
mod step;
mod verb;
mod vocabulary;

pub(crate) use declare::{DeclaredRoom, declare_world};
pub(crate) use forms::WorldForms;
pub(crate) use room::ROOM_FORMS;
pub(crate) use vocabulary::{form_words, item_words};
