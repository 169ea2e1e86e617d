//! Finds the pages that a player can reach in a site as it stands.
//!
//! An update that was cut off leaves pages that nothing links to, and whose own links may be broken. The next update
//! must treat those as new, and mend them before it links to them.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Manifest;
use crate::output::render::INDEX_FILE;

/// `read` gives the bytes of a file by its path from the site's root. So does the result name its pages.
pub(crate) fn reachable(
    manifest: &Manifest,
    read: impl Fn(&str) -> Option<Vec<u8>> + Sync,
) -> FxHashSet<String> {
    let (mut seen, mut layer) = (FxHashSet::default(), vec![INDEX_FILE.to_owned()]);
    while !layer.is_empty() {
        let links = |file: &String| {
            let bytes = read(file).unwrap_or_default();
            let html = String::from_utf8_lossy(&bytes);
            let targets = html
                .split("href=\"")
                .skip(1)
                .filter_map(|rest| rest.split('"').next());
            let paths = targets.map(|target| target.trim_start_matches("../"));
            Vec::from_iter(
                paths
                    .filter(|path| !seen.contains(*path) && manifest.page(path).is_some())
                    .map(str::to_owned),
            )
        };
        layer = layer.par_iter().flat_map_iter(links).collect();
        layer.retain(|page| seen.insert(page.clone()));
    }
    seen
}
