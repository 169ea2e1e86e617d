//! The choices that a caller makes for one build.

use std::path::PathBuf;

/// What a site is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SiteFormat {
    /// A page for each state of the game. It needs no JavaScript.
    #[default]
    Pages,
    /// One page, with a script that plays the game from data. It suits a game of any size.
    Player,
}

impl SiteFormat {
    /// Each format, as settings, flags and JSON spell it.
    pub(crate) const ALL: [(&str, Self); 2] = [("pages", Self::Pages), ("player", Self::Player)];

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

/// How to build. Start from [`BuildOptions::default`] and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The site's folder, in place of the one in `advgen.toml`.
    pub out: Option<PathBuf>,
    /// The site's format, in place of the one in `advgen.toml`.
    pub format: Option<SiteFormat>,
    /// Keep every property in every state, whatever `advgen.toml` says.
    pub no_prune: bool,
    /// Count what would be done, and write nothing.
    pub dry_run: bool,
    /// Read every page on disk, and mend those that were altered.
    pub verify: bool,
    /// Fill [`Report::explanation`](super::Report::explanation).
    pub explain: bool,
}
