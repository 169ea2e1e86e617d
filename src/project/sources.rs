//! Lists the files that a build reads, and the folders in which a change to them would show.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::config::{self, CONFIG_FILE, Config};
use super::guard::real_path;
use super::walk::Wanted;

/// More links in a row than any system follows.
const LONGEST_CHAIN: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A level or the settings, which decide the game's states.
    Game,
    /// The intro, the prologue or the epilogue.
    Html,
    Asset,
}

/// Never fails: what is missing or broken now is listed so that its mending is noticed.
#[derive(Default)]
pub(crate) struct Sources {
    pub(crate) files: Vec<(PathBuf, Role)>,
    /// Real paths of folders that exist.
    pub(crate) folders: BTreeSet<PathBuf>,
}

impl Sources {
    pub(crate) fn list(root: &Path) -> Self {
        let mut sources = Self::default();
        sources.add_file(root, config::find_file(root).unwrap_or_else(|| root.join(CONFIG_FILE)), Role::Game);
        let Ok(config) = Config::load(root) else { return sources };
        for file in [&config.intro, &config.prologue, &config.epilogue].into_iter().flatten() {
            sources.add_file(root, root.join(&file.path), Role::Html);
        }
        let out = real_path(&root.join(&config.out.path));
        for (folder, wanted, role) in
            [(&config.levels, Wanted::Levels, Role::Game), (&config.assets, Wanted::Assets, Role::Asset)]
        {
            sources.add_tree(root, &root.join(&folder.path), &out, wanted, role);
        }
        sources
    }

    fn add_file(&mut self, root: &Path, path: PathBuf, role: Role) {
        self.add_way_to(root, &path);
        self.files.push((path, role));
    }

    fn add_tree(&mut self, root: &Path, folder: &Path, out: &Path, wanted: Wanted, role: Role) {
        self.add_way_to(root, folder);
        let is_ignored = |path: &Path| wanted.ignores_below(folder, path);
        let mut walk = WalkDir::new(folder)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| !is_ignored(entry.path()));
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    if let Some(broken) =
                        error.path().filter(|path| path.symlink_metadata().is_ok() && !is_ignored(path))
                    {
                        self.add_file(root, broken.to_owned(), role);
                    }
                    continue;
                }
            };
            if entry.path_is_symlink() {
                self.add_way_to(root, entry.path());
            }
            if !entry.file_type().is_dir() {
                self.files.extend(wanted.takes(entry.path()).then(|| (entry.path().to_owned(), role)));
            } else if real_path(entry.path()).starts_with(out) {
                walk.skip_current_dir();
            } else {
                self.folders.insert(real_path(entry.path()));
            }
        }
    }

    /// The folders that hold `path` and each link on the way to it. Inside the project their
    /// parents count too, since any of them can be swapped for another.
    fn add_way_to(&mut self, root: &Path, path: &Path) {
        let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        for hop in std::iter::successors(Some(path.to_owned()), follow).take(LONGEST_CHAIN) {
            let existing = hop.ancestors().skip(1).filter(|folder| folder.is_dir()).enumerate();
            let watched = existing.take_while(|(at, folder)| *at == 0 || folder.starts_with(root));
            self.folders.extend(watched.map(|(_, folder)| real_path(folder)));
        }
    }
}
