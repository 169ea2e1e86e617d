//! One level file, lowered.

use std::sync::Arc;

use super::blocks::BlockMap;
use super::keys::KeyUses;
use super::lower::{Lowering, Vertex};
use super::prose::Description;
use super::world::Room;
use super::{Draft, Glossary, LevelLogic, ModifierId, Property, VertexName, VertexProse};
use crate::diagnostic::{Diagnostic, Origin, Span};

#[derive(Debug)]
pub(crate) struct Level {
    pub(crate) draft: Arc<Draft>,
    pub(crate) logic: Arc<LevelLogic>,
    pub(super) prose: Vec<VertexProse<Description>>,
    pub(super) spans: Vec<VertexSpans>,
    pub(super) keys: KeyUses,
    pub(super) diagnostics: Vec<Diagnostic>,
}

#[derive(Debug)]
pub(super) struct VertexSpans {
    pub(super) whole: Span,
    pub(super) name: Span,
    pub(super) modifiers: Vec<ModifierOrigins>,
    /// The modifier that has the vertex's description, in a room that can be dark.
    pub(super) description: Option<ModifierId>,
    pub(super) room: Option<Arc<Room>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Authorship {
    Written,
    /// One of many that the world makes of a written line, of which some should apply.
    Echo,
    /// The world's own, which need never apply.
    Implied,
}

/// A passage or a rule may give a vertex a modifier from another file.
#[derive(Debug)]
pub(crate) struct ModifierOrigins {
    pub(crate) condition: Origin,
    pub(crate) authorship: Authorship,
    /// The modifier that stands for the `when`, the clause or the generated text that this one is in.
    pub(crate) parent: Option<ModifierId>,
    /// Whether its guard has conditions that are written elsewhere.
    pub(crate) inherits: bool,
    /// The text of its link, or without one its piece of running text.
    pub(crate) words: Origin,
    /// The vertex that its actions name, or else the first action.
    pub(crate) action: Origin,
    pub(crate) mentions: Vec<Mention>,
}

/// One appearance of the name of a property or a number.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub(crate) name: Property,
    pub(crate) usage: Use,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    /// Or, for a number, any reading.
    Test,
    /// Or setting.
    Add,
    /// Removing it, or keeping it while others are removed.
    Other,
}

impl Level {
    pub(crate) fn lower(draft: Arc<Draft>, glossary: &Glossary) -> Self {
        let mut lowering = Lowering::new(&draft.source, glossary);
        let mut vertexes: Vec<Vertex> =
            draft.vertexes.iter().filter_map(|(form, kind)| lowering.vertex(form, *kind)).collect();
        // A broken vertex still exists, so links to it are no error of their own.
        let broken =
            |&name: &Span| Vertex::new(VertexName::new(&draft.source.text()[name.range()]), name, name);
        vertexes.extend(draft.broken_vertexes.iter().map(broken));
        vertexes.sort_by_key(|vertex| vertex.spans.name.start);
        let is_first =
            |map: &&Arc<BlockMap>| glossary.maps[&map.id].1.key() == (draft.source.name(), map.span.start);
        for map in draft.maps.iter().filter(is_first) {
            let at = vertexes.partition_point(|vertex| vertex.spans.name.start < map.span.start);
            let (mut squares, later) = (lowering.squares(map), vertexes.split_off(at));
            squares.splice(..0, vertexes);
            squares.extend(later);
            vertexes = squares;
        }
        let (vertexes, prose, spans) = vertexes.into_iter().map(|v| (v.logic, v.prose, v.spans)).collect();
        let (keys, diagnostics) = lowering.finish();
        let diagnostics = [draft.diagnostics.clone(), diagnostics].concat();
        Self { draft, logic: Arc::new(LevelLogic { vertexes }), prose, spans, keys, diagnostics }
    }
}
