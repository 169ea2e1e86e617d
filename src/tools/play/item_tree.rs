//! Answers the author's command `world tree`: where every item truly is, whether or not the player
//! can see it.

use super::view::View;
use crate::front::levels::world::{ItemId, ItemKind, Place, World};
use crate::model::machine::Env;
use crate::model::program::{Variable, VertexName};

/// Gives plain text, with a line for each room and item.
pub(super) fn item_tree(view: &View<'_>) -> String {
    let world = view.game.world();
    if !world.exists() {
        return "This game has no rooms or items.".to_owned();
    }
    let mut writer = TreeWriter {
        world,
        view,
        text: String::new(),
    };
    writer.write_rooms();
    writer.write_shared_items();
    writer.write_items_out_of_play();
    writer.text
}

struct TreeWriter<'a> {
    world: &'a World,
    view: &'a View<'a>,
    text: String,
}

impl TreeWriter<'_> {
    /// Writes each room with its contents. A square of a block map is left out if it is empty. The
    /// player's vertex is written even if it is not a room.
    fn write_rooms(&mut self) {
        let game = self.view.game;
        let here = &game.logic(game.original(self.view.state.vertex)).name;
        let mut rooms: Vec<&VertexName> = self.world.rooms().collect();
        if !rooms.contains(&here) {
            rooms.push(here);
        }
        for (index, room) in rooms.into_iter().enumerate() {
            let start = self.text.len();
            self.write_items_in(
                1,
                &|place| matches!(place, Place::Room(_, name) if name == room),
            );
            if room == here {
                self.write_item(1, ItemId::PLAYER, "in");
            }
            let has_contents = self.text.len() > start;
            if index < self.world.declared_rooms || has_contents {
                self.text.insert_str(start, &format!("{room}\n"));
            }
        }
    }

    /// Writes the items that are in several rooms at once, such as doors.
    fn write_shared_items(&mut self) {
        let world = self.world;
        for id in world.ids() {
            let item = &world[id];
            if !item.is_in_all_places() {
                continue;
            }
            let mut rooms = Vec::new();
            for place in &item.places {
                if let Place::Room(_, room) = place {
                    rooms.push(room.as_str());
                }
            }
            let relation = if item.kind == ItemKind::Door {
                "between"
            } else {
                "part-of"
            };
            self.write_item(0, id, &format!("{relation} {}", rooms.join(" and ")));
        }
    }

    fn write_items_out_of_play(&mut self) {
        let start = self.text.len();
        self.write_items_in(1, &|place| *place == Place::Nowhere);
        if self.text.len() > start {
            self.text.insert_str(start, "nowhere\n");
        }
    }

    /// Writes each item whose present place is wanted.
    fn write_items_in(&mut self, depth: usize, is_wanted: &dyn Fn(&Place) -> bool) {
        for id in self.world.ids() {
            if self.world[id].is_in_all_places() {
                continue;
            }
            let Some(place) = self.view.place_of(id).filter(|place| is_wanted(place)) else {
                continue;
            };
            let relation = match place {
                Place::Room(relation, _) | Place::Item(relation, _) => relation.word(),
                Place::Nowhere => "gone",
            };
            self.write_item(depth, id, relation);
        }
    }

    /// Writes an item's line, with the values of its numbers, and then the items that it holds.
    fn write_item(&mut self, depth: usize, id: ItemId, relation: &str) {
        let item = &self.world[id];
        // The first number of most items is the item's place, which the tree itself shows.
        let skips_place = !item.is_walker && !item.is_in_all_places();
        let values = self.view.machine.values(&self.view.state);
        let mut details = relation.to_owned();
        for number in item.numbers().skip(usize::from(skips_place)) {
            let value = values.read(&Variable::Number(number.clone()));
            details += &format!(", {}", number.spell(value));
        }
        self.text += &format!("{}{} [{details}]\n", "  ".repeat(depth), item.id);
        self.write_items_in(
            depth + 1,
            &|place| matches!(*place, Place::Item(_, parent) if parent == id),
        );
    }
}
