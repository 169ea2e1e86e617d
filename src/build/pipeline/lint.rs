//! Warns of mistakes in an author's HTML that would show only once the game is published.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::Inputs;
use crate::front::{Game, Markup, MarkupReader, Remark};
use crate::output::render::{INDEX_FILE, NOT_FOUND_FILE, THEME_FILE};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Source, SourceSpan, Span};
use crate::support::digest::Digest;
use crate::support::html::is_relative;

/// What a project has beside its levels.
pub(crate) struct Surroundings {
    pub(crate) assets: BTreeSet<String>,
    /// The intro, the head, the prologue and the epilogue.
    pub(crate) html_files: Vec<Source>,
    /// The `stylesheet` setting, and its place in the settings.
    pub(crate) stylesheet: Option<(String, Span)>,
}

impl Surroundings {
    pub(super) fn digest(&self) -> Digest {
        let files = Vec::from_iter(
            self.html_files
                .iter()
                .map(|file| (file.name(), file.text())),
        );
        Digest::of_stored(&(
            &self.assets,
            files,
            self.stylesheet.as_ref().map(|(_, span)| span.start()),
        ))
    }
}

/// Shows `read` each remark on the project's HTML, with the markup that it belongs to.
fn with_remarks<T>(
    game: &Game,
    inputs: &Inputs,
    read: impl FnOnce(&[(&Markup, &Remark, SourceSpan<'_>)]) -> T,
) -> T {
    let mut others = Vec::new();
    for Surroundings {
        html_files,
        stylesheet,
        ..
    } in inputs.surroundings.iter()
    {
        for file in html_files {
            let mut reader = MarkupReader::default();
            reader.push(file.text(), (0..file.text().len()).into());
            others.extend(reader.finish(file, None).map(|markup| (file, markup)));
        }
        let remarks = Vec::from_iter(
            stylesheet
                .clone()
                .map(|(url, span)| (Remark::Address(url), span)),
        );
        others.push((
            &*inputs.criteria.source,
            Markup {
                vertex: None,
                remarks,
            },
        ));
    }
    let all = game
        .markup()
        .chain(others.iter().map(|(source, markup)| (*source, markup)));
    read(&Vec::from_iter(all.flat_map(|(source, markup)| {
        markup.remarks.iter().map(move |(remark, span)| {
            (
                markup,
                remark,
                SourceSpan {
                    source,
                    span: *span,
                },
            )
        })
    })))
}

pub(super) fn lint(game: &Game, inputs: &Inputs) -> Vec<Diagnostic> {
    let Some(Surroundings { assets, .. }) = &inputs.surroundings else {
        return Vec::new();
    };
    let mut files = assets.clone();
    files.extend(game.block_maps().map(|(map, _)| map.picture_path()));
    let own = [
        (INDEX_FILE, true),
        (THEME_FILE, inputs.page_settings.uses_theme()),
        (NOT_FOUND_FILE, true),
    ];
    files.extend(
        own.into_iter()
            .filter(|(_, exists)| *exists)
            .map(|(file, _)| file.to_owned()),
    );
    let by_lower_case = BTreeMap::from_iter(
        files
            .iter()
            .map(|file| (file.to_lowercase(), file.as_str())),
    );
    let allows =
        [Code::MissingAsset, Code::UnbalancedHtml].map(|code| inputs.criteria.allows(code));
    with_remarks(game, inputs, |remarks| {
        // A snippet or a prologue may open what other text closes.
        let halves = BTreeSet::from_iter(remarks.iter().filter_map(|(markup, remark, _)| {
            half(remark).map(|(name, is_end)| (name, is_end, markup.vertex.is_none()))
        }));
        let mut warnings = Diagnostics::default();
        for &(markup, remark, place) in remarks {
            let vertex = markup.vertex.as_ref().map_or("", |name| name.as_str());
            let has_partner = |(name, is_end): (&str, bool)| {
                [true, markup.vertex.is_some()]
                    .iter()
                    .any(|&is_shared| halves.contains(&(name, !is_end, is_shared)))
            };
            match remark {
                Remark::Address(url) => {
                    let is_there = |path: &String| {
                        files.contains(path)
                            || files.contains(&format!("{path}/{INDEX_FILE}"))
                            || inputs.naming.shape.parse(path).is_some()
                    };
                    if let Some(path) =
                        path_in_site(url).filter(|path| !is_there(path) && !allows[0](vertex))
                    {
                        warnings.add(|| missing_asset(&path, &by_lower_case).on(place));
                    }
                }
                _ if allows[1](vertex) || half(remark).is_some_and(has_partner) => {}
                _ => warnings.add(|| unbalanced(remark).on(place)),
            }
        }
        warnings.finish()
    })
}

/// Warns of each address that starts from the server's root, for hosts that put a game in a folder of their choosing.
pub(crate) fn absolute_addresses(game: &Game, inputs: &Inputs) -> Vec<Diagnostic> {
    with_remarks(game, inputs, |remarks| {
        let mut warnings = Diagnostics::default();
        for (_, remark, place) in remarks {
            if let Remark::Address(url) = remark
                && url.starts_with('/')
                && !url.starts_with("//")
            {
                let message = || {
                    format!("`{url}` starts from the server's root, so it leads nowhere on itch.io")
                };
                let warning = || {
                    Diagnostic::error(Code::MissingAsset, message())
                        .into_warning()
                        .on(*place)
                };
                warnings.add(|| warning().hint("leave out the first `/`"));
            }
        }
        warnings.finish()
    })
}

/// The name of a tag without a partner, and whether it is an end tag.
fn half(remark: &Remark) -> Option<(&str, bool)> {
    match remark {
        Remark::Unclosed(name) => Some((name, false)),
        Remark::Stray(name) => Some((name, true)),
        Remark::Address(_) | Remark::Unfinished => None,
    }
}

/// The file that an address names, unless that is outside the site or its front page.
fn path_in_site(url: &str) -> Option<String> {
    let path = Some(url)
        .filter(|url| is_relative(url))?
        .split(['?', '#'])
        .next()?;
    let (path, mut parts) = (percent_decode_str(path).decode_utf8_lossy(), Vec::new());
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/").nfc().collect()).filter(|_| !parts.is_empty())
}

fn missing_asset(path: &str, by_lower_case: &BTreeMap<String, &str>) -> Diagnostic {
    let warning = |message: String| Diagnostic::error(Code::MissingAsset, message).into_warning();
    let (lower, missing) = (path.to_lowercase(), || {
        warning(format!("there is no asset named `{path}`"))
    });
    if let Some(file) = by_lower_case.get(&lower) {
        warning(format!(
            "there is no asset named `{path}`: `{file}` differs in letter case"
        ))
        .hint("your computer may not mind, but a web server does; spell the two alike")
    } else if let Some(file) = lower
        .split_once('/')
        .and_then(|(_, inner)| by_lower_case.get(inner))
    {
        missing().hint(format!("assets go into the site's root, so write `{file}`"))
    } else {
        missing()
            .suggest(path, by_lower_case.values().copied())
            .hint("put the file in the project's folder of assets")
    }
}

fn unbalanced(remark: &Remark) -> Diagnostic {
    let (message, hint) = match half(remark) {
        Some((name, false)) => (
            format!("this `<{name}>` is never closed"),
            format!(
                "add `</{name}>` where it should end, or write `&lt;` for a `<` that is no tag"
            ),
        ),
        Some((name, true)) => (
            format!("this `</{name}>` closes nothing"),
            format!("remove it, or add `<{name}>` before it"),
        ),
        None => (
            "this tag or comment never ends, so it hides the rest of the page".to_owned(),
            "end it with `>` or `-->`, or write `&lt;` for a `<` that is no tag".to_owned(),
        ),
    };
    Diagnostic::error(Code::UnbalancedHtml, message)
        .into_warning()
        .hint(hint)
}
