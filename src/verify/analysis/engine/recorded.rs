//! Keeps an engine's answers, so that a later check of the same logic need not search.
//!
//! Findings are worded afresh each time, from the answers and the present text. Questions and
//! answers are recorded with the ids that modifiers have in an [`Outline`], which a new sentence
//! does not change.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Cutoff, Engine, Highest, Outline, Questions, Traps, Witness};
use crate::model::machine::Move;
use crate::model::program::{Expr, VertexId};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::{Coverage, Event, Goal};

/// Serialized answers, each under the digest of its question.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Answers(BTreeMap<Digest, ByteBuf>);

impl Answers {
    fn get<T: DeserializeOwned>(&self, question: Digest) -> Option<T> {
        let bytes = self.0.get(&question)?;
        postcard::from_bytes(bytes).ok()
    }

    fn insert(&mut self, question: Digest, answer: &impl Serialize) -> postcard::Result<()> {
        let bytes = postcard::to_stdvec(answer)?;
        self.0.insert(question, bytes.into());
        Ok(())
    }
}

/// An engine that answers from a record, and passes on to a real engine the questions that the
/// record lacks.
pub(crate) struct Recorded<'a> {
    outline: &'a Outline<'a>,
    engine: Option<&'a dyn Engine>,
    answers: RefCell<Answers>,
    /// Whether some question went unanswered, and was given an empty answer instead.
    has_gap: Cell<bool>,
}

impl<'a> Recorded<'a> {
    pub(crate) fn new(
        outline: &'a Outline<'a>,
        answers: Answers,
        engine: Option<&'a dyn Engine>,
    ) -> Self {
        Self {
            outline,
            engine,
            answers: RefCell::new(answers),
            has_gap: Cell::new(false),
        }
    }

    /// Gives the record, or `None` if a question went unanswered. The caller must then discard all
    /// that it built on the answers.
    pub(crate) fn finish(self) -> Option<Answers> {
        if self.has_gap.get() {
            return None;
        }
        Some(self.answers.into_inner())
    }

    /// Gives the recorded answer to a question, or else asks the engine and records its answer.
    fn answer<T: Serialize + DeserializeOwned>(
        &self,
        question: &impl Serialize,
        ask: impl FnOnce(&dyn Engine) -> T,
    ) -> Option<T> {
        let question = Digest::of_stored(question);
        if let Some(answer) = self.answers.borrow().get(question) {
            return Some(answer);
        }
        if let Some(engine) = self.engine {
            let answer = ask(engine);
            if self.answers.borrow_mut().insert(question, &answer).is_ok() {
                return Some(answer);
            }
        }
        self.has_gap.set(true);
        None
    }

    fn encode_goals(&self, goals: &[Goal]) -> Vec<Goal> {
        let encode = |goal: &Goal| {
            Goal::new(
                goal.vertex,
                self.outline.encode_event(goal.vertex, goal.event),
            )
        };
        goals.iter().map(encode).collect()
    }

    fn answer_with_route(
        &self,
        question: &impl Serialize,
        ask: impl FnOnce(&dyn Engine) -> Option<Witness>,
    ) -> Option<Witness> {
        let answer = self.answer(question, |engine| {
            let mut witness = ask(engine)?;
            witness.moves = self.outline.encode_moves(&witness.moves);
            Some(witness)
        });
        let mut witness = answer.flatten()?;
        witness.moves = self.outline.decode_moves(witness.moves);
        Some(witness)
    }
}

impl Engine for Recorded<'_> {
    fn cutoff(&self) -> Option<Cutoff> {
        // An engine's answer changes as it gives questions up, and the latest one counts.
        if self.engine.is_some() {
            self.answers
                .borrow_mut()
                .0
                .remove(&Digest::of_stored(&"cutoff"));
        }
        self.answer(&"cutoff", |engine| engine.cutoff()).flatten()
    }

    fn coverage(&self, questions: Questions<'_>) -> Coverage {
        let outline = self.outline;
        let game = outline.game;
        let mut events_by_vertex: Vec<Vec<Event>> = game.ids().map(questions).collect();
        let question: Coverage = game
            .ids()
            .map(|vertex| outline.encode_events(vertex, &events_by_vertex[vertex.0]))
            .collect();
        let answer: Option<Coverage> = self.answer(&("coverage", question), |engine| {
            let coverage = engine.coverage(&|vertex| events_by_vertex[vertex.0].clone());
            let encoded: Coverage = game
                .ids()
                .map(|vertex| outline.encode_events(vertex, coverage.events_at(vertex)))
                .collect();
            encoded.with_undecided(self.encode_goals(coverage.undecided()))
        });

        // Many events can have one encoding, so the answer is decoded by looking up each event.
        let answer = answer.unwrap_or_default();
        let mut undecided = Vec::new();
        for (vertex, events) in game.ids().zip(&mut events_by_vertex) {
            events.retain(|&event| {
                let encoded = outline.encode_event(vertex, event);
                let happens = answer.has(vertex, encoded);
                if !happens && answer.is_undecided(vertex, encoded) {
                    undecided.push(Goal::new(vertex, event));
                }
                happens
            });
        }
        Coverage::from_iter(events_by_vertex).with_undecided(undecided)
    }

    fn traps(&self) -> Traps {
        let answer = self.answer(&"traps", |engine| {
            let Traps { found, undecided } = engine.traps();
            [found, undecided].map(|moves| self.outline.encode_moves(&moves))
        });
        let decode = |moves| self.outline.decode_moves(moves).into_iter().collect();
        let [found, undecided] = answer.unwrap_or_default().map(decode);
        Traps { found, undecided }
    }

    fn route(&self, goals: &[Goal]) -> Option<Witness> {
        let question = ("route", self.encode_goals(goals));
        self.answer_with_route(&question, |engine| engine.route(goals))
    }

    fn route_where(&self, vertexes: &[VertexId], condition: &Expr) -> Option<Witness> {
        let question = ("route where", vertexes, condition.fingerprint());
        self.answer_with_route(&question, |engine| engine.route_where(vertexes, condition))
    }

    fn winnable_prefix_len(&self, moves: &[Move]) -> usize {
        let question = ("hopeful moves", self.outline.encode_moves(moves));
        self.answer(&question, |engine| engine.winnable_prefix_len(moves))
            .unwrap_or_default()
    }

    fn highest(&self, vertexes: &[VertexId], expr: &Expr) -> Highest {
        let question = ("highest", vertexes, expr.fingerprint());
        self.answer(&question, |engine| engine.highest(vertexes, expr))
            .unwrap_or_default()
    }
}
