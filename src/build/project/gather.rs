//! Reads all that a build needs from a project's folder.

use std::path::Path;
use std::sync::Arc;

use super::config::{CACHE_FOLDER, Config, ConfigPath};
use super::files::{html_of, read_html};
use super::levels::GameFiles;
use super::memory::Memory;
use super::story::StoryFiles;
use super::{assets, catalogue, guard, levels, story};
use crate::build::lint::{Exemptions, LintSettings, StylesheetSetting};
use crate::build::pipeline::{BuildOptions, Inputs, Output, PublishedSources, SiteFormat};
use crate::build::queries::{Compiler, Setup};
use crate::front::ink::Shuffling;
use crate::front::language::Language;
use crate::model::program::Name;
use crate::output::render::{Naming, PageSettings};
use crate::output::site::{Leftovers, SiteFile};
use crate::support::diagnostic::{Code, Diagnostic, Source};
use crate::verify::explore::Pruning;

/// Fails with every error that reading finds, and with the warnings before them.
pub(super) fn gather(
    root: &Path,
    mut config: Config,
    options: &BuildOptions,
    memory: &mut Memory,
) -> Result<(Inputs, Output), Vec<Diagnostic>> {
    config.format = options.format.unwrap_or(config.format);
    if options.no_prune {
        config.pruning = Pruning::Off;
    }
    let mut errors = Vec::new();
    let language = read_language(root, &config, &mut memory.compiler, &mut errors);
    if let Some(error) = config.spin.error_in(&language, &config.source) {
        return Err(vec![error]);
    }
    let out = guard::safe_output(root, &config, options.out.as_deref())?;
    let story = config
        .ink
        .as_ref()
        .map(|main| (main, story::read(root, &main.path, &memory.unsaved)));
    let GameFiles {
        files,
        mut warnings,
    } = match &story {
        Some((main, story)) => files_of_story(story, main, &config, &mut errors),
        None => levels::read(root, &config, &out, memory, &mut errors),
    };
    warnings.extend(catalogue::warn_if_lacking(&config, &language));
    let mut assets = assets::find(root, &config, &out, &mut errors);
    let mut page_settings =
        config
            .page
            .with_defaults(language.clone(), config.notation(), &config.criteria);
    if let Some((main, story)) = &story {
        assets::add_media(story, &config, &out, &mut assets);
        story.dress(&main.path, &mut page_settings);
    }
    let html_files = read_html_files(root, &config, &mut page_settings, &mut errors);
    errors.extend(assets::misplaced_stylesheet(&config, &assets));
    if !errors.is_empty() {
        return Err([warnings, errors].concat());
    }

    let inputs = Inputs {
        levels: files,
        warnings,
        setup: setup(&config, language),
        page_settings,
        naming: Naming::new(config.shape, &config.salt),
        lint_settings: Some(lint_settings(&config, &assets, html_files)),
        criteria: config.criteria,
    };
    let output = Output {
        root: out,
        format: config.format,
        assets,
        leftovers: Leftovers::Remove,
        cache: Some(root.join(CACHE_FOLDER)),
        known_texts: memory.site_texts.clone(),
    };
    Ok((inputs, output))
}

/// The inputs of a game as it was once published, as far as its pages' names depend on them. Only
/// the catalogue is today's.
pub(super) fn gather_published(root: &Path, sources: &PublishedSources) -> Option<Inputs> {
    let mut config = Config::parse(sources.settings.as_bytes()).ok()?;
    config.format = SiteFormat::Pages;
    let language = read_language(root, &config, &mut Compiler::default(), &mut Vec::new());
    let page_settings =
        config
            .page
            .with_defaults(language.clone(), config.notation(), &config.criteria);
    Some(Inputs {
        levels: sources.files(),
        warnings: Vec::new(),
        setup: setup(&config, language),
        page_settings,
        naming: Naming::new(config.shape, &config.salt),
        lint_settings: None,
        criteria: config.criteria,
    })
}

/// English stands in for a catalogue with mistakes, so that other errors are found in the same run.
fn read_language(
    root: &Path,
    config: &Config,
    compiler: &mut Compiler,
    errors: &mut Vec<Diagnostic>,
) -> Language {
    let tag = config.language.as_ref().map(|tag| tag.value.clone());
    match compiler.language(tag, |language| catalogue::read(root, language)) {
        Ok(language) => language,
        Err(mistakes) => {
            errors.extend(mistakes);
            Language::default()
        }
    }
}

fn files_of_story(
    story: &StoryFiles,
    main: &ConfigPath,
    config: &Config,
    errors: &mut Vec<Diagnostic>,
) -> GameFiles {
    match story.files.clone() {
        Ok(files) => GameFiles {
            files,
            warnings: Vec::new(),
        },
        Err(error) => {
            errors.push(config.blame(main, error));
            GameFiles::default()
        }
    }
}

/// Fills in the intro, the head, the prologue and the epilogue, and gives the files that hold them.
fn read_html_files(
    root: &Path,
    config: &Config,
    page: &mut PageSettings,
    errors: &mut Vec<Diagnostic>,
) -> Vec<Arc<Source>> {
    let parts = [
        (&config.intro, &mut page.intro),
        (&config.head, &mut page.head),
        (&config.prologue, &mut page.prologue),
        (&config.epilogue, &mut page.epilogue),
    ];
    let mut sources = Vec::new();
    for (setting, html) in parts {
        let Some(setting) = setting else {
            continue;
        };
        match read_html_file(root, setting) {
            Ok(source) => {
                *html = html_of(&source);
                sources.push(Arc::new(source));
            }
            Err(error) => errors.push(config.blame(setting, error)),
        }
    }
    sources
}

fn read_html_file(root: &Path, setting: &ConfigPath) -> Result<Source, Diagnostic> {
    let path = root.join(&setting.path);
    read_html(&path, &setting.path).map_err(|error| {
        if path.exists() {
            return error;
        }
        error.hint(r#"this setting names a file of HTML, such as "intro.html""#)
    })
}

fn setup(config: &Config, language: Language) -> Setup {
    let criteria = &config.criteria;
    Setup {
        notation: config.notation(),
        start: criteria.start.as_ref().map(|start| start.name.clone()),
        pruning: config.pruning,
        kept: criteria
            .kept
            .iter()
            .map(|kept| Name::new(kept.name.as_str()))
            .collect(),
        max_pages: config.max_pages,
        language,
        spin: config.spin.spin.clone(),
        host: config.host.clone(),
        shuffling: match config.format {
            SiteFormat::Pages => Shuffling::InOrder,
            SiteFormat::Player => Shuffling::ByChance,
        },
    }
}

fn lint_settings(
    config: &Config,
    assets: &[SiteFile],
    html_files: Vec<Arc<Source>>,
) -> LintSettings {
    let stylesheet = config
        .page
        .stylesheet
        .as_ref()
        .map(|setting| StylesheetSetting {
            url: setting.value.clone(),
            source: config.source.clone(),
            span: setting.span,
        });
    LintSettings {
        assets: assets.iter().map(|asset| asset.path.clone()).collect(),
        html_files,
        stylesheet,
        shape: config.shape,
        missing_assets: Exemptions::of(&config.criteria, Code::MissingAsset),
        unbalanced_html: Exemptions::of(&config.criteria, Code::UnbalancedHtml),
    }
}
