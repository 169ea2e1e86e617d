//! A search that has ended, with whichever engine, and the size of what it found.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::sampling::{PartialEngine, Sample};
use super::symbolic::Symbolic;
use super::{Engine, EngineKind, Explicit, Obstacle};
use crate::front::{Endings, Game};
use crate::model::machine::Interpreter;
use crate::model::program::{Name, VertexId};
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::{Count, Explored};
use crate::verify::symbolic::{Factor, Reachability, StateSets};

/// No disk holds more pages than this, so they are not worth the time to count.
const MAX_PAGES_COUNTED: f64 = 2e9;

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
    /// No engine got to the end.
    PartialEngine {
        machine: Arc<Interpreter>,
        /// The states that the symbolic engine had found when it stopped, if it ran.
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
    /// The states that were searched. The game has more if the search is incomplete, or has set
    /// variables aside.
    pub(crate) states: Count,
    pub(crate) pages: Option<u64>,
    pub(crate) set_aside: Vec<Name>,
}

/// The states that the symbolic engine found.
pub(crate) struct StateCounts {
    /// This has a count for each of the groups of vertexes that were asked about.
    pub(crate) groups: Vec<Count>,
    pub(crate) factors: Vec<Factor>,
}

/// Gives `None` if counting runs out of room.
pub(super) fn count_states(search: &Reachability) -> Option<Count> {
    let all = search.model.machine.logic().ids();
    search.model.enter(|| {
        let digits = StateSets::new(search).ok()?.states(all);
        Some(Count { digits })
    })
}

impl Search {
    /// The list of all the game's states, if the search made one and set no variable aside.
    pub(crate) fn explored(&self) -> Option<&Explored> {
        self.listed().filter(|_| self.set_aside.is_empty())
    }

    /// The states that the explicit engine listed, which may be those of a slice of the game.
    pub(crate) fn listed(&self) -> Option<&Explored> {
        match &self.found {
            Found::Explicit(explored) => Some(explored),
            _ => None,
        }
    }

    fn sets(&self) -> Option<&Reachability> {
        match &self.found {
            Found::Explicit(_) => None,
            Found::Symbolic(search) => Some(search),
            Found::PartialEngine { symbolic, .. } => symbolic.as_deref(),
        }
    }

    /// Puts questions to the engine. If the symbolic engine runs out of room for an answer, `work`
    /// runs again on a sample of states.
    pub(crate) fn ask<T>(&self, work: impl Fn(&dyn Engine) -> T) -> T {
        let symbolic = self
            .sets()
            .map(|search| Symbolic::new(search, &self.endings));
        let symbolic_engine = symbolic.as_ref().map(|engine| engine as &dyn Engine);
        let (answer, machine) = match &self.found {
            Found::Explicit(explored) => {
                return work(&Explicit::new(explored, self.endings.clone()));
            }
            Found::Symbolic(search) => {
                let answer = work(symbolic_engine.expect("this search has sets"));
                (answer, &search.model.machine)
            }
            Found::PartialEngine {
                machine, obstacle, ..
            } => {
                let answer = self.ask_sample(machine, *obstacle, symbolic_engine, &work);
                (answer, machine)
            }
        };
        match symbolic.as_ref().and_then(|engine| engine.failure.get()) {
            Some(&halt) => self.ask_sample(machine, halt.into(), None, &work),
            None => answer,
        }
    }

    fn ask_sample<T>(
        &self,
        machine: &Interpreter,
        obstacle: Obstacle,
        symbolic: Option<&dyn Engine>,
        work: impl Fn(&dyn Engine) -> T,
    ) -> T {
        let sample = Sample::new(machine, &self.endings);
        work(&PartialEngine {
            sample: &sample,
            symbolic,
            cutoff: sample.describe_cutoff(obstacle),
        })
    }

    /// After an explicit search this lacks the pages, which only rendering can count.
    pub(crate) fn extent(&self) -> Extent {
        let (engine, complete_count) = match &self.found {
            Found::Explicit(explored) => (
                EngineKind::Explicit,
                Some(explored.space.state_count().into()),
            ),
            Found::Symbolic(search) => (EngineKind::Symbolic, count_states(search)),
            Found::PartialEngine { engine, .. } => (*engine, None),
        };
        Extent {
            engine,
            is_complete: complete_count.is_some(),
            pages: complete_count
                .as_ref()
                .and_then(|states| self.page_count(states)),
            states: complete_count.unwrap_or_else(|| self.least_state_count()),
            set_aside: self.set_aside.clone(),
        }
    }

    /// The number of states that an incomplete search knows the game to have at least.
    fn least_state_count(&self) -> Count {
        let exceeds = match self.found {
            Found::PartialEngine { exceeds, .. } => exceeds,
            _ => 0,
        };
        if let Some(search) = self.sets()
            && let Some(count) = count_states(search)
            && count.to_f64() >= exceeds as f64
        {
            return count;
        }
        exceeds.saturating_add(1).into()
    }

    /// Counts pages from sets of states. This is an upper bound, since two messages that vary may
    /// come out alike and share a page.
    fn page_count(&self, states: &Count) -> Option<u64> {
        let search = self.sets()?;
        let game = &self.game;
        if !self.set_aside.is_empty() || states.to_f64() > MAX_PAGES_COUNTED {
            return None;
        }
        // What is told in passing depends on the way taken, which sets of states do not record.
        if game
            .program
            .logic
            .vertexes()
            .any(|vertex| vertex.is_transient)
        {
            return None;
        }
        let message = |vertex, link| {
            let message = game.prose(vertex).link(link).message.as_ref()?;
            Some(match message.fixed() {
                Some(text) => text.fingerprint(),
                None => message.fingerprint(),
            })
        };
        let messages = search
            .model
            .enter(|| StateSets::new(search)?.message_pages(message))
            .ok()?;
        Some((states.to_f64() + messages) as u64)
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
            let count = |group: &Vec<VertexId>| Count {
                digits: sets.states(group.iter().copied()),
            };
            let groups = groups.iter().map(count).collect();
            let factors = if with_factors {
                sets.factors().ok()?
            } else {
                Vec::new()
            };
            Some(StateCounts { groups, factors })
        })
    }
}
