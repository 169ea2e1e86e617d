//! What the database is given. Every query is a function of these inputs.

use std::sync::Arc;

use crate::build::lint::LintSettings;
use crate::front::AssertionMode;
use crate::front::ink::{Host, Shuffling};
use crate::front::language::Language;
use crate::front::levels::world::Spin;
use crate::model::program::{Name, VertexName};
use crate::output::render::PageSettings;
use crate::support::fingerprint::fingerprint;
use crate::verify::explore::Pruning;

/// A level, a part of an Ink story or a catalogue, as read from disk.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct SourceFile {
    /// The file's path, as diagnostics show it.
    pub(crate) name: String,
    pub(crate) bytes: Arc<[u8]>,
}

/// What a game is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Notation {
    #[default]
    Levels,
    /// The first file is the story's main one.
    Ink,
}

fingerprint!(Notation: Levels | Ink);

/// The settings that decide which states a game has, and how they are told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setup {
    pub(crate) notation: Notation,
    pub(crate) start: Option<VertexName>,
    pub(crate) pruning: Pruning,
    /// Pruning never forgets these variables.
    pub(crate) kept: Vec<Name>,
    pub(crate) max_pages: u64,
    pub(crate) language: Language,
    pub(crate) spin: Spin,
    pub(crate) host: Host,
    pub(crate) shuffling: Shuffling,
}

fingerprint!(Setup {
    notation,
    start,
    pruning,
    kept,
    max_pages,
    language,
    spin,
    host,
    shuffling
});

impl Setup {
    pub(crate) const DEFAULT_MAX_PAGES: u64 = 5_000_000;
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            notation: Notation::default(),
            start: None,
            pruning: Pruning::On,
            kept: Vec::new(),
            max_pages: Self::DEFAULT_MAX_PAGES,
            language: Language::default(),
            spin: Spin::default(),
            host: Host::default(),
            shuffling: Shuffling::InOrder,
        }
    }
}

/// One of the game's files. There is one input for each path, wherever it stands in the game.
#[salsa::input]
pub(super) struct GameFile {
    /// The number by which origins refer to this file, from `file_numbers.rs`.
    pub(super) number: u32,
    pub(super) name: String,
    pub(super) bytes: Arc<[u8]>,
}

/// The game's files in order, and its settings. salsa tracks each field by itself, so a query that
/// reads one setting does not run again when another changes.
#[salsa::input]
pub(super) struct Sources {
    pub(super) files: Vec<GameFile>,
    pub(super) notation: Notation,
    pub(super) start: Option<VertexName>,
    pub(super) pruning: Pruning,
    pub(super) kept: Vec<Name>,
    pub(super) max_pages: u64,
    pub(super) language: Language,
    pub(super) spin: Spin,
    pub(super) host: Host,
    pub(super) shuffling: Shuffling,
    pub(super) assertion_mode: AssertionMode,
}

#[salsa::input]
pub(super) struct LanguageInput {
    /// Without a tag, the game is in English.
    pub(super) tag: Option<String>,
    /// The author's own catalogue.
    pub(super) catalogue: Option<SourceFile>,
}

#[salsa::input]
pub(super) struct LintInput {
    pub(super) settings: LintSettings,
}

#[salsa::input]
pub(super) struct PlayerInput {
    pub(super) settings: PageSettings,
}
