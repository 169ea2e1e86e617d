//! Joins levels into a game: one namespace of vertexes, a start, and `copy-from` followed.

use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::blocks::BlockMap;
use super::keys;
use super::level::ModifierOrigins;
use super::prose::{Description, ModifierProse};
use super::world::{Stage, World};
use super::{
    Condition, Draft, Effect, Formula, Glossary, Level, ModifierId, Number, Piece, Property, VertexLogic,
    VertexName, VertexProse,
};
use crate::diagnostic::{Code, Diagnostic, Findings, Origin, Source, Span, listed};

/// A vertex's number in its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VertexId(pub(crate) usize);

#[derive(Clone, Copy)]
struct Home {
    level: usize,
    position: usize,
}

/// A link or a `copy-from` that names no vertex. It is an error only if a player can meet it.
pub(crate) struct LooseEnd {
    pub(crate) vertex: VertexId,
    /// `None` for the vertex's own description.
    pub(crate) modifier: Option<ModifierId>,
    pub(crate) is_link: bool,
    pub(crate) missing: VertexName,
    pub(crate) origin: Origin,
}

pub(crate) struct Game {
    levels: Vec<Arc<Level>>,
    glossary: Arc<Glossary>,
    homes: IndexMap<VertexName, Home, FxBuildHasher>,
    prose: Vec<VertexProse>,
    pub(crate) start: Option<VertexName>,
    pub(crate) loose_ends: Vec<LooseEnd>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Game {
    /// Without a `start`, the game starts at its first vertex.
    pub(crate) fn join(levels: Vec<Arc<Level>>, glossary: Arc<Glossary>, start: Option<VertexName>) -> Self {
        let diagnostics = levels.iter().flat_map(|level| &level.diagnostics).chain(&glossary.diagnostics);
        let count = levels.iter().map(|level| level.logic.vertexes.len()).sum();
        let mut game = Self {
            diagnostics: diagnostics.cloned().collect(),
            levels,
            glossary,
            homes: IndexMap::with_capacity_and_hasher(count, FxBuildHasher),
            prose: Vec::new(),
            start: None,
            loose_ends: Vec::new(),
        };
        let mut findings = Findings::default();
        game.name_vertexes(&mut findings);
        game.follow_copies(&mut findings);
        game.start = start.or_else(|| game.homes.keys().next().cloned());
        if game.is_whole() {
            game.loose_ends = game.ids_in_parallel().flat_map_iter(|id| game.loose_ends_of(id)).collect();
            game.find_stray_passages(&mut findings);
        }
        // An error may have hidden the part that sets a key.
        if !game.diagnostics.iter().any(Diagnostic::is_error) {
            let uses = game.levels.iter().map(|level| &level.keys).chain([&game.glossary.keys]);
            keys::check(&Vec::from_iter(uses), &mut findings);
        }
        game.diagnostics.extend(findings.finish());
        if game.homes.is_empty() && game.diagnostics.is_empty() {
            let error = Diagnostic::error(Code::NoVertex, "the game has no vertex");
            let bare_map = game.block_maps().find_map(|(map, _)| map.why_no_vertex(&map.id));
            let example = r#"write one in a level file, such as (cellar ("It is dark here."))"#;
            game.diagnostics.push(error.hints(bare_map).hint(example));
        }
        game
    }

    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = VertexId> + use<> {
        (0..self.homes.len()).map(VertexId)
    }

    fn ids_in_parallel(&self) -> impl IndexedParallelIterator<Item = VertexId> + use<> {
        (0..self.homes.len()).into_par_iter().map(VertexId)
    }

    pub(crate) fn id(&self, name: &VertexName) -> Option<VertexId> {
        self.homes.get_index_of(name).map(VertexId)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.homes.keys().map(VertexName::as_str)
    }

    pub(crate) fn logic(&self, id: VertexId) -> &VertexLogic {
        let home = self.homes[id.0];
        &self.levels[home.level].logic.vertexes[home.position]
    }

    pub(crate) fn prose(&self, id: VertexId) -> &VertexProse {
        &self.prose[id.0]
    }

    pub(crate) fn source(&self, id: VertexId) -> &Source {
        &self.levels[self.homes[id.0].level].draft.source
    }

    pub(crate) fn name_span(&self, id: VertexId) -> Span {
        let home = self.homes[id.0];
        self.levels[home.level].spans[home.position].name
    }

    pub(crate) fn name_origin(&self, id: VertexId) -> Origin {
        Origin { source: self.levels[self.homes[id.0].level].draft.source.clone(), span: self.name_span(id) }
    }

    /// From its opening parenthesis to its closing one.
    pub(crate) fn whole_span(&self, id: VertexId) -> Span {
        let home = self.homes[id.0];
        self.levels[home.level].spans[home.position].whole
    }

    pub(crate) fn origins(&self, id: VertexId, modifier: ModifierId) -> &ModifierOrigins {
        let home = self.homes[id.0];
        &self.levels[home.level].spans[home.position].modifiers[modifier.0]
    }

    /// Each level's file, with its vertexes in the order written.
    pub(crate) fn levels(&self) -> impl Iterator<Item = (&Draft, Vec<VertexId>)> {
        let mut ids = self.ids().peekable();
        self.levels.iter().enumerate().map(move |(at, level)| {
            let own = std::iter::from_fn(|| ids.next_if(|id| self.homes[id.0].level == at));
            (&*level.draft, own.collect())
        })
    }

    /// The vertexes that a `copy-from` names, with repeats.
    pub(crate) fn copied(&self) -> impl Iterator<Item = VertexId> {
        self.ids().flat_map(|id| self.copies(id)).filter_map(|(_, name, _)| self.id(name))
    }

    /// Whether exploring might find a sum that fails.
    pub(crate) fn has_sums(&self) -> bool {
        self.ids_in_parallel().map(|id| self.logic(id)).any(|vertex| {
            let mut tests = vertex
                .modifiers
                .iter()
                .flat_map(|m| m.guard.iter().filter_map(Condition::test).chain(&m.shows));
            vertex
                .effects()
                .any(|effect| matches!(effect, Effect::Set(..) | Effect::Decide(..) | Effect::Tell(_)))
                || tests.any(Formula::may_fail)
        })
    }

    pub(crate) fn is_number(&self, name: &Property) -> bool {
        name.item().is_some() || self.glossary.is_number(name)
    }

    pub(crate) fn number(&self, name: &Property) -> Option<&Number> {
        self.glossary.number(name)
    }

    pub(crate) fn world(&self) -> &World {
        &self.glossary.world
    }

    /// Each with where it is named.
    pub(crate) fn block_maps(&self) -> impl Iterator<Item = (&BlockMap, Origin)> {
        let maps = self.levels.iter().flat_map(|level| &level.draft.maps);
        maps.map(|map| (&**map, self.glossary.maps[&map.id].1.clone()))
    }

    /// `None` for a vertex that is no room.
    pub(crate) fn stage(&self, id: VertexId) -> Option<Stage<'_>> {
        let home = self.homes[id.0];
        Some(Stage::new(self.world(), self.levels[home.level].spans[home.position].room.as_ref()?))
    }

    /// False when an error hid part of a file, so that a vertex may exist though we know of none.
    pub(crate) fn is_whole(&self) -> bool {
        self.glossary.is_whole
    }

    fn written(&self, id: VertexId) -> &VertexProse<Description> {
        let home = self.homes[id.0];
        &self.levels[home.level].prose[home.position]
    }

    fn description(&self, id: VertexId) -> &Description {
        let (home, written) = (self.homes[id.0], self.written(id));
        let in_light = self.levels[home.level].spans[home.position].description;
        in_light.map_or(&written.description, |modifier| &written.modifiers[modifier.0].description)
    }

    fn name_vertexes(&mut self, findings: &mut Findings) {
        for (index, level) in self.levels.iter().enumerate() {
            for (position, vertex) in level.logic.vertexes.iter().enumerate() {
                match self.homes.entry(vertex.name.clone()) {
                    Entry::Vacant(entry) => drop(entry.insert(Home { level: index, position })),
                    Entry::Occupied(entry) => findings.add(|| {
                        let first = &self.levels[entry.get().level];
                        let line = first.draft.source.line_of(first.spans[entry.get().position].name);
                        Diagnostic::error(
                            Code::DuplicateVertex,
                            format!("there is already a vertex named `{}`", vertex.name),
                        )
                        .at(&level.draft.source, level.spans[position].name)
                        .hint(format!("the first is in {}, on line {line}", first.draft.source.name()))
                        .hint(match self.glossary.maps.contains_key(&vertex.name) {
                            true => "a map's start takes the map's name; give the map (id another-name)"
                                .to_owned(),
                            false => {
                                format!("`{}:2` would be another vertex with the same heading", vertex.name)
                            }
                        })
                    }),
                }
            }
        }
    }

    fn follow_copies(&mut self, findings: &mut Findings) {
        let mut texts: Vec<Option<Piece>> = vec![None; self.homes.len()];
        let (mut is_visited, mut chain) = (vec![false; self.homes.len()], Vec::new());
        for first in self.ids() {
            let mut next = Some(first);
            let text = loop {
                let Some(id) = next else { break Piece::default() };
                if let Some(text) = &texts[id.0] {
                    break text.clone();
                }
                if std::mem::replace(&mut is_visited[id.0], true) {
                    findings.add(|| self.cycle(chain.iter().copied().skip_while(|&link| link != id)));
                    break Piece::default();
                }
                chain.push(id);
                match self.description(id) {
                    Description::Own(text) => break text.clone(),
                    Description::CopyFrom(name, _) => next = self.id(name),
                }
            };
            for id in chain.drain(..) {
                texts[id.0] = Some(text.clone());
            }
        }
        let follow = |description: &Description| match description {
            Description::Own(text) => text.clone(),
            Description::CopyFrom(name, _) => {
                self.id(name).and_then(|id| texts[id.0].clone()).unwrap_or_default()
            }
        };
        let modifier = |written: &ModifierProse<Description>| ModifierProse {
            description: follow(&written.description),
            link: written.link.clone(),
        };
        let vertex = |written: &VertexProse<Description>| VertexProse {
            title: written.title.clone(),
            figure: written.figure.clone(),
            description: follow(&written.description),
            modifiers: written.modifiers.iter().map(modifier).collect(),
        };
        self.prose = self.ids_in_parallel().map(|id| vertex(self.written(id))).collect();
    }

    fn cycle(&self, ring: impl Iterator<Item = VertexId> + Clone) -> Diagnostic {
        let first = ring.clone().min().expect("a ring has a member");
        let Description::CopyFrom(_, origin) = self.description(first) else {
            unreachable!("only copies form a ring");
        };
        let names = listed(ring.map(|id| self.logic(id).name.as_str()));
        Diagnostic::error(Code::CopyCycle, format!("`copy-from` goes round in a circle through {names}"))
            .on(origin)
            .hint("give one vertex in the circle a description of its own")
    }

    /// Each `copy-from` of a vertex: its modifier, if it is in one, and the name that it gives.
    fn copies(&self, vertex: VertexId) -> impl Iterator<Item = (Option<ModifierId>, &VertexName, &Origin)> {
        let written = self.written(vertex);
        let in_modifiers =
            written.modifiers.iter().enumerate().map(|(at, m)| (Some(ModifierId(at)), &m.description));
        let descriptions = std::iter::once((None, &written.description)).chain(in_modifiers);
        descriptions.filter_map(|(modifier, description)| match description {
            Description::CopyFrom(name, origin) => Some((modifier, name, origin)),
            Description::Own(_) => None,
        })
    }

    /// With one end missing, a passage is a loose end of the other. These have neither.
    fn find_stray_passages(&self, findings: &mut Findings) {
        let homeless = self.glossary.passages.iter().filter(|(from, _)| self.id(from).is_none());
        for link in homeless.flat_map(|(_, links)| links) {
            if let Some(missing) = link.action.target.as_ref().filter(|to| self.id(to).is_none()) {
                findings.add(|| self.missing(missing).into_warning().on(&link.action.origin));
            }
        }
    }

    pub(crate) fn has_passage(&self, name: &VertexName) -> bool {
        self.glossary.passages.contains_key(name)
    }

    /// The error for a name that is no vertex's.
    pub(crate) fn missing(&self, name: &VertexName) -> Diagnostic {
        let error = Diagnostic::error(Code::MissingVertex, format!("there is no vertex named `{name}`"));
        match self.glossary.why_no_square(name) {
            Some(why) => error.hint(why),
            None => error.suggest(name.as_str(), self.names()),
        }
    }

    fn loose_ends_of(&self, vertex: VertexId) -> Vec<LooseEnd> {
        let copies = self.copies(vertex).map(|(modifier, name, origin)| (modifier, false, name, origin));
        let links = (self.logic(vertex).links())
            .map(|(at, link)| (Some(at), true, &link.target, &self.origins(vertex, at).action));
        (copies.chain(links))
            .filter(|(_, _, name, _)| self.id(name).is_none())
            .map(|(modifier, is_link, name, origin)| LooseEnd {
                vertex,
                modifier,
                is_link,
                missing: name.clone(),
                origin: origin.clone(),
            })
            .collect()
    }
}
