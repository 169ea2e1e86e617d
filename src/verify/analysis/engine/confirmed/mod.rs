//! Makes a prover's answers true of a game that has more in it than the prover follows.
//!
//! A prover takes each test of open values to go either way. So what it rules out never happens,
//! but what it finds behind such a test counts only once the machine has played it. Nor can a prover
//! follow a number out of a range that is only a guess, and it then rules nothing out.

mod census;
mod doubts;
mod plays;

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;

use super::problem::Problem;
use super::{Cutoff, Engine, Highest, Obstacle, Questions, Traps, Witness};
use crate::front::{Endings, Game, Quoting, variable_in_words};
use crate::model::machine::{Move, State, evaluate};
use crate::model::program::{Expr, Limit, Operator, VertexId};
use crate::support::progress::{Deadline, Progress};
use crate::verify::analysis::{Coverage, Event, Goal};
use census::Census;
use doubts::{Doubts, is_overflow};
use plays::Plays;

/// Each question gets at most this many routes from the prover to try out.
const MAX_ROUTES_TRIED: usize = 64;

pub(super) struct Confirmed<'a> {
    game: &'a Game,
    endings: &'a Endings,
    deadline: &'a Deadline,
    prover: &'a dyn Engine,
    doubts: Doubts,
    plays: OnceCell<Plays<'a>>,
    census: OnceCell<Option<Census>>,
    spinning: OnceCell<BTreeSet<VertexId>>,
    /// Whether any answer has been weakened.
    has_doubted: Cell<bool>,
}

/// Whether a goal depends on later states, and so does not show in one.
fn needs_prover(goal: &Goal) -> bool {
    matches!(goal.event, Event::Trap(_) | Event::Endless)
}

impl<'a> Confirmed<'a> {
    pub(super) fn is_needed(game: &Game) -> bool {
        game.program.logic.has_decisions() || game.numbers().any(|it| it.limit == Limit::Guessed)
    }

    pub(super) fn new(problem: &'a Problem, prover: &'a dyn Engine) -> Self {
        let Problem {
            game,
            endings,
            deadline,
            ..
        } = problem;
        Self {
            game,
            endings,
            deadline,
            prover,
            doubts: Doubts::find(game, endings, prover),
            plays: OnceCell::new(),
            census: OnceCell::new(),
            spinning: OnceCell::new(),
            has_doubted: Cell::new(false),
        }
    }

    fn plays(&self) -> &Plays<'a> {
        self.plays
            .get_or_init(|| Plays::new(self.game, self.deadline))
    }

    /// All the real states, if there are few.
    fn census(&self) -> Option<&Census> {
        if !self.doubts.overflows.is_empty() {
            return None;
        }
        self.census
            .get_or_init(|| Census::take(&self.plays().machine))
            .as_ref()
    }

    /// Seeks a real play with no help from the prover.
    fn unguided_route(&self, is_goal: &dyn Fn(&State) -> bool) -> Option<Witness> {
        match self.census() {
            Some(census) => census.route(is_goal),
            None => self.plays().at_random(is_goal),
        }
    }

    /// Plays a prover's route with the real values.
    fn realise(&self, witness: Witness, is_goal: &dyn Fn(&State) -> bool) -> Option<Witness> {
        if !self.game.program.logic.has_decisions() {
            return Some(witness);
        }
        self.plays().along(&witness, is_goal)
    }

    /// A prover leaves a loop by either side of an open test, so only real plays can show that such
    /// a loop may have no end.
    fn with_suspect_loops(&self, found: Coverage, questions: Questions<'_>) -> Coverage {
        if !self.game.program.logic.has_decisions() {
            return found;
        }
        let is_cleared = |&vertex: &VertexId| {
            self.game.logic(vertex).is_transient
                && questions(vertex).contains(&Event::Endless)
                && !found.has(vertex, Event::Endless)
        };
        let mut suspects: Vec<VertexId> = self.game.ids().filter(is_cleared).collect();
        suspects.retain(|vertex| {
            self.spinning
                .get_or_init(|| self.plays().spinning())
                .contains(vertex)
        });
        if suspects.is_empty() {
            return found;
        }
        self.has_doubted.set(true);
        let mut undecided = found.undecided().to_vec();
        undecided.extend(suspects.into_iter().map(|it| Goal::new(it, Event::Endless)));
        found.with_undecided(undecided)
    }

    /// Exactly those of some goals that real plays come to, if that can be known.
    fn settle(&self, goals: &[Goal]) -> Option<Vec<Goal>> {
        if goals.is_empty() {
            return Some(Vec::new());
        }
        if goals.iter().any(needs_prover) {
            return None;
        }
        Some(self.plays().seen_in(self.census()?.states(), goals))
    }

    /// Those of some goals that a real play is found for.
    fn confirm(&self, goals: &[Goal]) -> Vec<Goal> {
        let mut confirmed = self.plays().seen_at_random(goals);
        // To see text is no finding, so only the other goals are worth a search.
        let is_worth_route = |goal: &&Goal| {
            let is_text = matches!(goal.event, Event::Arrival | Event::Applies(_))
                && goals.len() > MAX_ROUTES_TRIED;
            (!is_text || !self.game.logic(goal.vertex).has_links())
                && confirmed.binary_search(goal).is_err()
        };
        let left: Vec<Goal> = goals
            .iter()
            .filter(is_worth_route)
            .copied()
            .take(MAX_ROUTES_TRIED)
            .collect();
        for goal in left {
            if !self.deadline.is_cancelled() && self.route(&[goal]).is_some() {
                confirmed.push(goal);
            }
        }
        confirmed.sort_unstable();
        confirmed
    }

    fn links_of(&self, vertex: VertexId) -> impl Iterator<Item = Move> {
        self.game
            .logic(vertex)
            .links()
            .map(move |(link, ..)| Move { vertex, link })
    }
}

impl Engine for Confirmed<'_> {
    fn cutoff(&self) -> Option<Cutoff> {
        if let Some(cutoff) = self.prover.cutoff() {
            return Some(cutoff);
        }
        if !self.doubts.overflows.is_empty() {
            let names = self.doubts.overflows.iter();
            return Some(Cutoff {
                obstacle: Obstacle::Counter,
                blame: names
                    .map(|name| variable_in_words(name, Quoting::Plain))
                    .collect(),
                ..Cutoff::default()
            });
        }
        self.has_doubted.get().then(|| Cutoff {
            obstacle: Obstacle::OpenValues,
            open_tests: self.doubts.tests.clone(),
            ..Cutoff::default()
        })
    }

    fn coverage(&self, questions: Questions<'_>) -> Coverage {
        let found = self.with_suspect_loops(self.prover.coverage(questions), questions);
        if self.doubts.tests.is_empty() && self.doubts.overflows.is_empty() {
            return found;
        }
        let mut seen = vec![Vec::new(); self.game.ids().len()];
        let mut undecided = found.undecided().to_vec();
        let mut doubted = Vec::new();
        for vertex in self.game.ids() {
            for event in questions(vertex) {
                let goal = Goal::new(vertex, event);
                if !found.has(vertex, event) || is_overflow(self.game, goal) {
                    undecided.extend(Some(goal).filter(|_| !self.doubts.overflows.is_empty()));
                } else if self.doubts.is_behind_test(vertex) {
                    doubted.push(goal);
                } else {
                    seen[vertex.0].push(event);
                }
            }
        }
        let settled = self.settle(&doubted);
        let is_settled = settled.is_some();
        let confirmed = settled.unwrap_or_else(|| self.confirm(&doubted));
        for goal in doubted {
            if confirmed.binary_search(&goal).is_ok() {
                seen[goal.vertex.0].push(goal.event);
            } else if !is_settled {
                self.has_doubted.set(true);
                undecided.push(goal);
            }
        }
        Coverage::from_iter(seen).with_undecided(undecided)
    }

    /// A player who meets an open test only so often can win whichever way it goes, if the prover
    /// finds no trap. But a test in a loop may keep the player there for ever.
    fn traps(&self) -> Traps {
        let mut traps = self.prover.traps();
        let has_doubt = !traps.found.is_empty() || !self.doubts.tests_in_loops.is_empty();
        if has_doubt
            && !self.doubts.tests.is_empty()
            && self
                .census()
                .is_some_and(|it| !it.has_vain_loop(&self.endings.wins))
        {
            return Traps::default();
        }
        for (index, trap) in std::mem::take(&mut traps.found).into_iter().enumerate() {
            let goal = Goal::new(trap.vertex, Event::Trap(trap.link));
            let is_real = !self.doubts.is_behind_test(trap.vertex)
                || (index < MAX_ROUTES_TRIED && self.route(&[goal]).is_some());
            if is_real && self.doubts.overflows.is_empty() {
                traps.found.insert(trap);
            } else {
                self.has_doubted.set(true);
                traps.undecided.insert(trap);
            }
        }
        for &test in &self.doubts.tests_in_loops {
            self.has_doubted.set(true);
            traps.undecided.extend(self.links_of(test));
        }
        traps
    }

    fn route(&self, goals: &[Goal]) -> Option<Witness> {
        let witness = self.prover.route(goals)?;
        // Only the prover can tell these events, so the play must end where the prover's does.
        let needs_prover = goals.iter().any(needs_prover);
        let is_goal = |state: &State| {
            let code = self.plays().machine.code(state.vertex);
            let mut own = goals.iter().filter(|goal| goal.vertex == state.vertex);
            own.any(|goal| match goal.event {
                Event::Trap(link) => self.plays().may_take(state, link),
                event => needs_prover || event.happens(code, state.row()),
            })
        };
        let real = self.realise(witness, &is_goal);
        if needs_prover {
            return real;
        }
        real.or_else(|| self.unguided_route(&is_goal))
    }

    fn route_where(&self, vertexes: &[VertexId], condition: &Expr) -> Option<Witness> {
        let witness = self.prover.route_where(vertexes, condition)?;
        let is_goal = |state: &State| {
            self.plays().machine.holds(condition, state) && vertexes.contains(&state.vertex)
        };
        self.realise(witness, &is_goal)
            .or_else(|| self.unguided_route(&is_goal))
    }

    fn winnable_prefix_len(&self, moves: &[Move]) -> usize {
        if !self.doubts.tests.is_empty() {
            return 0;
        }
        self.prover.winnable_prefix_len(moves)
    }

    fn highest(&self, vertexes: &[VertexId], expr: &Expr) -> Highest {
        let mut highest = self.prover.highest(vertexes, expr);
        highest.is_proved &= self.doubts.overflows.is_empty();
        let Some(value) = highest
            .value
            .filter(|_| self.game.program.logic.has_decisions())
        else {
            return highest;
        };
        // The least that a condition can be needs no play to show it.
        let is_least = expr.range().is_some_and(|range| *range.start() == value);
        let is_reached = Expr::Apply(Operator::Equal, vec![expr.clone(), Expr::Constant(value)]);
        if is_least || self.route_where(vertexes, &is_reached).is_some() {
            return highest;
        }
        if let Some(census) = self.census() {
            let machine = &self.plays().machine;
            let states = census
                .states()
                .filter(|state| vertexes.contains(&state.vertex));
            let values = states.filter_map(|state| evaluate(expr, &machine.values(state)).ok());
            return Highest::proved(values.max());
        }
        self.has_doubted.set(true);
        Highest::default()
    }
}
