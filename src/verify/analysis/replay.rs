//! Plays an engine's route on the whole game, to learn its words and the state that it ends in.

use std::sync::OnceLock;

use super::engine::Witness;
use super::{Engine, Event, Goal};
use crate::front::{Game, link_names};
use crate::model::machine::{Interpreter, Move, State};
use crate::model::program::{Expr, ModifierId, VertexId};
use crate::support::diagnostic::Route;

/// A play from the start of the game, with the states that it passes through.
pub(crate) struct Replay {
    pub(crate) moves: Vec<Move>,
    /// The state before each move, and then the state after the last move.
    pub(crate) states: Vec<State>,
    pub(crate) route: Route,
}

impl Replay {
    /// The state in which the play ends.
    pub(crate) fn end(&self) -> &State {
        &self.states[self.moves.len()]
    }
}

/// Asks an engine for routes, and plays them.
pub(crate) struct Replayer<'a> {
    pub(super) game: &'a Game,
    pub(super) engine: &'a dyn Engine,
    /// The interpreter is made on first use, since most games have no finding and never need it.
    machine: OnceLock<Interpreter>,
}

impl<'a> Replayer<'a> {
    pub(crate) fn new(game: &'a Game, engine: &'a dyn Engine) -> Self {
        Self {
            game,
            engine,
            machine: OnceLock::new(),
        }
    }

    pub(crate) fn machine(&self) -> &Interpreter {
        self.machine.get_or_init(|| self.game.interpreter())
    }

    /// Finds a play to one of these goals.
    pub(crate) fn play_to(&self, goals: &[Goal]) -> Option<Replay> {
        Some(self.replay(self.engine.route(goals)?))
    }

    /// Finds a play to a state of one of these vertexes in which a condition holds.
    pub(crate) fn play_where(&self, vertexes: &[VertexId], condition: &Expr) -> Option<Replay> {
        Some(self.replay(self.engine.route_where(vertexes, condition)?))
    }

    fn replay(&self, witness: Witness) -> Replay {
        let machine = self.machine();
        let mut replay = Replay {
            moves: Vec::new(),
            states: vec![machine.start()],
            route: Route {
                is_shortest: witness.is_shortest,
                ..Route::default()
            },
        };
        let mut draws = witness.draws.into_iter();
        for next_move in witness.moves {
            self.add_link_to_route(&mut replay, next_move.link);
            let mut state = replay.end().clone();
            if self.game.logic(state.vertex).decision.is_some() {
                let mut outcome = 0;
                if machine
                    .gamble(&state)
                    .is_some_and(|gamble| gamble.is_decisive)
                {
                    outcome = draws.next().expect("a route has all of its draws");
                    let route = &mut replay.route;
                    route
                        .luck
                        .entry(route.names.len())
                        .or_default()
                        .push(outcome);
                }
                machine.way_on(&mut state, outcome).ok();
            }
            let next = machine
                .follow(&state, next_move.link)
                .expect("an engine's route can be played");
            replay.states.push(next);
            replay.moves.push(next_move);
        }
        replay
    }

    /// Finds a play that arrives at one of these vertexes.
    pub(crate) fn play_to_any(&self, vertexes: &[VertexId]) -> Option<Replay> {
        self.play_to_event_at_any(vertexes, Event::Arrival)
    }

    /// Finds a play to a state of one of these vertexes in which an event happens.
    pub(super) fn play_to_event_at_any(
        &self,
        vertexes: &[VertexId],
        event: Event,
    ) -> Option<Replay> {
        let goals: Vec<_> = vertexes
            .iter()
            .map(|&vertex| Goal::new(vertex, event))
            .collect();
        self.play_to(&goals)
    }

    /// The route to a state in which an event happens.
    pub(super) fn route_to(&self, vertex: VertexId, event: Event) -> Option<Route> {
        let replay = self.play_to(&[Goal::new(vertex, event)])?;
        Some(replay.route)
    }

    /// The route to a state in which an event happens, and then along one of that state's links.
    pub(super) fn route_through(
        &self,
        vertex: VertexId,
        event: Event,
        link: ModifierId,
    ) -> Option<Route> {
        let mut replay = self.play_to(&[Goal::new(vertex, event)])?;
        self.add_link_to_route(&mut replay, link);
        Some(replay.route)
    }

    /// Adds the words of a link on the play's last page to its route, without following the link.
    /// The link of a transient vertex takes no click, so it adds nothing but luck.
    pub(super) fn add_link_to_route(&self, replay: &mut Replay, link: ModifierId) {
        let state = &replay.states[replay.moves.len()];
        let logic = self.game.logic(state.vertex);
        if logic.is_chance() {
            let outcome = logic.links().position(|(id, ..)| id == link);
            let route = &mut replay.route;
            route
                .luck
                .entry(route.names.len())
                .or_default()
                .extend(outcome);
        }
        if logic.is_transient {
            return;
        }
        let page = self.machine().page_of(state);
        let Some(position) = page
            .links
            .iter()
            .position(|shown| shown.link.modifier == link)
        else {
            return;
        };
        let label = page.label(position).into_owned();
        let name = link_names(&page).swap_remove(position);
        replay.route.labels.push(label);
        replay.route.names.push(name);
    }
}
