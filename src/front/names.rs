//! Where each of an author's names is defined and used, for editors and for renaming.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::support::diagnostic::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum NameKind {
    Vertex,
    Property,
    Number,
    Enum,
    /// A value of an enum. Enums that are compared must share their values, so all are one.
    Value,
    Definition,
    Snippet,
    Text,
    Item,
    Verb,
    Knot,
    Stitch,
    Label,
    Function,
    Variable,
    Constant,
    List,
    ListItem,
    /// A temporary or a parameter in Ink.
    Temporary,
}

impl NameKind {
    /// What an author calls a name of this kind.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Property => "property",
            Self::Number => "number",
            Self::Enum => "enum",
            Self::Value => "value",
            Self::Definition => "definition",
            Self::Snippet => "snippet",
            Self::Text => "text",
            Self::Item | Self::ListItem => "item",
            Self::Verb => "verb",
            Self::Knot => "knot",
            Self::Stitch => "stitch",
            Self::Label => "label",
            Self::Function => "function",
            Self::Variable => "variable",
            Self::Constant => "constant",
            Self::List => "list",
            Self::Temporary => "temporary",
        }
    }

    /// Whether a player can be there.
    pub(crate) fn is_place(self) -> bool {
        matches!(self, Self::Vertex | Self::Knot | Self::Stitch)
    }
}

/// A span of one of the index's files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spot {
    pub(crate) file: usize,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SymbolId(usize);

/// One thing that has a name.
pub(crate) struct Symbol {
    pub(crate) kind: NameKind,
    /// The name as it is first written, without that of the parent.
    pub(crate) name: String,
    pub(crate) parent: Option<SymbolId>,
    /// All of the definition. A property has none, and nor has a vertex that is missing.
    pub(crate) whole: Option<Spot>,
    /// Where the name stands within that definition.
    pub(crate) first_definition: Option<Spot>,
}

/// One place at which a name is written.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence {
    pub(crate) spot: Spot,
    pub(crate) symbol: SymbolId,
    /// Each action that adds a property counts as a definition of it.
    pub(crate) is_definition: bool,
}

/// What may be typed at some place.
#[derive(Default)]
pub(crate) struct Completions {
    /// The part of a word that is typed already.
    pub(crate) typed: Span,
    pub(crate) keywords: Vec<&'static str>,
    pub(crate) symbols: Vec<SymbolId>,
}

/// The rules for names that differ from one language to another.
pub(crate) trait NameRules {
    /// The spelling by which two names are compared.
    fn key(&self, name: &str) -> String;

    /// Says what a name may be made of, if this is none.
    fn refuse(&self, name: &str) -> Option<&'static str>;

    fn complete(&self, index: &NameIndex, file: usize, offset: usize) -> Completions;
}

pub(crate) struct NameIndex {
    pub(crate) rules: &'static dyn NameRules,
    pub(crate) sources: Vec<Arc<Source>>,
    symbols: Vec<Symbol>,
    occurrences: Vec<Occurrence>,
    /// The symbols that have each parent and key.
    namesakes: FxHashMap<(Option<SymbolId>, String), Vec<SymbolId>>,
    children: FxHashMap<SymbolId, Vec<SymbolId>>,
}

impl std::ops::Index<SymbolId> for NameIndex {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0]
    }
}

impl NameIndex {
    pub(super) fn new(rules: &'static dyn NameRules, sources: Vec<Arc<Source>>) -> Self {
        Self {
            rules,
            sources,
            symbols: Vec::new(),
            occurrences: Vec::new(),
            namesakes: FxHashMap::default(),
            children: FxHashMap::default(),
        }
    }

    pub(super) fn add_symbol(&mut self, symbol: Symbol) -> SymbolId {
        let id = SymbolId(self.symbols.len());
        let key = (symbol.parent, self.rules.key(&symbol.name));
        self.namesakes.entry(key).or_default().push(id);
        if let Some(parent) = symbol.parent {
            self.children.entry(parent).or_default().push(id);
        }
        self.symbols.push(symbol);
        id
    }

    pub(super) fn add_definition(&mut self, spot: Spot, symbol: SymbolId) {
        self.occurrences.push(Occurrence {
            spot,
            symbol,
            is_definition: true,
        });
    }

    pub(crate) fn add_use(&mut self, spot: Spot, symbol: SymbolId) {
        self.occurrences.push(Occurrence {
            spot,
            symbol,
            is_definition: false,
        });
    }

    pub(crate) fn text(&self, spot: Spot) -> &str {
        &self.sources[spot.file].text()[spot.span.range()]
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..self.symbols.len()).map(SymbolId)
    }

    /// The symbol of one of some kinds that has this parent and this name.
    pub(crate) fn child(
        &self,
        parent: Option<SymbolId>,
        name: &str,
        kinds: &[NameKind],
    ) -> Option<SymbolId> {
        let namesakes = self.namesakes.get(&(parent, self.rules.key(name)))?;
        let mut ids = namesakes.iter().copied();
        ids.find(|&id| kinds.contains(&self[id].kind))
    }

    pub(crate) fn children_of(&self, id: SymbolId) -> &[SymbolId] {
        self.children.get(&id).map_or(&[], Vec::as_slice)
    }

    /// A symbol, its parent, and so on.
    pub(crate) fn lineage(&self, id: SymbolId) -> impl Iterator<Item = SymbolId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// The name by which settings and commands mean a symbol, such as `inn.bar`.
    pub(crate) fn path(&self, id: SymbolId) -> String {
        let symbol = &self[id];
        match symbol.parent {
            Some(parent) if symbol.kind != NameKind::ListItem => {
                format!("{}.{}", self.path(parent), symbol.name)
            }
            _ => symbol.name.clone(),
        }
    }

    /// As [`Self::path`], but an item has its list in front.
    pub(crate) fn full_path(&self, id: SymbolId) -> String {
        let mut names: Vec<&str> = self.lineage(id).map(|it| self[it].name.as_str()).collect();
        names.reverse();
        names.join(".")
    }

    /// The places at which a symbol is written, in order. A snippet's names are lowered for each
    /// use of it, but come here once.
    pub(crate) fn occurrences_of(&self, id: SymbolId) -> Vec<Occurrence> {
        let mut found = self.occurrences.clone();
        found.retain(|it| it.symbol == id);
        found.sort_by_key(|it| (it.spot, !it.is_definition));
        found.dedup_by_key(|it| it.spot);
        found
    }

    pub(crate) fn occurrence_at(&self, file: usize, offset: usize) -> Option<Occurrence> {
        let mut all = self.occurrences.iter().copied();
        all.find(|it| it.spot.file == file && it.spot.span.touches(offset))
    }

    /// The innermost vertex, knot, stitch or function that an offset is in.
    pub(crate) fn place_at(&self, file: usize, offset: usize) -> Option<SymbolId> {
        let places = self.ids().filter_map(|id| {
            let Symbol { kind, whole, .. } = self[id];
            let whole = whole.filter(|it| it.file == file && it.span.touches(offset))?;
            (kind.is_place() || kind == NameKind::Function).then_some((whole.span.start(), id))
        });
        places.max().map(|(_, id)| id)
    }
}
