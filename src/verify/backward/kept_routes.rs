//! The plays that answered the questions of one check, in a form that outlasts an edit.
//!
//! The next check plays them first. They are only guesses: each move is tried on the machine, and a
//! play ends where the edit has taken its link away.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::play_tree::PlayId;
use super::plays::{Observation, Observer, Plays, Reached};
use crate::model::machine::Interpreter;
use crate::model::program::VertexId;

/// A tree of plays. Play 0 has no moves, and each move here makes the next play.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct KeptRoutes {
    moves: Vec<KeptMove>,
}

#[derive(Clone, Serialize, Deserialize)]
struct KeptMove {
    /// How many plays before its own play the one comes that this move extends.
    distance: usize,
    /// A hash of the name of the vertex that the move leaves. An edit can change its id.
    vertex: u16,
    /// The link's position among the vertex's links, which a new sentence does not change.
    position: usize,
    is_landmark: bool,
}

fn name_hash(machine: &Interpreter, vertex: VertexId) -> u16 {
    FxBuildHasher.hash_one(&machine.logic()[vertex].name) as u16
}

impl KeptRoutes {
    pub(crate) fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }
}

impl Plays {
    /// These plays, and all those that searches have found.
    pub(crate) fn routes_to_keep(&self, plays: impl Iterator<Item = PlayId>) -> KeptRoutes {
        let mut is_needed = vec![false; self.tree.latest().0 + 1];
        for mut play in plays.chain(self.landmarks.iter().copied()) {
            while !is_needed[play.0]
                && let Some(last) = self.tree.last_move(play)
            {
                is_needed[play.0] = true;
                play = last.after;
            }
        }

        let landmarks: BTreeSet<PlayId> = self.landmarks.iter().copied().collect();
        let mut routes = KeptRoutes::default();
        let mut new_numbers = vec![0; is_needed.len()];
        for play in (0..is_needed.len()).filter(|&number| is_needed[number]) {
            let last = self.tree.last_move(PlayId(play)).expect("it has a move");
            let link = self.machine.code(last.made.vertex).link(last.made.link);
            new_numbers[play] = routes.moves.len() + 1;
            routes.moves.push(KeptMove {
                distance: new_numbers[play] - new_numbers[last.after.0],
                vertex: name_hash(&self.machine, last.made.vertex),
                position: link.expect("it was followed").position,
                is_landmark: landmarks.contains(&PlayId(play)),
            });
        }
        routes
    }

    /// Plays as much of each route as the game still allows.
    pub(crate) fn replay(&mut self, routes: &KeptRoutes, observer: Observer<'_>) {
        // For each play, the indexes of the moves that extend it.
        let mut extensions: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, kept) in routes.moves.iter().enumerate() {
            let extended = (index + 1).saturating_sub(kept.distance.max(1));
            extensions.entry(extended).or_default().push(index);
        }

        let start = self.start();
        observer(&start.state, start.play);
        let mut stack = vec![(0, start)];
        while let Some((number, from)) = stack.pop() {
            for &index in extensions.get(&number).into_iter().flatten() {
                let kept = &routes.moves[index];
                let Some(reached) = self.repeat(&from, kept) else {
                    continue;
                };
                if kept.is_landmark {
                    self.keep_as_landmark(&reached);
                } else {
                    self.keep_if_room(&reached);
                }
                if observer(&reached.state, reached.play) == Observation::Enough {
                    return;
                }
                stack.push((index + 1, reached));
            }
        }
    }

    fn repeat(&mut self, from: &Reached, kept: &KeptMove) -> Option<Reached> {
        let machine = self.machine.clone();
        let state = &from.state;
        if name_hash(&machine, state.vertex) != kept.vertex {
            return None;
        }
        let code = machine.code(state.vertex);
        let mut links = code.possible_links();
        let link = links.find(|link| link.position == kept.position)?;
        if !code.shows(link, state.row()) {
            return None;
        }
        self.follow(from, link)
    }
}
