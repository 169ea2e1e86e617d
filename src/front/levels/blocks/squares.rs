//! Lowers each square of a block map to a vertex.

use std::collections::BTreeMap;

use super::figure::Figures;
use super::{BlockId, BlockMap, Outline, STEPS, Square};
use crate::front::levels::core::{
    Action, Description, Destination, LinkDraft, Lowered, Lowerer, Opening, VertexOrigins,
    VertexStyle, is_description,
};
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Direction, Figure, Piece, VertexLogic, VertexName, VertexProse};

/// The three parts of [`Lowered`], for many vertexes.
pub(crate) type Vertexes = (Vec<VertexLogic>, (Vec<VertexProse>, Vec<VertexOrigins>));

/// What the squares of one map have in common.
struct Board<'a> {
    map: &'a BlockMap,
    outline: &'a Outline,
    descriptions: BTreeMap<BlockId, Piece>,
    figures: Figures<'a>,
    kind: VertexStyle,
}

/// Adds a vertex for each square that can be stood on, with the start first.
pub(crate) fn lower_squares(
    cx: &mut Lowerer<'_>,
    map: &BlockMap,
    outline: &Outline,
    kind: VertexStyle,
    vertexes: &mut Vertexes,
) {
    let language = &cx.symbols.language;
    let descriptions = map
        .types
        .iter()
        .map(|(&id, block)| match &block.description {
            Some((html, form)) => (id, cx.piece(form, html, Opening::Sentence)),
            None if block.is_built_in => (
                id,
                language
                    .typography()
                    .piece(&language.html(&format!("ground-{}", block.name))),
            ),
            None => (id, Piece::default()),
        });
    let board = Board {
        map,
        outline,
        descriptions: descriptions.collect(),
        figures: Figures::new(map, language),
        kind,
    };
    let mut squares = Vec::from_iter(map.squares());
    squares[..=map.start.map_or(0, |start| map.index(start))].rotate_right(1);
    // A square with nothing but its steps shares the modifiers of the first that has the same ways open.
    let mut patterns: BTreeMap<[bool; 4], Lowered> = BTreeMap::new();
    for (square, name) in squares
        .into_iter()
        .filter_map(|square| Some((square, outline.name(square).ok()?)))
    {
        let steps = STEPS.map(|way| outline.name(map.climb(square, way)?).ok());
        let standing = (square, name, steps);
        let is_plain = kind == VertexStyle::Square
            && !map.landmarks.contains_key(&square)
            && !cx.symbols.passages.contains_key(name)
            && !cx.symbols.counters.contains_key(name);
        let (logic, prose, origins) = match is_plain {
            true => {
                let pattern = patterns.entry(steps.map(|step| step.is_some()));
                board.like(
                    pattern.or_insert_with(|| board.lower(cx, standing)),
                    standing,
                )
            }
            false => board.lower(cx, standing),
        };
        vertexes.extend([(logic, (prose, origins))]);
    }
}

/// A square that can be stood on, with where each of the [`STEPS`] leads.
type Standing<'a> = (Square, &'a VertexName, [Option<&'a VertexName>; 4]);

impl Board<'_> {
    /// The description of a square's top block, and where that block's number is written.
    fn ground(&self, square: Square) -> (Piece, Origin) {
        let (top, span) = self
            .map
            .top(square)
            .expect("a square with a name has a block");
        (
            self.descriptions[&top.block].clone(),
            Origin {
                span,
                ..self.map.origin
            },
        )
    }

    fn like(&self, (logic, prose, _): &Lowered, (square, name, steps): Standing<'_>) -> Lowered {
        let (description, number) = self.ground(square);
        let targets = steps.into_iter().flatten().cloned().collect();
        let figure = self.figures.of(square, |_| false).map(Box::new);
        (
            VertexLogic {
                name: name.clone(),
                is_transient: false,
                groups: logic.groups.clone(),
                targets,
            },
            VertexProse {
                heading: prose.heading.clone(),
                description,
                figure,
                groups: prose.groups.clone(),
            },
            VertexOrigins::new(number.span, number),
        )
    }

    fn lower(&self, cx: &mut Lowerer<'_>, (square, name, steps): Standing<'_>) -> Lowered {
        let (map, landmark, (ground, number)) = (
            self.map,
            self.map.landmarks.get(&square),
            self.ground(square),
        );
        let (whole, head) = landmark.map_or((number.span, number), |own| {
            (
                own.whole,
                Origin {
                    span: own.head,
                    ..number
                },
            )
        });
        let mut vertex = cx.begin_vertex(name.clone(), self.kind, VertexOrigins::new(whole, head));
        // A square's description is optional, so `("Text" (go …))` is a link.
        let has_no_list = |parts: &[Form]| parts.iter().all(|part| part.items().is_none());
        let (description, forms) = match landmark.map_or(&[][..], |landmark| &landmark.forms) {
            [first, rest @ ..]
                if is_description(first) && first.items().is_some_and(has_no_list) =>
            {
                (cx.description(first), rest)
            }
            forms => (None, forms),
        };
        vertex.description = description.unwrap_or(Description::Own(ground));
        let exits = STEPS.into_iter().zip(steps).filter_map(|(way, target)| {
            let action = Action {
                target: Some(Destination::go(target?.clone())),
                ..Action::nothing(head)
            };
            Some(LinkDraft::leading(way, head, action))
        });
        cx.fill_vertex(&mut vertex, forms, exits);
        vertex.title.get_or_insert_with(|| map.name.as_str().into());
        let (logic, prose, origins) = vertex.finish();
        let leads_elsewhere = |way: Direction| {
            let near = [
                map.beside(square, way)
                    .and_then(|next| self.outline.name(next).ok()),
                Some(name),
            ];
            logic.links().any(|(_, link, target)| {
                link.direction == Some(way) && !near.contains(&Some(logic.name_of(target)))
            })
        };
        let figure = self.figures.of(square, leads_elsewhere);
        let figure = figure.map(|figure| {
            Box::new(Figure {
                shown_with: origins.description,
                ..figure
            })
        });
        (logic, VertexProse { figure, ..prose }, origins)
    }
}
