//! Writes a game's pages into an archive, several to a file if there are too many.

use std::num::NonZeroU64;
use std::path::Path;

use rayon::prelude::*;

use super::archive::Archive;
use super::summary::{Export, cannot_fit};
use crate::build::pipeline::{Inputs, SiteFormat};
use crate::build::project::{Prepared, has_extension};
use crate::output::render::{
    INDEX_FILE, Layout, PackedStyles, Packing, PageName, PageSet, Pages, Renderer,
};
use crate::output::site::SiteFile;
use crate::support::diagnostic::{Diagnostic, Result, counted, with_commas};
use crate::support::progress::{Progress, Stage};
use crate::verify::analysis::Explored;

/// In bytes. A phone fetches and reads a packed file at nearly every click.
const MAX_PACKED_FILE_SIZE: usize = 1_000_000;

/// Where to find one page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PageRef {
    name: PageName,
    /// The index of its page group.
    group: usize,
    /// Its index within that group.
    index: usize,
}

/// How many files the archive may have, and what they are needed for.
struct FileBudget {
    max_files: u64,
    pages: u64,
    /// The files that are not pages.
    others: u64,
}

pub(super) fn export_pages(
    game: &Prepared,
    explored: &Explored,
    path: &Path,
    max_files: u64,
    progress: &dyn Progress,
) -> Result<Export> {
    let inputs = &*game.inputs;
    let mut page_set = inputs.page_set(explored)?;
    let budget = FileBudget {
        max_files,
        pages: page_set.counts().into_iter().sum(),
        others: game.companions.len() as u64 + 1,
    };
    let packing = budget.packing(inputs.naming.shape.name_length)?;
    if let Some(packing) = packing {
        page_set = packed_page_set(inputs, explored, packing)?;
    }

    let mut archive = Archive::create(path)?;
    archive.add_text(INDEX_FILE, &page_set.index_page())?;
    progress.begin(Stage::Writing, Some(budget.pages));
    match packing {
        Some(packing) => {
            let styles = page_set.packed_styles();
            for file in &game.companions {
                archive.add(&restyled(file, &styles)?)?;
            }
            let around = page_set.around_sections().map(|html| styles.html(&html));
            add_packed(&mut archive, &page_set, packing, around, &budget, progress)?;
        }
        None => {
            for file in &game.companions {
                archive.add(file)?;
            }
            add_one_by_one(&mut archive, &page_set, progress)?;
        }
    }
    let export = Export::finish(archive, SiteFormat::Pages)?;
    Ok(Export {
        pages: budget.pages,
        is_packed: packing.is_some(),
        ..export
    })
}

impl FileBudget {
    /// Gives `None` if each page can have a file of its own.
    fn packing(&self, name_length: usize) -> Result<Option<Packing>> {
        let Some(room) = NonZeroU64::new(self.max_files.saturating_sub(self.others)) else {
            let others = counted(self.others, "file");
            let why = format!(
                "index.html, the theme, the assets and the pictures of maps alone are {others}"
            );
            return Err(cannot_fit(self.max_files, &why));
        };
        Ok((self.pages > room.get()).then(|| Packing::new(name_length, room)))
    }

    /// The error for a packing that has made a file of `size` bytes.
    fn too_tight(&self, packing: Packing, size: usize) -> Diagnostic {
        // Files differ in size, so the estimate leaves a quarter to spare.
        let factor = (size * 5 / 4)
            .div_ceil(MAX_PACKED_FILE_SIZE)
            .next_power_of_two() as u64;
        let enough = with_commas((packing.files() * factor).min(self.pages) + self.others);
        let pages = counted(self.pages, "page");
        let why = format!("its {pages} would make files of over 1 MB, which are slow on a phone");
        cannot_fit(self.max_files, &why)
            .hint("with `--format player`, a game of any size takes only a few files")
            .hint(format!(
                "as pages, it needs a host that takes about {enough} files, or fewer pages"
            ))
    }
}

/// Packed files all lie in the archive's root, whatever the layout of the game's own site.
fn packed_page_set<'a>(
    inputs: &'a Inputs,
    explored: &'a Explored,
    packing: Packing,
) -> Result<PageSet<'a>> {
    let mut naming = inputs.naming.clone();
    naming.shape.layout = Layout::Flat;
    let page_set = PageSet::new(
        &explored.game.program,
        &explored.space,
        &inputs.page_settings,
        &naming,
    )?;
    Ok(page_set.packed(packing))
}

/// A stylesheet as packed pages need it. Any other file, or one that is not UTF-8, stays as it is.
fn restyled(file: &SiteFile, styles: &PackedStyles) -> Result<SiteFile> {
    if has_extension(Path::new(&file.path), &["css"])
        && let Ok(css) = std::io::read_to_string(file.open()?)
    {
        return Ok(SiteFile::text(&file.path, styles.stylesheet(&css)));
    }
    Ok(file.clone())
}

fn open_groups<'a>(page_set: &PageSet<'a>) -> Vec<Pages<'a>> {
    page_set
        .groups
        .par_iter()
        .map(|group| page_set.open(group))
        .collect()
}

/// Every page in the order of their names, so that one game always gives one archive.
fn sorted_pages(page_set: &PageSet<'_>, groups: &[Pages<'_>]) -> Vec<PageRef> {
    let all = groups
        .par_iter()
        .enumerate()
        .flat_map_iter(|(group, pages)| {
            (0..pages.len()).map(move |index| PageRef {
                name: page_set.name(pages, index),
                group,
                index,
            })
        });
    let mut all: Vec<PageRef> = all.collect();
    all.par_sort_unstable();
    all
}

fn add_one_by_one(
    archive: &mut Archive<'_>,
    page_set: &PageSet<'_>,
    progress: &dyn Progress,
) -> Result<()> {
    let groups = open_groups(page_set);
    let mut renderer = Renderer::new(page_set);
    let mut html = String::new();
    for page in sorted_pages(page_set, &groups) {
        renderer.render(&groups[page.group], page.index, &mut html);
        archive.add_text(&page_set.shape().path(page.name), &html)?;
        progress.advance(1);
    }
    Ok(())
}

fn add_packed(
    archive: &mut Archive<'_>,
    page_set: &PageSet<'_>,
    packing: Packing,
    [head, tail]: [String; 2],
    budget: &FileBudget,
    progress: &dyn Progress,
) -> Result<()> {
    let groups = open_groups(page_set);
    let pages = sorted_pages(page_set, &groups);
    let mut renderer = Renderer::new(page_set);
    let mut html = String::new();
    for in_file in pages.chunk_by(|a, b| packing.file_of(a.name) == packing.file_of(b.name)) {
        let mut file = head.clone();
        for page in in_file {
            renderer.render(&groups[page.group], page.index, &mut html);
            packing.push_section(page.name, &html, &mut file);
        }
        file.push_str(&tail);
        // One page that is huge by itself is the author's choice, and no fault of packing.
        if file.len() > MAX_PACKED_FILE_SIZE && in_file.len() > 1 {
            return Err(budget.too_tight(packing, file.len()));
        }
        archive.add_text(&packing.file_of(in_file[0].name), &file)?;
        progress.advance(in_file.len() as u64);
    }
    Ok(())
}
