//! A state with its page, and with the page's links numbered for a player who types.

use std::rc::Rc;

use crate::front::Game;
use crate::front::language::Vocabulary;
use crate::front::levels::world::{Command, ItemId, Noun, Place, RoomScope, Verb};
use crate::model::machine::{Chance, Interpreter, Link, Page, State};
use crate::model::program::{Direction, Expr, LinkText, ListItem, Placement};
use crate::support::diagnostic::Result;

/// One state of a game, as the player sees it.
pub(super) struct View<'g> {
    pub(super) game: &'g Game,
    pub(super) machine: &'g Interpreter,
    /// The vocabulary in which the current line is typed.
    pub(super) vocabulary: Rc<Vocabulary>,
    pub(super) chance: Chance,
    pub(super) state: State,
    pub(super) page: Page<'g>,
    /// The scope is `None` unless the state's vertex is a room.
    pub(super) scope: Option<RoomScope<'g>>,
    /// The page's links in the order of their numbers. A link's number is its index here plus 1.
    pub(super) links: Vec<NumberedLink<'g>>,
}

/// A link that the player can follow by typing its number or its words.
pub(super) struct NumberedLink<'g> {
    pub(super) link: Link<'g>,
    /// The link's position in [`Page::links`], which is in the order written.
    pub(super) page_position: usize,
    pub(super) text: &'g LinkText,
    pub(super) label: String,
    pub(super) direction: Option<Direction>,
}

/// A line in one of the page's lists, with the item that the line is about.
pub(super) struct ListedItem<'g> {
    pub(super) id: ItemId,
    pub(super) line: &'g ListItem,
}

impl NumberedLink<'_> {
    pub(super) fn is_in_text(&self) -> bool {
        matches!(
            self.text.placement,
            Placement::InText | Placement::Generated
        )
    }

    fn is_beside_item(&self) -> bool {
        matches!(self.text.placement, Placement::Beside(_))
    }

    /// Whether the link stands for a command of the world, such as "north" or "take lamp".
    pub(super) fn is_command(&self) -> bool {
        self.direction.is_some() || self.is_beside_item()
    }
}

impl<'g> View<'g> {
    /// Fails if building the state's page would fail.
    pub(super) fn new(
        game: &'g Game,
        machine: &'g Interpreter,
        vocabulary: Rc<Vocabulary>,
        chance: Chance,
        state: State,
    ) -> Result<Self> {
        let page = game.view(machine, &state)?;
        Ok(Self {
            game,
            machine,
            vocabulary,
            chance,
            scope: game.scope(state.vertex),
            links: number_links(&page),
            state,
            page,
        })
    }

    /// The view of another state of the same game.
    pub(super) fn moved_to(&self, state: State) -> Result<Self> {
        Self::new(
            self.game,
            self.machine,
            self.vocabulary.clone(),
            self.chance,
            state,
        )
    }

    pub(super) fn holds(&self, condition: &Expr) -> bool {
        self.machine.holds(condition, &self.state)
    }

    pub(super) fn is_room(&self) -> bool {
        self.scope.is_some()
    }

    pub(super) fn is_dark(&self) -> bool {
        self.scope
            .as_ref()
            .is_some_and(|scope| self.holds(scope.darkness()))
    }

    /// The index in [`Self::links`] of the link at a position in [`Page::links`].
    pub(super) fn link_index(&self, page_position: usize) -> Option<usize> {
        self.links
            .iter()
            .position(|link| link.page_position == page_position)
    }

    /// The lines of the page's lists that are about items.
    pub(super) fn listed_items(&self) -> impl Iterator<Item = ListedItem<'g>> {
        self.page.items.iter().filter_map(|&(_, line)| {
            let id = self.game.world().id(&line.subject)?;
            Some(ListedItem { id, line })
        })
    }

    /// Everything that the player can name in this state.
    pub(super) fn nouns(&self) -> Vec<Noun> {
        self.scope
            .iter()
            .flat_map(RoomScope::nouns)
            .filter(|name| self.holds(&name.when))
            .map(|name| name.noun)
            .collect()
    }

    /// Where an item is in this state.
    pub(super) fn place_of(&self, id: ItemId) -> Option<&'g Place> {
        let item = &self.game.world()[id];
        let index = (0..item.places.len()).find(|&index| self.holds(&item.is_at(index)))?;
        Some(&item.places[index])
    }

    /// The verbs that the player knows in this state.
    pub(super) fn verbs(&self) -> impl Iterator<Item = Verb> {
        let all_verbs = self.game.world().verbs().map(|(_, verb)| verb);
        all_verbs.filter(|&verb| self.knows(verb))
    }

    fn knows(&self, verb: Verb) -> bool {
        if self.game.world().knows(verb) == Expr::TRUE {
            return true;
        }
        let Some(scope) = &self.scope else {
            return false;
        };
        self.holds(&scope.can_name(&Command::new(verb, None, None)))
    }
}

/// Puts a page's links in the order of their numbers: first those in the text, then those that
/// stand apart, then the exits in compass order, and last those beside items.
fn number_links<'g>(page: &Page<'g>) -> Vec<NumberedLink<'g>> {
    let mut links = Vec::with_capacity(page.links.len());
    for (page_position, shown) in page.links.iter().enumerate() {
        links.push(NumberedLink {
            link: shown.link,
            page_position,
            text: shown.text,
            label: page.label(page_position).into_owned(),
            direction: shown.link.direction(),
        });
    }
    links.sort_by_key(|link| {
        let compass_order = link.direction.map(|direction| direction as usize);
        (!link.is_in_text(), link.is_beside_item(), compass_order)
    });
    links
}
