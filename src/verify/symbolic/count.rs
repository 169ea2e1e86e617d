//! Counts states and pages exactly as exploring would, and finds by how much each variable
//! multiplies them.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use oxidd::util::SatCountCache;
use oxidd::util::num::Natural;
use oxidd::{BooleanFunction, BooleanFunctionQuant};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::encoding::{FieldId, Time};
use super::model::{LinkPairs, Model, ResolvedLink};
use super::reachability::Reachability;
use super::relation::{Fields, Relation};
use crate::model::machine::Row;
use crate::model::program::{ModifierId, Name, VertexId};
use crate::support::digest::Digest;
use crate::verify::diagrams::{Bounded, Set, intersects};

/// The states of each vertex, as its pages have them.
///
/// The search forgets a variable as soon as nothing reads it. A page, though, keeps whatever the
/// link to it has set or shown. Such a value **lingers** for that one page.
pub(crate) struct StateSets<'a> {
    search: &'a Reachability,
    /// The states of each vertex. A transient vertex has no pages, and so has the empty set.
    sets: Vec<Set>,
    count_cache: SatCountCache<Natural, FxBuildHasher>,
    /// The rooms of one region share their states and most of their links, so images repeat.
    image_cache: FxHashMap<ImageKey, Set>,
}

#[derive(PartialEq, Eq, Hash)]
struct ImageKey {
    states: Set,
    pairs: Set,
}

/// By how much a property, a number or an item multiplies the number of states.
pub(crate) struct Factor {
    pub(crate) name: Name,
    pub(crate) overall: f64,
    /// The factor among only those vertexes where it is ever away from its start.
    pub(crate) where_held: f64,
}

/// A set of states that one or more vertexes have.
struct DistinctSet {
    states: Set,
    vertex_count: f64,
    /// The number of states of all those vertexes together.
    total_states: f64,
}

impl<'a> StateSets<'a> {
    pub(crate) fn new(search: &'a Reachability) -> Bounded<Self> {
        let model = &search.model;
        let vertexes = model.logic.ids();
        let mut state_sets = Self {
            search,
            sets: vertexes
                .map(|vertex| model.at(search.found(), vertex))
                .collect(),
            count_cache: SatCountCache::default(),
            image_cache: FxHashMap::default(),
        };
        state_sets.restore_lingering_values()?;

        // No link need lead to the starting state, so it may have just been left out.
        let start = model.machine.start();
        let start_set = model.encoding.states_with_row(start.row())?;
        state_sets.add(start.vertex, &start_set)?;

        for vertex in model.logic.ids() {
            if model.logic[vertex].is_transient {
                state_sets.sets[vertex.0] = model.nothing();
            }
        }
        Ok(state_sets)
    }

    /// Where a value lingers at a vertex, replaces that vertex's states by those that the links to
    /// it give.
    fn restore_lingering_values(&mut self) -> Bounded<()> {
        let model = &self.search.model;
        let mut has_lingering_value = vec![false; self.sets.len()];
        for link in model.all_links() {
            if kept_by_page(model, link) != *model.kept_at(link.to) {
                has_lingering_value[link.to.0] = true;
                self.sets[link.to.0] = model.nothing();
            }
        }
        for link in model.all_links() {
            if has_lingering_value[link.to.0] {
                let arrivals = self.arrivals(link)?;
                self.add(link.to, &arrivals)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, vertex: VertexId, states: &Set) -> Bounded<()> {
        self.sets[vertex.0] = self.sets[vertex.0].or(states)?;
        Ok(())
    }

    /// The states that a link leads to, with the values that linger.
    fn arrivals(&mut self, link: ResolvedLink<'_>) -> Bounded<Set> {
        let model = &self.search.model;
        let states = model.at(self.search.found(), link.from);
        let LinkPairs { pairs, writes } =
            model.link_pairs(link, &kept_by_page(model, link), &Fields::new())?;
        let key = ImageKey { states, pairs };
        if let Some(image) = self.image_cache.get(&key) {
            return Ok(image.clone());
        }
        let relation = Relation::new(&model.encoding, key.pairs.clone(), writes)?;
        let image = relation.image(&key.states)?;
        self.image_cache.insert(key, image.clone());
        Ok(image)
    }

    /// The number of members in a set of one vertex's states.
    fn count(&mut self, set: &Set) -> Natural {
        let encoding = &self.search.model.encoding;
        let assignments = set.sat_count(encoding.variable_count(), &mut self.count_cache);
        // Each variable that the set does not depend on doubles the number of assignments.
        assignments >> encoding.unused_variable_count()
    }

    fn count_as_float(&mut self, set: &Set) -> f64 {
        f64::from(&self.count(set))
    }

    /// The number of states of some vertexes, in decimal digits.
    pub(crate) fn states(&mut self, vertexes: impl IntoIterator<Item = VertexId>) -> String {
        let mut counts_by_set = FxHashMap::default();
        let mut total = Natural::from(0_u32);
        for vertex in vertexes {
            let count = counts_by_set
                .entry(self.sets[vertex.0].clone())
                .or_insert_with_key(|set| self.count(set));
            total = total + count.clone();
        }
        total.to_string()
    }

    /// The number of pages that show messages. `message_digest` tells the messages of links apart,
    /// and gives `None` for a link with no message.
    pub(crate) fn message_pages(
        &mut self,
        message_digest: impl Fn(VertexId, ModifierId) -> Option<Digest>,
    ) -> Bounded<f64> {
        let model = &self.search.model;
        // Links with the same target and the same message share their pages.
        let mut page_groups: BTreeMap<(VertexId, Digest), Set> = BTreeMap::new();
        for resolved in model.all_links() {
            let Some(message) = message_digest(resolved.from, resolved.link.modifier) else {
                continue;
            };
            let arrivals = self.arrivals(resolved)?;
            let states = page_groups
                .entry((resolved.to, message))
                .or_insert_with(|| model.nothing());
            *states = states.or(&arrivals)?;
        }
        let groups = page_groups.values();
        Ok(groups.map(|states| self.count_as_float(states)).sum())
    }

    /// The properties, numbers and items that multiply the states at all, the largest factor first.
    pub(crate) fn factors(&mut self) -> Bounded<Vec<Factor>> {
        let encoding = &self.search.model.encoding;
        let mut fields_by_owner: BTreeMap<&Name, Vec<FieldId>> = BTreeMap::new();
        for game in encoding.game_variables() {
            let owner = game.variable.name().written();
            fields_by_owner.entry(owner).or_default().push(game.field);
        }

        let sets = self.distinct_sets();
        let mut factors = Vec::new();
        for (name, fields) in fields_by_owner {
            if let Some(factor) = self.factor(name, &fields, &sets)? {
                factors.push(factor);
            }
            // The sets that were made for one factor are of no use for the next.
            self.count_cache = SatCountCache::default();
            encoding.store.collect_garbage();
        }
        factors.sort_by(|a, b| b.overall.total_cmp(&a.overall));
        Ok(factors)
    }

    fn distinct_sets(&mut self) -> Vec<DistinctSet> {
        let mut vertex_counts = IndexMap::<Set, f64, FxBuildHasher>::default();
        for set in &self.sets {
            *vertex_counts.entry(set.clone()).or_default() += 1.0;
        }
        vertex_counts
            .into_iter()
            .map(|(states, vertex_count)| DistinctSet {
                total_states: vertex_count * self.count_as_float(&states),
                states,
                vertex_count,
            })
            .collect()
    }

    /// Compares the number of states with the number that there would be without `fields`. Gives
    /// `None` if there would be just as many.
    fn factor(
        &mut self,
        name: &Name,
        fields: &[FieldId],
        sets: &[DistinctSet],
    ) -> Bounded<Option<Factor>> {
        let encoding = &self.search.model.encoding;
        let cube = encoding.cube(fields.iter().copied(), Time::Now)?;
        let mut at_start = encoding.store.all.clone();
        for &field in fields.iter().rev() {
            at_start = encoding.with_code(field, Time::Now, 0, at_start)?;
        }
        let away_from_start = at_start.not()?;

        // The first two sums cover the vertexes where the fields are ever away from their start.
        let mut with_fields = 0.0;
        let mut without_fields = 0.0;
        let mut elsewhere = 0.0;
        for set in sets {
            if intersects(&set.states, &away_from_start) {
                let forgotten = set.states.exists(&cube)?.and(&at_start)?;
                with_fields += set.total_states;
                without_fields += set.vertex_count * self.count_as_float(&forgotten);
            } else {
                elsewhere += set.total_states;
            }
        }
        if with_fields <= without_fields {
            return Ok(None);
        }
        let total: f64 = sets.iter().map(|set| set.total_states).sum();
        Ok(Some(Factor {
            name: name.clone(),
            overall: total / (without_fields + elsewhere),
            where_held: with_fields / without_fields,
        }))
    }
}

/// The bits that the page after a link keeps: those that its vertex keeps, and those that linger.
fn kept_by_page(model: &Model, resolved: ResolvedLink<'_>) -> Row {
    let effects = &resolved.link.effects;
    let mut kept = model.kept_at(resolved.to).clone();
    for &field in effects.writes.keys().chain(&effects.shown) {
        model.encoding.in_row(field).write(u64::MAX, &mut kept);
    }
    kept
}
