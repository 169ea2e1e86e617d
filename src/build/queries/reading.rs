//! The queries that need no state: parsing files, lowering them to levels, and linking those.
//!
//! salsa compares a query's new result with its old one, and spares the queries that depend on it
//! if the two are equal. The queries marked `no_eq` are never compared. The others are there to
//! stop an edit from spreading.

use std::sync::Arc;

use super::database::Db;
use super::inputs::{GameFile, LanguageInput, Notation, Sources};
use super::story;
use crate::front::language::Language;
use crate::front::{
    Counters, FrontEnd, Game, Interface, Level, LevelLanguage, LinkedLogic, ParsedFile,
    SymbolTable, UnlinkedLogic,
};
use crate::model::program::{Program, VertexId};
use crate::support::diagnostic::{Diagnostic, Source};
use crate::support::digest::Digest;
use crate::verify::explore::Liveness;

/// The game's language, with the words that come with advgen.
#[salsa::tracked(no_eq)]
pub(super) fn shipped_language(db: &dyn Db, input: LanguageInput) -> Language {
    match input.tag(db) {
        Some(tag) => Language::named(tag),
        None => Language::default(),
    }
}

/// The game's language, with the words of the author's catalogue if there is one.
#[salsa::tracked(no_eq)]
pub(super) fn language(db: &dyn Db, input: LanguageInput) -> Result<Language, Vec<Diagnostic>> {
    let language = shipped_language(db, input);
    match input.catalogue(db) {
        Some(file) => language.with_file(&Source::decode(&file.name, &file.bytes)?),
        None => Ok(language.clone()),
    }
}

#[salsa::tracked(no_eq)]
pub(super) fn parse(db: &dyn Db, file: GameFile) -> Arc<ParsedFile> {
    Arc::new(ParsedFile::read(
        *file.number(db),
        file.name(db),
        file.bytes(db),
    ))
}

/// A file as its front end has read it.
pub(super) fn parsed_file(db: &dyn Db, sources: Sources, file: GameFile) -> &Arc<ParsedFile> {
    match sources.notation(db) {
        Notation::Levels => parse(db, file),
        Notation::Ink => &lower(db, sources, file).file,
    }
}

/// All of a file that other files can depend on. An edit within a vertex leaves it equal.
#[salsa::tracked]
fn interface(db: &dyn Db, file: GameFile) -> Arc<Interface> {
    parse(db, file).interface.clone()
}

/// The interfaces that say anything. Adding or removing a file of plain vertexes leaves them equal.
#[salsa::tracked]
fn interfaces(db: &dyn Db, sources: Sources) -> Vec<Arc<Interface>> {
    let all = sources.files(db).iter().map(|&file| interface(db, file));
    all.filter(|interface| !interface.is_empty())
        .cloned()
        .collect()
}

fn symbol_table(
    db: &dyn Db,
    sources: Sources,
    interfaces: &[Arc<Interface>],
    counters: Counters,
) -> Arc<SymbolTable> {
    let interfaces: Vec<&Interface> = interfaces.iter().map(Arc::as_ref).collect();
    Arc::new(SymbolTable::new(
        &interfaces,
        sources.language(db),
        sources.spin(db),
        counters,
        *sources.assertion_mode(db),
    ))
}

/// The symbols for a first lowering, which finds out how far arrivals must be counted. Most games
/// count none, and need no second lowering.
#[salsa::tracked(no_eq)]
pub(super) fn draft_symbols(db: &dyn Db, sources: Sources) -> Arc<SymbolTable> {
    symbol_table(db, sources, interfaces(db, sources), Counters::new())
}

#[salsa::tracked(no_eq)]
pub(super) fn draft(db: &dyn Db, sources: Sources, file: GameFile) -> Arc<Level> {
    Arc::new(Level::lower(
        parse(db, file).clone(),
        draft_symbols(db, sources),
    ))
}

/// How far each vertex's arrivals must be counted. Most edits leave this equal.
#[salsa::tracked]
fn counters(db: &dyn Db, sources: Sources) -> Counters {
    let mut all = draft_symbols(db, sources).notes.counters.clone();
    for &file in sources.files(db) {
        for (vertex, &counter) in &draft(db, sources, file).notes.counters {
            let merged = all
                .get(vertex)
                .map_or(counter, |known| known.merged(counter));
            all.insert(vertex.clone(), merged);
        }
    }
    all
}

#[salsa::tracked(no_eq)]
pub(super) fn symbols(db: &dyn Db, sources: Sources) -> Arc<SymbolTable> {
    if *sources.notation(db) == Notation::Ink {
        let main = interface_of_story(db, sources).clone();
        return symbol_table(db, sources, &[main], Counters::new());
    }
    let counters = counters(db, sources);
    if counters.is_empty() {
        return draft_symbols(db, sources).clone();
    }
    symbol_table(db, sources, interfaces(db, sources), counters.clone())
}

#[salsa::tracked(no_eq)]
pub(super) fn lower(db: &dyn Db, sources: Sources, file: GameFile) -> Arc<Level> {
    if *sources.notation(db) == Notation::Ink {
        return Arc::new(story::level(db, sources, file));
    }
    if counters(db, sources).is_empty() {
        return draft(db, sources, file).clone();
    }
    Arc::new(Level::lower(parse(db, file).clone(), symbols(db, sources)))
}

/// A file's place in the game. A query that asks for it runs again whenever a file is added.
pub(super) fn level_index(db: &dyn Db, sources: Sources, file: GameFile) -> usize {
    let files = sources.files(db);
    files.partition_point(|other| other.number(db) < file.number(db))
}

/// A story declares nothing, so this says only whether an error has hidden its knots.
#[salsa::tracked]
fn interface_of_story(db: &dyn Db, sources: Sources) -> Arc<Interface> {
    lower(db, sources, sources.files(db)[0])
        .file
        .interface
        .clone()
}

/// A level without its words. An edit of prose leaves it equal, and so explores nothing.
#[salsa::tracked]
pub(super) fn logic(db: &dyn Db, sources: Sources, file: GameFile) -> Arc<UnlinkedLogic> {
    lower(db, sources, file).logic.clone()
}

#[salsa::tracked(no_eq)]
pub(super) fn game_logic(db: &dyn Db, sources: Sources) -> Arc<LinkedLogic> {
    let files = sources.files(db).iter();
    let levels: Vec<&UnlinkedLogic> = files.map(|&file| &**logic(db, sources, file)).collect();
    Arc::new(LinkedLogic::new(&levels, sources.kept(db)))
}

#[salsa::tracked(no_eq)]
pub(super) fn game(db: &dyn Db, sources: Sources) -> Arc<Game> {
    let files = sources.files(db).iter();
    let levels: Vec<Arc<Level>> = files
        .map(|&file| lower(db, sources, file).clone())
        .collect();
    let symbols = symbols(db, sources).clone();
    let of_story = match sources.notation(db) {
        Notation::Ink => story::story(db, sources).front_end.clone(),
        Notation::Levels => None,
    };
    let front_end: Arc<dyn FrontEnd> = of_story.unwrap_or_else(|| {
        Arc::new(LevelLanguage {
            levels: levels.clone(),
            symbols: symbols.clone(),
        })
    });
    let logic = game_logic(db, sources).clone();
    Arc::new(Game::link(
        levels,
        symbols,
        logic,
        front_end,
        sources.start(db).as_ref(),
    ))
}

/// The first vertex. An edit of prose leaves it equal.
#[salsa::tracked]
pub(super) fn start(db: &dyn Db, sources: Sources) -> Option<VertexId> {
    game(db, sources).program.start
}

#[salsa::tracked(no_eq)]
pub(super) fn liveness(db: &dyn Db, sources: Sources) -> Arc<Liveness> {
    let logic = game_logic(db, sources).logic.clone();
    Arc::new(Liveness::new(logic, *sources.pruning(db)))
}

#[salsa::tracked(no_eq)]
pub(super) fn logic_digest(db: &dyn Db, sources: Sources) -> Digest {
    let logic_alone = Program {
        logic: game_logic(db, sources).logic.clone(),
        prose: Vec::new(),
        start: *start(db, sources),
    };
    logic_alone.logic_digest()
}
