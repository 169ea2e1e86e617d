//! All that the levels declare for each other: numbers, functions, passages, rules, maps and the
//! world.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Interface;
use super::blocks::Outlines;
use super::core::{
    AssertionMode, Counters, Declaration, Extension, Keyword, Lowerer, Notes, Problem, Symbols,
    declared_twice,
};
use super::generated::{GeneratedText, KeyUses, Rules, declare_rule};
use super::world::{self, Room, Spin, World, WorldForms};
use crate::front::language::Language;
use crate::model::program::{Name, OpenVariable, Value, VertexName};
use crate::support::fingerprint::Shared;

#[derive(Default)]
pub(crate) struct SymbolTable {
    pub(in crate::front) core: Symbols,
    rules: Rules,
    pub(in crate::front) maps: Outlines,
    pub(in crate::front) world: World,
    pub(in crate::front) keys: KeyUses,
    pub(crate) notes: Notes,
    pub(in crate::front) problems: Vec<Problem>,
}

/// The result of some lowering, with all that the lowerer and its extensions gathered on the way.
pub(super) struct Lowering<T> {
    pub(super) result: T,
    pub(super) rooms: FxHashMap<VertexName, Room>,
    pub(super) keys: KeyUses,
    pub(super) notes: Notes,
    pub(super) problems: Vec<Problem>,
}

impl SymbolTable {
    /// `counters` are known only once the levels have been lowered without them.
    pub(crate) fn new(
        files: &[&Interface],
        language: &Language,
        spin: &Spin,
        counters: Counters,
        assertion_mode: AssertionMode,
    ) -> Self {
        let declarations: Vec<&Declaration> = files
            .iter()
            .flat_map(|file| &file.declarations)
            .map(|shared| &**shared)
            .collect();
        let mut table = Self::with_names(files);
        table.core.counters = counters;
        table.core.assertion_mode = assertion_mode;
        table.core.language = language.clone();

        let rooms: Vec<_> = files.iter().flat_map(|file| &file.rooms).collect();
        let squares = files
            .iter()
            .flat_map(|file| &file.maps)
            .flat_map(|map| map.outline.names());
        let extensions: [&dyn Extension; 1] = [&table.maps];
        let mut cx = Lowerer::new(&table.core, &extensions);
        let declared = world::declare_world(&mut cx, &declarations, &rooms, squares, spin);
        table.problems.extend(cx.problems.finish());
        table.notes.references.extend(cx.notes.references);
        table.world = declared.world;

        let lowering = table.lower(|cx, text, world| {
            table.lower_definitions(cx, text);
            lower_status(cx, &declarations);
            for declaration in &declarations {
                if declaration.keyword == Keyword::Assertion {
                    cx.assertion_everywhere(&declaration.form);
                }
            }
            world.behaviours(cx, &declared.entities)
        });
        table.problems.extend(lowering.problems);
        table
            .problems
            .extend(table.world.set_behaviours(lowering.result));
        table.keys = lowering.keys;
        let earlier = std::mem::replace(&mut table.notes, lowering.notes);
        table.notes.references.extend(earlier.references);
        table
    }

    /// A table that has the passages, and the names of all else but the world.
    fn with_names(files: &[&Interface]) -> Self {
        let mut table = Self::default();
        let no_symbols = Symbols::default();
        let mut cx = Lowerer::new(&no_symbols, &[]);
        let mut is_whole = files.iter().all(|file| file.is_whole);
        for declaration in files.iter().flat_map(|file| &file.declarations) {
            is_whole &= table.declare(&mut cx, declaration).is_some();
        }
        for map in files.iter().flat_map(|file| &file.maps) {
            is_whole &= table.maps.declare(&mut cx, map).is_some();
        }
        table.core.is_whole = is_whole;
        table.problems = cx.problems.finish();
        table.notes.references = cx.notes.references;
        table
    }

    /// Gives `None` if an error has hidden the name that is declared.
    fn declare(&mut self, cx: &mut Lowerer<'_>, declaration: &Arc<Declaration>) -> Option<()> {
        let origin = declaration.form.origin;
        if matches!(
            declaration.keyword,
            Keyword::Define | Keyword::Snippet | Keyword::Status
        ) {
            self.core.reusable.insert((origin.file, origin.anchor));
        }
        match declaration.keyword {
            Keyword::Snippet => cx.declare_snippet(&mut self.core.snippets, declaration),
            Keyword::Number | Keyword::Enum | Keyword::Define => {
                cx.declare_value(&mut self.core.values, declaration)
            }
            Keyword::Text => {
                if let Some(variable) = plain_text_variable(declaration) {
                    let name = variable.name.clone();
                    self.core.plain_texts.insert(name, Shared::new(variable));
                }
                declare_rule(cx, &mut self.rules, declaration)
            }
            Keyword::Passage => {
                for (from, link) in cx.passage(&declaration.form).into_iter().flatten() {
                    self.core.passages.entry(from).or_default().push(link);
                }
                Some(())
            }
            _ => Some(()),
        }
    }

    /// Lowers every definition, so that its mistakes are found once, even if nothing uses it.
    fn lower_definitions(&self, cx: &mut Lowerer<'_>, text: &GeneratedText<'_>) {
        for definition in cx.symbols.values.values() {
            cx.symbol(definition, None);
        }
        for definition in cx.symbols.snippets.values() {
            cx.snippet(definition, None);
        }
        for definition in self.rules.values() {
            text.rule(cx, definition, None);
        }
    }

    /// Runs `work` with a lowerer that has every extension. This is where a new one is added.
    pub(super) fn lower<'t, T>(
        &'t self,
        work: impl FnOnce(&mut Lowerer<'_>, &GeneratedText<'t>, &WorldForms<'t>) -> T,
    ) -> Lowering<T> {
        let text = GeneratedText::new(&self.rules);
        let world = WorldForms::new(&self.world);
        let extensions: [&dyn Extension; 3] = [&text, &world, &self.maps];
        let mut cx = Lowerer::new(&self.core, &extensions);
        let result = work(&mut cx, &text, &world);
        Lowering {
            result,
            rooms: world.rooms.take(),
            keys: text.keys.take(),
            notes: cx.notes,
            problems: cx.problems.finish(),
        }
    }
}

/// The variable that a `text` declares if it is just one string.
fn plain_text_variable(declaration: &Declaration) -> Option<OpenVariable> {
    let [_, name, default] = declaration.form.items()? else {
        return None;
    };
    Some(OpenVariable {
        name: Name::new(name.symbol()?),
        start: Value::text(default.text()?),
        is_fleeting: false,
    })
}

/// A game has at most one status line.
fn lower_status(cx: &mut Lowerer<'_>, declarations: &[&Declaration]) {
    let mut statuses = declarations
        .iter()
        .filter(|declaration| declaration.keyword == Keyword::Status);
    let Some(first) = statuses.next() else {
        return;
    };
    cx.status(&first.form);
    for other in statuses {
        cx.problems
            .add(|| declared_twice(&Name::new("status"), other.form.origin, first.form.origin));
    }
}
