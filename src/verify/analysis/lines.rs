//! Tells which modifiers stand for one thing that the author wrote, so that it gets one finding.

use std::collections::{BTreeMap, BTreeSet};

use super::{Coverage, Event};
use crate::front::syntax::Origin;
use crate::front::{Authorship, Game};
use crate::model::program::{ModifierId, VertexId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line {
    origin: Origin,
    /// A passage or a rule counts for each vertex that it is in, but a snippet only once.
    vertex: Option<VertexId>,
    /// The steps from a map's square are all written at its name.
    direction: Option<u8>,
}

impl Line {
    pub(super) fn anywhere(origin: Origin) -> Self {
        Self {
            origin,
            vertex: None,
            direction: None,
        }
    }

    /// `origin` is a part of the modifier.
    pub(super) fn of(game: &Game, vertex: VertexId, modifier: ModifierId, origin: Origin) -> Self {
        let direction = game.logic(vertex)[modifier]
            .link
            .as_ref()
            .and_then(|link| link.direction);
        Self {
            origin,
            vertex: (!game.is_reusable(origin)).then(|| game.original(vertex)),
            direction: direction.map(|way| way as u8),
        }
    }
}

/// Finds the written conditions that hold nowhere that players come, each with the first of its modifiers.
pub(super) fn never_true_lines(
    game: &Game,
    coverage: &Coverage,
) -> BTreeMap<Line, (VertexId, ModifierId)> {
    let guarded = |applies: bool| {
        let reached = game
            .ids()
            .filter(|&vertex| coverage.has(vertex, Event::Arrival));
        let all = reached.flat_map(|vertex| {
            game.logic(vertex)
                .modifiers()
                .map(move |(at, _)| (vertex, at))
        });
        all.filter(move |&(vertex, at)| coverage.has(vertex, Event::Applies(at)) == applies)
            .filter(|&(vertex, at)| game.origins(vertex, at).authorship == Authorship::Written)
    };
    let line = |(vertex, at): (VertexId, ModifierId)| {
        Line::of(game, vertex, at, game.origins(vertex, at).condition)
    };
    let mut lines = BTreeMap::new();
    guarded(false).for_each(|modifier| _ = lines.entry(line(modifier)).or_insert(modifier));
    if !lines.is_empty() {
        let origins = BTreeSet::from_iter(lines.keys().map(|line| line.origin));
        let suspects = guarded(true)
            .filter(|&(vertex, at)| origins.contains(&game.origins(vertex, at).condition));
        suspects.for_each(|modifier| _ = lines.remove(&line(modifier)));
        lines.retain(|line, _| !game.is_unmarked(line.origin));
    }
    lines
}
