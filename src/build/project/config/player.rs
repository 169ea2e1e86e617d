//! `[player]`, and the other settings that only the player format uses.

use crate::build::project::settings::Settings;
use crate::build::queries::Notation;
use crate::output::render::PlayerSettings;
use crate::verify::analysis::Criteria;

const MAX_SLOTS: u64 = 99;

/// What the author has set.
pub(super) struct PlayerOptions {
    id: Option<String>,
    slot_count: Option<u64>,
    scrolls: Option<bool>,
    has_menu: Option<bool>,
    resume_text: Option<String>,
}

impl PlayerOptions {
    pub(super) fn read(settings: &mut Settings<'_>) -> Self {
        Self {
            id: settings.words((&["game"], "id")).map(|id| id.value),
            slot_count: settings.number((&["player"], "saves"), 0..=MAX_SLOTS),
            scrolls: settings.flag((&["player"], "scroll")),
            has_menu: settings.flag((&["player"], "menu")),
            resume_text: settings
                .words((&["page"], "resume-text"))
                .map(|text| text.value),
        }
    }

    pub(super) fn with_defaults(
        &self,
        default: PlayerSettings,
        notation: Notation,
        criteria: &Criteria,
    ) -> PlayerSettings {
        PlayerSettings {
            id: self.id.clone(),
            slot_count: self.slot_count.unwrap_or(default.slot_count),
            scrolls: self.scrolls.unwrap_or(notation == Notation::Ink),
            has_menu: self.has_menu.unwrap_or(default.has_menu),
            screens: criteria.screens.iter().map(|it| it.name.clone()).collect(),
            resume_text: self.resume_text.clone().unwrap_or(default.resume_text),
        }
    }
}
