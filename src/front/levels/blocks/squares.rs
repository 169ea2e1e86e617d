//! Lowers each square of a block map to a vertex.

use std::collections::BTreeMap;

use super::figure::Figures;
use super::map::{BlockId, BlockMap, BlockType, COMPASS, Square};
use super::outline::Outline;
use crate::front::levels::core::{
    Action, Description, Destination, LinkDraft, LoweredVertex, LoweredVertexes, Lowerer, Opening,
    VertexOrigins, VertexStyle, is_description,
};
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Direction, Piece, VertexLogic, VertexName, VertexProse};
use crate::support::diagnostic::Span;

/// Adds a vertex for each square that can be stood on, with the start first.
pub(crate) fn lower_squares(
    cx: &mut Lowerer<'_>,
    map: &BlockMap,
    outline: &Outline,
    style: VertexStyle,
    vertexes: &mut LoweredVertexes,
) {
    let mut descriptions = BTreeMap::new();
    for (&id, block) in &map.types {
        descriptions.insert(id, describe_block(cx, block));
    }
    let lowerer = SquareLowerer {
        map,
        outline,
        descriptions,
        figures: Figures::new(map, &cx.symbols.language),
        style,
    };

    // A plain square shares the modifiers of the first plain square that has the same exits open.
    let mut templates: BTreeMap<[bool; 4], LoweredVertex> = BTreeMap::new();
    for square in squares_with_start_first(map) {
        let Some(walkable) = lowerer.walkable(square) else {
            continue;
        };
        let vertex = if lowerer.is_plain(cx, &walkable) {
            let open_exits = walkable.exits.map(|exit| exit.is_some());
            let template = templates
                .entry(open_exits)
                .or_insert_with(|| lowerer.lower(cx, &walkable));
            lowerer.instantiate(template, &walkable)
        } else {
            lowerer.lower(cx, &walkable)
        };
        vertexes.push(vertex);
    }
}

fn squares_with_start_first(map: &BlockMap) -> Vec<Square> {
    let mut squares: Vec<Square> = map.squares().collect();
    if let Some(start) = map.start {
        squares[..=map.dimensions().index_of(start)].rotate_right(1);
    }
    squares
}

/// The description of a square that has `block` on top, and no description of its own.
fn describe_block(cx: &mut Lowerer<'_>, block: &BlockType) -> Piece {
    if let Some(description) = &block.description {
        return cx.piece(&description.form, &description.html, Opening::Sentence);
    }
    if !block.is_built_in {
        return Piece::default();
    }
    let language = &cx.symbols.language;
    let html = language.html(&format!("ground-{}", block.name));
    language.typography().piece(&html)
}

/// A square that can be stood on.
struct WalkableSquare<'a> {
    square: Square,
    name: &'a VertexName,
    /// The vertex that a step leads to, in each of the [`COMPASS`] directions.
    exits: [Option<&'a VertexName>; 4],
    /// The description of the square's highest block.
    ground: &'a Piece,
    /// Where the number of the square's highest block is written.
    block_origin: Origin,
}

/// Lowers the squares of one map, and keeps what they have in common.
struct SquareLowerer<'a> {
    map: &'a BlockMap,
    outline: &'a Outline,
    descriptions: BTreeMap<BlockId, Piece>,
    figures: Figures<'a>,
    style: VertexStyle,
}

impl SquareLowerer<'_> {
    fn walkable(&self, square: Square) -> Option<WalkableSquare<'_>> {
        let name = self.outline.vertex_name(square)?;
        let top = self.map.top(square);
        let top = top.expect("a square with a name has a block");
        let exits = COMPASS.map(|direction| {
            let next = self.map.climbable_neighbour(square, direction)?;
            self.outline.vertex_name(next)
        });
        Some(WalkableSquare {
            square,
            name,
            exits,
            ground: &self.descriptions[&top.block],
            block_origin: self.origin_of(top.span),
        })
    }

    fn origin_of(&self, span: Span) -> Origin {
        Origin {
            span,
            ..self.map.origin
        }
    }

    /// Whether the square's vertex has nothing but the steps to its neighbours.
    fn is_plain(&self, cx: &Lowerer<'_>, walkable: &WalkableSquare<'_>) -> bool {
        self.style == VertexStyle::Square
            && !self.map.landmarks.contains_key(&walkable.square)
            && !cx.symbols.passages.contains_key(walkable.name)
            && !cx.symbols.counters.contains_key(walkable.name)
    }

    /// Makes the vertex of a plain square from `template`, which has the same exits open.
    fn instantiate(
        &self,
        template: &LoweredVertex,
        walkable: &WalkableSquare<'_>,
    ) -> LoweredVertex {
        let logic = VertexLogic {
            name: walkable.name.clone(),
            is_transient: false,
            decision: None,
            groups: template.logic.groups.clone(),
            targets: walkable.exits.into_iter().flatten().cloned().collect(),
        };
        let prose = VertexProse {
            heading: template.prose.heading.clone(),
            description: walkable.ground.clone(),
            figure: self.figures.of(walkable.square, |_| false).map(Box::new),
            groups: template.prose.groups.clone(),
        };
        let origins = VertexOrigins::new(walkable.block_origin.span, walkable.block_origin);
        LoweredVertex {
            logic,
            prose,
            origins,
        }
    }

    /// Lowers a square in full, with whatever forms the author has attached to it.
    fn lower(&self, cx: &mut Lowerer<'_>, walkable: &WalkableSquare<'_>) -> LoweredVertex {
        let landmark = self.map.landmarks.get(&walkable.square);
        let whole = landmark.map_or(walkable.block_origin.span, |landmark| landmark.whole);
        let head = landmark.map_or(walkable.block_origin, |landmark| {
            self.origin_of(landmark.head)
        });
        let mut forms: &[Form] = landmark.map_or(&[], |landmark| &landmark.forms);

        let origins = VertexOrigins::new(whole, head);
        let mut vertex = cx.begin_vertex(walkable.name.clone(), self.style, origins);
        let mut description = None;
        if let [first, rest @ ..] = forms
            && is_square_description(first)
        {
            description = cx.description(first);
            forms = rest;
        }
        vertex.description =
            description.unwrap_or_else(|| Description::Own(walkable.ground.clone()));
        let steps = COMPASS
            .into_iter()
            .zip(walkable.exits)
            .filter_map(|(direction, exit)| Some(step_link(direction, exit?, head)));
        cx.fill_vertex(&mut vertex, forms, steps);
        if vertex.title.is_none() {
            vertex.title = Some(self.map.name.as_str().into());
        }

        let mut lowered = vertex.finish();
        let leads_elsewhere = |direction| self.leads_elsewhere(walkable, &lowered.logic, direction);
        if let Some(mut figure) = self.figures.of(walkable.square, leads_elsewhere) {
            figure.shown_with = lowered.origins.description;
            lowered.prose.figure = Some(Box::new(figure));
        }
        lowered
    }

    /// Whether a link in `direction` leads to neither the square's neighbour nor the square itself.
    fn leads_elsewhere(
        &self,
        walkable: &WalkableSquare<'_>,
        logic: &VertexLogic,
        direction: Direction,
    ) -> bool {
        let neighbour = self.map.neighbour(walkable.square, direction);
        let neighbour = neighbour.and_then(|next| self.outline.vertex_name(next));
        logic
            .links()
            .filter(|(_, link, _)| link.direction == Some(direction))
            .map(|(.., target)| logic.name_of(target))
            .any(|target| target != walkable.name && Some(target) != neighbour)
    }
}

/// A square's description is optional, unlike a vertex's. So a first form that has a list in it,
/// such as `("Text" (go …))`, is a link.
fn is_square_description(form: &Form) -> bool {
    let is_flat = |items: &[Form]| items.iter().all(|item| item.items().is_none());
    is_description(form) && form.items().is_some_and(is_flat)
}

/// The link for a step to a neighbouring square.
fn step_link(direction: Direction, target: &VertexName, origin: Origin) -> LinkDraft {
    let action = Action {
        target: Some(Destination::go(target.clone())),
        ..Action::nothing(origin)
    };
    LinkDraft::leading(direction, origin, action)
}
