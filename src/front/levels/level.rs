//! One level file, lowered.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::blocks::{Vertexes, lower_squares};
use super::core::{Lowered, Lowerer, Notes, Problem, VertexBuilder, VertexOrigins, VertexStyle};
use super::flow::UnlinkedLogic;
use super::generated::KeyUses;
use super::world::Room;
use super::{ParsedFile, SymbolTable};
use crate::model::program::{LevelLogic, VertexName, VertexProse};

/// The logic, the prose and the origins each have an element for each vertex, in the same order.
#[derive(Default)]
pub(crate) struct Level {
    pub(crate) file: Arc<ParsedFile>,
    pub(crate) logic: Arc<UnlinkedLogic>,
    pub(in crate::front) prose: Arc<Vec<VertexProse>>,
    pub(in crate::front) origins: Vec<VertexOrigins>,
    /// What a player who types needs of each room, beyond its links.
    pub(in crate::front) rooms: FxHashMap<VertexName, Room>,
    pub(in crate::front) keys: KeyUses,
    pub(crate) notes: Notes,
    pub(in crate::front) problems: Vec<Problem>,
}

impl Level {
    pub(crate) fn lower(file: Arc<ParsedFile>, symbols: &SymbolTable) -> Self {
        let lowering = symbols.lower(|cx, _, _| lower_vertexes(cx, &file, symbols));
        let (vertexes, (prose, mut origins)) = lowering.result;
        let mut jumps = BTreeMap::new();
        for (vertex, origins) in origins.iter_mut().enumerate() {
            for (target, jump) in std::mem::take(&mut origins.jumps) {
                jumps.insert([vertex, target], jump);
            }
        }
        let logic = Arc::new(LevelLogic { vertexes });
        Self {
            file,
            logic: Arc::new(UnlinkedLogic { logic, jumps }),
            prose: Arc::new(prose),
            origins,
            rooms: lowering.rooms,
            keys: lowering.keys,
            notes: lowering.notes,
            problems: lowering.problems,
        }
    }
}

/// The file's vertexes in the order written, with a map's squares where the map stands, and then
/// the transient vertexes.
fn lower_vertexes(cx: &mut Lowerer<'_>, file: &ParsedFile, symbols: &SymbolTable) -> Vertexes {
    let mut written = lower_written(cx, file).into_iter().peekable();
    let style = if symbols.world.exists() {
        VertexStyle::Room
    } else {
        VertexStyle::Square
    };
    let mut all = Vertexes::default();
    for (map, (outline, origin)) in file.maps.iter().zip(&file.interface.maps) {
        // Of two maps with one id, only the first has squares.
        if symbols.maps.0[&map.id].1 != *origin {
            continue;
        }
        while let Some(vertex) = written.next_if(|(_, _, origins)| origins.name < map.origin) {
            push(&mut all, vertex);
        }
        lower_squares(cx, map, outline, style, &mut all);
    }
    for vertex in written.chain(cx.transients.drain(..)) {
        push(&mut all, vertex);
    }
    all
}

fn push(all: &mut Vertexes, (logic, prose, origins): Lowered) {
    all.extend([(logic, (prose, origins))]);
}

fn lower_written(cx: &mut Lowerer<'_>, file: &ParsedFile) -> Vec<Lowered> {
    let mut written = Vec::new();
    for vertex in &file.vertexes {
        if let Some(builder) = cx.vertex(&vertex.form, vertex.style) {
            written.push(builder.finish());
        }
    }
    // A broken vertex still exists, so that links to it are no errors of their own.
    for &origin in &file.broken_vertexes {
        let name = VertexName::new(&file.source.text()[origin.span.range()]);
        written.push(VertexBuilder::new(name, VertexOrigins::new(origin.span, origin)).finish());
    }
    written.sort_by_key(|(_, _, origins)| origins.name);
    written
}
