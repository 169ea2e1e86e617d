//! Finds the address at which the browser can show the end of a walk.

use serde::Serialize;

use super::trail::Trail;
use super::walk::{FollowedLink, Walk, held_in};
use crate::model::machine::message_text;
use crate::output::player::{START_ADDRESS, address_of};

/// Below this path the game is served in the player format, whatever the format of its site.
pub(super) const PLAYER_ROOT: &str = "/.advgen/player/";

const NO_PAGE_NOTE: &str =
    "No play reaches this state, so it has no page. The player format shows it.";

/// Where the browser is to go. The script reads these fields by name.
#[derive(Serialize)]
pub(super) struct Destination {
    address: String,
    trail: Trail,
    note: Option<String>,
    /// Whether this only stands in for a place that a later build may bring back.
    is_provisional: bool,
}

impl Destination {
    /// The page at the end of a walk if the site has one, and otherwise its state in the player.
    pub(super) fn of(walk: &Walk<'_>) -> Self {
        let page = page_path(walk);
        let site_has_pages = walk.build.explored.is_some();
        let note = if page.is_none() && site_has_pages {
            Some(NO_PAGE_NOTE.to_owned())
        } else {
            None
        };
        Self {
            address: page.unwrap_or_else(|| player_path(walk)),
            trail: walk.trail(),
            note,
            is_provisional: false,
        }
    }

    /// The end of a walk that stands in for the author's real place. `note` tells them why.
    pub(super) fn provisional(walk: &Walk<'_>, note: String) -> Self {
        Self {
            note: Some(note),
            is_provisional: true,
            ..Self::of(walk)
        }
    }
}

/// The path of the page at the end of a walk, if the site has such a page.
fn page_path(walk: &Walk<'_>) -> Option<String> {
    let pages = walk.build.page_set()?;
    let live = held_in(walk.build, &walk.build.pruned(&walk.state));
    let name = pages.page_for(&walk.position(), &live)?;
    Some(format!("/{}", pages.shape().path(name)))
}

/// The path and the fragment that show the end of a walk in the player format.
fn player_path(walk: &Walk<'_>) -> String {
    let build = walk.build;
    let root = if build.explored.is_some() {
        PLAYER_ROOT
    } else {
        "/"
    };
    let fragment = if walk.message.is_none() {
        address_of(build.machine(), &walk.state, None, &[])
    } else if let Some(link) = &walk.last_link
        && let Some(fragment) = message_fragment(walk, link)
    {
        fragment
    } else if build.game().program.logic.needs_player() {
        let machine = build.machine();
        address_of(machine, &machine.start(), None, &walk.opening_luck)
    } else {
        // A message that no link told is the one at the start of the game.
        START_ADDRESS.to_owned()
    };
    format!("{root}{fragment}")
}

/// The address that the player itself gives a link. It names the state just after the link, before
/// any transient vertexes, so that the player tells all that happens on the way again.
fn message_fragment(walk: &Walk<'_>, link: &FollowedLink) -> Option<String> {
    let game = walk.build.game();
    let machine = walk.build.machine();
    let next = machine.follow(&link.from, link.modifier)?;
    let prose = game.prose(link.from.vertex).link(link.modifier);
    let text = prose
        .message
        .as_ref()
        .and_then(|message| message_text(message, &machine.values(&next)));
    let teller = &game.logic(link.from.vertex).name;
    let message = text.as_deref().map(|text| (teller, text));
    Some(address_of(machine, &next, message, &link.luck))
}
