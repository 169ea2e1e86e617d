//! Finds the pages that a player can reach in a site as it stands.
//!
//! An update that was cut off leaves pages that nothing links to, and whose own links may be
//! broken. The next update must treat those pages as new, and mend them before it links to them.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Manifest;
use crate::output::render::INDEX_FILE;

/// Gives the paths of the pages that `index.html` leads to, by any number of links. `read` gives
/// the bytes of a file. All paths are from the site's root.
pub(crate) fn reachable(
    manifest: &Manifest,
    read: impl Fn(&str) -> Option<Vec<u8>> + Sync,
) -> FxHashSet<String> {
    let mut visited = FxHashSet::default();
    let mut frontier = vec![INDEX_FILE.to_owned()];
    while !frontier.is_empty() {
        let found: Vec<String> = frontier
            .par_iter()
            .flat_map_iter(|file| {
                let bytes = read(file).unwrap_or_default();
                link_paths(&String::from_utf8_lossy(&bytes))
                    .filter(|path| !visited.contains(*path) && manifest.page(path).is_some())
                    .map(str::to_owned)
                    .collect::<Vec<_>>()
            })
            .collect();
        frontier.clear();
        for page in found {
            if visited.insert(page.clone()) {
                frontier.push(page);
            }
        }
    }
    visited
}

/// The target of each link on a page, as a path from the site's root.
fn link_paths(html: &str) -> impl Iterator<Item = &str> {
    html.split("href=\"")
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
        .map(|target| target.trim_start_matches("../"))
}
