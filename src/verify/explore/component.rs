//! Levels that lead into each other: exploring them together, and checking a guess at their
//! entries.

use std::sync::Arc;

use rayon::prelude::*;

use super::crossings::{ArrivalSet, PendingEntries, Round};
use super::level::CompiledLevel;
use super::search::{ArrivalsByVertex, OverLimit, Search, pack_crossings};
use super::{Crossings, Exploration, Explosion, Liveness, StateCounter, Task};
use crate::model::machine::StateLayout;
use crate::model::program::{GameLogic, LevelId, VertexId};

/// A round with fewer waiting states costs less than handing it to other threads.
const MIN_PARALLEL_BACKLOG: usize = 64;

/// A level with the task that its entries make, and what running that task would give.
pub(crate) struct SolvedLevel {
    pub(crate) level: LevelId,
    pub(crate) task: Task,
    pub(crate) exploration: Exploration,
}

/// One level of a component, with the entries that it has had so far.
struct Member<'a> {
    search: Search<'a>,
    entries: ArrivalsByVertex,
}

impl<'a> Member<'a> {
    fn new(level: &'a CompiledLevel) -> Self {
        Self {
            search: Search::new(level),
            entries: ArrivalsByVertex::default(),
        }
    }

    fn enter(&mut self, vertex: VertexId, row: &[u64], round: Round) {
        let level = self.search.level;
        let arrivals = self
            .entries
            .entry(vertex)
            .or_insert_with(|| ArrivalSet::new(&level.layout));
        arrivals.add(row, round);
        let position = level
            .position(vertex)
            .expect("entries lead into their level");
        self.search.enter(position, row);
    }

    fn is_busy(&self) -> bool {
        self.search.backlog() > 0
    }
}

/// The index in `component` of the level that has a vertex.
fn member_with(logic: &GameLogic, component: &[LevelId], vertex: VertexId) -> Option<usize> {
    component.binary_search(&logic.level(vertex)).ok()
}

/// Explores in rounds, with one crossing between levels in each. `outside` holds each level's
/// entries from earlier components. Levels that no play reaches are left out of the result.
pub(crate) fn explore_together(
    liveness: &Liveness,
    component: &[LevelId],
    outside: &[Crossings],
    counter: &StateCounter<'_>,
) -> Result<Vec<SolvedLevel>, Explosion> {
    let logic = &*liveness.logic;
    // All members share one layout, so a state crosses between them as it is.
    let vertexes = component.iter().flat_map(|&level| logic.vertexes_in(level));
    let layout = Arc::new(StateLayout::covering(
        vertexes,
        outside.iter().flat_map(Crossings::layouts),
    ));
    let levels: Vec<CompiledLevel> = component
        .par_iter()
        .map(|&level| CompiledLevel::new(liveness, level, layout.clone()))
        .collect();
    let mut members: Vec<Member<'_>> = levels.iter().map(Member::new).collect();
    for (member, entries) in members.iter_mut().zip(outside) {
        for (vertex, arrivals) in &entries.0 {
            let vertex = logic.id(vertex).expect("entries lead into their level");
            for (row, round) in arrivals.unpack(&layout) {
                member.enter(vertex, &row, round);
            }
        }
    }

    let mut round = Round::default();
    let mut busy: Vec<usize> = (0..members.len()).collect();
    while !busy.is_empty() {
        if run_round(&mut members, &busy, round, counter).is_err() {
            let largest = members
                .iter()
                .max_by_key(|member| member.search.state_count());
            return Err(largest.expect("a component has a level").search.explosion());
        }
        round = round.next();
        busy = hand_over_exits(logic, component, &mut members, &busy, round);
    }

    let solve = |(&level, member): (&LevelId, &Member<'_>)| {
        let entries = pack_crossings(member.search.level, &member.entries);
        let task = Task::new(liveness, level, entries);
        let exploration = task.result_of(&member.search);
        SolvedLevel {
            level,
            task,
            exploration,
        }
    };
    let entered = component
        .par_iter()
        .zip(&members)
        .filter(|(_, member)| !member.entries.is_empty());
    Ok(entered.map(solve).collect())
}

fn run_round(
    members: &mut [Member<'_>],
    busy: &[usize],
    round: Round,
    counter: &StateCounter<'_>,
) -> Result<(), OverLimit> {
    let backlog: usize = busy
        .iter()
        .map(|&index| members[index].search.backlog())
        .sum();
    if busy.len() > 1 && backlog >= MIN_PARALLEL_BACKLOG {
        return members
            .par_iter_mut()
            .try_for_each(|member| member.search.run(round, counter));
    }
    for &index in busy {
        members[index].search.run(round, counter)?;
    }
    Ok(())
}

/// Enters the exits that the `senders` have just found into the members that they lead to. Gives
/// the members that have work for the next round.
fn hand_over_exits(
    logic: &GameLogic,
    component: &[LevelId],
    members: &mut [Member<'_>],
    senders: &[usize],
    round: Round,
) -> Vec<usize> {
    let mut busy = Vec::new();
    let mut row = members[0].search.level.layout.empty_row();
    for &from in senders {
        for exit in std::mem::take(&mut members[from].search.new_exits) {
            let Some(to) = member_with(logic, component, exit.target) else {
                continue;
            };
            row.copy_from_slice(
                members[from].search.exits[&exit.target]
                    .rows
                    .row(exit.index),
            );
            let was_busy = members[to].is_busy();
            members[to].enter(exit.target, &row, round);
            if !was_busy && members[to].is_busy() {
                busy.push(to);
            }
        }
    }
    busy
}

/// Whether the levels' exits give back exactly the entries that they were explored from. If so,
/// they are what [`explore_together`] would find, by induction on the round. Without the rounds, a
/// loop of states that only support each other would pass as well.
pub(crate) fn is_settled(
    logic: &GameLogic,
    component: &[LevelId],
    outside: &[Crossings],
    guessed: &[Option<&Exploration>],
) -> bool {
    let mut pending = vec![PendingEntries::default(); component.len()];
    for (pending, entries) in pending.iter_mut().zip(outside) {
        pending.add_all(entries);
    }
    for (vertex, arrivals) in guessed.iter().flatten().flat_map(|level| &level.exits.0) {
        if let Some(id) = logic.id(vertex)
            && let Some(member) = member_with(logic, component, id)
        {
            pending[member].add(vertex, arrivals.with_rounds(Round::next));
        }
    }
    pending
        .into_par_iter()
        .zip(guessed)
        .all(|(pending, level)| match level {
            Some(level) => pending.merge() == level.entries,
            None => pending.merge().is_empty(),
        })
}
