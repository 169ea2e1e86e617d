//! The order in which a search applies the transitions, until none of them adds a state.
//!
//! The decisive transitions are settled before any other has its turn. A puzzle is then solved
//! while the sets are small, and not again for each place that a treasure might be in. Within each
//! of the two kinds, the unusual pairs come last, and by then they seldom add anything.

use std::ops::Range;

use super::transitions::{PairSelection, Transitions, Turn};

pub(super) struct Schedule {
    /// The turns in order of priority.
    turns: Vec<ScheduledTurn>,
    /// For each turn, whether it is known to add nothing to the set as that is now.
    is_settled: Vec<bool>,
    /// The index of the latest turn.
    current: usize,
}

struct ScheduledTurn {
    turn: Turn,
    /// The usual turns of one kind form a **sweep**, which is run to its end before the search goes
    /// back to any earlier turn. This is the index just after the sweep, if the turn is in one.
    sweep_end: Option<usize>,
}

impl Schedule {
    pub(super) fn new(transitions: &Transitions) -> Self {
        let decisive = 0..transitions.decisive_count;
        let others = transitions.decisive_count..transitions.all.len();
        let mut turns = Vec::new();
        add_turns(&mut turns, transitions, decisive);
        add_turns(&mut turns, transitions, others);
        Self {
            is_settled: vec![false; turns.len()],
            turns,
            current: 0,
        }
    }

    /// The first unsettled turn in the rest of the current sweep, or else the first unsettled turn
    /// of all. Gives `None` when the search is complete.
    pub(super) fn next_turn(&mut self) -> Option<Turn> {
        let current = self.turns.get(self.current)?;
        let rest_of_sweep = self.current..current.sweep_end.unwrap_or(self.current);
        self.current = rest_of_sweep
            .chain(0..self.turns.len())
            .find(|&index| !self.is_settled[index])?;
        Some(self.turns[self.current].turn)
    }

    /// Notes that the latest turn added states, from which any turn may now lead further.
    pub(super) fn note_growth(&mut self) {
        self.is_settled.fill(false);
    }

    /// Notes that the latest turn added nothing.
    pub(super) fn note_settled(&mut self) {
        self.is_settled[self.current] = true;
    }
}

/// Adds the turns for one kind of transition: a sweep of the usual pairs, and then the rest.
fn add_turns(turns: &mut Vec<ScheduledTurn>, transitions: &Transitions, indexes: Range<usize>) {
    let sweep_end = turns.len() + indexes.len();
    for transition in indexes.clone() {
        turns.push(ScheduledTurn {
            turn: Turn {
                transition,
                pairs: PairSelection::Usual,
            },
            sweep_end: Some(sweep_end),
        });
    }
    for transition in indexes {
        if transitions.all[transition].has_unusual_pairs() {
            turns.push(ScheduledTurn {
                turn: Turn {
                    transition,
                    pairs: PairSelection::All,
                },
                sweep_end: None,
            });
        }
    }
}
