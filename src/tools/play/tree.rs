//! The item tree as it truly is, for the author.

use super::view::View;
use crate::front::levels::world::{ItemId, ItemKind, Place, World};
use crate::model::machine::Env;
use crate::model::program::Variable;

/// Gives plain text, with a line for each room and item.
pub(super) fn tree(view: &View<'_>) -> String {
    let (world, here) = (
        view.game.world(),
        &view.game.logic(view.game.original(view.state.vertex)).name,
    );
    if !world.exists() {
        return "This game has no rooms or items.".to_owned();
    }
    let mut tree = Tree {
        world,
        view,
        text: String::new(),
    };
    let unlisted = Some(here).filter(|&here| world.rooms().all(|room| room != here));
    for (at, room) in world.rooms().chain(unlisted).enumerate() {
        let start = tree.text.len();
        tree.children(
            1,
            &|place| matches!(place, Place::Room(_, there) if there == room),
        );
        if room == here {
            tree.item(1, ItemId::PLAYER, "in");
        }
        if at < world.declared_rooms || tree.text.len() > start {
            tree.text.insert_str(start, &format!("{room}\n"));
        }
    }
    for id in world.ids().filter(|&item| world[item].is_in_all_places()) {
        let places = world[id].places.iter();
        let rooms = places.filter_map(|place| {
            if let Place::Room(_, room) = place {
                Some(room.as_str())
            } else {
                None
            }
        });
        let relation = if world[id].kind == ItemKind::Door {
            "between"
        } else {
            "part-of"
        };
        tree.item(
            0,
            id,
            &format!("{relation} {}", rooms.collect::<Vec<_>>().join(" and ")),
        );
    }
    let length = tree.text.len();
    tree.children(1, &|place| *place == Place::Nowhere);
    if tree.text.len() > length {
        tree.text.insert_str(length, "nowhere\n");
    }
    tree.text
}

struct Tree<'a> {
    world: &'a World,
    view: &'a View<'a>,
    text: String,
}

impl Tree<'_> {
    fn children(&mut self, depth: usize, is_wanted: &dyn Fn(&Place) -> bool) {
        let world = self.world;
        for id in world.ids().filter(|&item| !world[item].is_in_all_places()) {
            match self.view.place_of(id) {
                Some(place @ (Place::Room(relation, _) | Place::Item(relation, _)))
                    if is_wanted(place) =>
                {
                    self.item(depth, id, relation.word())
                }
                Some(place) if is_wanted(place) => self.item(depth, id, "gone"),
                _ => {}
            }
        }
    }

    fn item(&mut self, depth: usize, id: ItemId, relation: &str) {
        let item = &self.world[id];
        let numbers = item
            .numbers()
            .skip(usize::from(!item.is_walker && !item.is_in_all_places()));
        let values = self.view.machine.values(&self.view.state);
        let states: String = numbers
            .map(|number| {
                format!(
                    ", {}",
                    number.spell(values.read(&Variable::Number(number.clone())))
                )
            })
            .collect();
        self.text += &format!("{}{} [{relation}{states}]\n", "  ".repeat(depth), item.id);
        self.children(
            depth + 1,
            &|place| matches!(*place, Place::Item(_, parent) if parent == id),
        );
    }
}
