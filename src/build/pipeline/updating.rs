//! What a build in either format works with, and the step that changes the site.

use std::path::Path;
use std::sync::Arc;

use super::rendering::render;
use super::{BuildOptions, Inputs, Output, Report};
use crate::output::site::{self, Mode, PageWork, Site, SiteFile, UpdateOptions};
use crate::support::diagnostic::Result;
use crate::support::digest::Digest;
use crate::support::progress::Progress;

/// One run of a build.
pub(super) struct Build<'a> {
    pub(super) inputs: &'a Inputs,
    pub(super) output: &'a Output,
    pub(super) options: &'a BuildOptions,
    pub(super) progress: &'a Arc<dyn Progress>,
    pub(super) site: Site,
    pub(super) report: Report,
}

impl<'a> Build<'a> {
    pub(super) fn new(
        inputs: &'a Inputs,
        output: &'a Output,
        options: &'a BuildOptions,
        progress: &'a Arc<dyn Progress>,
    ) -> Self {
        let site = Site {
            root: output.root.clone(),
            shape: inputs.naming.shape,
        };
        let report = Report {
            out: Some(output.root.clone()),
            format: output.format,
            levels: inputs.levels.len() as u64,
            ..Report::default()
        };
        Self {
            inputs,
            output,
            options,
            progress,
            site,
            report,
        }
    }

    /// Tells this site from another that shares the cache, as one built with `--out` does.
    pub(super) fn site_digest(&self) -> Digest {
        Digest::of_stored(&(
            self.site.root.as_os_str().as_encoded_bytes(),
            self.site.shape,
        ))
    }

    /// The cache's folder, unless there is none or this is a dry run.
    pub(super) fn cache_to_write(&self) -> Option<&'a Path> {
        if self.options.dry_run {
            return None;
        }
        self.output.cache.as_deref()
    }

    /// Changes the site, and counts the changes in the report. `files` are all but the pages.
    pub(super) fn update_site(
        &mut self,
        pages: PageWork<'_, '_>,
        files: &[SiteFile],
    ) -> Result<()> {
        let mode = if self.options.dry_run {
            Mode::DryRun
        } else {
            Mode::Write
        };
        let options = UpdateOptions {
            mode,
            leftovers: self.output.leftovers,
            known_texts: &self.output.known_texts,
        };
        let progress = &**self.progress;
        let counts = site::update(&self.site, pages, files, options, progress, |pass, jobs| {
            render(pass, jobs, progress)
        })?;
        self.report.written = counts.pages_written;
        self.report.removed = counts.pages_removed;
        self.report.files_written = counts.files_written;
        self.report.files_removed = counts.files_removed;
        Ok(())
    }
}
