//! Works out which variables multiply the states of a level that has too many.

use std::cmp::Reverse;

use super::{ExploredLevel, RowSet};
use crate::model::machine::{BitField, Row, StateLayout, set_bits};
use crate::model::program::{GameLogic, Name, VertexName};

/// About how many states are examined.
const SAMPLE: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Explosion {
    /// How many states were found before the search stopped.
    pub(crate) states: u64,
    /// The vertex with the most states.
    pub(crate) busiest: VertexName,
    /// The variables in which otherwise equal states differ, the worst first.
    pub(crate) multipliers: Vec<Name>,
}

impl Explosion {
    pub(super) fn new(layout: &StateLayout, vertexes: &[(&VertexName, &RowSet)]) -> Self {
        let states: usize = vertexes.iter().map(|(_, set)| set.len()).sum();
        // For each bit, the number of states that have a twin without it.
        let mut twins = vec![0_usize; layout.bit_count()];
        let all = vertexes
            .iter()
            .flat_map(|&(_, set)| set.rows().map(move |row| (set, row)));
        // The step is odd, so that the sample does not keep pace with a property that alternates.
        for (set, row) in all.step_by((states / SAMPLE) | 1) {
            for bit in set_bits(row) {
                let mut twin = Row::from_slice(row);
                BitField::new(bit, 1).write(0, &mut twin);
                twins[bit] += usize::from(set.position(&twin).is_some());
            }
        }
        let count = |name: &Name| {
            set_bits(&layout.mask_of([name]))
                .map(|bit| twins[bit])
                .sum::<usize>()
        };
        let mut multipliers =
            Vec::from_iter(layout.fields().map(|(variable, _)| variable.name().clone()));
        multipliers.retain(|name| count(name) > 0);
        multipliers.sort_by_cached_key(|name| Reverse(count(name)));
        let busiest = vertexes
            .iter()
            .min_by_key(|(name, set)| (Reverse(set.len()), name));
        let busiest = busiest.expect("a searched level has a vertex").0.clone();
        Self {
            states: states as u64,
            busiest,
            multipliers,
        }
    }

    /// Explains a level that was explored to its end, in a game that is too large as a whole.
    pub(crate) fn of(logic: &GameLogic, level: &ExploredLevel) -> Self {
        let vertexes = level
            .vertexes()
            .map(|vertex| (&logic[vertex.id].name, vertex.states()));
        Self::new(level.layout(), &Vec::from_iter(vertexes))
    }
}
