//! The ways in which an expression or an effect can fail during play, and where it failed.

use serde::{Deserialize, Serialize};

use crate::model::program::{ModifierId, Name, Number};
use crate::support::digest::Digest;
use crate::support::fingerprint::Shared;

/// Why an expression has no value, or why a number cannot take a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    OutOfRange(Shared<Number>, i64),
    /// Holds the name of the function in which the division happens, if it is in a function.
    DivisionByZero(Option<Name>),
    /// Holds the name of the function in which the overflow happens, if it is in a function.
    Overflow(Option<Name>),
    /// An operation was given an open value of a kind that it cannot take.
    WrongKind,
    /// Recursive calls have filled their stack.
    TooDeep,
}

/// The fault is boxed, so that a value comes back in registers.
pub(crate) type Fallible<T> = Result<T, Box<Fault>>;

/// A fault, with the place in its vertex at which it happened.
#[derive(Debug)]
pub(crate) struct RuntimeFault {
    pub(crate) modifier: ModifierId,
    pub(crate) site: FaultSite,
    pub(crate) fault: Box<Fault>,
}

/// The part of a modifier that an expression is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum FaultSite {
    Guard,
    Text,
    Link,
}

/// What the faults at one place have in common, whichever states they happen in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct FaultKind {
    pub(crate) modifier: ModifierId,
    pub(crate) site: FaultSite,
    /// The digest of the number that leaves its range, if that is the fault.
    pub(crate) range: Option<Digest>,
}

impl RuntimeFault {
    pub(crate) fn kind(&self) -> FaultKind {
        let range = match &*self.fault {
            Fault::OutOfRange(number, _) => Some(number.digest()),
            _ => None,
        };
        FaultKind {
            modifier: self.modifier,
            site: self.site,
            range,
        }
    }
}
