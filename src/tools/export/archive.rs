//! A zip file whose bytes depend only on what is put in it.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

use crate::output::site::{Body, SiteFile, replace_file};
use crate::support::diagnostic::{Diagnostic, Result};

/// By this zip comment a later export knows that it may write over this one.
const MARK: &str = "Exported by advgen";
/// A plain zip entry holds 4 GiB, and compression can make a file a little larger.
const NEEDS_ZIP64: u64 = 4_000_000_000;

/// Until it is finished, an archive is in a file with no name, so an export that is interrupted leaves nothing.
pub(super) struct Archive<'a> {
    path: &'a Path,
    zip: ZipWriter<BufWriter<File>>,
    /// Each path has its size before compression.
    pub(super) files: Vec<(String, u64)>,
}

impl<'a> Archive<'a> {
    pub(super) fn is_foreign(path: &Path) -> bool {
        let is_ours = || {
            Some(
                ZipArchive::new(BufReader::new(File::open(path).ok()?))
                    .ok()?
                    .comment()
                    == MARK.as_bytes(),
            )
        };
        path.metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0)
            && is_ours() != Some(true)
    }

    /// `path` is absolute.
    pub(super) fn create(path: &'a Path) -> Result<Self> {
        let file = tempfile::tempfile_in(path.parent().unwrap_or(path));
        let file = file.map_err(|error| Diagnostic::io("write", path, &error))?;
        Ok(Self {
            path,
            zip: ZipWriter::new(BufWriter::new(file)),
            files: Vec::new(),
        })
    }

    pub(super) fn add_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.write(name, text.as_bytes(), text.len() as u64)
    }

    pub(super) fn add(&mut self, file: &SiteFile) -> Result<()> {
        match &file.body {
            Body::Text(text) => self.add_text(&file.path, text),
            Body::CopyOf(source) => self.write(
                &file.path,
                file.open()?,
                source.metadata().map_or(0, |it| it.len()),
            ),
        }
    }

    fn write(&mut self, name: &str, mut contents: impl Read, size: u64) -> Result<()> {
        let options = SimpleFileOptions::default()
            .last_modified_time(DateTime::default())
            .unix_permissions(0o644);
        self.files.push((name.to_owned(), size));
        let started = self
            .zip
            .start_file(name, options.large_file(size > NEEDS_ZIP64))
            .map_err(io::Error::from);
        let copied = started.and_then(|()| io::copy(&mut contents, &mut self.zip));
        copied
            .map(drop)
            .map_err(|error| Diagnostic::io("write", self.path, &error))
    }

    /// Gives the archive's size.
    pub(super) fn finish(mut self) -> Result<u64> {
        let mut size = 0;
        replace_file(self.path, |finished| {
            self.zip.set_comment(MARK)?;
            let mut file = self
                .zip
                .finish()?
                .into_inner()
                .map_err(io::IntoInnerError::into_error)?;
            file.rewind()
                .and_then(|()| io::copy(&mut file, finished))
                .map(|copied| size = copied)
        })?;
        Ok(size)
    }
}
