//! The order in which a search applies the transitions, until none of them adds a state.
//!
//! The decisive transitions are settled before any other has its turn. A puzzle is then solved while the sets are
//! small, and not again for each place that a treasure might be in. Within each of the two kinds, the unusual
//! pairs come last, and by then they seldom add anything.

use super::transitions::Transitions;

#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub(super) transition: usize,
    /// Whether the transition's unusual pairs are to be tried.
    pub(super) is_thorough: bool,
}

pub(super) struct Schedule {
    /// Each turn has the end of the sweep that it belongs to.
    turns: Vec<(Turn, usize)>,
    /// A turn is settled if it could add nothing to the set as that is now.
    is_settled: Vec<bool>,
    current: usize,
}

impl Schedule {
    pub(super) fn new(
        Transitions {
            all,
            decisive_count,
            ..
        }: &Transitions,
    ) -> Self {
        let mut turns = Vec::new();
        for kind in [0..*decisive_count, *decisive_count..all.len()] {
            let end = turns.len() + kind.len();
            let ordinary = |transition: usize| Turn {
                transition,
                is_thorough: false,
            };
            turns.extend(kind.clone().map(|transition| (ordinary(transition), end)));
            let unusual =
                kind.filter(|&transition| all[transition].usual != all[transition].relation.pairs);
            turns.extend(unusual.map(|transition| {
                (
                    Turn {
                        transition,
                        is_thorough: true,
                    },
                    0,
                )
            }));
        }
        Self {
            is_settled: vec![false; turns.len()],
            turns,
            current: 0,
        }
    }

    pub(super) fn next(&mut self) -> Option<Turn> {
        let rest_of_sweep = self.current..self.turns.get(self.current)?.1;
        self.current = rest_of_sweep
            .chain(0..self.turns.len())
            .find(|&at| !self.is_settled[at])?;
        Some(self.turns[self.current].0)
    }

    /// Says what came of the last turn.
    pub(super) fn report(&mut self, has_grown: bool) {
        if has_grown {
            self.is_settled.fill(false)
        } else {
            self.is_settled[self.current] = true
        }
    }
}
