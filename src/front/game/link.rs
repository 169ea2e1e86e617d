//! Links levels into a game, and finds the errors that involve more than one of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::copies::follow_copies;
use super::{Game, UnresolvedName};
use crate::front::levels::core::{Extension, Notes, Problem, shared_onces};
use crate::front::levels::flow::{CallFault, CallFaultKind, MOST_COPIES};
use crate::front::levels::generated::check_keys;
use crate::front::{FrontEnd, Level, LinkedLogic, SymbolTable};
use crate::model::program::{LevelId, Program, Target, VertexId, VertexLogic, VertexName};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, listed, with_commas};

impl Game {
    /// Without a `start`, the game starts at its first vertex.
    pub(crate) fn link(
        levels: Vec<Arc<Level>>,
        symbols: Arc<SymbolTable>,
        linked: Arc<LinkedLogic>,
        front_end: Arc<dyn FrontEnd>,
        start: Option<&VertexName>,
    ) -> Self {
        let logic = linked.logic.clone();
        let start = start
            .or(logic.vertexes().map(|first| &first.name).next())
            .and_then(|name| logic.entrance(name));
        let with_copies = |(level, copies): (&Arc<Level>, &Vec<(LevelId, usize)>)| {
            let mut prose = level.prose.clone();
            copies.iter().for_each(|&(from, at)| {
                Arc::make_mut(&mut prose).push(levels[from.0].prose[at].clone())
            });
            prose
        };
        let prose = levels.iter().zip(&linked.copies).map(with_copies).collect();
        let program = Arc::new(Program {
            logic: logic.clone(),
            prose,
            start,
        });
        let mut game = Self {
            program,
            unresolved: Vec::new(),
            diagnostics: Vec::new(),
            front_end,
            levels,
            symbols,
            linked,
        };
        let problems = game
            .levels
            .iter()
            .flat_map(|level| &level.problems)
            .chain(&game.symbols.problems);
        let (onces, mut reported) = (
            shared_onces(game.notes().flat_map(|notes| &notes.onces)),
            BTreeSet::new(),
        );
        // Each level that uses a snippet finds the same problems in it.
        let problems = problems
            .filter(|it| !game.is_reusable(it.origin) || reported.insert(it.origin))
            .chain(&onces);
        let in_syntax = game
            .levels
            .iter()
            .flat_map(|level| level.file.diagnostics.iter().cloned());
        game.diagnostics = in_syntax
            .chain(problems.map(|problem| game.place(problem)))
            .collect();

        let mut errors = Diagnostics::default();
        game.find_duplicates(&mut errors);
        game.linked
            .faults
            .iter()
            .for_each(|fault| errors.add(|| game.describe_call(fault)));
        game.program = Arc::new(Program {
            prose: follow_copies(&game, &mut errors),
            logic,
            start,
        });
        if game.is_whole() {
            game.unresolved = game
                .program
                .logic
                .par_ids()
                .flat_map_iter(|id| game.unresolved_in(id))
                .collect();
            game.excuse_called_scenes();
            game.find_stray_passages(&mut errors);
            let visited = BTreeSet::from_iter(game.notes().flat_map(|notes| &notes.visited));
            for (origin, name) in visited
                .into_iter()
                .filter(|(_, name)| game.id(name).is_none())
            {
                errors.add(|| game.missing(name).on(game.locate(*origin)));
            }
        }
        // An error may have hidden the part that sets a key.
        if !game.diagnostics.iter().any(Diagnostic::is_error) {
            let uses = Vec::from_iter(
                game.levels
                    .iter()
                    .map(|level| &level.keys)
                    .chain([&game.symbols.keys]),
            );
            check_keys(&uses, |origin, word| {
                errors.add(|| word().on(game.locate(origin)))
            });
        }
        game.diagnostics.extend(errors.finish());
        if game.ids().len() == 0 && game.diagnostics.is_empty() {
            let bare_map = game
                .block_maps()
                .find_map(|(map, _)| game.symbols.maps.why_no_vertex(&map.id));
            let example = r#"write one in a level file, such as (cellar ("It is dark here."))"#;
            game.diagnostics.push(
                Diagnostic::error(Code::NoVertex, "the game has no vertex")
                    .hints(bare_map)
                    .hint(example),
            );
        }
        game
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = &Notes> {
        self.levels
            .iter()
            .map(|level| &level.notes)
            .chain([&self.symbols.notes])
    }

    fn describe_call(
        &self,
        CallFault {
            vertex,
            target,
            kind,
        }: &CallFault,
    ) -> Diagnostic {
        let vertex = self.id(vertex).expect("a call is in a vertex");
        let link = self
            .logic(vertex)
            .links()
            .find(|&(.., own)| own == Target(1 + target))
            .expect("a target has a link")
            .0;
        let error = match kind {
            CallFaultKind::Recursion(ring) => {
                let names = listed(ring.iter().map(VertexName::as_written));
                let calls = if ring.len() > 1 {
                    "call each other"
                } else {
                    "calls itself"
                };
                Diagnostic::error(Code::Recursion, format!("{names} {calls}, and so could go on without end"))
                    .hint("a scene lasts until its `return`; to go round within it, write `go` in place of `call`")
            }
            CallFaultKind::TooManyCopies => {
                let most = with_commas(MOST_COPIES as u64);
                Diagnostic::error(Code::Limit, format!("written out for each of their callers, the scenes would have more than {most} vertexes"))
                    .hint("let fewer scenes call others, or make the innermost ones snippets")
            }
        };
        error.on(self.locate(self.origins(vertex, link).action))
    }

    /// A scene as written has no caller. That is no loose end if it has copies, and nothing leads to it but calls.
    fn excuse_called_scenes(&mut self) {
        let is_return = |name: &UnresolvedName| name.missing.is_no_caller();
        if !self.unresolved.iter().any(is_return) {
            return;
        }
        let (mut reached, mut waiting) = (BTreeSet::new(), Vec::from_iter(self.program.start));
        while let Some(vertex) = waiting.pop() {
            waiting.extend(
                self.program
                    .logic
                    .targets(vertex)
                    .iter()
                    .flatten()
                    .filter(|&&to| reached.insert(to)),
            );
        }
        let copied = BTreeSet::from_iter(self.linked.copies.iter().flatten());
        // A call that has an error of its own makes no copy.
        let (has_fault, has_missing) = (
            !self.linked.faults.is_empty(),
            !self.unresolved.iter().all(is_return),
        );
        let is_called = |vertex: VertexId| {
            has_fault
                || (!reached.contains(&vertex)
                    && (has_missing || copied.contains(&self.source(vertex))))
        };
        let called = BTreeSet::from_iter(
            self.unresolved
                .iter()
                .map(|name| name.vertex)
                .filter(|&vertex| is_called(vertex)),
        );
        self.unresolved
            .retain(|name| !is_return(name) || !called.contains(&name.vertex));
    }

    fn place(
        &self,
        Problem {
            diagnostic,
            origin,
            first,
        }: &Problem,
    ) -> Diagnostic {
        let mut placed = diagnostic.clone().on(self.locate(*origin));
        placed.hints.splice(
            ..0,
            first.map(|first| format!("the first is at {}", self.locate(first))),
        );
        placed
    }

    fn find_duplicates(&self, errors: &mut Diagnostics) {
        if self
            .program
            .prose
            .iter()
            .map(|level| level.len())
            .sum::<usize>()
            == self.ids().len()
        {
            return;
        }
        for (VertexLogic { name, .. }, origins) in self
            .levels
            .iter()
            .flat_map(|level| level.logic.logic.vertexes.iter().zip(&level.origins))
            .filter(|(it, _)| !it.is_transient)
        {
            let first = self.id(name).map(|first| self.name_origin(first));
            let Some(first) = first
                .filter(|&first| first != origins.name)
                .map(|first| self.locate(first))
            else {
                continue;
            };
            errors.add(|| {
                Diagnostic::error(
                    Code::DuplicateVertex,
                    format!("there is already a vertex named `{name}`"),
                )
                .on(self.locate(origins.name))
                .hint(format!(
                    "the first is in {}, on line {}",
                    first.source.name(),
                    first.line()
                ))
                .hint(match self.symbols.maps.0.contains_key(name) {
                    true => "a map's start takes the map's name; give the map (id another-name)"
                        .to_owned(),
                    false => format!("`{name}:2` would be another vertex with the same heading"),
                })
            });
        }
    }

    /// With one end missing, a passage is an unresolved name in the other. These have neither end.
    fn find_stray_passages(&self, errors: &mut Diagnostics) {
        let homeless = self
            .symbols
            .core
            .passages
            .iter()
            .filter(|(from, _)| self.id(from).is_none());
        for link in homeless.flat_map(|(_, links)| links) {
            if let Some(missing) = link.action.target_name().filter(|to| self.id(to).is_none()) {
                errors.add(|| {
                    self.missing(missing)
                        .into_warning()
                        .on(self.locate(link.action.origin))
                });
            }
        }
    }

    fn unresolved_in(&self, vertex: VertexId) -> impl Iterator<Item = UnresolvedName> {
        let (logic, targets) = (self.logic(vertex), self.program.logic.targets(vertex));
        let copies = self
            .vertex_origins(vertex)
            .copies
            .iter()
            .filter(|copy| self.id(&copy.name).is_none());
        let links = targets
            .contains(&None)
            .then(|| logic.links())
            .into_iter()
            .flatten();
        let links = links.filter(|(.., target)| targets[target.0].is_none());
        let name = move |modifier, is_link, missing: &VertexName, origin| {
            let missing = missing.clone();
            UnresolvedName {
                vertex,
                modifier,
                is_link,
                missing,
                origin,
            }
        };
        let of_link = move |(at, _, to)| {
            name(
                Some(at),
                true,
                logic.name_of(to),
                self.origins(vertex, at).action,
            )
        };
        copies
            .map(move |copy| name(copy.modifier, false, &copy.name, copy.origin))
            .chain(links.map(of_link))
    }
}
