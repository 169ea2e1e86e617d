//! The result of checking a game.

use serde::Serialize;

use crate::support::diagnostic::Diagnostic;

#[derive(Default)]
pub(crate) struct Verdict {
    pub(crate) findings: Vec<Diagnostic>,
    /// How many findings were left out because the settings allow them.
    pub(crate) allowed: u64,
    /// This is `None` if no win is declared, or if it is undecided whether any play wins.
    pub(crate) is_winnable: Option<bool>,
    /// The lines about which some question is undecided, in order. A game with none is proved.
    pub(crate) undecided: Vec<UndecidedLine>,
}

impl Verdict {
    /// Adds what the check of the game's assertions has found.
    pub(crate) fn add(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.allowed += other.allowed;
        self.undecided.extend(other.undecided);
    }
}

/// The field names are keys of `advgen check --json`.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub(crate) struct UndecidedLine {
    pub(crate) file: String,
    pub(crate) line: usize,
}
