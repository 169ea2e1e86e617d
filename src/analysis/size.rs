//! Tells an author why a game is too large, and what to do about it.

use crate::diagnostic::{Code, Diagnostic, counted, listed, with_commas};
use crate::explore::{Explosion, Pruning};
use crate::front::Game;
use crate::program::Name;

pub(crate) fn too_many_pages(game: &Game, explosion: &Explosion, limit: u64, pruning: Pruning) -> Diagnostic {
    let vertex = game.id(&explosion.busiest).expect("an explored vertex exists");
    let place = game.locate(game.name_origin(vertex));
    let (level, states) = (place.source.name(), counted(explosion.states, "state"));
    let mut hints = vec![format!("the largest level is {level}: it had {states} when the count stopped")];
    let (numbers, properties): (Vec<&Name>, Vec<&Name>) =
        explosion.multipliers.iter().partition(|name| game.is_number(name));
    let items: indexmap::IndexSet<&str> = numbers.iter().filter_map(|name| name.owner()).collect();
    let numbers: Vec<&Name> = numbers.into_iter().filter(|name| name.owner().is_none()).collect();
    if !items.is_empty() {
        hints.push(format!(
            "each place that an item may rest in multiplies the pages, as does each step of an actor; these do it most: {}",
            listed(items)
        ));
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
    let unpruned = "pruning is off; with it on, properties that nothing reads any more are forgotten";
    let message = format!("the game has more pages than the limit of {}", with_commas(limit));
    Diagnostic::error(Code::TooManyPages, message)
        .on(place)
        .hint(r#"to publish it as it is, put format = "player" under [build] in advgen.toml; that suits a game of any size, and needs JavaScript"#)
        .hints(hints)
        .hints((pruning == Pruning::Off).then_some(unpruned))
        .hint("if you want pages however many there are, raise `max-pages` under [build]")
}
