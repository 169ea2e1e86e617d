//! Reads all that a build needs from a project's folder.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::config::{Config, ConfigPath};
use super::walk::{self, SourceFolder};
use super::{CACHE_FOLDER, Checked, guard, story};
use crate::build::pipeline::{BuildOptions, Inputs, Output, SiteFormat, Surroundings};
use crate::build::queries::LevelText;
use crate::output::player::{DATA_FOLDER, SCRIPT_FILE};
use crate::output::render::{INDEX_FILE, Naming, Stylesheet, THEME_FILE};
use crate::output::site::{
    Body, Leftovers, MANIFEST_FILE, SiteFile, UNFINISHED_FILE, is_temporary,
};
use crate::support::diagnostic::{Code, Diagnostic, Result, Source};
use crate::verify::explore::Pruning;

/// This many megabytes would hold ten novels in one level file.
const LARGEST_FILE_MB: u64 = 32;

/// Reads to the end, or refuses as soon as there is too much. `path` is for messages.
pub(crate) fn read_limited(path: &Path, reader: std::io::Result<impl Read>) -> Result<Vec<u8>> {
    let (limit, mut bytes) = (LARGEST_FILE_MB << 20, Vec::new());
    let size = reader.and_then(|reader| reader.take(limit + 1).read_to_end(&mut bytes));
    if size.map_err(|error| Diagnostic::io("read", path, &error))? as u64 > limit {
        let message = format!(
            "{} is larger than the limit of {LARGEST_FILE_MB} MB",
            path.display()
        );
        return Err(Diagnostic::error(Code::Limit, message)
            .hint("split a level into several files, and keep pictures among the assets"));
    }
    Ok(bytes)
}

/// Reads the first bytes of a file that is about to be replaced. A file that cannot be opened has none.
pub(crate) fn read_prefix(path: &Path, length: usize) -> Result<Vec<u8>> {
    let mut prefix = Vec::new();
    if let Ok(file) = File::open(path) {
        let read = file.take(length as u64).read_to_end(&mut prefix);
        read.map_err(|error| Diagnostic::io("write", path, &error))?;
    }
    Ok(prefix)
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    read_limited(path, File::open(path))
}

/// Reads an intro, head, prologue or epilogue. `name` is how messages show it.
pub(crate) fn read_html(path: &Path, name: &Path) -> Result<Source> {
    Source::decode(&name.to_string_lossy(), &read_file(path)?)
}

/// The text of such a file as it goes into pages, ending in a newline.
pub(crate) fn html_of(source: &Source) -> String {
    let html = source.text().trim_ascii();
    if html.is_empty() {
        String::new()
    } else {
        format!("{html}\n")
    }
}

pub(super) fn gather(
    root: &Path,
    mut config: Config,
    options: &BuildOptions,
) -> Checked<(Inputs, Output)> {
    let out = guard::safe_output(root, &config, options.out.as_deref())?;
    config.format = options.format.unwrap_or(config.format);
    let mut errors = std::mem::take(&mut config.catalogue_errors);
    let (levels, mut warnings) = match &config.ink {
        Some(main) => (
            story::read(root, &main.path)
                .0
                .map_err(|error| errors.push(config.blame(main, error)))
                .unwrap_or_default(),
            Vec::new(),
        ),
        None => read_levels(root, &config, &out, &mut errors),
    };
    warnings.append(&mut config.warnings);
    let assets = find_assets(root, &config, &out, &mut errors);
    let mut include = |setting: &Option<ConfigPath>| {
        let setting = setting.as_ref()?;
        let path = root.join(&setting.path);
        let hint = (!path.exists())
            .then_some(r#"this setting names a file of HTML, such as "intro.html""#);
        let html = read_html(&path, &setting.path);
        html.map_err(|error| errors.push(config.blame(setting, error).hints(hint)))
            .ok()
    };
    let html_files = config.html_files().map(&mut include);
    let page = &mut config.page_settings;
    [page.intro, page.head, page.prologue, page.epilogue] = html_files
        .each_ref()
        .map(|file| file.as_ref().map(html_of).unwrap_or_default());
    if let Stylesheet::Url(url) = &config.page_settings.stylesheet
        && let Ok(inside) = Path::new(url).strip_prefix(&config.assets.path)
        && !assets.iter().any(|asset| asset.path == *url)
    {
        let error = Diagnostic::error(
            Code::Config,
            format!("the site will have no stylesheet at `{url}`"),
        );
        let hint = format!(
            "assets go into the site's root, so write `{}`",
            inside.display()
        );
        errors.push(error.in_file(config.source.name()).hint(hint));
    }
    if !errors.is_empty() {
        return Err([warnings, errors].concat());
    }
    if options.no_prune {
        config.setup.pruning = Pruning::Off;
    }
    let Config {
        setup,
        criteria,
        page_settings,
        format,
        shape,
        salt,
        stylesheet,
        ..
    } = config;
    let surroundings = Some(Surroundings {
        assets: assets.iter().map(|asset| asset.path.clone()).collect(),
        html_files: html_files.into_iter().flatten().collect(),
        stylesheet: stylesheet.map(|it| (it.value, it.span)),
    });
    let inputs = Inputs {
        levels,
        warnings,
        setup,
        criteria,
        page_settings,
        naming: Naming::new(shape, &salt),
        surroundings,
    };
    let cache = Some(root.join(CACHE_FOLDER));
    Ok((
        inputs,
        Output {
            root: out,
            format,
            assets,
            leftovers: Leftovers::Remove,
            cache,
        },
    ))
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

fn skipped(file: &Path) -> Diagnostic {
    let name = file.file_stem().unwrap_or_default().display();
    Diagnostic::error(Code::SkippedFile, "this file is not read, because its name does not end in .adv")
        .into_warning()
        .in_file(&with_slashes(file))
        .hint(format!(
            "if it is a level, save it as plain text named `{name}`; your computer may be hiding the ending"
        ))
        .hint("if it is not, move it out of this folder")
}

/// Also gives a warning for each file that looks meant as a level.
fn read_levels(
    root: &Path,
    config: &Config,
    out: &Path,
    errors: &mut Vec<Diagnostic>,
) -> (Vec<LevelText>, Vec<Diagnostic>) {
    let folder = root.join(&config.levels.path);
    let errors_before = errors.len();
    let files = if folder.is_dir() {
        walk::find(&folder, SourceFolder::Levels, out, errors)
    } else {
        Vec::new()
    };
    let (misnamed, files): (Vec<PathBuf>, Vec<PathBuf>) = files
        .into_iter()
        .partition(|file| walk::is_misnamed_level(file));
    if files.is_empty() && errors.len() == errors_before {
        let shown = config.levels.path.display();
        let message = match folder.is_dir() {
            true => {
                format!("the game has no vertex: there is no level file in the folder `{shown}`")
            }
            false => format!("the game has no vertex: there is no folder `{shown}`"),
        };
        let error = Diagnostic::error(Code::NoVertex, message)
            .hint("levels are files whose names end in .adv");
        errors.push(config.blame(&config.levels, error));
    }
    let read = |file: &PathBuf| {
        let name = with_slashes(&config.levels.path.join(file));
        Ok(LevelText {
            name,
            bytes: read_file(&folder.join(file))?.into(),
        })
    };
    let levels: Vec<Result<LevelText>> = files.par_iter().map(read).collect();
    let levels = levels
        .into_iter()
        .filter_map(|level| level.map_err(|error| errors.push(error)).ok());
    (
        levels.collect(),
        misnamed
            .iter()
            .map(|file| skipped(&config.levels.path.join(file)))
            .collect(),
    )
}

fn find_assets(
    root: &Path,
    config: &Config,
    out: &Path,
    errors: &mut Vec<Diagnostic>,
) -> Vec<SiteFile> {
    let folder = root.join(&config.assets.path);
    // Git keeps no empty folder, so a fresh checkout may lack one that has the usual name.
    if !folder.is_dir() {
        if config.assets.path != Path::new("assets") {
            let message = format!("there is no folder `{}`", config.assets.path.display());
            errors.push(config.blame(&config.assets, Diagnostic::error(Code::Config, message)));
        }
        return Vec::new();
    }
    let (mut assets, mut taken) = (Vec::new(), std::collections::BTreeSet::new());
    for file in walk::find(&folder, SourceFolder::Assets, out, errors) {
        // The path's accents are composed, like those of the addresses in the author's text.
        let path: String = with_slashes(&file).nfc().collect();
        let top = path
            .split('/')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let hint = if file.to_str().is_none() {
            "rename it: its name is not valid Unicode"
        } else if !taken.insert(path.clone()) {
            "rename it: another asset's name looks the same"
        } else if top == INDEX_FILE {
            "advgen writes index.html itself; put your text in the file that `intro` names"
        } else if top == THEME_FILE && config.page_settings.uses_theme() {
            "that is the theme's name; to use your own styles, set `stylesheet` under [page]"
        } else if [MANIFEST_FILE, UNFINISHED_FILE].contains(&top.as_str()) || is_temporary(&top) {
            "rename it: advgen keeps that name for itself"
        } else if config.format == SiteFormat::Player
            && [SCRIPT_FILE, DATA_FOLDER].contains(&top.as_str())
        {
            "rename it: the player format needs that name"
        } else if config.shape.parse(&path).is_some() {
            "rename it: its name looks like that of one of the game's pages"
        } else {
            assets.push(SiteFile {
                path,
                body: Body::CopyOf(folder.join(file)),
            });
            continue;
        };
        let error = Diagnostic::error(
            Code::UnsafeOutput,
            "this asset cannot go into the site under its name",
        );
        errors.push(
            error
                .in_file(&with_slashes(&config.assets.path.join(file)))
                .hint(hint),
        );
    }
    assets
}
