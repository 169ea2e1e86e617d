//! What all names have in common: a spelling, by which alone they are compared.

use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

/// Puts a name in lower case with its accents composed, since editors differ in how they store an
/// `é`.
pub(super) fn fold(spelling: &str) -> SmolStr {
    let is_folded = |byte: u8| byte.is_ascii() && !byte.is_ascii_uppercase();
    if spelling.bytes().all(is_folded) {
        return spelling.into();
    }
    spelling.to_lowercase().nfc().collect::<String>().into()
}

/// Makes a type with a `spelling` field compare, hash and print as that field.
///
/// So a name that is read back from a saved game or an address finds the vertex or the variable
/// that it spells.
macro_rules! identified_by_spelling {
    ($type:ident) => {
        impl $type {
            pub(crate) fn as_str(&self) -> &str {
                &self.spelling
            }
        }

        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.spelling == other.spelling
            }
        }

        impl Eq for $type {}

        impl Ord for $type {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.spelling.cmp(&other.spelling)
            }
        }

        impl PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl std::hash::Hash for $type {
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                self.spelling.hash(hasher);
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(&self.spelling)
            }
        }

        $crate::support::fingerprint::fingerprint!($type => |name| name.spelling);
    };
}
pub(super) use identified_by_spelling;
