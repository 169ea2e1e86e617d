//! A search that has ended, with whichever engine, and the size of what it found.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use super::backward::{Backward, Diligence};
use super::combined::Combined;
use super::confirmed::Confirmed;
use super::forward::{AllStates, Failure, count_states};
use super::symbolic::{ROUTE_TIME, Symbolic};
use super::{Cutoff, Engine, EngineKind, Explicit, Obstacle, Problem};
use crate::model::program::{Name, VertexId};
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::{Count, Explored};
use crate::verify::backward::KeptRoutes;
use crate::verify::symbolic::{Factor, Reachability, StateSets};

/// No disk holds more pages than this, so they are not worth the time to count.
const MAX_PAGES_COUNTED: f64 = 2e9;

pub(crate) struct Search {
    problem: Problem,
    found: Found,
    /// These variables decide nothing, and the forward engines left them out.
    set_aside: Vec<Name>,
    /// The game has more states than this.
    exceeds: u64,
    /// This takes over if the symbolic engine has found all states, but has no room for an answer.
    fallback: OnceCell<Backward>,
}

pub(super) enum Found {
    All(AllStates),
    /// This engine searches when it is asked a question.
    Backward(Box<Backward>),
    /// No forward engine got to the end.
    Unfinished {
        /// The states that the symbolic engine had found when it stopped, if it ran.
        sets: Option<Box<Reachability>>,
        failure: Failure,
        backward: Box<Backward>,
    },
}

/// How much a search covered.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub(crate) engine: EngineKind,
    /// Whether all states were counted. The backward engine can prove a game without that.
    pub(crate) is_complete: bool,
    /// The states that were counted. The game has more if the count is incomplete, or if the search
    /// has set variables aside.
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

impl Search {
    pub(super) fn new(
        problem: Problem,
        found: Found,
        mut set_aside: Vec<Name>,
        exceeds: u64,
    ) -> Self {
        if matches!(found, Found::Backward(_)) {
            set_aside.clear();
        }
        Self {
            problem,
            found,
            set_aside,
            exceeds,
            fallback: OnceCell::new(),
        }
    }

    /// The states that pages would show, if the search has listed them. A game that needs the
    /// player has no pages.
    pub(crate) fn explored(&self) -> Option<&Explored> {
        if !self.set_aside.is_empty() || self.problem.game.program.logic.needs_player() {
            return None;
        }
        self.listed()
    }

    /// The states that the explicit engine listed, which may be those of a slice of the game.
    pub(crate) fn listed(&self) -> Option<&Explored> {
        match &self.found {
            Found::All(AllStates::Listed(explored)) => Some(explored),
            _ => None,
        }
    }

    fn sets(&self) -> Option<&Reachability> {
        match &self.found {
            Found::All(AllStates::InSets(sets)) => Some(sets),
            Found::Unfinished { sets, .. } => sets.as_deref(),
            _ => None,
        }
    }

    /// The plays that have answered questions so far, if the backward engine has been asked any.
    pub(crate) fn routes_to_keep(&self) -> Option<KeptRoutes> {
        match &self.found {
            Found::All(_) => None,
            Found::Backward(backward) | Found::Unfinished { backward, .. } => {
                Some(backward.routes_to_keep())
            }
        }
    }

    /// Puts questions to the engine. `work` may run more than once.
    pub(crate) fn ask<T>(&self, work: impl Fn(&dyn Engine) -> T) -> T {
        let game = &self.problem.game;
        if !Confirmed::is_needed(game) {
            return self.ask_prover(work);
        }
        self.ask_prover(|prover| work(&Confirmed::new(&self.problem, prover)))
    }

    /// If the symbolic engine runs out of room for an answer, `work` runs again without it.
    fn ask_prover<T>(&self, work: impl Fn(&dyn Engine) -> T) -> T {
        let endings = &self.problem.endings;
        match &self.found {
            Found::All(AllStates::Listed(explored)) => {
                work(&Explicit::new(explored, endings.clone()))
            }
            Found::All(AllStates::InSets(sets)) => {
                let symbolic = Symbolic::new(sets, endings, &self.problem.deadline);
                let answer = work(&symbolic);
                let Some(&halt) = symbolic.failure.get() else {
                    return answer;
                };
                let fallback =
                    || Backward::after(&self.problem, Diligence::PLAYS_ONLY, halt.into());
                work(self.fallback.get_or_init(fallback))
            }
            Found::Unfinished {
                sets: Some(sets),
                backward,
                ..
            } => {
                let symbolic = Symbolic::new(sets, endings, &self.problem.deadline);
                let deadline = &self.problem.deadline;
                let combined = Combined {
                    partial: &symbolic,
                    backward: &**backward,
                    deadline,
                };
                let answer = deadline.with_reserve(ROUTE_TIME, || work(&combined));
                if symbolic.failure.get().is_none() {
                    return answer;
                }
                work(&**backward)
            }
            Found::Backward(backward) | Found::Unfinished { backward, .. } => work(&**backward),
        }
    }

    /// After an explicit search this lacks the pages, which only rendering can count.
    pub(crate) fn extent(&self) -> Extent {
        let engine = match &self.found {
            Found::All(AllStates::Listed(_)) => EngineKind::Explicit,
            Found::All(AllStates::InSets(_)) => EngineKind::Symbolic,
            Found::Backward(_) => EngineKind::Backward,
            Found::Unfinished { failure, .. } => failure.engine,
        };
        let complete_count = match &self.found {
            Found::All(AllStates::Listed(explored)) => Some(explored.space.state_count().into()),
            Found::All(AllStates::InSets(sets)) => count_states(sets),
            _ => None,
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

    /// What stopped the forward engines, if they reached the limits. A search that was merely kept
    /// short gives `None`.
    pub(crate) fn why_uncounted(&self) -> Option<Cutoff> {
        let Found::Unfinished {
            failure, backward, ..
        } = &self.found
        else {
            return None;
        };
        if failure.obstacle == Obstacle::Haste {
            return None;
        }
        Some(backward.describe(failure.obstacle))
    }

    /// The number of states that the game is known to have at least.
    fn least_state_count(&self) -> Count {
        // A listing counts transient states, which the game's count leaves out.
        let mut vertexes = self.problem.game.program.logic.vertexes();
        let has_transients = vertexes.any(|vertex| vertex.is_transient);
        let exceeds = if has_transients { 0 } else { self.exceeds };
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
        let game = &self.problem.game;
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

    /// Counts the states in each group of vertexes, if the search has found them all.
    pub(crate) fn complete_state_counts(&self, groups: &[Vec<VertexId>]) -> Option<Vec<Count>> {
        if !matches!(self.found, Found::All(_)) {
            return None;
        }
        Some(self.state_counts(groups, false)?.groups)
    }

    /// Counts the states in each group of vertexes. After an incomplete search, there may be more.
    pub(crate) fn state_counts(
        &self,
        groups: &[Vec<VertexId>],
        with_factors: bool,
    ) -> Option<StateCounts> {
        if let Some(listed) = self.listed() {
            let count = |group: &Vec<VertexId>| {
                let reached = group
                    .iter()
                    .filter_map(|&vertex| listed.space.vertex(vertex));
                Count::from(
                    reached
                        .map(|vertex| vertex.state_count() as u64)
                        .sum::<u64>(),
                )
            };
            return Some(StateCounts {
                groups: groups.iter().map(count).collect(),
                factors: Vec::new(),
            });
        }
        let search = self.sets()?;
        let is_complete = matches!(self.found, Found::All(_));
        search.model.enter(|| {
            let mut sets = StateSets::new(search).ok()?;
            let count = |group: &Vec<VertexId>| Count {
                digits: sets.states(group.iter().copied()),
            };
            let groups = groups.iter().map(count).collect();
            // Among only some of the states, a variable may seem to cost far less than it does.
            let factors = if with_factors && is_complete {
                sets.factors().ok()?
            } else {
                Vec::new()
            };
            Some(StateCounts { groups, factors })
        })
    }
}
