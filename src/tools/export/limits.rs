//! The limits of itch.io other than the number of files. They are warnings, since an export may be for another host.

use std::collections::BTreeMap;

use indicatif::DecimalBytes;

use crate::support::diagnostic::{Code, Diagnostic, Diagnostics};

const LARGEST_FILE: u64 = 200_000_000;
const LARGEST_GAME: u64 = 500_000_000;
const LONGEST_PATH: usize = 240;

/// `files` has each path with its size before compression.
pub(super) fn exceeded(files: &[(String, u64)]) -> Vec<Diagnostic> {
    let (mut warnings, mut spellings) = (Diagnostics::default(), BTreeMap::new());
    let mut warn = |message: String, hint: &str| {
        warnings.add(|| {
            Diagnostic::error(Code::Limit, message)
                .into_warning()
                .hint(hint)
        })
    };
    let too_large = |what: &str, size: u64, limit: u64| {
        format!(
            "{what} is {}, and itch.io takes at most {} MB",
            DecimalBytes(size),
            limit / 1_000_000
        )
    };
    let total = files.iter().map(|(_, size)| size).sum();
    if total > LARGEST_GAME {
        warn(
            too_large("unpacked, the game", total, LARGEST_GAME),
            "shrink the assets, or try `--format player`",
        );
    }
    for (path, size) in files {
        if *size > LARGEST_FILE {
            warn(
                too_large(&format!("`{path}`"), *size, LARGEST_FILE),
                "shrink it, or split it",
            );
        }
        if path.chars().count() > LONGEST_PATH {
            warn(
                format!(
                    "the path `{path}` is longer than the {LONGEST_PATH} characters that itch.io takes"
                ),
                "shorten it",
            );
        }
        if let Some(other) = spellings.insert(path.to_lowercase(), path) {
            warn(
                format!(
                    "`{other}` and `{path}` differ only in letter case, so one may replace the other"
                ),
                "rename one",
            );
        }
    }
    warnings.finish()
}
