//! The result of checking a game.

use crate::support::diagnostic::Diagnostic;

pub(crate) struct Verdict {
    pub(crate) findings: Vec<Diagnostic>,
    /// How many findings were left out because the settings allow them.
    pub(crate) allowed: u64,
    /// This is `None` if no win is declared, or if an incomplete search found no win.
    pub(crate) is_winnable: Option<bool>,
    /// Whether every search that the check needed ran to its end.
    pub(crate) is_proved: bool,
}
