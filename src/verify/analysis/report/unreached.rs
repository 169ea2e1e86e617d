//! Words the finding that no play reaches a vertex.

use indexmap::IndexSet;

use super::reporter::{Finding, Reporter};
use crate::model::program::{VertexId, VertexName};
use crate::support::diagnostic::listed;

impl Reporter<'_> {
    pub(super) fn unreached(&self, vertex: VertexId) -> Finding {
        let game = self.game;
        let hints = match game.why_cut_off_on_map(vertex, |start| self.is_reached(start)) {
            Some(hints) => hints,
            None => vec![self.why_unreached(vertex)],
        };
        Finding {
            cure: None,
            message: format!("no play reaches `{}`", self.name(vertex)),
            origin: game.name_origin(vertex),
            hints,
            route: None,
        }
    }

    /// Says which links lead to an unreached vertex, if any do.
    pub(super) fn why_unreached(&self, vertex: VertexId) -> String {
        let name = &self.game.logic(vertex).name;
        let sources = self.vertexes_linking_to(name);
        if !sources.is_empty() {
            let sources = listed(sources);
            format!(
                "the only links to `{name}` are in {sources}, and no player gets to follow them"
            )
        } else if self.game.has_passage(name) {
            format!("each passage to `{name}` is always blocked, or has no other end")
        } else {
            format!("no link leads to `{name}`")
        }
    }

    /// The names of the other written vertexes that have a link to this one, in the game's order.
    fn vertexes_linking_to(&self, name: &VertexName) -> IndexSet<&str> {
        let name = name.as_str();
        let mut sources = IndexSet::new();
        for source in self.game.ids() {
            let targets = &self.game.logic(source).targets;
            let leads_here = targets.iter().any(|target| target.as_written() == name);
            if leads_here && self.name(source) != name {
                sources.insert(self.name(source));
            }
        }
        sources
    }
}
