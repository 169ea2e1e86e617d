//! Follows `copy-from`, which gives a vertex or a modifier the description of another vertex.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Game;
use crate::front::levels::core::CopyFrom;
use crate::model::program::{ModifierProse, Piece, VertexId, VertexProse};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, listed};
use crate::support::fingerprint::Shared;

/// Gives each level's prose with the copies filled in, and reports each cycle of copies.
pub(super) fn follow_copies(
    game: &Game,
    diagnostics: &mut Diagnostics,
) -> Vec<Arc<Vec<VertexProse>>> {
    let copiers: Vec<VertexId> = game
        .ids()
        .filter(|&id| !game.vertex_origins(id).copies.is_empty())
        .collect();
    let mut descriptions = Descriptions::new(game);
    for &id in &copiers {
        descriptions.resolve(id, diagnostics);
    }

    let mut levels = game.program.prose.clone();
    for id in copiers {
        let position = game.program.logic.position(id);
        let prose = &mut Arc::make_mut(&mut levels[position.level.0])[position.index];
        // The first group holds the vertex's own modifiers, and only those can have a `copy-from`.
        let mut modifiers: Box<[ModifierProse]> = (*prose.groups[0]).clone();
        for copy in &game.vertex_origins(id).copies {
            let text = match game.id(&copy.name) {
                Some(source) => descriptions.of(source),
                None => Piece::default(),
            };
            match copy.modifier {
                Some(modifier) => modifiers[modifier.index].text = text,
                None => prose.description = text,
            }
        }
        prose.groups[0] = Shared::new(modifiers);
    }
    levels
}

/// Finds the descriptions of vertexes, each of which may be a copy of another copy.
struct Descriptions<'g> {
    game: &'g Game,
    /// The text at the end of the chain, for each resolved vertex whose description is a copy.
    resolved: FxHashMap<VertexId, Piece>,
    /// The vertexes of all chains so far. One that is not yet resolved is on the present chain.
    visited: FxHashSet<VertexId>,
}

impl<'g> Descriptions<'g> {
    fn new(game: &'g Game) -> Self {
        Self {
            game,
            resolved: FxHashMap::default(),
            visited: FxHashSet::default(),
        }
    }

    /// Follows the chain of copies from `start`, and records its text for each vertex on the way.
    /// A chain that ends in a cycle or at a missing vertex gives no text.
    fn resolve(&mut self, start: VertexId, diagnostics: &mut Diagnostics) {
        let mut chain = Vec::new();
        let mut current = start;
        let text = loop {
            if let Some(text) = self.resolved.get(&current) {
                break text.clone();
            }
            let Some(copy) = copied_description(self.game, current) else {
                break own_description(self.game, current);
            };
            if !self.visited.insert(current) {
                let lead_in = chain.iter().take_while(|&&id| id != current).count();
                diagnostics.add(|| describe_cycle(self.game, &chain[lead_in..]));
                break Piece::default();
            }
            chain.push(current);
            match self.game.id(&copy.name) {
                Some(next) => current = next,
                None => break Piece::default(),
            }
        };
        for id in chain {
            self.resolved.insert(id, text.clone());
        }
    }

    /// The description of a vertex. If that is a copy, the vertex must have been resolved.
    fn of(&self, id: VertexId) -> Piece {
        match self.resolved.get(&id) {
            Some(text) => text.clone(),
            None => own_description(self.game, id),
        }
    }
}

fn own_description(game: &Game, id: VertexId) -> Piece {
    let prose = game.prose(id);
    match game.vertex_origins(id).description {
        Some(modifier) => prose[modifier].text.clone(),
        None => prose.description.clone(),
    }
}

/// The `copy-from` that stands in place of a vertex's description, if there is one.
fn copied_description(game: &Game, id: VertexId) -> Option<&CopyFrom> {
    let origins = game.vertex_origins(id);
    origins
        .copies
        .first()
        .filter(|copy| copy.modifier == origins.description)
}

/// The error for a cycle of copies. It points at the `copy-from` of the earliest vertex.
fn describe_cycle(game: &Game, cycle: &[VertexId]) -> Diagnostic {
    let earliest = *cycle.iter().min().expect("a cycle has a vertex");
    let copy = copied_description(game, earliest).expect("each vertex in the cycle is a copy");
    let names = listed(cycle.iter().map(|&id| game.logic(id).name.as_str()));
    let message = format!("`copy-from` goes round in a circle through {names}");
    Diagnostic::error(Code::CopyCycle, message)
        .on(game.locate(copy.origin))
        .hint("give one vertex in the circle a description of its own")
}
