//! One thread's rendered pages, on their way to the disk.

use std::ops::Range;

use super::Site;
use super::disk::{self, OpenFolder};
use super::plan::Page;
use crate::diagnostic::Result;
use crate::render::PageName;

/// In bytes: enough for each folder to get a few pages in a row, which the system writes faster.
const ROOM: usize = 1 << 20;

pub(super) struct Outbox<'a> {
    site: &'a Site,
    root: OpenFolder<'a>,
    /// Each with where its bytes are.
    waiting: Vec<(PageName, Range<usize>)>,
    bytes: Vec<u8>,
}

impl<'a> Outbox<'a> {
    pub(super) fn new(site: &'a Site) -> Self {
        Self { site, root: OpenFolder::new(&site.root), waiting: Vec::new(), bytes: Vec::with_capacity(ROOM) }
    }

    /// A changed page is written at once, since an author is waiting for it.
    pub(super) fn post(&mut self, page: &Page, html: &[u8]) -> Result<()> {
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

    pub(super) fn empty(&mut self) -> Result<()> {
        self.waiting.sort_unstable_by_key(|&(name, _)| name);
        for (name, place) in self.waiting.drain(..) {
            self.root.create(&self.site.shape.path(name), &self.bytes[place])?;
        }
        self.bytes.clear();
        Ok(())
    }
}
