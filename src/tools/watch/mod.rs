//! Notices changes to a project's sources.
//!
//! Editors save in many ways, and events get lost, merged and reordered. So an event is only a
//! reason to look: what changed is always found by comparing two snapshots of all the sources.

mod notifier;
mod scanner;
mod snapshot;
mod watcher;

pub(crate) use notifier::Method;
pub(crate) use watcher::Watch;
