//! Tells an author why a game has too many pages, and what to do about it.

use super::Extent;
use crate::front::Game;
use crate::support::diagnostic::{Code, Diagnostic, counted, roughly, with_commas};
use crate::verify::explore::{Explosion, Pruning};

/// Words the error for a game that is over its limit of pages. `extent` is what a quick search
/// found out about the size of the whole game.
pub(crate) fn too_many_pages(
    game: &Game,
    explosion: &Explosion,
    extent: Option<&Extent>,
    limit: u64,
    pruning: Pruning,
) -> Diagnostic {
    let busiest = game
        .id(&explosion.busiest)
        .expect("an explored vertex exists");
    let location = game.locate(game.name_origin(busiest));
    let level = location.source.name();
    let states = counted(explosion.states, "state");

    let mut error = Diagnostic::error(Code::TooManyPages, describe_size(extent, limit))
        .on(location)
        .hint(
            "to publish it as it is, put format = \"player\" under [build] in advgen.toml; that \
             suits a game of any size, and needs JavaScript",
        )
        .hint(format!(
            "the largest level is {level}: it had {states} when the count stopped"
        ))
        .hints(game.front_end.size_hints(&explosion.multipliers));
    if pruning == Pruning::Off {
        error = error.hint(
            "pruning is off; with it on, properties that nothing reads any more are forgotten",
        );
    }
    error.hint("if you want pages however many there are, raise `max-pages` under [build]")
}

/// Gives the game's size as exactly as it is known.
fn describe_size(extent: Option<&Extent>, limit: u64) -> String {
    let shown_limit = with_commas(limit);
    let Some(extent) = extent else {
        return format!("the game has more pages than the limit of {shown_limit}");
    };
    if let Some(pages) = extent.pages {
        return compare_with_limit(pages, limit);
    }
    if extent.is_complete {
        let states = extent.states.with_noun("state");
        format!("the game has {states}, and each is a page, but the limit is {shown_limit}")
    } else if extent.states.to_f64() <= limit as f64 + 1.0 {
        format!("the game has more pages than the limit of {shown_limit}")
    } else {
        let at_least = roughly(extent.states.to_f64());
        format!("the game has {at_least} pages or more, and the limit is {shown_limit}")
    }
}

fn compare_with_limit(pages: u64, limit: u64) -> String {
    let ratio = pages as f64 / limit as f64;
    let pages = counted(pages, "page");
    let limit = with_commas(limit);
    if ratio <= 1.0 {
        // Transient states count toward the limit, though they have no pages.
        format!(
            "the game has {pages}, but with the steps between them it is over the limit of {limit}"
        )
    } else if ratio < 1.01 {
        format!("the game has {pages}, just over the limit of {limit}")
    } else if ratio < 2.0 {
        let percent = 100.0 * (ratio - 1.0);
        format!("the game has {pages}, {percent:.0}% over the limit of {limit}")
    } else {
        let times = roughly(ratio);
        format!("the game has {pages}, about {times} times the limit of {limit}")
    }
}
