//! One backward search, with one set of visible variables.

use std::collections::BTreeSet;

use oxidd::BooleanFunction;
use rustc_hash::FxHashMap;

use super::abstraction::Abstraction;
use super::encoding::Encoding;
use super::model::Model;
use super::plays::{Plays, Reached};
use crate::model::machine::State;
use crate::model::program::VertexId;
use crate::verify::diagrams::{Bounded, Set};

/// Some states of one vertex, to which a play is sought.
#[derive(Clone)]
pub(crate) struct GoalStates {
    pub(crate) vertex: VertexId,
    pub(crate) states: Set,
}

/// Tells how early a search found a state. The goals have rank 0, and every other state has a link
/// to one of a lower rank, for some values of the hidden variables.
pub(super) type Rank = usize;

/// All the states of a vertex that had been found at one moment.
struct Version {
    rank: Rank,
    states: Set,
}

#[derive(Default)]
pub(super) struct BackwardSearch {
    /// For each vertex, its set each time that it grew.
    versions: FxHashMap<VertexId, Vec<Version>>,
    /// The positions of the vertexes whose sets have grown since their links were last followed.
    worklist: BTreeSet<usize>,
    latest_rank: Rank,
}

impl BackwardSearch {
    /// Searches until it finds a state that a play has reached, or can find no more. `is_closed` says
    /// of each link whether it is known that no player can follow it.
    pub(super) fn run(
        &mut self,
        model: &mut Model,
        abstraction: &mut Abstraction,
        goals: &[GoalStates],
        plays: &Plays,
        is_closed: &[bool],
    ) -> Bounded<Option<Reached>> {
        for goal in goals {
            if let Some(hit) = self.add(&model.encoding, plays, goal.vertex, &goal.states)? {
                return Ok(Some(hit));
            }
        }
        let sketch = model.encoding.sketch.clone();
        let graph = &sketch.graph;
        // Late vertexes go first, so that a vertex on no cycle has its links followed only once.
        while let Some(position) = self.worklist.pop_last() {
            let vertex = graph.order[position];
            let target = self.found_before(vertex, Rank::MAX).cloned();
            let target = target.expect("its set has grown");
            for &link in graph.incoming(vertex) {
                if is_closed[link.0] {
                    continue;
                }
                let states = model.preimage(link, &target, abstraction)?;
                self.latest_rank += 1;
                if let Some(hit) = self.add(&model.encoding, plays, graph[link].from, &states)? {
                    return Ok(Some(hit));
                }
            }
        }
        Ok(None)
    }

    /// Adds states to a vertex's set, and gives one of them that a play has reached, if there is one.
    fn add(
        &mut self,
        encoding: &Encoding,
        plays: &Plays,
        vertex: VertexId,
        new: &Set,
    ) -> Bounded<Option<Reached>> {
        let old = self.found_before(vertex, Rank::MAX);
        let old = old.unwrap_or(&encoding.store.none);
        let states = old.or(new)?;
        if states == *old {
            return Ok(None);
        }
        let rank = self.latest_rank;
        let versions = self.versions.entry(vertex).or_default();
        versions.push(Version { rank, states });
        self.worklist.insert(encoding.sketch.position(vertex));

        let mut kept = plays.kept_at(vertex).iter();
        Ok(kept
            .find(|it| encoding.contains(new, it.state.row()))
            .cloned())
    }

    /// The states of a vertex whose ranks are lower than `rank`, if there are any.
    pub(super) fn found_before(&self, vertex: VertexId, rank: Rank) -> Option<&Set> {
        let versions = self.versions.get(&vertex)?;
        let earlier = &versions[..versions.partition_point(|version| version.rank < rank)];
        Some(&earlier.last()?.states)
    }

    /// Gives `None` for a state that the search has not found.
    pub(super) fn rank_of(&self, encoding: &Encoding, state: &State) -> Option<Rank> {
        let versions = self.versions.get(&state.vertex)?;
        let lacks_state = |version: &Version| !encoding.contains(&version.states, state.row());
        Some(versions.get(versions.partition_point(lacks_state))?.rank)
    }
}
