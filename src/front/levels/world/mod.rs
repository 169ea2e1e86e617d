//! The world of rooms, things, doors and actors.
//!
//! All that can change about an item is a small number, and all that an action needs is a
//! condition over those numbers. A [`RoomScope`] turns a command into its possible outcomes.
//! Lowering makes links of the sensible outcomes. A player who types gets the same outcomes, and
//! the rest too.

mod behaviour;
mod case;
mod case_builder;
mod command;
mod departures;
mod item;
mod item_state;
mod listing;
mod locality;
mod lower;
mod matching;
mod offers;
mod outcomes;
mod player_room;
mod registry;
mod rules;
mod scope;
mod sharing;
mod slot;
mod spin;
mod template;
mod turn;
mod verbs;
mod whereabouts;
mod wording;

pub(crate) use case::{Case, Verdict};
pub(crate) use command::{Arity, Command, Noun, Verb};
pub(crate) use item::{Item, ItemId, ItemKind, ItemName, Place, Relation};
pub(crate) use listing::{CARRIED, SEEN};
pub(crate) use lower::{
    DeclaredRoom, ROOM_FORMS, WorldForms, declare_world, form_words, item_words,
};
pub(crate) use registry::World;
pub(crate) use scope::{Room, RoomScope};
pub(crate) use slot::names_in_slots;
pub(crate) use spin::{Person, Spin};
