//! Works out which properties multiply a level's states.

use super::alphabet::{Alphabet, Bit, without_each};
use super::{Exploration, RowSet};
use crate::language::{Property, VertexName};

/// About how many states are examined.
const SAMPLE: usize = 20_000;

/// A level with too many states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Explosion {
    /// Those found before the search stopped.
    pub(crate) states: u64,
    /// The vertex with the most states.
    pub(crate) busiest: VertexName,
    /// The properties that come both held and not in otherwise equal states, the worst first.
    pub(crate) multipliers: Vec<Property>,
}

impl Explosion {
    pub(super) fn new(alphabet: &Alphabet, names: &[VertexName], visited: &[RowSet]) -> Self {
        let states: usize = visited.iter().map(RowSet::len).sum();
        let mut twins = vec![0_usize; alphabet.properties().len()];
        let all = visited.iter().flat_map(|set| (0..set.len()).map(move |index| (set, index)));
        // An odd step, so that the sample does not keep pace with a property that alternates.
        for (set, index) in all.step_by((states / SAMPLE) | 1) {
            without_each(set.row(index), |at, twin| twins[at] += usize::from(set.position(twin).is_some()));
        }
        let mut bits: Vec<Bit> = (0..twins.len()).filter(|&at| twins[at] > 0).map(Bit).collect();
        bits.sort_by_key(|bit| std::cmp::Reverse(twins[bit.0]));
        let busiest = (0..visited.len())
            .rev()
            .max_by_key(|&at| visited[at].len())
            .expect("a searched level has a vertex");
        Self {
            states: states as u64,
            busiest: names[busiest].clone(),
            multipliers: bits.into_iter().map(|bit| alphabet.properties()[bit.0].clone()).collect(),
        }
    }

    /// For a level that was explored to its end, in a game that is too large as a whole.
    pub(crate) fn of(level: &Exploration) -> Self {
        let alphabet = Alphabet::new(level.states.iter().flat_map(|(_, states)| states.properties()));
        let (names, visited): (Vec<VertexName>, Vec<RowSet>) =
            (level.states.iter()).map(|(name, states)| (name.clone(), RowSet::of(states, &alphabet))).unzip();
        Self::new(&alphabet, &names, &visited)
    }
}
