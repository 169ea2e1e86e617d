//! Puts the questions of findings to a [`Session`], and shortens the plays that it finds.

use std::cell::{LazyCell, OnceCell, RefCell};

use super::diligence::Diligence;
use super::ledger::{Answer, Wanted};
use super::session::Session;
use crate::model::machine::{Move, State};
use crate::model::program::{Expr, ModifierId, VertexId};
use crate::verify::analysis::engine::shorten::Shortener;
use crate::verify::analysis::engine::{
    Cutoff, Engine, Highest, Obstacle, Problem, Questions, Traps, Witness,
};
use crate::verify::analysis::possible::{possible_events, possible_faults};
use crate::verify::analysis::{Coverage, Goal};
use crate::verify::backward::KeptRoutes;

type NewSession = Box<dyn FnOnce() -> RefCell<Session>>;

pub(crate) struct Backward {
    /// A command that only wants counts never asks a question, and so needs no session.
    session: LazyCell<RefCell<Session>, NewSession>,
    diligence: Diligence,
    shortener: OnceCell<Shortener>,
}

impl Backward {
    pub(crate) fn new(problem: &Problem, diligence: Diligence) -> Self {
        Self::with_session(problem.clone(), diligence, None)
    }

    /// An engine that takes over from the forward engines, which an obstacle has stopped.
    pub(crate) fn after(problem: &Problem, diligence: Diligence, obstacle: Obstacle) -> Self {
        Self::with_session(problem.clone(), diligence, Some(obstacle))
    }

    fn with_session(problem: Problem, diligence: Diligence, obstacle: Option<Obstacle>) -> Self {
        let new_session = move || RefCell::new(Session::new(problem, obstacle));
        Self {
            session: LazyCell::new(Box::new(new_session)),
            diligence,
            shortener: OnceCell::new(),
        }
    }

    /// A story's play has few detours, and is not worth long work. A world's is mostly detours.
    fn shortener(&self, session: &Session) -> &Shortener {
        let machine = &session.sketch.machine;
        self.shortener.get_or_init(|| {
            if session.problem.game.has_items() {
                Shortener::new(machine)
            } else {
                Shortener::quick(machine)
            }
        })
    }

    pub(crate) fn routes_to_keep(&self) -> KeptRoutes {
        let session = self.session.borrow();
        session.plays.routes_to_keep(session.ledger.plays())
    }

    pub(crate) fn describe(&self, obstacle: Obstacle) -> Cutoff {
        Cutoff::new(obstacle, &self.session.borrow().sketch)
    }

    /// Asks ahead what a check will ask, and tells whether all of that has been decided.
    pub(crate) fn decides_all_findings(&self) -> bool {
        let problem = self.session.borrow().problem.clone();
        let coverage = self.coverage(&|vertex| {
            let logic = problem.game.logic(vertex);
            [possible_events(logic), possible_faults(logic)].concat()
        });
        if !coverage.undecided().is_empty() {
            return false;
        }
        let is_winnable = problem
            .endings
            .wins
            .iter()
            .any(|&win| coverage.reaches(win));
        !is_winnable || self.traps().undecided.is_empty()
    }
}

impl Engine for Backward {
    fn cutoff(&self) -> Option<Cutoff> {
        let obstacle = self.session.borrow().obstacle?;
        Some(self.describe(obstacle))
    }

    fn coverage(&self, questions: Questions<'_>) -> Coverage {
        let mut session = self.session.borrow_mut();
        let vertexes = session.problem.game.ids();
        let mut happening = vec![Vec::new(); vertexes.len()];
        let mut goals = Vec::new();
        for vertex in vertexes {
            goals.extend(
                questions(vertex)
                    .into_iter()
                    .map(|it| Goal::new(vertex, it)),
            );
        }
        session.settle(&goals, Wanted::All, self.diligence.findings);

        let mut undecided = Vec::new();
        for goal in goals {
            match session.ledger.answer(goal) {
                Answer::Happens(_) => happening[goal.vertex.0].push(goal.event),
                Answer::Never => {}
                _ if session.ledger.is_never_reached(goal.vertex) => {}
                Answer::Open | Answer::GivenUp => undecided.push(goal),
            }
        }
        Coverage::from_iter(happening).with_undecided(undecided)
    }

    fn traps(&self) -> Traps {
        self.session.borrow_mut().traps(self.diligence.findings)
    }

    fn route(&self, goals: &[Goal]) -> Option<Witness> {
        let mut session = self.session.borrow_mut();
        session.settle(goals, Wanted::Any, self.diligence.requests);
        let plays = goals
            .iter()
            .filter_map(|&goal| session.ledger.play_to(goal));
        let links = plays
            .map(|play| session.plays.links(play))
            .min_by_key(Vec::len)?;
        let vertexes: Vec<VertexId> = goals.iter().map(|goal| goal.vertex).collect();
        let is_goal = |state: &State| goals.iter().any(|&goal| session.is_at_goal(goal, state));
        Some(
            self.shortener(&session)
                .shorten(&links, &vertexes, &is_goal),
        )
    }

    fn route_where(&self, vertexes: &[VertexId], condition: &Expr) -> Option<Witness> {
        let mut session = self.session.borrow_mut();
        let play = match session.play_where(vertexes, condition, self.diligence.requests) {
            Ok(play) => play?,
            Err(halt) => {
                session.note_failure(Some(halt));
                return None;
            }
        };
        let machine = &session.sketch.machine;
        let is_goal =
            |state: &State| vertexes.contains(&state.vertex) && machine.holds(condition, state);
        Some(
            self.shortener(&session)
                .shorten(&session.plays.links(play), vertexes, &is_goal),
        )
    }

    fn winnable_prefix_len(&self, moves: &[Move]) -> usize {
        let mut session = self.session.borrow_mut();
        let machine = session.sketch.machine.clone();
        let links: Vec<ModifierId> = moves.iter().map(|made| made.link).collect();
        let states = machine.states_along(machine.start(), &links);
        let are_winnable = session.are_winnable(&states[..moves.len()]);
        let are_winnable = are_winnable.into_iter().flatten();
        are_winnable.take_while(|&is_winnable| is_winnable).count()
    }

    fn highest(&self, vertexes: &[VertexId], expr: &Expr) -> Highest {
        let mut session = self.session.borrow_mut();
        session.highest(vertexes, expr, self.diligence.requests)
    }
}
