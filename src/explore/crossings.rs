//! The states in which a player crosses from one level to another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Alphabet, Row, RowSet, StateSet};
use crate::language::VertexName;

/// How many crossings inside a unit the first play to get somewhere has made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Round(u32);

impl Round {
    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// The states that arrive at one vertex, each with its round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Arrivals {
    states: StateSet,
    rounds: Vec<Round>,
}

/// Arrivals still being gathered, as rows of one alphabet.
pub(super) struct Gathering {
    pub(super) rows: RowSet,
    rounds: Vec<Round>,
}

impl Gathering {
    pub(super) fn new(alphabet: &Alphabet) -> Self {
        Self { rows: RowSet::new(alphabet), rounds: Vec::new() }
    }

    /// Keeps the earliest round of each state. Gives the index of a state that is new.
    pub(super) fn add(&mut self, row: &[u64], round: Round) -> Option<usize> {
        match self.rows.insert(row) {
            Ok(new) => {
                self.rounds.push(round);
                Some(new)
            }
            Err(known) => {
                self.rounds[known] = self.rounds[known].min(round);
                None
            }
        }
    }

    pub(super) fn finish(&self, alphabet: &Alphabet) -> Option<Arrivals> {
        (!self.rounds.is_empty()).then(|| {
            let (states, order) = StateSet::pack_with_order(alphabet, self.rows.words());
            Arrivals { states, rounds: order.into_iter().map(|index| self.rounds[index]).collect() }
        })
    }
}

impl Arrivals {
    pub(super) fn unpack(&self, alphabet: &Alphabet) -> impl Iterator<Item = (Row, Round)> + use<'_> {
        let states = self.states.unpack(alphabet);
        self.rounds.iter().enumerate().map(move |(index, &round)| (states.row(index), round))
    }

    pub(super) fn with_rounds(&self, change: impl Fn(Round) -> Round) -> Self {
        Self { states: self.states.clone(), rounds: self.rounds.iter().copied().map(change).collect() }
    }
}

/// A level's entries or exits, by the vertex that they arrive at.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Crossings(pub(super) BTreeMap<VertexName, Arrivals>);

impl Crossings {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn state_count(&self) -> u64 {
        self.0.values().map(|arrivals| arrivals.states.len() as u64).sum()
    }

    pub(super) fn alphabets(&self) -> impl Iterator<Item = &Alphabet> {
        self.0.values().map(|arrivals| arrivals.states.alphabet())
    }
}

/// Crossings from several sources, merged once all are in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inbox(BTreeMap<VertexName, Vec<Arrivals>>);

impl Inbox {
    pub(super) fn add(&mut self, vertex: &VertexName, arrivals: Arrivals) {
        self.0.entry(vertex.clone()).or_default().push(arrivals);
    }

    /// The arrival of a player who holds nothing.
    pub(super) fn add_start(&mut self, vertex: &VertexName) {
        let states = StateSet::pack(&Alphabet::default(), &[0]);
        self.add(vertex, Arrivals { states, rounds: vec![Round::default()] });
    }

    pub(super) fn add_all(&mut self, crossings: &Crossings) {
        crossings.0.iter().for_each(|(vertex, arrivals)| self.add(vertex, arrivals.clone()));
    }

    pub(super) fn merge(self) -> Crossings {
        let merge = |mut parts: Vec<Arrivals>| {
            if parts.len() == 1 {
                return parts.pop();
            }
            let alphabet = Alphabet::covering([], parts.iter().map(|part| part.states.alphabet()));
            let mut all = Gathering::new(&alphabet);
            for (row, round) in parts.iter().flat_map(|part| part.unpack(&alphabet)) {
                all.add(&row, round);
            }
            all.finish(&alphabet)
        };
        Crossings(self.0.into_iter().filter_map(|(vertex, parts)| Some((vertex, merge(parts)?))).collect())
    }
}
