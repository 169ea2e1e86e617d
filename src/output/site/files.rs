//! A site's files other than pages: `index.html`, the theme and the assets.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::disk;
use crate::support::diagnostic::{Diagnostic, Result};

#[derive(Clone, Debug)]
pub(crate) enum Body {
    Text(String),
    CopyOf(PathBuf),
}

#[derive(Clone, Debug)]
pub(crate) struct SiteFile {
    /// From the site's root, with `/` between its parts.
    pub(crate) path: String,
    pub(crate) body: Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OnDisk {
    Missing,
    Different,
    Same,
}

impl SiteFile {
    pub(crate) fn text(path: &str, text: String) -> Self {
        Self {
            path: path.to_owned(),
            body: Body::Text(text),
        }
    }

    pub(crate) fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match &self.body {
            Body::Text(text) => Box::new(text.as_bytes()),
            Body::CopyOf(path) => {
                Box::new(File::open(path).map_err(|error| Diagnostic::io("read", path, &error))?)
            }
        })
    }

    /// Compares bytes: an edit may keep a file's size and its time.
    pub(super) fn compare(&self, root: &Path) -> Result<OnDisk> {
        let wanted = self.open()?;
        Ok(
            match File::open(root.join(&self.path)).and_then(|present| are_equal(wanted, present)) {
                Ok(true) => OnDisk::Same,
                Err(error) if disk::is_absent(&error) => OnDisk::Missing,
                _ => OnDisk::Different,
            },
        )
    }

    pub(super) fn write(&self, root: &Path) -> Result<()> {
        let mut wanted = self.open()?;
        disk::replace(&root.join(&self.path), |file| {
            io::copy(&mut wanted, file).map(drop)
        })
    }
}

fn are_equal(a: impl Read, b: impl Read) -> io::Result<bool> {
    const CHUNK: usize = 64 * 1024;
    let (mut a, mut b) = (
        BufReader::with_capacity(CHUNK, a),
        BufReader::with_capacity(CHUNK, b),
    );
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let common = left.len().min(right.len());
        if common == 0 || left[..common] != right[..common] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.consume(common);
        b.consume(common);
    }
}
