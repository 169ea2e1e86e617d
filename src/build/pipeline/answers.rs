//! Gets from an engine what an author asks most: a route to a place, the range of a number, and
//! whether the game can still be won.

use std::sync::Arc;

use super::{Checker, Question};
use crate::front::Game;
use crate::model::machine::{Interpreter, State};
use crate::model::program::{Expr, Operator, Variable, VertexId, VertexName};
use crate::support::diagnostic::Route;
use crate::support::progress::Progress;
use crate::verify::analysis::{Engine, EngineKind, Event, Extremes, Goal, Need, Replayer};

pub(crate) struct NumberRange {
    pub(crate) lowest: Extreme,
    pub(crate) highest: Extreme,
    /// If this is false, the number may go beyond what was seen.
    pub(crate) is_proved: bool,
}

/// One end of a number's range.
pub(crate) struct Extreme {
    pub(crate) value: i64,
    /// The value as the author writes it.
    pub(crate) spelling: String,
    pub(crate) route: Option<Route>,
}

/// A play that stops at a written vertex, or else one that passes through it.
pub(crate) fn route_to(game: &Game, engine: &dyn Engine, name: &VertexName) -> Option<Route> {
    let goal = game.id(name)?;
    let replayer = Replayer::new(game, engine);
    let replay = replayer.play_to_any(&game.places(name)).or_else(|| {
        let instances: Vec<VertexId> = game.ids().filter(|&id| game.original(id) == goal).collect();
        replayer.play_to_any(&instances)
    })?;
    Some(replay.route)
}

impl Question {
    /// The question must be about a number. Gives `None` if no play was found to its vertexes.
    pub(crate) fn range(&self, engine: &dyn Engine) -> Option<NumberRange> {
        let Self { vertexes, expr, .. } = self;
        let number = expr.reads().find_map(Variable::number)?;
        let extremes = Extremes::find(engine, vertexes, expr);
        let replayer = Replayer::new(&self.checker.game, engine);
        let extreme = |value| {
            let has_value = Expr::Apply(Operator::Equal, vec![expr.clone(), Expr::Constant(value)]);
            let replay = replayer.play_where(vertexes, &has_value);
            Extreme {
                value,
                spelling: number.spell(value),
                route: replay.map(|replay| replay.route),
            }
        };
        Some(NumberRange {
            lowest: extreme(extremes.lowest?),
            highest: extreme(extremes.highest?),
            is_proved: extremes.is_proved,
        })
    }
}

impl Checker {
    /// Gives `None` if the search could not decide. `machine` is that of the checker's game.
    pub(crate) fn can_win_from(
        &self,
        machine: &Interpreter,
        state: &State,
        progress: &Arc<dyn Progress>,
    ) -> Option<bool> {
        let wins = self.inputs.criteria.endings_in(&self.game).wins;
        let need = Need::Route(*wins.first()?);
        let goals: Vec<Goal> = wins
            .iter()
            .map(|&win| Goal::new(win, Event::Arrival))
            .collect();
        let resumed = self.of_version(Arc::new(self.game.resumed_in(machine, state)), &[], &[]);
        let search = resumed.search(EngineKind::Auto, need, progress);
        search.ask(|engine| match engine.route(&goals) {
            Some(_) => Some(true),
            None => engine.cutoff().is_none().then_some(false),
        })
    }
}
