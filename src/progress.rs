//! How a build tells its caller what it is doing.

/// A step of a build. Steps come in this order, and a build skips those it does not need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Another command is at work on the project.
    Waiting,
    /// Reading the level files.
    Parsing,
    /// Finding the reachable states. Counts states.
    Exploring,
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
