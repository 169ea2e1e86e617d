//! A player's choices, in terms that outlast an edit of the game, and the rule by which they are
//! made again.
//!
//! A state's names cannot outlast an edit: counts, first values and the keys of unlabelled choices
//! all shift. So `play` and the preview keep the choices too. `script/history.js` has the same rule
//! for the player, and one table of cases tests both.

mod clicks;
mod replay;
mod steps;
mod values;

pub(crate) use clicks::{Made, Referee, Scene};
pub(crate) use replay::Replay;
pub(crate) use steps::{Answer, Checksum, Click, Step, script_of};
pub(crate) use values::{SpeltValues, spell_values};
