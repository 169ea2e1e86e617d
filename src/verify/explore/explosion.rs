//! Works out which variables multiply the states of a level that has too many.

use std::cmp::Reverse;

use super::RowSet;
use crate::model::machine::{BitField, Row, StateLayout, set_bits};
use crate::model::program::{Name, VertexName};

/// About how many states are examined.
const SAMPLE_SIZE: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Explosion {
    /// How many states were found before the search stopped.
    pub(crate) states: u64,
    /// The vertex with the most states.
    pub(crate) busiest: VertexName,
    /// The variables in which otherwise equal states differ, the worst first.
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
        let mut multipliers: Vec<Name> = layout
            .fields()
            .map(|(variable, _)| variable.name().clone())
            .filter(|name| twins_of(name) > 0)
            .collect();
        multipliers.sort_by_cached_key(|name| Reverse(twins_of(name)));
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

/// For each bit, counts the sampled states that have it set, and whose vertex also has the same
/// state without it.
fn count_twins(layout: &StateLayout, vertexes: &[VertexStates<'_>], states: usize) -> Vec<usize> {
    let mut twins = vec![0; layout.bit_count()];
    let all = vertexes
        .iter()
        .flat_map(|vertex| vertex.states.rows().map(|row| (vertex.states, row)));
    // The step is odd, so that the sample does not keep pace with a property that alternates.
    let step = (states / SAMPLE_SIZE) | 1;
    for (set, row) in all.step_by(step) {
        for bit in set_bits(row) {
            let mut twin = Row::from_slice(row);
            BitField::new(bit, 1).write(0, &mut twin);
            if set.position(&twin).is_some() {
                twins[bit] += 1;
            }
        }
    }
    twins
}
