//! What the levels declare for each other: numbers, functions, rules, passages and the world.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::blocks::BlockMap;
use super::file::{Keyword, ParsedFile};
use super::keys::KeyUses;
use super::lower::{LinkDraft, Lowering, Symbol, declare_world};
use super::world::{Spin, World};
use super::{Name, Number, VertexName};
use crate::diagnostic::{Code, Diagnostic, Origin};
use crate::syntax::Form;

/// A number and the rule that describes it may have one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Namespace {
    Values,
    Rules,
}

pub(super) struct Definition {
    pub(super) file: Arc<ParsedFile>,
    /// Among the parsed file's declarations.
    position: usize,
    pub(super) name: Origin,
    /// `None` if it has an error. Definitions are lowered as they are first used, by each other.
    pub(super) meaning: OnceLock<Option<Symbol>>,
}

impl Definition {
    pub(super) fn declaration(&self) -> &(Keyword, Form) {
        &self.file.declarations[self.position]
    }
}

pub(super) fn declared_twice(name: &Name, first: &Origin) -> Diagnostic {
    Diagnostic::error(Code::DuplicateName, format!("`{name}` is declared twice"))
        .hint(format!("the first is at {first}"))
}

#[derive(Default)]
pub(crate) struct SymbolTable {
    pub(super) definitions: IndexMap<(Namespace, Name), Definition>,
    /// The links that passages give each vertex.
    pub(super) passages: BTreeMap<VertexName, Vec<LinkDraft>>,
    /// Each block map, with where it is named. Of two with one id, only the first counts.
    pub(super) maps: BTreeMap<VertexName, (Arc<BlockMap>, Origin)>,
    pub(super) world: World,
    pub(super) keys: KeyUses,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// False when an error hid part of a file, so that a name may be declared where we cannot see.
    pub(super) is_whole: bool,
}

impl SymbolTable {
    pub(crate) fn new(files: &[Arc<ParsedFile>], spin: &Spin) -> Self {
        let mut symbols = Self { is_whole: files.iter().all(|file| file.is_whole), ..Self::default() };
        files.iter().for_each(|file| symbols.gather(file));
        let Some(first) = files.first() else { return symbols };
        let declared = declare_world(files, spin, &mut symbols);
        let mut lowering = Lowering::new(&first.source, &symbols);
        symbols.definitions.values().for_each(|definition| _ = lowering.meaning(definition, None));
        let behaviours = lowering.behaviours(&declared);
        let (keys, diagnostics) = lowering.finish();
        symbols.diagnostics.extend(diagnostics);
        symbols.world.behaviours = behaviours;
        symbols.diagnostics.extend(symbols.world.halt_if_too_busy());
        Self { keys, ..symbols }
    }

    /// Takes in a file's passages, and the names that it declares.
    fn gather(&mut self, file: &Arc<ParsedFile>) {
        let empty = Self::default();
        let mut lowering = Lowering::new(&file.source, &empty);
        for (position, (keyword, form)) in file.declarations.iter().enumerate() {
            if keyword.is_of_world() {
                continue;
            } else if *keyword == Keyword::Passage {
                for (from, link) in lowering.passage(form).into_iter().flatten() {
                    self.passages.entry(from).or_default().push(link);
                }
                continue;
            }
            let Some((name, origin)) = lowering.declared_name(*keyword, form) else {
                self.is_whole = false;
                continue;
            };
            let namespace = if *keyword == Keyword::Text { Namespace::Rules } else { Namespace::Values };
            match self.definitions.entry((namespace, name.clone())) {
                Entry::Vacant(entry) => {
                    entry.insert(Definition {
                        file: file.clone(),
                        position,
                        name: origin,
                        meaning: OnceLock::new(),
                    });
                }
                Entry::Occupied(first) => {
                    lowering.findings.add(|| declared_twice(&name, &first.get().name).on(&origin))
                }
            }
        }
        for map in &file.maps {
            let origin = Origin { source: file.source.clone(), span: map.span };
            let (_, first) = self.maps.entry(map.id.clone()).or_insert((map.clone(), origin.clone()));
            if first.key() != origin.key() {
                let error = Diagnostic::error(
                    Code::DuplicateName,
                    format!("there is already a map with the id `{}`", map.id),
                );
                lowering.findings.add(|| {
                    error
                        .on(&origin)
                        .hint(format!("the first is at {first}; give one of them (id another-name)"))
                });
                self.is_whole = false;
            }
        }
        self.diagnostics.extend(lowering.finish().1);
    }

    /// For a name that no vertex has, if it seems to mean a map or a square.
    pub(super) fn why_no_square(&self, name: &VertexName) -> Option<String> {
        self.maps.values().find_map(|(map, _)| map.why_no_vertex(name))
    }

    pub(super) fn get(&self, namespace: Namespace, name: &Name) -> Option<&Definition> {
        self.definitions.get(&(namespace, name.clone()))
    }

    pub(super) fn names(&self, namespace: Namespace) -> impl Iterator<Item = &str> {
        self.definitions.keys().filter(move |(within, _)| *within == namespace).map(|(_, name)| name.as_str())
    }

    /// One of the author's, or of an item.
    pub(super) fn number(&self, name: &Name) -> Option<&Number> {
        match self.get(Namespace::Values, name).and_then(|found| found.meaning.get()) {
            Some(Some(Symbol::Number(number))) => Some(number),
            _ => self.world.numbers().find(|number| number.name == *name),
        }
    }

    pub(super) fn is_number(&self, name: &Name) -> bool {
        self.get(Namespace::Values, name).is_some_and(|found| found.declaration().0 == Keyword::Number)
    }
}
