//! Levels that lead into each other: exploring them together, and checking a guess at their entries.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::crossings::{ArrivalSet, PendingEntries, Round};
use super::level::CompiledLevel;
use super::search::{Search, crossings};
use super::{Crossings, Exploration, Explosion, Liveness, StateCounter, Task};
use crate::model::machine::StateLayout;
use crate::model::program::{GameLogic, LevelId, VertexId};

/// A round with fewer waiting states costs less than handing it to other threads.
const WORTH_SHARING: usize = 64;

/// One level of a component, with the entries that it has had so far.
struct Member<'a> {
    search: Search<'a>,
    entries: IndexMap<VertexId, ArrivalSet, FxBuildHasher>,
}

impl Member<'_> {
    fn enter(&mut self, vertex: VertexId, row: &[u64], round: Round) {
        let level = self.search.level;
        self.entries
            .entry(vertex)
            .or_insert_with(|| ArrivalSet::new(&level.layout))
            .add(row, round);
        self.search.enter(
            level
                .position(vertex)
                .expect("entries lead into their level"),
            row,
        );
    }
}

/// The position in `component` of the level that has a vertex.
fn member_with(logic: &GameLogic, component: &[LevelId], vertex: VertexId) -> Option<usize> {
    component.binary_search(&logic.level(vertex)).ok()
}

/// Explores in rounds, with one crossing between levels a round. `outside` holds each level's entries
/// from earlier components. Gives what [`Task::run`] would, for each level that is reached.
pub(crate) fn explore_together(
    liveness: &Liveness,
    component: &[LevelId],
    outside: &[Crossings],
    counter: &StateCounter<'_>,
) -> Result<Vec<(LevelId, Task, Exploration)>, Explosion> {
    let logic = &*liveness.logic;
    let vertexes = component.iter().flat_map(|&level| logic.vertexes_in(level));
    let layout = Arc::new(StateLayout::covering(
        vertexes,
        outside.iter().flat_map(Crossings::layouts),
    ));
    let levels: Vec<CompiledLevel> = component
        .par_iter()
        .map(|&level| CompiledLevel::new(liveness, level, layout.clone()))
        .collect();
    let mut members = Vec::from_iter(levels.iter().map(|level| Member {
        search: Search::new(level),
        entries: IndexMap::default(),
    }));
    for (member, entries) in members.iter_mut().zip(outside) {
        for (vertex, arrivals) in &entries.0 {
            let vertex = logic.id(vertex).expect("entries lead into their level");
            arrivals
                .unpack(&layout)
                .for_each(|(row, round)| member.enter(vertex, &row, round));
        }
    }

    let (mut round, mut busy, mut row) = (
        Round::default(),
        Vec::from_iter(0..members.len()),
        layout.empty_row(),
    );
    while !busy.is_empty() {
        let backlog: usize = busy.iter().map(|&at| members[at].search.backlog()).sum();
        let outcome = match busy.len() > 1 && backlog >= WORTH_SHARING {
            true => members
                .par_iter_mut()
                .try_for_each(|member| member.search.run(round, counter)),
            false => busy
                .iter()
                .try_for_each(|&at| members[at].search.run(round, counter)),
        };
        if outcome.is_err() {
            let largest = members
                .iter()
                .max_by_key(|member| member.search.state_count());
            return Err(largest.expect("a component has a level").search.explosion());
        }
        round = round.next();
        for from in std::mem::take(&mut busy) {
            for (target, index) in std::mem::take(&mut members[from].search.new_exits) {
                let Some(to) = member_with(logic, component, target) else {
                    continue;
                };
                row.copy_from_slice(members[from].search.exits[&target].rows.row(index));
                let was_idle = members[to].search.backlog() == 0;
                members[to].enter(target, &row, round);
                busy.extend((was_idle && members[to].search.backlog() > 0).then_some(to));
            }
        }
    }

    let entered = component
        .par_iter()
        .zip(&members)
        .filter(|(_, member)| !member.entries.is_empty());
    let answers = entered.map(|(&level, Member { search, entries })| {
        let task = Task::new(liveness, level, crossings(search.level, entries));
        let exploration = task.answer(search);
        (level, task, exploration)
    });
    Ok(answers.collect())
}

/// Whether the levels' exits give back exactly the entries that they were explored from. If so, they
/// are what [`explore_together`] would find, by induction on the round. Without the rounds, a loop of
/// states that only support each other would pass as well.
pub(crate) fn is_settled(
    logic: &GameLogic,
    component: &[LevelId],
    outside: &[Crossings],
    guessed: &[Option<&Exploration>],
) -> bool {
    let mut pending = vec![PendingEntries::default(); component.len()];
    pending
        .iter_mut()
        .zip(outside)
        .for_each(|(pending, entries)| pending.add_all(entries));
    for (vertex, arrivals) in guessed.iter().flatten().flat_map(|level| &level.exits.0) {
        if let Some(member) = logic
            .id(vertex)
            .and_then(|id| member_with(logic, component, id))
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
