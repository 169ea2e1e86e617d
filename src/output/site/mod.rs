//! The site on disk and the cache that remembers it. It knows nothing of the language.

mod cache;
mod claim;
mod disk;
mod files;
mod inventory;
mod listing;
mod manifest;
mod mode;
mod pass;
mod plan;
mod planner;
mod reachable;
mod record;
mod sealed;
mod store;
mod survey;
mod update;
mod updater;
mod writer;

pub(crate) use cache::{Access, Cache, Receipt};
pub(crate) use claim::has_our_front_page;
pub(crate) use disk::{is_temporary, replace as replace_file};
pub(crate) use files::{Body, SiteFile};
pub(crate) use listing::Listing;
pub(crate) use manifest::{MANIFEST_FILE, Manifest};
pub(crate) use mode::{Leftovers, Mode};
pub(crate) use pass::Pass;
pub(crate) use plan::{OverLimit, Plan, PlannedPage, RenderJob, Staleness};
pub(crate) use reachable::reachable;
pub(crate) use record::{Checksum, Record};
pub(crate) use sealed::{load_sealed, save_sealed};
pub(crate) use survey::{FolderTimes, Site};
pub(crate) use update::{PageWork, UNFINISHED_FILE, clean, update};
pub(crate) use updater::Counts;
pub(crate) use writer::PageWriter;
