//! The database, and the running of its queries on several threads.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::untracked::Untracked;

#[salsa::db]
pub(super) trait Db: salsa::Database {
    fn untracked(&self) -> &Untracked;

    /// A handle for another thread. No input can change while one exists.
    fn fork(&self) -> Database;
}

#[salsa::db]
#[derive(Clone)]
pub(super) struct Database {
    storage: salsa::Storage<Self>,
    untracked: Arc<Untracked>,
}

impl Database {
    pub(super) fn new(storage: salsa::Storage<Self>, untracked: Untracked) -> Self {
        Self {
            storage,
            untracked: Arc::new(untracked),
        }
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn untracked(&self) -> &Untracked {
        &self.untracked
    }

    fn fork(&self) -> Database {
        self.clone()
    }
}

/// Runs a query for each item on all cores, so that the query which needs the results finds memos.
/// With one item or one core it does nothing, and leaves the work to that query.
///
/// These are plain threads: salsa allows one handle on a thread at a time, and a rayon worker that
/// waits inside one query would pick up another.
pub(super) fn run_ahead<T: Copy + Sync>(
    db: &dyn Db,
    items: &[T],
    query: impl Fn(&dyn Db, T) + Sync,
) {
    let thread_count = rayon::current_num_threads().min(items.len());
    // The caller may be the pool's only worker, for which the queries would wait for ever.
    if thread_count < 2 {
        return;
    }
    let next = AtomicUsize::new(0);
    let work = |fork: Database| {
        while let Some(&item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
            query(&fork, item);
        }
    };
    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for _ in 0..thread_count {
            let fork = db.fork();
            threads.push(scope.spawn(|| work(fork)));
        }
        for thread in threads {
            // A cancelled search unwinds, and its caller must see why.
            if let Err(cause) = thread.join() {
                resume_unwind(cause);
            }
        }
    });
}
