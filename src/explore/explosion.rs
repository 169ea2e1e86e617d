//! Works out which properties multiply a level's states.

use super::{Exploration, RowSet, StateLayout, without_each};
use crate::language::{Name, VertexName};

/// About how many states are examined.
const SAMPLE: usize = 20_000;

/// A level with too many states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Explosion {
    /// Those found before the search stopped.
    pub(crate) states: u64,
    /// The vertex with the most states.
    pub(crate) busiest: VertexName,
    /// The properties and numbers in which otherwise equal states differ, the worst first.
    pub(crate) multipliers: Vec<Name>,
}

impl Explosion {
    pub(super) fn new(layout: &StateLayout, names: &[VertexName], visited: &[RowSet]) -> Self {
        let states: usize = visited.iter().map(RowSet::len).sum();
        let mut twins = vec![0_usize; layout.bit_count()];
        let all = visited.iter().flat_map(|set| (0..set.len()).map(move |index| (set, index)));
        // An odd step, so that the sample does not keep pace with a property that alternates.
        for (set, index) in all.step_by((states / SAMPLE) | 1) {
            without_each(set.row(index), |at, twin| twins[at] += usize::from(set.position(twin).is_some()));
        }
        let mut names_by_cost: Vec<(&Name, usize)> =
            layout.fields().map(|(name, bits)| (name, twins[bits].iter().sum())).collect();
        names_by_cost.retain(|&(_, twins)| twins > 0);
        names_by_cost.sort_by_key(|&(_, twins)| std::cmp::Reverse(twins));
        let busiest = (0..visited.len())
            .rev()
            .max_by_key(|&at| visited[at].len())
            .expect("a searched level has a vertex");
        Self {
            states: states as u64,
            busiest: names[busiest].clone(),
            multipliers: names_by_cost.into_iter().map(|(name, _)| name.clone()).collect(),
        }
    }

    /// For a level that was explored to its end, in a game that is too large as a whole.
    pub(crate) fn of(level: &Exploration) -> Self {
        let layout = StateLayout::covering([], level.states.iter().map(|(_, states)| states.layout()));
        let (names, visited): (Vec<VertexName>, Vec<RowSet>) =
            (level.states.iter()).map(|(name, states)| (name.clone(), RowSet::of(states, &layout))).unzip();
        Self::new(&layout, &names, &visited)
    }
}
