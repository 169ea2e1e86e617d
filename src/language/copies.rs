//! Follows `copy-from`, which gives a vertex or a modifier the description of another vertex.

use rustc_hash::{FxHashMap, FxHashSet};

use super::prose::ModifierProse;
use super::{Game, ModifierId, Piece, VertexId, VertexName, VertexProse};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Origin, listed};
use crate::digest::Digested;

#[derive(Debug)]
pub(super) struct CopyFrom {
    /// `None` for the vertex's own description.
    pub(super) modifier: Option<ModifierId>,
    pub(super) name: VertexName,
    pub(super) origin: Origin,
}

/// The prose of each vertex that has a `copy-from`, with the copies filled in.
pub(super) fn follow(game: &Game, findings: &mut Diagnostics) -> FxHashMap<VertexId, VertexProse> {
    let copiers: Vec<VertexId> = game.ids().filter(|&id| !game.spans(id).copies.is_empty()).collect();
    let mut descriptions: FxHashMap<VertexId, Piece> = FxHashMap::default();
    let (mut visited, mut chain) = (FxHashSet::default(), Vec::new());
    for &first in &copiers {
        let mut next = Some(first);
        let text = loop {
            let Some(id) = next else { break Piece::default() };
            if let Some(text) = descriptions.get(&id) {
                break text.clone();
            }
            let Some(copy) = copied_description(game, id) else { break own_description(game, id) };
            if !visited.insert(id) {
                findings.add(|| cycle(game, chain.iter().copied().skip_while(|&link| link != id)));
                break Piece::default();
            }
            chain.push(id);
            next = game.id(&copy.name);
        };
        descriptions.extend(chain.drain(..).map(|id| (id, text.clone())));
    }
    let describe = |id: VertexId| descriptions.get(&id).cloned().unwrap_or_else(|| own_description(game, id));
    let fill_in = |id: VertexId| {
        let mut prose = game.written(id).clone();
        let mut modifiers: Box<[ModifierProse]> = (*prose.modifiers).clone();
        for CopyFrom { modifier, name, .. } in &game.spans(id).copies {
            *modifier.map_or(&mut prose.description, |at| &mut modifiers[at.0].description) =
                game.id(name).map(describe).unwrap_or_default();
        }
        (id, VertexProse { modifiers: Digested::new(modifiers), ..prose })
    };
    copiers.into_iter().map(fill_in).collect()
}

fn own_description(game: &Game, id: VertexId) -> Piece {
    let (prose, in_light) = (game.written(id), game.spans(id).description);
    in_light.map_or(&prose.description, |at| &prose.modifiers[at.0].description).clone()
}

fn copied_description(game: &Game, id: VertexId) -> Option<&CopyFrom> {
    let spans = game.spans(id);
    spans.copies.first().filter(|copy| copy.modifier == spans.description)
}

fn cycle(game: &Game, ring: impl Iterator<Item = VertexId> + Clone) -> Diagnostic {
    let first = ring.clone().min().and_then(|id| copied_description(game, id)).expect("copies form a ring");
    let names = listed(ring.map(|id| game.logic(id).name.as_str()));
    Diagnostic::error(Code::CopyCycle, format!("`copy-from` goes round in a circle through {names}"))
        .on(&first.origin)
        .hint("give one vertex in the circle a description of its own")
}
