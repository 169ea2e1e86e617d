//! The player format.

mod agreement;
mod building;
mod comforts;
mod menu;
mod playing;

use crate::support::Game;

const PLAYER: &str = "[build]\nformat = \"player\"\n";

const HOUSE: &str = r##"(number knocks 0 2)
(hall ("A hall.<a href='#note'>*</a>")
  (when (< knocks 2) ("Knock" (inc knocks) (say "That makes" (show knocks) ".")))
  (once "Take the key" (add key)) ("Go out" (go yard))
  "<p id='note'>Knocked" (show knocks) "times.")"##;

const OUTSIDE: &str = r#"(yard ("A yard.") ("Go in" (go hall)) (when key ("Unlock the gate" (go road))))
(road ("The open road."))"#;

/// A game of two levels, whose settings ask for the player.
fn house() -> Game {
    let game = Game::with_levels(Vec::new());
    game.write(
        "advgen.toml",
        format!("[game]\ntitle = \"The <House>\"\n{PLAYER}"),
    );
    game.write("levels/1-house.adv", HOUSE);
    game.write("levels/2-outside.adv", OUTSIDE);
    game
}
