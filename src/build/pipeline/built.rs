//! A game as one build read it, kept so that a preview can play it and find its pages again.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::Checker;
use super::pictures::{companions, with_companions};
use crate::front::Game;
use crate::model::machine::{Interpreter, Row, State, StateLayout};
use crate::model::program::{Name, VertexId};
use crate::output::player::Player;
use crate::output::render::PageSet;
use crate::output::site::SiteFile;
use crate::verify::analysis::Explored;

/// The fields with a `OnceLock` are made when they are first needed, so that they cost a build nothing.
pub(crate) struct BuiltGame {
    pub(crate) checker: Checker,
    /// Only a site of pages has been explored.
    pub(crate) explored: Option<Explored>,
    assets: Vec<SiteFile>,
    machine: OnceLock<Interpreter>,
    /// For each vertex, the bits of the machine's states that matter there.
    live_masks: OnceLock<Vec<Row>>,
    player_files: OnceLock<Vec<SiteFile>>,
    logic_stamp: OnceLock<String>,
    wins: OnceLock<Vec<VertexId>>,
    spellings: OnceLock<BTreeMap<Name, String>>,
}

impl BuiltGame {
    pub(crate) fn new(checker: Checker, explored: Option<Explored>, assets: Vec<SiteFile>) -> Self {
        Self {
            checker,
            explored,
            assets,
            machine: OnceLock::new(),
            live_masks: OnceLock::new(),
            player_files: OnceLock::new(),
            logic_stamp: OnceLock::new(),
            wins: OnceLock::new(),
            spellings: OnceLock::new(),
        }
    }

    pub(crate) fn game(&self) -> &Game {
        &self.checker.game
    }

    pub(crate) fn machine(&self) -> &Interpreter {
        self.machine.get_or_init(|| self.game().interpreter())
    }

    pub(crate) fn logic_stamp(&self) -> &str {
        self.logic_stamp.get_or_init(|| self.game().logic_stamp())
    }

    /// These are sorted.
    pub(crate) fn wins(&self) -> &[VertexId] {
        let criteria = &self.checker.inputs.criteria;
        self.wins
            .get_or_init(|| criteria.endings_in(self.game()).wins)
    }

    /// A variable's name as the author spells it.
    pub(crate) fn spelling_of<'a>(&'a self, name: &'a Name) -> &'a str {
        let spellings = self
            .spellings
            .get_or_init(|| self.game().written_spellings());
        spellings.get(name).map_or(name.as_str(), String::as_str)
    }

    pub(crate) fn page_set(&self) -> Option<PageSet<'_>> {
        self.checker.inputs.page_set(self.explored.as_ref()?).ok()
    }

    /// A state without all that pruning would forget of it.
    pub(crate) fn pruned(&self, state: &State) -> State {
        let masks = self.live_masks.get_or_init(|| self.find_live_masks());
        state.masked(&masks[state.vertex.0])
    }

    fn find_live_masks(&self) -> Vec<Row> {
        let liveness = &self.checker.liveness;
        let layout = self.machine().layout();
        // No link changes these variables, so no page has them, but an author can set them.
        let written = StateLayout::covering(liveness.logic.vertexes(), []);
        let constants = layout
            .fields()
            .filter(|(variable, _)| written.field(variable).is_none());
        let constants = layout.mask_of(constants.map(|(variable, _)| variable.name()));
        let with_constants = |live: Row| live.iter().zip(&constants).map(|(a, b)| a | b).collect();
        self.game()
            .ids()
            .map(liveness.live_in(layout))
            .map(with_constants)
            .collect()
    }

    /// One file of the game in the player format, whatever the format of its site.
    pub(crate) fn player_file(&self, path: &str) -> Option<&SiteFile> {
        let files = self.player_files.get_or_init(|| {
            let inputs = &self.checker.inputs;
            let mut files = Player::encode(self.game(), &inputs.page_settings).into_files();
            // The build reports a picture that cannot be drawn, and the preview does without it.
            let without_pictures = |_| with_companions(Vec::new(), inputs, &self.assets);
            files.extend(
                companions(self.game(), inputs, &self.assets).unwrap_or_else(without_pictures),
            );
            files
        });
        files.iter().find(|file| file.path == path)
    }
}
