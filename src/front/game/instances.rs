//! Relates the vertexes of a program to those that the author wrote.
//!
//! A written vertex has itself as an instance, and perhaps transient vertexes for its actions and copies for its callers.

use super::Game;
use crate::front::levels::language::places;
use crate::front::syntax::Origin;
use crate::model::program::{LevelId, VertexId, VertexName};

impl Game {
    pub(crate) fn is_written(&self, id: VertexId) -> bool {
        self.logic(id).name.is_written()
    }

    pub(crate) fn written(&self) -> impl Iterator<Item = VertexId> {
        self.ids().filter(|&id| self.is_written(id))
    }

    /// The name by which the author knows a vertex.
    pub(crate) fn name(&self, id: VertexId) -> &str {
        self.logic(id).name.as_written()
    }

    /// The written vertex of which this is an instance.
    pub(crate) fn original(&self, id: VertexId) -> VertexId {
        if self.is_written(id) {
            id
        } else {
            self.id(self.logic(id).name.written()).unwrap_or(id)
        }
    }

    /// The level and the position at which a vertex, or the one that it is a copy of, was lowered.
    pub(super) fn source(&self, id: VertexId) -> (LevelId, usize) {
        let (level, position) = self.program.logic.position(id);
        let copy = position.checked_sub(self.levels[level.0].origins.len());
        copy.map_or((level, position), |copy| self.linked.copies[level.0][copy])
    }

    /// Whether a vertex's own actions pass every player on.
    pub(crate) fn always_passes(&self, id: VertexId) -> bool {
        self.vertex_origins(self.original(id)).always_passes
    }

    /// The instances at which a player has reached a written vertex: its pages or, if it has none, its steps.
    pub(crate) fn places(&self, name: &VertexName) -> Vec<VertexId> {
        places(&self.program.logic, &self.levels, name)
    }

    /// Whether a place is in a snippet or the status line, and so stands for all its uses.
    pub(crate) fn is_reusable(&self, origin: Origin) -> bool {
        self.symbols.core.is_reusable(origin)
    }

    /// Whether a condition also stands in a message or in a link's words, where nothing tells if it ever holds.
    pub(crate) fn is_unmarked(&self, condition: Origin) -> bool {
        self.notes()
            .any(|notes| notes.unmarked_conditions.contains(&condition))
    }
}
