//! The choices that a caller has in updating a site.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Write,
    /// Counts what would be done, and changes nothing.
    DryRun,
}

/// What becomes of advgen's own pages and files that the game no longer has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leftovers {
    Remove,
    Keep,
}
