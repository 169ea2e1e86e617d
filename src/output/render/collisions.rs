//! Gives pages whose short names collide names of their own.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::naming::PageId;
use super::{Naming, PageName};
use crate::support::diagnostic::{Code, Diagnostic, Result, counted};

impl Naming {
    /// Of the pages that share a name, the lowest digest keeps it, and each other one takes the
    /// next free name. That depends on the set of pages alone, so every build agrees.
    pub(super) fn resolve_collisions(&mut self, mut pages: Vec<PageId>) -> Result<()> {
        let name_count = 1_u128 << (4 * self.shape.name_length);
        let mut taken: FxHashSet<PageName> = self.shape.reserved().into_iter().collect();
        let available = name_count - taken.len() as u128;
        if pages.len() as u128 > available {
            return Err(self.too_few_names(pages.len() as u64, available as u64));
        }

        pages.par_sort_unstable();
        let mut displaced = Vec::new();
        for page in pages {
            if !taken.insert(self.name(page)) {
                displaced.push(page);
            }
        }
        // The pages are in the order of their names, so each search goes on where the last ended.
        let mut candidate = 0;
        for page in displaced {
            candidate = candidate.max(self.name(page).0);
            while !taken.insert(PageName(candidate % name_count)) {
                candidate += 1;
            }
            self.displaced.insert(page, candidate % name_count);
        }
        Ok(())
    }

    fn too_few_names(&self, page_count: u64, name_count: u64) -> Diagnostic {
        let pages = counted(page_count, "page");
        let names = counted(name_count, "name");
        let digits = counted(self.shape.name_length as u64, "digit");
        let message = format!("the game has {pages}, but there are only {names} of {digits}");
        Diagnostic::error(Code::TooFewNames, message)
            .hint("use longer names: raise `name-length` in advgen.toml, or the number after -H")
    }
}
