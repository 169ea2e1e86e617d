//! The questions that the backward engine has been asked, and what it knows of each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::model::machine::State;
use crate::model::program::{VertexId, VertexLogic};
use crate::verify::analysis::{Event, Goal};
use crate::verify::backward::{Formula, Observation, PlayId, Sketch};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    /// This play ends in a state in which the event happens.
    Happens(PlayId),
    Never,
    /// No search has been finished or given up yet.
    Open,
    GivenUp,
}

/// Whether the engine must decide all of some goals, or only find a play to one of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    All,
    Any,
}

pub(super) struct Ledger {
    sketch: Arc<Sketch>,
    answers: Vec<BTreeMap<Event, Answer>>,
    /// For each vertex, the events that plays look out for.
    unseen: Vec<Vec<Event>>,
    /// The open goals of the request at hand.
    pending: BTreeSet<Goal>,
    wanted: Wanted,
}

/// When an event happens in a state. This is `None` for an event that depends on later states.
pub(super) fn formula_of(logic: &VertexLogic, event: Event) -> Option<Formula> {
    Some(match event {
        Event::Arrival => Formula::ALWAYS,
        Event::Applies(modifier) => Formula::applies(&logic[modifier]),
        Event::Offered(link) => Formula::offered(logic, link),
        Event::Hidden(link) => {
            let is_not_offered = !Formula::offered(logic, link);
            Formula::All(vec![Formula::applies(&logic[link]), is_not_offered])
        }
        Event::NoLink => Formula::has_no_link(logic),
        Event::Fault(kind) => Formula::fault(logic, kind),
        Event::Trap(_) | Event::Endless => return None,
    })
}

impl Ledger {
    pub(super) fn new(sketch: Arc<Sketch>) -> Self {
        let vertex_count = sketch.machine.logic().ids().len();
        Self {
            sketch,
            answers: vec![BTreeMap::new(); vertex_count],
            unseen: vec![Vec::new(); vertex_count],
            pending: BTreeSet::new(),
            wanted: Wanted::All,
        }
    }

    /// Adds a question unless it is known, and answers it if the sketch can.
    pub(super) fn add(&mut self, Goal { vertex, event }: Goal) {
        if self.answers[vertex.0].contains_key(&event) {
            return;
        }
        let formula = formula_of(&self.sketch.machine.logic()[vertex], event);
        let mut answer = Answer::Open;
        if self
            .sketch
            .rules_out(vertex, formula.as_ref().unwrap_or(&Formula::ALWAYS))
        {
            answer = Answer::Never;
        } else if formula.is_some() {
            self.unseen[vertex.0].push(event);
        }
        self.answers[vertex.0].insert(event, answer);
    }

    /// Begins a request.
    pub(super) fn want(&mut self, goals: &[Goal], wanted: Wanted) {
        self.wanted = wanted;
        self.pending.clear();
        for &goal in goals {
            self.add(goal);
            if self.answer(goal) == Answer::Open {
                self.pending.insert(goal);
            }
        }
        if wanted == Wanted::Any && goals.iter().any(|&goal| self.play_to(goal).is_some()) {
            self.pending.clear();
        }
    }

    pub(super) fn pending(&self) -> &BTreeSet<Goal> {
        &self.pending
    }

    pub(super) fn give_up_pending(&mut self) {
        for Goal { vertex, event } in std::mem::take(&mut self.pending) {
            self.answers[vertex.0].insert(event, Answer::GivenUp);
        }
    }

    pub(super) fn answer(&self, goal: Goal) -> Answer {
        let answer = self.answers[goal.vertex.0].get(&goal.event);
        answer.copied().unwrap_or(Answer::Open)
    }

    pub(super) fn play_to(&self, goal: Goal) -> Option<PlayId> {
        match self.answer(goal) {
            Answer::Happens(play) => Some(play),
            _ => None,
        }
    }

    pub(super) fn is_never_reached(&self, vertex: VertexId) -> bool {
        self.answer(Goal::new(vertex, Event::Arrival)) == Answer::Never
    }

    pub(super) fn record(&mut self, goal: Goal, answer: Answer) {
        self.answers[goal.vertex.0].insert(goal.event, answer);
        self.unseen[goal.vertex.0].retain(|&event| event != goal.event);
        let was_pending = self.pending.remove(&goal);
        if was_pending && self.wanted == Wanted::Any && answer != Answer::Never {
            self.pending.clear();
        }
    }

    /// Records the events that happen for the first time in the last state of a play.
    pub(super) fn observe(&mut self, state: &State, play: PlayId) -> Observation {
        let vertex = state.vertex;
        let code = self.sketch.machine.code(vertex);
        let unseen = &mut self.unseen[vertex.0];
        let seen: Vec<Event> = unseen
            .extract_if(.., |event| event.happens(code, state.row()))
            .collect();
        if seen.is_empty() {
            return Observation::Nothing;
        }
        let had_pending = !self.pending.is_empty();
        for event in seen {
            self.record(Goal::new(vertex, event), Answer::Happens(play));
        }
        if had_pending && self.pending.is_empty() {
            return Observation::Enough;
        }
        Observation::New
    }

    /// The play of each question to which the answer is yes.
    pub(super) fn plays(&self) -> impl Iterator<Item = PlayId> {
        let answers = self.answers.iter().flat_map(BTreeMap::values);
        answers.filter_map(|answer| match answer {
            Answer::Happens(play) => Some(*play),
            _ => None,
        })
    }
}
