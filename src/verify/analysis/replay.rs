//! Plays an engine's route on the whole game, to learn its words and the state that it ends in.

use std::sync::OnceLock;

use super::{Engine, Event, Move};
use crate::front::{Game, link_names};
use crate::model::machine::{CompiledVertex, Interpreter, State};
use crate::model::program::{ModifierId, VertexId};
use crate::support::diagnostic::Route;

/// A play, as far as it went.
pub(crate) struct Replay {
    pub(crate) moves: Vec<Move>,
    /// The state before each move, and then the last one.
    pub(crate) states: Vec<State>,
    pub(crate) route: Route,
}

impl Replay {
    pub(crate) fn end(&self) -> &State {
        &self.states[self.moves.len()]
    }
}

pub(crate) struct Replayer<'a> {
    pub(super) game: &'a Game,
    pub(super) engine: &'a dyn Engine,
    /// Most games have no finding, and never need this.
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

    pub(super) fn code<'s>(&'s self, state: &'s State) -> (&'s CompiledVertex, &'s [u64]) {
        (self.machine().code(state.vertex), state.row())
    }

    /// Finds a play to a state in which one of these events happens.
    pub(crate) fn play_to(&self, goals: &[(VertexId, Event)]) -> Option<Replay> {
        let (moves, is_shortest) = self.engine.route(goals)?;
        let route = Route {
            is_shortest,
            ..Route::default()
        };
        let mut replay = Replay {
            moves: Vec::new(),
            states: vec![self.machine().start()],
            route,
        };
        for (vertex, link) in moves {
            self.name_link(&mut replay, link);
            replay.states.push(
                self.machine()
                    .follow(replay.end(), link)
                    .expect("an engine's route can be played"),
            );
            replay.moves.push((vertex, link));
        }
        Some(replay)
    }

    /// Finds a play that arrives at one of these vertexes.
    pub(crate) fn play_to_any(&self, vertexes: &[VertexId]) -> Option<Replay> {
        self.play_to(&Vec::from_iter(
            vertexes.iter().map(|&vertex| (vertex, Event::Arrival)),
        ))
    }

    /// Adds a link of the last page to the route, without following it. Passing through takes no click.
    pub(super) fn name_link(&self, replay: &mut Replay, link: ModifierId) {
        if self.game.logic(replay.end().vertex).is_transient {
            return;
        }
        let (code, row) = self.code(replay.end());
        let page = code.view(self.game.prose(replay.end().vertex), row);
        let Some(position) = page
            .links
            .iter()
            .position(|shown| shown.link.modifier == link)
        else {
            return;
        };
        let (label, name) = (
            page.label(position).into_owned(),
            link_names(&page).swap_remove(position),
        );
        replay.route.labels.push(label);
        replay.route.names.push(name);
    }

    /// The route to a state in which an event happens, and then along `last_link`.
    pub(super) fn route(
        &self,
        vertex: VertexId,
        event: Event,
        last_link: Option<ModifierId>,
    ) -> Option<Route> {
        let mut replay = self.play_to(&[(vertex, event)])?;
        last_link
            .into_iter()
            .for_each(|link| self.name_link(&mut replay, link));
        Some(replay.route)
    }
}
