//! A zip file whose bytes depend only on what is put in it.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read};
use std::path::Path;

use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

use crate::diagnostic::{Diagnostic, Result};

/// By this zip comment a later export knows that it may write over this one.
const MARK: &str = "Exported by advgen";

/// An archive replaces the file at its path only when it is finished.
pub(super) struct Archive<'a> {
    path: &'a Path,
    zip: ZipWriter<BufWriter<NamedTempFile>>,
    pub(super) files: u64,
}

impl<'a> Archive<'a> {
    pub(super) fn is_foreign(path: &Path) -> bool {
        let is_ours = || {
            Some(ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()?.comment() == MARK.as_bytes())
        };
        path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && is_ours() != Some(true)
    }

    /// `path` is absolute.
    pub(super) fn create(path: &'a Path) -> Result<Self> {
        // The file is made through `File`, so that it gets ordinary modes and not those of a secret.
        let file =
            tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |path| File::create_new(path));
        let file = file.map_err(|error| Diagnostic::io("write", path, &error))?;
        Ok(Self { path, zip: ZipWriter::new(BufWriter::new(file)), files: 0 })
    }

    pub(super) fn add(&mut self, name: &str, mut contents: impl Read) -> Result<()> {
        let options =
            SimpleFileOptions::default().last_modified_time(DateTime::default()).unix_permissions(0o644);
        self.files += 1;
        let started = self.zip.start_file(name, options).map_err(io::Error::from);
        let copied = started.and_then(|()| io::copy(&mut contents, &mut self.zip));
        copied.map(drop).map_err(|error| Diagnostic::io("write", self.path, &error))
    }

    /// Gives the archive's size.
    pub(super) fn finish(mut self) -> Result<u64> {
        let finish = || -> io::Result<u64> {
            self.zip.set_comment(MARK)?;
            let file = self.zip.finish()?.into_inner().map_err(io::IntoInnerError::into_error)?;
            Ok(file.persist(self.path)?.metadata()?.len())
        };
        finish().map_err(|error| Diagnostic::io("write", self.path, &error))
    }
}
