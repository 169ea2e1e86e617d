//! Finds the written vertexes at which a game ends.

use std::collections::BTreeSet;

use super::graph::EndingKind;
use crate::build::pipeline::Inputs;
use crate::front::Game;
use crate::verify::analysis::{Coverage, Ending};

/// Gives the ways in which the game ends at each written vertex, by its id.
pub(super) fn vertex_endings(
    game: &Game,
    inputs: &Inputs,
    coverage: &Coverage,
) -> Vec<BTreeSet<EndingKind>> {
    let mut kinds = vec![BTreeSet::new(); game.ids().len()];
    let named = inputs.criteria.endings();
    for vertex in game.written() {
        match named.get(game.name(vertex)) {
            Some(Ending::Win) => kinds[vertex.0].insert(EndingKind::Win),
            Some(Ending::Lose) => kinds[vertex.0].insert(EndingKind::Lose),
            None => continue,
        };
    }

    // A story also ends where the settings say nothing. A knot can have a way to stop that no play
    // takes, and that does not make it an ending.
    let endings = inputs.criteria.endings_in(game);
    for instance in inputs.criteria.proper_ends_in(game) {
        if !coverage.reaches(instance) {
            continue;
        }
        let kind = if endings.wins.binary_search(&instance).is_ok() {
            EndingKind::Win
        } else if endings.losses.binary_search(&instance).is_ok() {
            EndingKind::Lose
        } else {
            EndingKind::Plain
        };
        kinds[game.original(instance).0].insert(kind);
    }
    kinds
}
