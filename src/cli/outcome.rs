//! How a command begins and ends.

use std::path::Path;
use std::process::ExitCode;

use crate::build::project::Project;
use crate::support::diagnostic::Diagnostic;

/// A command gives its exit status, or the diagnostics that stopped it, which are not printed yet.
/// Wrong usage ends earlier, in clap, with status 2.
pub(super) type Outcome = Result<ExitCode, Vec<Diagnostic>>;

/// The project that the working folder belongs to.
pub(super) fn current_project() -> Result<Project, Diagnostic> {
    Project::find(Path::new("."))
}

pub(super) fn exit_status(is_ok: bool) -> Outcome {
    Ok(if is_ok {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// A failure that comes after some warnings is reported with them.
pub(super) fn after_warnings(warnings: &[Diagnostic], error: Diagnostic) -> Vec<Diagnostic> {
    [warnings, &[error]].concat()
}
