//! Sends players through a game who choose every link at random, and counts how they fare.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::front::Game;
use crate::model::machine::{Interpreter, Luck, Narration, State, StepError};
use crate::model::program::VertexId;
use crate::support::diagnostic::Result;
use crate::support::progress::Progress;
use crate::verify::analysis::Criteria;

/// A player who has not come to an end after so many clicks gives up.
pub(crate) const MAX_CLICKS: u64 = 10_000;
/// A click that has passed this many transient states may be going round for ever.
const MAX_PASSED: u64 = 1_000_000;

/// The field names of these types are the keys of `advgen stats --plays N --json`.
#[derive(Serialize)]
pub(crate) struct RandomPlays {
    pub(crate) plays: u64,
    pub(crate) seed: u64,
    /// The most common come first.
    pub(crate) endings: Vec<EndingShare>,
    pub(crate) steps: PlayLength,
    /// Every written vertex, the least seen first.
    pub(crate) places: Vec<PlaceShare>,
}

#[derive(Serialize)]
pub(crate) struct EndingShare {
    /// The players who gave up have no vertex in common.
    pub(crate) vertex: Option<String>,
    pub(crate) kind: EndKind,
    pub(crate) plays: u64,
    pub(crate) share: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum EndKind {
    Win,
    Lose,
    /// An ending of a game that names none.
    End,
    DeadEnd,
    Unfinished,
}

/// The number of clicks in a play.
#[derive(Serialize)]
pub(crate) struct PlayLength {
    pub(crate) shortest: u64,
    pub(crate) median: u64,
    pub(crate) mean: f64,
    pub(crate) longest: u64,
}

#[derive(Serialize)]
pub(crate) struct PlaceShare {
    pub(crate) vertex: String,
    pub(crate) plays: u64,
    pub(crate) share: f64,
}

/// How one play has ended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct End {
    kind: EndKind,
    written_vertex: Option<VertexId>,
}

struct Players<'a> {
    game: &'a Game,
    machine: Interpreter,
    rng: fastrand::Rng,
    named_endings: BTreeMap<VertexId, EndKind>,
    proper_ends: BTreeSet<VertexId>,
    /// For each vertex, the written vertex that it is an instance of.
    originals: Vec<VertexId>,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    plays: u64,
    ends: BTreeMap<End, u64>,
    /// How many plays had each length.
    lengths: BTreeMap<u64, u64>,
    /// For each written vertex, how many plays came to it.
    visitors: Vec<u64>,
    /// For each written vertex, the number of the last play that came to it, from 1.
    last_visitor: Vec<u64>,
}

impl RandomPlays {
    /// Makes `count` plays, or fewer if `progress` cancels. It fails if a player meets a mistake.
    pub(crate) fn make(
        game: &Game,
        criteria: &Criteria,
        count: u64,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut players = Players::new(game, criteria, seed);
        while players.tally.plays < count {
            players.play()?;
            progress.advance(1);
            if progress.is_cancelled() {
                break;
            }
        }
        let tally = &players.tally;
        Ok(Self {
            plays: tally.plays,
            seed,
            endings: tally.endings(game),
            steps: tally.play_length(),
            places: tally.places(game),
        })
    }
}

impl<'a> Players<'a> {
    fn new(game: &'a Game, criteria: &Criteria, seed: u64) -> Self {
        let endings = criteria.endings_in(game);
        let wins = endings.wins.into_iter().map(|id| (id, EndKind::Win));
        let losses = endings.losses.into_iter().map(|id| (id, EndKind::Lose));
        Self {
            game,
            machine: game.interpreter(),
            rng: fastrand::Rng::with_seed(seed),
            named_endings: losses.chain(wins).collect(),
            proper_ends: criteria.proper_ends_in(game),
            originals: game.ids().map(|id| game.original(id)).collect(),
            tally: Tally {
                visitors: vec![0; game.ids().len()],
                last_visitor: vec![0; game.ids().len()],
                ..Tally::default()
            },
        }
    }

    fn play(&mut self) -> Result<()> {
        self.tally.plays += 1;
        let mut state = self.machine.start();
        let mut clicks = 0;
        let mut passed = 0;
        let kind = loop {
            let vertex = state.vertex;
            self.tally.note_visit(self.originals[vertex.0]);
            if let Some(&kind) = self.named_endings.get(&vertex) {
                break kind;
            }
            if clicks == MAX_CLICKS {
                break EndKind::Unfinished;
            }
            let Some(next) = self.step(&state)? else {
                let is_proper = self.proper_ends.contains(&vertex);
                break if is_proper {
                    EndKind::End
                } else {
                    EndKind::DeadEnd
                };
            };
            state = next;
            if self.game.logic(vertex).is_transient {
                passed += 1;
            } else {
                clicks += 1;
                passed = 0;
            }
            if passed == MAX_PASSED {
                // The machine tells a long way from an endless one.
                let narration = Narration::default();
                state = self
                    .game
                    .settle(&self.machine, state, Luck::default(), narration)?
                    .state;
            }
        };
        let written_vertex =
            Some(self.originals[state.vertex.0]).filter(|_| kind != EndKind::Unfinished);
        *self
            .tally
            .ends
            .entry(End {
                kind,
                written_vertex,
            })
            .or_default() += 1;
        *self.tally.lengths.entry(clicks).or_default() += 1;
        Ok(())
    }

    /// Follows any one of a state's links, which is also how a chance step falls.
    fn step(&mut self, state: &State) -> Result<Option<State>> {
        let describe = |error| self.game.describe_step_error(state.vertex, error);
        if self.game.logic(state.vertex).decision.is_some() {
            let count = self
                .machine
                .gamble(state)
                .map_or(1, |gamble| gamble.outcome_count);
            let mut decided = state.clone();
            let outcome = self.rng.u64(..count as u64) as usize;
            let link = self
                .machine
                .way_on(&mut decided, outcome)
                .map_err(describe)?;
            return self
                .machine
                .step(&decided, link)
                .map(Some)
                .map_err(describe);
        }
        let code = self.machine.code(state.vertex);
        if let Some(fault) = code.fault_on_page(state.row()) {
            return Err(describe(StepError::Fault(fault)));
        }
        let links = code.links(state.row());
        if links.is_empty() {
            return Ok(None);
        }
        // Drawing a `usize` would give other plays on a 32-bit computer.
        let link = links[self.rng.u32(..links.len() as u32) as usize];
        self.machine.step(state, link).map(Some).map_err(describe)
    }
}

impl Tally {
    fn note_visit(&mut self, vertex: VertexId) {
        if self.last_visitor[vertex.0] != self.plays {
            self.last_visitor[vertex.0] = self.plays;
            self.visitors[vertex.0] += 1;
        }
    }

    fn share(&self, plays: u64) -> f64 {
        plays as f64 / self.plays as f64
    }

    fn endings(&self, game: &Game) -> Vec<EndingShare> {
        let mut endings = Vec::new();
        for (end, &plays) in &self.ends {
            endings.push(EndingShare {
                vertex: end.written_vertex.map(|id| game.name(id).to_owned()),
                kind: end.kind,
                plays,
                share: self.share(plays),
            });
        }
        endings.sort_by_key(|ending| std::cmp::Reverse(ending.plays));
        endings
    }

    fn play_length(&self) -> PlayLength {
        let mut median = 0;
        let mut plays_so_far = 0;
        let mut all_clicks = 0.0;
        for (&length, &plays) in &self.lengths {
            if 2 * plays_so_far < self.plays {
                median = length;
            }
            plays_so_far += plays;
            all_clicks += length as f64 * plays as f64;
        }
        PlayLength {
            shortest: self.lengths.keys().copied().min().unwrap_or_default(),
            median,
            mean: all_clicks / self.plays as f64,
            longest: self.lengths.keys().copied().max().unwrap_or_default(),
        }
    }

    fn places(&self, game: &Game) -> Vec<PlaceShare> {
        let mut places = Vec::new();
        for id in game.written() {
            let plays = self.visitors[id.0];
            places.push(PlaceShare {
                vertex: game.name(id).to_owned(),
                plays,
                share: self.share(plays),
            });
        }
        places.sort_by_key(|place| place.plays);
        places
    }
}
