//! Brings a site up to date.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::compile::{compile, read_unexplored, too_many_messages};
use super::explain::explain;
use super::pictures::{Drawn, pictures};
use super::rendering::render;
use super::{BuildOptions, Inputs, Output, Report, SiteFormat};
use crate::build::queries::{Compiler, LevelText};
use crate::front::Game;
use crate::output::player::Player;
use crate::output::render::{Folder, INDEX_FILE};
use crate::output::site::{
    self, Access, Cache, FolderTimes, Mode, OverLimit, PageWork, Plan, Site, SiteFile,
};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::digest::Digest;
use crate::support::progress::{Progress, Stage};

/// What a build needs to know of the last one to skip the game altogether.
#[derive(Serialize, Deserialize)]
struct Summary {
    inputs: Digest,
    logic: Digest,
    states: u64,
    pages: u64,
    warnings: Vec<Diagnostic>,
    index_page: String,
    pictures: Vec<Drawn>,
}

type Receipt = site::Receipt<Summary>;

pub(crate) fn build(
    compiler: &mut Compiler,
    inputs: &Inputs,
    output: &Output,
    options: &BuildOptions,
    progress: &Arc<dyn Progress>,
) -> Report {
    let site = Site {
        root: output.root.clone(),
        shape: inputs.naming.shape,
    };
    let site_digest = Digest::of_stored(&(site.root.as_os_str().as_encoded_bytes(), site.shape));
    let report = Report {
        out: Some(output.root.clone()),
        format: output.format,
        levels: inputs.levels.len() as u64,
        ..Report::default()
    };
    let mut build = Build {
        inputs,
        output,
        options,
        progress,
        site,
        site_digest,
        report,
    };
    let outcome = match output.format {
        SiteFormat::Pages => build.pages(compiler),
        SiteFormat::Player => build.player(compiler),
    };
    if let Err(error) = outcome {
        build.report.diagnostics.push(error);
    }
    build.report
}

struct Build<'a> {
    inputs: &'a Inputs,
    output: &'a Output,
    options: &'a BuildOptions,
    progress: &'a Arc<dyn Progress>,
    site: Site,
    site_digest: Digest,
    report: Report,
}

impl<'a> Build<'a> {
    /// The player's few files are made afresh each time, and only those that differ are written.
    fn player(&mut self, compiler: &mut Compiler) -> Result<()> {
        self.progress.begin(Stage::Parsing, None);
        let Some(game) = read_unexplored(compiler, self.inputs, &mut self.report) else {
            return Ok(());
        };
        let (player, drawn) = rayon::join(
            || Player::new(&game, &self.inputs.page_settings),
            || pictures(&game, &self.output.assets),
        );
        let (picture_files, _) = drawn?;
        if self.options.explain {
            let line = |(level, file): (&LevelText, &SiteFile)| match self
                .site
                .root
                .join(&file.path)
                .exists()
            {
                true => format!("{}: up to date", level.name),
                false => {
                    format!(
                        "{}: written as {}, because the site lacked this version",
                        level.name, file.path
                    )
                }
            };
            self.report.explanation = self
                .inputs
                .levels
                .iter()
                .zip(&player.levels)
                .map(line)
                .collect();
        }
        // A receipt vouches for pages, and this site's are about to go.
        let is_for_this_site =
            |home: &&Path| Receipt::load(home).is_some_and(|it| it.site == self.site_digest);
        self.cache_to_write()
            .filter(is_for_this_site)
            .map_or(Ok(()), Receipt::withdraw)?;
        self.update(
            PageWork::NoPages,
            [player.into_files(), picture_files].concat(),
        )
    }

    fn pages(&mut self, compiler: &mut Compiler) -> Result<()> {
        let receipt = self.output.cache.as_deref().and_then(Receipt::load);
        let receipt =
            receipt.filter(|receipt| receipt.site == self.site_digest && !self.options.verify);
        let changed = receipt
            .as_ref()
            .map(|receipt| self.site.changed_since(&receipt.folders));
        let inputs = self.inputs.digest();
        let current = receipt
            .as_ref()
            .filter(|receipt| receipt.summary.inputs == inputs && changed == Some(Vec::new()));
        let kept = |drawn: &Drawn| drawn.still_in(&self.site.root, &self.output.assets);
        match (
            current.and_then(|receipt| receipt.summary.pictures.iter().map(kept).collect()),
            receipt,
        ) {
            (Some(pictures), Some(receipt)) => self.refresh_files(receipt, pictures),
            (_, receipt) => self.refresh_pages(compiler, inputs, receipt.zip(changed)),
        }
    }

    /// The game and its pages are as the receipt says; only other files can differ.
    fn refresh_files(&mut self, mut receipt: Receipt, mut files: Vec<SiteFile>) -> Result<()> {
        let Summary {
            states,
            pages,
            warnings,
            index_page,
            ..
        } = &receipt.summary;
        (self.report.states, self.report.pages) = (*states, *pages);
        self.report.diagnostics.clone_from(warnings);
        if self.options.explain {
            self.report.explanation = self
                .inputs
                .levels
                .iter()
                .map(|level| format!("{}: up to date", level.name))
                .collect();
        }
        files.push(SiteFile::text(INDEX_FILE, index_page.clone()));
        self.update(PageWork::Unchanged, files)?;
        if let Some(home) = self
            .cache_to_write()
            .filter(|_| self.report.files_written + self.report.files_removed > 0)
        {
            receipt.folders = self.site.stamp(&receipt.folders);
            receipt.save(home)?;
        }
        Ok(())
    }

    fn refresh_pages(
        &mut self,
        compiler: &mut Compiler,
        inputs: Digest,
        last: Option<(Receipt, Vec<Folder>)>,
    ) -> Result<()> {
        let (mut cache, mut logic) = (Cache::default(), Digest::default());
        let open_cache = |compiler: &mut Compiler, game: &Game| {
            let Some(home) = &self.output.cache else {
                return;
            };
            logic = game.program.logic_digest();
            // A build with an error must change nothing, and only exploring tells whether this one has any.
            let has_built = last
                .as_ref()
                .is_some_and(|(receipt, _)| receipt.summary.logic == logic);
            let may_write = !self.options.dry_run
                && game.unresolved.is_empty()
                && (has_built || !game.may_fault());
            cache = Cache::open(
                home,
                if may_write {
                    Access::InPlace
                } else {
                    Access::Untouched
                },
            );
            if cache.index_digest().is_some() {
                compiler.set_latest(cache.explorations(&compiler.latest()));
            }
        };
        let Some((explored, searched)) = compile(
            compiler,
            self.inputs,
            self.progress,
            &mut self.report,
            open_cache,
        ) else {
            return Ok(());
        };

        self.progress.begin(Stage::Comparing, None);
        let (times, suspects) =
            match last.filter(|(receipt, _)| Some(receipt.index) == cache.index_digest()) {
                Some((receipt, changed)) => (receipt.folders, changed),
                None => (FolderTimes::default(), self.site.shape.folders().collect()),
            };
        let assets = &self.output.assets;
        let (page_set, drawn) = rayon::join(
            || self.inputs.page_set(&explored),
            || pictures(&explored.game, assets),
        );
        let (page_set, (mut files, pictures)) = (page_set?, drawn?);
        let setup = &self.inputs.setup;
        let mut plan = Plan::new(
            &page_set,
            &self.site,
            &cache,
            &suspects,
            setup.max_pages,
            &**self.progress,
        )?
        .map_err(|OverLimit| {
            too_many_messages(&explored, page_set.counts().into_iter().sum(), setup)
        })?;
        self.report.pages = plan.page_count();
        self.report.rendered = plan.work().map(|(_, _, pages)| pages).sum();
        if self.options.explain {
            self.report.explanation =
                explain(self.inputs, &explored, &searched, &compiler.latest(), &plan);
        }

        self.cache_to_write().map_or(Ok(()), Receipt::withdraw)?;
        let index_page = page_set.index_page();
        files.push(SiteFile::text(INDEX_FILE, index_page.clone()));
        self.update(PageWork::Planned(&mut plan), files)?;

        let Some(home) = self.cache_to_write() else {
            return Ok(());
        };
        let folders = self.site.stamp(&times);
        compiler.set_latest(explored.space.explorations().cloned().collect());
        let Report { states, pages, .. } = self.report;
        let warnings = self.report.diagnostics.clone();
        let summary = Summary {
            inputs,
            logic,
            states,
            pages,
            warnings,
            index_page,
            pictures,
        };
        let saved = cache.save(home, &compiler.latest(), &plan);
        let saved = saved.map_err(|error| Diagnostic::io("write the cache in", home, &error));
        if let Err(error) = saved.and_then(|index| {
            Receipt {
                site: self.site_digest,
                folders,
                index,
                summary,
            }
            .save(home)
        }) {
            let warning = error
                .into_warning()
                .hint("the site is complete, but the next build will be slower");
            self.report.diagnostics.push(warning);
        }
        Ok(())
    }

    /// `files` are all but the assets and the standard files.
    fn update(&mut self, pages: PageWork<'_, '_>, mut files: Vec<SiteFile>) -> Result<()> {
        files.extend(
            self.output
                .assets
                .iter()
                .cloned()
                .chain(self.inputs.standard_files()),
        );
        let mode = if self.options.dry_run {
            Mode::DryRun
        } else {
            Mode::Write
        };
        let progress = &**self.progress;
        let counts = site::update(
            &self.site,
            pages,
            &files,
            (mode, self.output.leftovers),
            progress,
            |pass, jobs| render(pass, jobs, progress),
        )?;
        let report = &mut self.report;
        (report.written, report.removed) = (counts.pages_written, counts.pages_removed);
        (report.files_written, report.files_removed) = (counts.files_written, counts.files_removed);
        Ok(())
    }

    fn cache_to_write(&self) -> Option<&'a Path> {
        self.output
            .cache
            .as_deref()
            .filter(|_| !self.options.dry_run)
    }
}
