//! The store of decision diagrams, with its limits, and the few operations that OxiDD lacks.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use oxidd::bdd::{BDDFunction, BDDManagerRef};
use oxidd::util::OutOfMemory;
use oxidd::{
    BooleanFunction, Function, HasLevel, HasWorkers, Manager, ManagerRef, Node, VarNo, WorkerPool,
};
use rustc_hash::FxHashSet;

use crate::support::progress::Progress;

/// A set of states, or of pairs of them.
pub(crate) type Set = BDDFunction;

/// Why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Memory,
    Cancelled,
    /// The search has used up the effort that it was allowed for now.
    Effort,
    /// A generated link depends on more seeds than can be listed.
    TooManySeeds,
}

pub(crate) type Bounded<T> = Result<T, Halt>;

impl From<OutOfMemory> for Halt {
    fn from(_: OutOfMemory) -> Self {
        Self::Memory
    }
}

/// What the diagrams may use.
pub(crate) struct Budget {
    pub(crate) bytes: u64,
    /// Effort counts the nodes made, so unlike time it is the same on every run.
    pub(crate) effort: u64,
    pub(crate) progress: Arc<dyn Progress>,
}

/// A node takes 16 bytes, and the rest goes to the table that finds it and to the cache of results.
const BYTES_PER_NODE: u64 = 40;
/// Collecting garbage empties the cache of results, so this much is always let lie.
const LEAST_GARBAGE: u64 = 2_000_000;
/// A step that makes no node still takes about as long as making this many.
const EFFORT_PER_STEP: u64 = 100;

pub(super) struct Diagrams {
    manager: BDDManagerRef,
    pub(super) all: Set,
    pub(super) none: Set,
    progress: Arc<dyn Progress>,
    capacity: u64,
    /// The effort that the nodes now in the store do not account for.
    past_effort: AtomicU64,
    most_effort: AtomicU64,
    collect_at: AtomicU64,
}

impl Diagrams {
    pub(super) fn new(
        variables: VarNo,
        Budget {
            bytes,
            effort,
            progress,
        }: Budget,
    ) -> Self {
        let capacity = bytes / BYTES_PER_NODE;
        // The cache is filled with blanks at once, which a small game should not wait for.
        let cache = (u64::from(variables).pow(2) * 8)
            .min(capacity / 8)
            .min(1 << 22)
            .next_power_of_two();
        let manager = oxidd::bdd::new_manager(capacity as usize, cache as usize, 1);
        let (all, none) = manager.with_manager_exclusive(|manager| {
            manager.add_vars(variables);
            (Set::t(manager), Set::f(manager))
        });
        let collect_at = AtomicU64::new(LEAST_GARBAGE.min(capacity / 2));
        Self {
            manager,
            all,
            none,
            progress,
            capacity,
            past_effort: 0.into(),
            most_effort: effort.into(),
            collect_at,
        }
    }

    pub(super) fn allow_effort(&self, effort: u64) {
        self.most_effort.store(effort, Relaxed);
    }

    /// Runs `work` on the store's own thread, where nodes are made fastest and the stack is deep enough.
    pub(super) fn enter<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.manager
            .with_manager_shared(|manager| manager.workers().install(work))
    }

    pub(super) fn variable(&self, number: VarNo) -> Bounded<Set> {
        Ok(self
            .manager
            .with_manager_shared(|manager| Set::var(manager, number))?)
    }

    pub(super) fn constant(&self, truth: bool) -> Set {
        if truth {
            self.all.clone()
        } else {
            self.none.clone()
        }
    }

    /// Marks the end of a step of work, at which a search can stop and garbage can be collected.
    pub(super) fn checkpoint(&self) -> Bounded<()> {
        if self.progress.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        self.progress.advance(1);
        let nodes = self
            .manager
            .with_manager_shared(|manager| manager.num_inner_nodes()) as u64;
        let effort = self.past_effort.fetch_add(EFFORT_PER_STEP, Relaxed) + nodes;
        if nodes > self.collect_at.load(Relaxed) {
            let live = nodes - self.collect_garbage();
            self.collect_at.store(
                (2 * live + LEAST_GARBAGE).min(live.midpoint(self.capacity)),
                Relaxed,
            );
        }
        if effort > self.most_effort.load(Relaxed) {
            Err(Halt::Effort)
        } else {
            Ok(())
        }
    }

    pub(super) fn collect_garbage(&self) -> u64 {
        let freed = self.manager.with_manager_shared(|manager| manager.gc()) as u64;
        self.past_effort.fetch_add(freed, Relaxed);
        freed
    }
}

/// The variable at the top of a diagram, and its branches for 0 and for 1. A constant has none.
pub(super) fn branches(set: &Set) -> Option<(VarNo, [Set; 2])> {
    set.with_manager_shared(|manager, edge| {
        let Node::Inner(node) = manager.get_node(edge) else {
            return None;
        };
        let (high, low) = Set::cofactors_edge(manager, edge)?;
        // The variables are never reordered, so each has the number of its level.
        Some((
            node.level(),
            [low, high].map(|branch| Set::from_edge_ref(manager, branch)),
        ))
    })
}

/// Whether two sets have a member in common. This makes no node, and stops at the first member.
pub(crate) fn meet(a: &Set, b: &Set) -> bool {
    type Edge<'a, 'id> = oxidd::util::Ref<'a, <<Set as Function>::Manager<'id> as Manager>::Edge>;

    fn search<'a, 'id>(
        manager: &'a <Set as Function>::Manager<'id>,
        pair: [Edge<'a, 'id>; 2],
        (empty, tried): (usize, &mut FxHashSet<[usize; 2]>),
    ) -> bool {
        let ids = pair.map(|edge| edge.node_id());
        let levels = pair.map(|edge| manager.get_node(edge).level());
        let top = levels[0].min(levels[1]);
        if ids.contains(&empty) || levels.contains(&VarNo::MAX) {
            return !ids.contains(&empty);
        }
        let [a, b] = [0, 1].map(|at| {
            Set::cofactors_edge(manager, pair[at])
                .filter(|_| levels[at] == top)
                .unwrap_or((pair[at], pair[at]))
        });
        tried.insert(ids)
            && (search(manager, [a.0, b.0], (empty, tried))
                || search(manager, [a.1, b.1], (empty, tried)))
    }

    a.with_manager_shared(|manager, edge| {
        let empty = Set::f(manager).as_edge(manager).node_id();
        search(
            manager,
            [edge, b.as_edge(manager)],
            (empty, &mut FxHashSet::default()),
        )
    })
}

/// The members of `a` that are not in `b`.
pub(super) fn without(a: &Set, b: &Set) -> Bounded<Set> {
    Ok(b.imp_strict(a)?)
}

/// Joins the sets in pairs, and then those in pairs. One at a time, each would cost as much as the whole.
pub(super) fn union(store: &Diagrams, sets: impl IntoIterator<Item = Set>) -> Bounded<Set> {
    let mut sets = Vec::from_iter(sets);
    while sets.len() > 1 {
        sets = sets
            .chunks(2)
            .map(|pair| pair[0].or(&pair[pair.len() - 1]))
            .collect::<Result<_, _>>()?;
    }
    Ok(sets.pop().unwrap_or_else(|| store.none.clone()))
}
