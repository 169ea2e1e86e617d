//! What a build is given.

use std::path::PathBuf;

use super::Surroundings;
use crate::build::queries::{LevelText, Setup};
use crate::output::render::{
    Layout, NOT_FOUND_FILE, Naming, PageSet, PageSettings, Shape, THEME_FILE,
};
use crate::output::site::{Leftovers, SiteFile};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::{Criteria, Explored, Extent, Search};
use crate::verify::explore::Reached;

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

/// All that decides a site's pages.
pub(crate) struct Inputs {
    pub(crate) levels: Vec<LevelText>,
    /// From looking for the levels.
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) setup: Setup,
    pub(crate) criteria: Criteria,
    pub(crate) page_settings: PageSettings,
    pub(crate) naming: Naming,
    /// Only a project has these.
    pub(crate) surroundings: Option<Surroundings>,
}

impl Inputs {
    /// For a game that is only played or checked, with the default settings.
    pub(crate) fn plain(levels: Vec<LevelText>) -> Self {
        let (warnings, setup, criteria, page_settings) = Default::default();
        // Pages are only counted, and names of the greatest length never run short.
        let naming = Naming::new(
            Shape {
                layout: Layout::Sharded,
                name_length: 32,
            },
            "",
        );
        Self {
            levels,
            warnings,
            setup,
            criteria,
            page_settings,
            naming,
            surroundings: None,
        }
    }

    /// Sorts diagnostics into the order of the game's files, with the settings first.
    pub(crate) fn sort(&self, diagnostics: &mut [Diagnostic]) {
        diagnostics.sort_by_cached_key(|diagnostic| {
            let file = self
                .levels
                .iter()
                .position(|level| Some(level.name.as_str()) == diagnostic.file());
            (file, diagnostic.excerpt().map(|at| at.offset))
        });
    }

    pub(crate) fn page_set<'a>(&'a self, explored: &'a Explored) -> Result<PageSet<'a>> {
        PageSet::new(
            &explored.game.program,
            &explored.space,
            &self.page_settings,
            &self.naming,
        )
    }

    /// What a search covered, with the pages of its states if it has listed those.
    pub(crate) fn extent(&self, search: &Search) -> Result<Extent> {
        let sound = search
            .explored()
            .filter(|explored| !explored.space.vertexes().any(Reached::has_fault));
        let pages = sound
            .map(|explored| {
                self.page_set(explored)
                    .map(|set| set.counts().into_iter().sum())
            })
            .transpose()?;
        let extent = search.extent();
        Ok(Extent {
            pages: pages.or(extent.pages),
            ..extent
        })
    }

    /// The theme and `404.html`, unless the author has their own.
    pub(crate) fn standard_files(&self) -> Vec<SiteFile> {
        let settings = &self.page_settings;
        let theme = settings
            .uses_theme()
            .then(|| SiteFile::text(THEME_FILE, settings.theme()));
        let mut assets = self.surroundings.iter().flat_map(|project| &project.assets);
        let not_found = settings
            .not_found_page()
            .filter(|_| !assets.any(|path| path.eq_ignore_ascii_case(NOT_FOUND_FILE)));
        theme
            .into_iter()
            .chain(not_found.map(|page| SiteFile::text(NOT_FOUND_FILE, page)))
            .collect()
    }

    pub(super) fn digest(&self) -> Digest {
        let Self {
            levels,
            warnings,
            setup,
            criteria,
            page_settings,
            naming,
            surroundings,
        } = self;
        let levels: Vec<_> = levels
            .iter()
            .map(|level| (&level.name, Digest::of_bytes(&level.bytes)))
            .collect();
        let pages = (
            page_settings,
            &page_settings.intro,
            &page_settings.begin_text,
            naming,
        );
        (
            levels,
            Digest::of_stored(warnings),
            (
                setup,
                criteria.digest(),
                surroundings.as_ref().map(Surroundings::digest),
            ),
            pages,
        )
            .fingerprint()
    }
}

/// Where a build's results go.
pub(crate) struct Output {
    pub(crate) root: PathBuf,
    pub(crate) format: SiteFormat,
    pub(crate) assets: Vec<SiteFile>,
    pub(crate) leftovers: Leftovers,
    pub(crate) cache: Option<PathBuf>,
}
