//! Plays a game with its open values, along a prover's route or at random.

use std::collections::{BTreeMap, BTreeSet};

use crate::front::Game;
use crate::model::machine::{Interpreter, Move, State};
use crate::model::program::{ModifierId, VertexId};
use crate::support::progress::{Deadline, Progress};
use crate::verify::analysis::Goal;
use crate::verify::analysis::engine::Witness;

/// A route does not say how the open draws fall, so it is tried with this many sets of them.
const DRAWS_TRIED: u64 = 50;
/// The most steps that a play may take beyond those of the route that it follows.
const MAX_EXTRA_STEPS: usize = 200_000;
/// The number of steps in all the random plays, and the most in one.
const RANDOM_STEPS: usize = 500_000;
const MAX_STEPS_OF_PLAY: usize = 20_000;
/// A play that breaks off after this many steps without a page may never have come to one.
const SUSPECT_STEPS: usize = 5_000;

pub(super) struct Plays<'a> {
    game: &'a Game,
    deadline: &'a Deadline,
    pub(super) machine: Interpreter,
}

/// A play under way.
struct Play<'m> {
    machine: &'m Interpreter,
    state: State,
    moves: Vec<Move>,
    draws: Vec<usize>,
    random: fastrand::Rng,
}

impl<'m> Play<'m> {
    fn new(machine: &'m Interpreter, seed: u64) -> Self {
        Self {
            machine,
            state: machine.start(),
            moves: Vec::new(),
            draws: Vec::new(),
            random: fastrand::Rng::with_seed(seed),
        }
    }

    fn below(&mut self, count: usize) -> usize {
        self.random.u64(..count.max(1) as u64) as usize
    }

    /// Takes the wanted link if the state shows it and the player or luck has a say, and otherwise
    /// any. Luck that changes only what is told takes its first outcome, as it does on a route.
    fn step(&mut self, wanted: Option<ModifierId>) -> Option<ModifierId> {
        let machine = self.machine;
        let vertex = self.state.vertex;
        let link = if machine.logic()[vertex].decision.is_some() {
            let mut outcome = 0;
            if let Some(gamble) = machine.gamble(&self.state).filter(|it| it.is_decisive) {
                outcome = self.below(gamble.outcome_count);
                self.draws.push(outcome);
            }
            machine.way_on(&mut self.state, outcome).ok()?
        } else {
            let links = machine.code(vertex).links(self.state.row());
            let position = links.iter().position(|link| Some(link.modifier) == wanted);
            *links.get(position.unwrap_or_else(|| self.below(links.len())))?
        };
        self.state = machine.step(&self.state, link).ok()?;
        self.moves.push(Move {
            vertex,
            link: link.modifier,
        });
        Some(link.modifier)
    }

    fn into_witness(self, is_shortest: bool) -> Witness {
        Witness {
            moves: self.moves,
            draws: self.draws,
            is_shortest,
        }
    }
}

impl<'a> Plays<'a> {
    pub(super) fn new(game: &'a Game, deadline: &'a Deadline) -> Self {
        Self {
            game,
            deadline,
            machine: game.interpreter(),
        }
    }

    /// A real play that makes the same choices as a prover's route, and ends in a goal.
    pub(super) fn along(
        &self,
        route: &Witness,
        is_goal: &dyn Fn(&State) -> bool,
    ) -> Option<Witness> {
        for seed in 0..DRAWS_TRIED {
            let mut play = Play::new(&self.machine, seed);
            if self.follow(&route.moves, &mut play, is_goal).is_some() {
                return Some(play.into_witness(route.is_shortest));
            }
            if play.draws.is_empty() || self.deadline.is_cancelled() {
                break;
            }
        }
        None
    }

    /// Between two moves that matter, the real play may take another way than the route does.
    fn follow(
        &self,
        route: &[Move],
        play: &mut Play<'_>,
        is_goal: &dyn Fn(&State) -> bool,
    ) -> Option<()> {
        let matters = |vertex: VertexId| {
            let logic = self.game.logic(vertex);
            !logic.is_transient || logic.has_decisive_test()
        };
        let mut rest = route;
        for _ in 0..route.len() + MAX_EXTRA_STEPS {
            let vertex = play.state.vertex;
            let next_that_matters = rest.iter().position(|step| matters(step.vertex));
            let within_reach = next_that_matters.map_or(rest.len(), |position| position + 1);
            let position = rest[..within_reach]
                .iter()
                .position(|step| step.vertex == vertex);
            if next_that_matters.is_none() && position.is_none() && is_goal(&play.state) {
                return Some(());
            }
            let wanted = position.map(|position| rest[position].link);
            let taken = play.step(wanted)?;
            if matters(vertex) && Some(taken) != wanted {
                return None;
            }
            rest = &rest[position.map_or(0, |position| position + 1)..];
        }
        None
    }

    /// Plays at random until `is_done` accepts a state. Tells whether it has.
    fn play_on(play: &mut Play<'_>, is_done: &mut impl FnMut(&State) -> bool) -> bool {
        while !is_done(&play.state) {
            if play.moves.len() == MAX_STEPS_OF_PLAY || play.step(None).is_none() {
                return false;
            }
        }
        true
    }

    /// Shows `is_done` each state of the same random plays every time, until it says so. `ended`
    /// sees each play that has not got that far.
    fn wander(
        &self,
        mut is_done: impl FnMut(&State) -> bool,
        mut ended: impl FnMut(&Play<'_>),
    ) -> Option<Play<'_>> {
        let mut steps = 0;
        let mut seed = 0;
        while steps < RANDOM_STEPS && !self.deadline.is_cancelled() {
            let mut play = Play::new(&self.machine, seed);
            if Self::play_on(&mut play, &mut is_done) {
                return Some(play);
            }
            ended(&play);
            steps += play.moves.len() + 1;
            seed += 1;
        }
        None
    }

    /// The vertexes among which some random play has gone round without coming to a page.
    pub(super) fn spinning(&self) -> BTreeSet<VertexId> {
        let mut spinning = BTreeSet::new();
        let is_transient = |step: &Move| self.game.logic(step.vertex).is_transient;
        let note = |play: &Play<'_>| {
            if let Some(last) = play.moves.last_chunk::<SUSPECT_STEPS>()
                && last.iter().all(is_transient)
                && self.game.logic(play.state.vertex).is_transient
            {
                spinning.extend(last.iter().map(|step| step.vertex));
            }
        };
        self.wander(|_| false, note);
        spinning
    }

    /// Whether a real play leaves a state by this link, if an open test decides that.
    pub(super) fn may_take(&self, state: &State, link: ModifierId) -> bool {
        if !self.game.logic(state.vertex).has_open_test() {
            return true;
        }
        let taken = self.machine.way_on(&mut state.clone(), 0);
        taken.is_ok_and(|it| it.modifier == link)
    }

    pub(super) fn at_random(&self, is_goal: &dyn Fn(&State) -> bool) -> Option<Witness> {
        Some(self.wander(is_goal, |_| {})?.into_witness(false))
    }

    /// Those of some goals that the random plays come to, in order.
    pub(super) fn seen_at_random(&self, goals: &[Goal]) -> Vec<Goal> {
        let mut checklist = Checklist::new(&self.machine, goals);
        let is_done = |state: &State| {
            checklist.tick(state);
            checklist.seen.len() == goals.len()
        };
        self.wander(is_done, |_| {});
        checklist.into_seen()
    }

    /// Those of some goals that are met in some of these states, in order.
    pub(super) fn seen_in<'s>(
        &self,
        states: impl Iterator<Item = &'s State>,
        goals: &[Goal],
    ) -> Vec<Goal> {
        let mut checklist = Checklist::new(&self.machine, goals);
        for state in states {
            checklist.tick(state);
        }
        checklist.into_seen()
    }
}

/// Some goals, which are ticked off as states are met.
struct Checklist<'m> {
    machine: &'m Interpreter,
    pending: BTreeMap<VertexId, Vec<Goal>>,
    seen: Vec<Goal>,
}

impl<'m> Checklist<'m> {
    fn new(machine: &'m Interpreter, goals: &[Goal]) -> Self {
        let mut pending = BTreeMap::<VertexId, Vec<Goal>>::new();
        for &goal in goals {
            pending.entry(goal.vertex).or_default().push(goal);
        }
        Self {
            machine,
            pending,
            seen: Vec::new(),
        }
    }

    fn tick(&mut self, state: &State) {
        if let Some(own) = self.pending.get_mut(&state.vertex) {
            let code = self.machine.code(state.vertex);
            self.seen
                .extend(own.extract_if(.., |goal| goal.event.happens(code, state.row())));
        }
    }

    fn into_seen(mut self) -> Vec<Goal> {
        self.seen.sort_unstable();
        self.seen
    }
}
