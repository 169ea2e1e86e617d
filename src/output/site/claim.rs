//! Decides, before anything is written, which files in the site's folder are ours to change.

use std::collections::BTreeSet;
use std::path::Path;

use super::files::OnDisk;
use super::{Body, Checksum, Manifest, Plan, Site, SiteFile};
use crate::output::render::{GENERATOR_TAG, INDEX_FILE, NOT_FOUND_FILE};
use crate::support::diagnostic::{Code, Diagnostic, Result};

/// The link on the original compiler's `index.html`.
const ORIGINAL_LINK: &str = "Let the journey begin!";

/// The manifest of `files`. It leaves out a `404.html` of advgen's making where the site has the author's own.
pub(super) fn manifest_of(root: &Path, old: &Manifest, files: &[SiteFile]) -> Manifest {
    let generated = |file: &SiteFile| match &file.body {
        Body::Text(text) if file.path == NOT_FOUND_FILE => Some(Checksum::of(text.as_bytes())),
        _ => None,
    };
    let mut new = Manifest {
        pages: BTreeSet::new(),
        files: files.iter().map(|file| file.path.clone()).collect(),
        foreign: old.foreign.clone(),
        not_found: files.iter().filter_map(generated).collect(),
    };
    if !old.lists(NOT_FOUND_FILE) && new.is_overridden_in(root) {
        new.disown_not_found_page();
    }
    new
}

/// Adds to `new` the foreign files that look like pages. Refuses to write over a file that `old` does not claim.
pub(super) fn claim(
    site: &Site,
    (old, mut new): (&Manifest, Manifest),
    files: &[(&SiteFile, OnDisk)],
    plan: Option<&Plan<'_>>,
) -> Result<Manifest> {
    if let Some(link) = files
        .iter()
        .find_map(|(file, _)| linked_folder(&site.root, &file.path))
    {
        return Err(Diagnostic::error(
            Code::UnsafeOutput,
            format!(
                "{} is a link, and assets would be written through it",
                link.display()
            ),
        )
        .hint("remove the link; advgen copies the assets into the site"));
    }
    // A copy of a site may have lost its hidden file, and the original compiler wrote none.
    if *old == Manifest::default() && has_our_front_page(&site.root) {
        return Ok(new);
    }
    let unclaimed = files
        .iter()
        .filter(|(file, state)| *state == OnDisk::Different && !old.lists(&file.path));
    let mut at_risk = Vec::from_iter(unclaimed.map(|(file, _)| file.path.clone()));
    if let Some(plan) = plan.filter(|_| !old.pages.contains(&site.shape) || !old.foreign.is_empty())
    {
        let is_foreign = |path: &String| {
            !old.lists(path) && (!old.pages.contains(&site.shape) || old.foreign.contains(path))
        };
        // A long name is a digest that only this game gives, so a file that has it is no stranger.
        if site.shape.can_collide() {
            let pages = plan
                .jobs
                .iter()
                .flat_map(|job| &job.pages)
                .filter(|page| page.on_disk.is_some());
            at_risk.extend(
                pages
                    .map(|page| site.shape.path(page.name))
                    .filter(is_foreign),
            );
        }
        new.foreign.extend(
            plan.retired
                .iter()
                .map(|&name| site.shape.path(name))
                .filter(is_foreign),
        );
    }
    match at_risk
        .iter()
        .map(|file| site.root.join(file))
        .find(|path| !path.is_dir())
    {
        None => Ok(new),
        Some(path) => Err(Diagnostic::error(
            Code::UnsafeOutput,
            format!(
                "{} was not written by advgen, and would be lost",
                path.display()
            ),
        )
        .hint("move it away, or give the game another output folder")),
    }
}

/// A folder on the way from `root` to `file` that is a link, and so may lead anywhere.
pub(super) fn linked_folder(root: &Path, file: &str) -> Option<std::path::PathBuf> {
    file.match_indices('/')
        .map(|(at, _)| root.join(&file[..at]))
        .find(|folder| folder.is_symlink())
}

pub(crate) fn has_our_front_page(root: &Path) -> bool {
    let page = std::fs::read(root.join(INDEX_FILE)).unwrap_or_default();
    [GENERATOR_TAG, ORIGINAL_LINK]
        .iter()
        .any(|mark| String::from_utf8_lossy(&page).contains(mark))
}
