//! The names that generated text uses.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::spelling::{fold, identified_by_spelling};

/// A key of generated text, or one of its values.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Key {
    spelling: SmolStr,
}

identified_by_spelling!(Key);

impl Key {
    pub(crate) fn new(spelling: &str) -> Self {
        Self {
            spelling: fold(spelling),
        }
    }
}
