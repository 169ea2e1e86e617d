//! Carries changes out on a target, in an order that keeps the game playable.

use std::collections::BTreeSet;
use std::path::Path;

use super::changes::Changes;
use super::identity::Identity;
use super::lock::Lock;
use super::marks::{self, STAMP_FILE, UNFINISHED};
use super::remote::Remote;
use super::rsync::Rsync;
use super::scratch::scratch_folder;
use crate::output::site::{MANIFEST_FILE, Manifest};
use crate::support::diagnostic::{Code, Diagnostic, Result};
use crate::support::progress::{Progress, Stage};

pub(super) struct Transfer<'a> {
    pub(super) rsync: &'a Rsync<'a>,
    pub(super) lock: &'a Lock<'a>,
    pub(super) site_root: &'a Path,
    /// The target as it was when the lock was taken.
    pub(super) remote: &'a Remote,
    /// The manifest that the target is to have once all is done.
    pub(super) final_manifest: &'a Manifest,
    pub(super) identity: &'a Identity,
    /// The folders of new files that the target may lack.
    pub(super) doubtful_folders: &'a BTreeSet<String>,
}

impl Transfer<'_> {
    /// Makes the changes, and then gives the target `final_stamp`.
    pub(super) fn run(
        &self,
        changes: &Changes,
        final_stamp: &str,
        progress: &dyn Progress,
    ) -> Result<()> {
        // The target is first marked as unfinished, with a manifest that covers both the old files
        // and the new. So any machine can finish a deploy that is cut off.
        let owned = self.remote.manifest.union(self.final_manifest);
        let working_stamp = format!("{UNFINISHED} {}\n", self.lock.name);
        self.confirm_stamp(self.remote.stamp.as_deref(), &owned)?;
        let signed = |stamp: &str| marks::with_identity(stamp, self.identity);
        marks::write_manifest_and_stamp(self.rsync, &owned, &signed(&working_stamp))?;

        self.change_files(changes, &owned, progress)?;

        self.confirm_stamp(Some(&working_stamp), &owned)?;
        // The manifest goes before the final stamp, so that no stamp vouches for an older manifest.
        if owned != *self.final_manifest {
            marks::write_manifest_and_stamp(
                self.rsync,
                self.final_manifest,
                &signed(&working_stamp),
            )?;
        }
        marks::write_stamp(self.rsync, &signed(final_stamp))
    }

    /// Uploads and removes files. Removals come last, but for the old files that stand in the way
    /// of new ones.
    fn change_files(
        &self,
        changes: &Changes,
        owned: &Manifest,
        progress: &dyn Progress,
    ) -> Result<()> {
        let is_obstacle = self.final_manifest.obstacles();
        let (obstacles, other_removals): (Vec<&String>, Vec<&String>) =
            changes.removals.iter().partition(|file| is_obstacle(file));
        // The site has something by the name of each obstacle, so an empty folder stands in for it.
        let empty = scratch_folder()?;
        self.rsync.remove_files(empty.path(), owned, &obstacles)?;

        self.rsync.make_folders(self.doubtful_folders)?;
        progress.begin(Stage::Uploading, Some(changes.upload_count()));
        for phase in &changes.uploads {
            self.rsync
                .upload(self.site_root, phase, || progress.advance(1))?;
        }

        progress.begin(Stage::Uploading, None);
        self.rsync
            .remove_files(self.site_root, owned, &other_removals)?;
        if self.remote.is_unfinished() {
            self.rsync
                .remove_partial_files(self.site_root, owned, &[STAMP_FILE, MANIFEST_FILE])?;
        }
        Ok(())
    }

    /// Fails unless the target still has the stamp `expected`.
    ///
    /// A deploy that stalled may have lost its lock, and early releases take no lock. In either
    /// case the other deploy has changed the stamp. The target is then marked as unfinished, with a
    /// manifest that covers the files of both deploys.
    fn confirm_stamp(&self, expected: Option<&str>, owned: &Manifest) -> Result<()> {
        if marks::fetch_stamp(self.rsync)?.as_deref() == expected {
            return Ok(());
        }
        let current = Remote::fetch(self.rsync, self.final_manifest)?;
        let manifest = current.manifest.union(owned);
        marks::write_manifest_and_stamp(self.rsync, &manifest, &format!("{UNFINISHED}\n"))?;
        let message = "another deploy changed the target while this one was at work";
        Err(Diagnostic::error(Code::Deploy, message)
            .hint("deploy again, which will compare every file"))
    }
}
