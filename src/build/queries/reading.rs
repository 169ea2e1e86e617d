//! The queries that need no state: parsing levels, lowering them and linking them.

use std::sync::Arc;

use super::database::{Db, LevelFile, Notation, Setup, Sources};
use crate::front::{
    Counters, Game, Interface, Level, LevelLanguage, LinkedLogic, ParsedFile, SymbolTable,
    UnlinkedLogic, ink,
};
use crate::model::program::{Name, VertexId};
use crate::verify::explore::Liveness;

#[salsa::tracked(no_eq)]
pub(super) fn parse(db: &dyn Db, file: LevelFile) -> Arc<ParsedFile> {
    Arc::new(ParsedFile::read(
        *file.level(db),
        file.name(db),
        file.bytes(db),
    ))
}

/// This comes out equal after an edit within a vertex, and so shields the other files.
#[salsa::tracked]
fn interface(db: &dyn Db, file: LevelFile) -> Arc<Interface> {
    parse(db, file).interface.clone()
}

fn symbol_table(db: &dyn Db, sources: Sources, counters: Counters) -> Arc<SymbolTable> {
    let interfaces = Vec::from_iter(sources.files(db).iter().map(|&file| &**interface(db, file)));
    let Setup { language, spin, .. } = sources.setup(db);
    Arc::new(SymbolTable::new(&interfaces, (language, spin), counters))
}

/// The symbols for a first lowering, which finds out how far arrivals must be counted. Most games count none, and
/// need no second.
#[salsa::tracked(no_eq)]
pub(super) fn draft_symbols(db: &dyn Db, sources: Sources) -> Arc<SymbolTable> {
    symbol_table(db, sources, Counters::new())
}

#[salsa::tracked(no_eq)]
pub(super) fn draft(db: &dyn Db, sources: Sources, file: LevelFile) -> Arc<Level> {
    Arc::new(Level::lower(
        parse(db, file).clone(),
        draft_symbols(db, sources),
    ))
}

/// This comes out equal after most edits, and so shields the other files.
#[salsa::tracked]
fn counters(db: &dyn Db, sources: Sources) -> Counters {
    let mut all = draft_symbols(db, sources).notes.counters.clone();
    for (vertex, &own) in sources
        .files(db)
        .iter()
        .flat_map(|&file| &draft(db, sources, file).notes.counters)
    {
        all.entry(vertex.clone())
            .and_modify(|known| *known = known.merged(own))
            .or_insert(own);
    }
    all
}

#[salsa::tracked(no_eq)]
pub(super) fn symbols(db: &dyn Db, sources: Sources) -> Arc<SymbolTable> {
    if let Some(story) = story(db, sources)
        && let Some(main) = story.levels.first()
    {
        let Setup { language, spin, .. } = sources.setup(db);
        return Arc::new(SymbolTable::new(
            &[main.interface()],
            (language, spin),
            Counters::new(),
        ));
    }
    match counters(db, sources) {
        none if none.is_empty() => draft_symbols(db, sources).clone(),
        counters => symbol_table(db, sources, counters.clone()),
    }
}

#[salsa::tracked(no_eq)]
fn lower(db: &dyn Db, sources: Sources, file: LevelFile) -> Arc<Level> {
    if let Some(story) = story(db, sources) {
        return story.levels[file.level(db).0].clone();
    }
    match counters(db, sources).is_empty() {
        true => draft(db, sources, file).clone(),
        false => Arc::new(Level::lower(parse(db, file).clone(), symbols(db, sources))),
    }
}

/// This comes out equal after a change of any other setting.
#[salsa::tracked]
fn notation(db: &dyn Db, sources: Sources) -> Notation {
    sources.setup(db).notation
}

/// A story in Ink is lowered as a whole.
#[salsa::tracked(no_eq)]
fn story(db: &dyn Db, sources: Sources) -> Option<ink::LoweredStory> {
    (*notation(db, sources) == Notation::Ink).then(|| {
        let files = Vec::from_iter(
            sources
                .files(db)
                .iter()
                .map(|file| (file.name(db).as_str(), &**file.bytes(db))),
        );
        ink::lower(&files, kept(db, sources))
    })
}

/// This comes out equal after an edit of prose, and so shields all that is built on it.
#[salsa::tracked]
pub(super) fn logic(db: &dyn Db, sources: Sources, file: LevelFile) -> Arc<UnlinkedLogic> {
    lower(db, sources, file).logic.clone()
}

#[salsa::tracked(no_eq)]
fn game_logic(db: &dyn Db, sources: Sources) -> Arc<LinkedLogic> {
    let levels = Vec::from_iter(
        sources
            .files(db)
            .iter()
            .map(|&file| &**logic(db, sources, file)),
    );
    Arc::new(LinkedLogic::new(&levels, kept(db, sources)))
}

/// This comes out equal after a change of any other setting.
#[salsa::tracked]
fn kept(db: &dyn Db, sources: Sources) -> Vec<Name> {
    sources.setup(db).kept.clone()
}

#[salsa::tracked(no_eq)]
pub(super) fn game(db: &dyn Db, sources: Sources) -> Arc<Game> {
    let levels: Vec<Arc<Level>> = sources
        .files(db)
        .iter()
        .map(|&file| lower(db, sources, file).clone())
        .collect();
    let (symbols, logic) = (
        symbols(db, sources).clone(),
        game_logic(db, sources).clone(),
    );
    let of_story = story(db, sources)
        .as_ref()
        .and_then(|story| story.front_end.clone());
    let front_end = of_story.unwrap_or_else(|| {
        Arc::new(LevelLanguage {
            levels: levels.clone(),
            symbols: symbols.clone(),
        })
    });
    Arc::new(Game::link(
        levels,
        symbols,
        logic,
        front_end,
        sources.setup(db).start.as_ref(),
    ))
}

#[salsa::tracked]
pub(super) fn start(db: &dyn Db, sources: Sources) -> Option<VertexId> {
    game(db, sources).program.start
}

#[salsa::tracked(no_eq)]
pub(super) fn liveness(db: &dyn Db, sources: Sources) -> Arc<Liveness> {
    Arc::new(Liveness::new(
        game_logic(db, sources).logic.clone(),
        sources.setup(db).pruning,
    ))
}
