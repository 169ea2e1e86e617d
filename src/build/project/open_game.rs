//! A game as an author is editing it: with texts that are not saved, and perhaps with errors.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{self, CONFIG_FILE, Config};
use super::files::in_any_case;
use super::gather::gather;
use super::memory::Memory;
use super::story;
use super::unsaved::Unsaved;
use super::walk::{has_extension, real_path};
use crate::build::pipeline::{
    BuildOptions, Checker, Inputs, Reading, SiteFormat, index_names, read_for_player, refuse_pages,
};
use crate::build::queries::{Notation, SourceFile};
use crate::front::names::NameIndex;
use crate::support::diagnostic::{Diagnostic, SavedText};

/// What makes some files one game. Its paths are real ones.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Home {
    /// A folder with settings.
    Project(PathBuf),
    /// A level, or the main file of a story, that is in no project.
    Loose(PathBuf),
}

pub(crate) struct OpenGame {
    home: Home,
    memory: Memory,
}

/// The game as it was at one moment.
pub(crate) struct Snapshot {
    pub(crate) inputs: Arc<Inputs>,
    pub(crate) reading: Reading,
    /// Says so if the game cannot be built as pages. It can be proved and renamed all the same.
    format_error: Option<Diagnostic>,
}

impl Snapshot {
    /// All that is wrong and needs no search.
    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        let all = self.reading.diagnostics.iter().chain(&self.format_error);
        all.cloned().collect()
    }
}

impl Home {
    /// The game that a file belongs to. Gives `None` for a kind of file that no game has.
    pub(crate) fn of_file(path: &Path, unsaved: &Unsaved) -> Option<Self> {
        let path = real_path(path);
        let folder = path.parent()?;
        let is_story = has_extension(&path, &["ink"]);
        if path.file_name()?.eq_ignore_ascii_case(CONFIG_FILE) {
            return Some(Self::Project(folder.to_owned()));
        }
        if !is_story && !has_extension(&path, &["adv"]) {
            return None;
        }
        if let Some(root) = config::find_root(folder)
            && may_be_in_project(root, &path, unsaved)
        {
            return Some(Self::Project(root.to_owned()));
        }
        // An included file may be in a folder below that of the story's main file.
        let folders = folder.parent().into_iter().chain([folder]);
        let mut folders = folders.filter(|_| is_story);
        let including = folders.find_map(|folder| {
            let main = PathBuf::from(story::find_main(folder).ok()??);
            is_in_story(folder, &main, &path, unsaved).then(|| folder.join(main))
        });
        Some(Self::Loose(including.unwrap_or_else(|| path.clone())))
    }

    /// The folder that the names of the game's files start from.
    fn root(&self) -> &Path {
        match self {
            Self::Project(root) => root,
            Self::Loose(file) => file.parent().unwrap_or(file),
        }
    }
}

fn read_config(root: &Path, unsaved: &Unsaved) -> Result<Config, Vec<Diagnostic>> {
    Config::parse(&unsaved.read(&config::file_in(root))?)
}

/// Settings with an error cannot tell, and their author must hear of that error.
fn may_be_in_project(root: &Path, path: &Path, unsaved: &Unsaved) -> bool {
    let Ok(config) = read_config(root, unsaved) else {
        return true;
    };
    match &config.ink {
        Some(main) => is_in_story(root, &main.path, path, unsaved),
        None => has_extension(path, &["adv"]),
    }
}

fn is_in_story(root: &Path, main: &Path, path: &Path, unsaved: &Unsaved) -> bool {
    let paths = story::read(root, main, unsaved).paths;
    paths.iter().any(|own| real_path(own) == path)
}

impl OpenGame {
    pub(crate) fn new(home: Home) -> Self {
        Self {
            home,
            memory: Memory::default(),
        }
    }

    pub(super) fn has_settings(&self) -> bool {
        matches!(self.home, Home::Project(_))
    }

    /// The real path of the file that diagnostics know by this name.
    pub(crate) fn path_of(&self, name: &str) -> PathBuf {
        let written = self.home.root().join(name);
        real_path(&in_any_case(&written).unwrap_or(written))
    }

    pub(crate) fn text_of(&self, name: &str, unsaved: &Unsaved) -> Result<SavedText, Diagnostic> {
        Ok(SavedText::new(name, &unsaved.read(&self.path_of(name))?))
    }

    /// Finds all that is wrong without a search. Fails if the settings or the files cannot be read.
    pub(crate) fn read(&mut self, unsaved: &Unsaved) -> Result<Snapshot, Vec<Diagnostic>> {
        self.memory.unsaved = unsaved.clone();
        let (inputs, format) = match &self.home {
            Home::Project(root) => {
                let config = read_config(root, unsaved)?;
                let options = BuildOptions::default();
                let (inputs, output) = gather(root, config, &options, &mut self.memory)?;
                (inputs, output.format)
            }
            Home::Loose(file) => (self.loose_inputs(file)?, SiteFormat::Player),
        };
        let reading = read_for_player(&mut self.memory.compiler, &inputs);
        let mut format_error = None;
        if format == SiteFormat::Pages && reading.is_ok() {
            format_error = refuse_pages(&reading.game, inputs.setup.notation);
        }
        Ok(Snapshot {
            inputs: Arc::new(inputs),
            reading,
            format_error,
        })
    }

    fn loose_inputs(&self, file: &Path) -> Result<Inputs, Diagnostic> {
        let unsaved = &self.memory.unsaved;
        let name = file.file_name().unwrap_or_default();
        if has_extension(file, &["ink"]) {
            let files = story::read(self.home.root(), Path::new(name), unsaved).files?;
            let mut inputs = Inputs::plain(files);
            inputs.setup.notation = Notation::Ink;
            return Ok(inputs);
        }
        Ok(Inputs::plain(vec![SourceFile {
            name: name.to_string_lossy().into_owned(),
            bytes: unsaved.read(file)?,
        }]))
    }

    pub(crate) fn names(&mut self, snapshot: &Snapshot) -> NameIndex {
        index_names(&mut self.memory.compiler, &snapshot.inputs)
    }

    /// Gives `None` if the game has an error that leaves nothing to search.
    pub(crate) fn checker(&mut self, snapshot: &Snapshot) -> Option<Checker> {
        Checker::new(&mut self.memory.compiler, snapshot.inputs.clone()).ok()
    }
}
