//! Builds a site of pages, and skips all that the last build has left right.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::explain::explain;
use super::exploring::{Compiled, explore, too_many_messages};
use super::pictures::{PictureRecord, Pictures, with_companions};
use super::reading::read;
use super::updating::Build;
use crate::build::queries::Compiler;
use crate::front::Game;
use crate::output::render::{Folder, INDEX_FILE};
use crate::output::site::{self, Access, Cache, CacheFiles, FolderTimes, PageWork, Plan, SiteFile};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::digest::Digest;
use crate::support::progress::Stage;

/// What a build needs to know of the last one, to skip the game altogether.
#[derive(Serialize, Deserialize)]
struct Summary {
    inputs: Digest,
    logic: Digest,
    states: u64,
    pages: u64,
    warnings: Vec<Diagnostic>,
    index_page: String,
    pictures: Vec<PictureRecord>,
}

type Receipt = site::Receipt<Summary>;

/// The last build of this site that ran to its end.
struct LastBuild {
    receipt: Receipt,
    /// The folders of pages that something has touched since.
    touched: Vec<Folder>,
}

impl LastBuild {
    /// `--verify` trusts nothing that an earlier build has left.
    fn load(build: &Build<'_>) -> Option<Self> {
        let receipt = Receipt::load(build.output.cache.as_deref()?)?;
        if build.options.verify || receipt.site != build.site_digest() {
            return None;
        }
        let touched = build.site.changed_since(&receipt.folders);
        Some(Self { receipt, touched })
    }

    /// The site's pictures of maps, if they and all of its pages are still right.
    fn pictures_if_up_to_date(&self, build: &Build<'_>, inputs: Digest) -> Option<Vec<SiteFile>> {
        let summary = &self.receipt.summary;
        if summary.inputs != inputs || !self.touched.is_empty() {
            return None;
        }
        let still_right =
            |picture: &PictureRecord| picture.still_in(&build.site.root, &build.output.assets);
        summary.pictures.iter().map(still_right).collect()
    }
}

pub(super) fn build_pages(build: &mut Build<'_>, compiler: &mut Compiler) -> Result<()> {
    let inputs = build.inputs.digest();
    let Some(last_build) = LastBuild::load(build) else {
        return refresh_pages(build, compiler, inputs, None);
    };
    if let Some(pictures) = last_build.pictures_if_up_to_date(build, inputs) {
        return refresh_files(build, last_build.receipt, pictures);
    }
    refresh_pages(build, compiler, inputs, Some(last_build))
}

/// The game and its pages are as the receipt says, so only other files can differ.
fn refresh_files(
    build: &mut Build<'_>,
    mut receipt: Receipt,
    pictures: Vec<SiteFile>,
) -> Result<()> {
    let summary = &receipt.summary;
    build.report.logic = Some(summary.logic);
    build.report.states = summary.states;
    build.report.pages = summary.pages;
    build.report.diagnostics.clone_from(&summary.warnings);
    if build.options.explain {
        let levels = build.inputs.levels.iter();
        build.report.explanation = levels
            .map(|level| format!("{}: up to date", level.name))
            .collect();
    }
    let files = other_files(build, &summary.index_page, pictures);
    build.update_site(PageWork::Unchanged, &files)?;

    // Writing a file beside the pages changes the time of their folder.
    let has_changed = build.report.files_written + build.report.files_removed > 0;
    if has_changed && let Some(home) = build.cache_to_write() {
        receipt.folders = build.site.stamp(&receipt.folders);
        receipt.save(home)?;
    }
    Ok(())
}

fn refresh_pages(
    build: &mut Build<'_>,
    compiler: &mut Compiler,
    inputs: Digest,
    last_build: Option<LastBuild>,
) -> Result<()> {
    build.progress.begin(Stage::Parsing, None);
    let home = build.output.cache.as_deref();
    // The queries stay on this thread. As a job for rayon, they could be picked up by a worker
    // that is waiting inside another project's query, which salsa forbids.
    let mut cache_files = None;
    let reading = rayon::in_place_scope(|scope| {
        scope.spawn(|_| cache_files = home.map(CacheFiles::check));
        read(compiler, build.inputs)
    });
    let logic = compiler.logic_digest();
    let mut cache = Cache::default();
    if reading.is_worth_exploring()
        && let Some(cache_files) = cache_files
    {
        let has_built = last_build
            .as_ref()
            .is_some_and(|last| last.receipt.summary.logic == logic);
        cache = cache_files.open(cache_access(build, &reading.game, has_built));
        compiler
            .explorations()
            .load_from(|at_hand| cache.explorations(at_hand));
    }
    let Some(compiled) = explore(
        compiler,
        build.inputs,
        reading,
        build.progress,
        &mut build.report,
    ) else {
        return Ok(());
    };
    let Compiled { explored, searched } = compiled;
    build.report.logic = Some(logic);

    build.progress.begin(Stage::Comparing, None);
    let trust = Trust::new(build, last_build, &cache);
    let (page_set, pictures) = rayon::join(
        || build.inputs.page_set(&explored),
        || Pictures::draw(&explored.game, &build.output.assets),
    );
    let page_set = page_set?;
    let pictures = pictures?;
    let limit = build.inputs.setup.max_pages;
    let plan = Plan::new(
        &page_set,
        &build.site,
        &cache,
        &trust.suspects,
        limit,
        &**build.progress,
    )?;
    let Ok(mut plan) = plan else {
        let pages = page_set.counts().into_iter().sum();
        return Err(too_many_messages(&explored, build.inputs, pages));
    };
    build.report.pages = plan.page_count();
    build.report.rendered = plan.pages_to_render();
    if build.options.explain {
        let earlier = compiler.explorations().get();
        build.report.explanation = explain(build.inputs, &explored, &searched, &earlier, &plan);
    }

    // A build that is killed from here on must not be trusted.
    if let Some(home) = build.cache_to_write() {
        Receipt::withdraw(home)?;
    }
    let index_page = page_set.index_page();
    let files = other_files(build, &index_page, pictures.files);
    build.update_site(PageWork::Planned(&mut plan), &files)?;

    let Some(home) = build.cache_to_write() else {
        return Ok(());
    };
    let explorations: Vec<_> = explored.space.explorations().cloned().collect();
    let (index, folders) = rayon::join(
        || cache.save_build(home, &explorations, &plan),
        || build.site.stamp(&trust.folders),
    );
    compiler.explorations().set(explorations);
    let summary = Summary {
        inputs,
        logic,
        states: build.report.states,
        pages: build.report.pages,
        warnings: build.report.diagnostics.clone(),
        index_page,
        pictures: pictures.records,
    };
    leave_receipt(build, home, index, folders, summary);
    Ok(())
}

/// A build with an error must change nothing, and even opening the cache changes its files. So the
/// cache is opened in place only if exploring can find no error, as when this logic `has_built`.
fn cache_access(build: &Build<'_>, game: &Game, has_built: bool) -> Access {
    let may_fail = !game.unresolved.is_empty() || (!has_built && game.may_fault());
    if build.options.dry_run || may_fail {
        return Access::Untouched;
    }
    Access::InPlace
}

/// How far the cache's record of the site can be believed.
struct Trust {
    /// The times that the folders of pages had after the last build.
    folders: FolderTimes,
    /// The folders whose pages must be read from disk.
    suspects: Vec<Folder>,
}

impl Trust {
    fn new(build: &Build<'_>, last_build: Option<LastBuild>, cache: &Cache) -> Self {
        match last_build {
            Some(last) if Some(last.receipt.index) == cache.index_digest() => Self {
                folders: last.receipt.folders,
                suspects: last.touched,
            },
            _ => Self {
                folders: FolderTimes::default(),
                suspects: build.site.shape.folders().collect(),
            },
        }
    }
}

/// All files of the site but its pages.
fn other_files(build: &Build<'_>, index_page: &str, pictures: Vec<SiteFile>) -> Vec<SiteFile> {
    let mut files = with_companions(pictures, build.inputs, &build.output.assets);
    files.push(SiteFile::text(INDEX_FILE, index_page));
    files
}

/// `index` is the result of saving the cache. The site is complete, so a failure is only a warning.
fn leave_receipt(
    build: &mut Build<'_>,
    home: &Path,
    index: std::io::Result<Digest>,
    folders: FolderTimes,
    summary: Summary,
) {
    let saved = match index {
        Ok(index) => Receipt {
            site: build.site_digest(),
            folders,
            index,
            summary,
        }
        .save(home),
        Err(error) => Err(Diagnostic::io("write the cache in", home, &error)),
    };
    if let Err(error) = saved {
        let hint = "the site is complete, but the next build will be slower";
        build
            .report
            .diagnostics
            .push(error.into_warning().hint(hint));
    }
}
