//! The kinds of diagnostics.

use serde::{Deserialize, Serialize};

/// The kind of a diagnostic. Scripts read these, so a spelling never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Code {
    Encoding,
    Syntax,
    Limit,
    BadForm,
    UnknownAction,
    UnknownForm,
    UnknownName,
    DuplicateName,
    Recursion,
    OutOfRange,
    DivisionByZero,
    DuplicateVertex,
    MissingVertex,
    CopyCycle,
    NoVertex,
    SkippedFile,
    TooManyPages,
    TooFewNames,
    Config,
    NoProject,
    UnsafeOutput,
    Io,
    Cancelled,
    Deploy,
    TooManyFiles,
    SavedGame,
    Unwinnable,
    DeadEnd,
    NeverTrue,
    UnreachableVertex,
    NeverAdded,
    NeverTested,
    DuplicateDirection,
    Disagreement,
    BadArgument,
    NotProved,
    SharedOnce,
    MissingAsset,
    UnbalancedHtml,
    ChangedBookmarks,
    Unsupported,
    Assertion,
    BadValue,
}

impl Code {
    /// The warnings that an author can allow, with their spellings.
    pub(crate) const FINDINGS: [(Self, &str); 11] = [
        (Self::Unwinnable, "unwinnable"),
        (Self::DeadEnd, "dead-end"),
        (Self::NeverTrue, "never-true"),
        (Self::UnreachableVertex, "unreachable-vertex"),
        (Self::MissingVertex, "missing-vertex"),
        (Self::NeverAdded, "never-added"),
        (Self::NeverTested, "never-tested"),
        (Self::DuplicateDirection, "duplicate-direction"),
        (Self::MissingAsset, "missing-asset"),
        (Self::UnbalancedHtml, "unbalanced-html"),
        (Self::NotProved, "not-proved"),
    ];
}
