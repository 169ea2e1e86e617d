//! Fingerprints, which tell whether a value has changed without keeping or comparing the value.
//!
//! This is not `std::hash`, whose results may differ between compilers, and not `Serialize`, which
//! writes a value out whole where a fingerprint can stop at a [`Shared`] part.

use std::cmp::Ordering;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::support::digest::Digest;

pub(crate) trait Fingerprint {
    /// Appends bytes that no other value of this type gives, nor starts with.
    fn feed(&self, bytes: &mut Vec<u8>);

    fn fingerprint(&self) -> Digest {
        let mut bytes = Vec::with_capacity(256);
        self.feed(&mut bytes);
        Digest::of_bytes(&bytes)
    }
}

/// Implements [`Fingerprint`] from a list of fields or variants. The compiler refuses a list that
/// lacks one, so a new field cannot be forgotten. There are three forms:
///
/// - `fingerprint!(Type { first, second } ignoring third)` is for a struct.
/// - `fingerprint!(Type: Plain | Holding(part))` is for an enum.
/// - `fingerprint!(Type, Other => |value| expression)` lets the expression stand for the value.
macro_rules! fingerprint {
    ($type:ty { $($field:ident),* } $(ignoring $($ignored:ident),+)?) => {
        impl $crate::support::fingerprint::Fingerprint for $type {
            fn feed(&self, bytes: &mut Vec<u8>) {
                let Self { $($field,)* $($($ignored: _,)+)? } = self;
                $($crate::support::fingerprint::Fingerprint::feed($field, bytes);)*
            }
        }
    };
    ($type:ty: $($variant:ident $(($($part:ident),+))?)|+) => {
        impl $crate::support::fingerprint::Fingerprint for $type {
            fn feed(&self, bytes: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($($part),+))? => {
                        let tagged = (stringify!($variant), $($($part,)+)?);
                        $crate::support::fingerprint::Fingerprint::feed(&tagged, bytes);
                    })+
                }
            }
        }
    };
    ($($type:ty),+ => |$value:ident| $stand_in:expr) => {$(
        impl $crate::support::fingerprint::Fingerprint for $type {
            fn feed(&self, bytes: &mut Vec<u8>) {
                let $value = self;
                $crate::support::fingerprint::Fingerprint::feed(&$stand_in, bytes);
            }
        }
    )+};
}
pub(crate) use fingerprint;

impl Fingerprint for u64 {
    /// Packs seven bits into each byte, since most numbers are small and hashing costs by the byte.
    fn feed(&self, bytes: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        bytes.push(rest as u8);
    }
}

fingerprint!(bool, u8, u32, usize, i64 => |number| *number as u64);
fingerprint!(u128 => |number| ((*number >> 64) as u64, *number as u64));
fingerprint!(String, smol_str::SmolStr => |text| text.as_str());

impl Fingerprint for str {
    fn feed(&self, bytes: &mut Vec<u8>) {
        self.len().feed(bytes);
        bytes.extend_from_slice(self.as_bytes());
    }
}

impl Fingerprint for Digest {
    fn feed(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(self.as_bytes());
    }
}

impl<T: Fingerprint> Fingerprint for [T] {
    fn feed(&self, bytes: &mut Vec<u8>) {
        self.len().feed(bytes);
        for element in self {
            element.feed(bytes);
        }
    }
}

/// Implements [`Fingerprint`] for generic types, each by an expression that stands for its value.
macro_rules! containers {
    ($([$($bounds:tt)*] $type:ty => |$value:ident| $inner:expr;)+) => {$(
        impl<$($bounds)*> Fingerprint for $type {
            fn feed(&self, bytes: &mut Vec<u8>) {
                let $value = self;
                $inner.feed(bytes);
            }
        }
    )+};
}

containers! {
    [T: Fingerprint + ?Sized] &T => |pointer| (**pointer);
    [T: Fingerprint + ?Sized] Box<T> => |pointer| (**pointer);
    [T: Fingerprint + ?Sized] Arc<T> => |pointer| (**pointer);
    [T: Fingerprint] Vec<T> => |list| list[..];
    [T: Fingerprint] Option<T> => |option| option.as_slice();
    [T: Fingerprint, const N: usize] [T; N] => |list| list[..];
    [T: Fingerprint, const N: usize] smallvec::SmallVec<[T; N]> => |list| list[..];
    [T] Shared<T> => |shared| shared.digest();
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),+))+) => {$(
        impl<$($part: Fingerprint),+> Fingerprint for ($($part,)+) {
            fn feed(&self, bytes: &mut Vec<u8>) {
                $(self.$index.feed(bytes);)+
            }
        }
    )+};
}

tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// A value that many others refer to. It keeps its fingerprint, so comparing and fingerprinting
/// those others does not walk it again. It is serialized as the value itself.
#[derive(Debug)]
pub(crate) struct Shared<T>(Arc<Fingerprinted<T>>);

#[derive(Debug)]
struct Fingerprinted<T> {
    digest: Digest,
    value: T,
}

impl<T: Fingerprint> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
        let digest = value.fingerprint();
        Self(Arc::new(Fingerprinted { digest, value }))
    }
}

impl<T> Shared<T> {
    pub(crate) fn digest(&self) -> Digest {
        self.0.digest
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.value
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}

impl<T> Eq for Shared<T> {}

impl<T> std::hash::Hash for Shared<T> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.digest().hash(hasher);
    }
}

impl<T: Ord> Ord for Shared<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other {
            Ordering::Equal
        } else {
            T::cmp(self, other)
        }
    }
}

impl<T: Ord> PartialOrd for Shared<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<'de, T: Deserialize<'de> + Fingerprint> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}
