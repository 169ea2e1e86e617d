//! Gathers what the HTML of a project refers to, and its tags that have no partner.

use std::sync::Arc;

use super::LintSettings;
use crate::front::{Markup, MarkupReader, ParsedFile, Remark};
use crate::support::diagnostic::{Source, SourceSpan};

/// The remarks on the HTML in one file.
pub(crate) struct FileMarkup {
    source: Arc<Source>,
    markup: Vec<Markup>,
}

/// The markup follows from the text, so only the sources are compared.
impl PartialEq for FileMarkup {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

/// A remark, with where it was made.
#[derive(Clone, Copy)]
pub(super) struct PlacedRemark<'a> {
    pub(super) remark: &'a Remark,
    /// Text that belongs to no vertex may be used on any page.
    pub(super) vertex: Option<&'a str>,
    pub(super) place: SourceSpan<'a>,
}

impl FileMarkup {
    /// Gives `None` if there is nothing to remark on.
    pub(crate) fn of_game_file(file: &ParsedFile) -> Option<Self> {
        let markup = file.markup();
        if markup.iter().all(|markup| markup.remarks.is_empty()) {
            return None;
        }
        Some(Self {
            source: file.source.clone(),
            markup,
        })
    }

    /// The markup of the files of HTML that the settings name, and then the stylesheet's address.
    pub(super) fn of_settings(settings: &LintSettings) -> Vec<Self> {
        let mut files = Vec::new();
        for source in &settings.html_files {
            let mut reader = MarkupReader::default();
            reader.push(source.text(), (0..source.text().len()).into());
            let markup = reader.finish(source, None).into_iter().collect();
            files.push(Self {
                source: source.clone(),
                markup,
            });
        }
        if let Some(stylesheet) = &settings.stylesheet {
            let remarks = vec![(Remark::Address(stylesheet.url.clone()), stylesheet.span)];
            let markup = vec![Markup {
                vertex: None,
                remarks,
            }];
            files.push(Self {
                source: stylesheet.source.clone(),
                markup,
            });
        }
        files
    }
}

pub(super) fn all_remarks<'a>(
    files: impl Iterator<Item = &'a FileMarkup>,
) -> Vec<PlacedRemark<'a>> {
    let mut all = Vec::new();
    for file in files {
        for markup in &file.markup {
            let vertex = markup.vertex.as_ref().map(|name| name.as_str());
            for (remark, span) in &markup.remarks {
                let place = SourceSpan {
                    source: &file.source,
                    span: *span,
                };
                all.push(PlacedRemark {
                    remark,
                    vertex,
                    place,
                });
            }
        }
    }
    all
}
