//! Works out from which states the game can still be won, and which links lose that chance.

use std::collections::{BTreeMap, BTreeSet};

use oxidd::BooleanFunction;
use rustc_hash::FxHashMap;

use super::Reachability;
use super::diagrams::{Bounded, Set, meet, without};
use super::encoding::{REGION, Time};
use super::model::Model;
use super::relation::Relation;
use super::schedule::Schedule;
use crate::model::program::{ModifierId, VertexId};

pub(crate) struct Winnability {
    pub(crate) winnable: Set,
    /// From these states the player can go on for ever, and never win.
    pub(crate) stranded: Set,
    /// The links that lead from a winnable state to a stranded one.
    pub(crate) traps: BTreeSet<(VertexId, ModifierId)>,
}

impl Model {
    fn in_regions(&self, regions: impl IntoIterator<Item = usize>) -> Bounded<Set> {
        let add = |all: Set, region: usize| Ok(all.or(&self.encoding.is(REGION, region as u64)?)?);
        regions
            .into_iter()
            .try_fold(self.encoding.store.none.clone(), add)
    }

    /// The pairs of a relation whose two states do not play alike.
    fn changing(&self, relation: &Relation) -> Bounded<Set> {
        let mut idle = self.encoding.stays(REGION)?;
        for &field in relation.writes.iter().filter(|&&field| field != REGION) {
            let is_dead =
                |&region: &usize| self.encoding.in_row(field).read(&self.live[region]) == 0;
            idle = idle.and(
                &self
                    .encoding
                    .stays(field)?
                    .or(&self.in_regions((0..self.live.len()).filter(is_dead))?)?,
            )?;
        }
        without(&relation.pairs, &idle)
    }
}

impl Winnability {
    /// `search` is complete.
    pub(crate) fn new(
        search: &Reachability,
        wins: &[VertexId],
        losses: &[VertexId],
    ) -> Bounded<Self> {
        let (model, reached) = (&search.model, search.found());
        let at_any = |vertexes: &[VertexId]| {
            model.in_regions(vertexes.iter().map(|&vertex| model.regions.of(vertex)))
        };
        let mut winnable = search
            .transitions
            .walks
            .preimage(&at_any(wins)?)?
            .and(reached)?;
        let mut schedule = Schedule::new(&search.transitions);
        while let Some(turn) = schedule.next() {
            model.encoding.store.checkpoint()?;
            let more = search
                .transitions
                .backward(model, turn, &winnable, reached)?;
            schedule.report(more != winnable);
            winnable = more;
        }
        let stranded = stranded(
            search,
            without(&without(reached, &winnable)?, &at_any(losses)?)?,
        )?;
        let mut this = Self {
            winnable,
            stranded,
            traps: BTreeSet::new(),
        };
        if this.stranded.satisfiable() {
            this.traps = this.find_traps(search)?;
        }
        Ok(this)
    }

    fn find_traps(&self, search: &Reachability) -> Bounded<BTreeSet<(VertexId, ModifierId)>> {
        let (model, mut traps) = (&search.model, BTreeSet::new());
        for transition in &search.transitions.all {
            model.encoding.store.checkpoint()?;
            let fatal =
                transition
                    .relation
                    .bridges(&model.encoding, &self.winnable, &self.stranded)?;
            // Rooms of one region share most of their links.
            let mut verdicts = FxHashMap::default();
            for (from, link, pairs) in transition.links.iter().filter(|_| fatal.satisfiable()) {
                let to = model
                    .step(*from, *link)
                    .target
                    .expect("a transition's links lead somewhere");
                let own =
                    model.between(model.regions.of(*from), model.regions.of(to), pairs.clone())?;
                if *verdicts
                    .entry(own)
                    .or_insert_with_key(|own| meet(own, &fatal))
                {
                    traps.insert((*from, *link));
                }
            }
        }
        Ok(traps)
    }

    /// The winnable states of a vertex in which one of its links strands the player.
    pub(crate) fn trapping(
        &self,
        model: &Model,
        vertex: VertexId,
        link: ModifierId,
    ) -> Bounded<Set> {
        let step = model.step(vertex, link);
        let Some(to) = step.target else {
            return Ok(model.encoding.store.none.clone());
        };
        let (pairs, writes) = model.pairs(
            vertex,
            step,
            &model.kept[model.regions.of(to)],
            &BTreeSet::new(),
        )?;
        let before = Relation::new(&model.encoding, pairs, writes)?
            .preimage(&model.at(&self.stranded, to))?;
        Ok(before.and(&model.at(&self.winnable, vertex))?)
    }
}

/// Takes from `lost` the states from which every play ends. What is left can go round in a circle, or has only
/// links that change nothing.
fn stranded(search: &Reachability, mut lost: Set) -> Bounded<Set> {
    let (model, all) = (&search.model, &search.transitions.all);
    let (lone, wide): (BTreeMap<usize, _>, BTreeMap<usize, _>) = model
        .regions
        .members
        .iter()
        .enumerate()
        .partition(|(_, members)| members.len() == 1);
    let mut lasting = lost.and(&model.in_regions(wide.into_keys())?)?;
    if lasting == lost {
        return Ok(lost);
    }
    let changing = all
        .iter()
        .map(|it| model.changing(&it.relation))
        .collect::<Bounded<Vec<Set>>>()?;
    // Gives those of `states` that have no changing link to `targets`.
    let cut_off = |mut states: Set, targets: &Set| {
        for (transition, pairs) in all.iter().zip(&changing) {
            model.encoding.store.checkpoint()?;
            if meet(&states, pairs) {
                states = without(&states, &transition.relation.preimage_by(pairs, targets)?)?;
            }
        }
        Bounded::Ok(states)
    };
    let stuck = cut_off(without(&lost, &lasting)?, &model.everything())?;
    for (region, members) in lone {
        for step in model.steps[members[0].0]
            .iter()
            .filter(|step| step.target.is_some())
        {
            let works = step.offered.and(&step.effects.succeeds)?;
            lasting = lasting.or(&stuck.and(&model.encoding.with_code(
                REGION,
                Time::Now,
                region as u64,
                works,
            )?)?)?;
        }
    }
    loop {
        let doomed = cut_off(without(&lost, &lasting)?, &lost)?;
        if !doomed.satisfiable() {
            return Ok(lost);
        }
        lost = without(&lost, &doomed)?;
    }
}
