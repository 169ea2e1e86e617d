//! Joins levels into a game: one namespace of vertexes, a start, and `copy-from` followed.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::blocks::BlockMap;
use super::level::{ModifierOrigins, VertexSpans};
use super::world::{RoomScope, World};
use super::{
    Condition, Directory, Effect, Expr, Level, LevelId, ModifierId, Name, Number, ParsedFile, SymbolTable,
    VertexId, VertexLogic, VertexName, VertexProse, copies, keys,
};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Origin, Source, Span};

/// A link or a `copy-from` that names no vertex. It is an error only if a player can meet it.
pub(crate) struct UnresolvedName {
    pub(crate) vertex: VertexId,
    /// `None` for the vertex's own description.
    pub(crate) modifier: Option<ModifierId>,
    pub(crate) is_link: bool,
    pub(crate) missing: VertexName,
    pub(crate) origin: Origin,
}

pub(crate) struct Game {
    levels: Vec<Arc<Level>>,
    symbols: Arc<SymbolTable>,
    directory: Arc<Directory>,
    /// For the vertexes whose prose is not as written.
    with_copies: FxHashMap<VertexId, VertexProse>,
    pub(crate) start: Option<VertexName>,
    pub(crate) loose_ends: Vec<UnresolvedName>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Game {
    /// Without a `start`, the game starts at its first vertex.
    pub(crate) fn join(
        levels: Vec<Arc<Level>>,
        symbols: Arc<SymbolTable>,
        directory: Arc<Directory>,
        start: Option<VertexName>,
    ) -> Self {
        let diagnostics = levels.iter().flat_map(|level| &level.diagnostics).chain(&symbols.diagnostics);
        let mut game = Self {
            diagnostics: diagnostics.cloned().collect(),
            levels,
            symbols,
            directory,
            with_copies: FxHashMap::default(),
            start: None,
            loose_ends: Vec::new(),
        };
        let mut findings = Diagnostics::default();
        game.report_namesakes(&mut findings);
        game.with_copies = copies::follow(&game, &mut findings);
        game.start = start.or_else(|| game.ids().next().map(|first| game.logic(first).name.clone()));
        if game.is_whole() {
            let may_be_loose =
                |&id: &VertexId| game.targets(id).contains(&None) || !game.spans(id).copies.is_empty();
            let suspects = game.directory.ids_in_parallel().filter(may_be_loose);
            game.loose_ends = suspects.flat_map_iter(|id| game.loose_ends_of(id)).collect();
            game.find_stray_passages(&mut findings);
        }
        // An error may have hidden the part that sets a key.
        if !game.diagnostics.iter().any(Diagnostic::is_error) {
            let uses = game.levels.iter().map(|level| &level.keys).chain([&game.symbols.keys]);
            keys::check(&Vec::from_iter(uses), &mut findings);
        }
        game.diagnostics.extend(findings.finish());
        if game.ids().len() == 0 && game.diagnostics.is_empty() {
            let error = Diagnostic::error(Code::NoVertex, "the game has no vertex");
            let bare_map = game.block_maps().find_map(|(map, _)| map.why_no_vertex(&map.id));
            let example = r#"write one in a level file, such as (cellar ("It is dark here."))"#;
            game.diagnostics.push(error.hints(bare_map).hint(example));
        }
        game
    }

    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = VertexId> + use<> {
        self.directory.ids()
    }

    pub(crate) fn id(&self, name: &VertexName) -> Option<VertexId> {
        self.directory.id(name)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.ids().map(|id| self.directory.name(id).as_str())
    }

    fn level(&self, id: VertexId) -> &Level {
        &self.levels[self.directory.level(id).0]
    }

    pub(crate) fn logic(&self, id: VertexId) -> &VertexLogic {
        self.directory.logic(id)
    }

    /// As [`Directory::targets`].
    pub(crate) fn targets(&self, id: VertexId) -> &[Option<VertexId>] {
        self.directory.targets(id)
    }

    pub(crate) fn prose(&self, id: VertexId) -> &VertexProse {
        self.with_copies.get(&id).unwrap_or_else(|| self.written(id))
    }

    pub(super) fn written(&self, id: VertexId) -> &VertexProse {
        &self.level(id).prose[self.directory.home(id).position]
    }

    pub(super) fn spans(&self, id: VertexId) -> &VertexSpans {
        &self.level(id).spans[self.directory.home(id).position]
    }

    pub(crate) fn source(&self, id: VertexId) -> &Source {
        &self.level(id).file.source
    }

    pub(crate) fn name_span(&self, id: VertexId) -> Span {
        self.spans(id).name
    }

    pub(crate) fn name_origin(&self, id: VertexId) -> Origin {
        Origin { source: self.level(id).file.source.clone(), span: self.name_span(id) }
    }

    /// From its opening parenthesis to its closing one.
    pub(crate) fn whole_span(&self, id: VertexId) -> Span {
        self.spans(id).whole
    }

    pub(crate) fn origins(&self, id: VertexId, modifier: ModifierId) -> &ModifierOrigins {
        let at_name =
            || self.logic(id).modifiers.iter().map(|_| ModifierOrigins::at(self.name_origin(id))).collect();
        &self.spans(id).modifiers.get_or_init(at_name)[modifier.0]
    }

    /// Each level's file, with its vertexes in the order written.
    pub(crate) fn levels(&self) -> impl Iterator<Item = (&ParsedFile, Vec<VertexId>)> {
        let own = |at: usize| self.directory.numbers_in(LevelId(at)).map(VertexId).collect();
        self.levels.iter().enumerate().map(move |(at, level)| (&*level.file, own(at)))
    }

    /// The vertexes that a `copy-from` names, with repeats.
    pub(crate) fn copied(&self) -> impl Iterator<Item = VertexId> {
        self.ids().flat_map(|id| &self.spans(id).copies).filter_map(|copy| self.id(&copy.name))
    }

    /// Whether exploring might find a sum that fails.
    pub(crate) fn has_sums(&self) -> bool {
        VertexLogic::patterns(self.ids().map(|id| self.logic(id))).any(|vertex| {
            let mut tests = vertex
                .modifiers
                .iter()
                .flat_map(|m| m.guard.iter().filter_map(Condition::test).chain(&m.shows));
            vertex
                .effects()
                .any(|effect| matches!(effect, Effect::Set(..) | Effect::Decide(..) | Effect::Tell(_)))
                || tests.any(Expr::may_fail)
        })
    }

    pub(crate) fn is_number(&self, name: &Name) -> bool {
        name.item().is_some() || self.symbols.is_number(name)
    }

    pub(crate) fn number(&self, name: &Name) -> Option<&Number> {
        self.symbols.number(name)
    }

    pub(crate) fn world(&self) -> &World {
        &self.symbols.world
    }

    /// Each with where it is named.
    pub(crate) fn block_maps(&self) -> impl Iterator<Item = (&BlockMap, Origin)> {
        let maps = self.levels.iter().flat_map(|level| &level.file.maps);
        maps.map(|map| (&**map, self.symbols.maps[&map.id].1.clone()))
    }

    /// `None` for a vertex that is no room.
    pub(crate) fn scope(&self, id: VertexId) -> Option<RoomScope<'_>> {
        Some(RoomScope::new(self.world(), self.spans(id).room.as_ref()?))
    }

    /// False when an error hid part of a file, so that a vertex may exist though we know of none.
    pub(crate) fn is_whole(&self) -> bool {
        self.symbols.is_whole
    }

    fn report_namesakes(&self, findings: &mut Diagnostics) {
        for &(home, first) in &self.directory.namesakes {
            findings.add(|| {
                let (level, name, source) =
                    (&self.levels[home.level.0], self.directory.name(first), self.source(first));
                let line = source.line_of(self.name_span(first));
                Diagnostic::error(Code::DuplicateVertex, format!("there is already a vertex named `{name}`"))
                    .at(&level.file.source, level.spans[home.position].name)
                    .hint(format!("the first is in {}, on line {line}", source.name()))
                    .hint(match self.symbols.maps.contains_key(name) {
                        true => {
                            "a map's start takes the map's name; give the map (id another-name)".to_owned()
                        }
                        false => format!("`{name}:2` would be another vertex with the same heading"),
                    })
            });
        }
    }

    /// With one end missing, a passage is a loose end of the other. These have neither.
    fn find_stray_passages(&self, findings: &mut Diagnostics) {
        let homeless = self.symbols.passages.iter().filter(|(from, _)| self.id(from).is_none());
        for link in homeless.flat_map(|(_, links)| links) {
            if let Some(missing) = link.action.target.as_ref().filter(|to| self.id(to).is_none()) {
                findings.add(|| self.missing(missing).into_warning().on(&link.action.origin));
            }
        }
    }

    pub(crate) fn has_passage(&self, name: &VertexName) -> bool {
        self.symbols.passages.contains_key(name)
    }

    /// The error for a name that is no vertex's.
    pub(crate) fn missing(&self, name: &VertexName) -> Diagnostic {
        let error = Diagnostic::error(Code::MissingVertex, format!("there is no vertex named `{name}`"));
        match self.symbols.why_no_square(name) {
            Some(why) => error.hint(why),
            None => error.suggest(name.as_str(), self.names()),
        }
    }

    fn loose_ends_of(&self, vertex: VertexId) -> Vec<UnresolvedName> {
        let (logic, targets) = (self.logic(vertex), self.targets(vertex));
        let copies = (self.spans(vertex).copies.iter())
            .filter(|copy| self.id(&copy.name).is_none())
            .map(|copy| (copy.modifier, false, &copy.name, &copy.origin));
        let links = (logic.links())
            .filter(|(_, link)| targets[link.target.0].is_none())
            .map(|(at, link)| (Some(at), true, logic.name_of(link.target), &self.origins(vertex, at).action));
        (copies.chain(links))
            .map(|(modifier, is_link, name, origin)| UnresolvedName {
                vertex,
                modifier,
                is_link,
                missing: name.clone(),
                origin: origin.clone(),
            })
            .collect()
    }
}
