//! How an export ends: with its figures, or with the error for a game that does not fit.

use super::archive::Archive;
use super::limits;
use crate::build::pipeline::SiteFormat;
use crate::support::diagnostic::{Code, Diagnostic, Result, counted};

pub(crate) struct Export {
    pub(crate) format: SiteFormat,
    pub(crate) files: u64,
    pub(crate) bytes: u64,
    pub(crate) pages: u64,
    /// Whether each file holds several pages.
    pub(crate) is_packed: bool,
    /// These tell what itch.io would refuse or break.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Export {
    /// Finishes the archive. The caller adds what it knows of pages.
    pub(super) fn finish(archive: Archive<'_>, format: SiteFormat) -> Result<Self> {
        Ok(Self {
            format,
            files: archive.files.len() as u64,
            warnings: limits::exceeded(&archive.files),
            bytes: archive.finish()?,
            pages: 0,
            is_packed: false,
        })
    }
}

pub(super) fn cannot_fit(max_files: u64, why: &str) -> Diagnostic {
    let message = format!(
        "the game does not fit in {}: {why}",
        counted(max_files, "file")
    );
    Diagnostic::error(Code::TooManyFiles, message)
}
