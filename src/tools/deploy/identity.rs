//! Tells one game from another, so that a deploy does not take a target from the game that has it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::build::pipeline::Inputs;
use crate::front::Game;
use crate::output::render::INDEX_FILE;
use crate::support::digest::Digest;

/// A target's stamp holds this as JSON. The stamp is public, so all fields are digests.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    id: Option<String>,
    title: Option<String>,
    start: Option<String>,
}

impl Identity {
    pub(crate) fn of(game: &Game, inputs: &Inputs) -> Self {
        let settings = &inputs.page_settings;
        let digest = |text: &str| Digest::of_bytes(text.as_bytes()).to_string();
        let start = game.program.start.map(|start| game.name(start));
        Self {
            id: settings.player.id.as_deref().map(digest),
            title: settings.title.as_deref().map(digest),
            start: start.map(|name| digest(&settings.renames.first_spelling(name))),
        }
    }

    /// The surest sign that both have decides.
    pub(super) fn is_same_game(&self, other: &Self) -> bool {
        if self.id.is_some() && other.id.is_some() {
            return self.id == other.id;
        }
        if self.title.is_some() && other.title.is_some() {
            return self.title == other.title;
        }
        self.start == other.start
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
