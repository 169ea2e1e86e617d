//! The lines that items have in the two lists on a room's page.

use std::sync::Arc;

use super::command::Noun;
use super::item::{Item, ItemId, ItemKind, Latch, Place, Relation};
use super::scope::RoomScope;
use crate::model::program::{Expr, ListId, ListItem};

/// The list of what the player sees in the room.
pub(crate) const SEEN: ListId = ListId(0);
/// The list of what the player carries.
pub(crate) const CARRIED: ListId = ListId(1);

/// A line that an item can have in a list.
pub(super) struct Line {
    pub(super) when: Expr,
    pub(super) entry: ListItem,
    /// What the line says that the item is in or on.
    pub(super) holder: Option<ItemId>,
}

/// One place in which an item can be noticed, as its line tells of it.
struct Sighting {
    when: Expr,
    list: ListId,
    /// The catalogue's key for the note that says where the item is.
    note: Option<&'static str>,
    holder: Option<Noun>,
}

/// One value of an item's latch or flame, as its line tells of it.
struct StateNote {
    when: Expr,
    /// The catalogue's key for the note, if this value has a note.
    key: Option<&'static str>,
}

impl StateNote {
    fn new(when: Expr, key: Option<&'static str>) -> Self {
        Self { when, key }
    }

    fn for_latch(item: &Item) -> [Self; 4] {
        [
            Self::new(item.latch_is(Latch::Open), Some("note-open")),
            Self::new(item.latch_is(Latch::Closed), Some("note-closed")),
            Self::new(item.latch_is(Latch::Locked), Some("note-locked")),
            Self::new(Expr::from(item.latch.is_none()), None),
        ]
    }

    /// An item that always glows gets no note.
    fn for_flame(item: &Item) -> [Self; 2] {
        let is_switched_on = if item.is_switched() {
            item.is_lit()
        } else {
            Expr::FALSE
        };
        [
            Self::new(is_switched_on.clone(), Some("note-lit")),
            Self::new(!is_switched_on, None),
        ]
    }
}

impl RoomScope<'_> {
    /// The items that might be here, but for the player. They come in the order of declaration,
    /// except that each item follows what it starts in or on.
    pub(super) fn items_in_listing_order(&self) -> Vec<ItemId> {
        let mut items: Vec<ItemId> = self
            .candidates()
            .filter(|&item| item != ItemId::PLAYER)
            .collect();
        items.sort_by_cached_key(|&item| {
            let mut path: Vec<ItemId> =
                std::iter::successors(Some(item), |&inner| self.listed_under(inner)).collect();
            path.reverse();
            path
        });
        items
    }

    /// The item that another item follows in the lists. A substance follows its last holder.
    fn listed_under(&self, item: ItemId) -> Option<ItemId> {
        match self.world[item].places.first() {
            Some(start) => start.holder().filter(|&holder| holder != ItemId::PLAYER),
            None => self.holders(item).last().map(|holder| holder.item),
        }
    }

    /// An item's line for each of its places, names, latches and flames that can go together.
    pub(super) fn lines(&self, id: ItemId) -> Vec<Line> {
        let world = self.world;
        let item = &world[id];
        let latches = StateNote::for_latch(item);
        let flames = StateNote::for_flame(item);
        let headings =
            ["list-seen", "list-carried"].map(|key| Arc::<str>::from(world.remark(key, None)));

        let mut lines = Vec::new();
        for sighting in self.sightings(id) {
            for name in world.names_of(id) {
                let is_there = self.noticed(id) & self.localise(&name.when) & sighting.when.clone();
                for latch in &latches {
                    for flame in &flames {
                        let when = is_there.clone() & latch.when.clone() & flame.when.clone();
                        if when.is_never() {
                            continue;
                        }
                        let notes = [latch.key, flame.key, sighting.note];
                        let entry = ListItem {
                            list: sighting.list,
                            list_heading: headings[usize::from(sighting.list.0)].clone(),
                            subject: item.id.clone(),
                            html: self.line_html(name.noun, sighting.holder, &notes),
                        };
                        lines.push(Line {
                            when,
                            entry,
                            holder: sighting.holder.map(|holder| holder.item),
                        });
                    }
                }
            }
        }
        lines
    }

    /// An item's name, and then any notes in parentheses.
    fn line_html(&self, noun: Noun, holder: Option<Noun>, note_keys: &[Option<&str>]) -> String {
        let world = self.world;
        let name = world.name(noun).forms.listed();
        let notes = note_keys
            .iter()
            .flatten()
            .map(|key| world.note(key, noun, holder));
        let notes = world.language.join("join-comma", notes);
        if notes.is_empty() {
            name.to_owned()
        } else {
            format!("{name} <i>({notes})</i>")
        }
    }

    fn sightings(&self, id: ItemId) -> Vec<Sighting> {
        let item = &self.world[id];
        let mut sightings = Vec::new();
        for holder in self.holders(id) {
            let is_there = holder.is_exposed & self.noticed(holder.item);
            self.add_sightings_under(&mut sightings, is_there, Relation::In, holder.item);
        }
        for (index, place) in item.places.iter().enumerate() {
            if let &Place::Item(relation, holder) = place
                && holder != ItemId::PLAYER
            {
                self.add_sightings_under(&mut sightings, item.is_at(index), relation, holder);
            }
        }

        let is_in_room = item.is_in_any(|place| self.contains(place));
        let is_in_hand =
            item.is_in_any(|place| place.holder() == Some(ItemId::PLAYER) && *place != Place::WORN);
        let without_holder = |when, list, note| Sighting {
            when,
            list,
            note,
            holder: None,
        };
        sightings.extend([
            without_holder(is_in_room, SEEN, None),
            without_holder(item.is_in(&Place::WORN), CARRIED, Some("note-worn")),
            without_holder(is_in_hand, CARRIED, None),
        ]);
        sightings.retain(|sighting| !sighting.when.is_never());
        sightings
    }

    /// Adds the sightings of an item that is in or on `holder` while `is_there` holds: one for each
    /// name of the holder, in each of the two lists.
    fn add_sightings_under(
        &self,
        sightings: &mut Vec<Sighting>,
        is_there: Expr,
        relation: Relation,
        holder: ItemId,
    ) {
        if !self.can_be_noticed(holder) {
            return;
        }
        let world = self.world;
        let note = match relation {
            Relation::On if world[holder].kind == ItemKind::Actor => "note-worn-by",
            Relation::On => "note-on",
            Relation::In => "note-in",
            Relation::Of => "note-carried-by",
            Relation::PartOf => "note-part-of",
        };
        let is_carried = world.is_within(holder, ItemId::PLAYER);
        for name in world.names_of(holder) {
            let when = is_there.clone() & self.localise(&name.when);
            sightings.push(Sighting {
                when: when.clone() & !is_carried.clone(),
                list: SEEN,
                note: Some(note),
                holder: Some(name.noun),
            });
            sightings.push(Sighting {
                when: when & is_carried.clone(),
                list: CARRIED,
                note: Some(note),
                holder: Some(name.noun),
            });
        }
    }
}
