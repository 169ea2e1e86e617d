//! Answers from the list of all states.

mod costs;
mod endless;
mod graph;
mod routes;
mod winnability;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::{Cutoff, Engine, Move, Questions};
use crate::model::machine::evaluate;
use crate::model::program::{Expr, VertexId};
use crate::verify::analysis::{Coverage, Endings, Event, Explored};
pub(crate) use costs::{PageCost, property_costs};
use graph::{Graph, Node, StateId};
use routes::Routes;
use winnability::{Outlook, Winnability};

/// Each of its parts is made when it is first needed. A game with no finding never needs its routes.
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
        let (graph, routes, winnability, endless) = Default::default();
        Self {
            explored,
            endings,
            graph,
            routes,
            winnability,
            endless,
        }
    }

    fn graph(&self) -> &Graph<'a> {
        self.graph.get_or_init(|| Graph::new(self.explored))
    }

    fn winnability(&self) -> &Winnability {
        self.winnability
            .get_or_init(|| Winnability::new(self.graph(), &self.endings))
    }

    fn endless(&self) -> &BTreeSet<StateId> {
        self.endless
            .get_or_init(|| endless::endless_states(self.graph()))
    }

    fn happens(&self, event: Event, node: &Node<'_>, state: StateId) -> bool {
        match event {
            Event::Trap(link) => {
                let mut is_trap = false;
                self.winnability()
                    .traps_in(self.graph(), node, state, |trap| is_trap |= trap == link);
                is_trap
            }
            Event::Endless => self.endless().contains(&state),
            _ => event.happens(node.vertex.code, node.row(state)),
        }
    }
}

impl Engine for Explicit<'_> {
    fn cutoff(&self) -> Option<Cutoff> {
        None
    }

    fn happening(&self, questions: Questions<'_>) -> Coverage {
        let at = |vertex: VertexId| {
            let reached = self.explored.space.vertex(vertex)?;
            let mut open = questions(vertex);
            if open == [Event::Endless] {
                return self
                    .graph()
                    .node(vertex)?
                    .states()
                    .any(|state| self.endless().contains(&state))
                    .then_some(open);
            }
            open.retain(|event| reached.has_fault() || !matches!(event, Event::Fault(_)));
            (!open.is_empty())
                .then(|| Event::witnessed(reached.code, reached.states().rows(), open))
        };
        let all: Vec<_> = self
            .explored
            .game
            .program
            .logic
            .par_ids()
            .map(|id| at(id).unwrap_or_default())
            .collect();
        all.into_iter().collect()
    }

    fn traps(&self) -> Result<BTreeSet<Move>, Cutoff> {
        Ok(self.winnability().traps(self.graph()))
    }

    fn route(&self, goals: &[(VertexId, Event)]) -> Option<(Vec<Move>, bool)> {
        goals
            .iter()
            .find_map(|&(vertex, _)| self.explored.space.vertex(vertex))?;
        let (graph, routes) = (
            self.graph(),
            self.routes.get_or_init(|| Routes::new(self.graph())),
        );
        let nodes = goals
            .iter()
            .filter_map(|&(vertex, event)| Some((graph.node(vertex)?, event)));
        let wanted = nodes.flat_map(|(node, event)| {
            node.states()
                .filter(move |&state| self.happens(event, node, state))
        });
        Some((
            routes.moves(graph, wanted.min_by_key(|&state| routes.rank(state))?),
            true,
        ))
    }

    fn hopeful_moves(&self, moves: &[Move]) -> usize {
        let (graph, mut state) = (self.graph(), self.graph().start());
        let is_hopeful = |&&(_, link): &&Move| {
            let Some(from) = state.filter(|&from| self.winnability().of(from) == Outlook::Winnable)
            else {
                return false;
            };
            graph.steps(graph.node_of(from), from, |step| {
                state = if step.modifier == link {
                    Some(step.to)
                } else {
                    state
                }
            });
            true
        };
        moves.iter().take_while(is_hopeful).count()
    }

    fn values(&self, vertex: VertexId, expr: &Expr) -> BTreeSet<i64> {
        let Some(reached) = self.explored.space.vertex(vertex) else {
            return BTreeSet::new();
        };
        reached
            .states()
            .rows()
            .filter_map(|row| evaluate(expr, &reached.code.layout().read(row)).ok())
            .collect()
    }
}
