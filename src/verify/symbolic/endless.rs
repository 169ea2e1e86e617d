//! Finds the transient states from which a player never comes to a page.

use std::collections::BTreeMap;

use oxidd::BooleanFunction;

use super::diagrams::{Bounded, Set};
use super::reachability::Reachability;
use super::relation::Relation;
use crate::model::program::VertexId;

/// A link that stays within a transient cycle.
struct CycleLink {
    to: VertexId,
    relation: Relation,
}

impl Reachability {
    /// For each vertex of a transient cycle, the reached states from which the player goes round
    /// that cycle for ever.
    pub(crate) fn endless_states(&self) -> Bounded<BTreeMap<VertexId, Set>> {
        let mut endless = BTreeMap::new();
        for cycle in self.model.logic.transient_cycles() {
            endless.append(&mut self.endless_states_in(&cycle)?);
        }
        Ok(endless)
    }

    /// Starts from all the reached states of a cycle, and drops each state that leads to none of
    /// the remaining states, until there are no more to drop.
    fn endless_states_in(&self, cycle: &[VertexId]) -> Bounded<BTreeMap<VertexId, Set>> {
        let model = &self.model;
        let mut remaining: BTreeMap<VertexId, Set> = cycle
            .iter()
            .map(|&vertex| (vertex, model.at(self.found(), vertex)))
            .collect();

        let mut links_by_source = BTreeMap::<VertexId, Vec<CycleLink>>::new();
        for &from in cycle {
            for link in model.links_from(from) {
                if remaining.contains_key(&link.to) {
                    links_by_source.entry(from).or_default().push(CycleLink {
                        to: link.to,
                        relation: model.link_relation(link)?,
                    });
                }
            }
        }

        loop {
            model.encoding.store.checkpoint()?;
            let mut has_shrunk = false;
            for (from, links) in &links_by_source {
                let mut staying = model.nothing();
                for link in links {
                    let predecessors = link.relation.preimage(&remaining[&link.to])?;
                    staying = staying.or(&predecessors.and(&remaining[from])?)?;
                }
                if staying != remaining[from] {
                    remaining.insert(*from, staying);
                    has_shrunk = true;
                }
            }
            if !has_shrunk {
                return Ok(remaining);
            }
        }
    }
}
