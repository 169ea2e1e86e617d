//! One level file, lowered.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::blocks::{Vertexes, lower_squares};
use super::core::{Lowerer, Notes, Problem, VertexBuilder, VertexOrigins, VertexStyle};
use super::flow::UnlinkedLogic;
use super::generated::KeyUses;
use super::world::{Room, WorldForms};
use super::{Interface, ParsedFile, SymbolTable};
use crate::model::program::{LevelLogic, VertexName, VertexProse};

#[derive(Default)]
pub(crate) struct Level {
    pub(in crate::front) file: Arc<ParsedFile>,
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
    pub(crate) fn interface(&self) -> &Interface {
        &self.file.interface
    }

    pub(crate) fn lower(file: Arc<ParsedFile>, symbols: &SymbolTable) -> Self {
        let lower = |cx: &mut Lowerer<'_>, _: &_, world: &WorldForms<'_>| {
            (vertexes(cx, &file, symbols), world.rooms.take())
        };
        let (((vertexes, (prose, mut origins)), rooms), keys, notes, problems) =
            symbols.lower(lower);
        let jumps = origins
            .iter_mut()
            .enumerate()
            .flat_map(|(vertex, origins)| {
                std::mem::take(&mut origins.jumps)
                    .into_iter()
                    .map(move |(target, jump)| ([vertex, target], jump))
            });
        let logic = Arc::new(UnlinkedLogic {
            logic: Arc::new(LevelLogic { vertexes }),
            jumps: jumps.collect(),
        });
        Self {
            file,
            logic,
            prose: Arc::new(prose),
            origins,
            rooms,
            keys,
            notes,
            problems,
        }
    }
}

/// The file's vertexes in the order written, with a map's squares where the map stands, and then the transient ones.
fn vertexes(cx: &mut Lowerer<'_>, file: &ParsedFile, symbols: &SymbolTable) -> Vertexes {
    let mut written = Vec::from_iter(
        file.vertexes
            .iter()
            .filter_map(|(form, kind)| Some(cx.vertex(form, *kind)?.finish())),
    );
    // A broken vertex still exists, so links to it are no error of their own.
    written.extend(file.broken_vertexes.iter().map(|&name| {
        VertexBuilder::new(
            VertexName::new(&file.source.text()[name.span.range()]),
            VertexOrigins::new(name.span, name),
        )
        .finish()
    }));
    written.sort_by_key(|(.., origins)| origins.name);
    let mut written = written
        .into_iter()
        .map(|(logic, prose, origins)| (logic, (prose, origins)))
        .peekable();
    let (mut all, kind) = (
        Vertexes::default(),
        if symbols.world.exists() {
            VertexStyle::Room
        } else {
            VertexStyle::Square
        },
    );
    for (map, (outline, origin)) in file.maps.iter().zip(&file.interface.maps) {
        if symbols.maps.0[&map.id].1 == *origin {
            all.extend(std::iter::from_fn(|| {
                written.next_if(|(_, (_, origins))| origins.name < map.origin)
            }));
            lower_squares(cx, map, outline, kind, &mut all);
        }
    }
    all.extend(written);
    all.extend(
        cx.transients
            .drain(..)
            .map(|(logic, prose, origins)| (logic, (prose, origins))),
    );
    all
}
