//! Relates the vertexes of a program to those that the author wrote.
//!
//! A written vertex has one or more instances in the program: the vertex itself, any transient
//! vertexes for its actions, and any copies for its callers.

use super::Game;
use crate::front::levels::language::places;
use crate::front::syntax::Origin;
use crate::model::program::{VertexId, VertexName, VertexPosition};

impl Game {
    /// Whether the author wrote this vertex, as opposed to an instance that advgen made.
    pub(crate) fn is_written(&self, id: VertexId) -> bool {
        self.logic(id).name.is_written()
    }

    /// All the vertexes that the author wrote.
    pub(crate) fn written(&self) -> impl Iterator<Item = VertexId> {
        self.ids().filter(|&id| self.is_written(id))
    }

    /// The name by which the author knows a vertex.
    pub(crate) fn name(&self, id: VertexId) -> &str {
        self.logic(id).name.as_written()
    }

    /// The written vertex of which `id` is an instance.
    pub(crate) fn original(&self, id: VertexId) -> VertexId {
        if self.is_written(id) {
            return id;
        }
        self.id(self.logic(id).name.written()).unwrap_or(id)
    }

    /// The position at which a vertex was lowered. For a copy, this is the position of the vertex
    /// that it was copied from.
    pub(super) fn source(&self, id: VertexId) -> VertexPosition {
        let position = self.program.logic.position(id);
        // In each level, the copies come after the vertexes that were lowered.
        let lowered_count = self.levels[position.level.0].origins.len();
        if position.index < lowered_count {
            position
        } else {
            self.linked.copies[position.level.0][position.index - lowered_count]
        }
    }

    /// Whether a vertex's own actions send every player on to another vertex.
    pub(crate) fn always_passes(&self, id: VertexId) -> bool {
        self.vertex_origins(self.original(id)).always_passes
    }

    /// The instances at which a player counts as having reached a written vertex: those with pages
    /// or, if the vertex never shows a page, its transient ones.
    pub(crate) fn places(&self, name: &VertexName) -> Vec<VertexId> {
        places(&self.program.logic, &self.levels, name)
    }

    /// The vertexes that are not transient.
    pub(crate) fn pages(&self) -> Vec<VertexId> {
        self.ids()
            .filter(|&id| !self.logic(id).is_transient)
            .collect()
    }

    /// Whether an origin is in a snippet or the status line, and so stands for all their uses.
    pub(crate) fn is_reusable(&self, origin: Origin) -> bool {
        self.symbols.core.is_reusable(origin)
    }

    /// Whether a condition also stands in a message or in a link's words. No modifier marks it
    /// there, so exploring cannot tell whether it ever holds.
    pub(crate) fn is_unmarked(&self, condition: Origin) -> bool {
        self.notes()
            .any(|notes| notes.unmarked_conditions.contains(&condition))
    }
}
