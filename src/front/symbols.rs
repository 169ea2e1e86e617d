//! All that the levels declare for each other: numbers, functions, passages, rules, maps and the world.

use super::Interface;
use super::blocks::Outlines;
use super::core::{Extension, Keyword, Lowerer, Problem, Symbols};
use super::generated::{GeneratedText, KeyUses, Rules, declare_rule};
use super::world::{self, Spin, World, WorldForms};

#[derive(Default)]
pub(crate) struct SymbolTable {
    pub(super) core: Symbols,
    pub(super) rules: Rules,
    pub(super) maps: Outlines,
    pub(super) world: World,
    pub(super) keys: KeyUses,
    pub(super) problems: Vec<Problem>,
}

impl SymbolTable {
    pub(crate) fn new(files: &[&Interface], spin: &Spin) -> Self {
        let mut table = Self::with_names(files);
        let declarations =
            Vec::from_iter(files.iter().flat_map(|file| &file.declarations).map(|shared| &**shared));
        let rooms = Vec::from_iter(files.iter().flat_map(|file| &file.rooms));
        let squares = files.iter().flat_map(|file| &file.maps).flat_map(|(outline, _)| outline.names());
        let extensions: [&dyn Extension; 1] = [&table.maps];
        let mut cx = Lowerer::new(&table.core, &extensions);
        let (world, items) = world::declare_world(&mut cx, &declarations, (&rooms, squares), spin);
        table.problems.extend(cx.problems.finish());
        table.world = world;

        let (behaviours, keys, problems) = table.lower(|cx, text, world| {
            cx.symbols.values.values().for_each(|definition| _ = cx.symbol(definition, None));
            table.rules.values().for_each(|definition| _ = text.rule(cx, definition, None));
            world.behaviours(cx, &items)
        });
        table.problems.extend(problems.into_iter().chain(table.world.set_behaviours(behaviours)));
        Self { keys, ..table }
    }

    /// A table that has the passages, and the names of all else but the world.
    fn with_names(files: &[&Interface]) -> Self {
        let (mut table, nothing) = (Self::default(), Symbols::default());
        let (mut cx, mut is_whole) = (Lowerer::new(&nothing, &[]), files.iter().all(|file| file.is_whole));
        for declaration in files.iter().flat_map(|file| &file.declarations) {
            match declaration.keyword {
                Keyword::Number | Keyword::Define => {
                    is_whole &= cx.declare_value(&mut table.core.values, declaration).is_some()
                }
                Keyword::Text => is_whole &= declare_rule(&mut cx, &mut table.rules, declaration).is_some(),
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
    pub(super) fn lower<'t, T>(
        &'t self,
        work: impl FnOnce(&mut Lowerer<'_>, &GeneratedText<'t>, &WorldForms<'t>) -> T,
    ) -> (T, KeyUses, Vec<Problem>) {
        let (text, world) = (GeneratedText::new(&self.rules), WorldForms::new(&self.world));
        let extensions: [&dyn Extension; 3] = [&text, &world, &self.maps];
        let mut cx = Lowerer::new(&self.core, &extensions);
        (work(&mut cx, &text, &world), text.keys.take(), cx.problems.finish())
    }
}
