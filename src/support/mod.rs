//! Parts that every other group uses, and that know nothing of games.

pub(crate) mod address_space;
pub(crate) mod diagnostic;
pub(crate) mod digest;
pub(crate) mod file_memo;
pub(crate) mod fingerprint;
pub(crate) mod html;
pub(crate) mod paths;
pub(crate) mod progress;
pub(crate) mod tags;
