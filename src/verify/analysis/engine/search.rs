//! A search that has ended, with whichever engine, and the size of what it found.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::sampling::{Partial, Sample};
use super::symbolic::Symbolic;
use super::{Engine, EngineKind, Explicit, Obstacle};
use crate::front::Game;
use crate::model::machine::Interpreter;
use crate::model::program::{Name, VertexId};
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::{Count, Endings, Explored};
use crate::verify::symbolic::{Factor, Reachability, StateSets};

/// No disk holds more pages than this, so they are not worth the time to count.
const MOST_PAGES_COUNTED: f64 = 2e9;

pub(crate) struct Search {
    pub(super) game: Arc<Game>,
    pub(super) endings: Endings,
    pub(super) found: Found,
    /// These variables decide nothing, and were left out.
    pub(super) set_aside: Vec<Name>,
}

pub(super) enum Found {
    Explicit(Explored),
    Symbolic(Box<Reachability>),
    Partial {
        machine: Arc<Interpreter>,
        symbolic: Option<Box<Reachability>>,
        engine: EngineKind,
        obstacle: Obstacle,
        /// The game has more states than this.
        exceeds: u64,
    },
}

/// How much a search covered.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub(crate) engine: EngineKind,
    pub(crate) is_complete: bool,
    /// These are the states that were searched, which the game may have more than.
    pub(crate) states: Count,
    pub(crate) pages: Option<u64>,
    pub(crate) set_aside: Vec<Name>,
}

/// The states that the symbolic engine found.
pub(crate) struct StateCounts {
    /// Each of the groups of vertexes that were asked about has a count here.
    pub(crate) groups: Vec<Count>,
    pub(crate) factors: Vec<Factor>,
}

pub(super) fn count_states(search: &Reachability) -> Option<Count> {
    let all = search.model.machine.logic().ids();
    search.model.enter(|| {
        Some(Count {
            digits: StateSets::new(search).ok()?.states(all),
        })
    })
}

impl Search {
    /// The list of all the game's states, if the search made one.
    pub(crate) fn explored(&self) -> Option<&Explored> {
        if let (Found::Explicit(explored), []) = (&self.found, &self.set_aside[..]) {
            Some(explored)
        } else {
            None
        }
    }

    fn sets(&self) -> Option<&Reachability> {
        match &self.found {
            Found::Explicit(_) => None,
            Found::Symbolic(search) => Some(search),
            Found::Partial { symbolic, .. } => symbolic.as_deref(),
        }
    }

    /// Puts questions to the engine. If it runs out of room for an answer, `work` runs again on a sample of states.
    pub(crate) fn ask<T>(&self, work: impl Fn(&dyn Engine) -> T) -> T {
        let symbolic = self
            .sets()
            .map(|search| Symbolic::new(search, &self.endings));
        let with_sample =
            |machine: &Interpreter, obstacle: Obstacle, symbolic: Option<&Symbolic<'_>>| {
                let sample = &Sample::new(machine, &self.endings);
                work(&Partial {
                    sample,
                    symbolic: symbolic.map(|it| it as &dyn Engine),
                    cutoff: sample.cutoff_by(obstacle),
                })
            };
        let (answer, machine) = match &self.found {
            Found::Explicit(explored) => {
                return work(&Explicit::new(explored, self.endings.clone()));
            }
            Found::Symbolic(search) => (
                work(symbolic.as_ref().expect("this search has sets")),
                &search.model.machine,
            ),
            Found::Partial {
                machine, obstacle, ..
            } => (with_sample(machine, *obstacle, symbolic.as_ref()), machine),
        };
        match symbolic
            .as_ref()
            .and_then(|symbolic| symbolic.failure.get())
        {
            Some(&halt) => with_sample(machine, halt.into(), None),
            None => answer,
        }
    }

    /// The pages of a list of states are for the caller to count.
    pub(crate) fn extent(&self) -> Extent {
        let (engine, states) = match &self.found {
            Found::Explicit(explored) => (
                EngineKind::Explicit,
                Some(explored.space.state_count().into()),
            ),
            Found::Symbolic(search) => (EngineKind::Symbolic, count_states(search)),
            Found::Partial { engine, .. } => (*engine, None),
        };
        let at_least = || {
            let exceeds = if let Found::Partial { exceeds, .. } = self.found {
                exceeds
            } else {
                0
            };
            let in_sets = self
                .sets()
                .and_then(count_states)
                .filter(|count| count.approximately() >= exceeds as f64);
            in_sets.unwrap_or(exceeds.saturating_add(1).into())
        };
        let (is_complete, set_aside) = (states.is_some(), self.set_aside.clone());
        let extent = Extent {
            engine,
            is_complete,
            states: states.unwrap_or_else(at_least),
            pages: None,
            set_aside,
        };
        let is_whole = is_complete && extent.set_aside.is_empty();
        let states = Some(extent.states.approximately())
            .filter(|&states| is_whole && states <= MOST_PAGES_COUNTED);
        Extent {
            pages: states.and_then(|states| Some((states + self.message_pages()?) as u64)),
            ..extent
        }
    }

    /// Two messages that vary may come out alike and share a page, which this does not see. What is told in
    /// passing depends on the way taken, so those pages cannot be counted from sets.
    fn message_pages(&self) -> Option<f64> {
        let (search, game) = (self.sets()?, &self.game);
        game.program
            .logic
            .vertexes()
            .all(|vertex| !vertex.is_transient)
            .then_some(())?;
        let message = |vertex, link| {
            let message = game.prose(vertex).link(link).message.as_ref()?;
            Some(
                message
                    .fixed()
                    .map_or_else(|| message.fingerprint(), |text| text.fingerprint()),
            )
        };
        search
            .model
            .enter(|| StateSets::new(search)?.message_pages(message))
            .ok()
    }

    /// Counts the states in each group of vertexes. After an incomplete search, there may be more.
    pub(crate) fn state_counts(
        &self,
        groups: &[Vec<VertexId>],
        with_factors: bool,
    ) -> Option<StateCounts> {
        let search = self.sets()?;
        search.model.enter(|| {
            let mut sets = StateSets::new(search).ok()?;
            let groups = groups
                .iter()
                .map(|group| Count {
                    digits: sets.states(group.iter().copied()),
                })
                .collect();
            Some(StateCounts {
                groups,
                factors: if with_factors {
                    sets.factors().ok()?
                } else {
                    Vec::new()
                },
            })
        })
    }
}
