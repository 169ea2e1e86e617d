//! What saves, addresses and bookmarks mean after an edit, in `play`, in the player and on pages.

mod cases;
mod in_play;
mod in_player;
#[cfg(unix)]
mod on_pages;
mod random;
mod renaming;

use crate::support::Game;

const HAS_CHANGED: &str = "has changed";

/// A game in either language, whose messages need no click of their own.
fn game_of(source: &str) -> Game {
    let game = Game::blank();
    game.write("advgen.toml", "page.messages = 'inline'\n");
    write_source(&game, source);
    if !is_level(source) {
        return game.with_setting("game.ink = 'story.ink'");
    }
    game
}

fn is_level(source: &str) -> bool {
    source.starts_with('(')
}

fn write_source(game: &Game, source: &str) {
    let file = if is_level(source) {
        "levels/game.adv"
    } else {
        "story.ink"
    };
    game.write(file, source);
}
