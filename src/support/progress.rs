//! How a build tells its caller what it is doing.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A step of a build. Steps come in this order, and a build skips those it does not need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Another command is at work on the project, or on a deploy's target.
    Waiting,
    /// Reading the level files.
    Parsing,
    /// Finding the reachable states. Counts states.
    Exploring,
    /// Searching whole sets of states at once. Counts seconds, up to the limit on them.
    Proving,
    /// Studying the states, for a command that writes no site.
    Analysing,
    /// Comparing the site on disk with the game.
    Comparing,
    /// Rendering pages, and writing those that differ. Counts pages.
    Writing,
    /// Removing old pages and saving the cache.
    Finishing,
    /// Sending files to a deploy's target. Counts files.
    Uploading,
}

/// Hears of a build's progress, from any thread. `()` ignores it.
pub trait Progress: Send + Sync {
    /// A stage begins. `total` is the amount of work expected, where it is known.
    fn begin(&self, _stage: Stage, _total: Option<u64>) {}

    /// The current stage did `amount` more work.
    fn advance(&self, _amount: u64) {}

    /// Asked while exploring. On `true` the build stops, before it has touched the site.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Progress for () {}

/// Cancels some work when it is dropped.
#[must_use]
pub(crate) struct CancelGuard(Arc<CancelFlag>);

#[derive(Default)]
struct CancelFlag(AtomicBool);

/// Gives a guard, and the progress of work that goes on only while that guard is kept.
pub(crate) fn cancel_on_drop() -> (CancelGuard, Arc<dyn Progress>) {
    let flag = Arc::new(CancelFlag::default());
    (CancelGuard(flag.clone()), flag)
}

impl Drop for CancelGuard {
    fn drop(&mut self) {
        self.0.0.store(true, Relaxed);
    }
}

impl Progress for CancelFlag {
    fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Passes progress on, and cancels the work when the time is up.
///
/// Nothing tells how far a proof has to go, so the progress of [`Stage::Proving`] is the time used.
pub(crate) struct Deadline {
    inner: Arc<dyn Progress>,
    began: Instant,
    max_seconds: u64,
    /// The work at hand is cancelled this many milliseconds after `began`.
    end: AtomicU64,
    has_cancelled: AtomicBool,
    /// The time that has been reported as progress. It is `None` in stages that count their work.
    reported_seconds: Mutex<Option<u64>>,
}

impl Deadline {
    pub(crate) fn new(inner: Arc<dyn Progress>, limit: Duration) -> Self {
        Self {
            inner,
            began: Instant::now(),
            max_seconds: limit.as_secs_f64().ceil() as u64,
            end: AtomicU64::new(limit.as_millis() as u64),
            has_cancelled: AtomicBool::new(false),
            reported_seconds: Mutex::default(),
        }
    }

    /// The time that the work at hand has left.
    pub(crate) fn remaining(&self) -> Duration {
        Duration::from_millis(self.end.load(Relaxed)).saturating_sub(self.began.elapsed())
    }

    /// Runs `work`, and cancels it once it has used this fraction of the remaining time. The rest
    /// of the time is saved for what comes after it.
    pub(crate) fn with_share<T>(&self, fraction: f64, work: impl FnOnce() -> T) -> T {
        let saved = self.remaining().mul_f64(1.0 - fraction).as_millis() as u64;
        self.end.fetch_sub(saved, Relaxed);
        let result = work();
        self.end.fetch_add(saved, Relaxed);
        result
    }

    /// Runs `work`, and cancels it when only `reserve` is left. It gets at least half of the
    /// remaining time.
    pub(crate) fn with_reserve<T>(&self, reserve: Duration, work: impl FnOnce() -> T) -> T {
        let reserved_share = reserve.div_duration_f64(self.remaining());
        self.with_share(1.0 - reserved_share.min(0.5), work)
    }

    /// Allows a little more time.
    pub(crate) fn extend(&self, more: Duration) {
        self.end.fetch_add(more.as_millis() as u64, Relaxed);
    }

    /// Whether any work has been cancelled, so that a faster computer might have got further.
    pub(crate) fn has_cancelled(&self) -> bool {
        self.has_cancelled.load(Relaxed)
    }

    fn reported_seconds(&self) -> MutexGuard<'_, Option<u64>> {
        self.reported_seconds
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Deadline {
    fn begin(&self, stage: Stage, total: Option<u64>) {
        if stage == Stage::Proving {
            *self.reported_seconds() = Some(0);
            self.inner.begin(stage, Some(self.max_seconds));
        } else {
            *self.reported_seconds() = None;
            self.inner.begin(stage, total);
        }
    }

    fn advance(&self, amount: u64) {
        let mut reported_seconds = self.reported_seconds();
        let Some(reported) = reported_seconds.as_mut() else {
            self.inner.advance(amount);
            return;
        };
        let elapsed = self.began.elapsed().as_secs();
        self.inner.advance(elapsed - *reported);
        *reported = elapsed;
    }

    fn is_cancelled(&self) -> bool {
        let is_cancelled = self.inner.is_cancelled() || self.remaining().is_zero();
        if is_cancelled {
            self.has_cancelled.store(true, Relaxed);
        }
        is_cancelled
    }
}
