//! A block map's squares, each as a vertex.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Lowering;
use super::vertex::{Offer, Vertex};
use crate::diagnostic::Origin;
use crate::language::blocks::{BlockId, BlockMap, STEPS, Square};
use crate::language::draft::VertexKind;
use crate::language::prose::Description;
use crate::language::world::Opening;
use crate::language::{Action, Content, Direction, Piece, VertexName};
use crate::syntax::{Form, Kind};

impl Lowering<'_> {
    /// The start comes first.
    pub(in crate::language) fn squares(&mut self, map: &BlockMap) -> Vec<Vertex> {
        let names: Vec<Option<VertexName>> = map.squares().map(|square| map.vertex_name(square)).collect();
        let descriptions: BTreeMap<BlockId, Piece> = (map.types.iter())
            .map(|(&id, kind)| {
                let (html, form) = &kind.description;
                let html = form.as_ref().map_or(html.into(), |form| self.spun(form, html, Opening::Sentence));
                (id, Piece::new(Content::Html(html.into())))
            })
            .collect();
        let (legend, title) = (map.legend(), Arc::<str>::from(map.name.as_str()));
        let kind = if self.glossary.world.exists() { VertexKind::Room } else { VertexKind::Square };
        let lower = |square: Square| {
            let (name, (top, number), landmark) =
                (names[map.index(square)].clone()?, map.top(square)?, map.landmarks.get(&square));
            let (whole, head) = landmark.map_or((number, number), |landmark| (landmark.whole, landmark.head));
            let (mut vertex, head) =
                (self.begin_vertex(name, whole, head), Form { span: head, kind: Kind::Symbol });
            let (description, forms) = match landmark.map_or(&[][..], |landmark| &landmark.forms) {
                [first, rest @ ..] if self.is_square_description(first) => (self.description(first), rest),
                forms => (None, forms),
            };
            vertex.prose.description =
                description.unwrap_or_else(|| Description::Own(descriptions[&top.block].clone()));
            let origin = Origin { source: self.source.clone(), span: head.span };
            let steps = STEPS.into_iter().filter_map(|way| {
                let target = names[map.index(map.step(square, way)?)].clone();
                Some(Offer::new(
                    way.label(),
                    origin.clone(),
                    Action { target, ..Action::nothing(origin.clone()) },
                ))
            });
            self.fill_vertex(&mut vertex, (&head, kind), forms, steps);
            let leads_elsewhere = |way: Direction| {
                let next = map.beside(square, way).and_then(|next| names[map.index(next)].as_ref());
                let mut links = vertex.logic.links().filter(|(_, link)| link.direction == Some(way));
                links.any(|(_, link)| Some(&link.target) != next && link.target != vertex.logic.name)
            };
            vertex.prose.figure = map.figure(&legend, square, leads_elsewhere, vertex.spans.description);
            vertex.prose.title.get_or_insert_with(|| title.clone());
            Some(vertex)
        };
        let mut vertexes = Vec::with_capacity(names.len());
        vertexes.extend(
            map.start
                .into_iter()
                .chain(map.squares().filter(|&square| Some(square) != map.start))
                .filter_map(lower),
        );
        vertexes
    }

    /// A square's description is optional, so `("Text" (go …))` is a link.
    fn is_square_description(&self, form: &Form) -> bool {
        super::is_description(self.source, form)
            && super::items(form).is_some_and(|parts| parts.iter().all(|part| super::items(part).is_none()))
    }
}
