//! How a build tells its caller what it is doing.

use std::sync::{Arc, Mutex, PoisonError};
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

/// Passes progress on, and cancels when the time is up.
pub(crate) struct Deadline {
    inner: Arc<dyn Progress>,
    began: Instant,
    seconds: u64,
    /// Nothing tells how far a proof has to go, so its progress is the time used. This much has been reported.
    reported: Mutex<Option<u64>>,
}

impl Deadline {
    pub(crate) fn new(inner: Arc<dyn Progress>, seconds: u64) -> Self {
        Self {
            inner,
            began: Instant::now(),
            seconds,
            reported: Mutex::default(),
        }
    }
}

impl Progress for Deadline {
    fn begin(&self, stage: Stage, total: Option<u64>) {
        let is_timed = stage == Stage::Proving;
        *self.reported.lock().unwrap_or_else(PoisonError::into_inner) = is_timed.then_some(0);
        self.inner
            .begin(stage, if is_timed { Some(self.seconds) } else { total });
    }

    fn advance(&self, amount: u64) {
        let mut reported = self.reported.lock().unwrap_or_else(PoisonError::into_inner);
        let seconds = self.began.elapsed().as_secs();
        self.inner
            .advance(reported.as_mut().map_or(amount, |reported| {
                seconds - std::mem::replace(reported, seconds)
            }));
    }

    fn is_cancelled(&self) -> bool {
        self.inner.is_cancelled() || self.began.elapsed() > Duration::from_secs(self.seconds)
    }
}
