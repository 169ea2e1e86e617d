//! Plays a story at random, to find the counters that really grow without end.
//!
//! A story's text seldom shows how far a counter goes. Most stop by themselves, and the names of
//! pages hold their exact values. So a counter is capped or left open only once a play has been
//! seen to take it out of its guessed range.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::{NodeId, Operation, Term, VariableId};
use super::lower::Draft;
use super::typing::Typed;
use crate::model::machine::{Interpreter, State, evaluate};
use crate::model::program::{
    Effect, Expr, GameLogic, LevelLogic, Limit, Name, Number, Program, VertexId,
};
use crate::support::fingerprint::Shared;

/// A player keeps to the same choices until no counter has set a record for this many steps.
const PATIENCE: usize = 500;
/// The number of steps that set no record, for each vertex of the story, and in all.
const IDLE_STEPS_EACH: usize = 100;
const IDLE_STEPS: std::ops::RangeInclusive<usize> = 50_000..=1_000_000;
const MAX_STEPS: usize = 8_000_000;

/// Whether a number with a guessed range is changed in a loop that a player can repeat.
pub(super) fn is_needed(typed: &Typed) -> bool {
    let facts = &typed.facts;
    let is_guessed = |variable: VariableId| {
        facts.uses.matters(variable)
            && facts.ranges.is_guessed(variable)
            && !facts.openness.is_open(variable)
    };
    let code = &typed.subject.flat.code;
    let is_change = |id: NodeId| code[id].operation.writes().into_iter().any(is_guessed);
    if !typed.subject.variables.ids().any(is_guessed) {
        return false;
    }
    let loops = code.loops(|from| repeatable_ways(typed, from));
    loops.into_iter().flatten().any(is_change)
}

/// The ways on from a node, without a choice that can be taken only once.
fn repeatable_ways(typed: &Typed, from: NodeId) -> impl IntoIterator<Item = NodeId> {
    let code = &typed.subject.flat.code;
    let is_once = |test: &Term| {
        let mut is_once = false;
        test.visit_reads(&mut |variable| {
            is_once |= typed.subject.variables[variable].name.is_once()
        });
        is_once
    };
    let mut ways = code.successors(from);
    if code
        .offer_at(from)
        .is_some_and(|offer| is_once(&offer.guard))
    {
        ways = code.within_turn(from);
    }
    if matches!(code[from].operation, Operation::End | Operation::Done) {
        ways.extend(typed.subject.flat.host);
    }
    ways
}

/// One play that goes on until the story stops, and then starts again.
struct Walk<'a> {
    machine: &'a Interpreter,
    state: State,
    /// This decides which link the player prefers at each vertex.
    habit: usize,
    /// How far from zero each guessed number has been so far.
    records: FxHashMap<&'a Name, i64>,
    unbounded: BTreeSet<Name>,
}

/// The names of the numbers that some play takes out of their guessed ranges.
pub(super) fn find_unbounded(drafts: &[Draft]) -> BTreeSet<Name> {
    let blank = Arc::<str>::default();
    let vertexes = drafts
        .iter()
        .map(|draft| draft.finish(&|_| blank.clone()).logic)
        .collect();
    let machine = Interpreter::without_open_values(Arc::new(Program {
        logic: Arc::new(GameLogic::new(vec![Arc::new(LevelLogic { vertexes })])),
        prose: Vec::new(),
        start: Some(VertexId(0)),
    }));
    let mut walk = Walk {
        machine: &machine,
        state: machine.start(),
        habit: 0,
        records: FxHashMap::default(),
        unbounded: BTreeSet::new(),
    };
    let budget = (IDLE_STEPS_EACH * drafts.len()).clamp(*IDLE_STEPS.start(), *IDLE_STEPS.end());
    let mut idle_steps = 0;
    let mut since_record = 0;
    for _ in 0..MAX_STEPS {
        since_record += 1;
        let has_record = walk.step();
        if has_record == Some(true) {
            since_record = 0;
        }
        if has_record.is_none() || since_record == PATIENCE {
            idle_steps += std::mem::take(&mut since_record);
            walk.habit += 1;
        }
        if has_record.is_none() {
            walk.state = machine.start();
        }
        if idle_steps >= budget {
            break;
        }
    }
    walk.unbounded
}

impl<'a> Walk<'a> {
    /// Tells whether a number has set a record. Gives `None` where the play cannot go on.
    fn step(&mut self) -> Option<bool> {
        let machine = self.machine;
        let vertex = self.state.vertex;
        let links = machine.code(vertex).links(self.state.row());
        let preference =
            |index: usize| FxBuildHasher.hash_one((self.habit, vertex.0, index, self.habit));
        let link = *links
            .iter()
            .max_by_key(|link| preference(link.modifier.index))?;
        self.state = machine.step(&self.state, link).ok()?;
        let mut has_record = false;
        for effect in machine.logic()[vertex][link.modifier].effects() {
            if let Effect::Set(number, _) = effect
                && number.limit == Limit::Guessed
            {
                has_record |= self.note(number);
            }
        }
        Some(has_record)
    }

    fn note(&mut self, number: &'a Shared<Number>) -> bool {
        let value = evaluate(&Expr::number(number), &self.machine.values(&self.state)).unwrap_or(0);
        if !number.allows(value) {
            self.unbounded.insert(number.name.clone());
            return false;
        }
        let record = self.records.entry(&number.name).or_default();
        let is_record = value.abs() > *record;
        *record = value.abs().max(*record);
        is_record
    }
}
