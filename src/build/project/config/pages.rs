//! The settings that decide what a site's pages say, and what they are called.

use percent_encoding::utf8_percent_encode;

use super::player::PlayerOptions;
use crate::build::project::settings::{Setting, Settings};
use crate::build::queries::Notation;
use crate::front::language::Language;
use crate::model::program::Renames;
use crate::output::render::{
    INDEX_FILE, Layout, Messages, PageSettings, Shape, Stylesheet, UNSAFE_IN_URL,
};
use crate::verify::analysis::{Criteria, Renaming, SpannedName};

/// What the author has set. The defaults depend on the game's language, which is read later.
pub(crate) struct PageOptions {
    messages: Option<Messages>,
    url: Option<String>,
    title: Option<Setting<String>>,
    pub(crate) stylesheet: Option<Setting<String>>,
    begin_text: Option<Setting<String>>,
    continue_text: Option<Setting<String>>,
    restart_text: Option<Setting<String>>,
    player: PlayerOptions,
}

impl PageOptions {
    pub(super) fn read(settings: &mut Settings<'_>) -> Self {
        let ways = [
            ("own-page", Messages::OwnPage),
            ("inline", Messages::Inline),
        ];
        Self {
            messages: settings.choice((&["page"], "messages"), &ways),
            url: read_url(settings),
            title: settings.words((&["game"], "title")),
            stylesheet: settings.words((&["page"], "stylesheet")),
            begin_text: settings.words((&["page"], "begin-text")),
            continue_text: settings.words((&["page"], "continue-text")),
            restart_text: settings.words((&["page"], "restart-text")),
            player: PlayerOptions::read(settings),
        }
    }

    /// The result lacks the intro, the head, the prologue and the epilogue, which are files.
    pub(crate) fn with_defaults(
        &self,
        language: Language,
        notation: Notation,
        criteria: &Criteria,
    ) -> PageSettings {
        let value =
            |setting: &Option<Setting<String>>| setting.as_ref().map(|text| text.value.clone());
        let names = |all: &[SpannedName]| all.iter().map(|named| named.name.clone()).collect();
        let usual_messages = match notation {
            Notation::Ink => Messages::Inline,
            Notation::Levels => Messages::OwnPage,
        };
        let renames = criteria.renamed.iter().map(Renaming::to_rename);
        let default = PageSettings::new(language);
        PageSettings {
            messages: self.messages.unwrap_or(usual_messages),
            url: self.url.clone(),
            wins: names(&criteria.win),
            losses: names(&criteria.lose),
            title: value(&self.title),
            stylesheet: value(&self.stylesheet).map_or(default.stylesheet, Stylesheet::Url),
            begin_text: value(&self.begin_text).unwrap_or(default.begin_text),
            continue_text: value(&self.continue_text).unwrap_or(default.continue_text),
            restart_text: value(&self.restart_text).unwrap_or(default.restart_text),
            renames: Renames::new(renames.collect(), notation == Notation::Ink),
            player: self
                .player
                .with_defaults(default.player, notation, criteria),
            ..default
        }
    }
}

fn read_url(settings: &mut Settings<'_>) -> Option<String> {
    let setting = settings.words((&["build"], "url"))?;
    let url = setting.value.trim().trim_end_matches(INDEX_FILE);
    let lower_case = url.to_ascii_lowercase();
    let is_absolute = ["http://", "https://", "/"]
        .iter()
        .any(|start| lower_case.starts_with(start));
    if !is_absolute || url.contains(['?', '#']) {
        let example = r#""https://example.org/game/""#;
        settings.refuse(
            setting.span,
            format!("`url` is the address of the site's folder, such as {example}"),
        );
    }
    Some(format!(
        "{}/",
        utf8_percent_encode(url.trim_end_matches('/'), UNSAFE_IN_URL)
    ))
}

pub(super) fn read_shape(settings: &mut Settings<'_>) -> Shape {
    let layouts = [("sharded", Layout::Sharded), ("flat", Layout::Flat)];
    let layout = settings
        .choice((&["build"], "layout"), &layouts)
        .unwrap_or(Layout::Sharded);
    let lengths = layout.name_lengths();
    let lengths = *lengths.start() as u64..=*lengths.end() as u64;
    let name_length = settings
        .number((&["build"], "name-length"), lengths)
        .unwrap_or(16);
    Shape {
        layout,
        name_length: name_length as usize,
    }
}
