//! The search of one level.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::crossings::{ArrivalSet, Round};
use super::rules::Place;
use super::{Census, Crossings, Link, PlaceId, RowSet, Rules};
use crate::language::VertexName;
use crate::progress::Progress;

/// States found between two reports to the meter.
const BATCH: u64 = 4096;

/// Counts the states that searches find, on any thread, against a limit.
pub(crate) struct StateCounter<'a> {
    count: AtomicU64,
    limit: u64,
    progress: &'a dyn Progress,
}

pub(super) struct OverLimit;

impl<'a> StateCounter<'a> {
    pub(crate) fn new(limit: u64, progress: &'a dyn Progress) -> Self {
        Self { count: AtomicU64::new(0), limit, progress }
    }

    fn add(&self, states: u64) -> Result<(), OverLimit> {
        self.progress.advance(states);
        if self.count.fetch_add(states, Ordering::Relaxed) + states > self.limit {
            Err(OverLimit)
        } else {
            Ok(())
        }
    }
}

pub(super) struct Search<'a> {
    pub(super) rules: &'a Rules,
    /// For each vertex of the level.
    pub(super) visited: Vec<RowSet>,
    /// For each vertex outside it.
    pub(super) exits: Vec<ArrivalSet>,
    exit_count: u64,
    /// For each vertex of the level: whether an expression fails in one of its states.
    is_faulty: Vec<bool>,
    /// Newest first: a level that explodes reaches its limit far sooner that way.
    pending: Vec<(u32, u32)>,
    /// The exits found since this was last emptied, as a place and an index in its gathering.
    pub(super) new_exits: Vec<(PlaceId, usize)>,
    unreported: u64,
}

impl<'a> Search<'a> {
    pub(super) fn new(rules: &'a Rules) -> Self {
        let (own, outside) = rules.names.split_at(rules.own_count());
        Self {
            rules,
            visited: own.iter().map(|_| RowSet::new(&rules.layout)).collect(),
            exits: outside.iter().map(|_| ArrivalSet::new(&rules.layout)).collect(),
            exit_count: 0,
            is_faulty: vec![false; own.len()],
            pending: Vec::new(),
            new_exits: Vec::new(),
            unreported: 0,
        }
    }

    /// The level's vertexes were compiled in the order of their names.
    pub(super) fn place(rules: &Rules, vertex: &VertexName) -> Option<PlaceId> {
        rules.names[..rules.own_count()].binary_search(vertex).ok().map(PlaceId)
    }

    pub(super) fn enter(&mut self, place: PlaceId, row: &[u64]) {
        if let Ok(index) = self.visited[place.0].insert(row) {
            self.pending.push((place.0 as u32, index as u32));
            self.unreported += 1;
        }
    }

    pub(super) fn backlog(&self) -> usize {
        self.pending.len()
    }

    /// Visits all that the states entered so far lead to. Exits found now belong to `round`.
    pub(super) fn run(&mut self, round: Round, meter: &StateCounter<'_>) -> Result<(), OverLimit> {
        let rules = self.rules;
        let (mut row, mut next) = (rules.layout.empty_row(), rules.layout.empty_row());
        let (row, next) = (row.as_mut_slice(), next.as_mut_slice());
        while let Some((place, index)) = self.pending.pop() {
            row.copy_from_slice(self.visited[place as usize].row(index as usize));
            let (Place { moves, targets }, place) = (&rules.places[place as usize], place as usize);
            self.is_faulty[place] |= moves.mishap_on_page(&rules.layout, row).is_some();
            let forgets = row.iter().zip(&rules.kept[place]).any(|(word, kept)| word & !kept != 0);
            let leads_on = |link: &Link| forgets || targets[link.position].0 != place || link.has_effects();
            for link in moves.shown(&rules.layout, row, leads_on) {
                let target = targets[link.position];
                if link.follow(&rules.layout, &rules.kept[target.0], row, next).is_err() {
                    self.is_faulty[place] = true;
                    continue;
                }
                let Some(outside) = target.0.checked_sub(rules.own_count()) else {
                    self.enter(target, next);
                    continue;
                };
                if let Some(index) = self.exits[outside].add(next, round) {
                    self.new_exits.push((target, index));
                    self.exit_count += 1;
                }
            }
            if self.unreported >= BATCH {
                meter.add(std::mem::take(&mut self.unreported))?;
            }
            // Each exit will be a state of another level.
            if self.exit_count > meter.limit {
                return Err(OverLimit);
            }
        }
        meter.add(std::mem::take(&mut self.unreported))
    }

    pub(super) fn state_count(&self) -> u64 {
        self.visited.iter().map(|states| states.len() as u64).sum()
    }

    pub(super) fn faulty(&self) -> Vec<VertexName> {
        self.rules
            .names
            .iter()
            .zip(&self.is_faulty)
            .filter(|(_, is_faulty)| **is_faulty)
            .map(|(name, _)| name.clone())
            .collect()
    }

    /// The states of each vertex that has any, and the exits.
    pub(super) fn finish(&self) -> (Census, Crossings) {
        let layout = &self.rules.layout;
        let (own, outside) = self.rules.names.split_at(self.rules.own_count());
        let reached =
            own.iter().zip(self.visited.iter().map(RowSet::words)).filter(|(_, rows)| !rows.is_empty());
        let exits = outside.par_iter().zip(&self.exits);
        let exits = exits.filter_map(|(name, exits)| Some((name.clone(), exits.finish(layout)?)));
        (Census::new(layout, reached), Crossings(exits.collect()))
    }
}
