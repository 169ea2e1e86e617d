//! What a diagnostic tells an editor, beyond what it tells a reader.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Aids {
    pub(crate) cure: Option<Cure>,
    /// The text that no player sees, if the front end knows more of it than the marked place.
    pub(crate) unseen: Vec<Passage>,
}

/// The edit that one of the hints names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Cure {
    /// `written` stands within the marked text, in some letter case.
    Respell { written: String, meant: String },
    /// This line belongs at the top level of the file.
    Declare(String),
}

/// Some bytes of a file's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Passage {
    pub(crate) file: String,
    pub(crate) range: Range<usize>,
}
