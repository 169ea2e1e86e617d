//! Checks an export against the limits of itch.io, other than the number of files. Passing a limit
//! is only a warning, since the export may be meant for another host.

use std::collections::BTreeMap;

use indicatif::DecimalBytes;

use crate::support::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::support::paths::folded;

const MEGABYTE: u64 = 1_000_000;
const MAX_FILE_BYTES: u64 = 200 * MEGABYTE;
const MAX_GAME_BYTES: u64 = 500 * MEGABYTE;
const MAX_PATH_CHARS: usize = 240;

/// Warns of each limit that is exceeded. `files` has each path with its size before compression.
pub(super) fn exceeded(files: &[(String, u64)]) -> Vec<Diagnostic> {
    let mut warnings = Diagnostics::default();
    let total_size = files.iter().map(|(_, size)| size).sum();
    if total_size > MAX_GAME_BYTES {
        warnings.add(|| game_too_large(total_size));
    }
    let mut paths_by_folded = BTreeMap::new();
    for (path, size) in files {
        if *size > MAX_FILE_BYTES {
            warnings.add(|| file_too_large(path, *size));
        }
        if path.chars().count() > MAX_PATH_CHARS {
            warnings.add(|| path_too_long(path));
        }
        if let Some(earlier_path) = paths_by_folded.insert(folded(path), path) {
            warnings.add(|| paths_collide(earlier_path, path));
        }
    }
    warnings.finish()
}

fn game_too_large(size: u64) -> Diagnostic {
    too_large("unpacked, the game", size, MAX_GAME_BYTES)
        .hint("shrink the assets, or try `--format player`")
}

fn file_too_large(path: &str, size: u64) -> Diagnostic {
    too_large(&format!("`{path}`"), size, MAX_FILE_BYTES).hint("shrink it, or split it")
}

fn too_large(subject: &str, size: u64, limit: u64) -> Diagnostic {
    let size = DecimalBytes(size);
    let limit = limit / MEGABYTE;
    warning(format!(
        "{subject} is {size}, and itch.io takes at most {limit} MB"
    ))
}

fn path_too_long(path: &str) -> Diagnostic {
    let message = format!(
        "the path `{path}` is longer than the {MAX_PATH_CHARS} characters that itch.io takes"
    );
    warning(message).hint("shorten it")
}

fn paths_collide(first: &str, second: &str) -> Diagnostic {
    let message = format!(
        "`{first}` and `{second}` differ only in letter case or in how an accent is stored, so one \
         may replace the other"
    );
    warning(message).hint("rename one")
}

fn warning(message: String) -> Diagnostic {
    Diagnostic::error(Code::Limit, message).into_warning()
}
