//! Lists the files that a build reads, and the folders in which a change to them would show.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::config::{self, CONFIG_FILE, Config};
use super::guard::real_path;
use super::walk::{SourceFolder, has_extension};
use super::{catalogue, story};

/// No system follows more links in a row than this.
const LONGEST_CHAIN: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A level or the settings, which decide the game's states.
    Game,
    /// The intro, the head, the prologue, the epilogue or a catalogue.
    Html,
    Asset,
}

/// Listing never fails: what is missing or broken now is listed so that its mending is noticed.
#[derive(Default)]
pub(crate) struct Sources {
    pub(crate) files: Vec<(PathBuf, Role)>,
    /// Each folder exists, and is named by its real path.
    pub(crate) folders: BTreeSet<PathBuf>,
}

impl Sources {
    pub(crate) fn list(root: &Path) -> Self {
        let mut sources = Self::default();
        sources.add_file(
            root,
            config::find_file(root).unwrap_or_else(|| root.join(CONFIG_FILE)),
            Role::Game,
        );
        sources.add_parents(root, &root.join(catalogue::FOLDER).join("any"));
        for file in root
            .join(catalogue::FOLDER)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
        {
            if has_extension(&file.path(), &["ftl"]) {
                sources.add_file(root, file.path(), Role::Html);
            }
        }
        let Ok(config) = Config::load(root) else {
            return sources;
        };
        for file in config.html_files().into_iter().flatten() {
            sources.add_file(root, root.join(&file.path), Role::Html);
        }
        let out = real_path(&root.join(&config.out.path));
        match &config.ink {
            Some(main) => story::read(root, &main.path)
                .1
                .into_iter()
                .for_each(|file| sources.add_file(root, file, Role::Game)),
            None => sources.add_tree(
                root,
                &root.join(&config.levels.path),
                &out,
                SourceFolder::Levels,
                Role::Game,
            ),
        }
        sources.add_tree(
            root,
            &root.join(&config.assets.path),
            &out,
            SourceFolder::Assets,
            Role::Asset,
        );
        sources
    }

    fn add_file(&mut self, root: &Path, path: PathBuf, role: Role) {
        self.add_parents(root, &path);
        self.files.push((path, role));
    }

    fn add_tree(
        &mut self,
        root: &Path,
        folder: &Path,
        out: &Path,
        wanted: SourceFolder,
        role: Role,
    ) {
        self.add_parents(root, folder);
        let is_ignored = |path: &Path| wanted.ignores_below(folder, path);
        let walk = WalkDir::new(folder).follow_links(true);
        let mut walk = walk
            .into_iter()
            .filter_entry(|entry| !is_ignored(entry.path()));
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let broken = error
                        .path()
                        .filter(|path| path.symlink_metadata().is_ok() && !is_ignored(path));
                    broken
                        .into_iter()
                        .for_each(|path| self.add_file(root, path.to_owned(), role));
                    continue;
                }
            };
            if entry.path_is_symlink() {
                self.add_parents(root, entry.path());
            }
            if !entry.file_type().is_dir() {
                self.files.extend(
                    wanted
                        .takes(entry.path())
                        .then(|| (entry.path().to_owned(), role)),
                );
            } else if real_path(entry.path()).starts_with(out) {
                walk.skip_current_dir();
            } else {
                self.folders.insert(real_path(entry.path()));
            }
        }
    }

    /// Adds the folders that hold `path` and each link on the way to it. Inside the project their
    /// parents count too, since any of them can be swapped for another.
    fn add_parents(&mut self, root: &Path, path: &Path) {
        let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        for hop in std::iter::successors(Some(path.to_owned()), follow).take(LONGEST_CHAIN) {
            let existing = hop
                .ancestors()
                .skip(1)
                .filter(|folder| folder.is_dir())
                .enumerate();
            let watched = existing.take_while(|(at, folder)| *at == 0 || folder.starts_with(root));
            self.folders
                .extend(watched.map(|(_, folder)| real_path(folder)));
        }
    }
}
