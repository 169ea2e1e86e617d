//! Works out which variables multiply the states of a level that has too many.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::RowSet;
use crate::model::machine::{BitField, Row, StateLayout, set_bits};
use crate::model::program::{Name, VertexName};

/// About how many states are examined.
const SAMPLE_SIZE: usize = 2_000;
/// A number with fewer values than this costs no more than a property.
const MIN_STAT_VALUES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Explosion {
    /// How many states were found before the search stopped.
    pub(crate) states: u64,
    /// The vertex with the most states.
    pub(crate) busiest: VertexName,
    /// The variables that multiply the states, the worst first.
    pub(crate) multipliers: Vec<Name>,
}

pub(super) struct VertexStates<'a> {
    pub(super) name: &'a VertexName,
    pub(super) states: &'a RowSet,
}

impl Explosion {
    pub(super) fn new(layout: &StateLayout, vertexes: &[VertexStates<'_>]) -> Self {
        let states: usize = vertexes.iter().map(|vertex| vertex.states.len()).sum();
        let twins = count_twins(layout, vertexes, states);
        let twins_of = |name: &Name| -> usize {
            set_bits(&layout.mask_of([name]))
                .map(|bit| twins[bit])
                .sum()
        };
        let value_counts = count_values_of_stats(layout, vertexes, states);
        let blame_of = |name: &Name| (value_counts.get(name).copied(), twins_of(name));
        let mut multipliers: Vec<Name> = layout
            .fields()
            .map(|(variable, _)| variable.name().clone())
            .filter(|name| blame_of(name) != (None, 0))
            .collect();
        multipliers.sort_by_cached_key(|name| Reverse(blame_of(name)));
        let busiest = vertexes
            .iter()
            .min_by_key(|vertex| (Reverse(vertex.states.len()), vertex.name))
            .expect("a searched level has a vertex");
        Self {
            states: states as u64,
            busiest: busiest.name.clone(),
            multipliers,
        }
    }
}

/// Some of the states, each with all those of its vertex. `states` is the number of all states.
fn sample<'a>(
    vertexes: &'a [VertexStates<'a>],
    states: usize,
) -> impl Iterator<Item = (&'a VertexStates<'a>, &'a [u64])> {
    let all = vertexes
        .iter()
        .flat_map(|vertex| vertex.states.rows().map(move |row| (vertex, row)));
    // The step is odd, so that the sample does not keep pace with a property that alternates.
    all.step_by((states / SAMPLE_SIZE) | 1)
}

/// For each bit, counts the sampled states that have it set, and whose vertex also has the same
/// state without it.
fn count_twins(layout: &StateLayout, vertexes: &[VertexStates<'_>], states: usize) -> Vec<usize> {
    let mut twins = vec![0; layout.bit_count()];
    for (vertex, row) in sample(vertexes, states) {
        for bit in set_bits(row) {
            let mut twin = Row::from_slice(row);
            BitField::new(bit, 1).write(0, &mut twin);
            if vertex.states.position(&twin).is_some() {
                twins[bit] += 1;
            }
        }
    }
    twins
}

/// For each number of the author's that takes several values at one vertex, the most that it takes.
///
/// Stats move together, and by more than one. So two states seldom differ in just one of their
/// bits, however much they multiply the states.
fn count_values_of_stats<'a>(
    layout: &'a StateLayout,
    vertexes: &[VertexStates<'_>],
    states: usize,
) -> BTreeMap<&'a Name, usize> {
    let sampled: Vec<_> = sample(vertexes, states).collect();
    let mut by_vertex: Vec<_> = sampled
        .chunk_by(|(a, _), (b, _)| std::ptr::eq(*a, *b))
        .collect();
    by_vertex.retain(|of_one_vertex| of_one_vertex.len() >= MIN_STAT_VALUES);

    let mut counts = BTreeMap::new();
    for (variable, field) in layout.fields() {
        let can_be_stat = variable.value_count() >= MIN_STAT_VALUES as i64;
        if !can_be_stat || variable.name().owner().is_some() {
            continue;
        }
        let mut most = 0;
        for of_one_vertex in &by_vertex {
            let values: BTreeSet<u64> = of_one_vertex
                .iter()
                .map(|(_, row)| field.read(row))
                .collect();
            most = most.max(values.len());
        }
        if most >= MIN_STAT_VALUES {
            counts.insert(variable.name(), most);
        }
    }
    counts
}
