//! Compiles the modifiers of a program, and the links of each vertex, into sets of states.

use std::sync::Arc;

use oxidd::BooleanFunction;
use rustc_hash::FxHashMap;

use super::effects::Effects;
use super::encoding::Encoding;
use crate::model::program::{
    Direction, GameLogic, ModifierId, ModifierLogic, VertexId, VertexLogic,
};
use crate::support::digest::Digest;
use crate::verify::diagrams::{Bounded, Evaluator, Outcome, Set, difference};

pub(super) struct SymbolicModifier {
    pub(super) guard: Outcome<Set>,
    /// The states in which the guard holds, and a value that the text shows meets a fault.
    pub(super) text_fault: Set,
    /// Present exactly when the modifier has a link.
    effects: Option<Arc<Effects>>,
}

/// A link of one vertex.
pub(super) struct SymbolicLink {
    pub(super) modifier: ModifierId,
    /// A link to a missing vertex leads nowhere, and has `None`.
    pub(super) target: Option<VertexId>,
    /// The states in which the link's guard holds, and no later link hides it.
    pub(super) offered: Set,
    pub(super) effects: Arc<Effects>,
}

/// The modifiers of every group. A group is compiled once, however many vertexes include it.
pub(super) struct SymbolicGroups {
    by_digest: FxHashMap<Digest, Vec<SymbolicModifier>>,
}

impl SymbolicGroups {
    pub(super) fn new(encoding: &Encoding, logic: &GameLogic) -> Bounded<Self> {
        let mut by_digest = FxHashMap::default();
        for group in VertexLogic::distinct_groups(logic.vertexes()) {
            encoding.store.checkpoint()?;
            let mut evaluator = Evaluator::new(encoding);
            let modifiers = group
                .iter()
                .map(|modifier| SymbolicModifier::new(encoding, &mut evaluator, modifier))
                .collect::<Bounded<_>>()?;
            by_digest.insert(group.digest(), modifiers);
        }
        Ok(Self { by_digest })
    }

    pub(super) fn modifier(&self, vertex: &VertexLogic, id: ModifierId) -> &SymbolicModifier {
        let group = &vertex.groups[id.group].modifiers;
        &self.by_digest[&group.digest()][id.index]
    }

    /// The links of a vertex, in the order written.
    pub(super) fn links_of(
        &self,
        encoding: &Encoding,
        logic: &GameLogic,
        vertex: VertexId,
    ) -> Bounded<Vec<SymbolicLink>> {
        // Of the links with one direction whose guards hold, only the last shows. So this goes
        // backward, and keeps for each direction the states in which a later link has taken it.
        let mut taken_by_direction = vec![encoding.store.none.clone(); Direction::COUNT];
        let written: Vec<_> = logic[vertex].links().collect();
        let mut links = Vec::new();
        for (id, link, target) in written.into_iter().rev() {
            let modifier = self.modifier(&logic[vertex], id);
            let applies = &modifier.guard.value;
            let mut offered = applies.clone();
            if let Some(direction) = link.direction {
                let taken = &mut taken_by_direction[direction as usize];
                offered = difference(applies, taken)?;
                *taken = taken.or(applies)?;
            }
            links.push(SymbolicLink {
                modifier: id,
                target: logic.target(vertex, target),
                offered,
                effects: modifier.effects.clone().expect("a link has effects"),
            });
        }
        links.reverse();
        Ok(links)
    }
}

impl SymbolicModifier {
    fn new(
        encoding: &Encoding,
        evaluator: &mut Evaluator<'_>,
        modifier: &ModifierLogic,
    ) -> Bounded<Self> {
        let guard = evaluator.guard(&modifier.guard)?;
        let mut text_fault = encoding.store.none.clone();
        for value in modifier.shows.iter().filter(|value| value.may_fail()) {
            let fault = evaluator.evaluate(value)?.fault;
            text_fault = text_fault.or(&fault.and(&guard.value)?)?;
        }
        let effects = match &modifier.link {
            Some(link) => Some(Arc::new(Effects::new(encoding, &link.effects)?)),
            None => None,
        };
        Ok(Self {
            guard,
            text_fault,
            effects,
        })
    }
}
