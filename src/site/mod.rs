//! The site on disk and the cache that remembers it. Knows nothing of the language.

mod cache;
mod claim;
mod disk;
mod files;
mod ledger;
mod listing;
mod manifest;
mod outbox;
mod plan;
mod sealed;
mod store;
mod survey;
mod update;

pub(crate) use cache::{Access, Cache, Receipt};
pub(crate) use claim::has_our_front_page;
pub(crate) use disk::{is_temporary, replace as replace_file};
pub(crate) use files::{Body, SiteFile};
pub(crate) use ledger::{Checksum, Record};
pub(crate) use listing::Listing;
pub(crate) use manifest::{MANIFEST_FILE, Manifest};
pub(crate) use plan::{OverLimit, Plan, Staleness};
pub(crate) use survey::{FolderTimes, Site};
pub(crate) use update::{Counts, Leftovers, Mode, clean, update};
