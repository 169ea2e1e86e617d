//! One thread's rendered pages, on their way to the disk.

use std::ops::Range;

use super::disk::{self, OpenFolder};
use super::plan::Page;
use super::{Mode, Site};
use crate::diagnostic::Result;
use crate::render::PageName;

/// In bytes: enough for each folder to get a few pages in a row, which the system writes faster.
const ROOM: usize = 1 << 20;

pub(super) struct Outbox<'a> {
    site: &'a Site,
    mode: Mode,
    posted: u64,
    root: OpenFolder<'a>,
    /// Each with where its bytes are.
    waiting: Vec<(PageName, Range<usize>)>,
    bytes: Vec<u8>,
}

impl<'a> Outbox<'a> {
    pub(super) fn new(site: &'a Site, mode: Mode) -> Self {
        Self {
            site,
            mode,
            posted: 0,
            root: OpenFolder::new(&site.root),
            waiting: Vec::new(),
            bytes: Vec::with_capacity(ROOM),
        }
    }

    /// A changed page is written at once, since an author is waiting for it.
    pub(super) fn post(&mut self, page: &Page, html: &[u8]) -> Result<()> {
        self.posted += 1;
        if self.mode == Mode::DryRun {
            return Ok(());
        }
        if page.on_disk.is_some() {
            return disk::replace_page(&self.site.page_path(page.name), html);
        }
        if self.bytes.len() + html.len() > ROOM {
            self.empty()?;
        }
        self.waiting.push((page.name, self.bytes.len()..self.bytes.len() + html.len()));
        self.bytes.extend_from_slice(html);
        Ok(())
    }

    /// Writes what still waits, and gives the number of pages posted.
    pub(super) fn finish(mut self) -> Result<u64> {
        self.empty().map(|()| self.posted)
    }

    fn empty(&mut self) -> Result<()> {
        self.waiting.sort_unstable_by_key(|&(name, _)| name);
        for (name, place) in self.waiting.drain(..) {
            self.root.create(&self.site.shape.path(name), &self.bytes[place])?;
        }
        self.bytes.clear();
        Ok(())
    }
}
