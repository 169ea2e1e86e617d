//! `advgen.toml`: its keys and their defaults.

mod criteria;
mod deploy;
mod host;
mod pages;
mod player;
mod renamed;
mod spin;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{in_any_case, read_file};
use super::settings::{Setting, Settings};
use crate::build::pipeline::SiteFormat;
use crate::build::queries::{Notation, Setup};
use crate::front::ink::Host;
use crate::output::render::Shape;
use crate::support::diagnostic::{Diagnostic, Source, Span};
use crate::verify::analysis::Criteria;
use crate::verify::explore::Pruning;
pub(super) use deploy::TargetSettings;
use pages::PageOptions;
use spin::SpinSettings;

pub(super) const CONFIG_FILE: &str = "advgen.toml";
pub(super) const CACHE_FOLDER: &str = ".advgen";
/// States are numbered in 32 bits.
const HIGHEST_MAX_PAGES: u64 = 2_000_000_000;

/// The settings as they are written. Reading them opens no other file.
pub(super) struct Config {
    pub(super) source: Arc<Source>,
    pub(super) language: Option<Setting<String>>,
    pub(super) criteria: Criteria,
    /// The main file of a story in Ink, which takes the place of the levels.
    pub(super) ink: Option<ConfigPath>,
    pub(super) levels: ConfigPath,
    pub(super) assets: ConfigPath,
    pub(super) out: ConfigPath,
    pub(super) intro: Option<ConfigPath>,
    pub(super) head: Option<ConfigPath>,
    pub(super) prologue: Option<ConfigPath>,
    pub(super) epilogue: Option<ConfigPath>,
    pub(super) pruning: Pruning,
    pub(super) max_pages: u64,
    pub(super) spin: SpinSettings,
    pub(super) host: Host,
    pub(super) targets: Vec<TargetSettings>,
    pub(super) page: PageOptions,
    pub(super) format: SiteFormat,
    pub(super) shape: Shape,
    pub(super) salt: String,
}

/// A path from the project's folder.
pub(super) struct ConfigPath {
    pub(super) path: PathBuf,
    /// A default path has no span.
    pub(super) span: Option<Span>,
}

impl From<Setting<String>> for ConfigPath {
    fn from(setting: Setting<String>) -> Self {
        // A project made on Windows must build everywhere.
        let mut path = PathBuf::from(setting.value.replace('\\', "/"));
        if let Ok(rest) = path.strip_prefix("~")
            && let Some(home) = std::env::home_dir()
        {
            path = home.join(rest);
        }
        Self {
            path,
            span: Some(setting.span),
        }
    }
}

/// The settings of the project in this very folder, if it has any.
pub(super) fn find_file(folder: &Path) -> Option<PathBuf> {
    in_any_case(&folder.join(CONFIG_FILE))
}

/// Where a project's settings are, or would be.
pub(super) fn file_in(root: &Path) -> PathBuf {
    find_file(root).unwrap_or_else(|| root.join(CONFIG_FILE))
}

/// Finds the nearest project at or above a real path.
pub(super) fn find_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| find_file(folder).is_some())
}

impl Config {
    pub(super) fn load(root: &Path) -> Result<Self, Vec<Diagnostic>> {
        Self::parse(&read_file(&file_in(root))?)
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Vec<Diagnostic>> {
        let source = Arc::new(Source::decode(CONFIG_FILE, bytes)?);
        let mut settings = Settings::parse(&source)?;
        let config = Self::read(&source, &mut settings);
        let errors = settings.finish();
        if errors.is_empty() {
            Ok(config)
        } else {
            Err(errors)
        }
    }

    /// A hint about an unknown key lists the known ones in the order that they are read here.
    fn read(source: &Arc<Source>, settings: &mut Settings<'_>) -> Self {
        let language = settings
            .text((&["page"], "language"))
            .filter(|tag| !tag.value.trim().is_empty());
        let criteria = criteria::read(source, settings);
        let ink = read_path(settings, "game", "ink");
        let levels = read_folder(settings, "game", "levels", "levels");
        if ink.is_some()
            && let Some(span) = levels.span
        {
            let message = "a game has either `levels` or a story in `ink`, and not both";
            settings.refuse(span, message.to_owned());
        }
        Self {
            source: source.clone(),
            language,
            host: host::read(source, settings, ink.is_some()),
            ink,
            levels,
            assets: read_folder(settings, "build", "assets", "assets"),
            out: read_folder(settings, "build", "out", "site"),
            intro: read_path(settings, "game", "intro"),
            head: read_path(settings, "page", "head"),
            prologue: read_path(settings, "page", "prologue"),
            epilogue: read_path(settings, "page", "epilogue"),
            pruning: match settings.flag((&["build"], "prune")) {
                Some(false) => Pruning::Off,
                _ => Pruning::On,
            },
            max_pages: settings
                .number((&["build"], "max-pages"), 1..=HIGHEST_MAX_PAGES)
                .unwrap_or(Setup::DEFAULT_MAX_PAGES),
            spin: SpinSettings::read(settings, criteria.focus.as_ref()),
            targets: deploy::read(settings),
            page: PageOptions::read(settings),
            criteria,
            format: settings
                .choice((&["build"], "format"), &SiteFormat::ALL)
                .unwrap_or_default(),
            shape: pages::read_shape(settings),
            salt: settings
                .text((&["build"], "salt"))
                .map(|salt| salt.value)
                .unwrap_or_default(),
        }
    }

    pub(super) fn notation(&self) -> Notation {
        if self.ink.is_some() {
            Notation::Ink
        } else {
            Notation::Levels
        }
    }

    pub(super) fn html_files(&self) -> [&Option<ConfigPath>; 4] {
        [&self.intro, &self.head, &self.prologue, &self.epilogue]
    }

    /// Points `diagnostic` at the setting, unless the path is a default or it has a place already.
    pub(super) fn blame(&self, setting: &ConfigPath, diagnostic: Diagnostic) -> Diagnostic {
        match setting.span {
            Some(span) if diagnostic.place.is_none() => diagnostic.at(&self.source, span),
            _ => diagnostic,
        }
    }
}

fn read_path(
    settings: &mut Settings<'_>,
    table: &'static str,
    key: &'static str,
) -> Option<ConfigPath> {
    settings.text((&[table], key)).map(ConfigPath::from)
}

fn read_folder(
    settings: &mut Settings<'_>,
    table: &'static str,
    key: &'static str,
    default: &str,
) -> ConfigPath {
    read_path(settings, table, key).unwrap_or(ConfigPath {
        path: default.into(),
        span: None,
    })
}
