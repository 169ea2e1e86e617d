//! A group of modifiers compiled for one layout. All the vertexes that include the group share it.

use super::effects::Effects;
use super::eval::evaluate;
use super::fault::{FaultSite, RuntimeFault};
use super::guard::Guard;
use super::layout::StateLayout;
use super::slot::{Slot, compile_exprs};
use crate::model::program::{Direction, Expr, ModifierId, ModifierLogic};

#[derive(Debug)]
pub(super) struct CompiledGroup {
    /// The guard of each modifier, or `None` for a modifier that can never apply.
    guards: Box<[Option<Guard>]>,
    /// The links of the modifiers that can apply, in the order written.
    pub(super) links: Box<[CompiledLink]>,
    /// The number of links in the group's logic, including those that can never show.
    pub(super) link_count: usize,
    fallible_modifiers: Box<[FallibleModifier]>,
}

#[derive(Debug)]
pub(super) struct CompiledLink {
    /// The index of the link's modifier in the group.
    pub(super) modifier_index: usize,
    /// How many links of the group's logic come before this link.
    pub(super) position: usize,
    /// An index among the group's targets. A link without a target stays in its vertex.
    pub(super) target: Option<usize>,
    pub(super) direction: Option<Direction>,
    pub(super) guard: Guard,
    pub(super) effects: Effects,
}

/// A modifier whose guard or text may meet a fault.
#[derive(Debug)]
struct FallibleModifier {
    index: usize,
    /// The values that the modifier's text shows.
    shown_values: Vec<Expr<Slot>>,
}

impl CompiledGroup {
    pub(super) fn new(modifiers: &[ModifierLogic], layout: &StateLayout) -> Self {
        let guards = modifiers
            .iter()
            .map(|modifier| Guard::compile(&modifier.guard, layout))
            .collect();

        let mut links = Vec::new();
        let mut link_count = 0;
        for (modifier_index, modifier) in modifiers.iter().enumerate() {
            let Some(link) = &modifier.link else {
                continue;
            };
            if let Some(guard) = Guard::compile(&modifier.guard, layout) {
                links.push(CompiledLink {
                    modifier_index,
                    position: link_count,
                    target: link.target,
                    direction: link.direction,
                    guard,
                    effects: Effects::compile(&link.effects, layout),
                });
            }
            link_count += 1;
        }

        let fallible_modifiers = ModifierLogic::fallible(modifiers)
            .map(|(index, modifier)| FallibleModifier {
                index,
                shown_values: compile_exprs(&modifier.shows, layout),
            })
            .collect();
        Self {
            guards,
            links: links.into(),
            link_count,
            fallible_modifiers,
        }
    }

    /// Whether the guard of the modifier at `index` holds.
    #[inline]
    pub(super) fn applies(&self, index: usize, row: &[u64]) -> bool {
        match &self.guards[index] {
            Some(guard) => guard.holds(row),
            None => false,
        }
    }

    /// The first guard or piece of text that has no value in a state. `group` is the index of this
    /// group in the state's vertex.
    #[inline]
    pub(super) fn first_fault(&self, group: usize, row: &[u64]) -> Option<RuntimeFault> {
        for modifier in &self.fallible_modifiers {
            let index = modifier.index;
            let Some(guard) = &self.guards[index] else {
                continue;
            };
            let fault_at = |site, fault| RuntimeFault {
                modifier: ModifierId { group, index },
                site,
                fault,
            };
            match guard.evaluate(row) {
                Err(fault) => return Some(fault_at(FaultSite::Guard, fault)),
                Ok(false) => continue,
                Ok(true) => {}
            }
            for value in &modifier.shown_values {
                if let Err(fault) = evaluate(value, row) {
                    return Some(fault_at(FaultSite::Text, fault));
                }
            }
        }
        None
    }
}
