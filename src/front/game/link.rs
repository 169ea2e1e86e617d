//! Links levels into a game, and finds the errors that involve more than one of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Game;
use super::copies::follow_copies;
use crate::front::levels::core::{Extension, Notes, Problem, shared_onces};
use crate::front::levels::flow::{CallFault, CallFaultKind, MAX_SCENE_COPIES};
use crate::front::levels::generated::{KeyUses, check_keys};
use crate::front::{FrontEnd, Level, LinkedLogic, SymbolTable};
use crate::model::program::{Program, Target, VertexName, VertexProse};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, SourceSpan, listed, with_commas};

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
        let first = logic.vertexes().next().map(|vertex| &vertex.name);
        let start = start.or(first).and_then(|name| logic.entrance(name));
        let prose = prose_with_scene_copies(&levels, &linked);
        let mut game = Self {
            program: Arc::new(Program {
                logic: logic.clone(),
                prose,
                start,
            }),
            unresolved: Vec::new(),
            diagnostics: Vec::new(),
            front_end,
            levels,
            symbols,
            linked,
        };
        game.diagnostics = game.diagnostics_of_levels();

        let mut errors = Diagnostics::default();
        game.find_duplicates(&mut errors);
        for fault in &game.linked.faults {
            errors.add(|| game.describe_call(fault));
        }
        let prose = follow_copies(&game, &mut errors);
        game.program = Arc::new(Program {
            logic,
            prose,
            start,
        });
        // A syntax error may have hidden the vertex that a name is meant for.
        if game.is_whole() {
            game.unresolved = game.find_unresolved();
            game.find_stray_passages(&mut errors);
            game.find_visits_of_nothing(&mut errors);
        }
        // Any error may have hidden the part that sets a key.
        if !game.diagnostics.iter().any(Diagnostic::is_error) {
            game.find_unset_keys(&mut errors);
        }
        game.diagnostics.extend(errors.finish());
        if game.ids().len() == 0 && game.diagnostics.is_empty() {
            game.diagnostics.push(game.describe_emptiness());
        }
        game
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = &Notes> {
        self.levels
            .iter()
            .map(|level| &level.notes)
            .chain([&self.symbols.notes])
    }

    /// What parsing and lowering have found, each at its place in the text.
    fn diagnostics_of_levels(&self) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for level in &self.levels {
            diagnostics.extend_from_slice(&level.file.diagnostics);
        }
        let problems = self
            .levels
            .iter()
            .flat_map(|level| &level.problems)
            .chain(&self.symbols.problems);
        let mut reported = BTreeSet::new();
        for problem in problems {
            // Each level that uses a snippet finds the same problems in it.
            if !self.is_reusable(problem.origin) || reported.insert(problem.origin) {
                diagnostics.push(self.describe_problem(problem));
            }
        }
        for problem in shared_onces(self.notes().flat_map(|notes| &notes.onces)) {
            diagnostics.push(self.describe_problem(&problem));
        }
        diagnostics
    }

    fn describe_problem(&self, problem: &Problem) -> Diagnostic {
        let mut diagnostic = problem.diagnostic.clone().on(self.locate(problem.origin));
        if let Some(first) = problem.first {
            diagnostic
                .hints
                .insert(0, format!("the first is at {}", self.locate(first)));
        }
        diagnostic
    }

    fn describe_call(&self, fault: &CallFault) -> Diagnostic {
        let error = match &fault.kind {
            CallFaultKind::Recursion(scenes) => {
                let names = listed(scenes.iter().map(VertexName::as_written));
                let calls = if scenes.len() > 1 {
                    "call each other"
                } else {
                    "calls itself"
                };
                let message = format!("{names} {calls}, and so could go on without end");
                Diagnostic::error(Code::Recursion, message).hint(
                    "a scene lasts until its `return`; to go round within it, write `go` in place \
                     of `call`",
                )
            }
            CallFaultKind::TooManyCopies => {
                let limit = with_commas(MAX_SCENE_COPIES as u64);
                let message = format!(
                    "written out for each of their callers, the scenes would have more than \
                     {limit} vertexes"
                );
                Diagnostic::error(Code::Limit, message)
                    .hint("let fewer scenes call others, or make the innermost ones snippets")
            }
        };
        let vertex = self.id(&fault.vertex).expect("a call is in a vertex");
        let mut links = self.logic(vertex).links();
        let (link, _, _) = links
            .find(|&(_, _, target)| target == Target(1 + fault.target))
            .expect("a target has a link");
        error.on(self.locate(self.modifier_origins(vertex, link).action))
    }

    fn describe_emptiness(&self) -> Diagnostic {
        let bare_map = self
            .block_maps()
            .find_map(|(map, _)| self.symbols.maps.why_no_vertex(&map.id));
        Diagnostic::error(Code::NoVertex, "the game has no vertex")
            .hints(bare_map)
            .hint(r#"write one in a level file, such as (cellar ("It is dark here."))"#)
    }

    fn find_duplicates(&self, errors: &mut Diagnostics) {
        // Of two vertexes with one name, only the first has an id.
        let lowered_count: usize = self.program.prose.iter().map(|level| level.len()).sum();
        if lowered_count == self.ids().len() {
            return;
        }
        for level in &self.levels {
            for (vertex, origins) in level.logic.logic.vertexes.iter().zip(&level.origins) {
                if !vertex.is_transient
                    && let Some(first) = self.id(&vertex.name)
                    && self.name_origin(first) != origins.name
                {
                    let first = self.locate(self.name_origin(first));
                    errors.add(|| {
                        self.describe_duplicate(&vertex.name, first)
                            .on(self.locate(origins.name))
                    });
                }
            }
        }
    }

    fn describe_duplicate(&self, name: &VertexName, first: SourceSpan<'_>) -> Diagnostic {
        let error = Diagnostic::error(
            Code::DuplicateVertex,
            format!("there is already a vertex named `{name}`"),
        )
        .hint(format!(
            "the first is in {}, on line {}",
            first.source.name(),
            first.line()
        ));
        if self.symbols.maps.get(name).is_some() {
            return error
                .hint("a map's start takes the map's name; give the map (id another-name)");
        }
        error.hint(format!(
            "`{name}:2` would be another vertex with the same heading"
        ))
    }

    /// A passage with one missing end is an unresolved name at its other end. These have neither.
    fn find_stray_passages(&self, errors: &mut Diagnostics) {
        for (from, links) in &self.symbols.core.passages {
            if self.id(from).is_some() {
                continue;
            }
            for link in links {
                if let Some(to) = link.action.target_name()
                    && self.id(to).is_none()
                {
                    errors.add(|| {
                        self.missing(to)
                            .into_warning()
                            .on(self.locate(link.action.origin))
                    });
                }
            }
        }
    }

    /// Finds each `visits` that names no vertex.
    fn find_visits_of_nothing(&self, errors: &mut Diagnostics) {
        let visited: BTreeSet<_> = self.notes().flat_map(|notes| &notes.visited).collect();
        for (origin, name) in visited {
            if self.id(name).is_none() {
                errors.add(|| self.missing(name).on(self.locate(*origin)));
            }
        }
    }

    /// Finds the keys of generated text that are tested and never set.
    fn find_unset_keys(&self, errors: &mut Diagnostics) {
        let uses: Vec<&KeyUses> = self
            .levels
            .iter()
            .map(|level| &level.keys)
            .chain([&self.symbols.keys])
            .collect();
        check_keys(&uses, |origin, describe| {
            errors.add(|| describe().on(self.locate(origin)))
        });
    }
}

/// Each level's prose, followed by that of the copies of scenes that return to it.
fn prose_with_scene_copies(
    levels: &[Arc<Level>],
    linked: &LinkedLogic,
) -> Vec<Arc<Vec<VertexProse>>> {
    let mut all = Vec::new();
    for (level, copies) in levels.iter().zip(&linked.copies) {
        let mut prose = level.prose.clone();
        for original in copies {
            let copy = levels[original.level.0].prose[original.index].clone();
            Arc::make_mut(&mut prose).push(copy);
        }
        all.push(prose);
    }
    all
}
