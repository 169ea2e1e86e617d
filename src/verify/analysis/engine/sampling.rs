//! Answers from some of a game's states, when no engine can get through them all.
//!
//! The states are found by a search that heads for a win and for anything new, and then by random plays. Both
//! stop after a fixed amount of work, so they find the same on every run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use rustc_hash::FxHashSet;

use super::shorten::Shortener;
use super::{Cutoff, Engine, Move, Obstacle, Questions};
use crate::front::{Quoting, variable_in_words};
use crate::model::machine::{Edge, Interpreter, NodeId, SearchTree, State};
use crate::model::program::{Expr, ModifierId, Name, VertexId};
use crate::verify::analysis::{Coverage, Endings, Event};

const DIRECTED_STATES: usize = 100_000;
const RANDOM_PLAYS: usize = 200;
const STEPS_PER_PLAY: usize = 500;

pub(super) struct Sample<'a> {
    machine: &'a Interpreter,
    tree: SearchTree,
}

impl<'a> Sample<'a> {
    pub(super) fn new(machine: &'a Interpreter, endings: &Endings) -> Self {
        let mut sample = Self {
            machine,
            tree: SearchTree::new(machine.start(), machine.start()),
        };
        sample.head_for(&endings.wins);
        sample.play_at_random();
        sample
    }

    pub(super) fn len(&self) -> usize {
        self.tree.len()
    }

    fn add(&mut self, state: State, from: NodeId, link: ModifierId) -> NodeId {
        self.tree.insert(state.clone(), state, Edge { from, link })
    }

    /// A best-first width search. It follows a state only if some variable has a value that is new at its vertex,
    /// and prefers states that meet more of the conditions for a win.
    fn head_for(&mut self, wins: &[VertexId]) {
        let (machine, logic) = (self.machine, self.machine.logic());
        let mut conditions: Vec<Expr> = Vec::new();
        for from in logic.ids() {
            let winning = logic[from]
                .links()
                .filter(|&(.., to)| logic.target(from, to).is_some_and(|to| wins.contains(&to)));
            for condition in winning.flat_map(|(link, ..)| &logic[from][link].guard) {
                let test = Expr::in_order_tried(std::slice::from_ref(condition));
                conditions.extend((!conditions.contains(&test)).then_some(test));
            }
        }
        let (mut queue, mut known) = (
            BinaryHeap::from([(0, Reverse(NodeId::ROOT))]),
            FxHashSet::default(),
        );
        while let Some((_, Reverse(from))) = queue.pop().filter(|_| self.len() < DIRECTED_STATES) {
            for (link, next) in machine.successors(&self.tree[from]) {
                let score = conditions
                    .iter()
                    .filter(|condition| machine.holds(condition, &next))
                    .count();
                let values = machine
                    .layout()
                    .fields()
                    .map(|(_, field)| field.read(next.row()))
                    .enumerate();
                let facts = values.filter(|&(_, code)| code != 0).chain([(0, 0)]);
                if facts
                    .filter(|&fact| known.insert((score, next.vertex, fact)))
                    .count()
                    > 0
                {
                    queue.push((score, Reverse(self.add(next, from, link.modifier))));
                }
            }
        }
    }

    fn play_at_random(&mut self) {
        let mut dice = fastrand::Rng::with_seed(1);
        for _ in 0..RANDOM_PLAYS {
            // A `usize` would roll differently on a machine of 32 bits.
            let mut at = NodeId(dice.u32(..self.len() as u32) as usize);
            for _ in 0..STEPS_PER_PLAY {
                let mut all = Vec::from_iter(
                    self.machine
                        .successors(&self.tree[at])
                        .map(|(link, next)| (link.modifier, next)),
                );
                if all.is_empty() {
                    break;
                }
                let (link, next) = all.swap_remove(dice.u32(..all.len() as u32) as usize);
                at = self.add(next, at, link);
            }
        }
    }

    pub(super) fn cutoff_by(&self, obstacle: Obstacle) -> Cutoff {
        let mut sizes: BTreeMap<&Name, f64> = BTreeMap::new();
        for (variable, field) in self.machine.layout().fields() {
            let values =
                FxHashSet::from_iter(self.tree.states().map(|state| field.read(state.row())));
            *sizes.entry(variable.name().written()).or_insert(1.0) *= values.len() as f64;
        }
        let mut sizes = Vec::from_iter(sizes.into_iter().filter(|&(_, size)| size > 1.0));
        sizes.sort_by(|a, b| b.1.total_cmp(&a.1));
        // Beside a number with a thousand values, a property is not worth naming.
        let least = sizes.first().map_or(0.0, |&(_, size)| size.sqrt());
        let worst = sizes.into_iter().take_while(|&(_, size)| size >= least);
        Cutoff {
            obstacle,
            blame: worst
                .map(|(name, _)| variable_in_words(name, Quoting::Plain))
                .collect(),
        }
    }

    fn route(&self, goals: &[(VertexId, Event)]) -> Option<(Vec<Move>, bool)> {
        let is_goal = |state: &State| {
            goals.iter().any(|&(at, event)| {
                at == state.vertex && event.happens(self.machine.code(at), state.row())
            })
        };
        let links = self.tree.route_to(self.tree.find(is_goal)?);
        Some(Shortener::new(self.machine).shorten(&links, goals, &is_goal))
    }
}

/// A sample, with all that the symbolic engine had found when it stopped.
pub(super) struct Partial<'a> {
    pub(super) sample: &'a Sample<'a>,
    pub(super) symbolic: Option<&'a dyn Engine>,
    pub(super) cutoff: Cutoff,
}

impl Engine for Partial<'_> {
    fn cutoff(&self) -> Option<Cutoff> {
        Some(self.cutoff.clone())
    }

    fn happening(&self, questions: Questions<'_>) -> Coverage {
        let Sample { machine, tree } = self.sample;
        let mut rows = vec![Vec::new(); machine.logic().ids().len()];
        tree.states()
            .for_each(|state| rows[state.vertex.0].push(state.row()));
        let mut more = self
            .symbolic
            .map(|it| it.happening(questions).0)
            .unwrap_or_default()
            .into_iter();
        let at = |(vertex, rows): (VertexId, Vec<&[u64]>)| {
            let seen = Event::witnessed(machine.code(vertex), rows.into_iter(), questions(vertex));
            [seen, more.next().unwrap_or_default()].concat()
        };
        machine.logic().ids().zip(rows).map(at).collect()
    }

    fn traps(&self) -> Result<BTreeSet<Move>, Cutoff> {
        Err(self.cutoff.clone())
    }

    fn route(&self, goals: &[(VertexId, Event)]) -> Option<(Vec<Move>, bool)> {
        self.sample
            .route(goals)
            .or_else(|| self.symbolic?.route(goals))
    }

    fn hopeful_moves(&self, _: &[Move]) -> usize {
        0
    }

    fn values(&self, _: VertexId, _: &Expr) -> BTreeSet<i64> {
        BTreeSet::new()
    }
}
