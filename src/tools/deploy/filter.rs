//! rsync filter rules that let through our own files and nothing else.

use std::collections::BTreeSet;

use crate::output::render::{Folder, Shape};

const HEX_DIGIT: &str = "[0-9a-f]";

#[derive(Default)]
pub(super) struct Filter {
    spared: BTreeSet<String>,
    included: BTreeSet<String>,
}

impl Filter {
    /// Never lets `files` through, whatever their shape.
    pub(super) fn sparing(files: &BTreeSet<String>) -> Self {
        // No page is named so, though one of three digits could be.
        let spared = files
            .iter()
            .map(|file| literal(file))
            .chain(["/404.html".to_owned()])
            .collect();
        Self {
            spared,
            included: BTreeSet::new(),
        }
    }

    pub(super) fn add_file(&mut self, file: &str) {
        self.spared.remove(&literal(file));
        self.add_folders_of(file);
        self.included.insert(literal(file));
    }

    /// Matches the files in the target's root whose names start so.
    pub(super) fn add_prefix(&mut self, prefix: &str) {
        self.included.insert(format!("/{}*", escape(prefix)));
    }

    /// Pages are matched by shape, because rsync tries every rule on every file, and pages come by the thousand.
    pub(super) fn add_pages(&mut self, shape: Shape, folder: Folder) {
        self.add_in_page_folder(shape, folder, "", "");
    }

    /// Matches what an rsync that was killed while writing a page leaves behind.
    pub(super) fn add_partial_pages(&mut self, shape: Shape, folder: Folder) {
        self.add_in_page_folder(shape, folder, ".", ".??????");
    }

    /// Matches what an rsync that was killed while writing `file` leaves behind.
    pub(super) fn add_partial_file(&mut self, file: &str) {
        let (folder, name) = file.split_at(file.rfind('/').map_or(0, |slash| slash + 1));
        self.add_folders_of(file);
        let (folder, name) = (escape(folder), escape(name.trim_start_matches('.')));
        // `.map.png.backup` could be somebody's; a random ending is all but sure to have a capital.
        for before in 0..6 {
            let ending = format!("{}[A-Z]{}", "?".repeat(before), "?".repeat(5 - before));
            self.included.insert(format!("/{folder}.{name}.{ending}"));
        }
    }

    fn add_in_page_folder(&mut self, shape: Shape, folder: Folder, before: &str, after: &str) {
        let path = shape.folder_path(folder);
        self.add_folders_of(&path);
        let digits = shape.name_length - path.trim_end_matches('/').len();
        let any_folder = path.replace(|c: char| c != '/', HEX_DIGIT);
        self.included.insert(format!(
            "/{any_folder}{before}{}.html{after}",
            HEX_DIGIT.repeat(digits)
        ));
    }

    fn add_folders_of(&mut self, file: &str) {
        self.included
            .extend(file.match_indices('/').map(|(at, _)| literal(&file[..=at])));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.included.is_empty()
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = String> {
        let spared = self.spared.iter().map(|pattern| format!("- {pattern}"));
        spared
            .chain(self.included.iter().map(|pattern| format!("+ {pattern}")))
            .chain(["- *".to_owned()])
    }
}

/// A backslash escapes only in a pattern that has a wildcard.
fn literal(path: &str) -> String {
    format!(
        "/{}",
        if path.contains(['*', '?', '[']) {
            escape(path)
        } else {
            path.to_owned()
        }
    )
}

fn escape(text: &str) -> String {
    text.chars()
        .flat_map(|c| ["*?[\\".contains(c).then_some('\\'), Some(c)])
        .flatten()
        .collect()
}
