//! What a build is given, and where its results go.

use std::path::PathBuf;
use std::sync::Arc;

use super::SiteFormat;
use crate::build::lint::LintSettings;
use crate::build::queries::{Setup, SourceFile};
use crate::output::render::{
    Layout, NOT_FOUND_FILE, Naming, PageSet, PageSettings, Shape, THEME, THEME_FILE,
};
use crate::output::site::{KnownTexts, Leftovers, SiteFile};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::{Criteria, Explored};
use crate::verify::explore::Reached;

/// All that decides a site's pages.
pub(crate) struct Inputs {
    /// The game's files, in its order.
    pub(crate) levels: Vec<SourceFile>,
    /// The warnings that came of reading the settings and looking for the files.
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) setup: Setup,
    pub(crate) criteria: Criteria,
    pub(crate) page_settings: PageSettings,
    pub(crate) naming: Naming,
    /// Only a project is linted, since only a project has assets.
    pub(crate) lint_settings: Option<LintSettings>,
}

impl Inputs {
    /// For a game that is only played or checked, with the default settings.
    pub(crate) fn plain(levels: Vec<SourceFile>) -> Self {
        // Pages are only counted, and names of the greatest length never run short.
        let shape = Shape {
            layout: Layout::Sharded,
            name_length: 32,
        };
        Self {
            levels,
            warnings: Vec::new(),
            setup: Setup::default(),
            criteria: Criteria::default(),
            page_settings: PageSettings::default(),
            naming: Naming::new(shape, ""),
            lint_settings: None,
        }
    }

    /// Sorts diagnostics into the order of the game's files, with the settings first.
    pub(crate) fn sort(&self, diagnostics: &mut [Diagnostic]) {
        diagnostics.sort_by_cached_key(|diagnostic| {
            let is_its_file = |level: &SourceFile| Some(level.name.as_str()) == diagnostic.file();
            let offset = diagnostic.excerpt().map(|excerpt| excerpt.offset);
            (self.levels.iter().position(is_its_file), offset)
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

    pub(super) fn page_count(&self, explored: &Explored) -> Result<u64> {
        Ok(self.page_set(explored)?.counts().into_iter().sum())
    }

    /// Counts the pages of a game whose states a search has listed, unless a fault keeps some page
    /// from being rendered.
    pub(super) fn page_count_if_known(&self, explored: Option<&Explored>) -> Result<Option<u64>> {
        match explored {
            Some(explored) if !explored.space.vertexes().any(Reached::has_fault) => {
                self.page_count(explored).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The theme and `404.html`, unless the author has their own.
    pub(super) fn standard_files(&self, assets: &[SiteFile]) -> Vec<SiteFile> {
        let settings = &self.page_settings;
        let mut files = Vec::new();
        if settings.uses_theme() {
            files.push(SiteFile::text(THEME_FILE, THEME));
        }
        let has_own = assets
            .iter()
            .any(|asset| asset.path.eq_ignore_ascii_case(NOT_FOUND_FILE));
        if !has_own && let Some(page) = settings.not_found_page() {
            files.push(SiteFile::text(NOT_FOUND_FILE, page));
        }
        files
    }

    /// Two builds with equal digests make the same pages, and give the same warnings.
    pub(super) fn digest(&self) -> Digest {
        let Self {
            levels,
            warnings,
            setup,
            criteria,
            page_settings,
            naming,
            lint_settings,
        } = self;
        let levels: Vec<(&String, Digest)> = levels
            .iter()
            .map(|level| (&level.name, Digest::of_bytes(&level.bytes)))
            .collect();
        let settings = (
            setup,
            criteria.digest(),
            lint_settings.as_ref().map(LintSettings::digest),
        );
        // The fingerprint of the page settings leaves out what only the title page shows.
        let pages = (
            page_settings,
            &page_settings.intro,
            (
                &page_settings.begin_text,
                page_settings.story.as_ref().map(|story| &story.author),
            ),
            naming,
        );
        (levels, Digest::of_stored(warnings), settings, pages).fingerprint()
    }
}

/// Where a build's results go.
pub(crate) struct Output {
    /// The site's folder.
    pub(crate) root: PathBuf,
    pub(crate) format: SiteFormat,
    pub(crate) assets: Vec<SiteFile>,
    pub(crate) leftovers: Leftovers,
    /// The cache's folder. A build without one starts cold, and keeps nothing.
    pub(crate) cache: Option<PathBuf>,
    pub(crate) known_texts: Arc<KnownTexts>,
}
