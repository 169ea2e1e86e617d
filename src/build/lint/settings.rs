//! All that the lints need to know of a project besides its game.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::output::render::Shape;
use crate::support::diagnostic::{Code, Source, Span};
use crate::support::digest::Digest;
use crate::verify::analysis::{Allowance, Criteria};

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct LintSettings {
    /// The paths of the assets, from the site's root.
    pub(crate) assets: BTreeSet<String>,
    /// The intro, the head, the prologue and the epilogue.
    pub(crate) html_files: Vec<Arc<Source>>,
    /// Without this, the site has the theme.
    pub(crate) stylesheet: Option<StylesheetSetting>,
    /// An address that has the shape of a page's is taken to be one.
    pub(crate) shape: Shape,
    pub(crate) missing_assets: Exemptions,
    pub(crate) unbalanced_html: Exemptions,
}

/// The `stylesheet` setting, with its place in `advgen.toml`.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct StylesheetSetting {
    pub(crate) url: String,
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
}

/// Where the settings allow one kind of warning.
#[derive(Clone, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Exemptions {
    is_everywhere: bool,
    vertexes: BTreeSet<String>,
}

impl Exemptions {
    pub(crate) fn of(criteria: &Criteria, code: Code) -> Self {
        let mut exemptions = Self::default();
        for (_, allowance) in criteria
            .allowances
            .iter()
            .filter(|(allowed, _)| *allowed == code)
        {
            match allowance {
                Allowance::Everywhere => exemptions.is_everywhere = true,
                Allowance::For(names) => {
                    exemptions
                        .vertexes
                        .extend(names.iter().map(|named| named.name.to_string()));
                }
            }
        }
        exemptions
    }

    pub(super) fn cover(&self, vertex: Option<&str>) -> bool {
        self.is_everywhere || vertex.is_some_and(|name| self.vertexes.contains(name))
    }
}

impl LintSettings {
    pub(crate) fn digest(&self) -> Digest {
        let Self {
            assets,
            html_files,
            stylesheet,
            shape,
            missing_assets,
            unbalanced_html,
        } = self;
        let html_files: Vec<_> = html_files
            .iter()
            .map(|file| (file.name(), file.text()))
            .collect();
        let stylesheet = stylesheet.as_ref().map(|setting| setting.source.text());
        Digest::of_stored(&(
            assets,
            html_files,
            stylesheet,
            shape,
            missing_assets,
            unbalanced_html,
        ))
    }
}
