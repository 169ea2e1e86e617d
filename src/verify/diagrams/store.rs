//! The store that holds the nodes of all decision diagrams, and its limits on memory and effort.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use oxidd::bdd::{BDDFunction, BDDManagerRef};
use oxidd::util::OutOfMemory;
use oxidd::{BooleanFunction, HasWorkers, Manager, ManagerRef, VarNo, WorkerPool};

use crate::support::address_space::largest_reservation;
use crate::support::progress::Progress;

/// A set of states, or of pairs of states.
pub(crate) type Set = BDDFunction;

/// Why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Memory,
    /// The system will not set aside as much memory as the diagrams need to start.
    AddressSpace,
    Cancelled,
    /// The search has used up the effort that it was allowed for now.
    Effort,
    /// A generated link depends on more seeds than can be listed.
    TooManySeeds,
}

/// The result of work that may run into a limit.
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

/// A node itself takes 16 bytes. The rest goes to the unique table and to the cache of results.
const BYTES_PER_NODE: u64 = 40;
/// Collecting garbage empties the cache of results, so this many nodes may pile up between
/// collections if there is room for them.
const MIN_GARBAGE_NODES: u64 = 2_000_000;
/// A step that makes no node still takes about as long as making this many nodes.
const EFFORT_PER_STEP: u64 = 100;
const MAX_CACHE_ENTRIES: u64 = 1 << 22;
const WORKER_THREADS: u32 = 1;
/// OxiDD sets aside a stack of this size for its worker, and panics if it cannot.
const WORKER_STACK_BYTES: u64 = 1 << 30;
/// The rest of the program needs this much room while the diagrams exist.
const SPARE_BYTES: u64 = 1 << 28;
/// OxiDD numbers its nodes in 32 bits.
const MAX_NODES: u64 = 1 << 31;

pub(crate) struct Diagrams {
    manager: BDDManagerRef,
    /// The set of all states.
    pub(crate) all: Set,
    /// The empty set.
    pub(crate) none: Set,
    progress: Arc<dyn Progress>,
    max_nodes: u64,
    /// The effort that the nodes now in the store do not account for: steps, and freed nodes.
    past_effort: AtomicU64,
    max_effort: AtomicU64,
    /// A checkpoint collects garbage once the store has more nodes than this.
    collection_threshold: AtomicU64,
}

impl Diagrams {
    pub(crate) fn new(variable_count: VarNo, budget: Budget) -> Bounded<Self> {
        let overhead = WORKER_STACK_BYTES + SPARE_BYTES;
        let bytes = largest_reservation(overhead + budget.bytes).saturating_sub(overhead);
        if bytes == 0 {
            return Err(Halt::AddressSpace);
        }
        let max_nodes = (bytes / BYTES_PER_NODE).min(MAX_NODES);
        // The whole cache is initialized at once, and a small game should not wait for a large one.
        let cache_entries = (u64::from(variable_count).pow(2) * 8)
            .min(max_nodes / 8)
            .min(MAX_CACHE_ENTRIES)
            .next_power_of_two();
        let manager =
            oxidd::bdd::new_manager(max_nodes as usize, cache_entries as usize, WORKER_THREADS);
        manager.with_manager_exclusive(|manager| {
            manager.add_vars(variable_count);
        });
        Ok(Self {
            all: manager.with_manager_shared(|manager| Set::t(manager)),
            none: manager.with_manager_shared(|manager| Set::f(manager)),
            manager,
            progress: budget.progress,
            max_nodes,
            past_effort: AtomicU64::new(0),
            max_effort: AtomicU64::new(budget.effort),
            collection_threshold: AtomicU64::new(MIN_GARBAGE_NODES.min(max_nodes / 2)),
        })
    }

    /// Sets the limit on the total effort since the store was made.
    pub(crate) fn allow_effort(&self, max_effort: u64) {
        self.max_effort.store(max_effort, Relaxed);
    }

    /// Sets the limit on the effort from now on.
    pub(crate) fn allow_more_effort(&self, more: u64) {
        let spent = self.past_effort.load(Relaxed) + self.node_count();
        self.allow_effort(spent.saturating_add(more));
    }

    /// Runs `work` on the store's own thread, where nodes are made fastest and the stack is deep
    /// enough.
    pub(crate) fn enter<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.manager
            .with_manager_shared(|manager| manager.workers().install(work))
    }

    /// The states in which one variable of the diagrams is 1.
    pub(crate) fn variable(&self, number: VarNo) -> Bounded<Set> {
        let set = self
            .manager
            .with_manager_shared(|manager| Set::var(manager, number))?;
        Ok(set)
    }

    /// All states for `true`, and the empty set for `false`.
    pub(crate) fn constant(&self, truth: bool) -> Set {
        if truth {
            self.all.clone()
        } else {
            self.none.clone()
        }
    }

    /// Marks the end of a step of work, at which a search can stop and garbage can be collected.
    pub(crate) fn checkpoint(&self) -> Bounded<()> {
        if self.progress.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        self.progress.advance(1);
        let node_count = self.node_count();
        let effort = self.past_effort.fetch_add(EFFORT_PER_STEP, Relaxed) + node_count;
        if node_count > self.collection_threshold.load(Relaxed) {
            self.collect_garbage();
            let live_count = self.node_count();
            let halfway_to_full = live_count.midpoint(self.max_nodes);
            let threshold = (2 * live_count + MIN_GARBAGE_NODES).min(halfway_to_full);
            self.collection_threshold.store(threshold, Relaxed);
        }
        if effort > self.max_effort.load(Relaxed) {
            return Err(Halt::Effort);
        }
        Ok(())
    }

    /// OxiDD updates this figure once in 65,536 nodes. An exact count would take a look at every
    /// variable, which costs far more than most steps do.
    fn node_count(&self) -> u64 {
        let count = self
            .manager
            .with_manager_shared(|manager| manager.approx_num_inner_nodes());
        count as u64
    }

    /// Frees the nodes that no set refers to.
    pub(crate) fn collect_garbage(&self) {
        let freed = self.manager.with_manager_shared(|manager| manager.gc());
        self.past_effort.fetch_add(freed as u64, Relaxed);
    }
}
