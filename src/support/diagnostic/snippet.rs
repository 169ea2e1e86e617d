//! Draws a diagnostic as text, with its line and a mark.

use annotate_snippets::{
    Annotation, AnnotationKind, Group, Level, Message, Origin, Renderer, Snippet,
};

use super::source::Excerpt;
use super::{Diagnostic, Route, counted};

/// A person is shown only the last steps of a long route. JSON has them all.
const MAX_ROUTE_STEPS_SHOWN: usize = 30;

pub(crate) fn render(diagnostic: &Diagnostic, renderer: &Renderer) -> String {
    let level = if diagnostic.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let mut title = level.primary_title(&diagnostic.message);
    if let Some(code) = diagnostic.shown_code() {
        title = title.id(code);
    }
    let mut group = Group::with_title(title);
    if let Some(file) = diagnostic.file() {
        group = match diagnostic.excerpt() {
            Some(excerpt) => group.element(marked_line(file, excerpt)),
            None => group.element(Origin::path(file)),
        };
    }
    for hint in &diagnostic.hints {
        group = group.element(Level::HELP.with_name("hint").message(hint));
    }
    if let Some(route) = &diagnostic.route
        && !route.steps().is_empty()
    {
        group = group.element(route_note(route));
    }
    renderer.render(&[group])
}

fn marked_line<'a>(file: &'a str, excerpt: &Excerpt) -> Snippet<'a, Annotation<'a>> {
    // The renderer counts the column itself, so a clipped line is padded to its full width.
    let shown_before_mark = excerpt.text[..excerpt.marked.start].chars().count();
    let padding = excerpt.column - 1 - shown_before_mark;
    let line = " ".repeat(padding) + &excerpt.text;
    let marked = padding + excerpt.marked.start..padding + excerpt.marked.end;
    Snippet::source(line)
        .line_start(excerpt.line)
        .path(file)
        .annotation(AnnotationKind::Primary.span(marked))
}

fn route_note(route: &Route) -> Message<'static> {
    let texts = route.step_texts();
    let skipped = texts.len().saturating_sub(MAX_ROUTE_STEPS_SHOWN);
    let mut steps = texts[skipped..].join(" → ");
    if skipped > 0 {
        steps = format!("({} earlier) → {steps}", counted(skipped as u64, "step"));
    }
    let name = if route.is_shortest {
        "route"
    } else {
        "route (perhaps not the shortest)"
    };
    Level::NOTE.with_name(name).message(steps)
}
