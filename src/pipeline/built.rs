//! A game as one build wrote it, kept so that a preview can find its pages again.

use crate::analysis::Explored;
use crate::render::{Naming, PageName, PageSet, PageSettings, Position};

pub(crate) struct BuiltGame {
    pub(crate) explored: Explored,
    pub(crate) page_settings: PageSettings,
    pub(crate) naming: Naming,
}

impl BuiltGame {
    fn page_set(&self) -> Option<PageSet<'_>> {
        PageSet::new(&self.explored.game.program, &self.explored.space, &self.page_settings, &self.naming)
            .ok()
    }

    pub(crate) fn identify(&self, name: PageName) -> Option<Position> {
        self.page_set()?.identify(name)
    }

    pub(crate) fn nearest(&self, wanted: &Position) -> Option<(PageName, Position)> {
        self.page_set()?.nearest(wanted)
    }
}
