//! One level file, lowered.

use std::sync::{Arc, OnceLock};

use super::blocks::BlockMap;
use super::copies::CopyFrom;
use super::keys::KeyUses;
use super::lower::{Lowering, Vertex};
use super::world::Room;
use super::{LevelLogic, ModifierId, Name, ParsedFile, SymbolTable, VertexLogic, VertexName, VertexProse};
use crate::diagnostic::{Diagnostic, Origin, Span};

#[derive(Debug)]
pub(crate) struct Level {
    pub(crate) file: Arc<ParsedFile>,
    pub(crate) logic: Arc<LevelLogic>,
    pub(super) prose: Vec<VertexProse>,
    pub(super) spans: Vec<VertexSpans>,
    pub(super) keys: KeyUses,
    pub(super) diagnostics: Vec<Diagnostic>,
}

pub(super) type Lowered = (VertexLogic, VertexProse, VertexSpans);
pub(super) type Vertexes = (Vec<VertexLogic>, Vec<VertexProse>, Vec<VertexSpans>);

#[derive(Debug)]
pub(super) struct VertexSpans {
    pub(super) whole: Span,
    pub(super) name: Span,
    /// Those of a plain square all stand at its name, and are made when asked for.
    pub(super) modifiers: OnceLock<Box<[ModifierOrigins]>>,
    /// In order, after any of the vertex's own description.
    pub(super) copies: Box<[CopyFrom]>,
    /// The modifier that has the vertex's description, in a room that can be dark.
    pub(super) description: Option<ModifierId>,
    pub(super) room: Option<Arc<Room>>,
}

impl VertexSpans {
    pub(super) fn new(whole: Span, name: Span) -> Self {
        Self {
            whole,
            name,
            modifiers: OnceLock::new(),
            copies: Box::default(),
            description: None,
            room: None,
        }
    }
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

impl ModifierOrigins {
    /// For a modifier that is written nowhere else.
    pub(super) fn at(origin: Origin) -> Self {
        Self {
            condition: origin.clone(),
            authorship: Authorship::Written,
            parent: None,
            inherits: false,
            words: origin.clone(),
            action: origin,
            mentions: Vec::new(),
        }
    }
}

/// One appearance of the name of a property or a number.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub(crate) name: Name,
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
    pub(crate) fn lower(file: Arc<ParsedFile>, symbols: &SymbolTable) -> Self {
        let mut lowering = Lowering::new(&file.source, symbols);
        let mut listed: Vec<Lowered> = file
            .vertexes
            .iter()
            .filter_map(|(form, kind)| Some(lowering.vertex(form, *kind)?.finish()))
            .collect();
        // A broken vertex still exists, so links to it are no error of their own.
        let broken = |&name: &Span| {
            Vertex::new(VertexName::new(&file.source.text()[name.range()]), name, name).finish()
        };
        listed.extend(file.broken_vertexes.iter().map(broken));
        listed.sort_by_key(|(.., spans)| spans.name.start());
        let is_first =
            |map: &&Arc<BlockMap>| symbols.maps[&map.id].1.key() == (file.source.name(), map.span.start());
        let maps = file.maps.iter().filter(is_first);
        let most = listed.len() + maps.clone().map(|map| map.area()).sum::<usize>();
        let mut parts = (Vec::with_capacity(most), Vec::with_capacity(most), Vec::with_capacity(most));
        let mut listed = listed.into_iter().peekable();
        for map in maps {
            parts.extend(std::iter::from_fn(|| {
                listed.next_if(|(.., spans)| spans.name.start() < map.span.start())
            }));
            lowering.squares(map, &mut parts);
        }
        parts.extend(listed);
        let (vertexes, prose, spans) = parts;
        let (keys, diagnostics) = lowering.finish();
        let diagnostics = [file.diagnostics.clone(), diagnostics].concat();
        Self { file, logic: Arc::new(LevelLogic { vertexes }), prose, spans, keys, diagnostics }
    }
}
