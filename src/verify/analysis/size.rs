//! Tells an author why a game is too large, and what to do about it.

use super::Extent;
use crate::front::Game;
use crate::support::diagnostic::{Code, Diagnostic, counted, roughly, with_commas};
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
    hints.extend(game.front_end.size_hints(&explosion.multipliers));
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
