//! `advgen.toml`: its keys and their defaults.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::catalogue;
use super::gather::read_file;
use super::settings::{Setting, Settings, texts_in};
use crate::build::pipeline::SiteFormat;
use crate::build::queries::{Notation, Setup};
use crate::front::language::Language;
use crate::front::language::english::Tense;
use crate::front::levels::world::{Person, Spin};
use crate::model::program::{Name, VertexName};
use crate::output::render::{INDEX_FILE, Layout, Messages, PageSettings, Shape, Stylesheet};
use crate::support::diagnostic::{Code, Diagnostic, Source};
use crate::verify::analysis::{Allowance, Criteria, Limits, Named};
use crate::verify::explore::Pruning;

pub(super) const CONFIG_FILE: &str = "advgen.toml";
/// States are numbered in 32 bits.
const HIGHEST_MAX_PAGES: u64 = 2_000_000_000;

pub(super) struct Config {
    pub(super) source: Arc<Source>,
    pub(super) setup: Setup,
    pub(super) criteria: Criteria,
    /// These settings lack the intro, the head, the prologue and the epilogue, which are files.
    pub(super) page_settings: PageSettings,
    pub(super) format: SiteFormat,
    pub(super) shape: Shape,
    pub(super) salt: String,
    pub(super) stylesheet: Option<Setting<String>>,
    pub(super) levels: ConfigPath,
    /// The main file of a story in Ink, which takes the place of the levels.
    pub(super) ink: Option<ConfigPath>,
    pub(super) assets: ConfigPath,
    pub(super) out: ConfigPath,
    pub(super) intro: Option<ConfigPath>,
    pub(super) head: Option<ConfigPath>,
    pub(super) prologue: Option<ConfigPath>,
    pub(super) epilogue: Option<ConfigPath>,
    pub(super) targets: Vec<TargetSettings>,
    pub(super) warnings: Vec<Diagnostic>,
    /// The mistakes in the project's catalogue, which only stop the commands that need its words.
    pub(super) catalogue_errors: Vec<Diagnostic>,
}

/// A `[deploy.NAME]` table.
pub(super) struct TargetSettings {
    pub(super) name: Setting<String>,
    pub(super) to: Option<Setting<String>>,
    pub(super) ssh: Option<String>,
    pub(super) keeps_retired: bool,
    pub(super) timeout: Duration,
}

/// A path from the project's folder.
pub(super) struct ConfigPath {
    pub(super) path: PathBuf,
    /// A default path has no span.
    pub(super) span: Option<crate::support::diagnostic::Span>,
}

impl From<Setting<String>> for ConfigPath {
    /// A project made on Windows must build everywhere.
    fn from(Setting { value, span }: Setting<String>) -> Self {
        let path = PathBuf::from(value.replace('\\', "/"));
        let in_home = path
            .strip_prefix("~")
            .ok()
            .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        Self {
            path: in_home.unwrap_or(path),
            span: Some(span),
        }
    }
}

pub(super) fn find_file(folder: &Path) -> Option<PathBuf> {
    let in_another_case = || {
        let files = folder.read_dir().ok()?.flatten();
        files
            .filter(|file| file.file_name().eq_ignore_ascii_case(CONFIG_FILE))
            .map(|file| file.path())
            .min()
    };
    Some(folder.join(CONFIG_FILE))
        .filter(|file| file.is_file())
        .or_else(in_another_case)
}

/// Finds the nearest project at or above a real path.
pub(super) fn find_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| find_file(folder).is_some())
}

impl Config {
    pub(super) fn load(root: &Path) -> Result<Self, Vec<Diagnostic>> {
        let path = find_file(root).unwrap_or_else(|| root.join(CONFIG_FILE));
        let source = Arc::new(Source::decode(CONFIG_FILE, &read_file(&path)?)?);
        let mut settings = Settings::parse(&source)?;
        let config = Self::read(root, &source, &mut settings);
        let errors = settings.finish();
        if errors.is_empty() {
            Ok(config)
        } else {
            Err(errors)
        }
    }

    fn read(root: &Path, source: &Arc<Source>, settings: &mut Settings<'_>) -> Self {
        let tag = settings
            .text((&["page"], "language"))
            .filter(|tag| !tag.value.trim().is_empty());
        let (language, catalogue_errors) =
            match catalogue::load(root, tag.as_ref().map(|tag| tag.value.as_str())) {
                Ok(language) => (language, Vec::new()),
                Err(errors) => (Language::default(), errors),
            };
        let lacking = tag.filter(|_| !language.has_catalogue()).map(|tag| {
let message = format!("advgen has no words in the language `{}`, so its own will be in English", tag.value);
let hint = "it has en, fr, de and es; for any other, `advgen catalogue` writes a file for you to translate";
Diagnostic::error(Code::Config, message).into_warning().at(source, tag.span).hint(hint)
});
        let criteria = read_criteria(source, settings);
        let ink = settings.text((&["game"], "ink")).map(ConfigPath::from);
        let notation = if ink.is_some() {
            Notation::Ink
        } else {
            Notation::Levels
        };
        if let (Some(_), Some(levels)) = (&ink, settings.text((&["game"], "levels"))) {
            settings.refuse(
                levels.span,
                "a game has either `levels` or a story in `ink`, and not both".to_owned(),
            );
        }
        let mut folder = |table: &'static str, key: &'static str, default: &str| {
            let default = ConfigPath {
                path: default.into(),
                span: None,
            };
            settings
                .text((&[table], key))
                .map_or(default, ConfigPath::from)
        };
        Self {
            source: source.clone(),
            ink,
            levels: folder("game", "levels", "levels"),
            assets: folder("build", "assets", "assets"),
            out: folder("build", "out", "site"),
            intro: settings.text((&["game"], "intro")).map(ConfigPath::from),
            head: settings.text((&["page"], "head")).map(ConfigPath::from),
            prologue: settings.text((&["page"], "prologue")).map(ConfigPath::from),
            epilogue: settings.text((&["page"], "epilogue")).map(ConfigPath::from),
            setup: Setup {
                notation,
                start: criteria.start.as_ref().map(|start| start.name.clone()),
                pruning: match settings.flag((&["build"], "prune")) {
                    Some(false) => Pruning::Off,
                    _ => Pruning::On,
                },
                kept: criteria
                    .kept
                    .iter()
                    .map(|kept| Name::new(kept.name.as_str()))
                    .collect(),
                max_pages: settings
                    .number((&["build"], "max-pages"), 1..=HIGHEST_MAX_PAGES)
                    .unwrap_or(Setup::default().max_pages),
                spin: read_spin(settings, &criteria, &language),
                language: language.clone(),
            },
            targets: read_targets(settings),
            page_settings: read_page_settings(settings, &criteria, language, notation),
            warnings: Vec::from_iter(lacking),
            catalogue_errors,
            criteria,
            format: settings
                .choice((&["build"], "format"), &SiteFormat::ALL)
                .unwrap_or_default(),
            shape: read_shape(settings),
            stylesheet: settings.text((&["page"], "stylesheet")),
            salt: settings
                .text((&["build"], "salt"))
                .map(|salt| salt.value)
                .unwrap_or_default(),
        }
    }

    pub(super) fn html_files(&self) -> [&Option<ConfigPath>; 4] {
        [&self.intro, &self.head, &self.prologue, &self.epilogue]
    }

    /// Points `diagnostic` at the setting, unless the path is a default.
    pub(super) fn blame(&self, setting: &ConfigPath, diagnostic: Diagnostic) -> Diagnostic {
        match setting.span {
            Some(span) if diagnostic.place.is_none() => diagnostic.at(&self.source, span),
            _ => diagnostic,
        }
    }
}

fn read_criteria(source: &Arc<Source>, settings: &mut Settings<'_>) -> Criteria {
    let named = |text: Setting<String>| Named {
        name: VertexName::new(&text.value),
        span: text.span,
    };
    let [win, lose]: [Vec<Named>; 2] = ["win", "lose"].map(|key| {
        settings
            .texts((&["endings"], key))
            .into_iter()
            .map(named)
            .collect()
    });
    let wins: BTreeSet<&VertexName> = win.iter().map(|win| &win.name).collect();
    for both in lose.iter().filter(|loss| wins.contains(&loss.name)) {
        settings.refuse(
            both.span,
            format!("`{}` cannot be both a `win` and a `lose`", both.name),
        );
    }
    let allowance = |(code, key): (Code, &'static str)| {
        let wanted = r#"true, false, or a list of names like ["one", "two"]"#;
        let setting = settings.get((&["allow"], key), wanted, |value| match value.as_bool() {
            Some(true) => Some(Allowance::Everywhere),
            Some(false) => Some(Allowance::For(Vec::new())),
            None => Some(Allowance::For(
                texts_in(value)?.into_iter().map(named).collect(),
            )),
        });
        Some((code, setting?.value))
    };
    let limits = Limits::default();
    Criteria {
        allowances: Code::FINDINGS.into_iter().filter_map(allowance).collect(),
        source: source.clone(),
        start: settings.text((&["game"], "start")).map(named),
        focus: settings.text((&["spin"], "focus")).map(named),
        kept: settings
            .texts((&["build"], "keep"))
            .into_iter()
            .map(named)
            .collect(),
        win,
        lose,
        limits: Limits {
            seconds: settings
                .number((&["check"], "max-seconds"), 1..=1_000_000)
                .unwrap_or(limits.seconds),
            megabytes: settings
                .number((&["check"], "max-megabytes"), 1..=1_000_000)
                .unwrap_or(limits.megabytes),
        },
    }
}

fn read_spin(settings: &mut Settings<'_>, criteria: &Criteria, language: &Language) -> Spin {
    let persons = [
        ("first", Person::First),
        ("second", Person::Second),
        ("third", Person::Third),
    ];
    let tenses = [("present", Tense::Present), ("past", Tense::Past)];
    let spin = Spin {
        person: settings
            .choice((&["spin"], "person"), &persons)
            .unwrap_or_default(),
        tense: settings
            .choice((&["spin"], "tense"), &tenses)
            .unwrap_or_default(),
        focus: criteria
            .focus
            .as_ref()
            .map(|focus| Name::new(focus.name.as_str())),
    };
    let changes = [
        ("person", spin.person != Person::Second),
        ("tense", spin.tense != Tense::Present),
        ("focus", spin.focus.is_some()),
    ];
    if let Some((key, _)) = changes
        .into_iter()
        .find(|&(_, is_changed)| is_changed && !language.is_told_in_english())
        && let Some(setting) = settings.text((&["spin"], key))
    {
        let message = "the spin works only in English; take out [spin], and reword the file that `advgen catalogue` writes";
        settings.refuse(setting.span, message.to_owned());
    }
    spin
}

fn read_page_settings(
    settings: &mut Settings<'_>,
    criteria: &Criteria,
    language: Language,
    notation: Notation,
) -> PageSettings {
    let ways = [
        ("own-page", Messages::OwnPage),
        ("inline", Messages::Inline),
    ];
    let messages =
        settings
            .choice((&["page"], "messages"), &ways)
            .unwrap_or(if notation == Notation::Ink {
                Messages::Inline
            } else {
                Messages::OwnPage
            });
    let url = read_url(settings);
    let names = |all: &[Named]| all.iter().map(|named| named.name.clone()).collect();
    let mut text = |table: &'static str, key: &'static str| {
        settings
            .text((&[table], key))
            .map(|text| text.value)
            .filter(|text| !text.trim().is_empty())
    };
    let default = PageSettings::new(language);
    PageSettings {
        messages,
        url,
        wins: names(&criteria.win),
        losses: names(&criteria.lose),
        title: text("game", "title"),
        stylesheet: text("page", "stylesheet").map_or(default.stylesheet, Stylesheet::Url),
        begin_text: text("page", "begin-text").unwrap_or(default.begin_text),
        continue_text: text("page", "continue-text").unwrap_or(default.continue_text),
        restart_text: text("page", "restart-text").unwrap_or(default.restart_text),
        ..default
    }
}

fn read_url(settings: &mut Settings<'_>) -> Option<String> {
    /// These would end an attribute, or an address in CSS.
    const UNSAFE: &AsciiSet = &CONTROLS
        .add(b' ')
        .add(b'"')
        .add(b'\'')
        .add(b'<')
        .add(b'>')
        .add(b'(')
        .add(b')')
        .add(b'\\')
        .add(b'&');
    let Setting { value, span } = settings
        .text((&["build"], "url"))
        .filter(|url| !url.value.trim().is_empty())?;
    let url = value.trim().trim_end_matches(INDEX_FILE);
    if !["http://", "https://", "/"]
        .iter()
        .any(|start| url.to_ascii_lowercase().starts_with(start))
        || url.contains(['?', '#'])
    {
        settings.refuse(
            span,
            r#"`url` is the address of the site's folder, such as "https://example.org/game/""#
                .to_owned(),
        );
    }
    Some(format!(
        "{}/",
        utf8_percent_encode(url.trim_end_matches('/'), UNSAFE)
    ))
}

fn read_shape(settings: &mut Settings<'_>) -> Shape {
    let layouts = [("sharded", Layout::Sharded), ("flat", Layout::Flat)];
    let layout = settings
        .choice((&["build"], "layout"), &layouts)
        .unwrap_or(Layout::Sharded);
    let (shortest, longest) = layout.name_lengths().into_inner();
    let name_length = settings
        .number(
            (&["build"], "name-length"),
            shortest as u64..=longest as u64,
        )
        .unwrap_or(16);
    Shape {
        layout,
        name_length: name_length as usize,
    }
}

fn read_targets(settings: &mut Settings<'_>) -> Vec<TargetSettings> {
    let names = settings.subtables("deploy", &["to", "ssh", "keep-retired", "timeout"]);
    let read = |name: Setting<String>| {
        let table = &["deploy", name.value.as_str()];
        TargetSettings {
            to: settings.text((table, "to")),
            ssh: settings.text((table, "ssh")).map(|ssh| ssh.value),
            keeps_retired: settings.flag((table, "keep-retired")).unwrap_or(false),
            timeout: Duration::from_secs(
                settings.number((table, "timeout"), 1..=3600).unwrap_or(60),
            ),
            name,
        }
    };
    names.into_iter().map(read).collect()
}
