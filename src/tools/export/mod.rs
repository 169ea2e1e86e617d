//! Exports a game as a zip file, packed if a host would not take so many files, or exports one block map.

mod archive;
mod block_map;
mod limits;

use std::num::NonZeroU64;
use std::path::Path;

use rayon::prelude::*;

use crate::build::pipeline::{Inputs, SiteFormat, absolute_addresses, pictures};
use crate::build::project::{
    Compiled, Prepared, SourceFolder, has_extension, real_path, source_folder_of,
};
use crate::output::player::Player;
use crate::output::render::{INDEX_FILE, Layout, Packing, PageName, PageSet, Pages, Renderer};
use crate::output::site::{Body, SiteFile};
use crate::support::diagnostic::{Code, Diagnostic, Result, counted, with_commas};
use crate::support::progress::{Progress, Stage};
use archive::Archive;
pub(crate) use block_map::export_block_map;

/// A phone fetches and reads a packed file at nearly every click.
const LARGEST_PACKED_FILE: usize = 1_000_000;

pub(crate) struct Export {
    pub(crate) format: SiteFormat,
    pub(crate) files: u64,
    pub(crate) bytes: u64,
    pub(crate) pages: u64,
    pub(crate) is_packed: bool,
    /// These tell what itch.io would refuse or break.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Export {
    fn of(archive: Archive<'_>, format: SiteFormat) -> Result<Self> {
        let (files, warnings) = (archive.files.len() as u64, limits::exceeded(&archive.files));
        Ok(Self {
            format,
            files,
            bytes: archive.finish()?,
            pages: 0,
            is_packed: false,
            warnings,
        })
    }
}

/// A page is found by its name, the index of its page group, and its index in that group.
type PageAt = (PageName, usize, usize);

pub(crate) fn export(
    game: &Prepared,
    path: &Path,
    max_files: u64,
    progress: &dyn Progress,
) -> Result<Export> {
    let (Prepared::Pages(Compiled { assets, .. }) | Prepared::Player(.., assets)) = game;
    let path = real_path(path);
    check_destination(&path, assets)?;
    let (mut export, game, inputs) = match game {
        Prepared::Pages(game) => (
            export_pages(game, &path, max_files, progress)?,
            &game.explored.game,
            &game.inputs,
        ),
        Prepared::Player(game, inputs, assets) => {
            let mut files = Player::new(game, &inputs.page_settings).into_files();
            files.extend(
                inputs
                    .standard_files()
                    .into_iter()
                    .chain(assets.clone())
                    .chain(pictures(game, assets)?.0),
            );
            (export_files(&files, &path, max_files)?, game, inputs)
        }
    };
    export.warnings.extend(absolute_addresses(game, inputs));
    Ok(export)
}

fn export_files(files: &[SiteFile], path: &Path, max_files: u64) -> Result<Export> {
    if files.len() as u64 > max_files {
        let why = format!(
            "with its assets, the player has {}",
            counted(files.len() as u64, "file")
        );
        return Err(cannot_fit(max_files, &why)
            .hint("each level is one file, so fewer levels make fewer files"));
    }
    let mut archive = Archive::create(path)?;
    files.iter().try_for_each(|file| archive.add(file))?;
    Export::of(archive, SiteFormat::Player)
}

fn export_pages(
    game: &Compiled,
    path: &Path,
    max_files: u64,
    progress: &dyn Progress,
) -> Result<Export> {
    let Compiled {
        explored,
        inputs:
            inputs @ Inputs {
                page_settings,
                naming,
                ..
            },
        assets,
        ..
    } = game;
    let assets = [
        inputs.standard_files(),
        assets.clone(),
        pictures(&explored.game, assets)?.0,
    ]
    .concat();
    let mut page_set = inputs.page_set(explored)?;
    let page_count: u64 = page_set.counts().into_iter().sum();
    let others = assets.len() as u64 + 1;
    let Some(room) = NonZeroU64::new(max_files.saturating_sub(others)) else {
        let others = counted(others, "file");
        let why = format!(
            "index.html, the theme, the assets and the pictures of maps alone are {others}"
        );
        return Err(cannot_fit(max_files, &why));
    };
    let packing = (page_count > room.get()).then(|| Packing::new(naming.shape.name_length, room));
    if let Some(packing) = packing {
        let mut flat = naming.clone();
        flat.shape.layout = Layout::Flat;
        page_set = PageSet::new(
            &explored.game.program,
            &explored.space,
            page_settings,
            &flat,
        )?
        .packed(packing);
    }

    let mut archive = Archive::create(path)?;
    archive.add_text(INDEX_FILE, &page_set.index_page())?;
    assets.iter().try_for_each(|file| archive.add(file))?;
    let groups: Vec<Pages<'_>> = page_set
        .groups
        .par_iter()
        .map(|group| page_set.open(group))
        .collect();
    let names = |(at, pages): (usize, &Pages<'_>)| {
        (0..pages.len())
            .map(|index| (page_set.name(pages, index), at, index))
            .collect::<Vec<_>>()
    };
    let mut pages: Vec<PageAt> = groups.par_iter().enumerate().flat_map_iter(names).collect();
    pages.par_sort_unstable();

    progress.begin(Stage::Writing, Some(page_count));
    let file_of = |name: PageName| {
        packing.map_or_else(|| naming.shape.path(name), |packing| packing.file_of(name))
    };
    let mut renderer = Renderer::new(&page_set);
    let ([head, tail], mut html) = (page_set.around_sections(), String::new());
    for in_file in pages.chunk_by(|a, b| file_of(a.0) == file_of(b.0)) {
        let mut file = if packing.is_some() {
            head.clone()
        } else {
            String::new()
        };
        for &(name, group, index) in in_file {
            renderer.render(&groups[group], index, &mut html);
            match packing {
                Some(packing) => packing.push_section(name, &html, &mut file),
                None => file.push_str(&html),
            }
        }
        if let Some(packing) = packing {
            file.push_str(&tail);
            // One page that is huge by itself is the author's choice, and no fault of packing.
            if file.len() > LARGEST_PACKED_FILE && in_file.len() > 1 {
                let factor = (file.len() * 5 / 4)
                    .div_ceil(LARGEST_PACKED_FILE)
                    .next_power_of_two() as u64;
                let pages = counted(page_count, "page");
                let why =
                    format!("its {pages} would make files of over 1 MB, which are slow on a phone");
                let enough = with_commas((packing.files() * factor).min(page_count) + others);
                let hint = format!(
                    "as pages, it needs a host that takes about {enough} files, or fewer pages"
                );
                let player = "with `--format player`, a game of any size takes only a few files";
                return Err(cannot_fit(max_files, &why).hint(player).hint(hint));
            }
        }
        archive.add_text(&file_of(in_file[0].0), &file)?;
        progress.advance(in_file.len() as u64);
    }
    Ok(Export {
        pages: page_count,
        is_packed: packing.is_some(),
        ..Export::of(archive, SiteFormat::Pages)?
    })
}

fn cannot_fit(max_files: u64, why: &str) -> Diagnostic {
    let message = format!(
        "the game does not fit in {}: {why}",
        counted(max_files, "file")
    );
    Diagnostic::error(Code::TooManyFiles, message)
}

fn check_destination(path: &Path, assets: &[SiteFile]) -> Result<()> {
    let is_asset =
        |asset: &SiteFile| matches!(&asset.body, Body::CopyOf(source) if real_path(source) == path);
    let fault =
        if assets.iter().any(is_asset) || source_folder_of(path) == Some(SourceFolder::Assets) {
            "is among the game's assets"
        } else if !has_extension(path, &["zip"]) {
            "does not end in .zip"
        } else if Archive::is_foreign(path) {
            "is not an export of advgen's, and would be lost"
        } else {
            return Ok(());
        };
    Err(
        Diagnostic::error(Code::UnsafeOutput, format!("{} {fault}", path.display()))
            .hint("name a new archive, as in `advgen export game.zip`"),
    )
}
