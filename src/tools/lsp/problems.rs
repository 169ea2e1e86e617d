//! Turns advgen's errors and findings into what an editor underlines, greys and offers to mend.

use std::collections::BTreeMap;

use lsp_types::{DiagnosticSeverity, DiagnosticTag, NumberOrString, Range, TextEdit};

use super::positions::{edit_of, range_of};
use crate::build::queries::Notation;
use crate::front::levels::unseen_forms;
use crate::support::diagnostic::{
    Code, Cure, Diagnostic, Passage, Replacement, Route, SavedText, Span,
};

/// Of a longer route, a message has the start and the end.
const MAX_ROUTE_STEPS: usize = 40;

#[derive(Clone, PartialEq)]
pub(super) struct Problem {
    pub(super) shown: lsp_types::Diagnostic,
    pub(super) fix: Option<Fix>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Fix {
    pub(super) title: String,
    pub(super) edit: TextEdit,
}

/// The key is the name of a file, or `None` for what is about the whole game.
pub(super) type Problems = BTreeMap<Option<String>, Vec<Problem>>;

impl Problem {
    /// Whether two problems are of one kind and about one line.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        let own = &self.shown;
        let other = &other.shown;
        own.code == other.code && own.range.start.line == other.range.start.line
    }

    /// Follows an edit that puts `new_text` in the place of `edited`. Gives false if the edit has
    /// touched the problem's own lines.
    pub(super) fn outlasts(&mut self, edited: Range, new_text: &str) -> bool {
        let range = &mut self.shown.range;
        if range.end.line < edited.start.line {
            return true;
        }
        if range.start.line <= edited.end.line {
            return false;
        }
        let last_new_line = edited.start.line + new_text.matches('\n').count() as u32;
        for position in [&mut range.start, &mut range.end] {
            position.line = position.line - edited.end.line + last_new_line;
        }
        self.fix = None;
        true
    }
}

/// `text_of` gives the text of a file by its name.
pub(super) fn problems_of(
    diagnostics: &[Diagnostic],
    notation: Notation,
    text_of: impl Fn(&str) -> Option<SavedText>,
) -> Problems {
    let mut by_file = BTreeMap::<Option<&str>, (Vec<&Diagnostic>, Vec<&Passage>)>::new();
    for diagnostic in diagnostics {
        by_file
            .entry(diagnostic.file())
            .or_default()
            .0
            .push(diagnostic);
        for passage in diagnostic.unseen() {
            by_file
                .entry(Some(&passage.file))
                .or_default()
                .1
                .push(passage);
        }
    }

    let mut all = Problems::new();
    for (name, (diagnostics, passages)) in by_file {
        let text = name.and_then(&text_of);
        let mut problems: Vec<Problem> = diagnostics
            .iter()
            .map(|diagnostic| problem_of(diagnostic, text.as_ref()))
            .collect();
        if let Some(text) = &text {
            let spans = match notation {
                Notation::Ink => passages.iter().map(|it| it.range.clone().into()).collect(),
                Notation::Levels => unseen_in_level(text, &diagnostics),
            };
            let spans = spans.into_iter().filter(|&span| is_in(text, span));
            problems.extend(spans.map(|span| greyed(range_of(text, span))));
        }
        // A file that cannot be read has no place in the editor.
        let name = name.filter(|_| text.is_some()).map(str::to_owned);
        all.entry(name).or_default().extend(problems);
    }
    all
}

/// A file that is not open may have changed on disk since it was read.
fn is_in(text: &SavedText, span: Span) -> bool {
    text.source().text().get(span.range()).is_some()
}

fn marked_span(diagnostic: &Diagnostic) -> Option<Span> {
    let excerpt = diagnostic.excerpt()?;
    Some((excerpt.offset..excerpt.offset + excerpt.marked.len()).into())
}

fn problem_of(diagnostic: &Diagnostic, text: Option<&SavedText>) -> Problem {
    let marked = text.zip(marked_span(diagnostic));
    let marked = marked.filter(|&(text, span)| is_in(text, span));
    let mut lines = vec![diagnostic.message.clone()];
    lines.extend(diagnostic.hints.iter().map(|hint| format!("hint: {hint}")));
    lines.extend(
        diagnostic
            .route
            .iter()
            .map(|it| format!("route: {}", route_in_words(it))),
    );
    let severity = if diagnostic.is_error() {
        DiagnosticSeverity::ERROR
    } else {
        DiagnosticSeverity::WARNING
    };
    let shown = lsp_types::Diagnostic {
        range: marked.map_or(Range::default(), |(text, span)| range_of(text, span)),
        severity: Some(severity),
        code: Some(NumberOrString::String(diagnostic.code())),
        source: Some("advgen".to_owned()),
        message: lines.join("\n"),
        ..lsp_types::Diagnostic::default()
    };
    let fix = marked.and_then(|(text, span)| fix_of(diagnostic.cure()?, text, span));
    Problem { shown, fix }
}

pub(super) fn route_in_words(route: &Route) -> String {
    let mut steps = route.step_texts();
    if steps.is_empty() {
        return "the game starts so".to_owned();
    }
    if steps.len() > MAX_ROUTE_STEPS {
        let middle = MAX_ROUTE_STEPS / 2..steps.len() - MAX_ROUTE_STEPS / 2 + 1;
        let words = format!("({} more steps)", middle.len());
        steps.splice(middle, [words]);
    }
    steps.join(" → ")
}

fn fix_of(cure: &Cure, text: &SavedText, marked: Span) -> Option<Fix> {
    let source = text.source().text();
    let (title, replacement) = match cure {
        Cure::Respell { written, meant } => {
            let is_written = |start: &usize| {
                let word = source.get(*start..start + written.len());
                word.is_some_and(|word| word.to_lowercase() == written.to_lowercase())
            };
            // In a path, it is the last name that is unknown.
            let start = marked.range().rfind(is_written)?;
            let replacement = Replacement {
                span: (start..start + written.len()).into(),
                text: meant.clone(),
            };
            (format!("Change to “{meant}”"), replacement)
        }
        Cure::Declare(declaration) => {
            let replacement = Replacement {
                span: Span::default(),
                text: format!("{declaration}\n"),
            };
            (format!("Add {declaration}"), replacement)
        }
    };
    let edit = edit_of(text, &replacement);
    Some(Fix { title, edit })
}

fn unseen_in_level(text: &SavedText, diagnostics: &[&Diagnostic]) -> Vec<Span> {
    let is_unseen =
        |it: &&&Diagnostic| matches!(it.code, Code::NeverTrue | Code::UnreachableVertex);
    let findings = diagnostics.iter().filter(is_unseen);
    let marked: Vec<Span> = findings.filter_map(|it| marked_span(it)).collect();
    if marked.is_empty() {
        return Vec::new();
    }
    unseen_forms(text.source(), &marked)
}

fn greyed(range: Range) -> Problem {
    let shown = lsp_types::Diagnostic {
        range,
        severity: Some(DiagnosticSeverity::HINT),
        source: Some("advgen".to_owned()),
        message: "no player sees this".to_owned(),
        tags: Some(vec![DiagnosticTag::UNNECESSARY]),
        ..lsp_types::Diagnostic::default()
    };
    Problem { shown, fix: None }
}
