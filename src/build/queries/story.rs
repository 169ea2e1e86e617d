//! The queries that read a story in Ink.
//!
//! A story's logic comes of the trees of all its files, and those hold no prose. So a reworded line
//! parses one file again, and fills in the levels that tell that file's prose.

use std::sync::Arc;

use super::database::Db;
use super::inputs::{GameFile, Sources};
use crate::front::Level;
use crate::front::ink::{InkFile, LoweredStory, StorySettings, Tree};

#[salsa::tracked(no_eq)]
pub(super) fn parse(db: &dyn Db, sources: Sources, file: GameFile) -> InkFile {
    InkFile::parse(
        *file.number(db),
        file.name(db),
        file.bytes(db),
        *sources.assertion_mode(db),
    )
}

#[salsa::tracked]
fn tree(db: &dyn Db, sources: Sources, file: GameFile) -> Arc<Tree> {
    parse(db, sources, file).tree.clone()
}

#[salsa::tracked]
fn prose(db: &dyn Db, sources: Sources, file: GameFile) -> Arc<Vec<Arc<str>>> {
    parse(db, sources, file).prose.clone()
}

/// Gives the text at a position in the file with some number. It remembers the last file that it
/// was asked about, since a query costs more than a text.
fn prose_reader(db: &dyn Db, sources: Sources) -> impl Fn(u32, usize) -> Arc<str> {
    let last = std::cell::Cell::new(None::<(u32, &[Arc<str>])>);
    move |number, index| {
        let known = last.get().filter(|&(known, _)| known == number);
        let (_, texts) = known.unwrap_or_else(|| {
            let files = sources.files(db);
            let position = files.partition_point(|file| *file.number(db) < number);
            (number, prose(db, sources, files[position]))
        });
        last.set(Some((number, texts)));
        texts[index].clone()
    }
}

#[salsa::tracked(no_eq)]
pub(super) fn story(db: &dyn Db, sources: Sources) -> LoweredStory {
    let files = sources.files(db);
    let trees: Vec<&Tree> = files
        .iter()
        .map(|&file| &**tree(db, sources, file))
        .collect();
    let settings = StorySettings {
        main_file: *files[0].number(db),
        host: sources.host(db),
        shuffling: *sources.shuffling(db),
        kept: sources.kept(db),
    };
    LoweredStory::new(&trees, &settings, &prose_reader(db, sources))
}

pub(super) fn level(db: &dyn Db, sources: Sources, file: GameFile) -> Level {
    story(db, sources).level_of(parse(db, sources, file), &prose_reader(db, sources))
}
