//! Shortest plays, by a breadth-first walk of the whole game.

use std::ops::ControlFlow;

use super::Explored;
use crate::explore::{Alphabet, PlaceId, RowSet, Rules};
use crate::language::{Game, ModifierId, VertexId};

/// The link texts of a play, without the clicks that dismiss messages.
pub(super) type Route = Vec<String>;

/// A state, with the step that first reached it. Narrow numbers, since there are millions.
#[derive(Clone, Copy)]
struct Visit {
    vertex: u32,
    row: u32,
    previous: u32,
    modifier: u32,
}

/// The state that a walk has come to.
pub(super) struct Stop<'a> {
    pub(super) vertex: VertexId,
    pub(super) row: &'a [u64],
    /// Each vertex's place has the number of its id.
    pub(super) rules: &'a Rules,
    game: &'a Game,
    visits: &'a [Visit],
    at: usize,
}

impl Stop<'_> {
    pub(super) fn route(&self) -> Route {
        let mut route = Vec::new();
        let mut at = self.at;
        while at > 0 {
            let Visit { previous, modifier, .. } = self.visits[at];
            at = previous as usize;
            route.push(label(
                self.game,
                VertexId(self.visits[at].vertex as usize),
                ModifierId(modifier as usize),
            ));
        }
        route.reverse();
        route
    }
}

pub(super) fn label(game: &Game, vertex: VertexId, modifier: ModifierId) -> String {
    game.prose(vertex).modifiers[modifier.0].link.as_ref().map(|text| text.label.clone()).unwrap_or_default()
}

/// Shows `look` each state, the nearest first, until it breaks.
pub(super) fn walk<T>(explored: &Explored, mut look: impl FnMut(&Stop<'_>) -> ControlFlow<T>) -> Option<T> {
    let game = &*explored.game;
    let start = game.id(game.start.as_ref()?)?;
    let vertexes: Vec<_> = game.ids().map(|id| game.logic(id)).collect();
    let rules =
        Rules::compile(&explored.atlas, &vertexes, Alphabet::new(vertexes.iter().flat_map(|v| v.adds())));
    let mut seen: Vec<RowSet> = vertexes.iter().map(|_| RowSet::new(&rules.alphabet)).collect();
    let (mut row, mut next) = (rules.alphabet.empty_row(), rules.alphabet.empty_row());
    seen[start.0].insert(&row).ok();
    let mut visits = vec![Visit { vertex: start.0 as u32, row: 0, previous: 0, modifier: 0 }];
    let mut shown = Vec::new();
    for at in 0.. {
        let visit = *visits.get(at)?;
        let vertex = VertexId(visit.vertex as usize);
        row.copy_from_slice(seen[vertex.0].row(visit.row as usize));
        if let ControlFlow::Break(found) =
            look(&Stop { vertex, row: &row, rules: &rules, game, visits: &visits, at })
        {
            return Some(found);
        }
        shown.extend(rules.shown(PlaceId(vertex.0), &row));
        while let Some(link) = shown.pop() {
            rules.follow(link, &row, &mut next);
            if let Some(Ok(index)) = seen.get_mut(link.target.0).map(|states| states.insert(&next)) {
                let (vertex, modifier) = (link.target.0 as u32, link.modifier.0 as u32);
                visits.push(Visit { vertex, row: index as u32, previous: at as u32, modifier });
            }
        }
    }
    None
}

/// A shortest play from the start to `goal`.
pub(crate) fn route_to(explored: &Explored, goal: VertexId) -> Option<Route> {
    explored.reach.states_of(&explored.atlas, &explored.game.logic(goal).name)?;
    walk(explored, |stop| {
        if stop.vertex == goal { ControlFlow::Break(stop.route()) } else { ControlFlow::Continue(()) }
    })
}
