//! A site's files other than pages: `index.html`, the theme and the assets.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::disk;
use crate::support::diagnostic::{Diagnostic, Result};

/// Files are compared in pieces of this many bytes.
const CHUNK_SIZE: usize = 64 * 1024;

#[derive(Clone, Debug)]
pub(crate) enum Body {
    Text(String),
    CopyOf(PathBuf),
}

#[derive(Clone, Debug)]
pub(crate) struct SiteFile {
    /// The path from the site's root, with `/` between its parts.
    pub(crate) path: String,
    pub(crate) body: Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OnDisk {
    Missing,
    Different,
    Same,
}

/// A file to write, with what the site has at its path.
pub(super) struct ComparedFile<'a> {
    pub(super) file: &'a SiteFile,
    pub(super) on_disk: OnDisk,
}

impl SiteFile {
    pub(crate) fn text(path: &str, text: String) -> Self {
        Self {
            path: path.to_owned(),
            body: Body::Text(text),
        }
    }

    pub(crate) fn open(&self) -> Result<Box<dyn Read + '_>> {
        match &self.body {
            Body::Text(text) => Ok(Box::new(text.as_bytes())),
            Body::CopyOf(path) => match File::open(path) {
                Ok(file) => Ok(Box::new(file)),
                Err(error) => Err(Diagnostic::io("read", path, &error)),
            },
        }
    }

    /// Compares this file with the site's copy byte for byte, since an edit may keep a file's size
    /// and its time.
    pub(super) fn compare(&self, root: &Path) -> Result<OnDisk> {
        let wanted = self.open()?;
        let present = File::open(root.join(&self.path));
        match present.and_then(|present| have_same_bytes(wanted, present)) {
            Ok(true) => Ok(OnDisk::Same),
            Err(error) if disk::is_absent(&error) => Ok(OnDisk::Missing),
            Ok(false) | Err(_) => Ok(OnDisk::Different),
        }
    }

    pub(super) fn write(&self, root: &Path) -> Result<()> {
        let mut wanted = self.open()?;
        disk::replace(&root.join(&self.path), |file| {
            io::copy(&mut wanted, file)?;
            Ok(())
        })
    }
}

fn have_same_bytes(left: impl Read, right: impl Read) -> io::Result<bool> {
    let mut left = BufReader::with_capacity(CHUNK_SIZE, left);
    let mut right = BufReader::with_capacity(CHUNK_SIZE, right);
    loop {
        let left_bytes = left.fill_buf()?;
        let right_bytes = right.fill_buf()?;
        let common = left_bytes.len().min(right_bytes.len());
        if common == 0 {
            return Ok(left_bytes.is_empty() && right_bytes.is_empty());
        }
        if left_bytes[..common] != right_bytes[..common] {
            return Ok(false);
        }
        left.consume(common);
        right.consume(common);
    }
}
