//! All that the levels declare for each other: numbers, functions, passages, rules, maps and the world.

use super::Interface;
use super::blocks::Outlines;
use super::core::{Counters, Extension, Keyword, Lowerer, Notes, Problem, Symbols, declared_twice};
use super::generated::{GeneratedText, KeyUses, Rules, declare_rule};
use super::world::{self, Spin, World, WorldForms};
use crate::front::language::Language;
use crate::model::program::Name;

#[derive(Default)]
pub(crate) struct SymbolTable {
    pub(in crate::front) core: Symbols,
    pub(in crate::front) rules: Rules,
    pub(in crate::front) maps: Outlines,
    pub(in crate::front) world: World,
    pub(in crate::front) keys: KeyUses,
    pub(crate) notes: Notes,
    pub(in crate::front) problems: Vec<Problem>,
}

impl SymbolTable {
    /// `counters` are known only once the levels have been lowered without them.
    pub(crate) fn new(
        files: &[&Interface],
        (language, spin): (&Language, &Spin),
        counters: Counters,
    ) -> Self {
        let mut table = Self::with_names(files);
        (table.core.counters, table.core.language) = (counters, language.clone());
        let declarations = Vec::from_iter(
            files
                .iter()
                .flat_map(|file| &file.declarations)
                .map(|shared| &**shared),
        );
        let rooms = Vec::from_iter(files.iter().flat_map(|file| &file.rooms));
        let squares = files
            .iter()
            .flat_map(|file| &file.maps)
            .flat_map(|(outline, _)| outline.names());
        let extensions: [&dyn Extension; 1] = [&table.maps];
        let mut cx = Lowerer::new(&table.core, &extensions);
        let (world, items) = world::declare_world(&mut cx, &declarations, (&rooms, squares), spin);
        table.problems.extend(cx.problems.finish());
        table.world = world;

        let (behaviours, keys, notes, problems) = table.lower(|cx, text, world| {
            cx.symbols
                .values
                .values()
                .for_each(|definition| _ = cx.symbol(definition, None));
            cx.symbols
                .snippets
                .values()
                .for_each(|definition| _ = cx.snippet(definition, None));
            table
                .rules
                .values()
                .for_each(|definition| _ = text.rule(cx, definition, None));
            let mut statuses = declarations
                .iter()
                .filter(|it| it.keyword == Keyword::Status)
                .map(|it| &it.form);
            if let Some(first) = statuses.next() {
                cx.status(first);
                statuses.for_each(|other| {
                    cx.problems
                        .add(|| declared_twice(&Name::new("status"), other.origin, first.origin))
                });
            }
            world.behaviours(cx, &items)
        });
        table.problems.extend(
            problems
                .into_iter()
                .chain(table.world.set_behaviours(behaviours)),
        );
        Self {
            keys,
            notes,
            ..table
        }
    }

    /// A table that has the passages, and the names of all else but the world.
    fn with_names(files: &[&Interface]) -> Self {
        let (mut table, nothing) = (Self::default(), Symbols::default());
        let (mut cx, mut is_whole) = (
            Lowerer::new(&nothing, &[]),
            files.iter().all(|file| file.is_whole),
        );
        for declaration in files.iter().flat_map(|file| &file.declarations) {
            if matches!(
                declaration.keyword,
                Keyword::Define | Keyword::Snippet | Keyword::Status
            ) {
                table
                    .core
                    .reusable
                    .insert((declaration.form.origin.file, declaration.form.origin.anchor));
            }
            match declaration.keyword {
                Keyword::Snippet => {
                    is_whole &= cx
                        .declare_snippet(&mut table.core.snippets, declaration)
                        .is_some()
                }
                Keyword::Number | Keyword::Enum | Keyword::Define => {
                    is_whole &= cx
                        .declare_value(&mut table.core.values, declaration)
                        .is_some()
                }
                Keyword::Text => {
                    is_whole &= declare_rule(&mut cx, &mut table.rules, declaration).is_some()
                }
                Keyword::Passage => {
                    for (from, link) in cx.passage(&declaration.form).into_iter().flatten() {
                        table.core.passages.entry(from).or_default().push(link);
                    }
                }
                _ => {}
            }
        }
        for map in files.iter().flat_map(|file| &file.maps) {
            is_whole &= table.maps.declare(&mut cx, map).is_some();
        }
        (table.core.is_whole, table.problems) = (is_whole, cx.problems.finish());
        table
    }

    /// Runs `work` with a lowerer that has every front end. This is where a new one is added.
    pub(in crate::front) fn lower<'t, T>(
        &'t self,
        work: impl FnOnce(&mut Lowerer<'_>, &GeneratedText<'t>, &WorldForms<'t>) -> T,
    ) -> (T, KeyUses, Notes, Vec<Problem>) {
        let (text, world) = (
            GeneratedText::new(&self.rules),
            WorldForms::new(&self.world),
        );
        let extensions: [&dyn Extension; 3] = [&text, &world, &self.maps];
        let mut cx = Lowerer::new(&self.core, &extensions);
        (
            work(&mut cx, &text, &world),
            text.keys.take(),
            cx.notes,
            cx.problems.finish(),
        )
    }
}
