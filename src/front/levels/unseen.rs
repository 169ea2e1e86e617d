//! Finds how much of a level no player sees, from the place that a finding marks.

use super::core::Keyword;
use crate::front::syntax::{Nesting, OpenList};
use crate::support::diagnostic::{Source, Span};

/// Besides declarations, these forms show nothing unless the part after their first word does.
const GOVERNED_FORMS: [&str; 3] = ["when", "once", "dark"];

/// Gives, for each of the marked spans, the form that it is the name or the condition of. Any other
/// span stands for itself.
pub(crate) fn unseen_forms(source: &Source, marked: &[Span]) -> Vec<Span> {
    let nesting = Nesting::of(source);
    let widen = |&span: &Span| {
        let governed = nesting.lists_at(span.start()).pop().filter(is_governed);
        governed
            .and_then(|list| nesting.span_of(&list))
            .unwrap_or(span)
    };
    marked.iter().map(widen).collect()
}

/// Whether the next element of a list decides if any of the list is seen.
fn is_governed(list: &OpenList<'_>) -> bool {
    let Some(head) = list.head else {
        return list.length == 0;
    };
    let is_governing = GOVERNED_FORMS
        .iter()
        .any(|it| head.eq_ignore_ascii_case(it));
    list.length == 1 && (is_governing || Keyword::named(head).is_some())
}
