//! One level file, read.

use std::sync::Arc;

use super::lower::Lowering;
use super::prose::Description;
use super::{LevelLogic, VertexName, VertexProse};
use crate::diagnostic::{Diagnostic, Findings, Source, Span};
use crate::syntax;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Level {
    pub(crate) source: Source,
    pub(crate) logic: Arc<LevelLogic>,
    pub(super) prose: Vec<VertexProse<Description>>,
    pub(super) spans: Vec<VertexSpans>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// False when an error hid part of the file, and with it perhaps some vertexes.
    pub(super) is_whole: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct VertexSpans {
    pub(super) name: Span,
    pub(super) modifiers: Vec<ModifierSpans>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ModifierSpans {
    pub(crate) condition: Span,
    /// The link's text.
    pub(crate) link: Span,
    /// The vertex that its action names, or else the action.
    pub(super) target: Span,
    /// One for each of its logic's mentions.
    pub(crate) properties: Vec<Span>,
}

impl Level {
    /// Never fails: what can be understood is kept, so that other errors are found in the same run.
    pub(crate) fn read(file: &str, bytes: &[u8]) -> Self {
        let source = match Source::decode(file, bytes) {
            Ok(source) => source,
            Err(error) => return Self { diagnostics: vec![error], ..Self::default() },
        };
        let mut findings = Findings::default();
        let mut forms = syntax::parse(&source, &mut findings);
        // Loose words in a row are one mistake, such as a comment without its semicolon.
        forms.sound.dedup_by(|a, b| [a, b].iter().all(|form| !matches!(form.kind, syntax::Kind::List(_))));
        let mut lowering = Lowering { source: &source, findings: &mut findings };
        let mut vertexes: Vec<_> = forms.sound.iter().filter_map(|form| lowering.vertex(form)).collect();
        // A broken vertex still exists, so links to it are no error of their own.
        let broken = forms.broken_heads.iter();
        vertexes.extend(
            broken.map(|&span| Lowering::empty_vertex(VertexName::new(&source.text()[span.range()]), span)),
        );
        vertexes.sort_by_key(|(_, _, spans)| spans.name.start);
        let (vertexes, prose, spans) = vertexes.into_iter().collect();
        Self {
            source,
            logic: Arc::new(LevelLogic { vertexes }),
            prose,
            spans,
            diagnostics: findings.finish(),
            is_whole: forms.is_whole,
        }
    }
}
