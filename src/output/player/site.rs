//! Puts together the files of a site in the player format.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::front_page::front_page;
use super::{DataFile, LevelProgram};
use crate::front::Game;
use crate::model::program::LevelId;
use crate::output::render::{INDEX_FILE, PageSettings};
use crate::output::site::SiteFile;
use crate::support::digest::Digest;

pub(crate) const SCRIPT_FILE: &str = "advgen-player.js";
pub(crate) const DATA_FOLDER: &str = "advgen-data";

/// The parts share one scope, which keeps their names away from an author's own scripts.
const SCRIPT: &str = concat!(
    "(() => {\n\"use strict\";\n\n",
    include_str!("script/data.js"),
    include_str!("script/renames.js"),
    include_str!("script/evaluate.js"),
    include_str!("script/generate.js"),
    include_str!("script/values.js"),
    include_str!("script/lists.js"),
    include_str!("script/narration.js"),
    include_str!("script/machine.js"),
    include_str!("script/address.js"),
    include_str!("script/markup.js"),
    include_str!("script/story.js"),
    include_str!("script/render.js"),
    include_str!("script/history.js"),
    include_str!("script/moments.js"),
    include_str!("script/saves.js"),
    include_str!("script/page.js"),
    include_str!("script/storage.js"),
    include_str!("script/sound.js"),
    include_str!("script/display.js"),
    include_str!("script/navigation.js"),
    include_str!("script/menu.js"),
    include_str!("script/main.js"),
    "})();\n",
);

/// The files that play a game, but for the theme, the assets and the pictures of maps.
pub(crate) struct Player {
    front_page: String,
    logic_stamp: String,
    game: Arc<DataFile>,
    /// Each level has a file here, in the game's order.
    levels: Vec<Arc<DataFile>>,
}

impl Player {
    /// `source` is the game that the data files were made from, and `logic_stamp` is that of its logic.
    pub(crate) fn new(
        source: &Game,
        logic_stamp: String,
        game: Arc<DataFile>,
        levels: Vec<Arc<DataFile>>,
        settings: &PageSettings,
    ) -> Self {
        // The query makes a browser fetch a new release's script, and not use the one that it has
        // kept.
        let script = format!("{SCRIPT_FILE}?{}", Digest::of_bytes(SCRIPT.as_bytes()));
        Self {
            front_page: front_page(source, settings, &script),
            logic_stamp,
            game,
            levels,
        }
    }

    /// Encodes a whole game at once, for a caller that has no memos. The game must have no error.
    pub(crate) fn encode(game: &Game, settings: &PageSettings) -> Self {
        let logic = &game.program.logic;
        let start = game
            .program
            .start
            .expect("a game with no error has a start");
        let numbers: Vec<_> = game.numbers().collect();
        let ids: Vec<LevelId> = logic.levels().collect();
        let levels = ids
            .into_par_iter()
            .map(|id| Arc::new(DataFile::of_level(&LevelProgram::of(game, id))));
        Self::new(
            game,
            game.logic_stamp(),
            Arc::new(DataFile::of_game(
                logic,
                start,
                &numbers,
                &game.front_end.open_declarations(),
                settings,
            )),
            levels.collect(),
            settings,
        )
    }

    /// The path of each level's file, in the game's order.
    pub(crate) fn level_paths(&self) -> impl Iterator<Item = String> {
        self.levels.iter().map(|level| path_of(level))
    }

    pub(crate) fn into_files(self) -> Vec<SiteFile> {
        let latest = DataFile::latest(&self.game, &self.levels, &self.logic_stamp);
        let mut files = vec![
            SiteFile::text(INDEX_FILE, self.front_page),
            SiteFile::text(SCRIPT_FILE, SCRIPT),
            site_file(&latest),
            site_file(&self.game),
        ];
        // Levels that only declare things have no vertex, and so have equal files.
        let distinct: BTreeMap<&str, &DataFile> = self
            .levels
            .iter()
            .map(|level| (level.name.as_str(), &**level))
            .collect();
        files.extend(distinct.into_values().map(site_file));
        files
    }
}

fn path_of(file: &DataFile) -> String {
    format!("{DATA_FOLDER}/{}", file.name)
}

fn site_file(file: &DataFile) -> SiteFile {
    SiteFile::text(&path_of(file), file.text.clone())
}
