//! Answers the questions of findings by looking through the states that exploring has listed.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::endless::endless_states;
use super::events::{VertexEvents, events_in};
use super::graph::{Graph, Node, StateId};
use super::outlook::Outlook;
use super::routes::Routes;
use super::winnability::Winnability;
use crate::front::Endings;
use crate::model::machine::{Move, evaluate};
use crate::model::program::{Expr, ModifierId, VertexId};
use crate::verify::analysis::engine::{Cutoff, Engine, Highest, Questions, Traps, Witness};
use crate::verify::analysis::{Coverage, Event, Explored, Goal};

/// Each part is made when it is first needed. A game with no finding never needs its routes.
pub(crate) struct Explicit<'a> {
    explored: &'a Explored,
    endings: Endings,
    graph: OnceLock<Graph<'a>>,
    routes: OnceLock<Routes>,
    winnability: OnceLock<Winnability>,
    endless: OnceLock<BTreeSet<StateId>>,
}

impl<'a> Explicit<'a> {
    pub(crate) fn new(explored: &'a Explored, endings: Endings) -> Self {
        Self {
            explored,
            endings,
            graph: OnceLock::new(),
            routes: OnceLock::new(),
            winnability: OnceLock::new(),
            endless: OnceLock::new(),
        }
    }

    fn graph(&self) -> &Graph<'a> {
        self.graph.get_or_init(|| Graph::new(self.explored))
    }

    fn winnability(&self) -> &Winnability {
        self.winnability
            .get_or_init(|| Winnability::new(self.graph(), &self.endings))
    }

    fn happens(&self, event: Event, node: &Node<'_>, state: StateId) -> bool {
        match event {
            Event::Trap(link) => {
                let mut is_trap = false;
                self.winnability()
                    .traps_in(self.graph(), node, state, |trap| is_trap |= trap == link);
                is_trap
            }
            Event::Endless => self
                .endless
                .get_or_init(|| endless_states(self.graph()))
                .contains(&state),
            _ => event.happens(node.vertex.code, node.row(state)),
        }
    }

    fn has_endless_state(&self, vertex: VertexId) -> bool {
        let Some(node) = self.graph().node(vertex) else {
            return false;
        };
        node.states()
            .any(|state| self.happens(Event::Endless, node, state))
    }

    fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::new(self.graph()))
    }

    /// The wanted state of a vertex to which the shortest play leads.
    fn nearest(
        &self,
        vertex: VertexId,
        is_wanted: impl Fn(&Node<'_>, StateId) -> bool,
    ) -> Option<StateId> {
        let node = self.graph().node(vertex)?;
        let wanted = node.states().filter(|&state| is_wanted(node, state));
        wanted.min_by_key(|&state| self.routes().rank(state))
    }

    fn route_to_nearest(&self, states: Vec<StateId>) -> Option<Witness> {
        let nearest = states
            .into_iter()
            .min_by_key(|&it| self.routes().rank(it))?;
        Some(Witness {
            draws: Vec::new(),
            moves: self.routes().moves(self.graph(), nearest),
            is_shortest: true,
        })
    }

    fn follow(&self, from: StateId, link: ModifierId) -> Option<StateId> {
        let graph = self.graph();
        let mut next = None;
        graph.steps(graph.node_of(from), from, |successor| {
            if successor.modifier == link {
                next = Some(successor.to);
            }
        });
        next
    }
}

impl Engine for Explicit<'_> {
    fn cutoff(&self) -> Option<Cutoff> {
        None
    }

    fn coverage(&self, questions: Questions<'_>) -> Coverage {
        let space = &self.explored.space;
        let logic = &*space.liveness.logic;
        let levels = space.levels.par_iter().flatten();
        let found: Vec<VertexEvents> = levels
            .flat_map_iter(|level| events_in(logic, level, questions))
            .collect();
        let mut all = vec![Vec::new(); logic.ids().len()];
        for VertexEvents { vertex, events } in found {
            all[vertex.0] = events;
        }
        // An endless loop may run through several levels, so no one level can answer for it.
        for vertex in space.vertexes().filter(|vertex| vertex.is_transient()) {
            if questions(vertex.id).contains(&Event::Endless) && self.has_endless_state(vertex.id) {
                all[vertex.id.0].push(Event::Endless);
            }
        }
        all.into_iter().collect()
    }

    fn traps(&self) -> Traps {
        Traps {
            found: self.winnability().traps.clone(),
            ..Traps::default()
        }
    }

    fn route(&self, goals: &[Goal]) -> Option<Witness> {
        let mut wanted = Vec::new();
        for &Goal { vertex, event } in goals {
            wanted.extend(self.nearest(vertex, |node, state| self.happens(event, node, state)));
        }
        self.route_to_nearest(wanted)
    }

    fn route_where(&self, vertexes: &[VertexId], condition: &Expr) -> Option<Witness> {
        let holds = |node: &Node<'_>, state| {
            let values = node.vertex.code.layout().read(node.row(state));
            evaluate(condition, &values).is_ok_and(|value| value != 0)
        };
        let wanted = vertexes
            .iter()
            .filter_map(|&vertex| self.nearest(vertex, holds));
        self.route_to_nearest(wanted.collect())
    }

    fn winnable_prefix_len(&self, moves: &[Move]) -> usize {
        let mut state = self.graph().start();
        for (count, &Move { link, .. }) in moves.iter().enumerate() {
            match state {
                Some(from) if self.winnability().of(from) == Outlook::Winnable => {
                    state = self.follow(from, link);
                }
                _ => return count,
            }
        }
        moves.len()
    }

    fn highest(&self, vertexes: &[VertexId], expr: &Expr) -> Highest {
        let mut highest = None;
        for reached in vertexes
            .iter()
            .filter_map(|&it| self.explored.space.vertex(it))
        {
            let layout = reached.code.layout();
            for row in reached.states().rows() {
                highest = highest.max(evaluate(expr, &layout.read(row)).ok());
            }
        }
        Highest::proved(highest)
    }
}
