//! The two hidden files on a target that say what it holds: the stamp and the manifest.
//!
//! A run of rsync sleeps for 40 ms before it ends, so in a folder on this computer these are read
//! and written directly.

use std::io::Write;
use std::path::Path;

use tempfile::TempDir;

use super::filter::Filter;
use super::rsync::Rsync;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::render::INDEX_FILE;
use crate::site::{MANIFEST_FILE, Manifest, replace_file};

pub(super) const STAMP_FILE: &str = ".advgen-deploy";
/// The stamp says this while a deploy is under way, and so matches no record.
pub(super) const UNFINISHED: &str = "unfinished\n";

pub(super) fn scratch_folder() -> Result<TempDir> {
    TempDir::new().map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), &error))
}

/// Shows `read` a folder with the target's marks and `index.html`, and whether the target exists.
pub(super) fn inspect<T>(rsync: &Rsync<'_>, read: impl FnOnce(&Path, bool) -> Result<T>) -> Result<T> {
    if let Some(folder) = rsync.local_folder() {
        return read(folder, true);
    }
    let (copy, mut filter) = (scratch_folder()?, Filter::default());
    [STAMP_FILE, MANIFEST_FILE, INDEX_FILE].into_iter().for_each(|file| filter.add_file(file));
    read(copy.path(), rsync.fetch(&filter, copy.path())?)
}

pub(super) fn set(rsync: &Rsync<'_>, manifest: &Manifest, stamp: &str, target_exists: bool) -> Result<()> {
    if let Some(folder) = rsync.local_folder() {
        return write(folder, manifest, stamp).map_err(|error| Diagnostic { code: Code::Deploy, ..error });
    }
    let staging = scratch_folder()?;
    write(staging.path(), manifest, stamp)?;
    match target_exists {
        true => rsync.upload(staging.path(), &[STAMP_FILE, MANIFEST_FILE].map(String::from), || {}),
        false => rsync.create(staging.path()),
    }
}

fn write(folder: &Path, manifest: &Manifest, stamp: &str) -> Result<()> {
    // The manifest goes first, so that no stamp vouches for an older one.
    for (name, text) in [(MANIFEST_FILE, manifest.to_text().as_str()), (STAMP_FILE, stamp)] {
        replace_file(&folder.join(name), |file| {
            // Some file systems have no modes to set.
            #[cfg(unix)]
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644)).ok();
            file.write_all(text.as_bytes())
        })?;
    }
    Ok(())
}
