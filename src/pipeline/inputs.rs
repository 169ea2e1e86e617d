//! What a build is given.

use std::path::PathBuf;

use crate::analysis::Criteria;
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::queries::{LevelText, Setup};
use crate::render::{Naming, PageSettings};
use crate::site::{Leftovers, SiteFile};

/// How to build. Start from [`BuildOptions::default`] and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The site's folder, in place of the one in `advgen.toml`.
    pub out: Option<PathBuf>,
    /// Keep every property in every state, whatever `advgen.toml` says.
    pub no_prune: bool,
    /// Count what would be done, and write nothing.
    pub dry_run: bool,
    /// Read every page on disk, and mend those that were altered.
    pub verify: bool,
    /// Fill [`Report::explanation`](super::Report::explanation).
    pub explain: bool,
}

/// All that decides a site's pages.
pub(crate) struct Inputs {
    pub(crate) levels: Vec<LevelText>,
    /// From looking for the levels.
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) setup: Setup,
    pub(crate) criteria: Criteria,
    pub(crate) look: PageSettings,
    pub(crate) naming: Naming,
}

impl Inputs {
    /// Into the order of the game's files, with the settings first.
    pub(crate) fn sort(&self, diagnostics: &mut [Diagnostic]) {
        diagnostics.sort_by_cached_key(|diagnostic| {
            let file = self.levels.iter().position(|level| Some(level.name.as_str()) == diagnostic.file());
            (file, diagnostic.excerpt().map(|at| at.offset))
        });
    }

    pub(super) fn digest(&self) -> Digest {
        let Self { levels, warnings, setup, criteria, look, naming } = self;
        let levels: Vec<_> =
            levels.iter().map(|level| (&level.name, Digest::of_bytes(&level.bytes))).collect();
        Digest::of(&(levels, warnings, setup, criteria.digest(), look, &look.intro, &look.begin_text, naming))
    }
}

/// Where a build's results go.
pub(crate) struct Output {
    pub(crate) root: PathBuf,
    pub(crate) assets: Vec<SiteFile>,
    pub(crate) leftovers: Leftovers,
    pub(crate) cache: Option<PathBuf>,
}
