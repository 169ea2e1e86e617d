//! All that the backward engine has learnt about one game, and the order in which it tries its
//! methods on a question: kept routes, new plays, and then ever longer searches.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::diligence::Persistence;
use super::ledger::{Ledger, Wanted};
use super::round::Round;
use crate::model::machine::State;
use crate::support::progress::{Progress, Stage};
use crate::verify::analysis::engine::{Obstacle, Problem};
use crate::verify::analysis::possible::{possible_events, possible_faults};
use crate::verify::analysis::{Event, Goal};
use crate::verify::backward::{GoalStates, Plays, Prover, Sketch, Winnability};
use crate::verify::diagrams::{Bounded, Budget, Halt};

/// Plays stop once this many moves, and so many more for each link, have shown nothing new.
const BASE_PATIENCE: u64 = 1000;
const PATIENCE_PER_LINK: u64 = 10;
/// Plays find things far faster than a hard search does, so they get more moves before each round.
const PATIENCE_GROWTH: u64 = 8;
/// One request may use this share of the remaining time.
const SHARE_PER_REQUEST: f64 = 0.8;

pub(super) struct Session {
    pub(super) problem: Problem,
    pub(super) sketch: Arc<Sketch>,
    pub(super) plays: Plays,
    pub(super) ledger: Ledger,
    /// This is made when the first search needs it.
    pub(super) prover: Option<Bounded<Prover>>,
    pub(super) winnability: Option<Winnability>,
    /// The states of each trap and endless loop that is in question.
    pub(super) derived: BTreeMap<Goal, GoalStates>,
    /// Whether the first plays have run until they found nothing new.
    has_played: bool,
    /// What stopped the forward engines, if this one has taken over from them.
    forward_obstacle: Option<Obstacle>,
    /// Why the latest question was given up.
    pub(super) obstacle: Option<Obstacle>,
}

impl Session {
    pub(super) fn new(problem: Problem, forward_obstacle: Option<Obstacle>) -> Self {
        let machine = problem.machine();
        let sketch = Arc::new(Sketch::new(machine.clone()));
        // Plays look out for all that a check may ask, so that they are made only once.
        let mut ledger = Ledger::new(sketch.clone());
        for vertex in problem.game.ids() {
            let logic = problem.game.logic(vertex);
            for event in [possible_events(logic), possible_faults(logic)].concat() {
                ledger.add(Goal::new(vertex, event));
            }
        }
        let mut plays = Plays::new(machine);
        plays.replay(&problem.kept_routes, &mut |state, play| {
            ledger.observe(state, play)
        });
        Self {
            has_played: !problem.kept_routes.is_empty(),
            problem,
            sketch,
            plays,
            ledger,
            prover: None,
            winnability: None,
            derived: BTreeMap::new(),
            forward_obstacle,
            obstacle: None,
        }
    }

    /// Decides the goals as far as it can. The ledger then has no open answer for them, unless a
    /// play to any one was wanted and has been found.
    pub(super) fn settle(&mut self, goals: &[Goal], wanted: Wanted, persistence: Persistence) {
        self.ledger.want(goals, wanted);
        if self.ledger.pending().is_empty() {
            return;
        }
        let deadline = self.problem.deadline.clone();
        deadline.begin(Stage::Proving, None);
        self.play_once();
        let halt = deadline.with_share(SHARE_PER_REQUEST, || self.search_in_rounds(persistence));
        if !self.ledger.pending().is_empty() {
            self.ledger.give_up_pending();
            self.note_failure(halt);
        }
    }

    /// `halt` is `None` if no search was tried.
    pub(super) fn note_failure(&mut self, halt: Option<Halt>) {
        let obstacle = self.forward_obstacle.or(halt.map(Obstacle::from));
        self.obstacle = Some(obstacle.unwrap_or(Obstacle::Haste));
    }

    fn first_patience(&self) -> u64 {
        BASE_PATIENCE + PATIENCE_PER_LINK * self.sketch.link_count() as u64
    }

    pub(super) fn play_once(&mut self) {
        if self.has_played {
            return;
        }
        let had_pending = !self.ledger.pending().is_empty();
        self.play(self.first_patience());
        // Plays stop early once they have answered the request at hand.
        self.has_played = !had_pending || !self.ledger.pending().is_empty();
        if self.has_played && self.forward_obstacle.is_some() {
            self.search_for_a_win();
        }
    }

    fn play(&mut self, patience: u64) {
        let mut observer = |state: &State, play| self.ledger.observe(state, play);
        self.plays
            .play(patience, &*self.problem.deadline, &mut observer);
    }

    fn search_for_a_win(&mut self) {
        let wins = &self.problem.endings.wins;
        let is_reached = |&win: &_| {
            self.ledger
                .play_to(Goal::new(win, Event::Arrival))
                .is_some()
        };
        if wins.is_empty() || wins.iter().any(is_reached) {
            return;
        }
        let mut observer = |state: &State, play| self.ledger.observe(state, play);
        self.plays
            .search_for_a_win(wins, &*self.problem.deadline, &mut observer);
    }

    /// Gives what stopped the last search that failed.
    fn search_in_rounds(&mut self, persistence: Persistence) -> Option<Halt> {
        let mut halt = None;
        let mut patience = self.first_patience();
        for effort in persistence.efforts(self.sketch.link_count()) {
            if halt.is_some() && persistence == Persistence::Thorough {
                patience *= PATIENCE_GROWTH;
                self.play(patience);
            }
            if self.ledger.pending().is_empty() {
                break;
            }
            halt = self.run_round(effort, persistence.max_failures()).err();
        }
        halt
    }

    fn run_round(&mut self, effort: u64, max_failures: usize) -> Bounded<()> {
        let derivation = self.derive_endless_states(effort);
        let prover = prover_in(&mut self.prover, &self.problem, &self.sketch)?;
        let deadline = &*self.problem.deadline;
        let halts = prover.enter(|prover| {
            let mut round = Round {
                sketch: &self.sketch,
                prover,
                plays: &mut self.plays,
                ledger: &mut self.ledger,
                derived: &self.derived,
                deadline,
                effort,
                halts: Vec::new(),
            };
            round.run(max_failures);
            round.halts
        });
        match halts.last() {
            Some(&halt) => Err(halt),
            None => derivation,
        }
    }

    /// Works out the endless states of each transient cycle that is in question.
    fn derive_endless_states(&mut self, effort: u64) -> Bounded<()> {
        let pending = self.ledger.pending();
        if !pending.iter().any(|goal| goal.event == Event::Endless) {
            return Ok(());
        }
        let mut cycles = self.sketch.machine.logic().transient_cycles();
        cycles.retain(|cycle| {
            let mut goals = cycle
                .iter()
                .map(|&vertex| Goal::new(vertex, Event::Endless));
            goals.any(|goal| pending.contains(&goal) && !self.derived.contains_key(&goal))
        });

        let liveness = &*self.problem.liveness;
        let prover = prover_in(&mut self.prover, &self.problem, &self.sketch)?;
        let mut outcome = Ok(());
        for cycle in cycles {
            let derive = |prover: &mut Prover| prover.endless_states(liveness, &cycle);
            match prover.enter(|prover| prover.with_effort(effort, derive)) {
                Ok(sets) => {
                    let goal_of = |states: &GoalStates| Goal::new(states.vertex, Event::Endless);
                    self.derived
                        .extend(sets.into_iter().map(|it| (goal_of(&it), it)));
                }
                Err(halt) => outcome = Err(halt),
            }
        }
        outcome
    }

    /// Whether the event of a goal happens in a state.
    pub(super) fn is_at_goal(&self, goal: Goal, state: &State) -> bool {
        if goal.vertex != state.vertex {
            return false;
        }
        if let Some(states) = self.derived.get(&goal)
            && let Some(Ok(prover)) = &self.prover
        {
            return prover.contains(states, state);
        }
        let code = self.sketch.machine.code(goal.vertex);
        goal.event.happens(code, state.row())
    }
}

/// Gives the prover, and makes it first if `slot` is empty.
pub(super) fn prover_in<'a>(
    slot: &'a mut Option<Bounded<Prover>>,
    problem: &Problem,
    sketch: &Arc<Sketch>,
) -> Bounded<&'a mut Prover> {
    let make = || {
        let budget = Budget {
            bytes: problem.max_bytes,
            effort: u64::MAX,
            progress: problem.deadline.clone(),
        };
        Prover::new(sketch.clone(), budget)
    };
    slot.get_or_insert_with(make).as_mut().map_err(|halt| *halt)
}
