//! Reads a story in Ink, with the files that it includes.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use super::files::{in_any_case, read_file, with_slashes};
use super::walk::has_extension;
use crate::build::pipeline::Inputs;
use crate::build::queries::{Notation, SourceFile};
use crate::front::ink::includes;
use crate::support::diagnostic::{Code, Diagnostic, Result};
use crate::support::paths::folded;

pub(super) struct StoryFiles {
    /// The main file comes first. An included file that is missing is left out, and the front end
    /// reports it at the line that asks for it.
    pub(super) files: Result<Vec<SourceFile>>,
    /// The paths of all that the story asks for, whether or not they exist.
    pub(super) paths: Vec<PathBuf>,
}

/// `main` is a path from `root`.
pub(super) fn read(root: &Path, main: &Path) -> StoryFiles {
    let main = with_slashes(main);
    let mut queue = VecDeque::from([main.clone()]);
    let mut known = BTreeSet::from([main.clone()]);
    let mut files = Vec::new();
    let mut paths = Vec::new();
    while let Some(name) = queue.pop_front() {
        let written = root.join(&name);
        let path = in_any_case(&written).unwrap_or(written);
        paths.push(path.clone());
        if name != main && !path.exists() {
            continue;
        }
        let bytes = match read_file(&path) {
            Ok(bytes) => bytes,
            Err(error) => {
                return StoryFiles {
                    files: Err(error),
                    paths,
                };
            }
        };
        for included in includes(&main, &bytes) {
            if known.insert(included.clone()) {
                queue.push_back(included);
            }
        }
        files.push(SourceFile {
            name,
            bytes: bytes.into(),
        });
    }
    StoryFiles {
        files: Ok(files),
        paths,
    }
}

/// The inputs of a story that is named by itself, with no project and so with the default settings.
pub(crate) fn inputs_of_story(main: &Path) -> Result<Inputs> {
    if !has_extension(main, &["ink"]) {
        let message = format!(
            "{} is not a story in Ink, whose name ends in .ink",
            main.display()
        );
        return Err(
            Diagnostic::error(Code::Config, message).hint("for a project, name its folder with -C")
        );
    }
    let mut inputs = Inputs::plain(read(Path::new("."), main).files?);
    inputs.setup.notation = Notation::Ink;
    Ok(inputs)
}

/// The name of the story in a folder that no other there includes, if the folder has any.
pub(super) fn find_main(folder: &Path) -> Result<Option<String>> {
    let mut names = BTreeSet::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if has_extension(&entry.path(), &["ink"])
            && let Ok(name) = entry.file_name().into_string()
            && !name.starts_with('.')
        {
            names.insert(name);
        }
    }
    for name in names.clone() {
        let bytes = read_file(&folder.join(&name))?;
        let included: BTreeSet<String> = includes(&name, &bytes)
            .iter()
            .map(|path| folded(path))
            .collect();
        names.retain(|other| *other == name || !included.contains(&folded(other)));
    }
    // Of several, the longest is most likely the story, and the others are drafts.
    let size = |name: &String| folder.join(name).metadata().map_or(0, |file| file.len());
    Ok(names.into_iter().max_by_key(size))
}
