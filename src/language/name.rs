//! The names of vertexes, properties and keys.

use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::capitalised;

/// Lower case, with accents composed: editors differ in how they store an `é`.
fn fold(spelling: &str) -> SmolStr {
    if spelling.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return spelling.into();
    }
    spelling.to_lowercase().nfc().collect::<String>().into()
}

macro_rules! name_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub(crate) struct $name(SmolStr);

        impl $name {
            pub(crate) fn new(spelling: &str) -> Self {
                Self(fold(spelling))
            }

            pub(crate) fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

name_type! {
    /// The id of a vertex, shared by all levels.
    VertexName
}

name_type! {
    /// Something that a player holds or does not hold.
    Name
}

name_type! {
    /// A key of generated text, or one of its values.
    Key
}

impl Name {
    /// For the name of an item's number: the item's.
    pub(crate) fn item(&self) -> Option<&str> {
        Some(self.0.split_once('(')?.0)
    }

    /// What an author knows it by: its own name, or its item's.
    pub(crate) fn owner(&self) -> &str {
        self.item().unwrap_or(self.as_str())
    }
}

impl VertexName {
    /// `floor-1:dark` is headed "Floor 1".
    pub(crate) fn heading(&self) -> String {
        capitalised(&self.0.split(':').next().unwrap_or_default().replace('-', " "))
    }
}
