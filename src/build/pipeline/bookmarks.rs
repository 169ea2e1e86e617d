//! Finds out whether an edit gives the addresses of published pages another meaning.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::exploring::{explore_for_export, recall};
use super::forgotten::needed_again;
use super::shifts::describe_shift;
use super::{Inputs, Report};
use crate::build::queries::{Compiler, SourceFile};
use crate::output::render::shifted_addresses;
use crate::support::diagnostic::Diagnostic;
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::support::progress::Progress;
use crate::verify::analysis::Explored;
use crate::verify::explore::Forgotten;

/// What the addresses of a site's pages mean. Deploy records hold this and its parts, so their
/// fields and the order of those must stay.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Addresses {
    outline: AddressOutline,
    /// Version 2 of the record has none.
    sources: Option<PublishedSources>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct AddressOutline {
    /// A digest of the logic that `forgotten` was worked out from.
    logic: Digest,
    naming: Digest,
    forgotten: Forgotten,
}

/// The game as its author wrote it, which every later advgen can read again.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PublishedSources {
    pub(crate) settings: String,
    files: Vec<PublishedFile>,
    link_words: Digest,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct PublishedFile {
    name: String,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl From<AddressOutline> for Addresses {
    fn from(outline: AddressOutline) -> Self {
        let sources = None;
        Self { outline, sources }
    }
}

impl PublishedSources {
    pub(crate) fn files(&self) -> Vec<SourceFile> {
        let file = |file: &PublishedFile| SourceFile {
            name: file.name.clone(),
            bytes: file.bytes.clone().into(),
        };
        self.files.iter().map(file).collect()
    }

    /// The game is read only if its files differ from the `old` ones.
    fn of(compiler: &mut Compiler, inputs: &Inputs, old: Option<&Self>) -> Self {
        let settings = inputs.criteria.source.text().to_owned();
        let file = |file: &SourceFile| PublishedFile {
            name: file.name.clone(),
            bytes: file.bytes.to_vec(),
        };
        let files: Vec<PublishedFile> = inputs.levels.iter().map(file).collect();
        let link_words = match old {
            Some(old) if old.settings == settings && old.files == files => old.link_words,
            _ => {
                let game = compiler.read(&inputs.levels, &inputs.setup);
                game.program.link_words_digest()
            }
        };
        Self {
            settings,
            files,
            link_words,
        }
    }
}

pub(crate) struct Review {
    pub(crate) addresses: Addresses,
    /// These errors tell of the old addresses that would mean something else.
    pub(crate) errors: Vec<Diagnostic>,
    /// This is false if too little is known of the old site to find every such address.
    pub(crate) is_complete: bool,
}

/// Compares the addresses of the build in `report` with `old` ones. Only pages have addresses, so
/// this gives `None` for the player format. `read_old` gives the inputs of a published game.
pub(crate) fn review_bookmarks(
    compiler: &mut Compiler,
    inputs: &Inputs,
    report: &Report,
    old: Option<&Addresses>,
    read_old: impl FnOnce(&PublishedSources) -> Option<Inputs>,
) -> Option<Review> {
    let pruning = inputs.setup.pruning;
    let logic = (report.logic?, pruning).fingerprint();
    let naming = inputs.naming.identity();
    // Under another naming every old address is retired, so none can mislead.
    let old = old.filter(|old| old.outline.naming == naming);
    let old_sources = old.and_then(|old| old.sources.as_ref());
    let sources = PublishedSources::of(compiler, inputs, old_sources);
    // Choices that act alike can change places and leave the logic as it was.
    let has_same_links = old_sources.is_none_or(|old| old.link_words == sources.link_words);

    let outline = match old {
        Some(old) if old.outline.logic == logic => old.outline.clone(),
        _ => {
            let game = compiler.read(&inputs.levels, &inputs.setup);
            let forgotten = Forgotten::new(&compiler.liveness(), game.program.start?);
            AddressOutline {
                logic,
                naming,
                forgotten,
            }
        }
    };
    let mut errors = Vec::new();
    let mut is_complete = true;
    if let Some(old) = old
        && (old.outline.logic != logic || !has_same_links)
    {
        let explored = recall(compiler, inputs)?;
        let suspects = old.outline.forgotten.remembered_in(&outline.forgotten);
        errors = needed_again(&explored, &suspects, pruning);
        if errors.is_empty() {
            let old_inputs = old_sources.and_then(read_old);
            let shifts = old_inputs.and_then(|old| compare_sites(&old, inputs, &explored));
            is_complete = shifts.is_some();
            errors = shifts.unwrap_or_default();
        }
    }
    let sources = Some(sources);
    Some(Review {
        addresses: Addresses { outline, sources },
        errors,
        is_complete,
    })
}

/// Gives `None` if the old game can no longer be built.
fn compare_sites(
    old_inputs: &Inputs,
    inputs: &Inputs,
    explored: &Explored,
) -> Option<Vec<Diagnostic>> {
    let mut old_compiler = Compiler::default();
    let silent: Arc<dyn Progress> = Arc::new(());
    let (old_explored, _) = explore_for_export(&mut old_compiler, old_inputs, &silent).ok()?;
    let old_pages = old_inputs.page_set(&old_explored).ok()?;
    let new_pages = inputs.page_set(explored).ok()?;
    let shifts = shifted_addresses(&old_pages, &new_pages);
    let mut errors: Vec<Diagnostic> = Vec::new();
    for shift in &shifts {
        let error = describe_shift(&explored.game, shift);
        if errors.iter().all(|known| known.message != error.message) {
            errors.push(error);
        }
    }
    Some(errors)
}
