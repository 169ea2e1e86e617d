//! Follows `copy-from`, which gives a vertex or a modifier the description of another vertex.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Game;
use crate::front::levels::core::CopyFrom;
use crate::model::program::{ModifierProse, Piece, VertexId, VertexProse};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, listed};
use crate::support::fingerprint::Shared;

/// Each level's prose, with the copies filled in.
pub(super) fn follow_copies(game: &Game, findings: &mut Diagnostics) -> Vec<Arc<Vec<VertexProse>>> {
    let copiers: Vec<VertexId> = game
        .ids()
        .filter(|&id| !game.vertex_origins(id).copies.is_empty())
        .collect();
    let mut descriptions: FxHashMap<VertexId, Piece> = FxHashMap::default();
    let (mut visited, mut chain) = (FxHashSet::default(), Vec::new());
    for &first in &copiers {
        let mut next = Some(first);
        let text = loop {
            let Some(id) = next else {
                break Piece::default();
            };
            if let Some(text) = descriptions.get(&id) {
                break text.clone();
            }
            let Some(copy) = copied_description(game, id) else {
                break own_description(game, id);
            };
            if !visited.insert(id) {
                findings.add(|| cycle(game, chain.iter().copied().skip_while(|&link| link != id)));
                break Piece::default();
            }
            chain.push(id);
            next = game.id(&copy.name);
        };
        descriptions.extend(chain.drain(..).map(|id| (id, text.clone())));
    }
    let describe = |id: VertexId| {
        descriptions
            .get(&id)
            .cloned()
            .unwrap_or_else(|| own_description(game, id))
    };
    let mut levels = game.program.prose.clone();
    for id in copiers {
        let (level, position) = game.program.logic.position(id);
        let prose = &mut Arc::make_mut(&mut levels[level.0])[position];
        let mut own: Box<[ModifierProse]> = (*prose.groups[0]).clone();
        for CopyFrom { modifier, name, .. } in &game.vertex_origins(id).copies {
            *modifier.map_or(&mut prose.description, |at| &mut own[at.index].text) =
                game.id(name).map(describe).unwrap_or_default();
        }
        prose.groups[0] = Shared::new(own);
    }
    levels
}

fn own_description(game: &Game, id: VertexId) -> Piece {
    let prose = game.prose(id);
    game.vertex_origins(id)
        .description
        .map_or(&prose.description, |at| &prose[at].text)
        .clone()
}

fn copied_description(game: &Game, id: VertexId) -> Option<&CopyFrom> {
    let spans = game.vertex_origins(id);
    spans
        .copies
        .first()
        .filter(|copy| copy.modifier == spans.description)
}

fn cycle(game: &Game, ring: impl Iterator<Item = VertexId> + Clone) -> Diagnostic {
    let first = ring
        .clone()
        .min()
        .and_then(|id| copied_description(game, id))
        .expect("copies form a ring");
    let names = listed(ring.map(|id| game.logic(id).name.as_str()));
    Diagnostic::error(
        Code::CopyCycle,
        format!("`copy-from` goes round in a circle through {names}"),
    )
    .on(game.locate(first.origin))
    .hint("give one vertex in the circle a description of its own")
}
