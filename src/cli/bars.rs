//! Shows the progress of a command as a bar on stderr. indicatif draws no bar when stderr is not a
//! terminal.

use std::io::Write;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressState, ProgressStyle};

use crate::support::progress::{Progress, Stage};

/// Shows one bar at a time, for the stage that is running.
pub(super) struct Bars {
    current: RwLock<ProgressBar>,
}

impl Bars {
    pub(super) fn new() -> Arc<Self> {
        Arc::new(Self {
            current: RwLock::new(ProgressBar::hidden()),
        })
    }

    /// Shows bars while `work` runs, and leaves the terminal clean.
    pub(super) fn during<T>(work: impl FnOnce(Arc<dyn Progress>) -> T) -> T {
        let bars = Self::new();
        let result = work(bars.clone());
        bars.clear();
        result
    }

    pub(super) fn clear(&self) {
        self.current().finish_and_clear();
    }

    fn current(&self) -> RwLockReadGuard<'_, ProgressBar> {
        self.current.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Bars {
    fn begin(&self, stage: Stage, total: Option<u64>) {
        self.clear();
        if stage == Stage::Waiting {
            let note =
                "Waiting for another advgen command to finish with this project or its target…";
            writeln!(std::io::stderr(), "{note}").ok();
        }
        let Some(template) = template(stage, total) else {
            return;
        };
        let style = ProgressStyle::with_template(template)
            .expect("the templates are valid")
            .with_key("rate", write_rate)
            .progress_chars("=> ");
        let bar = match total {
            Some(total) => ProgressBar::new(total),
            None => ProgressBar::no_length(),
        };
        let bar = bar.with_style(style);
        if !bar.is_hidden() && stage != Stage::Uploading {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        *self.current.write().unwrap_or_else(PoisonError::into_inner) = bar;
    }

    fn advance(&self, amount: u64) {
        if amount > 0 {
            self.current().inc(amount);
        }
    }
}

/// The indicatif template of a stage's bar, or `None` for a stage that has no bar.
fn template(stage: Stage, total: Option<u64>) -> Option<&'static str> {
    let template = match (stage, total) {
        (Stage::Waiting, _) => return None,
        (Stage::Parsing, _) => "{spinner} Reading levels",
        (Stage::Exploring, None) => "{spinner} Exploring  {human_pos} states, {rate}/s, {elapsed}",
        // The total is that of the last build, so it is only a guess.
        (Stage::Exploring, Some(_)) => {
            "Exploring [{bar:20}] {human_pos} of about {human_len} states, {rate}/s, {eta} left"
        }
        (Stage::Proving, _) => "{spinner} Proving [{bar:20}] {pos} s of at most {len} s",
        (Stage::Analysing, None) => "{spinner} Analysing  {elapsed}",
        (Stage::Analysing, Some(_)) => {
            "Measuring [{bar:20}] {human_pos} of {human_len} pages, {eta} left"
        }
        (Stage::Comparing, _) => "{spinner} Comparing  {human_pos} pages read from the site",
        (Stage::Writing, _) => {
            "Writing [{bar:20}] {human_pos} of {human_len} pages, {rate}/s, {eta} left"
        }
        // ssh may ask for a password, and a spinner would write over its question.
        (Stage::Uploading, None) => return None,
        (Stage::Uploading, Some(_)) => {
            "Uploading [{bar:20}] {human_pos} of {human_len} files, {rate}/s, {eta} left"
        }
        (Stage::Finishing, _) => "{spinner} Finishing",
    };
    Some(template)
}

/// Fills in `{rate}` in a template, as a whole number for each second.
fn write_rate(state: &ProgressState, out: &mut dyn std::fmt::Write) {
    write!(out, "{}", HumanCount(state.per_sec() as u64)).ok();
}
