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
        let length = self.shape.name_length;
        let space = 1_u128 << (4 * length);
        let mut taken: FxHashSet<PageName> = self.shape.reserved().into_iter().collect();
        let available = space - taken.len() as u128;
        if pages.len() as u128 > available {
            let (pages, names) = (
                counted(pages.len() as u64, "page"),
                counted(available as u64, "name"),
            );
            let digits = counted(length as u64, "digit");
            return Err(Diagnostic::error(
                Code::TooFewNames,
                format!("the game has {pages}, but there are only {names} of {digits}"),
            )
            .hint("use longer names: raise `name-length` in advgen.toml, or the number after -H"));
        }
        pages.par_sort_unstable();
        pages.retain(|&page| !taken.insert(self.name(page)));
        let mut next = 0;
        for page in pages {
            next = next.max(self.name(page).0);
            while !taken.insert(PageName(next % space)) {
                next += 1;
            }
            self.displaced.insert(page, next % space);
        }
        Ok(())
    }
}
