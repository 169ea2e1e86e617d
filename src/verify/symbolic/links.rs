//! Follows single links backward within the reached states, for the searches that look for loops.

use std::collections::BTreeMap;

use oxidd::BooleanFunction;

use super::encoding::Time;
use super::reachability::Reachability;
use crate::model::program::{Name, VertexId};
use crate::verify::diagrams::{Bounded, LinkRelations, Set, Shadow, endless_states};

pub(super) struct ReachedLinks<'a>(pub(super) &'a Reachability);

impl LinkRelations for ReachedLinks<'_> {
    fn predecessors(
        &mut self,
        from: VertexId,
        within: &Set,
        wanted: &dyn Fn(VertexId) -> Set,
    ) -> Bounded<Set> {
        let model = &self.0.model;
        let candidates = within.and(&model.at(self.0.found(), from))?;
        let mut found = model.nothing();
        for link in model.links_from(from) {
            if found == candidates {
                break;
            }
            let targets = wanted(link.to);
            if !targets.satisfiable() {
                continue;
            }
            model.encoding.store.checkpoint()?;
            let predecessors = model.link_relation(link)?.preimage(&targets)?;
            found = found.or(&predecessors.and(&candidates)?)?;
        }
        Ok(found)
    }

    fn shadow(&mut self, page: VertexId, is_wanted: &dyn Fn(&Name) -> bool) -> Bounded<Shadow> {
        let model = &self.0.model;
        let encoding = &model.encoding;
        let live = &model.live[model.regions.of(page)];
        let fields: Vec<_> = encoding
            .game_variables()
            .filter(|game| game.in_row.read(live) != 0 && is_wanted(game.variable.name()))
            .map(|game| game.field)
            .collect();

        let mut is_equal = model.everything();
        for &field in fields.iter().rev() {
            let copies = encoding.bits(field, Time::Between);
            for (bit, copy) in encoding.bits(field, Time::Now).zip(copies) {
                is_equal = bit.equiv(copy)?.and(&is_equal)?;
            }
        }
        let cube = encoding.cube(fields.into_iter(), Time::Between)?;
        Ok(Shadow { is_equal, cube })
    }
}

impl Reachability {
    /// For each vertex of a transient cycle, the reached states from which the player goes round
    /// that cycle for ever.
    pub(crate) fn endless_states(&self) -> Bounded<BTreeMap<VertexId, Set>> {
        let store = &self.model.encoding.store;
        let mut endless = BTreeMap::new();
        for cycle in self.model.logic.transient_cycles() {
            endless.extend(endless_states(&mut ReachedLinks(self), store, &cycle)?);
        }
        Ok(endless)
    }
}
