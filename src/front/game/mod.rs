//! A whole game: its program, and where in the source each part of the program is written.

mod assertions;
mod copies;
mod explain;
mod faults;
mod instances;
mod link;
mod link_names;
mod names;
mod readable;
mod resumed;
mod unresolved;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::front::language::Language;
use crate::front::levels::blocks::BlockMap;
use crate::front::levels::core::{Extension, ModifierOrigins, VertexOrigins};
use crate::front::levels::world::{RoomScope, World};
use crate::front::syntax::Origin;
use crate::front::{FrontEnd, Level, LinkedLogic, ParsedFile, SymbolTable};
use crate::model::machine::{Interpreter, StateLayout};
use crate::model::program::{
    Effect, Include, LevelId, ModifierId, Name, Number, Program, Target, Variable, VertexId,
    VertexLogic, VertexName, VertexProse,
};
use crate::support::diagnostic::{Code, Diagnostic, SourceSpan, Span};
use crate::support::fingerprint::Shared;

pub(crate) use faults::Arrival;
pub(crate) use link_names::link_names;

/// The levels of a game, linked into one program.
pub(crate) struct Game {
    pub(crate) program: Arc<Program>,
    /// These are sorted by vertex.
    pub(crate) unresolved: Vec<UnresolvedName>,
    /// The errors and warnings that need no exploring.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) front_end: Arc<dyn FrontEnd>,
    pub(super) levels: Vec<Arc<Level>>,
    pub(super) symbols: Arc<SymbolTable>,
    pub(super) linked: Arc<LinkedLogic>,
}

/// A link or a `copy-from` that names no vertex. It is an error only if a player can meet it.
pub(crate) struct UnresolvedName {
    pub(crate) vertex: VertexId,
    /// This is `None` for a `copy-from` in the vertex's own description.
    pub(crate) modifier: Option<ModifierId>,
    pub(crate) is_link: bool,
    pub(crate) missing: VertexName,
    pub(crate) origin: Origin,
}

impl Game {
    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = VertexId> + use<> {
        self.program.logic.ids()
    }

    pub(crate) fn id(&self, name: &VertexName) -> Option<VertexId> {
        self.program.logic.id(name)
    }

    /// The names of the vertexes that the author wrote.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.written().map(|id| self.logic(id).name.as_str())
    }

    pub(crate) fn logic(&self, id: VertexId) -> &VertexLogic {
        &self.program.logic[id]
    }

    pub(crate) fn target(&self, id: VertexId, target: Target) -> Option<VertexId> {
        self.program.logic.target(id, target)
    }

    pub(crate) fn prose(&self, id: VertexId) -> &VertexProse {
        self.program.prose(id)
    }

    /// Finds an origin in the current text of its file.
    pub(crate) fn locate(&self, origin: Origin) -> SourceSpan<'_> {
        let index = self
            .levels
            .partition_point(|level| level.file.number < origin.file);
        self.levels[index].file.locate(origin)
    }

    pub(super) fn vertex_origins(&self, id: VertexId) -> &VertexOrigins {
        let position = self.source(id);
        &self.levels[position.level.0].origins[position.index]
    }

    pub(crate) fn name_origin(&self, id: VertexId) -> Origin {
        self.vertex_origins(id).name
    }

    /// The span from a vertex's opening parenthesis to its closing one.
    pub(crate) fn whole_span(&self, id: VertexId) -> Span {
        self.vertex_origins(id).whole
    }

    /// Where the parts of a modifier are written.
    pub(crate) fn modifier_origins(&self, id: VertexId, modifier: ModifierId) -> &ModifierOrigins {
        let vertex = self.vertex_origins(id);
        let groups = vertex.groups.get_or_init(|| {
            let includes = self.logic(id).groups.iter();
            includes
                .map(|group| self.default_origins(group, vertex.name))
                .collect()
        });
        &groups[modifier.group][modifier.index]
    }

    /// The origins for a group of a vertex that was lowered without any, as a plain square of a
    /// block map is. The status line has its own. Any other modifier points at the vertex's name.
    fn default_origins(&self, group: &Include, name: Origin) -> Arc<[ModifierOrigins]> {
        if let Some(status) = self.symbols.core.status.get()
            && status.logic == group.modifiers
        {
            return status.origins.clone();
        }
        let modifiers = group.modifiers.iter();
        modifiers.map(|_| ModifierOrigins::at(name)).collect()
    }

    /// The modifier for the `when`, the clause or the generated text that a modifier stands in.
    pub(crate) fn parent(&self, id: VertexId, modifier: ModifierId) -> Option<ModifierId> {
        let index = self.modifier_origins(id, modifier).parent?;
        Some(modifier.sibling(index))
    }

    /// Each level's file, with its vertexes in the order written.
    pub(crate) fn levels(&self) -> impl Iterator<Item = (&ParsedFile, Vec<VertexId>)> {
        let ids = self.program.logic.levels();
        ids.map(|id| (&*self.levels[id.0].file, self.written_in(id)))
    }

    /// The vertexes that the author wrote in one level.
    fn written_in(&self, level: LevelId) -> Vec<VertexId> {
        let ids = self.program.logic.id_range(level).map(VertexId);
        ids.filter(|&id| self.is_written(id)).collect()
    }

    /// The links and `copy-from` forms of one vertex that name no vertex.
    pub(crate) fn unresolved_at(&self, id: VertexId) -> &[UnresolvedName] {
        let start = self.unresolved.partition_point(|name| name.vertex < id);
        let end = self.unresolved.partition_point(|name| name.vertex <= id);
        &self.unresolved[start..end]
    }

    /// The vertexes that a `copy-from` names, with repeats.
    pub(crate) fn copied(&self) -> impl Iterator<Item = VertexId> {
        self.ids()
            .flat_map(|id| &self.vertex_origins(id).copies)
            .filter_map(|copy| self.id(&copy.name))
    }

    /// Whether exploring might find an expression that fails.
    pub(crate) fn may_fault(&self) -> bool {
        let groups = VertexLogic::distinct_groups(self.program.logic.vertexes());
        groups
            .flat_map(|group| group.iter())
            .any(|modifier| modifier.may_fail() || modifier.effects().any(Effect::may_fail))
    }

    /// Whether a variable is a number: an aspect of an item, a count of arrivals, a die, or a
    /// number that the author declared. Any other variable is a property.
    pub(crate) fn is_number(&self, name: &Name) -> bool {
        name.owner().is_some()
            || name.counted_vertex().is_some()
            || self.symbols.core.is_number(name)
            || self
                .notes()
                .flat_map(|notes| &notes.dice)
                .any(|die| die.name == *name)
    }

    /// The first vertex in the text that only the player can run, if the game has any.
    pub(crate) fn first_for_player(&self) -> Option<VertexId> {
        let steps = self.ids().filter(|&id| self.logic(id).needs_player());
        steps.min_by_key(|&id| self.origin_of_step(id))
    }

    /// Where a transient vertex's first link is written.
    pub(crate) fn origin_of_step(&self, id: VertexId) -> Origin {
        let link = self.logic(id).links().next();
        link.map_or(self.name_origin(id), |(link, ..)| {
            self.modifier_origins(id, link).words
        })
    }

    /// Every number that a state can hold.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = Shared<Number>> {
        self.front_end.numbers().into_iter()
    }

    /// The name of every vertex, written or made up.
    pub(crate) fn vertex_spellings(&self) -> Vec<String> {
        let vertexes = self.program.logic.vertexes();
        vertexes.map(|vertex| vertex.name.to_string()).collect()
    }

    /// The name of every variable that a state can hold, written or made up, with no repeats.
    pub(crate) fn variable_spellings(&self) -> Vec<String> {
        let numbers: StateLayout = self.numbers().map(Variable::Number).collect();
        let layout = StateLayout::covering(self.program.logic.vertexes(), [&numbers]);
        let mut names: BTreeSet<&Name> = layout.fields().map(|(it, _)| it.name()).collect();
        let open = self.front_end.open_declarations();
        names.extend(open.variables.iter().map(|variable| &variable.name));
        names.into_iter().map(Name::to_string).collect()
    }

    pub(crate) fn number(&self, name: &Name) -> Option<Shared<Number>> {
        self.numbers().find(|number| number.name == *name)
    }

    pub(crate) fn interpreter(&self) -> Interpreter {
        Interpreter::new(self.program.clone(), self.numbers().map(Variable::Number))
    }

    /// See [`GameLogic::stamp`](crate::model::program::GameLogic::stamp). The game must have no error.
    pub(crate) fn logic_stamp(&self) -> String {
        let start = self.program.start;
        let start = start.expect("a game with no error has a start");
        self.program.logic.stamp(start)
    }

    pub(crate) fn language(&self) -> &Language {
        &self.symbols.core.language
    }

    pub(crate) fn world(&self) -> &World {
        &self.symbols.world
    }

    /// What can be seen and done at a vertex, if it is a room.
    pub(crate) fn scope(&self, id: VertexId) -> Option<RoomScope<'_>> {
        let id = self.original(id);
        let level = &self.levels[self.program.logic.level(id).0];
        let room = level.rooms.get(&self.logic(id).name)?;
        Some(RoomScope::new(self.world(), room))
    }

    /// Each block map, with where it is named.
    pub(crate) fn block_maps(&self) -> impl Iterator<Item = (&BlockMap, SourceSpan<'_>)> {
        self.levels
            .iter()
            .flat_map(|level| &level.file.maps)
            .map(|map| (map, self.locate(map.origin)))
    }

    /// This is false when an error hid part of a file. A vertex that seems to be missing may then
    /// be written in the hidden part.
    pub(crate) fn is_whole(&self) -> bool {
        self.symbols.core.is_whole
    }

    /// Whether a `passage` form gives this vertex a link.
    pub(crate) fn has_passage(&self, name: &VertexName) -> bool {
        self.symbols.core.passages.contains_key(name)
    }

    /// The error for a name that no vertex has. The caller adds the place where it is written.
    pub(crate) fn missing(&self, name: &VertexName) -> Diagnostic {
        if name.is_no_caller() {
            let message = "this `return` has no caller to go back to";
            let hint = "come to this scene with (call VERTEX) in place of (go VERTEX), or leave it \
                        with a `go`";
            return Diagnostic::error(Code::BadForm, message).hint(hint);
        }
        let place = self.front_end.wording().place;
        let message = format!("there is no {place} named `{name}`");
        let error = Diagnostic::error(Code::MissingVertex, message);
        match self.symbols.maps.why_no_vertex(name) {
            Some(why) => error.hint(why),
            None => error.suggest(name.as_str(), self.names()),
        }
    }
}
