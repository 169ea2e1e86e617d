//! A block map's squares, each as a vertex.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Lowering;
use super::vertex::Offer;
use crate::diagnostic::{Origin, Span};
use crate::digest::Digested;
use crate::language::blocks::{BlockId, BlockMap, Legend, STEPS, Square};
use crate::language::draft::VertexKind;
use crate::language::level::{Lowered, VertexSpans};
use crate::language::logic::LinkLogic;
use crate::language::prose::{Description, ModifierProse};
use crate::language::world::Opening;
use crate::language::{
    Action, Content, Direction, ModifierLogic, Piece, VertexLogic, VertexName, VertexProse,
};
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
struct Spot<'a> {
    square: Square,
    name: &'a VertexName,
    description: &'a Piece,
    /// Where its top block is written.
    number: Span,
    /// Where each of the [`STEPS`] leads.
    steps: [Option<&'a VertexName>; 4],
}

type Modifiers = (Digested<Box<[ModifierLogic]>>, Digested<Box<[ModifierProse]>>);

impl Board<'_> {
    fn name(&self, square: Square) -> Option<&VertexName> {
        self.names[self.map.index(square)].as_ref()
    }

    fn spot(&self, square: Square) -> Option<Spot<'_>> {
        let (name, (top, number)) = (self.name(square)?, self.map.top(square)?);
        let steps = STEPS.map(|way| self.name(self.map.climb(square, way)?));
        Some(Spot { square, name, description: &self.descriptions[&top.block], number, steps })
    }

    /// A square with nothing but its steps, and the modifiers of another that has the same ways open.
    /// Those count its neighbours in the order of the steps.
    fn plain(&self, spot: &Spot<'_>, (logic, prose): Modifiers) -> Lowered {
        let mut neighbours = Vec::with_capacity(logic.len());
        neighbours.extend(spot.steps.into_iter().flatten().cloned());
        (
            VertexLogic { name: spot.name.clone(), neighbours: neighbours.into(), modifiers: logic },
            VertexProse {
                title: Some(self.title.clone()),
                figure: self.map.figure(&self.legend, spot.square, |_| false, None),
                description: spot.description.clone(),
                modifiers: prose,
            },
            VertexSpans::new(spot.number, spot.number),
        )
    }
}

impl Lowering<'_> {
    /// The start comes first.
    pub(in crate::language) fn squares(&mut self, map: &BlockMap) -> impl Iterator<Item = Lowered> {
        let descriptions = map.types.iter().map(|(&id, kind)| {
            let (html, form) = &kind.description;
            let html = form.as_ref().map_or(html.into(), |form| self.spun(form, html, Opening::Sentence));
            (id, Piece::new(Content::Html(html.into())))
        });
        let board = Board {
            map,
            names: map.squares().map(|square| map.vertex_name(square)).collect(),
            descriptions: descriptions.collect(),
            legend: map.legend(),
            title: map.name.as_str().into(),
            kind: if self.glossary.world.exists() { VertexKind::Room } else { VertexKind::Square },
        };
        let mut by_open_ways: BTreeMap<[bool; 4], Modifiers> = BTreeMap::new();
        let squares = map.start.into_iter().chain(map.squares().filter(|&square| Some(square) != map.start));
        squares.filter_map(move |square| {
            let spot = board.spot(square)?;
            let is_plain = board.kind == VertexKind::Square
                && !map.landmarks.contains_key(&square)
                && !self.glossary.passages.contains_key(spot.name)
                // `plain` needs neighbours of different names, and by mistake a landmark may repeat one.
                && STEPS.into_iter().all(|way| map.beside(square, way).is_none_or(|next| !map.landmarks.contains_key(&next)));
            if !is_plain {
                return Some(self.square(&board, &spot));
            }
            let modifiers = by_open_ways.entry(spot.steps.map(|step| step.is_some())).or_insert_with(|| {
                let (logic, prose, _) = self.square(&board, &spot);
                (logic.modifiers, prose.modifiers)
            });
            Some(board.plain(&spot, modifiers.clone()))
        })
    }

    fn square(&mut self, board: &Board<'_>, spot: &Spot<'_>) -> Lowered {
        let (map, landmark) = (board.map, board.map.landmarks.get(&spot.square));
        let (whole, head) =
            landmark.map_or((spot.number, spot.number), |landmark| (landmark.whole, landmark.head));
        let mut vertex = self.begin_vertex(spot.name.clone(), whole, head);
        let (description, forms) = match landmark.map_or(&[][..], |landmark| &landmark.forms) {
            [first, rest @ ..] if self.is_square_description(first) => (self.description(first), rest),
            forms => (None, forms),
        };
        vertex.description = description.unwrap_or_else(|| Description::Own(spot.description.clone()));
        let origin = Origin { source: self.source.clone(), span: head };
        let steps = STEPS.into_iter().zip(spot.steps).filter_map(|(way, target)| {
            let action = Action { target: Some(target?.clone()), ..Action::nothing(origin.clone()) };
            Some(Offer::new(way.label(), origin.clone(), action))
        });
        self.fill_vertex(&mut vertex, (&Form { span: head, kind: Kind::Symbol }, board.kind), forms, steps);
        vertex.title.get_or_insert_with(|| board.title.clone());
        let (logic, prose, spans) = vertex.finish();
        let leads_elsewhere = |way: Direction| {
            let next = map.beside(spot.square, way).and_then(|next| board.name(next));
            let is_far =
                |link: &LinkLogic| ![next, Some(spot.name)].contains(&Some(logic.name_of(link.target)));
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
