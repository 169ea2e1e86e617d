//! Tells one game from another, so that a deploy does not take a target from the game that has it.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::build::pipeline::Inputs;
use crate::front::Game;
use crate::output::render::INDEX_FILE;
use crate::support::digest::Digest;

const MAX_PLACES: usize = 16;

/// A target's stamp holds this as JSON. The stamp is public, so it has the author's words only as digests.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    id: Option<String>,
    /// Only a title in the settings counts, since many stories are in a file of one name.
    title: Option<String>,
    /// The names of the game's first few vertexes or knots.
    places: BTreeSet<String>,
    /// The title that a front page has for want of one in the settings, if they have none.
    pub(super) plain_title: Option<String>,
}

impl Identity {
    pub(crate) fn of(game: &Game, inputs: &Inputs) -> Self {
        let settings = &inputs.page_settings;
        let digest = |text: &str| Digest::of_bytes(text.as_bytes()).to_string();
        let is_implied = settings
            .story
            .as_ref()
            .is_some_and(|story| story.is_title_implied);
        let title = settings.title.as_deref().filter(|_| !is_implied);
        let places = game.names().take(MAX_PLACES);
        Self {
            id: settings.player.id.as_deref().map(digest),
            title: title.map(digest),
            places: places
                .map(|name| digest(&settings.renames.first_spelling(name)))
                .collect(),
            plain_title: title.is_none().then(|| settings.language.html("untitled")),
        }
    }

    /// The surest sign that the two have decides.
    pub(super) fn is_same_game(&self, other: &Self) -> bool {
        if self.id.is_some() && other.id.is_some() {
            return self.id == other.id;
        }
        if self.title.is_some() || other.title.is_some() {
            return self.title == other.title;
        }
        let shared = self.places.intersection(&other.places).count();
        2 * shared > self.places.len().min(other.places.len())
    }
}

/// The title of the front page in a folder, as HTML. It is all that tells which game a target has,
/// if that was copied there by hand or by an earlier release.
pub(super) fn front_page_title(folder: &Path) -> Option<String> {
    let bytes = std::fs::read(folder.join(INDEX_FILE)).ok()?;
    let page = String::from_utf8_lossy(&bytes);
    let (_, rest) = page.split_once("<title>")?;
    let (title, _) = rest.split_once("</title>")?;
    Some(title.to_owned())
}
