//! A project on disk: its settings, its files, and the commands that act on it.

mod config;
mod gather;
mod guard;
mod init;
mod lock;
mod settings;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::pipeline::{self, BuildOptions, Report};
use crate::progress::Progress;
use crate::queries::Compiler;
use crate::site::{self, Site, Tally};
use config::{CONFIG_FILE, Config};
pub(crate) use gather::{read_html, read_limited};
pub(crate) use init::init;
use lock::Lock;

const CACHE_FOLDER: &str = ".advgen";

/// A folder with an `advgen.toml`. Keep it for further builds: it remembers their work.
pub struct Project {
    root: PathBuf,
    compiler: Compiler,
}

impl std::fmt::Debug for Project {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Project").field("root", &self.root).finish_non_exhaustive()
    }
}

impl Project {
    /// The project that `folder` belongs to: the nearest `advgen.toml` in it or above it.
    pub fn find(folder: &Path) -> std::result::Result<Self, Diagnostic> {
        let folder = guard::real_path(folder);
        folder.metadata().map_err(|error| Diagnostic::io("open", &folder, &error))?;
        match folder.ancestors().find(|folder| config::find_file(folder).is_some()) {
            Some(root) => Ok(Self { root: root.to_owned(), compiler: Compiler::default() }),
            None => Err(Diagnostic::error(
                Code::NoProject,
                format!("there is no {CONFIG_FILE} in {} or above it", folder.display()),
            )
            .hint("start a game with `advgen init`, or name a game's folder with -C")),
        }
    }

    /// Brings the site up to date. Waits while another command is at work on the project.
    pub fn build(&mut self, options: &BuildOptions, progress: Arc<dyn Progress>) -> Report {
        let _turn = Lock::take(&self.root, &*progress);
        match Config::load(&self.root).and_then(|config| gather::gather(&self.root, config, options)) {
            Ok((inputs, output)) => pipeline::build(&mut self.compiler, &inputs, &output, options, &progress),
            Err(errors) => Report::failure(errors),
        }
    }

    /// Removes our own files from the site, and the cache. Also gives the site's folder.
    pub(crate) fn clean(
        &self,
        out: Option<&Path>,
        progress: &dyn Progress,
    ) -> std::result::Result<(PathBuf, Tally), Vec<Diagnostic>> {
        let _turn = Lock::take(&self.root, progress);
        let config = Config::load(&self.root)?;
        let remove = || -> Result<(PathBuf, Tally)> {
            let root = guard::safe_output(&self.root, &config, out)?;
            let cache = self.root.join(CACHE_FOLDER);
            if cache.exists() {
                std::fs::remove_dir_all(&cache).map_err(|error| Diagnostic::io("remove", &cache, &error))?;
            }
            Ok((root.clone(), site::clean(&Site { root, shape: config.shape })?))
        };
        remove().map_err(|error| vec![error])
    }
}
