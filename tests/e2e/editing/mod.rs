//! The language server and `rename`.

mod in_neovim;
mod names;
mod problems;
mod renaming;

use crate::support::Game;
use crate::support::editor::Editor;

const QUAY: &str = "levels/1-quay.adv";
const ISLE: &str = "levels/2-isle.adv";
const STORY: &str = "story.ink";

/// The vertex `lamp` shares its name with a property.
fn ferry() -> Game {
    let game = Game::blank();
    game.write(
        "advgen.toml",
        "[endings]\nwin = [\"lamp\"]  # the lighthouse\n",
    );
    game.write(
        QUAY,
        r#"(number coins 0 3)
(quay ("Gulls.")
  (when (< coins 3) ("Beg" (inc coins)))
  (once "Take the lamp" (add lamp))
  (when (>= coins 2) ("Sail" (go isle))))
"#,
    );
    game.write(
        ISLE,
        r#"(isle ("Rocks.") (show coins)
  (when lamp ("Climb" (go lamp)))
  ("Row back" (go quay)))
(lamp ("Light."))
"#,
    );
    game
}

fn inn() -> Game {
    let game = Game::in_ink(
        "INCLUDE parts/road.ink
VAR Gold = 2
LIST mood = (calm), cross
-> inn
=== inn
A fire. {mood ? cross: Nobody speaks.}
* (paid) [Pay]
  ~ Gold--
  -> bar
+ [Leave] -> road
= bar
~ temp drinks = double(Gold)
{drinks} cups. {paid: Thanks.}
+ [Scowl]
  ~ mood = mood.cross
  -> inn
",
    );
    game.write(
        "parts/road.ink",
        "=== road
{inn.paid: Poorer.} You have {Gold}.
+ [Go back] -> inn.bar
+ [Go on] -> END
=== function double(number)
~ return number * 2
",
    );
    game
}

/// An editor that has a file open, and has heard of the first proof.
fn editing(game: &Game, file: &str) -> Editor {
    let mut editor = Editor::start(game.root());
    editor.open(file);
    editor.await_proof();
    editor
}
