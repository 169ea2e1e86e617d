//! Many pages in one file, of which the address's fragment shows one.

use std::fmt::Write;

use super::{PageName, PageSet};

/// The margin keeps the top of the file in view. The last rule hides the way back to the start,
/// which is for a reader who comes with no fragment or an outdated one.
const STYLE: &str = "main>section{display:none;scroll-margin-top:100vh}main>section:target{display:block}\
                     main>section:target~.onward{display:none}";

/// Spreads pages over files by the first bits of their names. So a bookmark outlasts any edit, as
/// long as the number of files stays the same.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    name_length: usize,
    file_bits: u32,
}

impl Packing {
    /// Uses the largest power of two of `files` that names of this length can tell apart.
    pub(crate) fn new(name_length: usize, files: std::num::NonZeroU64) -> Self {
        Self { name_length, file_bits: files.ilog2().min(4 * name_length as u32) }
    }

    pub(crate) fn files(self) -> u64 {
        1 << self.file_bits
    }

    pub(crate) fn file_of(self, name: PageName) -> String {
        format!("part-{}.html", name.0.checked_shr(4 * self.name_length as u32 - self.file_bits).unwrap_or(0))
    }

    pub(super) fn push_address(self, name: PageName, out: &mut String) {
        write!(out, "{}#{:02$x}", self.file_of(name), name.0, self.name_length).ok();
    }

    /// Appends a page of a packed page set to its file.
    pub(crate) fn push_section(self, name: PageName, page: &str, file: &mut String) {
        writeln!(
            file,
            "<section id=\"{:01$x}\" tabindex=\"-1\">\n{page}</section>",
            name.0, self.name_length
        )
        .ok();
    }
}

impl PageSet<'_> {
    /// For a page set of flat layout. Its pages become bare, and link to each other by fragment.
    pub(crate) fn packed(mut self, packing: Packing) -> Self {
        self.template = self.template.packed(packing);
        self
    }

    /// What comes before and after the sections in each file of a packed page set.
    pub(crate) fn around_sections(&self) -> [String; 2] {
        self.template.around_sections(STYLE)
    }
}
