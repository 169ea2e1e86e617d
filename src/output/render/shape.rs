//! How a page's name is spelt as a path.

use std::fmt::Write;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The number that a page's hex digits spell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct PageName(pub(crate) u128);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Layout {
    /// The first two digits name a folder.
    Sharded,
    Flat,
}

impl Layout {
    pub(crate) fn name_lengths(self) -> RangeInclusive<usize> {
        self.folder_digits() + 1..=32
    }

    fn folder_digits(self) -> usize {
        match self {
            Self::Sharded => 2,
            Self::Flat => 0,
        }
    }
}

/// One of the folders that hold pages. A flat site has only its root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Folder(pub(crate) usize);

/// The form of the paths of a site's pages. A name's length is in hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Shape {
    pub(crate) layout: Layout,
    pub(crate) name_length: usize,
}

impl Shape {
    pub(crate) fn is_valid(self) -> bool {
        self.layout.name_lengths().contains(&self.name_length)
    }

    /// From 16 digits on, five million pages collide in less than one game in a million.
    pub(crate) fn can_collide(self) -> bool {
        self.name_length < 16
    }

    /// Web hosts give `404.html` a meaning, so it is never one of our pages.
    pub(super) fn reserved(self) -> Option<PageName> {
        let can_spell_404 = self.layout == Layout::Flat && self.name_length == 3;
        can_spell_404.then_some(PageName(0x404))
    }

    /// The path from a page to the site's root.
    pub(super) fn path_to_root(self) -> &'static str {
        match self.layout {
            Layout::Sharded => "../",
            Layout::Flat => "",
        }
    }

    pub(crate) fn folders(self) -> impl ExactSizeIterator<Item = Folder> {
        (0..1 << (4 * self.layout.folder_digits())).map(Folder)
    }

    pub(crate) fn folder_of(self, name: PageName) -> Folder {
        let file_digits = self.name_length - self.layout.folder_digits();
        Folder(name.0.checked_shr(4 * file_digits as u32).unwrap_or(0) as usize)
    }

    /// The folder's path from the site's root, such as `3f/`. It is empty in a flat site.
    pub(crate) fn folder_path(self, folder: Folder) -> String {
        match self.layout {
            Layout::Sharded => format!("{:02x}/", folder.0),
            Layout::Flat => String::new(),
        }
    }

    /// Appends the page's path from the site's root.
    pub(crate) fn push_path(self, name: PageName, out: &mut String) {
        let file_start = out.len() + self.layout.folder_digits();
        let width = self.name_length;
        write!(out, "{:0width$x}.html", name.0).ok();
        if self.layout == Layout::Sharded {
            out.insert(file_start, '/');
        }
    }

    pub(crate) fn path(self, name: PageName) -> String {
        let mut path = String::with_capacity(self.name_length + 6);
        self.push_path(name, &mut path);
        path
    }

    /// The page that has this path from the site's root, if the path has this shape.
    pub(crate) fn parse(self, path: &str) -> Option<PageName> {
        let digits = path.strip_suffix(".html")?.replacen('/', "", 1);
        if digits.len() != self.name_length {
            return None;
        }
        let name = PageName(u128::from_str_radix(&digits, 16).ok()?);
        if self.path(name) != path || self.reserved() == Some(name) {
            return None;
        }
        Some(name)
    }
}
