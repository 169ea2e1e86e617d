//! One level file, lowered.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::blocks::lower_squares;
use super::core::{
    LoweredVertex, LoweredVertexes, Lowerer, Notes, Problem, VertexBuilder, VertexOrigins,
    VertexStyle,
};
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
        let mut lowered = lowering.result;
        let mut jumps = BTreeMap::new();
        for (vertex, origins) in lowered.origins.iter_mut().enumerate() {
            for (target, jump) in std::mem::take(&mut origins.jumps) {
                jumps.insert([vertex, target], jump);
            }
        }
        let logic = Arc::new(LevelLogic {
            vertexes: lowered.logic,
        });
        Self {
            file,
            logic: Arc::new(UnlinkedLogic { logic, jumps }),
            prose: Arc::new(lowered.prose),
            origins: lowered.origins,
            rooms: lowering.rooms,
            keys: lowering.keys,
            notes: lowering.notes,
            problems: lowering.problems,
        }
    }
}

/// The file's vertexes in the order written, with a map's squares where the map stands, and then
/// the transient vertexes.
fn lower_vertexes(
    cx: &mut Lowerer<'_>,
    file: &ParsedFile,
    symbols: &SymbolTable,
) -> LoweredVertexes {
    let mut written = lower_written(cx, file).into_iter().peekable();
    let style = if symbols.world.exists() {
        VertexStyle::Room
    } else {
        VertexStyle::Square
    };
    let mut all = LoweredVertexes::default();
    for (map, declared) in file.maps.iter().zip(&file.interface.maps) {
        // Of two maps with one id, only the first has squares.
        let first = symbols.maps.get(&map.id).expect("every map is declared");
        if first.origin != declared.origin {
            continue;
        }
        while let Some(vertex) = written.next_if(|vertex| vertex.origins.name < map.origin) {
            all.push(vertex);
        }
        lower_squares(cx, map, &declared.outline, style, &mut all);
    }
    for vertex in written.chain(cx.transients.drain(..)) {
        all.push(vertex);
    }
    all
}

fn lower_written(cx: &mut Lowerer<'_>, file: &ParsedFile) -> Vec<LoweredVertex> {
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
    written.sort_by_key(|vertex| vertex.origins.name);
    written
}
