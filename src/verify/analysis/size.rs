//! Tells an author why a game is too large, and what to do about it.

use super::Extent;
use crate::front::Game;
use crate::model::program::Name;
use crate::support::diagnostic::{Code, Diagnostic, counted, listed, roughly, with_commas};
use crate::verify::explore::{Explosion, Pruning};

/// `extent` is what a quick search found out about the whole game.
pub(crate) fn too_many_pages(
    game: &Game,
    explosion: &Explosion,
    extent: Option<&Extent>,
    (limit, pruning): (u64, Pruning),
) -> Diagnostic {
    let vertex = game
        .id(&explosion.busiest)
        .expect("an explored vertex exists");
    let place = game.locate(game.name_origin(vertex));
    let (level, states) = (place.source.name(), counted(explosion.states, "state"));
    let mut hints = vec![format!(
        "the largest level is {level}: it had {states} when the count stopped"
    )];
    let (of_story, others): (Vec<&Name>, Vec<&Name>) = explosion
        .multipliers
        .iter()
        .partition(|_| game.story().is_some());
    if !of_story.is_empty() {
        let names = indexmap::IndexSet::<String>::from_iter(
            of_story
                .into_iter()
                .map(|name| game.variable_in_words(name)),
        );
        hints.push(format!(
            "these multiply it most, and a counter among them may grow without end: {}",
            Vec::from_iter(names.into_iter().take(8)).join(", ")
        ));
    }
    let (numbers, properties): (Vec<&Name>, Vec<&Name>) =
        others.into_iter().partition(|name| game.is_number(name));
    let items: indexmap::IndexSet<&str> = numbers.iter().filter_map(|name| name.owner()).collect();
    let numbers: Vec<&Name> = numbers
        .into_iter()
        .filter(|name| name.owner().is_none())
        .collect();
    if !items.is_empty() {
        hints.push(format!(
            "each place that an item may rest in multiplies the pages, as does each step of an actor; these do it most: {}",
            listed(items)
        ));
    }
    let (counted_places, numbers): (Vec<&Name>, Vec<&Name>) = numbers
        .into_iter()
        .partition(|name| name.counted_vertex().is_some());
    if !counted_places.is_empty() {
        let names = listed(
            counted_places
                .iter()
                .filter_map(|name| name.counted_vertex()),
        );
        hints.push(format!("each arrival at {names} makes new pages; compare `visits` with a number, or hold it in as in (min 9 (visits …))"));
    }
    if !numbers.is_empty() {
        let names = listed(numbers.iter().map(|name| name.as_str()));
        hints.push(format!(
            "each value of these numbers makes pages of its own, so keep them in narrow bounds: {names}"
        ));
    }
    if !properties.is_empty() {
        let names = listed(properties.iter().map(|name| name.as_str()));
        hints.push(format!(
            "these properties multiply it most, and each can double it until its last test: {names}"
        ));
    }
    let unpruned =
        "pruning is off; with it on, properties that nothing reads any more are forgotten";
    let message = how_large(extent, limit);
    Diagnostic::error(Code::TooManyPages, message)
        .on(place)
        .hint(r#"to publish it as it is, put format = "player" under [build] in advgen.toml; that suits a game of any size, and needs JavaScript"#)
        .hints(hints)
        .hints((pruning == Pruning::Off).then_some(unpruned))
        .hint("if you want pages however many there are, raise `max-pages` under [build]")
}

fn how_large(extent: Option<&Extent>, limit: u64) -> String {
    let (most, times) = (with_commas(limit), |size: f64| size / limit as f64);
    match extent {
        Some(&Extent {
            pages: Some(pages), ..
        }) => match times(pages as f64) {
            ..=1.0 => format!(
                "the game has {}, but with the steps between them it is over the limit of {most}",
                counted(pages, "page")
            ),
            ..1.01 => format!(
                "the game has {}, just over the limit of {most}",
                counted(pages, "page")
            ),
            times @ ..2.0 => format!(
                "the game has {}, {:.0}% over the limit of {most}",
                counted(pages, "page"),
                100.0 * (times - 1.0)
            ),
            times => format!(
                "the game has {}, about {} times the limit of {most}",
                counted(pages, "page"),
                roughly(times)
            ),
        },
        Some(Extent {
            is_complete: true,
            states,
            ..
        }) => {
            format!(
                "the game has {}, and each is a page, but the limit is {most}",
                states.of("state")
            )
        }
        Some(Extent { states, .. }) => {
            format!(
                "the game has {} pages or more, and the limit is {most}",
                roughly(states.approximately())
            )
        }
        None => format!("the game has more pages than the limit of {most}"),
    }
}
