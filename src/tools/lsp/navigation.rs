//! Answers the editor's questions about names: where they are, which there are, and what to type.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionTextEdit, DocumentSymbol, Location, OneOf,
    Position, Range, SymbolKind, TextEdit, WorkspaceSymbol,
};

use super::documents::Documents;
use super::positions::{caret_of, range_of};
use crate::build::project::OpenGame;
use crate::front::names::{NameIndex, NameKind, Occurrence, Spot, SymbolId};
use crate::support::diagnostic::SavedText;

/// An editor asks again as its user types more of a name.
const MAX_WORKSPACE_SYMBOLS: usize = 500;

pub(super) struct Navigator<'a> {
    pub(super) index: &'a NameIndex,
    game: &'a OpenGame,
    documents: &'a Documents,
    texts: RefCell<BTreeMap<usize, Option<Rc<SavedText>>>>,
}

/// A caret in one of the index's files.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub(super) file: usize,
    pub(super) offset: usize,
}

impl<'a> Navigator<'a> {
    pub(super) fn new(index: &'a NameIndex, game: &'a OpenGame, documents: &'a Documents) -> Self {
        Self {
            index,
            game,
            documents,
            texts: RefCell::default(),
        }
    }

    /// Gives `None` for a file that has changed on disk since it was read.
    fn text(&self, file: usize) -> Option<Rc<SavedText>> {
        let source = &self.index.sources[file];
        let read = || {
            let text = self
                .game
                .text_of(source.name(), &self.documents.unsaved)
                .ok()?;
            (text.source().text() == source.text()).then(|| Rc::new(text))
        };
        self.texts
            .borrow_mut()
            .entry(file)
            .or_insert_with(read)
            .clone()
    }

    pub(super) fn file_at(&self, path: &Path) -> Option<usize> {
        let own_name = path.file_name()?.to_string_lossy().to_lowercase();
        self.index.sources.iter().position(|source| {
            source.name().to_lowercase().ends_with(&own_name)
                && self.game.path_of(source.name()) == path
        })
    }

    pub(super) fn cursor(&self, path: &Path, position: Position) -> Option<Cursor> {
        let file = self.file_at(path)?;
        let offset = self.text(file)?.offset_of(caret_of(position));
        Some(Cursor { file, offset })
    }

    pub(super) fn name_at(&self, cursor: Cursor) -> Option<Occurrence> {
        self.index.occurrence_at(cursor.file, cursor.offset)
    }

    pub(super) fn range(&self, spot: Spot) -> Option<Range> {
        Some(range_of(&*self.text(spot.file)?, spot.span))
    }

    fn location(&self, spot: Spot) -> Option<Location> {
        let path = self.game.path_of(self.index.sources[spot.file].name());
        Some(Location::new(
            self.documents.uri_of(&path)?,
            self.range(spot)?,
        ))
    }

    pub(super) fn definitions(&self, id: SymbolId) -> Vec<Location> {
        let occurrences = self.index.occurrences_of(id).into_iter();
        let mut spots: Vec<Spot> = occurrences
            .filter(|it| it.is_definition)
            .map(|it| it.spot)
            .collect();
        // A block map gives its start a name that is written nowhere.
        if spots.is_empty() {
            spots.extend(self.index[id].whole);
        }
        spots
            .into_iter()
            .filter_map(|spot| self.location(spot))
            .collect()
    }

    /// To add a property is also to use it, so such a place is never left out.
    pub(super) fn uses(&self, id: SymbolId, with_definitions: bool) -> Vec<Location> {
        let mut occurrences = self.index.occurrences_of(id);
        if !with_definitions && self.index[id].kind != NameKind::Property {
            occurrences.retain(|it| !it.is_definition);
        }
        occurrences
            .into_iter()
            .filter_map(|it| self.location(it.spot))
            .collect()
    }

    pub(super) fn outline(&self, file: usize) -> Vec<DocumentSymbol> {
        let outermost = self
            .index
            .ids()
            .filter(|&id| self.index[id].parent.is_none());
        self.outline_of(file, outermost)
    }

    fn outline_of(&self, file: usize, ids: impl Iterator<Item = SymbolId>) -> Vec<DocumentSymbol> {
        let mut entries: Vec<DocumentSymbol> =
            ids.filter_map(|id| self.outline_entry(file, id)).collect();
        entries.sort_by_key(|entry| entry.range.start);
        entries
    }

    #[expect(deprecated, reason = "the protocol's type still has this field")]
    fn outline_entry(&self, file: usize, id: SymbolId) -> Option<DocumentSymbol> {
        let symbol = &self.index[id];
        let whole = symbol.whole.filter(|whole| whole.file == file)?;
        if matches!(symbol.kind, NameKind::Temporary | NameKind::Value) {
            return None;
        }
        let range = self.range(whole)?;
        let name = symbol.first_definition.and_then(|name| self.range(name));
        Some(DocumentSymbol {
            name: symbol.name.clone(),
            detail: Some(symbol.kind.word().to_owned()),
            kind: symbol_kind(symbol.kind),
            tags: None,
            deprecated: None,
            range,
            selection_range: name.unwrap_or(range),
            children: Some(self.outline_of(file, self.index.children_of(id).iter().copied())),
        })
    }

    /// The symbols whose names have the letters of `query` in that order, with the shortest first.
    pub(super) fn search(&self, query: &str) -> Vec<WorkspaceSymbol> {
        let query = query.to_lowercase();
        let fits = |path: &str| {
            let path = path.to_lowercase();
            let mut letters = path.chars();
            query
                .chars()
                .all(|wanted| letters.any(|letter| letter == wanted))
        };
        let lasting = self
            .index
            .ids()
            .filter(|&id| self.index[id].kind != NameKind::Temporary);
        let named = lasting.map(|id| (self.index.path(id), id));
        let mut found: Vec<(String, SymbolId)> = named.filter(|(path, _)| fits(path)).collect();
        found.sort_by_key(|(path, _)| path.len());
        found.truncate(MAX_WORKSPACE_SYMBOLS);
        let entry = |(name, id): (String, SymbolId)| {
            let whole = self.index[id].whole.and_then(|whole| self.location(whole));
            let location = whole.or_else(|| self.definitions(id).into_iter().next())?;
            Some(WorkspaceSymbol {
                name,
                kind: symbol_kind(self.index[id].kind),
                tags: None,
                container_name: None,
                location: OneOf::Left(location),
                data: None,
            })
        };
        found.into_iter().filter_map(entry).collect()
    }

    pub(super) fn complete(&self, cursor: Cursor) -> Option<Vec<CompletionItem>> {
        let Cursor { file, offset } = cursor;
        // The settings are the last file, and are in no game's language.
        if file + 1 == self.index.sources.len() {
            return None;
        }
        let completions = self.index.rules.complete(self.index, file, offset);
        let range = self.range(Spot {
            file,
            span: completions.typed,
        })?;
        let item = |label: &str, kind, detail: Option<&str>| CompletionItem {
            label: label.to_owned(),
            kind: Some(kind),
            detail: detail.map(str::to_owned),
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(
                range,
                label.to_owned(),
            ))),
            ..CompletionItem::default()
        };
        // A property is made by naming it, and so is one whose name is only half typed.
        let half_typed = self.name_at(cursor).map(|it| it.symbol);
        let half_typed = half_typed.filter(|&id| self.index.occurrences_of(id).len() == 1);

        let mut items = Vec::new();
        for id in completions
            .symbols
            .into_iter()
            .filter(|&id| Some(id) != half_typed)
        {
            let symbol = &self.index[id];
            items.push(item(
                &symbol.name,
                completion_kind(symbol.kind),
                Some(symbol.kind.word()),
            ));
        }
        for keyword in completions.keywords {
            items.push(item(keyword, CompletionItemKind::KEYWORD, None));
        }
        Some(items)
    }
}

/// The protocol has only the kinds of programming languages. These choose the editor's icons.
fn symbol_kind(kind: NameKind) -> SymbolKind {
    match kind {
        NameKind::Vertex | NameKind::Knot => SymbolKind::MODULE,
        NameKind::Stitch => SymbolKind::METHOD,
        NameKind::Label => SymbolKind::KEY,
        NameKind::Property => SymbolKind::BOOLEAN,
        NameKind::Number => SymbolKind::NUMBER,
        NameKind::Enum | NameKind::List => SymbolKind::ENUM,
        NameKind::Value | NameKind::ListItem => SymbolKind::ENUM_MEMBER,
        NameKind::Definition | NameKind::Function | NameKind::Verb => SymbolKind::FUNCTION,
        NameKind::Snippet | NameKind::Text => SymbolKind::STRING,
        NameKind::Item => SymbolKind::OBJECT,
        NameKind::Variable | NameKind::Temporary => SymbolKind::VARIABLE,
        NameKind::Constant => SymbolKind::CONSTANT,
    }
}

fn completion_kind(kind: NameKind) -> CompletionItemKind {
    match symbol_kind(kind) {
        SymbolKind::MODULE | SymbolKind::METHOD | SymbolKind::KEY => CompletionItemKind::MODULE,
        SymbolKind::FUNCTION => CompletionItemKind::FUNCTION,
        SymbolKind::ENUM_MEMBER => CompletionItemKind::ENUM_MEMBER,
        SymbolKind::STRING => CompletionItemKind::TEXT,
        _ => CompletionItemKind::VARIABLE,
    }
}
