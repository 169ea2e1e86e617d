//! One thread's rendered pages, on their way to the disk.

use std::ops::Range;

use super::disk::{self, OpenFolder};
use super::plan::PlannedPage;
use super::{Checksum, Mode, Site};
use crate::output::render::PageName;
use crate::support::diagnostic::Result;

/// In bytes: enough for each folder to get a few pages in a row, which the system writes faster.
const BUFFER_SIZE: usize = 1 << 20;

pub(crate) struct PageWriter<'a> {
    site: &'a Site,
    mode: Mode,
    written: u64,
    root: OpenFolder<'a>,
    /// Each with where its bytes are.
    waiting: Vec<(PageName, Range<usize>)>,
    bytes: Vec<u8>,
}

impl<'a> PageWriter<'a> {
    pub(super) fn new(site: &'a Site, mode: Mode) -> Self {
        let root = OpenFolder::new(&site.root);
        Self {
            site,
            mode,
            written: 0,
            root,
            waiting: Vec::new(),
            bytes: Vec::new(),
        }
    }

    /// Takes a rendered page, and writes it unless the disk has the same. A changed page is written at once,
    /// since an author is waiting for it.
    pub(crate) fn write(&mut self, page: &mut PlannedPage, html: &[u8]) -> Result<()> {
        page.content = Some(Checksum::of(html));
        if page.content == page.on_disk {
            return Ok(());
        }
        self.written += 1;
        if self.mode == Mode::DryRun {
            return Ok(());
        }
        if page.on_disk.is_some() {
            return disk::replace_page(&self.site.page_path(page.name), html);
        }
        if self.bytes.len() + html.len() > BUFFER_SIZE {
            self.flush()?;
        }
        self.waiting
            .push((page.name, self.bytes.len()..self.bytes.len() + html.len()));
        self.bytes.extend_from_slice(html);
        Ok(())
    }

    /// Writes what still waits, and gives the number of pages written.
    pub(crate) fn finish(mut self) -> Result<u64> {
        self.flush().map(|()| self.written)
    }

    fn flush(&mut self) -> Result<()> {
        self.waiting.sort_unstable_by_key(|&(name, _)| name);
        for (name, place) in self.waiting.drain(..) {
            self.root
                .create(&self.site.shape.path(name), &self.bytes[place])?;
        }
        self.bytes.clear();
        Ok(())
    }
}
