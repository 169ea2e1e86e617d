//! Carries changes out on a target, in an order that keeps the game playable.

use std::path::Path;

use super::Changes;
use super::filter::Filter;
use super::lock::Lock;
use super::marks::{self, STAMP_FILE, UNFINISHED, scratch_folder};
use super::remote::Remote;
use super::rsync::Rsync;
use crate::output::site::{MANIFEST_FILE, Manifest};
use crate::support::diagnostic::{Code, Diagnostic, Result};
use crate::support::progress::{Progress, Stage};

pub(super) struct Transfer<'a> {
    pub(super) rsync: &'a Rsync<'a>,
    pub(super) lock: &'a Lock<'a>,
    pub(super) site: &'a Path,
    pub(super) remote: &'a Remote,
    /// The target's manifest once all is done.
    pub(super) manifest: &'a Manifest,
}

impl Transfer<'_> {
    pub(super) fn run(
        &self,
        changes: &Changes,
        stamp: &str,
        progress: &dyn Progress,
    ) -> Result<()> {
        // The target is claimed and marked first, so that any machine can finish a deploy that is cut off.
        let (owned, claim) = (
            self.remote.manifest.union(self.manifest),
            format!("{UNFINISHED} {}\n", self.lock.name),
        );
        self.confirm(self.remote.stamp.as_deref(), &owned)?;
        marks::set(self.rsync, Some(&owned), &claim)?;

        let is_obstacle = self.manifest.obstacles();
        let (in_the_way, removals): (Vec<&String>, Vec<&String>) =
            changes.removals.iter().partition(|file| is_obstacle(file));
        self.rsync
            .remove(scratch_folder()?.path(), &filter_for(&owned, &in_the_way))?;
        self.rsync.make_folders_of(&changes.uploads[0])?;
        progress.begin(Stage::Uploading, Some(changes.upload_count()));
        for phase in &changes.uploads {
            self.rsync
                .upload(self.site, phase, || progress.advance(1))?;
        }
        progress.begin(Stage::Uploading, None);
        self.rsync
            .remove(self.site, &filter_for(&owned, &removals))?;
        if self.remote.is_unfinished() {
            self.rsync.remove(self.site, &filter_for_partial(&owned))?;
        }
        self.confirm(Some(&claim), &owned)?;
        // The manifest goes first, so that no stamp vouches for an older one.
        if owned != *self.manifest {
            marks::set(self.rsync, Some(self.manifest), &claim)?;
        }
        marks::set(self.rsync, None, stamp)
    }

    /// A deploy that stalled may have lost its lock, and early releases take none. Either shows in the stamp.
    fn confirm(&self, stamp: Option<&str>, owned: &Manifest) -> Result<()> {
        let now = Remote::fetch(self.rsync, self.manifest)?;
        if now.stamp.as_deref() == stamp {
            return Ok(());
        }
        marks::set(
            self.rsync,
            Some(&now.manifest.union(owned)),
            &format!("{UNFINISHED}\n"),
        )?;
        Err(Diagnostic::error(
            Code::Deploy,
            "another deploy changed the target while this one was at work",
        )
        .hint("deploy again, which will compare every file"))
    }
}

fn filter_for(owned: &Manifest, files: &[&String]) -> Filter {
    let mut filter = Filter::sparing(&owned.foreign);
    for file in files {
        match owned.page(file) {
            Some((shape, name)) => filter.add_pages(shape, shape.folder_of(name)),
            None => filter.add_file(file),
        }
    }
    filter
}

fn filter_for_partial(owned: &Manifest) -> Filter {
    let mut filter = Filter::default();
    for &shape in &owned.pages {
        shape
            .folders()
            .for_each(|folder| filter.add_partial_pages(shape, folder));
    }
    owned
        .files
        .iter()
        .for_each(|file| filter.add_partial_file(file));
    filter.add_partial_file(STAMP_FILE);
    filter.add_partial_file(MANIFEST_FILE);
    filter
}
