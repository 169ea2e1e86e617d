//! Temporary folders, which hold files on their way to or from a target.

use tempfile::TempDir;

use crate::support::diagnostic::{Diagnostic, Result};

pub(super) fn scratch_folder() -> Result<TempDir> {
    TempDir::new().map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), &error))
}
