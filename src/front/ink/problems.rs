//! Gathers the errors and warnings that come of compiling a story.

use std::collections::BTreeMap;

use crate::front::levels::core::Problem;
use crate::front::syntax::Origin;
use crate::support::diagnostic::{Code, Diagnostic};

/// A misspelt name may be used everywhere, and must not crowd out the other errors.
const MAX_ALIKE: usize = 3;
const MAX_PROBLEMS: usize = 100;

#[derive(Default)]
pub(crate) struct Problems {
    pub(super) in_story: Vec<Problem>,
    /// These point into the settings already.
    pub(super) in_settings: Vec<Diagnostic>,
    /// The places that have been reported under each message.
    places: BTreeMap<String, Vec<Origin>>,
    /// This counts the errors that were left out, too.
    pub(super) error_count: usize,
}

impl Problems {
    pub(super) fn add(&mut self, origin: Origin, diagnostic: Diagnostic) {
        let is_first_error = diagnostic.is_error() && !self.has_error();
        self.error_count += usize::from(diagnostic.is_error());
        if self.in_story.len() >= MAX_PROBLEMS && !is_first_error {
            return;
        }
        let places = self.places.entry(diagnostic.message.clone()).or_default();
        if places.len() < MAX_ALIKE && !places.contains(&origin) {
            places.push(origin);
            self.in_story.push(Problem {
                diagnostic,
                origin,
                first: None,
            });
        }
    }

    pub(super) fn error(&mut self, origin: Origin, code: Code, message: impl Into<String>) {
        self.add(origin, Diagnostic::error(code, message));
    }

    pub(super) fn add_in_settings(&mut self, error: Diagnostic) {
        self.error_count += 1;
        if !self
            .in_settings
            .iter()
            .any(|it| it.message == error.message)
        {
            self.in_settings.push(error);
        }
    }

    pub(super) fn has_error(&self) -> bool {
        self.error_count > 0
    }
}
