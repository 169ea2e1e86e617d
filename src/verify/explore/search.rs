//! The search of one level.

use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use smallvec::smallvec;

use super::crossings::{ArrivalSet, Round};
use super::level::CompiledLevel;
use super::{Crossings, Explosion, RowSet};
use crate::model::machine::{BitField, CompiledVertex, Link, Row};
use crate::model::program::{Target, VertexId};
use crate::support::progress::Progress;

/// How many states a search finds between two reports to the counter.
const BATCH: u64 = 4096;

/// Counts the states that searches find, on any thread, against a limit. A cancelled search is over its limit too.
pub(crate) struct StateCounter<'a> {
    count: AtomicU64,
    limit: u64,
    progress: &'a dyn Progress,
}

pub(super) struct OverLimit;

impl<'a> StateCounter<'a> {
    pub(crate) fn new(limit: u64, progress: &'a dyn Progress) -> Self {
        Self {
            count: AtomicU64::new(0),
            limit,
            progress,
        }
    }

    fn add(&self, states: u64) -> Result<(), OverLimit> {
        self.progress.advance(states);
        let count = self.count.fetch_add(states, Ordering::Relaxed) + states;
        if count <= self.limit && !self.progress.is_cancelled() {
            Ok(())
        } else {
            Err(OverLimit)
        }
    }
}

/// What a search has found at one vertex.
pub(super) struct Visited {
    pub(super) states: RowSet,
    /// A bit for each link, which is set once some state has shown it.
    pub(super) offered: Row,
    pub(super) has_fault: bool,
}

pub(super) struct Search<'a> {
    pub(super) level: &'a CompiledLevel,
    pub(super) visited: Vec<Visited>,
    /// The states that leave the level, by the vertex that they arrive at.
    pub(super) exits: IndexMap<VertexId, ArrivalSet, FxBuildHasher>,
    exit_count: u64,
    /// The states still to be visited, each as a vertex's position and an index in its set. The newest
    /// is taken first, since a level that explodes reaches its limit far sooner that way.
    pending: Vec<(u32, u32)>,
    /// The exits found since this was last emptied, each with its index in its set.
    pub(super) new_exits: Vec<(VertexId, usize)>,
    unreported: u64,
}

impl<'a> Search<'a> {
    pub(super) fn new(level: &'a CompiledLevel) -> Self {
        let unvisited = |vertex: &CompiledVertex| Visited {
            states: RowSet::new(&level.layout),
            offered: smallvec![0; vertex.link_count().div_ceil(64)],
            has_fault: false,
        };
        let (exits, exit_count, pending, new_exits, unreported) = Default::default();
        let visited = level.vertexes.iter().map(unvisited).collect();
        Self {
            level,
            visited,
            exits,
            exit_count,
            pending,
            new_exits,
            unreported,
        }
    }

    /// Adds a state of the vertex at this position in the level.
    #[inline]
    pub(super) fn enter(&mut self, position: usize, row: &[u64]) {
        if let Ok(index) = self.visited[position].states.insert(row) {
            self.pending.push((position as u32, index as u32));
            self.unreported += 1;
        }
    }

    pub(super) fn backlog(&self) -> usize {
        self.pending.len()
    }

    /// Visits all that the states entered so far lead to. Exits found now belong to `round`.
    pub(super) fn run(
        &mut self,
        round: Round,
        counter: &StateCounter<'_>,
    ) -> Result<(), OverLimit> {
        let layout = &self.level.layout;
        let (mut row, mut next, mut links) = (layout.empty_row(), layout.empty_row(), Vec::new());
        let (row, next) = (row.as_mut_slice(), next.as_mut_slice());
        while let Some((position, index)) = self.pending.pop() {
            row.copy_from_slice(self.visited[position as usize].states.row(index as usize));
            self.visit(position as usize, (row, next), &mut links, round);
            if self.unreported >= BATCH {
                counter.add(std::mem::take(&mut self.unreported))?;
            }
            // Each exit will be a state of another level.
            if self.exit_count > counter.limit {
                return Err(OverLimit);
            }
        }
        counter.add(std::mem::take(&mut self.unreported))
    }

    /// Follows each link of one state. `next` and `links` are only room to work in.
    #[inline]
    fn visit(
        &mut self,
        position: usize,
        (row, next): (&[u64], &mut [u64]),
        links: &mut Vec<Link<'a>>,
        round: Round,
    ) {
        let level = self.level;
        let (vertex, targets) = (
            &level.vertexes[position],
            level.logic.targets(level.id(position)),
        );
        let Visited {
            offered, has_fault, ..
        } = &mut self.visited[position];
        *has_fault |= vertex.fault_on_page(row).is_some();
        let (offered, bit) = (offered.as_mut_slice(), |link: Link<'_>| {
            BitField::new(link.position, 1)
        });
        let forgets = row
            .iter()
            .zip(vertex.kept(Target(0), row.len()))
            .any(|(word, kept)| word & !kept != 0);
        let leads_on = |link: Link<'_>| forgets || link.target != Target(0) || link.has_effects();
        vertex.find_links(
            row,
            |link| leads_on(link) || bit(link).read(offered) == 0,
            links,
        );
        links.iter().for_each(|&link| bit(link).write(1, offered));
        for &link in links.iter().rev() {
            match (vertex.step(link, row, next), targets[link.target.0]) {
                (Err(_), _) => self.visited[position].has_fault = true,
                (Ok(()), None) => {}
                (Ok(()), Some(target)) => match level.position(target) {
                    Some(inside) => self.enter(inside, next),
                    None => self.leave(target, next, round),
                },
            }
        }
    }

    fn leave(&mut self, target: VertexId, row: &[u64], round: Round) {
        let arrivals = self
            .exits
            .entry(target)
            .or_insert_with(|| ArrivalSet::new(&self.level.layout));
        if let Some(index) = arrivals.add(row, round) {
            self.new_exits.push((target, index));
            self.exit_count += 1;
        }
    }

    pub(super) fn state_count(&self) -> u64 {
        self.visited
            .iter()
            .map(|vertex| vertex.states.len() as u64)
            .sum()
    }

    pub(super) fn explosion(&self) -> Explosion {
        let names = (0..self.visited.len()).map(|at| &self.level.logic[self.level.id(at)].name);
        let sets = self.visited.iter().map(|vertex| &vertex.states);
        Explosion::new(&self.level.layout, &Vec::from_iter(names.zip(sets)))
    }
}

/// Names the vertexes of some arrivals, and packs their states.
pub(super) fn crossings(
    level: &CompiledLevel,
    arrivals: &IndexMap<VertexId, ArrivalSet, FxBuildHasher>,
) -> Crossings {
    let pack = |(&id, set): (&VertexId, &ArrivalSet)| {
        (level.logic[id].name.clone(), set.finish(&level.layout))
    };
    Crossings(Vec::from_iter(arrivals).into_par_iter().map(pack).collect())
}
