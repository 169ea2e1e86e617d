//! Writes edits into an author's own files.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::renaming::FileEdit;
use crate::support::diagnostic::{Diagnostic, Result};

/// All new texts are written beside their files first, so a full disk changes none of them.
pub(crate) fn write_edits(edits: &[FileEdit]) -> Result<()> {
    let mut drafts = Vec::new();
    for edit in edits {
        let bytes = edit.text.edited(&edit.replacements);
        let draft = write_beside(&edit.path, &bytes);
        drafts.push(draft.map_err(|error| Diagnostic::io("write", &edit.path, &error))?);
    }
    for (draft, edit) in drafts.into_iter().zip(edits) {
        if let Err(failure) = draft.persist(&edit.path) {
            return Err(Diagnostic::io("write", &edit.path, &failure.error));
        }
    }
    Ok(())
}

fn write_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let permissions = path.metadata()?.permissions();
    if permissions.readonly() {
        return Err(ErrorKind::PermissionDenied.into());
    }
    let mut draft = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    draft.write_all(bytes)?;
    draft.as_file().set_permissions(permissions)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
