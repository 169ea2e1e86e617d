//! Decides whether any play leads to some goal, by searching backward and walking forward in turn.

use std::sync::Arc;

use oxidd::BooleanFunction;

use super::abstraction::Abstraction;
use super::encoding::Encoding;
use super::formula::Formula;
use super::model::Model;
use super::play_tree::PlayId;
use super::plays::{Observer, Plays, Reached};
use super::search::{BackwardSearch, GoalStates};
use super::sketch::Sketch;
use super::variables::VariableSet;
use super::walk::{Walk, walk};
use crate::model::machine::State;
use crate::model::program::{ModifierId, VertexId};
use crate::verify::diagrams::{Bounded, Budget, Diagrams, Halt};

/// A walk may look at one state off its way for this much of the effort that a question is allowed.
const EFFORT_PER_DETOUR: u64 = 500;
const MAX_DETOURS: u64 = 20_000;

pub(crate) struct Prover {
    pub(super) model: Model,
    /// For each link, whether it has been proved that no player can follow it.
    is_closed: Vec<bool>,
}

impl Prover {
    pub(crate) fn new(sketch: Arc<Sketch>, budget: Budget) -> Bounded<Self> {
        Ok(Self {
            is_closed: vec![false; sketch.link_count()],
            model: Model::new(Encoding::new(sketch, budget)?),
        })
    }

    pub(super) fn store(&self) -> Arc<Diagrams> {
        self.model.encoding.store.clone()
    }

    /// Runs `work` on the thread of the diagrams' store. All the other methods should be called
    /// within this.
    pub(crate) fn enter<T: Send>(&mut self, work: impl FnOnce(&mut Self) -> T + Send) -> T {
        self.store().enter(|| work(self))
    }

    /// Runs `work`, which halts if it takes more than `effort`.
    pub(crate) fn with_effort<T>(
        &mut self,
        effort: u64,
        work: impl FnOnce(&mut Self) -> Bounded<T>,
    ) -> Bounded<T> {
        let store = self.store();
        store.allow_more_effort(effort);
        let result = work(self);
        if matches!(result, Err(Halt::Memory)) {
            store.collect_garbage();
        }
        result
    }

    pub(crate) fn states_with(&self, vertex: VertexId, formula: &Formula) -> Bounded<GoalStates> {
        let states = self.model.encoding.states_with(formula)?;
        Ok(GoalStates { vertex, states })
    }

    pub(crate) fn states_at_each(
        &self,
        vertexes: &[VertexId],
        formula: &Formula,
    ) -> Bounded<Vec<GoalStates>> {
        let states = self.model.encoding.states_with(formula)?;
        let at = |&vertex: &VertexId| GoalStates {
            vertex,
            states: states.clone(),
        };
        Ok(vertexes.iter().map(at).collect())
    }

    pub(crate) fn contains(&self, goal: &GoalStates, state: &State) -> bool {
        goal.vertex == state.vertex && self.model.encoding.contains(&goal.states, state.row())
    }

    /// Equal keys tell that two goals depend on the same variables. One search for both then costs
    /// little more than a search for either.
    pub(crate) fn variables_key(&self, goal: &GoalStates) -> Vec<usize> {
        let support = self.model.encoding.support(&goal.states);
        support.into_iter().map(|id| id.0).collect()
    }

    /// Notes that no player is offered a link, which spares later searches from proving it again.
    pub(crate) fn close_link(&mut self, vertex: VertexId, modifier: ModifierId) {
        let graph = &self.model.encoding.sketch.graph;
        for link in graph.outgoing(vertex) {
            self.is_closed[link.0] |= graph[link].modifier == modifier;
        }
    }

    /// Notes that no play reaches a vertex.
    pub(crate) fn close_vertex(&mut self, vertex: VertexId) {
        let graph = &self.model.encoding.sketch.graph;
        let incoming = graph.incoming(vertex).iter().copied();
        for link in incoming.chain(graph.outgoing(vertex)) {
            self.is_closed[link.0] = true;
        }
    }

    /// Finds a play to one of the goals with its last state, or gives `None` if there is no such
    /// play. `observer` is shown the states on its way. `effort` is what the caller has allowed.
    pub(crate) fn find(
        &mut self,
        goals: &[GoalStates],
        effort: u64,
        plays: &mut Plays,
        observer: Observer<'_>,
    ) -> Bounded<Option<(State, PlayId)>> {
        let encoding = &self.model.encoding;
        let mut goals = goals.to_vec();
        goals.retain(|goal| encoding.sketch.graph.has(goal.vertex) && goal.states.satisfiable());
        let supports = goals.iter().map(|goal| encoding.support(&goal.states));
        let mut visible: VariableSet = supports.flatten().collect();
        let max_detours = (effort / EFFORT_PER_DETOUR).min(MAX_DETOURS);

        loop {
            let model = &mut self.model;
            let mut abstraction = Abstraction::new(&model.encoding, visible.clone())?;
            let mut search = BackwardSearch::default();
            let hit = search.run(model, &mut abstraction, &goals, plays, &self.is_closed)?;
            let Some(hit) = hit else {
                return Ok(None);
            };
            match walk(model, &mut abstraction, &search, &hit.state, max_detours)? {
                Walk::Blocked(culprits) => visible.extend(culprits),
                Walk::Arrived(links) => {
                    let end = play_on(plays, hit, &links, observer);
                    return Ok(Some((end.state, end.play)));
                }
            }
        }
    }
}

/// Adds the links of a walk to the plays, and gives the state in which they end.
fn play_on(
    plays: &mut Plays,
    mut reached: Reached,
    links: &[ModifierId],
    observer: Observer<'_>,
) -> Reached {
    let machine = plays.machine.clone();
    observer(&reached.state, reached.play);
    for &link in links {
        let link = machine.code(reached.state.vertex).link(link);
        let next = link.and_then(|link| plays.follow(&reached, link));
        reached = next.expect("the walk followed this link");
        plays.keep_if_room(&reached);
        observer(&reached.state, reached.play);
    }
    plays.keep_as_landmark(&reached);
    reached
}
