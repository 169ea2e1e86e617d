//! Works out how the author came to the page that the browser shows, and so extends their trail.

use super::nearest::walk_to_page;
use super::trail::Trail;
use super::walk::{Walk, held_in, page_shows_state};
use crate::build::pipeline::BuiltGame;
use crate::front::link_names;
use crate::model::machine::{Link, Luck, Narration};
use crate::output::player::read_address;
use crate::output::render::{Messages, Position};

/// The author's coming to a page.
pub(super) struct Visit<'a> {
    /// The author's trail before the visit. They have none when they come from the title page.
    pub(super) trail: Option<&'a Trail>,
    /// The position that the page shows.
    pub(super) position: Position,
    /// The words of the link that was clicked, if one was.
    pub(super) clicked: Option<&'a str>,
}

/// How well a link explains a visit. The fields are in the order of their weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    has_clicked_words: bool,
    tells_same_message: bool,
}

impl Visit<'_> {
    /// The author's trail after the visit. It goes on from their old trail if that explains the
    /// page, and otherwise from the start of the game.
    pub(super) fn new_trail(&self, build: &BuiltGame) -> Option<Trail> {
        if let Some(trail) = self.trail
            && let Some(before) = Walk::along(build, trail)
            && let Some(walk) = self.explain_from(before)
        {
            return Some(walk.trail());
        }
        if let Some(walk) = Walk::beginnings(build).find_map(|start| self.explain_from(start)) {
            return Some(walk.trail());
        }
        Some(walk_to_page(build, &self.position)?.trail())
    }

    /// Brings a walk to the visited page by at most one click. A link may lead back to its own
    /// page, and then it counts only if the browser saw a click.
    fn explain_from<'b>(&self, mut walk: Walk<'b>) -> Option<Walk<'b>> {
        let after_click = self.after_best_click(&walk);
        // Leaving a message for the page behind it is no step.
        if self.position.message.is_none() {
            walk.message = None;
        }
        let after_no_click = Some(walk).filter(|walk| self.is_end_of(walk));
        if self.clicked.is_some() {
            after_click.or(after_no_click)
        } else {
            after_no_click.or(after_click)
        }
    }

    /// Follows the link that best explains the visit. Of links that do so equally, the first wins.
    fn after_best_click<'b>(&self, walk: &Walk<'b>) -> Option<Walk<'b>> {
        if !self.could_click(walk) {
            return None;
        }
        let mut best = None;
        let mut best_evidence = None;
        let page = walk.page()?;
        for (index, name) in link_names(&page).iter().enumerate() {
            let Some(next) = self.after_click(walk, index, page.links[index].link) else {
                continue;
            };
            let evidence = Some(Evidence {
                has_clicked_words: self.clicked == Some(name.as_str()),
                tells_same_message: next.message == self.position.message,
            });
            if evidence > best_evidence {
                best_evidence = evidence;
                best = Some(next);
            }
        }
        best
    }

    /// Follows the link at `index`, if with some luck it leads to the visited page.
    fn after_click<'b>(&self, walk: &Walk<'b>, index: usize, link: Link<'_>) -> Option<Walk<'b>> {
        let machine = walk.build.machine();
        let mut outcomes = machine.outcomes(machine.step(&walk.state, link).ok()?);
        outcomes.retain(|outcome| page_shows_state(walk.build, &self.position, &outcome.state));
        outcomes.iter().find_map(|outcome| {
            let mut next = walk.clone();
            if !next.try_click(index, &outcome.script) || !self.is_end_of(&next) {
                return None;
            }
            Some(next)
        })
    }

    /// Whether the author had the links at the end of `walk` before them. The title page has none
    /// of those links, and nor has a message on a page of its own.
    fn could_click(&self, walk: &Walk<'_>) -> bool {
        let is_from_title_page = self.trail.is_none() && walk.steps.is_empty();
        let messages = walk.build.checker.inputs.page_settings.messages;
        let is_on_message_page = walk.message.is_some() && messages != Messages::Inline;
        !is_from_title_page && !is_on_message_page
    }

    /// Whether the visited page shows the end of `walk`.
    fn is_end_of(&self, walk: &Walk<'_>) -> bool {
        page_shows_state(walk.build, &self.position, &walk.state)
            && walk.message.is_some() == self.position.message.is_some()
    }
}

/// The position that an address of the player format shows. An address does not hold the words of
/// its link's message, so that message is empty here.
pub(super) fn position_in_player(build: &BuiltGame, address: &str) -> Option<Position> {
    let game = build.game();
    let machine = build.machine();
    let addressed = read_address(game, machine, address)?;
    let arrival = game
        .settle(
            machine,
            addressed.state,
            Luck {
                script: &addressed.script,
                ..Luck::default()
            },
            Narration::default(),
        )
        .ok()?;
    let mut message = arrival.message;
    if addressed.has_message && message.is_none() {
        message = Some(String::new());
    }
    Some(Position {
        vertex: game.logic(arrival.state.vertex).name.clone(),
        held: held_in(build, &arrival.state),
        message,
    })
}
