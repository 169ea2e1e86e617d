//! The states in which a player crosses from one level to another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::RowSet;
use super::row_set::Insertion;
use super::state_set::StateSet;
use crate::model::machine::{Row, StateLayout};
use crate::model::program::VertexName;
use crate::support::fingerprint::fingerprint;

/// The least number of crossings between a component's levels that a play needs to reach a state.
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

/// Arrivals still being gathered, as rows of one layout.
pub(super) struct ArrivalSet {
    pub(super) rows: RowSet,
    rounds: Vec<Round>,
}

impl ArrivalSet {
    pub(super) fn new(layout: &StateLayout) -> Self {
        Self {
            rows: RowSet::new(layout),
            rounds: Vec::new(),
        }
    }

    /// Keeps the earliest round of each state.
    pub(super) fn add(&mut self, row: &[u64], round: Round) -> Insertion {
        let insertion = self.rows.insert(row);
        match insertion {
            Insertion::New(_) => self.rounds.push(round),
            Insertion::Known(index) => self.rounds[index] = self.rounds[index].min(round),
        }
        insertion
    }

    pub(super) fn finish(&self, layout: &StateLayout) -> Arrivals {
        let (states, order) = StateSet::pack(layout, self.rows.words());
        Arrivals {
            states,
            rounds: order.map(|index| self.rounds[index]).collect(),
        }
    }
}

impl Arrivals {
    pub(super) fn unpack(
        &self,
        layout: &StateLayout,
    ) -> impl Iterator<Item = (Row, Round)> + use<'_> {
        self.states.rows(layout).zip(self.rounds.iter().copied())
    }

    pub(super) fn with_rounds(&self, change: impl Fn(Round) -> Round) -> Self {
        Self {
            states: self.states.clone(),
            rounds: self.rounds.iter().copied().map(change).collect(),
        }
    }
}

/// A level's entries or exits, by the vertex that they arrive at.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Crossings(pub(super) BTreeMap<VertexName, Arrivals>);

fingerprint!(Round => |round| round.0);
fingerprint!(Arrivals { states, rounds });
fingerprint!(Crossings => |crossings| Vec::from_iter(&crossings.0));

impl Crossings {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn state_count(&self) -> u64 {
        self.0
            .values()
            .map(|arrivals| arrivals.states.len() as u64)
            .sum()
    }

    pub(super) fn layouts(&self) -> impl Iterator<Item = &StateLayout> {
        self.0.values().map(|arrivals| arrivals.states.layout())
    }
}

/// Crossings from several sources, merged once all are in.
#[derive(Clone, Debug, Default)]
pub(crate) struct PendingEntries(BTreeMap<VertexName, Vec<Arrivals>>);

impl PendingEntries {
    pub(super) fn add(&mut self, vertex: &VertexName, arrivals: Arrivals) {
        self.0.entry(vertex.clone()).or_default().push(arrivals);
    }

    /// Adds the arrival of a player whose variables are all at their start.
    pub(super) fn add_start(&mut self, vertex: &VertexName) {
        let (states, _) = StateSet::pack(&StateLayout::default(), &[0]);
        self.add(
            vertex,
            Arrivals {
                states,
                rounds: vec![Round::default()],
            },
        );
    }

    pub(super) fn add_all(&mut self, crossings: &Crossings) {
        for (vertex, arrivals) in &crossings.0 {
            self.add(vertex, arrivals.clone());
        }
    }

    pub(super) fn merge(self) -> Crossings {
        let merged = self
            .0
            .into_iter()
            .map(|(vertex, parts)| (vertex, union(parts)));
        Crossings(merged.collect())
    }
}

fn union(mut parts: Vec<Arrivals>) -> Arrivals {
    if parts.len() == 1 {
        return parts.remove(0);
    }
    let layout = StateLayout::covering([], parts.iter().map(|part| part.states.layout()));
    let mut all = ArrivalSet::new(&layout);
    for (row, round) in parts.iter().flat_map(|part| part.unpack(&layout)) {
        all.add(&row, round);
    }
    all.finish(&layout)
}
