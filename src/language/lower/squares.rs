//! A block map's squares, each as a vertex.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::Lowering;
use super::vertex::LinkDraft;
use crate::diagnostic::{Origin, Span};
use crate::digest::Digested;
use crate::language::blocks::{BlockId, BlockMap, Legend, STEPS, Square};
use crate::language::file::VertexKind;
use crate::language::level::{Lowered, VertexSpans, Vertexes};
use crate::language::logic::LinkLogic;
use crate::language::prose::Description;
use crate::language::world::Opening;
use crate::language::{Action, Content, Direction, Piece, SymbolTable, VertexLogic, VertexName, VertexProse};
use crate::syntax::{Form, Kind};

/// What the squares of one map have in common.
struct Board<'a> {
    map: &'a BlockMap,
    names: Vec<Option<VertexName>>,
    descriptions: BTreeMap<BlockId, Piece>,
    legend: Digested<Legend>,
    title: Arc<str>,
    kind: VertexKind,
}

/// One square that can be stood on.
struct Spot {
    square: Square,
    /// Where each of the [`STEPS`] leads.
    steps: [Option<Square>; 4],
    /// With nothing but its steps, it can take the modifiers of another that has the same ways open.
    /// Those count its neighbours in the order of the steps.
    is_plain: bool,
}

impl Spot {
    /// A bit for each.
    fn open_ways(&self) -> u8 {
        self.steps.iter().fold(0, |ways, step| ways << 1 | u8::from(step.is_some()))
    }
}

impl Board<'_> {
    fn name(&self, square: Square) -> Option<&VertexName> {
        self.names[self.map.index(square)].as_ref()
    }

    fn spot(&self, square: Square, symbols: &SymbolTable) -> Option<Spot> {
        let (map, name) = (self.map, self.name(square)?);
        let steps = STEPS.map(|way| map.climb(square, way).filter(|&next| self.name(next).is_some()));
        // Neighbours are counted by name, and by mistake a landmark may repeat one.
        let mut near = steps.into_iter().flatten().chain([square]);
        let is_plain = self.kind == VertexKind::Square
            && !symbols.passages.contains_key(name)
            && !near.any(|square| map.landmarks.contains_key(&square));
        Some(Spot { square, steps, is_plain })
    }

    fn own_name(&self, spot: &Spot) -> &VertexName {
        self.name(spot.square).expect("a spot has a name")
    }

    /// Its top block's description, and where that block is written.
    fn ground(&self, spot: &Spot) -> (&Piece, Span) {
        let (top, number) = self.map.top(spot.square).expect("a spot has a block");
        (&self.descriptions[&top.block], number)
    }

    fn plain_logic(&self, spot: &Spot, like: &VertexLogic) -> VertexLogic {
        let mut neighbours = Vec::with_capacity(like.neighbours.len());
        spot.steps.into_iter().flatten().for_each(|next| neighbours.extend(self.name(next).cloned()));
        let (name, modifiers) = (self.own_name(spot).clone(), like.modifiers.clone());
        VertexLogic { name, neighbours: neighbours.into(), modifiers }
    }

    fn plain_prose(&self, spot: &Spot, like: &VertexProse) -> VertexProse {
        VertexProse {
            title: like.title.clone(),
            figure: self.map.figure(&self.legend, spot.square, |_| false, None),
            description: self.ground(spot).0.clone(),
            modifiers: like.modifiers.clone(),
        }
    }
}

/// Adds one part of each spot's vertex: the next of `own`, unless the spot is plain.
fn fill<T>(parts: &mut Vec<T>, spots: &[Spot], own: Vec<T>, plain: impl Fn(&Spot) -> T) {
    let mut own = own.into_iter();
    parts.extend(spots.iter().filter_map(|spot| if spot.is_plain { Some(plain(spot)) } else { own.next() }));
}

impl Lowering<'_> {
    /// The start comes first.
    pub(in crate::language) fn squares(&mut self, map: &BlockMap, (logic, prose, spans): &mut Vertexes) {
        let descriptions = map.types.iter().map(|(&id, kind)| {
            let (html, form) = &kind.description;
            let html = form.as_ref().map_or(html.into(), |form| self.spun(form, html, Opening::Sentence));
            (id, Piece::new(Content::Html(html.into())))
        });
        let mut squares = Vec::from_iter(map.squares());
        let board = Board {
            map,
            names: squares.par_iter().map(|&square| map.vertex_name(square)).collect(),
            descriptions: descriptions.collect(),
            legend: map.legend(),
            title: map.name.as_str().into(),
            kind: if self.symbols.world.exists() { VertexKind::Room } else { VertexKind::Square },
        };
        squares[..=map.start.map_or(0, |start| map.index(start))].rotate_right(1);
        let symbols = self.symbols;
        let spots: Vec<Spot> =
            squares.into_par_iter().filter_map(|square| board.spot(square, symbols)).collect();
        let (mut own, mut patterns) = (Vertexes::default(), BTreeMap::new());
        for spot in &spots {
            match spot.is_plain {
                true => _ = patterns.entry(spot.open_ways()).or_insert_with(|| self.square(&board, spot)),
                false => own.extend([self.square(&board, spot)]),
            }
        }
        // Split by part, not by square, the threads count references to different things.
        let like = |spot: &Spot| &patterns[&spot.open_ways()];
        rayon::join(
            || fill(prose, &spots, own.1, |spot| board.plain_prose(spot, &like(spot).1)),
            || {
                fill(logic, &spots, own.0, |spot| board.plain_logic(spot, &like(spot).0));
                fill(spans, &spots, own.2, |spot| {
                    let (_, number) = board.ground(spot);
                    VertexSpans::new(number, number)
                });
            },
        );
    }

    fn square(&mut self, board: &Board<'_>, spot: &Spot) -> Lowered {
        let (map, landmark) = (board.map, board.map.landmarks.get(&spot.square));
        let (name, (ground, number)) = (board.own_name(spot), board.ground(spot));
        let (whole, head) = landmark.map_or((number, number), |landmark| (landmark.whole, landmark.head));
        let mut vertex = self.begin_vertex(name.clone(), whole, head);
        let (description, forms) = match landmark.map_or(&[][..], |landmark| &landmark.forms) {
            [first, rest @ ..] if self.is_square_description(first) => (self.description(first), rest),
            forms => (None, forms),
        };
        vertex.description = description.unwrap_or_else(|| Description::Own(ground.clone()));
        let origin = Origin { source: self.source.clone(), span: head };
        let steps = STEPS.into_iter().zip(spot.steps).filter_map(|(way, target)| {
            let action = Action { target: board.name(target?).cloned(), ..Action::nothing(origin.clone()) };
            Some(LinkDraft::new(way.label(), origin.clone(), action))
        });
        self.fill_vertex(&mut vertex, (&Form { span: head, kind: Kind::Symbol }, board.kind), forms, steps);
        vertex.title.get_or_insert_with(|| board.title.clone());
        let (logic, prose, spans) = vertex.finish();
        let leads_elsewhere = |way: Direction| {
            let next = map.beside(spot.square, way).and_then(|next| board.name(next));
            let is_far = |link: &LinkLogic| ![next, Some(name)].contains(&Some(logic.name_of(link.target)));
            logic.links().any(|(_, link)| link.direction == Some(way) && is_far(link))
        };
        let figure = map.figure(&board.legend, spot.square, leads_elsewhere, spans.description);
        (logic, VertexProse { figure, ..prose }, spans)
    }

    /// A square's description is optional, so `("Text" (go …))` is a link.
    fn is_square_description(&self, form: &Form) -> bool {
        super::is_description(self.source, form)
            && super::items(form).is_some_and(|parts| parts.iter().all(|part| super::items(part).is_none()))
    }
}
