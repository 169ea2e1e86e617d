//! Reads a story in Ink, with the files that it includes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::gather::read_file;
use super::walk::has_extension;
use crate::build::pipeline::Inputs;
use crate::build::queries::{LevelText, Notation};
use crate::front::ink::includes;
use crate::support::diagnostic::{Code, Diagnostic, Result};

/// Gives the files that could be read, and the paths of all that the story asks for. `main` starts from `root`.
///
/// The front end reports an included file that is missing, at the line that asks for it.
pub(super) fn read(root: &Path, main: &Path) -> (Result<Vec<LevelText>>, Vec<PathBuf>) {
    let main = main
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    let (mut names, mut known) = (vec![main.clone()], BTreeSet::from([main.clone()]));
    let (mut files, mut paths) = (Vec::new(), Vec::new());
    while let Some(name) = names.get(paths.len()).cloned() {
        let path = in_any_case(root.join(&name));
        let bytes = (name == main || path.exists())
            .then(|| read_file(&path))
            .transpose();
        paths.push(path);
        match bytes {
            Ok(None) => {}
            Ok(Some(bytes)) => {
                names.extend(
                    includes(&main, &bytes)
                        .into_iter()
                        .filter(|name| known.insert(name.clone())),
                );
                files.push(LevelText {
                    name,
                    bytes: bytes.into(),
                });
            }
            Err(error) => return (Err(error), paths),
        }
    }
    (Ok(files), paths)
}

/// A story that was written where letter case does not count must build everywhere.
fn in_any_case(path: PathBuf) -> PathBuf {
    let alike = || {
        let (folder, name) = (
            in_any_case(path.parent()?.to_owned()),
            path.file_name()?.to_str()?.to_lowercase(),
        );
        let files = folder.read_dir().ok()?.flatten();
        files
            .filter(|file| file.file_name().to_string_lossy().to_lowercase() == name)
            .map(|file| file.path())
            .min()
    };
    (!path.exists()).then(alike).flatten().unwrap_or(path)
}

/// The inputs of a story that is named by itself, with no project and so with the default settings.
pub(crate) fn inputs_of_story(main: &Path) -> Result<Inputs> {
    if !has_extension(main, &["ink"]) {
        return Err(Diagnostic::error(
            Code::Config,
            format!(
                "{} is not a story in Ink, whose name ends in .ink",
                main.display()
            ),
        )
        .hint("for a project, name its folder with -C"));
    }
    let mut inputs = Inputs::plain(read(Path::new("."), main).0?);
    inputs.setup.notation = Notation::Ink;
    Ok(inputs)
}

/// The story in a folder that no other there includes, if the folder has any.
pub(super) fn find_main(folder: &Path) -> Result<Option<String>> {
    let files = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|file| has_extension(&file.path(), &["ink"]));
    let mut names = BTreeSet::from_iter(
        files
            .filter_map(|file| file.file_name().into_string().ok())
            .filter(|name| !name.starts_with('.')),
    );
    for name in names.clone() {
        let included = includes(&name, &read_file(&folder.join(&name))?);
        names.retain(|other| {
            *other == name
                || !included
                    .iter()
                    .any(|it| it.to_lowercase() == other.to_lowercase())
        });
    }
    // Of several, the longest is most likely the story, and the others drafts.
    Ok(names
        .into_iter()
        .max_by_key(|name| folder.join(name).metadata().map_or(0, |file| file.len())))
}
