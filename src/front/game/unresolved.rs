//! Finds the links and the `copy-from`s that name no vertex.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Game, UnresolvedName};
use crate::model::program::VertexId;

impl Game {
    /// The result is in the order of the vertexes.
    pub(super) fn find_unresolved(&self) -> Vec<UnresolvedName> {
        let ids = self.program.logic.par_ids();
        let mut names: Vec<UnresolvedName> =
            ids.flat_map_iter(|id| self.unresolved_in(id)).collect();
        if names.iter().any(is_return) {
            self.excuse_called_scenes(&mut names);
        }
        names
    }

    fn unresolved_in(&self, vertex: VertexId) -> Vec<UnresolvedName> {
        let mut names = Vec::new();
        for copy in &self.vertex_origins(vertex).copies {
            if self.id(&copy.name).is_none() {
                names.push(UnresolvedName {
                    vertex,
                    modifier: copy.modifier,
                    is_link: false,
                    missing: copy.name.clone(),
                    origin: copy.origin,
                });
            }
        }
        let targets = self.program.logic.targets(vertex);
        if !targets.contains(&None) {
            return names;
        }
        let logic = self.logic(vertex);
        for (modifier, _, target) in logic.links() {
            if targets[target.0].is_none() {
                names.push(UnresolvedName {
                    vertex,
                    modifier: Some(modifier),
                    is_link: true,
                    missing: logic.name_of(target).clone(),
                    origin: self.modifier_origins(vertex, modifier).action,
                });
            }
        }
        names
    }

    /// A scene as written has no caller, so its `return` leads nowhere. That is no mistake if the
    /// scene has copies for its callers, and nothing leads to it but calls.
    fn excuse_called_scenes(&self, names: &mut Vec<UnresolvedName>) {
        // A call that has an error of its own makes no copy, so then no scene can be blamed.
        if !self.linked.faults.is_empty() {
            names.retain(|name| !is_return(name));
            return;
        }
        let may_lack_copies = !names.iter().all(is_return);
        let copied: BTreeSet<_> = self.linked.copies.iter().flatten().collect();
        let linked_to = self.linked_from_start();
        let is_only_called = |vertex: VertexId| {
            !linked_to.contains(&vertex)
                && (may_lack_copies || copied.contains(&self.source(vertex)))
        };
        names.retain(|name| !(is_return(name) && is_only_called(name.vertex)));
    }

    /// The vertexes that a chain of links leads to from the start, whatever their conditions.
    fn linked_from_start(&self) -> BTreeSet<VertexId> {
        let mut reached = BTreeSet::new();
        let mut stack: Vec<VertexId> = self.program.start.into_iter().collect();
        while let Some(vertex) = stack.pop() {
            for &to in self.program.logic.targets(vertex).iter().flatten() {
                if reached.insert(to) {
                    stack.push(to);
                }
            }
        }
        reached
    }
}

fn is_return(name: &UnresolvedName) -> bool {
    name.missing.is_no_caller()
}
