//! Lists the files that a build reads, and the folders in which a change to them would show.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::config::{self, Config};
use super::guard::real_path;
use super::unsaved::Unsaved;
use super::walk::{SourceFolder, has_extension};
use super::{catalogue, media, story};

/// No system follows more links in a row than this.
const MAX_LINK_CHAIN: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A level or the settings, which decide the game's states.
    Game,
    /// The intro, the head, the prologue, the epilogue or a catalogue.
    Html,
    Asset,
}

/// Listing never fails: what is missing or broken now is listed, so that its mending is noticed.
#[derive(Default)]
pub(crate) struct Sources {
    pub(crate) files: Vec<(PathBuf, Role)>,
    /// Each folder exists, and is named by its real path.
    pub(crate) folders: BTreeSet<PathBuf>,
}

impl Sources {
    pub(crate) fn list(root: &Path) -> Self {
        let mut lister = Lister {
            root,
            sources: Self::default(),
        };
        lister.add_file(config::file_in(root), Role::Game);
        lister.add_catalogues();
        if let Ok(config) = Config::load(root) {
            lister.add_files_named_in(&config);
        }
        lister.sources
    }
}

struct Lister<'a> {
    root: &'a Path,
    sources: Sources,
}

impl Lister<'_> {
    fn add_catalogues(&mut self) {
        let folder = self.root.join(catalogue::FOLDER);
        // The folder is watched as the parent of a file that it may come to hold.
        self.add_parents(&folder.join("any"));
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if has_extension(&entry.path(), &["ftl"]) {
                self.add_file(entry.path(), Role::Html);
            }
        }
    }

    fn add_files_named_in(&mut self, config: &Config) {
        let root = self.root;
        for file in config.html_files().into_iter().flatten() {
            self.add_file(root.join(&file.path), Role::Html);
        }
        let out = real_path(&root.join(&config.out.path));
        if let Some(main) = &config.ink {
            let story = story::read(root, &main.path, &Unsaved::default());
            for file in media::find(&story, &out).into_values() {
                self.add_file(file, Role::Asset);
            }
            for path in story.paths {
                self.add_file(path, Role::Game);
            }
        } else {
            self.add_tree(
                &root.join(&config.levels.path),
                &out,
                SourceFolder::Levels,
                Role::Game,
            );
        }
        self.add_tree(
            &root.join(&config.assets.path),
            &out,
            SourceFolder::Assets,
            Role::Asset,
        );
    }

    fn add_file(&mut self, path: PathBuf, role: Role) {
        self.add_parents(&path);
        self.sources.files.push((path, role));
    }

    /// `out` is the site's folder, which is never searched.
    fn add_tree(&mut self, folder: &Path, out: &Path, kind: SourceFolder, role: Role) {
        self.add_parents(folder);
        let is_ignored = |path: &Path| kind.ignores_below(folder, path);
        let walk = WalkDir::new(folder).follow_links(true);
        let mut walk = walk
            .into_iter()
            .filter_entry(|entry| !is_ignored(entry.path()));
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    // A broken link is listed, so that the return of its target is noticed.
                    if let Some(path) = error.path()
                        && path.symlink_metadata().is_ok()
                        && !is_ignored(path)
                    {
                        self.add_file(path.to_owned(), role);
                    }
                    continue;
                }
            };
            if entry.path_is_symlink() {
                self.add_parents(entry.path());
            }
            if entry.file_type().is_dir() {
                let real = real_path(entry.path());
                if real.starts_with(out) {
                    walk.skip_current_dir();
                } else {
                    self.sources.folders.insert(real);
                }
            } else if kind.takes(entry.path()) {
                self.sources.files.push((entry.into_path(), role));
            }
        }
    }

    /// Adds the folder that holds `path`, and that of each link on the way to its target. Inside
    /// the project their parents count too, since any of them can be swapped for another.
    fn add_parents(&mut self, path: &Path) {
        let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        for hop in std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINK_CHAIN) {
            let existing = hop.ancestors().skip(1).filter(|folder| folder.is_dir());
            for (depth, folder) in existing.enumerate() {
                if depth > 0 && !folder.starts_with(self.root) {
                    break;
                }
                self.sources.folders.insert(real_path(folder));
            }
        }
    }
}
