//! Tells an author why a game is too large, and what to do about it.

use crate::diagnostic::{Code, Diagnostic, counted, listed, with_commas};
use crate::explore::{Explosion, Pruning};
use crate::language::{Game, Property};

pub(crate) fn too_many_pages(game: &Game, explosion: &Explosion, limit: u64, pruning: Pruning) -> Diagnostic {
    let vertex = game.id(&explosion.busiest).expect("an explored vertex exists");
    let source = game.source(vertex);
    let mut hints = vec![format!(
        "the largest level is {}: it had {} when the count stopped",
        source.name(),
        counted(explosion.states, "state")
    )];
    if let [worst, ..] = explosion.multipliers.as_slice() {
        let names = listed(explosion.multipliers.iter().map(Property::as_str));
        hints.push(format!("these properties multiply it most, and each can double it: {names}"));
        hints.push(format!(
            "drop a property where it stops mattering, as in (go/cut next-room {worst}), \
             or let one step need the one before, so that fewer mixtures can be held"
        ));
    }
    if pruning == Pruning::Off {
        hints.push(
            "pruning is off; with it on, properties that nothing reads any more are forgotten".to_owned(),
        );
    }
    hints.push(
        "if the game is meant to be this large, raise `max-pages` under [build] in advgen.toml".to_owned(),
    );
    Diagnostic::error(
        Code::TooManyPages,
        format!("the game has more pages than the limit of {}", with_commas(limit)),
    )
    .at(source, game.name_span(vertex))
    .hints(hints)
}
