//! Works out from which states a game can be won, and in which a link would strand the player.
//!
//! Nothing is hidden here, and the sets have states that no play reaches. Whether a play reaches a
//! state in which a link is a trap is then a question like any other.

use std::collections::{BTreeMap, BTreeSet};

use oxidd::BooleanFunction;

use super::abstraction::Abstraction;
use super::flow::{Component, FlowGraph};
use super::model::Model;
use super::prover::Prover;
use super::search::GoalStates;
use super::sketch::Sketch;
use crate::model::machine::{Move, State};
use crate::model::program::{Name, VertexId};
use crate::verify::diagrams::{
    Bounded, Halt, LinkRelations, Set, Shadow, endless_states, keep_stranded,
};
use crate::verify::explore::Liveness;

pub(crate) struct Winnability {
    /// For each vertex, the states from which some play wins, if they are known.
    winnable: Vec<Option<Set>>,
    /// Each link that may be a trap, with the winnable states from which it strands the player.
    pub(crate) suspects: BTreeMap<Move, GoalStates>,
    /// The links for which those states could not be worked out.
    pub(crate) unexamined: BTreeSet<Move>,
    /// What stopped the work, if anything did.
    pub(crate) halt: Option<Halt>,
}

/// The links of a game with every variable visible.
struct ExactLinks<'a> {
    model: &'a mut Model,
    abstraction: Abstraction,
    liveness: &'a Liveness,
}

impl<'a> ExactLinks<'a> {
    fn new(model: &'a mut Model, liveness: &'a Liveness) -> Bounded<Self> {
        let all = model.encoding.sketch.variables().ids().collect();
        Ok(Self {
            abstraction: Abstraction::new(&model.encoding, all)?,
            model,
            liveness,
        })
    }
}

impl LinkRelations for ExactLinks<'_> {
    fn predecessors(
        &mut self,
        from: VertexId,
        within: &Set,
        wanted: &dyn Fn(VertexId) -> Set,
    ) -> Bounded<Set> {
        let sketch = self.model.encoding.sketch.clone();
        let mut found = self.model.encoding.store.none.clone();
        for link in sketch.graph.outgoing(from) {
            if found == *within {
                break;
            }
            let target = wanted(sketch.graph[link].to);
            let states = self.model.preimage(link, &target, &mut self.abstraction)?;
            found = found.or(&states.and(within)?)?;
        }
        Ok(found)
    }

    fn shadow(&mut self, page: VertexId, is_wanted: &dyn Fn(&Name) -> bool) -> Bounded<Shadow> {
        let encoding = &self.model.encoding;
        let variables = encoding.sketch.variables();
        let live = self.liveness.live_in(encoding.sketch.machine.layout())(page);
        let is_shadowed =
            |&id: &_| variables.field(id).read(&live) != 0 && is_wanted(variables[id].name());
        encoding.shadow(variables.ids().filter(is_shadowed).collect())
    }
}

impl Sketch {
    /// The links that lead to a cycle. After any other link every play ends, so it is no trap.
    pub(crate) fn possible_traps(&self) -> BTreeSet<Move> {
        let graph = &self.graph;
        let mut leads_to_cycle = vec![false; graph.components.len()];
        let mut links = BTreeSet::new();
        for (index, component) in graph.components.iter().enumerate().rev() {
            leads_to_cycle[index] = component.has_cycle;
            for &vertex in &graph.order[component.positions.clone()] {
                for link in graph.outgoing(vertex).map(|id| graph[id]) {
                    if leads_to_cycle[graph.component(link.to)] {
                        leads_to_cycle[index] = true;
                        let link = link.modifier;
                        links.insert(Move { vertex, link });
                    }
                }
            }
        }
        links
    }
}

impl Prover {
    /// The states in which a player goes round a transient cycle for ever.
    pub(crate) fn endless_states(
        &mut self,
        liveness: &Liveness,
        cycle: &[VertexId],
    ) -> Bounded<Vec<GoalStates>> {
        let store = self.store();
        let mut links = ExactLinks::new(&mut self.model, liveness)?;
        let endless = endless_states(&mut links, &store, cycle)?.into_iter();
        let goals = endless.map(|(vertex, states)| GoalStates { vertex, states });
        Ok(goals.collect())
    }
}

impl Winnability {
    /// Works back from the end of the game for as long as the limits allow. What it has found out
    /// about the later vertexes by then is exact.
    pub(crate) fn of_winnable_states(
        prover: &mut Prover,
        liveness: &Liveness,
        wins: &[VertexId],
        effort: u64,
    ) -> Self {
        let sketch = prover.model.encoding.sketch.clone();
        let mut winnability = Self {
            winnable: vec![None; sketch.machine.logic().ids().len()],
            suspects: BTreeMap::new(),
            unexamined: sketch.possible_traps(),
            halt: None,
        };
        let outcome = prover.with_effort(effort, |prover| {
            let mut links = ExactLinks::new(&mut prover.model, liveness)?;
            let mut components = sketch.graph.components.iter().rev();
            components.try_for_each(|it| winnability.solve(&mut links, &sketch.graph, it, wins))
        });
        winnability.halt = outcome.err();
        winnability
    }

    /// Finds the winnable states of a component, given those of all later components.
    fn solve(
        &mut self,
        links: &mut ExactLinks<'_>,
        graph: &FlowGraph,
        component: &Component,
        wins: &[VertexId],
    ) -> Bounded<()> {
        let store = links.model.encoding.store.clone();
        let first = component.positions.start;
        let members = &graph.order[component.positions.clone()];
        let is_win = |vertex: &VertexId| wins.binary_search(vertex).is_ok();
        let mut sets: Vec<Set> = members
            .iter()
            .map(|it| store.constant(is_win(it)))
            .collect();

        let mut worklist: BTreeSet<usize> = (0..members.len()).collect();
        while let Some(index) = worklist.pop_last() {
            if sets[index] == store.all {
                continue;
            }
            let winnable_at = |to: VertexId| match &self.winnable[to.0] {
                Some(states) => states.clone(),
                None => sets[graph.position(to) - first].clone(),
            };
            let states = links.predecessors(members[index], &store.all, &winnable_at)?;
            if states == sets[index] {
                continue;
            }
            sets[index] = states;
            for &link in graph.incoming(members[index]) {
                if graph.is_on_cycle(link) {
                    worklist.insert(graph.position(graph[link].from) - first);
                }
            }
        }
        for (vertex, states) in members.iter().zip(sets) {
            self.winnable[vertex.0] = Some(states);
        }
        Ok(())
    }

    /// Examines each link between vertexes whose winnable states are known, for as long as the
    /// limits allow.
    pub(crate) fn find_suspects(
        &mut self,
        prover: &mut Prover,
        liveness: &Liveness,
        losses: &[VertexId],
        effort: u64,
    ) {
        let outcome = prover.with_effort(effort, |prover| {
            let mut links = ExactLinks::new(&mut prover.model, liveness)?;
            self.examine_links(&mut links, losses)
        });
        self.halt = self.halt.or(outcome.err());
    }

    fn examine_links(&mut self, links: &mut ExactLinks<'_>, losses: &[VertexId]) -> Bounded<()> {
        let sketch = links.model.encoding.sketch.clone();
        let store = links.model.encoding.store.clone();
        let graph = &sketch.graph;
        let mut stranded = vec![store.none.clone(); self.winnable.len()];
        for suspect in &self.unexamined {
            let vertex = suspect.vertex;
            if let Some(winnable) = &self.winnable[vertex.0]
                && losses.binary_search(&vertex).is_err()
            {
                stranded[vertex.0] = winnable.not()?;
            }
        }
        let logic = sketch.machine.logic();
        keep_stranded(links, &store, logic, losses, &graph.order, &mut stranded)?;

        for &vertex in graph.order.iter().rev() {
            let Some(winnable) = &self.winnable[vertex.0] else {
                continue;
            };
            for id in graph.outgoing(vertex) {
                let target = &stranded[graph[id].to.0];
                let stranding = links.model.preimage(id, target, &mut links.abstraction)?;
                let states = stranding.and(winnable)?;
                let link = graph[id].modifier;
                self.unexamined.remove(&Move { vertex, link });
                if states.satisfiable() {
                    let goal = GoalStates { vertex, states };
                    self.suspects.insert(Move { vertex, link }, goal);
                }
            }
        }
        Ok(())
    }

    /// Whether the game can be won from a state, if that is known.
    pub(crate) fn is_winnable(&self, prover: &Prover, state: &State) -> Option<bool> {
        let winnable = self.winnable[state.vertex.0].as_ref()?;
        Some(prover.model.encoding.contains(winnable, state.row()))
    }
}
