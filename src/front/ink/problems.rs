//! Gathers the errors in a story.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::front::syntax::Origin;
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Source};

/// A story that uses lists uses them everywhere, and must still be told of its threads.
const MOST_ALIKE: usize = 3;
/// Blocks, expressions and calls may nest this deep.
pub(super) const DEEPEST: usize = 64;

pub(super) struct Problems<'a> {
    sources: &'a [Source],
    /// The places that have been reported under each message.
    found: RefCell<(Diagnostics, BTreeMap<String, Vec<Origin>>)>,
}

impl<'a> Problems<'a> {
    pub(super) fn new(sources: &'a [Source]) -> Self {
        Self {
            sources,
            found: RefCell::default(),
        }
    }

    pub(super) fn add(&self, origin: Origin, error: Diagnostic) {
        let (all, places) = &mut *self.found.borrow_mut();
        let places = places.entry(error.message.clone()).or_default();
        if places.len() < MOST_ALIKE && !places.contains(&origin) {
            places.push(origin);
            all.add(|| error.at(&self.sources[origin.file as usize], origin.span));
        }
    }

    pub(super) fn error(&self, origin: Origin, code: Code, message: impl Into<String>) {
        self.add(origin, Diagnostic::error(code, message));
    }

    /// `what` completes "advgen does not support …".
    pub(super) fn unsupported(&self, origin: Origin, what: &str) {
        let error = Diagnostic::error(Code::Unsupported, format!("advgen does not support {what}"));
        self.add(
            origin,
            error.hint("the manual's page on Ink lists what a story can use"),
        );
    }

    pub(super) fn too_deep(&self, origin: Origin) {
        self.error(
            origin,
            Code::Limit,
            format!("this is nested more than {DEEPEST} deep"),
        );
    }

    pub(super) fn is_empty(&self) -> bool {
        self.found.borrow().1.is_empty()
    }

    pub(super) fn finish(self) -> Vec<Diagnostic> {
        self.found.into_inner().0.finish()
    }
}
