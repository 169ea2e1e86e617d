//! The site on disk and the cache that remembers it. Knows nothing of the language.

mod cache;
mod claim;
mod disk;
mod files;
mod listing;
mod manifest;
mod plan;
mod reachable;
mod record;
mod sealed;
mod store;
mod survey;
mod update;
mod writer;

pub(crate) use cache::{Access, Cache, Receipt};
pub(crate) use claim::has_our_front_page;
pub(crate) use disk::{is_temporary, replace as replace_file};
pub(crate) use files::{Body, SiteFile};
pub(crate) use listing::Listing;
pub(crate) use manifest::{MANIFEST_FILE, Manifest};
pub(crate) use plan::{OverLimit, Plan, PlannedPage, RenderJob, Staleness};
pub(crate) use reachable::reachable;
pub(crate) use record::{Checksum, Record};
pub(crate) use sealed::{load_sealed, save_sealed};
pub(crate) use survey::{FolderTimes, Site};
pub(crate) use update::{Counts, Leftovers, Mode, PageWork, Pass, UNFINISHED_FILE, clean, update};
pub(crate) use writer::PageWriter;
