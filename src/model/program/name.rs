//! The names of vertexes, variables and keys.

use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

use crate::support::fingerprint::fingerprint;

/// Puts a name in lower case with its accents composed, since editors differ in how they store an `é`.
fn fold(spelling: &str) -> SmolStr {
    if spelling
        .bytes()
        .all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase())
    {
        return spelling.into();
    }
    spelling.to_lowercase().nfc().collect::<String>().into()
}

macro_rules! name_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
    /// The name of a property, a number, or anything else that an author declares.
    Name
}

name_type! {
    /// A key of generated text, or one of its values.
    Key
}

fingerprint!(VertexName, Name, Key => |name| name.0);

impl VertexName {
    /// A front end names the vertexes that it makes after a written one, with a suffix in brackets of either kind.
    pub(crate) fn as_written(&self) -> &str {
        self.0.split(['(', '[']).next().unwrap_or_default()
    }

    pub(crate) fn is_written(&self) -> bool {
        !self.0.ends_with([')', ']'])
    }
}

impl Name {
    /// A front end names the variables that it makes `owner(aspect)`, which no author can spell.
    pub(crate) fn of_aspect(owner: &Self, aspect: &str) -> Self {
        Self::new(&format!("{owner}({aspect})"))
    }

    /// The owner in a name from [`Self::of_aspect`].
    pub(crate) fn owner(&self) -> Option<&str> {
        Some(self.0.split_once('(')?.0)
    }

    /// What an author knows a variable by: its owner's name, or else its own.
    pub(crate) fn as_written(&self) -> &str {
        self.owner().unwrap_or(self.as_str())
    }
}
