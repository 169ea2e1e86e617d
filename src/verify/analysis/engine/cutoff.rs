//! Describes why a search left some question undecided.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::front::{Quoting, variable_in_words};
use crate::model::program::{Name, VertexId};
use crate::verify::backward::Sketch;
use crate::verify::diagrams::Halt;

/// What stopped a search, and which variables made the game so large.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cutoff {
    pub(crate) obstacle: Obstacle,
    /// The numbers, items and properties that take the most values, the worst first.
    pub(crate) blame: Vec<String>,
    /// The tests of open values that the search has taken to go either way.
    pub(crate) open_tests: Vec<VertexId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Obstacle {
    #[default]
    Time,
    Memory,
    /// The system limits how much memory a program may set aside.
    AddressSpace,
    /// A generated link or a roll has too many seeds for the diagrams to list.
    Seeds,
    /// The command does not wait for an answer that is slow to find.
    Haste,
    /// The course of some plays depends on values that the provers leave out.
    OpenValues,
    /// A number can leave the range that was guessed for it.
    Counter,
}

impl From<Halt> for Obstacle {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Memory => Self::Memory,
            Halt::AddressSpace => Self::AddressSpace,
            Halt::Cancelled => Self::Time,
            Halt::Effort => Self::Haste,
            Halt::TooManySeeds => Self::Seeds,
        }
    }
}

impl Cutoff {
    pub(super) fn new(obstacle: Obstacle, sketch: &Sketch) -> Self {
        // An item has several numbers, and takes as many values as all of them together.
        let mut sizes: BTreeMap<&Name, f64> = BTreeMap::new();
        for (name, count) in sketch.value_counts() {
            // An author cannot narrow what a front end has made up for its own use.
            if name.is_scratch() {
                continue;
            }
            *sizes.entry(name.written()).or_insert(1.0) *= count as f64;
        }
        let mut sizes: Vec<(&Name, f64)> = sizes.into_iter().collect();
        sizes.retain(|&(_, size)| size > 1.0);
        sizes.sort_by(|(_, left), (_, right)| right.total_cmp(left));

        // Beside a number with a thousand values, a property is not worth naming.
        let min_size = sizes.first().map_or(0.0, |&(_, largest)| largest.sqrt());
        let blame = sizes
            .into_iter()
            .take_while(|&(_, size)| size >= min_size)
            .map(|(name, _)| variable_in_words(name, Quoting::Plain))
            .collect();
        Self {
            obstacle,
            blame,
            open_tests: Vec::new(),
        }
    }
}
