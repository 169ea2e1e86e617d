//! A game as one build read it, kept so that a preview can play it and find its pages again.

use std::sync::OnceLock;

use super::{Checker, pictures};
use crate::front::Game;
use crate::model::machine::{Interpreter, Row, State, StateLayout};
use crate::model::program::Variable;
use crate::output::player::Player;
use crate::output::render::PageSet;
use crate::output::site::SiteFile;
use crate::verify::analysis::Explored;
use crate::verify::explore::Liveness;

pub(crate) struct BuiltGame {
    pub(crate) checker: Checker,
    /// Only a site of pages has been explored.
    pub(crate) explored: Option<Explored>,
    assets: Vec<SiteFile>,
    /// These are made when they are first needed, so that they cost a build nothing.
    machine: OnceLock<Interpreter>,
    live: OnceLock<Vec<Row>>,
    player: OnceLock<Vec<SiteFile>>,
}

impl BuiltGame {
    pub(crate) fn new(checker: Checker, explored: Option<Explored>, assets: Vec<SiteFile>) -> Self {
        let (machine, live, player) = Default::default();
        Self {
            checker,
            explored,
            assets,
            machine,
            live,
            player,
        }
    }

    pub(crate) fn game(&self) -> &Game {
        &self.checker.game
    }

    pub(crate) fn machine(&self) -> &Interpreter {
        self.machine.get_or_init(|| self.game().interpreter())
    }

    pub(crate) fn page_set(&self) -> Option<PageSet<'_>> {
        self.checker.inputs.page_set(self.explored.as_ref()?).ok()
    }

    /// A state without all that pruning would forget of it.
    pub(crate) fn pruned(&self, state: &State) -> State {
        let masks = self.live.get_or_init(|| {
            let liveness = Liveness::new(
                self.game().program.logic.clone(),
                self.checker.inputs.setup.pruning,
            );
            let (layout, written) = (
                self.machine().layout(),
                StateLayout::covering(liveness.logic.vertexes(), []),
            );
            // No link changes these, so no page has them, but an author can set them.
            let constants = layout
                .fields()
                .map(|(variable, _)| variable)
                .filter(|it| written.field(it).is_none());
            let constants = layout.mask_of(constants.map(Variable::name));
            let with_constants =
                |live: Row| live.iter().zip(&constants).map(|(a, b)| a | b).collect();
            self.game()
                .ids()
                .map(liveness.live_in(layout))
                .map(with_constants)
                .collect()
        });
        state.masked(&masks[state.vertex.0])
    }

    /// One file of the game in the player format, whatever the format of its site.
    pub(crate) fn player_file(&self, path: &str) -> Option<&SiteFile> {
        let own = self.player.get_or_init(|| {
            let inputs = &self.checker.inputs;
            let drawn = pictures(self.game(), &self.assets)
                .map(|(files, _)| files)
                .unwrap_or_default();
            Player::new(self.game(), &inputs.page_settings)
                .into_files()
                .into_iter()
                .chain(drawn)
                .chain(inputs.standard_files())
                .collect()
        });
        own.iter()
            .chain(&self.assets)
            .find(|file| file.path == path)
    }
}
