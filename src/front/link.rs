//! Links levels into a game, and finds the errors that involve more than one of them.

use std::sync::Arc;

use rayon::prelude::*;

use super::copies::follow_copies;
use super::core::{Extension, Problem};
use super::generated::check_keys;
use super::{Game, Level, SymbolTable, UnresolvedName};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::program::{GameLogic, Program, VertexId, VertexLogic, VertexName};

impl Game {
    /// Without a `start`, the game starts at its first vertex.
    pub(crate) fn link(
        levels: Vec<Arc<Level>>,
        symbols: Arc<SymbolTable>,
        logic: Arc<GameLogic>,
        start: Option<&VertexName>,
    ) -> Self {
        let start = start.map_or(logic.ids().next(), |name| logic.id(name));
        let prose = levels.iter().map(|level| level.prose.clone()).collect();
        let program = Arc::new(Program { logic: logic.clone(), prose, start });
        let mut game = Self { program, unresolved: Vec::new(), diagnostics: Vec::new(), levels, symbols };
        let problems = game.levels.iter().flat_map(|level| &level.problems).chain(&game.symbols.problems);
        let in_syntax = game.levels.iter().flat_map(|level| level.file.diagnostics.iter().cloned());
        game.diagnostics = in_syntax.chain(problems.map(|problem| game.place(problem))).collect();

        let mut errors = Diagnostics::default();
        game.find_duplicates(&mut errors);
        game.program = Arc::new(Program { prose: follow_copies(&game, &mut errors), logic, start });
        if game.is_whole() {
            game.unresolved =
                game.program.logic.par_ids().flat_map_iter(|id| game.unresolved_in(id)).collect();
            game.find_stray_passages(&mut errors);
        }
        // An error may have hidden the part that sets a key.
        if !game.diagnostics.iter().any(Diagnostic::is_error) {
            let uses =
                Vec::from_iter(game.levels.iter().map(|level| &level.keys).chain([&game.symbols.keys]));
            check_keys(&uses, |origin, word| errors.add(|| word().on(game.locate(origin))));
        }
        game.diagnostics.extend(errors.finish());
        if game.ids().len() == 0 && game.diagnostics.is_empty() {
            let bare_map = game.block_maps().find_map(|(map, _)| game.symbols.maps.why_no_vertex(&map.id));
            let example = r#"write one in a level file, such as (cellar ("It is dark here."))"#;
            game.diagnostics.push(
                Diagnostic::error(Code::NoVertex, "the game has no vertex").hints(bare_map).hint(example),
            );
        }
        game
    }

    fn place(&self, Problem { diagnostic, origin, first }: &Problem) -> Diagnostic {
        let mut placed = diagnostic.clone().on(self.locate(*origin));
        placed.hints.splice(..0, first.map(|first| format!("the first is at {}", self.locate(first))));
        placed
    }

    fn find_duplicates(&self, errors: &mut Diagnostics) {
        if self.levels.iter().map(|level| level.origins.len()).sum::<usize>() == self.ids().len() {
            return;
        }
        for (VertexLogic { name, .. }, origins) in
            self.levels.iter().flat_map(|level| level.logic.vertexes.iter().zip(&level.origins))
        {
            let first = self.id(name).map(|first| self.name_origin(first));
            let Some(first) = first.filter(|&first| first != origins.name).map(|first| self.locate(first))
            else {
                continue;
            };
            errors.add(|| {
                Diagnostic::error(Code::DuplicateVertex, format!("there is already a vertex named `{name}`"))
                    .on(self.locate(origins.name))
                    .hint(format!("the first is in {}, on line {}", first.source.name(), first.line()))
                    .hint(match self.symbols.maps.0.contains_key(name) {
                        true => {
                            "a map's start takes the map's name; give the map (id another-name)".to_owned()
                        }
                        false => format!("`{name}:2` would be another vertex with the same heading"),
                    })
            });
        }
    }

    /// With one end missing, a passage is an unresolved name in the other. These have neither end.
    fn find_stray_passages(&self, errors: &mut Diagnostics) {
        let homeless = self.symbols.core.passages.iter().filter(|(from, _)| self.id(from).is_none());
        for link in homeless.flat_map(|(_, links)| links) {
            if let Some(missing) = link.action.target.as_ref().filter(|to| self.id(to).is_none()) {
                errors.add(|| self.missing(missing).into_warning().on(self.locate(link.action.origin)));
            }
        }
    }

    fn unresolved_in(&self, vertex: VertexId) -> impl Iterator<Item = UnresolvedName> {
        let (logic, targets) = (self.logic(vertex), self.program.logic.targets(vertex));
        let copies = self.vertex_origins(vertex).copies.iter().filter(|copy| self.id(&copy.name).is_none());
        let links = targets.contains(&None).then(|| logic.links()).into_iter().flatten();
        let links = links.filter(|(.., target)| targets[target.0].is_none());
        let name = move |modifier, is_link, missing: &VertexName, origin| {
            let missing = missing.clone();
            UnresolvedName { vertex, modifier, is_link, missing, origin }
        };
        let of_link =
            move |(at, _, to)| name(Some(at), true, logic.name_of(to), self.origins(vertex, at).action);
        copies.map(move |copy| name(copy.modifier, false, &copy.name, copy.origin)).chain(links.map(of_link))
    }
}
