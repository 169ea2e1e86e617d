//! Matches the pages on disk with the pages that a game has, and so finds those that are left over.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::Checksum;
use super::survey::FoundPage;
use crate::output::render::PageName;

/// The pages on disk that are in question. Each is ticked off once a page group has claimed it,
/// which many threads do at once.
pub(super) struct Inventory {
    /// These are sorted by name.
    pages: Vec<FoundPage>,
    is_claimed: Vec<AtomicBool>,
}

impl Inventory {
    pub(super) fn new(mut pages: Vec<FoundPage>) -> Self {
        pages.par_sort_unstable();
        Self {
            is_claimed: pages.iter().map(|_| AtomicBool::new(false)).collect(),
            pages,
        }
    }

    /// Ticks a page off, and gives its content if it is on disk and can be read.
    pub(super) fn claim(&self, name: PageName) -> Option<Checksum> {
        let found = self.pages.binary_search_by_key(&name, |page| page.name);
        let index = found.ok()?;
        self.is_claimed[index].store(true, Relaxed);
        self.pages[index].content
    }

    pub(super) fn unclaimed(&self) -> Vec<PageName> {
        let pages = self.pages.iter().zip(&self.is_claimed);
        pages
            .filter(|(_, is_claimed)| !is_claimed.load(Relaxed))
            .map(|(page, _)| page.name)
            .collect()
    }
}
