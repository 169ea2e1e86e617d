//! One thread's rendered pages, on their way to the disk.

use std::ops::Range;

use super::disk::{self, OpenFolder};
use super::plan::PlannedPage;
use super::{Checksum, Mode, Site};
use crate::output::render::PageName;
use crate::support::diagnostic::Result;

/// All threads together gather new pages up to this many bytes. Each folder then gets dozens of
/// pages in a row, which the system writes faster.
const TOTAL_BUFFER_SIZE: usize = 32 << 20;

pub(crate) struct PageWriter<'a> {
    site: &'a Site,
    mode: Mode,
    written_count: u64,
    root: OpenFolder<'a>,
    /// The new pages that are in `buffer`, and not yet on disk.
    pending: Vec<PendingPage>,
    buffer: Vec<u8>,
}

struct PendingPage {
    name: PageName,
    /// Where the page's bytes are in the buffer.
    range: Range<usize>,
}

impl<'a> PageWriter<'a> {
    pub(super) fn new(site: &'a Site, mode: Mode) -> Self {
        Self {
            site,
            mode,
            written_count: 0,
            root: OpenFolder::new(&site.root),
            pending: Vec::new(),
            buffer: Vec::new(),
        }
    }

    /// Takes a rendered page, and writes it unless the disk has the same. A changed page is written
    /// at once, since an author is waiting for it.
    pub(crate) fn write(&mut self, page: &mut PlannedPage, html: &[u8]) -> Result<()> {
        page.content = Some(Checksum::of(html));
        if page.content == page.on_disk {
            return Ok(());
        }
        self.written_count += 1;
        if self.mode == Mode::DryRun {
            return Ok(());
        }
        if page.on_disk.is_some() {
            return disk::replace_page(&self.site.page_path(page.name), html);
        }
        if self.buffer.len() + html.len() > TOTAL_BUFFER_SIZE / rayon::current_num_threads() {
            self.flush()?;
        }
        let start = self.buffer.len();
        self.buffer.extend_from_slice(html);
        self.pending.push(PendingPage {
            name: page.name,
            range: start..self.buffer.len(),
        });
        Ok(())
    }

    /// Writes the pages that are still pending, and gives the number of all pages written.
    pub(crate) fn finish(mut self) -> Result<u64> {
        self.flush()?;
        Ok(self.written_count)
    }

    fn flush(&mut self) -> Result<()> {
        self.pending.sort_unstable_by_key(|page| page.name);
        for page in self.pending.drain(..) {
            let path = self.site.shape.path(page.name);
            self.root.create(&path, &self.buffer[page.range])?;
        }
        self.buffer.clear();
        Ok(())
    }
}
