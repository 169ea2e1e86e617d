//! A state with its page, and its links numbered for a player who types.

use std::rc::Rc;

use crate::front::Game;
use crate::front::language::Vocabulary;
use crate::front::levels::world::{Command, ItemId, Noun, Place, RoomScope, Verb};
use crate::model::machine::{Interpreter, Link, Page, State};
use crate::model::program::{Direction, Expr, LinkText, ListItem, Placement};
use crate::support::diagnostic::Result;

pub(super) struct View<'g> {
    pub(super) game: &'g Game,
    pub(super) machine: &'g Interpreter,
    /// The words in which the line at hand is typed.
    pub(super) vocabulary: Rc<Vocabulary>,
    pub(super) state: State,
    pub(super) page: Page<'g>,
    /// Only a room has a scope.
    pub(super) scope: Option<RoomScope<'g>>,
    /// The page's links in the order of their numbers, which count from 1.
    pub(super) links: Vec<Choice<'g>>,
}

pub(super) struct Choice<'g> {
    pub(super) link: Link<'g>,
    /// The link's position on the page.
    pub(super) position: usize,
    pub(super) text: &'g LinkText,
    pub(super) label: String,
    pub(super) direction: Option<Direction>,
}

impl Choice<'_> {
    pub(super) fn is_in_text(&self) -> bool {
        matches!(
            self.text.placement,
            Placement::InText | Placement::Generated
        )
    }

    fn is_beside_item(&self) -> bool {
        matches!(self.text.placement, Placement::Beside(_))
    }

    /// Whether a player who types has a command for it.
    pub(super) fn is_command(&self) -> bool {
        self.direction.is_some() || self.is_beside_item()
    }
}

impl<'g> View<'g> {
    /// Fails if building the state's page would.
    pub(super) fn of(
        game: &'g Game,
        machine: &'g Interpreter,
        vocabulary: Rc<Vocabulary>,
        state: State,
    ) -> Result<Self> {
        let page = game.view(machine, &state)?;
        let mut links =
            Vec::from_iter(
                page.links
                    .iter()
                    .enumerate()
                    .map(|(position, shown)| Choice {
                        link: shown.link,
                        position,
                        text: shown.text,
                        label: page.label(position).into_owned(),
                        direction: shown.link.direction(),
                    }),
            );
        links.sort_by_key(|link| {
            (
                !link.is_in_text(),
                link.is_beside_item(),
                link.direction.map(|way| way as usize),
            )
        });
        Ok(Self {
            game,
            machine,
            vocabulary,
            scope: game.scope(state.vertex),
            state,
            page,
            links,
        })
    }

    pub(super) fn moved_to(&self, state: State) -> Result<Self> {
        Self::of(self.game, self.machine, self.vocabulary.clone(), state)
    }

    pub(super) fn holds(&self, condition: &Expr) -> bool {
        self.machine.holds(condition, &self.state)
    }

    /// The lines of the page's lists, each with the item that it is about.
    pub(super) fn items(&self) -> impl Iterator<Item = (ItemId, &'g ListItem)> {
        self.page
            .items
            .iter()
            .filter_map(|&(_, line)| Some((self.game.world().id(&line.subject)?, line)))
    }

    /// All that the player can name.
    pub(super) fn nouns(&self) -> Vec<Noun> {
        let all = self.scope.iter().flat_map(RoomScope::nouns);
        all.filter(|(_, test)| self.holds(test))
            .map(|(noun, _)| noun)
            .collect()
    }

    pub(super) fn place_of(&self, id: ItemId) -> Option<&'g Place> {
        let item = &self.game.world()[id];
        (0..item.places.len())
            .find(|&at| self.holds(&item.is_at(at)))
            .map(|at| &item.places[at])
    }

    /// The verbs that the player knows now.
    pub(super) fn verbs(&self) -> impl Iterator<Item = Verb> {
        let is_known = |&verb: &Verb| {
            self.scope
                .as_ref()
                .is_some_and(|scope| self.holds(&scope.can_name(&Command::new(verb, None, None))))
        };
        let world = self.game.world();
        world
            .verbs()
            .map(|(_, verb)| verb)
            .filter(move |verb| world.knows(*verb) == Expr::TRUE || is_known(verb))
    }

    pub(super) fn is_dark(&self) -> bool {
        self.scope
            .as_ref()
            .is_some_and(|scope| self.holds(scope.darkness()))
    }
}
