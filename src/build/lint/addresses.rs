//! Tells whether an address in an author's HTML leads to a file of the site.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::LintSettings;
use crate::output::render::{INDEX_FILE, NOT_FOUND_FILE, Shape, THEME_FILE};
use crate::support::diagnostic::{Code, Diagnostic};
use crate::support::html::is_relative;
use crate::support::paths::folded;

/// The files that a site will have.
pub(super) struct SiteContents {
    /// The paths of all but the pages.
    paths: BTreeSet<String>,
    /// The same paths, by their folded forms.
    by_folded: BTreeMap<String, String>,
    shape: Shape,
}

impl SiteContents {
    pub(super) fn new(settings: &LintSettings, pictures: &[String]) -> Self {
        let mut paths = settings.assets.clone();
        paths.extend(pictures.iter().cloned());
        paths.insert(INDEX_FILE.to_owned());
        paths.insert(NOT_FOUND_FILE.to_owned());
        if settings.stylesheet.is_none() {
            paths.insert(THEME_FILE.to_owned());
        }
        let by_folded = paths
            .iter()
            .map(|path| (folded(path), path.clone()))
            .collect();
        Self {
            paths,
            by_folded,
            shape: settings.shape,
        }
    }

    /// The path that an address names, if that is within the site and the site lacks it.
    pub(super) fn missing_path(&self, url: &str) -> Option<String> {
        let path = path_in_site(url)?;
        let exists = self.paths.contains(&path)
            || self.paths.contains(&format!("{path}/{INDEX_FILE}"))
            || self.shape.parse(&path).is_some();
        (!exists).then_some(path)
    }

    pub(super) fn describe_missing(&self, path: &str) -> Diagnostic {
        let warning =
            |message: String| Diagnostic::error(Code::MissingAsset, message).into_warning();
        let message = format!("there is no asset named `{path}`");
        let folded_path = folded(path);
        if let Some(file) = self.by_folded.get(&folded_path) {
            return warning(format!("{message}: `{file}` differs in letter case"))
                .hint("your computer may not mind, but a web server does; spell the two alike");
        }
        if let Some((_, inner)) = folded_path.split_once('/')
            && let Some(file) = self.by_folded.get(inner)
        {
            return warning(message)
                .hint(format!("assets go into the site's root, so write `{file}`"));
        }
        warning(message)
            .suggest(path, self.by_folded.values().map(String::as_str))
            .hint("put the file in the project's folder of assets")
    }
}

/// The file that an address names, unless that is outside the site or is its front page.
fn path_in_site(url: &str) -> Option<String> {
    if !is_relative(url) {
        return None;
    }
    let path = url.split(['?', '#']).next()?;
    let path = percent_decode_str(path).decode_utf8_lossy();
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            _ => parts.push(part),
        }
    }
    if parts.is_empty() {
        return None;
    }
    Some(parts.join("/").nfc().collect())
}
