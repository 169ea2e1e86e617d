//! The state that is kept while the world's forms in one level are lowered.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::front::levels::core::Group;
use crate::front::levels::world::{ItemId, Room, World};
use crate::model::program::VertexName;
use crate::support::digest::Digest;

/// The group of modifiers that each item has in the rooms that make no difference to it.
type SharedGroups = FxHashMap<ItemId, Arc<Group>>;

/// Adds the world's conditions, actions and rooms to the core language. Each level gets its own.
pub(crate) struct WorldForms<'w> {
    pub(super) world: &'w World,
    /// The room that is being lowered.
    pub(super) current_room: RefCell<Option<Room>>,
    /// The rooms that have been lowered.
    pub(crate) rooms: RefCell<FxHashMap<VertexName, Room>>,
    /// Only rooms that are dark at the same times can share groups, so the key is the fingerprint
    /// of a room's darkness.
    pub(super) shared_groups: RefCell<FxHashMap<Digest, SharedGroups>>,
    /// Whether an item's condition is being lowered, which each room reads in its own way.
    pub(super) is_in_item_condition: Cell<bool>,
    /// Whether an item's or a verb's forms are being lowered, which each room carries out in its
    /// own way.
    pub(super) is_in_behaviour: Cell<bool>,
}

impl<'w> WorldForms<'w> {
    pub(crate) fn new(world: &'w World) -> Self {
        Self {
            world,
            current_room: RefCell::default(),
            rooms: RefCell::default(),
            shared_groups: RefCell::default(),
            is_in_item_condition: Cell::new(false),
            is_in_behaviour: Cell::new(false),
        }
    }
}
