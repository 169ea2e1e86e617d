//! Draws a diagnostic as text, with its line and a mark.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet, Title};

use super::{Diagnostic, counted};

/// A person is shown this many steps of a long route. JSON has them all.
const ROUTE_STEPS_SHOWN: usize = 30;

pub(crate) fn render(diagnostic: &Diagnostic, renderer: &Renderer) -> String {
    let level = if diagnostic.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let title = level.primary_title(&diagnostic.message);
    let mut group = Group::with_title(diagnostic.shown_code().into_iter().fold(title, Title::id));
    match (diagnostic.file(), diagnostic.excerpt()) {
        (Some(file), Some(at)) => {
            // The renderer counts the column itself, so a clipped line gets its width back.
            let clipped = at.column - 1 - at.text[..at.marked.start].chars().count();
            let line = " ".repeat(clipped) + &at.text;
            let mark =
                AnnotationKind::Primary.span(clipped + at.marked.start..clipped + at.marked.end);
            group = group.element(
                Snippet::source(line)
                    .line_start(at.line)
                    .path(file)
                    .annotation(mark),
            );
        }
        (Some(file), None) => group = group.element(Origin::path(file)),
        (None, _) => {}
    }
    let hints = diagnostic
        .hints
        .iter()
        .map(|hint| Level::HELP.with_name("hint").message(hint));
    let route = diagnostic
        .route
        .as_deref()
        .filter(|route| !route.names.is_empty())
        .map(|route| {
            let (skipped, last) = route
                .names
                .split_at(route.names.len().saturating_sub(ROUTE_STEPS_SHOWN));
            let before = match skipped.len() {
                0 => String::new(),
                count => format!("({} earlier) → ", counted(count as u64, "step")),
            };
            let name = if route.is_shortest {
                "route"
            } else {
                "route (perhaps not the shortest)"
            };
            Level::NOTE
                .with_name(name)
                .message(before + &last.join(" → "))
        });
    renderer.render(&[group.elements(hints.chain(route))])
}
