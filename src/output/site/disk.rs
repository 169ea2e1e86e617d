//! The few ways in which a site's files are touched.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::paths::make_folder_for;

const TEMPORARY_PREFIX: &str = ".advgen-tmp";

/// Whether a file is one that a killed build left half-made.
pub(crate) fn is_temporary(file_name: &str) -> bool {
    file_name.starts_with(TEMPORARY_PREFIX)
}

pub(super) fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Writes a page that nothing links to yet, which needs no slow detour through a rename.
pub(super) fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    write_new(path, |file| file.write_all(bytes))
        .map_err(|error| Diagnostic::io("write", path, &error))
}

/// A folder held open, so that the system need not walk its path again for each of a million files.
pub(super) struct OpenFolder<'a> {
    path: &'a Path,
    #[cfg(unix)]
    handle: Option<File>,
}

impl<'a> OpenFolder<'a> {
    pub(super) fn new(path: &'a Path) -> Self {
        Self {
            path,
            #[cfg(unix)]
            handle: File::open(path).ok(),
        }
    }

    /// Writes a new page by its path from this folder. If anything goes wrong, such as a missing
    /// subfolder, it falls back on [`create`].
    pub(super) fn create(&self, file: &str, bytes: &[u8]) -> Result<()> {
        #[cfg(unix)]
        if let Some(folder) = &self.handle {
            use rustix::fs::{Mode, OFlags, openat};
            let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC | OFlags::CLOEXEC;
            let opened = openat(folder, file, flags, Mode::from_raw_mode(0o666));
            if opened.is_ok_and(|file| File::from(file).write_all(bytes).is_ok()) {
                return Ok(());
            }
        }
        create(&self.path.join(file), bytes)
    }
}

/// Replaces a file through a rename, so that a reader sees the old file or the new one, and never
/// a part.
pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    replace_through(path, TEMPORARY_PREFIX, write)
}

/// As [`replace`], for one of many threads that write in the same folders.
pub(super) fn replace_page(path: &Path, bytes: &[u8]) -> Result<()> {
    let thread = rayon::current_thread_index().unwrap_or_default();
    replace_through(path, &format!("{TEMPORARY_PREFIX}-{thread}"), |file| {
        file.write_all(bytes)
    })
}

fn replace_through(
    path: &Path,
    temporary_name: &str,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<()> {
    let temporary = path.with_file_name(temporary_name);
    let result = write_new(&temporary, write).and_then(|()| fs::rename(&temporary, path));
    if let Err(error) = result {
        fs::remove_file(&temporary).ok();
        return Err(Diagnostic::io("write", path, &error));
    }
    Ok(())
}

/// Creates a file, with its folder if need be, and leaves no file behind if `write` fails.
fn write_new(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut file = match File::create(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            make_folder_for(path)?;
            File::create(path)?
        }
        other => other?,
    };
    let result = write(&mut file);
    if result.is_err() {
        fs::remove_file(path).ok();
    }
    result
}

/// Removes a file, and tells whether there was one.
pub(super) fn remove(path: &Path) -> Result<bool> {
    match fs::remove_file(path) {
        Ok(()) => Ok(true),
        Err(error) if is_absent(&error) || path.is_dir() => Ok(false),
        Err(error) => Err(Diagnostic::io("remove", path, &error)),
    }
}

pub(super) fn remove_temporary(folder: &Path) -> Result<bool> {
    remove(&folder.join(TEMPORARY_PREFIX))
}

/// Removes `folder`, and then its parents below `root`, for as long as they are empty.
pub(super) fn remove_empty_folders(root: &Path, folder: &Path) {
    for ancestor in folder.ancestors() {
        if ancestor == root {
            return;
        }
        if let Err(error) = fs::remove_dir(ancestor)
            && error.kind() != ErrorKind::NotFound
        {
            return;
        }
    }
}

/// The names of the files in a folder, which may be absent. Names outside Unicode are left out,
/// since advgen writes none.
pub(super) fn file_names(folder: &Path) -> Result<Vec<String>> {
    match read_file_names(folder) {
        Ok(names) => Ok(names),
        Err(error) if is_absent(&error) => Ok(Vec::new()),
        Err(error) => Err(Diagnostic::io("read", folder, &error)),
    }
}

fn read_file_names(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_type()?.is_dir()
            && let Ok(name) = entry.file_name().into_string()
        {
            names.push(name);
        }
    }
    Ok(names)
}
