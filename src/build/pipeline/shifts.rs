//! Words the ways in which an edit gives old addresses another meaning.

use crate::front::{Game, Quoting, variable_in_words};
use crate::model::program::{Name, VariableKind};
use crate::output::render::{Cause, Shift};
use crate::support::diagnostic::{Code, Diagnostic, plain_text};

pub(super) fn describe_shift(game: &Game, shift: &Shift) -> Diagnostic {
    let place = game.name(shift.vertex);
    let error = |message: String| Diagnostic::error(Code::ChangedBookmarks, message);
    let at_vertex = game.locate(game.name_origin(shift.vertex));
    match &shift.cause {
        Cause::OtherPage(words) => {
            let choice = match plain_text(words) {
                words if words.is_empty() => String::new(),
                words => format!(" the choice “{words}” in"),
            };
            error(format!("players' bookmarks at{choice} `{place}` would open another page"))
                .on(at_vertex)
                .hint(
                    "such a page is known by how many like it come before it, and this edit has \
                     added, removed or moved one of those",
                )
                .hint("to keep the bookmarks, put what is new after what is old, or under a name of its own")
        }
        Cause::Value(variable) => describe_value(game, shift, variable),
        Cause::Start(number, start) => error(format!(
            "`{number}` no longer starts at {start}, so players' bookmarks at `{place}` would have \
             its new start in place of {start}"
        ))
        .on(at_vertex)
        .hint(format!("to keep the bookmarks, let `{number}` start at {start} as before")),
        Cause::ShortName => error("some of the players' bookmarks would open unrelated pages".to_owned())
            .hint("the names of pages are so short that new pages take those of old ones")
            .hint("a greater `name-length` retires the old bookmarks, and keeps this from happening again"),
        Cause::Unknown => error(format!(
            "the game has changed too much at `{place}` to tell what players' bookmarks would mean"
        ))
        .on(at_vertex),
    }
}

fn describe_value(game: &Game, shift: &Shift, variable: &Name) -> Diagnostic {
    let place = game.name(shift.vertex);
    let mut origin = game.name_origin(shift.vertex);
    let mut subject = "the same choices now leave".to_owned();
    if let Some(link) = shift.link {
        origin = game.modifier_origins(link.vertex, link.link).words;
        let words = plain_text(&game.prose(link.vertex).link(link.link).label);
        subject = format!("“{words}” now leaves");
    }
    let (message, cure) = match variable.kind() {
        Some(VariableKind::Once { .. }) => (
            format!("players' bookmarks at `{place}` would mix up which choices have been made"),
            "a choice that is offered once is known by its position; to keep the bookmarks, put new \
             choices last, and give an unwanted one a condition that never holds",
        ),
        Some(VariableKind::Scratch { .. }) => (
            format!(
                "players' bookmarks at `{place}` would mix up {}",
                variable_in_words(variable, Quoting::Backticks)
            ),
            "those are known by their positions; to keep the bookmarks, put new ones after the old",
        ),
        _ => (
            format!(
                "{subject} {} otherwise than before, so players' bookmarks at `{place}` would \
                 stand for choices that they did not make",
                variable_in_words(variable, Quoting::Backticks)
            ),
            "to keep the bookmarks, undo that edit, or make it in a new choice; if you have \
             renamed something, list it under [renamed]",
        ),
    };
    Diagnostic::error(Code::ChangedBookmarks, message)
        .on(game.locate(origin))
        .hint(cure)
}
