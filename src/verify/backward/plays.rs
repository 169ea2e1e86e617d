//! Plays a game at random to show what can happen, and keeps a few of the states that it reaches.
//!
//! The random numbers have a fixed seed, and work is counted in moves. So every run makes the same
//! plays.

use std::sync::Arc;

use super::play_tree::{PlayId, PlayTree};
use crate::model::machine::{Interpreter, Link, Move, State};
use crate::model::program::{ModifierId, VertexId};
use crate::support::progress::Progress;

/// Each page keeps the first few states that plays come to it in.
const MAX_KEPT_STATES: usize = 4;
/// A page keeps this many states if they follow something new.
const MAX_KEPT_AFTER_NEWS: usize = 8;
/// Each state that shows something new earns this many more moves.
const MOVES_PER_DISCOVERY: u64 = 200;
/// One move in this many is chosen blindly. Always taking the links in turn would make the choices
/// of different pages go in step.
const BLIND_MOVE_ODDS: u32 = 4;

/// What an [`Observer`] makes of a state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Observation {
    Nothing,
    /// The state shows something that no earlier one did, so its play is kept.
    New,
    /// The state is new, and no more plays are wanted.
    Enough,
}

/// Is shown each state that a play reaches, with that play.
pub(crate) type Observer<'a> = &'a mut (dyn FnMut(&State, PlayId) -> Observation + Send);

/// A state that is known to be reachable, with a play that leads to it.
#[derive(Clone)]
pub(super) struct Reached {
    pub(super) state: State,
    pub(super) play: PlayId,
}

pub(crate) struct Plays {
    pub(super) machine: Arc<Interpreter>,
    pub(super) tree: PlayTree,
    /// The states that are kept for each vertex.
    kept: Vec<Vec<Reached>>,
    /// The vertexes that have any kept state.
    visited: Vec<VertexId>,
    /// The plays that searches have found, whose last states are always kept.
    pub(super) landmarks: Vec<PlayId>,
    /// The kept states that follow something new, and from which no second play has set out yet.
    fresh: Vec<Reached>,
    /// For each vertex, how often each of its links has been followed, by its position.
    use_counts: Vec<Vec<u32>>,
    rng: fastrand::Rng,
}

/// How many more moves may be made.
struct Credit {
    moves: u64,
    max_moves: u64,
}

impl Plays {
    pub(crate) fn new(machine: Arc<Interpreter>) -> Self {
        let vertex_count = machine.logic().ids().len();
        let mut plays = Self {
            machine,
            tree: PlayTree::default(),
            kept: vec![Vec::new(); vertex_count],
            visited: Vec::new(),
            landmarks: Vec::new(),
            fresh: Vec::new(),
            use_counts: vec![Vec::new(); vertex_count],
            rng: fastrand::Rng::with_seed(1),
        };
        plays.keep(&plays.start(), usize::MAX);
        plays
    }

    pub(super) fn start(&self) -> Reached {
        Reached {
            state: self.machine.start(),
            play: PlayId::EMPTY,
        }
    }

    pub(crate) fn links(&self, play: PlayId) -> Vec<ModifierId> {
        self.tree.links(play)
    }

    pub(super) fn kept_at(&self, vertex: VertexId) -> &[Reached] {
        &self.kept[vertex.0]
    }

    /// The states that are kept for a vertex, each with its play.
    pub(crate) fn states_at(&self, vertex: VertexId) -> impl Iterator<Item = (&State, PlayId)> {
        self.kept[vertex.0].iter().map(|it| (&it.state, it.play))
    }

    /// Keeps a state unless its vertex has it already, or has `max_count` others. Tells whether it
    /// did.
    fn keep(&mut self, reached: &Reached, max_count: usize) -> bool {
        let vertex = reached.state.vertex;
        let kept = &mut self.kept[vertex.0];
        if kept.len() >= max_count || kept.iter().any(|it| it.state == reached.state) {
            return false;
        }
        if kept.is_empty() {
            self.visited.push(vertex);
        }
        kept.push(reached.clone());
        true
    }

    /// Keeps a state if it has a page with room for it. Most vertexes of a story are transient, and
    /// a search passes quickly through those to a page.
    pub(super) fn keep_if_room(&mut self, reached: &Reached) -> bool {
        let is_page = !self.machine.logic()[reached.state.vertex].is_transient;
        is_page && self.keep(reached, MAX_KEPT_STATES)
    }

    pub(super) fn keep_as_landmark(&mut self, reached: &Reached) {
        self.keep(reached, usize::MAX);
        self.landmarks.push(reached.play);
    }

    /// Follows a link that a reached state shows. Gives `None` if it fails or leads nowhere.
    pub(super) fn follow(&mut self, from: &Reached, link: Link<'_>) -> Option<Reached> {
        let state = self.machine.step(&from.state, link).ok()?;
        let made = Move {
            vertex: from.state.vertex,
            link: link.modifier,
        };
        let play = self.tree.extend(from.play, made);
        Some(Reached { state, play })
    }

    /// Plays until `patience` moves in a row have shown too little that is new.
    pub(crate) fn play(&mut self, patience: u64, progress: &dyn Progress, observer: Observer<'_>) {
        let start = self.start();
        if observer(&start.state, start.play) == Observation::Enough {
            return;
        }
        let mut credit = Credit {
            moves: patience,
            max_moves: patience,
        };
        let mut from = start;
        while credit.moves > 0 && !progress.is_cancelled() {
            self.play_from(from, &mut credit, observer);
            from = self.next_beginning();
        }
    }

    /// A state that has just shown something new is likely to be near more. Half of all plays begin
    /// at such a state, while there are any.
    fn next_beginning(&mut self) -> Reached {
        if !self.fresh.is_empty() && self.rng.bool() {
            let index = self.random_index(self.fresh.len());
            return self.fresh.swap_remove(index);
        }
        if self.rng.bool() {
            return self.start();
        }
        let index = self.random_index(self.visited.len());
        let vertex = self.visited[index];
        let index = self.random_index(self.kept[vertex.0].len());
        self.kept[vertex.0][index].clone()
    }

    /// Draws a `u32`, because drawing a `usize` would give other results on a 32-bit computer.
    fn random_index(&mut self, len: usize) -> usize {
        self.rng.u32(..len as u32) as usize
    }

    fn play_from(&mut self, mut reached: Reached, credit: &mut Credit, observer: Observer<'_>) {
        let machine = self.machine.clone();
        // A play that goes round in circles is given up after it could have seen every vertex twice.
        let max_dull_moves = 2 * self.kept.len() + 100;
        let mut dull_moves = 0;
        let mut last_needed = self.tree.latest();
        let mut follows_news = false;
        let mut links = Vec::new();
        while credit.moves > 0 && dull_moves < max_dull_moves {
            credit.moves -= 1;
            dull_moves += 1;
            let state = &reached.state;
            let code = machine.code(state.vertex);
            code.find_links(state.row(), |_| true, &mut links);
            let link = self.choose(state.vertex, code.link_count(), &links);
            let Some(next) = link.and_then(|link| self.follow(&reached, link)) else {
                break;
            };
            reached = next;

            let observation = observer(&reached.state, reached.play);
            if observation != Observation::Nothing {
                last_needed = reached.play;
                follows_news = true;
                dull_moves = 0;
                credit.moves = credit.max_moves.min(credit.moves + MOVES_PER_DISCOVERY);
            }
            if observation == Observation::Enough {
                credit.moves = 0;
            }
            if machine.logic()[reached.state.vertex].is_transient {
                continue;
            }
            if follows_news && self.keep(&reached, MAX_KEPT_AFTER_NEWS) {
                self.fresh.push(reached.clone());
                last_needed = reached.play;
            } else if self.keep_if_room(&reached) {
                last_needed = reached.play;
            }
            follows_news = false;
        }
        self.tree.forget_after(last_needed);
    }

    /// Picks one of the links that a state shows, mostly among those that were followed least.
    fn choose<'m>(
        &mut self,
        vertex: VertexId,
        link_count: usize,
        shown: &[Link<'m>],
    ) -> Option<Link<'m>> {
        if shown.len() <= 1 {
            return shown.first().copied();
        }
        let first = self.random_index(shown.len());
        let is_blind = self.rng.u32(..BLIND_MOVE_ODDS) == 0;
        let counts = &mut self.use_counts[vertex.0];
        counts.resize(link_count, 0);
        let link = if is_blind {
            shown[first]
        } else {
            let rotated = shown[first..].iter().chain(&shown[..first]);
            *rotated.min_by_key(|link| counts[link.position])?
        };
        counts[link.position] += 1;
        Some(link)
    }
}
