//! Counts states and pages exactly as exploring would, and what each variable multiplies them by.

use std::collections::BTreeMap;

use oxidd::util::SatCountCache;
use oxidd::util::num::Natural;
use oxidd::{BooleanFunction, BooleanFunctionQuant};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Reachability;
use super::diagrams::{Bounded, Set, meet};
use super::encoding::{FieldId, Time};
use super::model::Step;
use super::relation::Relation;
use crate::model::machine::Row;
use crate::model::program::{ModifierId, Name, VertexId};
use crate::support::digest::Digest;

/// The states of each vertex that has pages, with what a link sets or shows kept for one page, as pages keep it.
pub(crate) struct StateSets<'a> {
    search: &'a Reachability,
    sets: Vec<Set>,
    counts: SatCountCache<Natural, FxBuildHasher>,
    images: FxHashMap<[Set; 2], Set>,
}

/// How many times more states there are for a property, a number or an item.
pub(crate) struct Factor {
    pub(crate) name: Name,
    pub(crate) overall: f64,
    /// This counts only the vertexes where it is ever away from its start.
    pub(crate) where_held: f64,
}

impl<'a> StateSets<'a> {
    pub(crate) fn new(search: &'a Reachability) -> Bounded<Self> {
        let model = &search.model;
        let sets = model
            .logic
            .ids()
            .map(|vertex| model.at(search.found(), vertex))
            .collect();
        let mut this = Self {
            search,
            sets,
            counts: SatCountCache::default(),
            images: FxHashMap::default(),
        };
        let mut lingers = vec![false; model.steps.len()];
        for (_, step, to) in links(search) {
            lingers[to.0] |= this.keeps(step, to) != model.kept[model.regions.of(to)];
        }
        // Where a link leaves a value for one page, the states are those that the links there give.
        model
            .logic
            .ids()
            .filter(|to| lingers[to.0])
            .for_each(|to| this.sets[to.0] = model.encoding.store.none.clone());
        for (from, step, to) in links(search).filter(|(.., to)| lingers[to.0]) {
            this.sets[to.0] = this.arrivals(from, step, to)?.or(&this.sets[to.0])?;
        }
        let start = model.machine.start();
        this.sets[start.vertex.0] =
            this.sets[start.vertex.0].or(&model.encoding.of_row(start.row())?)?;
        for vertex in model
            .logic
            .ids()
            .filter(|&vertex| model.logic[vertex].is_transient)
        {
            this.sets[vertex.0] = model.encoding.store.none.clone();
        }
        Ok(this)
    }

    /// The bits that a page keeps after a link.
    fn keeps(&self, step: &Step, to: VertexId) -> Row {
        let model = &self.search.model;
        let mut keeps = model.kept[model.regions.of(to)].clone();
        let lingering = step.effects.writes.keys().chain(&step.effects.shown);
        lingering.for_each(|&field| model.encoding.in_row(field).write(u64::MAX, &mut keeps));
        keeps
    }

    fn arrivals(&mut self, from: VertexId, step: &Step, to: VertexId) -> Bounded<Set> {
        let (model, keeps) = (&self.search.model, self.keeps(step, to));
        let (states, (pairs, writes)) = (
            model.at(self.search.found(), from),
            model.pairs(from, step, &keeps, &[].into())?,
        );
        // Rooms of one region share their states and most of their links.
        let key = [states, pairs];
        if !self.images.contains_key(&key) {
            let image = Relation::new(&model.encoding, key[1].clone(), writes)?.image(&key[0])?;
            self.images.insert(key.clone(), image);
        }
        Ok(self.images[&key].clone())
    }

    fn count(&mut self, set: &Set) -> Natural {
        let encoding = &self.search.model.encoding;
        set.sat_count(encoding.variable_count(), &mut self.counts) >> encoding.unused_count()
    }

    /// The number of states of some vertexes, in decimal digits.
    pub(crate) fn states(&mut self, vertexes: impl IntoIterator<Item = VertexId>) -> String {
        let mut known = FxHashMap::default();
        let sets = Vec::from_iter(
            vertexes
                .into_iter()
                .map(|vertex| self.sets[vertex.0].clone()),
        );
        let mut count = |set: Set| {
            known
                .entry(set)
                .or_insert_with_key(|set| self.count(set))
                .clone()
        };
        sets.into_iter()
            .fold(Natural::from(0_u32), |sum, set| sum + count(set))
            .to_string()
    }

    /// The number of messages' pages. `message` tells messages apart, and gives `None` for a link with none.
    pub(crate) fn message_pages(
        &mut self,
        message: impl Fn(VertexId, ModifierId) -> Option<Digest>,
    ) -> Bounded<f64> {
        let mut groups: BTreeMap<(VertexId, Digest), Set> = BTreeMap::new();
        for (from, step, to) in links(self.search) {
            let Some(text) = message(from, step.modifier) else {
                continue;
            };
            let arrivals = self.arrivals(from, step, to)?;
            let known = groups.entry((to, text)).or_insert_with(|| arrivals.clone());
            *known = known.or(&arrivals)?;
        }
        Ok(groups.values().map(|set| f64::from(&self.count(set))).sum())
    }

    /// Gives those that multiply the states at all, the largest first.
    pub(crate) fn factors(&mut self) -> Bounded<Vec<Factor>> {
        let encoding = &self.search.model.encoding;
        let mut owners: BTreeMap<&Name, Vec<FieldId>> = BTreeMap::new();
        encoding
            .fields()
            .for_each(|(field, it, _)| owners.entry(it.name().written()).or_default().push(field));
        let mut repeats = indexmap::IndexMap::<Set, f64, FxBuildHasher>::default();
        self.sets
            .iter()
            .for_each(|set| *repeats.entry(set.clone()).or_default() += 1.0);
        let sizes = Vec::from_iter(
            repeats
                .iter()
                .map(|(set, times)| times * f64::from(&self.count(set))),
        );
        let (total, mut factors) = (sizes.iter().sum::<f64>(), Vec::new());
        for (name, fields) in owners {
            let all_bits = encoding.cube(fields.iter().copied(), Time::Now)?;
            let at_start = fields
                .iter()
                .try_rfold(encoding.store.all.clone(), |set, &it| {
                    encoding.with_code(it, Time::Now, 0, set)
                })?;
            let (moved, mut held, mut left, mut elsewhere) = (at_start.not()?, 0.0, 0.0, 0.0);
            for ((set, times), size) in repeats.iter().zip(&sizes) {
                if meet(set, &moved) {
                    (held, left) = (
                        held + size,
                        left + times
                            * f64::from(&self.count(&set.exists(&all_bits)?.and(&at_start)?)),
                    );
                } else {
                    elsewhere += size;
                }
            }
            if held > left {
                factors.push(Factor {
                    name: name.clone(),
                    overall: total / (left + elsewhere),
                    where_held: held / left,
                });
            }
            self.counts = SatCountCache::default();
            encoding.store.collect_garbage();
        }
        factors.sort_by(|a, b| b.overall.total_cmp(&a.overall));
        Ok(factors)
    }
}

/// Every link that leads somewhere, with its two ends.
fn links(search: &Reachability) -> impl Iterator<Item = (VertexId, &Step, VertexId)> {
    let all = search.model.logic.ids().zip(&search.model.steps);
    all.flat_map(|(from, steps)| {
        steps
            .iter()
            .filter_map(move |step| Some((from, step, step.target?)))
    })
}
