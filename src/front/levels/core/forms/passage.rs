//! `passage`, which joins two vertexes by an exit each way.

use crate::front::levels::core::{Action, LinkDraft, Lowerer};
use crate::front::syntax::Form;
use crate::model::program::VertexName;

const PASSAGE_SHAPE: &str = "write (passage hall E kitchen)";

impl Lowerer<'_> {
    /// The vertexes at the two ends of a passage, each with its link to the other.
    pub(crate) fn passage(&mut self, form: &Form) -> Option<[(VertexName, LinkDraft); 2]> {
        let parts = form.items().unwrap_or_default();
        let has_list = parts.iter().any(|part| part.items().is_some());
        if parts.len() != 4 || has_list {
            let message = "a passage has a vertex, a direction and a vertex";
            return self.refuse(form, message, PASSAGE_SHAPE);
        }
        let from = &parts[1];
        let way = &parts[2];
        let to = &parts[3];
        let direction = self.direction(way)?;
        let from_name = self.passage_end(from)?;
        let to_name = self.passage_end(to)?;
        let forward = LinkDraft::leading(direction, way.origin, Action::going(to));
        let back = LinkDraft::leading(direction.opposite(), way.origin, Action::going(from));
        Some([(from_name, forward), (to_name, back)])
    }

    fn passage_end(&mut self, form: &Form) -> Option<VertexName> {
        match self.vertex_name(form) {
            Some(name) => Some(name),
            None => self.refuse(form, "a vertex's name has no quotes", PASSAGE_SHAPE),
        }
    }
}
