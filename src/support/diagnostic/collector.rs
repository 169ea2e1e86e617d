//! Gathers diagnostics, and stops wording them once there are more than anyone reads.

use super::{Diagnostic, counted};

#[derive(Debug)]
pub(crate) struct Diagnostics<T = Diagnostic> {
    kept: Vec<T>,
    left_out: usize,
}

impl<T> Default for Diagnostics<T> {
    fn default() -> Self {
        Self {
            kept: Vec::new(),
            left_out: 0,
        }
    }
}

impl Diagnostics {
    /// This many diagnostics are kept, and the rest are only counted.
    pub(crate) const MAX: usize = 100;
}

impl<T: AsMut<Diagnostic>> Diagnostics<T> {
    /// `make` runs only for a diagnostic that is kept, which bounds the cost of a hopeless file.
    pub(crate) fn add(&mut self, make: impl FnOnce() -> T) {
        if self.kept.len() < Diagnostics::MAX {
            self.kept.push(make());
        } else {
            self.left_out += 1;
        }
    }

    /// Gives the diagnostics that were kept. The last of them says how many were not.
    pub(crate) fn finish(mut self) -> Vec<T> {
        if self.left_out > 0
            && let Some(last) = self.kept.last_mut()
        {
            let problems = counted(self.left_out as u64, "more problem");
            last.as_mut().hints.push(format!("not shown: {problems}"));
        }
        self.kept
    }
}
