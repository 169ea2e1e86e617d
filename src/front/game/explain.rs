//! Answers the checker's questions about items, rooms and block maps, so that it can explain a
//! finding without knowing the language that has them. A story in Ink has none of these things.

use super::Game;
use crate::front::levels::world::Place;
use crate::front::syntax::Origin;
use crate::model::program::{ModifierId, Name, VertexId, VertexName};

impl Game {
    pub(crate) fn has_items(&self) -> bool {
        self.world().exists()
    }

    pub(crate) fn item_names(&self) -> impl Iterator<Item = &Name> {
        let world = self.world();
        world.ids().map(move |item| &world[item].id)
    }

    /// The item whose declaration holds an origin.
    pub(crate) fn item_declared_at(&self, origin: Origin) -> Option<&Name> {
        let item = self.world().item_declared_at(origin)?;
        Some(&item.id)
    }

    /// The origins of the declarations of an item and of its key.
    pub(crate) fn declarations_needed_for(&self, item: &Name) -> impl Iterator<Item = Origin> {
        self.world().declarations_of(item.as_str()).copied()
    }

    /// The item that a modifier adds to one of a page's lists.
    pub(crate) fn item_listed_by(&self, vertex: VertexId, modifier: ModifierId) -> Option<&Name> {
        let line = self.prose(vertex)[modifier].text.list_item()?;
        let world = self.world();
        let item = world.id(&line.subject)?;
        Some(&world[item].id)
    }

    /// The room in which an item starts. This is `None` if it starts nowhere, or if another item
    /// holds it.
    pub(crate) fn starting_room_of(&self, item: &Name) -> Option<&VertexName> {
        let world = self.world();
        match world[world.id(item)?].places.first()? {
            Place::Room(_, room) => Some(room),
            Place::Nowhere | Place::Item(..) => None,
        }
    }

    /// Gives hints for an unreached vertex, if it is a square of a block map whose starting square
    /// `is_reached`.
    pub(crate) fn why_cut_off_on_map(
        &self,
        vertex: VertexId,
        is_reached: impl Fn(&VertexName) -> bool,
    ) -> Option<Vec<String>> {
        let figure = self.prose(vertex).figure.as_ref()?;
        for (map, _) in self.block_maps() {
            if map.picture_path() == figure.picture.path
                && let Some(start) = map.entrance()
                && is_reached(&start)
            {
                return Some(map.why_cut_off().into());
            }
        }
        None
    }
}
