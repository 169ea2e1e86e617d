//! The search of one level.

use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use smallvec::smallvec;

use super::crossings::{ArrivalSet, Round};
use super::explosion::VertexStates;
use super::level::CompiledLevel;
use super::row_set::Insertion;
use super::{Crossings, Explosion, RowSet};
use crate::model::machine::{BitField, CompiledVertex, Link, Row};
use crate::model::program::{Target, VertexId};
use crate::support::progress::Progress;

/// How many states a search finds between two reports to the counter.
const REPORT_INTERVAL: u64 = 4096;

/// Counts the states that searches find, on any thread, against a limit. A cancelled search is over
/// its limit too.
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
        if count > self.limit || self.progress.is_cancelled() {
            return Err(OverLimit);
        }
        Ok(())
    }
}

/// What a search has found at one vertex.
pub(super) struct Visited {
    pub(super) states: RowSet,
    /// A bit for each link, which is set once some state has shown it.
    pub(super) offered: Row,
    pub(super) has_fault: bool,
}

/// States that cross between levels, by the vertex that they arrive at.
pub(super) type ArrivalsByVertex = IndexMap<VertexId, ArrivalSet, FxBuildHasher>;

/// A state that leaves the level.
pub(super) struct Exit {
    pub(super) target: VertexId,
    /// The state's index among those that arrive at the target.
    pub(super) index: usize,
}

/// A state whose links have not been followed yet. There can be millions, so it is kept small.
struct Pending {
    /// The vertex's position in the level.
    position: u32,
    /// The state's index in the vertex's set.
    index: u32,
}

/// Room to work in, so that visiting a state allocates nothing.
struct Buffers<'b, 'a> {
    next: &'b mut [u64],
    links: Vec<Link<'a>>,
}

pub(super) struct Search<'a> {
    pub(super) level: &'a CompiledLevel,
    /// This has an element for each vertex of the level.
    pub(super) visited: Vec<Visited>,
    pub(super) exits: ArrivalsByVertex,
    exit_count: u64,
    /// The newest state is taken first, since a level that explodes reaches its limit far sooner
    /// that way.
    stack: Vec<Pending>,
    /// The exits found since this was last emptied.
    pub(super) new_exits: Vec<Exit>,
    /// How many states the counter has not yet been told of.
    unreported: u64,
}

impl<'a> Search<'a> {
    pub(super) fn new(level: &'a CompiledLevel) -> Self {
        let unvisited = |vertex: &CompiledVertex| Visited {
            states: RowSet::new(&level.layout),
            offered: smallvec![0; vertex.link_count().div_ceil(64)],
            has_fault: false,
        };
        Self {
            level,
            visited: level.vertexes.iter().map(unvisited).collect(),
            exits: ArrivalsByVertex::default(),
            exit_count: 0,
            stack: Vec::new(),
            new_exits: Vec::new(),
            unreported: 0,
        }
    }

    /// Adds a state of the vertex at this position in the level.
    #[inline]
    pub(super) fn enter(&mut self, position: usize, row: &[u64]) {
        if let Insertion::New(index) = self.visited[position].states.insert(row) {
            self.stack.push(Pending {
                position: position as u32,
                index: index as u32,
            });
            self.unreported += 1;
        }
    }

    /// The number of states whose links have not been followed yet.
    pub(super) fn backlog(&self) -> usize {
        self.stack.len()
    }

    /// Visits all that the states entered so far lead to. Exits found now belong to `round`.
    pub(super) fn run(
        &mut self,
        round: Round,
        counter: &StateCounter<'_>,
    ) -> Result<(), OverLimit> {
        let mut row = self.level.layout.empty_row();
        let row = row.as_mut_slice();
        let mut next = self.level.layout.empty_row();
        let mut buffers = Buffers {
            next: next.as_mut_slice(),
            links: Vec::new(),
        };
        while let Some(Pending { position, index }) = self.stack.pop() {
            let position = position as usize;
            row.copy_from_slice(self.visited[position].states.row(index as usize));
            self.visit(position, row, &mut buffers, round);
            if self.unreported >= REPORT_INTERVAL {
                counter.add(std::mem::take(&mut self.unreported))?;
            }
            // Each exit will be a state of another level, so exits count against the limit too.
            if self.exit_count > counter.limit {
                return Err(OverLimit);
            }
        }
        counter.add(std::mem::take(&mut self.unreported))
    }

    /// Follows each link of one state.
    #[inline]
    fn visit(&mut self, position: usize, row: &[u64], buffers: &mut Buffers<'_, 'a>, round: Round) {
        let level = self.level;
        let vertex = &level.vertexes[position];
        let visited = &mut self.visited[position];
        visited.has_fault |= vertex.fault_on_page(row).is_some();

        // A link that changes nothing matters only until some state has shown it, and its guard may
        // be costly. Even such a link leads to a new state if staying here forgets a variable.
        let kept = vertex.kept(Target(0), row.len());
        let forgets = row.iter().zip(kept).any(|(word, kept)| word & !kept != 0);
        let offered = visited.offered.as_mut_slice();
        let bit = |link: Link<'_>| BitField::new(link.position, 1);
        let is_wanted = |link: Link<'_>| {
            forgets
                || link.target != Target(0)
                || link.has_effects()
                || bit(link).read(offered) == 0
        };
        vertex.find_links(row, is_wanted, &mut buffers.links);
        for &link in &buffers.links {
            bit(link).write(1, offered);
        }

        let targets = level.logic.targets(level.id(position));
        for &link in buffers.links.iter().rev() {
            if vertex.step(link, row, buffers.next).is_err() {
                self.visited[position].has_fault = true;
                continue;
            }
            let Some(target) = targets[link.target.0] else {
                continue;
            };
            match level.position(target) {
                Some(inside) => self.enter(inside, buffers.next),
                None => self.leave(target, buffers.next, round),
            }
        }
    }

    fn leave(&mut self, target: VertexId, row: &[u64], round: Round) {
        let arrivals = self
            .exits
            .entry(target)
            .or_insert_with(|| ArrivalSet::new(&self.level.layout));
        if let Insertion::New(index) = arrivals.add(row, round) {
            self.new_exits.push(Exit { target, index });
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
        let mut vertexes = Vec::new();
        for (position, visited) in self.visited.iter().enumerate() {
            vertexes.push(VertexStates {
                name: &self.level.logic[self.level.id(position)].name,
                states: &visited.states,
            });
        }
        Explosion::new(&self.level.layout, &vertexes)
    }
}

/// Names the vertexes of some arrivals, and packs their states.
pub(super) fn pack_crossings(level: &CompiledLevel, arrivals: &ArrivalsByVertex) -> Crossings {
    let arrivals: Vec<(&VertexId, &ArrivalSet)> = arrivals.iter().collect();
    let packed = arrivals
        .into_par_iter()
        .map(|(&id, set)| (level.logic[id].name.clone(), set.finish(&level.layout)));
    Crossings(packed.collect())
}
