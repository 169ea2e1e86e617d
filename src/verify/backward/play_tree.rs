//! The plays that have been made, as a tree in which plays share their beginnings.

use crate::model::machine::Move;
use crate::model::program::ModifierId;

/// A play from the start of the game. Each play is an earlier one and one more move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PlayId(pub(super) usize);

impl PlayId {
    /// The play that has no moves.
    pub(super) const EMPTY: Self = Self(0);
}

#[derive(Clone, Copy)]
pub(super) struct LastMove {
    pub(super) after: PlayId,
    pub(super) made: Move,
}

#[derive(Default)]
pub(super) struct PlayTree {
    /// The last move of each play but the empty one.
    moves: Vec<LastMove>,
}

impl PlayTree {
    pub(super) fn extend(&mut self, after: PlayId, made: Move) -> PlayId {
        self.moves.push(LastMove { after, made });
        self.latest()
    }

    pub(super) fn latest(&self) -> PlayId {
        PlayId(self.moves.len())
    }

    /// Forgets all plays that were added after this one.
    pub(super) fn forget_after(&mut self, play: PlayId) {
        self.moves.truncate(play.0);
    }

    /// Gives `None` for the empty play.
    pub(super) fn last_move(&self, play: PlayId) -> Option<LastMove> {
        Some(self.moves[play.0.checked_sub(1)?])
    }

    pub(super) fn links(&self, mut play: PlayId) -> Vec<ModifierId> {
        let mut links = Vec::new();
        while let Some(last) = self.last_move(play) {
            links.push(last.made.link);
            play = last.after;
        }
        links.reverse();
        links
    }
}
