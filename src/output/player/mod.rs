//! The player format: the program as data, with a script that plays it in the browser. Nothing is explored.
//!
//! The script is the only second copy of the machine. Each of its files names the Rust that it follows.

mod address;
mod encode;
mod front_page;
mod table;

use rayon::prelude::*;

use crate::front::Game;
use crate::model::program::LevelId;
use crate::output::render::{INDEX_FILE, PageSettings};
use crate::output::site::SiteFile;
use crate::support::digest::Digest;

pub(crate) use address::{START_ADDRESS, address_of, read_address};

pub(crate) const SCRIPT_FILE: &str = "advgen-player.js";
pub(crate) const DATA_FOLDER: &str = "advgen-data";

/// The parts share one scope, which keeps their names away from an author's own scripts.
const SCRIPT: &str = concat!(
    "(() => {\n\"use strict\";\n\n",
    include_str!("script/data.js"),
    include_str!("script/evaluate.js"),
    include_str!("script/generate.js"),
    include_str!("script/machine.js"),
    include_str!("script/address.js"),
    include_str!("script/markup.js"),
    include_str!("script/render.js"),
    include_str!("script/main.js"),
    "})();\n",
);

/// The files that play a game, but for the theme, the assets and the pictures of maps.
pub(crate) struct Player {
    /// Each level has a file here, in the game's order.
    pub(crate) levels: Vec<SiteFile>,
    others: [SiteFile; 4],
}

impl Player {
    /// The game must have no error.
    pub(crate) fn new(game: &Game, settings: &PageSettings) -> Self {
        let named = |text: String| (format!("{}.js", Digest::of_bytes(text.as_bytes())), text);
        let ids: Vec<LevelId> = game.program.logic.levels().collect();
        let levels: Vec<(String, String)> = ids
            .into_par_iter()
            .map(|id| named(encode::level(game, id)))
            .collect();
        let whole = named(encode::game(game, settings));
        let latest = (
            "latest.js".to_owned(),
            encode::latest(&whole.0, levels.iter().map(|(name, _)| name.as_str())),
        );
        let data =
            |(name, text): (String, String)| SiteFile::text(&format!("{DATA_FOLDER}/{name}"), text);
        // The query makes a browser fetch a new release's script, and not use the one that it has kept.
        let script = format!("{SCRIPT_FILE}?{}", Digest::of_bytes(SCRIPT.as_bytes()));
        let index = SiteFile::text(INDEX_FILE, front_page::front_page(settings, &script));
        let others = [
            index,
            SiteFile::text(SCRIPT_FILE, SCRIPT.to_owned()),
            data(latest),
            data(whole),
        ];
        Self {
            levels: levels.into_iter().map(data).collect(),
            others,
        }
    }

    pub(crate) fn into_files(mut self) -> Vec<SiteFile> {
        // Levels that only declare things have no vertex, and so have equal files.
        self.levels.sort_by(|a, b| a.path.cmp(&b.path));
        self.levels.dedup_by(|a, b| a.path == b.path);
        self.others.into_iter().chain(self.levels).collect()
    }
}
