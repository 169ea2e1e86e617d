//! Groups the modifiers that come from one line of the author's text, so that the line gets one
//! finding. The world, a snippet or a scene can make many modifiers of one line.

use std::collections::{BTreeMap, BTreeSet};

use super::Coverage;
use super::facts::Fact;
use crate::front::syntax::Origin;
use crate::front::{Authorship, Game};
use crate::model::program::{ModifierId, VertexId};

/// One modifier of one vertex.
#[derive(Clone, Copy)]
pub(super) struct VertexModifier {
    pub(super) vertex: VertexId,
    pub(super) modifier: ModifierId,
}

/// One thing that the author wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line {
    origin: Origin,
    /// A passage or a rule is a separate line in each vertex that includes it. A snippet is one
    /// line wherever it is used, and so has no vertex.
    vertex: Option<VertexId>,
    /// The links out of a map's square all have the square's name as their origin, so only their
    /// directions tell them apart.
    direction: Option<u8>,
}

impl Line {
    /// The line at an origin, whichever vertexes it is used in.
    fn anywhere(origin: Origin) -> Self {
        Self {
            origin,
            vertex: None,
            direction: None,
        }
    }

    /// The line that holds `origin`, which must be the origin of some part of the modifier.
    pub(super) fn of(game: &Game, vertex: VertexId, modifier: ModifierId, origin: Origin) -> Self {
        let link = game.logic(vertex)[modifier].link.as_ref();
        let direction = link.and_then(|link| link.direction);
        let written_vertex = if game.is_reusable(origin) {
            None
        } else {
            Some(game.original(vertex))
        };
        Self {
            origin,
            vertex: written_vertex,
            direction: direction.map(|direction| direction as u8),
        }
    }
}

/// Facts of one kind that have equal keys are reported as one finding.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FindingKey<'a> {
    line: Line,
    /// The name of a vertex or the words of a link, where the line alone does not tell findings
    /// apart. Otherwise this is empty.
    label: &'a str,
}

impl<'a> FindingKey<'a> {
    /// Gives `None` for a fact that is a finding by itself.
    pub(super) fn of(game: &'a Game, fact: Fact<'_>) -> Option<Self> {
        match fact {
            Fact::DeadEnd(vertex) => Some(Self {
                line: Line::anywhere(game.name_origin(vertex)),
                label: game.name(vertex),
            }),
            Fact::Trap(vertex, link) => Some(Self::of_link(game, vertex, link)),
            Fact::Hidden(vertex, link)
                if game.modifier_origins(vertex, link).authorship == Authorship::Written =>
            {
                Some(Self::of_link(game, vertex, link))
            }
            _ => None,
        }
    }

    fn of_link(game: &'a Game, vertex: VertexId, link: ModifierId) -> Self {
        let origins = game.modifier_origins(vertex, link);
        match origins.authorship {
            Authorship::Written => Self {
                line: Line::of(game, vertex, link, origins.words),
                label: "",
            },
            Authorship::Echo => Self {
                line: Line::anywhere(origins.words),
                label: "",
            },
            Authorship::Implied => Self {
                line: Line::anywhere(origins.words),
                label: &game.prose(vertex).link(link).label,
            },
        }
    }
}

/// Finds the written conditions that hold in none of the vertexes that players reach. Gives each
/// line with the first of its modifiers.
pub(super) fn never_true_lines(game: &Game, coverage: &Coverage) -> BTreeMap<Line, VertexModifier> {
    let mut lines = BTreeMap::new();
    for VertexModifier { vertex, modifier } in reached_modifiers(game, coverage) {
        if coverage.applies(vertex, modifier) {
            continue;
        }
        let origins = game.modifier_origins(vertex, modifier);
        if origins.authorship == Authorship::Written {
            lines
                .entry(Line::of(game, vertex, modifier, origins.condition))
                .or_insert(VertexModifier { vertex, modifier });
        }
    }
    if lines.is_empty() {
        return lines;
    }

    // A line is cleared if any of its modifiers applies.
    let suspects: BTreeSet<Origin> = lines.keys().map(|line| line.origin).collect();
    for VertexModifier { vertex, modifier } in reached_modifiers(game, coverage) {
        if !coverage.applies(vertex, modifier) {
            continue;
        }
        let origins = game.modifier_origins(vertex, modifier);
        if origins.authorship == Authorship::Written && suspects.contains(&origins.condition) {
            lines.remove(&Line::of(game, vertex, modifier, origins.condition));
        }
    }
    lines.retain(|line, _| !game.is_unmarked(line.origin));
    lines
}

/// Finds the lines about items that apply in no room. Gives each line with the first of its
/// [echoes](Authorship::Echo) in a vertex that players reach.
pub(super) fn unused_echoed_lines(
    game: &Game,
    coverage: &Coverage,
) -> BTreeMap<Origin, VertexModifier> {
    let mut lines = BTreeMap::new();
    if !game.has_items() {
        return lines;
    }
    let mut used = BTreeSet::new();
    for VertexModifier { vertex, modifier } in reached_modifiers(game, coverage) {
        let origins = game.modifier_origins(vertex, modifier);
        if origins.authorship != Authorship::Echo {
            continue;
        }
        if coverage.applies(vertex, modifier) {
            used.insert(origins.condition);
        } else {
            lines
                .entry(origins.condition)
                .or_insert(VertexModifier { vertex, modifier });
        }
    }
    lines.retain(|origin, _| !used.contains(origin));
    lines
}

/// Every modifier of every vertex that some play reaches.
fn reached_modifiers(game: &Game, coverage: &Coverage) -> impl Iterator<Item = VertexModifier> {
    game.ids()
        .filter(|&vertex| coverage.reaches(vertex))
        .flat_map(|vertex| {
            game.logic(vertex)
                .modifiers()
                .map(move |(modifier, _)| VertexModifier { vertex, modifier })
        })
}
