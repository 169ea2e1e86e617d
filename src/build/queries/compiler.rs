//! The handle through which commands use the database.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use salsa::Setter;

use super::database::{Database, Db, run_ahead};
use super::explorer::{Halt, search};
use super::file_numbers::number_files;
use super::inputs::{
    GameFile, LanguageInput, LintInput, Notation, PlayerInput, Setup, SourceFile, Sources,
};
use super::untracked::{Explorations, Untracked};
use super::{exploring, linting, player, reading, story};
use crate::build::lint::{LintSettings, absolute_addresses};
use crate::front::ink::{InkFile, index_story};
use crate::front::language::Language;
use crate::front::names::NameIndex;
use crate::front::{AssertionMode, Game};
use crate::output::player::Player;
use crate::output::render::PageSettings;
use crate::support::diagnostic::Diagnostic;
use crate::support::digest::Digest;
use crate::support::progress::Progress;
use crate::verify::analysis::Explored;
use crate::verify::explore::{Liveness, TaskKey};

/// Sets a field of an input if its value differs. salsa's own setter would count an equal value as
/// a change.
macro_rules! update {
    ($db:expr, $input:expr, $getter:ident, $setter:ident, $value:expr) => {
        if $input.$getter($db) != $value {
            $input.$setter($db).to($value.clone());
        }
    };
}

/// Compiles one game again and again, redoing only what its edits call for.
///
/// Each input is made on first use. All methods but [`Self::language`] concern the game that
/// [`Self::read`] was last given.
pub(crate) struct Compiler {
    pub(super) db: Database,
    /// salsa never frees an input, so a file that has gone waits here in case it comes back.
    files: BTreeMap<FileKey, GameFile>,
    sources: Option<Sources>,
    /// The same files and settings, for the version of the game that has its assertions.
    asserting_sources: Option<Sources>,
    language: Option<LanguageInput>,
    lint: Option<LintInput>,
    player: Option<PlayerInput>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FileKey {
    path: String,
    /// How many earlier files have the same path. Only the library's callers can repeat one.
    repeat: usize,
}

impl Default for Compiler {
    fn default() -> Self {
        Self::with_storage(salsa::Storage::default())
    }
}

impl Compiler {
    pub(super) fn with_storage(storage: salsa::Storage<Database>) -> Self {
        Self {
            db: Database::new(storage, Untracked::new(Explorations::default())),
            files: BTreeMap::new(),
            sources: None,
            asserting_sources: None,
            language: None,
            lint: None,
            player: None,
        }
    }

    /// The language of a tag. `find_catalogue` reads the author's catalogue for it, if there is
    /// one.
    pub(crate) fn language(
        &mut self,
        tag: Option<String>,
        find_catalogue: impl FnOnce(&Language) -> Result<Option<SourceFile>, Diagnostic>,
    ) -> Result<Language, Vec<Diagnostic>> {
        let db = &mut self.db;
        let input = *self
            .language
            .get_or_insert_with(|| LanguageInput::new(db, tag.clone(), None));
        update!(db, input, tag, set_tag, &tag);
        let catalogue = find_catalogue(reading::shipped_language(db, input))?;
        update!(db, input, catalogue, set_catalogue, &catalogue);
        reading::language(db, input).clone()
    }

    /// Reads the game. `files` are in the game's order.
    pub(crate) fn read(&mut self, files: &[SourceFile], setup: &Setup) -> Arc<Game> {
        self.read_in_mode(files, setup, AssertionMode::Omit)
    }

    /// Reads the version of a game in which a check looks for its assertions.
    pub(crate) fn read_with_assertions(
        &mut self,
        files: &[SourceFile],
        setup: &Setup,
    ) -> Arc<Game> {
        self.read_in_mode(files, setup, AssertionMode::Keep)
    }

    /// Reads the game, and finds all names in it, even those in its assertions.
    pub(crate) fn names(&mut self, files: &[SourceFile], setup: &Setup) -> NameIndex {
        let mut game = self.read(files, setup);
        let mut sources = self.sources();
        if game.has_omitted_assertions() {
            game = self.read_with_assertions(files, setup);
            sources = self.asserting_sources.expect("that version has been read");
        }
        if setup.notation == Notation::Levels {
            return game.index_levels();
        }
        let db = &self.db;
        let parse = |&file| story::parse(db, sources, file);
        let files: Vec<&InkFile> = sources.files(db).iter().map(parse).collect();
        index_story(&files)
    }

    fn read_in_mode(
        &mut self,
        files: &[SourceFile],
        setup: &Setup,
        mode: AssertionMode,
    ) -> Arc<Game> {
        let files = self.update_files(files);
        let sources = self.update_sources(&files, setup, mode);
        let db = &self.db;
        if setup.notation == Notation::Levels {
            // Between the parallel steps come the queries that need all files.
            run_ahead(db, &files, |db, file| {
                reading::parse(db, file);
            });
            reading::draft_symbols(db, sources);
            run_ahead(db, &files, |db, file| {
                reading::draft(db, sources, file);
            });
            reading::symbols(db, sources);
        } else {
            run_ahead(db, &files, |db, file| {
                story::parse(db, sources, file);
            });
            story::story(db, sources);
        }
        run_ahead(db, &files, |db, file| {
            reading::logic(db, sources, file);
        });
        reading::game(db, sources).clone()
    }

    /// Gives the input of each file.
    fn update_files(&mut self, texts: &[SourceFile]) -> Vec<GameFile> {
        let db = &mut self.db;
        let mut repeats = BTreeMap::<&str, usize>::new();
        let mut keys = Vec::new();
        for text in texts {
            let repeat = repeats.entry(&text.name).or_default();
            keys.push(FileKey {
                path: text.name.clone(),
                repeat: *repeat,
            });
            *repeat += 1;
        }
        let earlier: Vec<Option<u32>> = keys
            .iter()
            .map(|key| self.files.get(key).map(|file| *file.number(db)))
            .collect();

        let mut files = Vec::new();
        for ((key, text), number) in keys.into_iter().zip(texts).zip(number_files(&earlier)) {
            let new_input = || GameFile::new(db, number, text.name.clone(), text.bytes.clone());
            let file = *self.files.entry(key).or_insert_with(new_input);
            update!(db, file, bytes, set_bytes, &text.bytes);
            update!(db, file, number, set_number, &number);
            files.push(file);
        }
        files
    }

    fn update_sources(
        &mut self,
        files: &Vec<GameFile>,
        setup: &Setup,
        mode: AssertionMode,
    ) -> Sources {
        let db = &mut self.db;
        let slot = match mode {
            AssertionMode::Omit => &mut self.sources,
            AssertionMode::Keep => &mut self.asserting_sources,
        };
        let sources = *slot.get_or_insert_with(|| {
            let Setup {
                notation,
                start,
                pruning,
                kept,
                max_pages,
                language,
                spin,
                host,
                shuffling,
            } = setup.clone();
            Sources::new(
                db,
                files.clone(),
                notation,
                start,
                pruning,
                kept,
                max_pages,
                language,
                spin,
                host,
                shuffling,
                mode,
            )
        });
        update!(db, sources, files, set_files, files);
        update!(db, sources, notation, set_notation, &setup.notation);
        update!(db, sources, start, set_start, &setup.start);
        update!(db, sources, pruning, set_pruning, &setup.pruning);
        update!(db, sources, kept, set_kept, &setup.kept);
        update!(db, sources, max_pages, set_max_pages, &setup.max_pages);
        update!(db, sources, language, set_language, &setup.language);
        update!(db, sources, spin, set_spin, &setup.spin);
        update!(db, sources, host, set_host, &setup.host);
        update!(db, sources, shuffling, set_shuffling, &setup.shuffling);
        sources
    }

    fn sources(&self) -> Sources {
        self.sources.expect("a game has been read")
    }

    /// Warns of mistakes in the HTML of the game and of the files round it.
    pub(crate) fn lints(&mut self, settings: &LintSettings) -> Vec<Diagnostic> {
        let sources = self.sources();
        let db = &mut self.db;
        let input = *self
            .lint
            .get_or_insert_with(|| LintInput::new(db, settings.clone()));
        update!(db, input, settings, set_settings, settings);
        linting::lints(db, sources, input).clone()
    }

    /// Warns of each address that works only if the site is at its server's root.
    pub(crate) fn absolute_addresses(&self, settings: &LintSettings) -> Vec<Diagnostic> {
        absolute_addresses(&linting::game_markup(&self.db, self.sources()), settings)
    }

    /// The game in the player format. It must have no error.
    pub(crate) fn player(&mut self, settings: &PageSettings) -> Player {
        let sources = self.sources();
        let db = &mut self.db;
        let input = *self
            .player
            .get_or_insert_with(|| PlayerInput::new(db, settings.clone()));
        update!(db, input, settings, set_settings, settings);

        let files = sources.files(db);
        run_ahead(db, files, |db, file| {
            player::level_data(db, sources, file);
        });
        let levels = files
            .iter()
            .map(|&file| player::level_data(db, sources, file).clone());
        Player::new(
            reading::game(db, sources),
            player::logic_stamp(db, sources).clone(),
            player::game_data(db, sources, input).clone(),
            levels.collect(),
            settings,
        )
    }

    /// Stands for all of the game but its prose.
    pub(crate) fn logic_digest(&self) -> Digest {
        *reading::logic_digest(&self.db, self.sources())
    }

    pub(crate) fn liveness(&self) -> Arc<Liveness> {
        reading::liveness(&self.db, self.sources()).clone()
    }

    pub(crate) fn explorations(&self) -> &Explorations {
        &self.db.untracked().earlier
    }

    /// Lists the game's states. Also gives the tasks that had to be searched.
    pub(crate) fn explore(
        &self,
        progress: &Arc<dyn Progress>,
    ) -> Result<(Explored, BTreeSet<TaskKey>), Halt> {
        let db = &self.db;
        let sources = self.sources();
        let searched = search(db, progress, || exploring::state_space(db, sources).clone());
        let explored = Explored {
            game: reading::game(db, sources).clone(),
            space: searched.result?,
        };
        Ok((explored, searched.tasks))
    }
}
