//! One vertex's links, compiled to masks. Exploring, routing and rendering all play by these.

use std::sync::Arc;

use serde::Serialize;
use smallvec::SmallVec;

use super::guard::Field;
use super::risk::{Risk, RuntimeFault};
use super::row::{Bit, Digits};
use super::{Guard, Row, StateLayout};
use crate::language::{Direction, Effect, Expr, Fault, ModifierId, Number, Outcome, Target, VertexLogic};

#[derive(Debug, Serialize)]
pub(crate) struct Link {
    /// These two are left out of digests. A description above a link shifts the first, and a link that
    /// never shows the second, and neither changes where it leads.
    #[serde(skip)]
    pub(crate) modifier: ModifierId,
    #[serde(skip)]
    pub(crate) target: Target,
    /// Among the compiled links.
    pub(super) position: usize,
    pub(crate) direction: Option<Direction>,
    guard: Guard,
    writes: SmallVec<[Field; 1]>,
    extras: Option<Box<Extras>>,
}

/// The effects that most links do without.
#[derive(Debug, Default, Serialize)]
struct Extras {
    keeps_only: Option<Row>,
    sets: Vec<(Number, Digits, Arc<Expr>)>,
    decides: Vec<(Bit, Arc<Expr>)>,
    /// What its message shows, each with the bits that it reads.
    tells: Vec<(Arc<Expr>, Row)>,
}

impl Link {
    /// `kept` is what a state keeps on arriving at the target.
    ///
    /// Forgetting comes before writing, so what a link adds lasts for a page even if nothing reads
    /// it. Authors count on that to give a quiz's wrong answers addresses of their own.
    #[inline]
    pub(super) fn follow(
        &self,
        layout: &StateLayout,
        kept: &[u64],
        row: &[u64],
        next: &mut [u64],
    ) -> Outcome<()> {
        for ((next, old), kept) in next.iter_mut().zip(row).zip(kept) {
            *next = old & kept;
        }
        match &self.extras {
            None => self.writes.iter().for_each(|field| field.write(next)),
            Some(extras) => extras.apply(&self.writes, layout, row, next)?,
        }
        Ok(())
    }

    pub(super) fn applies(&self, layout: &StateLayout, row: &[u64]) -> bool {
        self.guard.holds(layout, row)
    }

    pub(super) fn has_effects(&self) -> bool {
        !self.writes.is_empty() || self.extras.is_some()
    }

    fn take_on(&mut self, effect: &Effect, layout: &StateLayout) {
        match effect {
            Effect::Add(name) => self.writes.extend(layout.bit(name).map(|bit| Field::flag(bit, true))),
            Effect::Remove(name) => self.writes.extend(layout.bit(name).map(|bit| Field::flag(bit, false))),
            Effect::KeepOnly(names) => {
                self.extras.get_or_insert_default().keeps_only = Some(layout.row_of(names))
            }
            Effect::Set(number, value) => {
                let digits = layout.digits(number).expect("the alphabet has all that is set");
                self.extras.get_or_insert_default().sets.push((number.clone(), digits, value.clone()));
            }
            Effect::Decide(name, test) => self
                .extras
                .get_or_insert_default()
                .decides
                .extend(layout.bit(name).map(|bit| (bit, test.clone()))),
            Effect::Tell(sum) => {
                self.extras.get_or_insert_default().tells.push((sum.clone(), layout.row_of(sum.reads())))
            }
        }
    }
}

impl Extras {
    fn apply(&self, writes: &[Field], layout: &StateLayout, row: &[u64], next: &mut [u64]) -> Outcome<()> {
        for (_, told) in &self.tells {
            next.iter_mut().zip(row.iter().zip(told)).for_each(|(next, (old, told))| *next |= old & told);
        }
        if let Some(only) = &self.keeps_only {
            next.iter_mut().zip(only).for_each(|(next, only)| *next &= only);
        }
        writes.iter().for_each(|field| field.write(next));
        for (number, digits, sum) in &self.sets {
            let value = sum.value(&layout.read(row))?;
            digits.write(number.encode(value).ok_or_else(|| Fault::OutOfRange(number.clone(), value))?, next);
        }
        for (bit, test) in &self.decides {
            Field::flag(*bit, test.value(&layout.read(row))? != 0).write(next);
        }
        self.tells.iter().try_for_each(|(sum, _)| sum.value(&layout.read(next)).map(drop))
    }
}

/// It names no vertex, so all that have equal modifiers can share it.
#[derive(Debug, Serialize)]
pub(super) struct Moves {
    pub(super) links: Box<[Link]>,
    risks: Box<[Risk]>,
}

impl Moves {
    /// `layout` has all that the vertex adds or sets, and all that a state arriving there may hold.
    pub(super) fn compile(vertex: &VertexLogic, layout: &StateLayout) -> Self {
        let possible = vertex.links().filter_map(|(modifier, logic)| {
            Some((modifier, logic, Guard::compile(&vertex.modifiers[modifier.0].guard, layout)?))
        });
        let links = possible.enumerate().map(|(position, (modifier, logic, guard))| {
            let (target, direction) = (logic.target, logic.direction);
            let mut link =
                Link { modifier, target, position, direction, guard, writes: SmallVec::new(), extras: None };
            logic.effects.iter().for_each(|effect| link.take_on(effect, layout));
            link
        });
        Self { links: links.collect(), risks: Risk::all_in(vertex, layout) }
    }

    /// The links that a player sees, from the last to the first. A condition can be dear, so a link that
    /// the caller does not need is left out untried, unless it could hide another in the compass.
    pub(super) fn shown<'a>(
        &'a self,
        layout: &StateLayout,
        row: &[u64],
        is_needed: impl Fn(&Link) -> bool,
    ) -> impl Iterator<Item = &'a Link> {
        let mut is_taken = [false; Direction::COUNT];
        self.links.iter().rev().filter(move |link| {
            (link.direction.is_some() || is_needed(link))
                && link.applies(layout, row)
                && link.direction.is_none_or(|way| !std::mem::replace(&mut is_taken[way as usize], true))
        })
    }

    /// The first condition or piece of text that has no value in a state.
    pub(super) fn mishap_on_page(&self, layout: &StateLayout, row: &[u64]) -> Option<RuntimeFault> {
        self.risks.iter().find_map(|risk| risk.mishap(layout, row))
    }
}
