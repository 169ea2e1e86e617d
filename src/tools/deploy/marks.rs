//! The hidden files on a target: the stamp and the manifest, which say what it holds, and the locks.
//!
//! A run of rsync sleeps for 40 ms before it ends, so in a folder on this computer these are read
//! and written directly.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

use tempfile::TempDir;

use super::filter::Filter;
use super::rsync::Rsync;
use crate::output::render::{INDEX_FILE, NOT_FOUND_FILE};
use crate::output::site::{MANIFEST_FILE, Manifest, replace_file};
use crate::support::diagnostic::{Code, Diagnostic, Result};

pub(super) const STAMP_FILE: &str = ".advgen-deploy";
/// The stamp starts with this while a deploy is under way, and so matches no record.
pub(super) const UNFINISHED: &str = "unfinished";
pub(super) const LOCK_PREFIX: &str = ".advgen-lock-";

pub(super) fn scratch_folder() -> Result<TempDir> {
    TempDir::new().map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), &error))
}

/// Shows `read` a folder with the target's marks, `index.html` and `404.html`, and whether the target exists.
pub(super) fn inspect<T>(
    rsync: &Rsync<'_>,
    read: impl FnOnce(&Path, bool) -> Result<T>,
) -> Result<T> {
    if let Some(folder) = rsync.local_folder() {
        return read(folder, true);
    }
    let (copy, mut filter) = (scratch_folder()?, Filter::default());
    [STAMP_FILE, MANIFEST_FILE, INDEX_FILE, NOT_FOUND_FILE]
        .into_iter()
        .for_each(|file| filter.add_file(file));
    filter.add_prefix(LOCK_PREFIX);
    read(copy.path(), rsync.fetch(&filter, copy.path())?)
}

pub(super) fn read_stamp(folder: &Path) -> Option<String> {
    std::fs::read_to_string(folder.join(STAMP_FILE)).ok()
}

/// Gives the name and the text of each lock file.
pub(super) fn read_locks(folder: &Path) -> BTreeMap<String, String> {
    let names = folder
        .read_dir()
        .into_iter()
        .flatten()
        .filter_map(|file| file.ok()?.file_name().into_string().ok());
    let read = |name: String| {
        let text = std::fs::read_to_string(folder.join(&name)).unwrap_or_default();
        (name, text)
    };
    names
        .filter(|name| name.starts_with(LOCK_PREFIX))
        .map(read)
        .collect()
}

/// Writes the stamp, and the manifest if one is given. The two may arrive in either order.
pub(super) fn set(rsync: &Rsync<'_>, manifest: Option<&Manifest>, stamp: &str) -> Result<()> {
    let manifest = manifest.map(|manifest| (MANIFEST_FILE, manifest.to_text()));
    let files = Vec::from_iter(manifest.into_iter().chain([(STAMP_FILE, stamp.to_owned())]));
    send(
        rsync,
        &Vec::from_iter(files.iter().map(|&(name, _)| name)),
        |folder| {
            files.iter().try_for_each(|(name, text)| {
                replace_file(&folder.join(name), |file| fill(file, text))
            })
        },
    )
}

/// It is written in place, since two deploys may do this at once.
pub(super) fn write_lock(rsync: &Rsync<'_>, name: &str, text: &str) -> Result<()> {
    send(rsync, &[name], |folder| {
        let written = File::create(folder.join(name)).and_then(|mut file| fill(&mut file, text));
        written.map_err(|error| Diagnostic::io("write in", folder, &error))
    })
}

/// Also removes any half-sent copy of the lock.
pub(super) fn remove_lock(rsync: &Rsync<'_>, name: &str) -> Result<()> {
    if let Some(folder) = rsync.local_folder() {
        return match std::fs::remove_file(folder.join(name)) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(Diagnostic::io("write in", folder, &error))
            }
            _ => Ok(()),
        };
    }
    let mut filter = Filter::default();
    filter.add_prefix(name);
    rsync.remove(scratch_folder()?.path(), &filter)
}

/// Has `write` make `files` on the target, or else in a folder from which they are then sent.
fn send(rsync: &Rsync<'_>, files: &[&str], write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    if let Some(folder) = rsync.local_folder() {
        return write(folder).map_err(|error| Diagnostic {
            code: Code::Deploy,
            ..error
        });
    }
    let staging = scratch_folder()?;
    write(staging.path())?;
    rsync.upload(staging.path(), files, || {})
}

fn fill(file: &mut File, text: &str) -> std::io::Result<()> {
    // Some file systems have no modes to set.
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))
        .ok();
    file.write_all(text.as_bytes())
}
