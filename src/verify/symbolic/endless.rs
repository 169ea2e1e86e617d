//! Finds the transient states from which a player never comes to a page.

use std::collections::BTreeMap;

use oxidd::BooleanFunction;

use super::Reachability;
use super::diagrams::{Bounded, Set};
use super::relation::{Fields, Relation};
use crate::model::program::VertexId;

impl Reachability {
    /// Gives those states for each vertex of a transient cycle. It drops the states that lead out of
    /// what is left of their cycle, until no more do.
    pub(crate) fn endless_states(&self) -> Bounded<BTreeMap<VertexId, Set>> {
        let (model, mut all) = (&self.model, BTreeMap::new());
        for cycle in model.logic.transient_cycles() {
            let mut left =
                BTreeMap::from_iter(cycle.iter().map(|&at| (at, model.at(self.found(), at))));
            let mut links = BTreeMap::<VertexId, Vec<_>>::new();
            for &from in &cycle {
                for step in &model.steps[from.0] {
                    let Some(to) = step.target.filter(|to| left.contains_key(to)) else {
                        continue;
                    };
                    let kept = &model.kept[model.regions.of(to)];
                    let (pairs, writes) = model.pairs(from, step, kept, &Fields::new())?;
                    links
                        .entry(from)
                        .or_default()
                        .push((to, Relation::new(&model.encoding, pairs, writes)?));
                }
            }
            let mut has_shrunk = true;
            while std::mem::take(&mut has_shrunk) {
                model.encoding.store.checkpoint()?;
                for (from, links) in &links {
                    let mut staying = model.encoding.store.none.clone();
                    for (to, relation) in links {
                        staying = staying.or(&relation.preimage(&left[to])?.and(&left[from])?)?;
                    }
                    has_shrunk |= left.insert(*from, staying.clone()) != Some(staying);
                }
            }
            all.append(&mut left);
        }
        Ok(all)
    }
}
