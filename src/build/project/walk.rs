//! Finds a project's level files and assets.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::support::diagnostic::{Code, Diagnostic};

/// Web servers read hidden files such as `.htaccess`, so only these names are kept from the assets.
const IGNORED_NAMES: [&str; 8] = [
    ".git",
    ".hg",
    ".svn",
    ".gitignore",
    ".gitkeep",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
];

/// The folders from which a project takes all that it finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SourceFolder {
    Levels,
    Assets,
}

impl SourceFolder {
    /// Whether a file or folder is an editor's, the system's or version control's.
    fn ignores(self, name: &str) -> bool {
        if self == Self::Levels {
            return name.starts_with('.');
        }
        IGNORED_NAMES.contains(&name)
|| [".#", "._", ".~lock."].iter().any(|start| name.starts_with(start))
|| ["~", "___jb_tmp___"].iter().any(|end| name.ends_with(end))
// Vim makes this file to see whether it may write in a folder.
|| name == "4913"
|| (name.starts_with('#') && name.ends_with('#'))
|| (name.starts_with('.') && [".swp", ".swo", ".swx"].iter().any(|end| name.ends_with(end)))
    }

    pub(super) fn ignores_below(self, folder: &Path, path: &Path) -> bool {
        path != folder
            && path
                .file_name()
                .is_some_and(|name| self.ignores(&name.to_string_lossy()))
    }

    pub(super) fn takes(self, file: &Path) -> bool {
        self == Self::Assets || has_extension(file, &["adv"]) || is_misnamed_level(file)
    }
}

pub(crate) fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| {
        extensions
            .iter()
            .any(|wanted| found.eq_ignore_ascii_case(wanted))
    })
}

/// Notepad, TextEdit and word processors add an ending of their own, which the system then hides.
pub(super) fn is_misnamed_level(file: &Path) -> bool {
    has_extension(file, &["txt", "rtf", "doc", "docx", "odt"])
        && has_extension(&file.with_extension(""), &["adv"])
}

/// Lists the wanted files below `folder`, from there, in natural order. Links are followed.
pub(super) fn find(
    folder: &Path,
    wanted: SourceFolder,
    out: &Path,
    errors: &mut Vec<Diagnostic>,
) -> Vec<PathBuf> {
    let is_ignored = |path: &Path| wanted.ignores_below(folder, path);
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut walk = walk
        .into_iter()
        .filter_entry(|entry| !is_ignored(entry.path()));
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if entry.path_is_symlink() && leads_to_site(entry.path(), out) => {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                let message = format!(
                    "the link {} leads to the output folder",
                    entry.path().display()
                );
                let hint = "remove the link, or move what it leads to";
                errors.push(Diagnostic::error(Code::UnsafeOutput, message).hint(hint));
            }
            Ok(entry) if entry.file_type().is_file() && wanted.takes(entry.path()) => {
                files.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
            }
            Ok(_) => {}
            Err(error) if error.path().is_some_and(is_ignored) => {}
            Err(error) => errors.extend(describe(&error, wanted)),
        }
    }
    files.sort_by(|a, b| {
        natural_order(&a.to_string_lossy(), &b.to_string_lossy()).then_with(|| a.cmp(b))
    });
    files
}

fn leads_to_site(link: &Path, out: &Path) -> bool {
    let target = super::guard::real_path(link);
    // A link to one of its own parents is a loop, which has a clearer message.
    target.starts_with(out) || (out.starts_with(&target) && !link.starts_with(&target))
}

fn describe(error: &walkdir::Error, wanted: SourceFolder) -> Option<Diagnostic> {
    let path = error.path().unwrap_or(Path::new("a folder"));
    let link_error = |fault: &str| {
        Diagnostic::error(Code::Io, format!("the link {} {fault}", path.display()))
            .hint("remove the link, or point it elsewhere")
    };
    match error.io_error() {
        None => Some(link_error(
            "makes a loop: it leads to a folder that holds it",
        )),
        Some(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
            // Without an extension, it may have been a link to a folder of levels.
            let matters = path.is_symlink() && (wanted.takes(path) || path.extension().is_none());
            matters.then(|| link_error("leads to nothing"))
        }
        Some(cause)
            if path.is_symlink() && cause.kind() != std::io::ErrorKind::PermissionDenied =>
        {
            Some(link_error("makes a loop, or cannot be followed"))
        }
        Some(cause) => Some(Diagnostic::io("read", path, cause)),
    }
}

/// Compares runs of digits as numbers, so that `level-9` comes before `level-10`.
fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(text: &str) -> impl Iterator<Item = (bool, usize, &[u8])> {
        text.as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
            .map(|piece| {
                if !piece[0].is_ascii_digit() {
                    return (true, 0, piece);
                }
                let number = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
                (false, number.len(), number)
            })
    }
    pieces(a).cmp(pieces(b))
}
