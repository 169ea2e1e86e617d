//! Writes a zip file whose bytes depend only on what is put in it.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipArchive, ZipWriter};

use crate::output::site::{Body, SiteFile, replace_file};
use crate::support::diagnostic::{Diagnostic, Result};

/// Every archive has this zip comment, by which a later export knows that it may write over it.
const COMMENT: &str = "Exported by advgen";
/// A larger file needs a Zip64 entry. A plain entry holds 4 GiB, but compression can make a file a
/// little larger.
const MAX_PLAIN_ENTRY_BYTES: u64 = 4_000_000_000;

/// An archive that is being written. Until it is finished it is in a file with no name, so an
/// export that is interrupted leaves nothing behind.
pub(super) struct Archive<'a> {
    path: &'a Path,
    zip: ZipWriter<BufWriter<File>>,
    /// The path of each file that was added, with its size before compression.
    pub(super) files: Vec<(String, u64)>,
}

impl<'a> Archive<'a> {
    /// Whether `path` is a file with contents that no export wrote, which writing there would lose.
    pub(super) fn is_foreign(path: &Path) -> bool {
        let has_contents = path
            .metadata()
            .is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
        has_contents && !has_our_comment(path)
    }

    /// `path` must be absolute.
    pub(super) fn create(path: &'a Path) -> Result<Self> {
        let folder = path.parent().unwrap_or(path);
        let file =
            tempfile::tempfile_in(folder).map_err(|error| Diagnostic::io("write", path, &error))?;
        Ok(Self {
            path,
            zip: ZipWriter::new(BufWriter::new(file)),
            files: Vec::new(),
        })
    }

    pub(super) fn add_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.add_entry(name, text.as_bytes(), text.len() as u64)
    }

    pub(super) fn add(&mut self, file: &SiteFile) -> Result<()> {
        match &file.body {
            Body::Text(text) => self.add_text(&file.path, text),
            Body::CopyOf(source) => {
                let contents = file.open()?;
                let size = source.metadata().map_or(0, |metadata| metadata.len());
                self.add_entry(&file.path, contents, size)
            }
        }
    }

    fn add_entry(&mut self, name: &str, contents: impl Read, size: u64) -> Result<()> {
        self.files.push((name.to_owned(), size));
        self.write_entry(name, contents, size)
            .map_err(|error| Diagnostic::io("write", self.path, &error))
    }

    fn write_entry(&mut self, name: &str, mut contents: impl Read, size: u64) -> io::Result<()> {
        let options = SimpleFileOptions::default()
            .last_modified_time(DateTime::default())
            .system(System::Unix)
            .unix_permissions(0o644)
            .large_file(size > MAX_PLAIN_ENTRY_BYTES);
        self.zip.start_file(name, options)?;
        io::copy(&mut contents, &mut self.zip)?;
        Ok(())
    }

    /// Puts the archive at its path, and returns its size in bytes.
    pub(super) fn finish(mut self) -> Result<u64> {
        let mut size = 0;
        replace_file(self.path, |destination| {
            self.zip.set_comment(COMMENT)?;
            let writer = self.zip.finish()?;
            let mut unnamed_file = writer
                .into_inner()
                .map_err(io::IntoInnerError::into_error)?;
            unnamed_file.rewind()?;
            size = io::copy(&mut unnamed_file, destination)?;
            Ok(())
        })?;
        Ok(size)
    }
}

fn has_our_comment(path: &Path) -> bool {
    let Ok(file) = File::open(path) else {
        return false;
    };
    ZipArchive::new(BufReader::new(file)).is_ok_and(|zip| zip.comment() == COMMENT.as_bytes())
}
