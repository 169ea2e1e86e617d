//! Finds a walk to a page or a vertex that the author's own clicks do not lead to.

use super::trail::TrailStep;
use super::walk::{Walk, page_shows_state};
use crate::build::pipeline::BuiltGame;
use crate::model::machine::State;
use crate::model::program::{VertexId, VertexName};
use crate::output::render::Position;

/// Finds a walk from the start to the page at `position`. If a small search finds no clicks that
/// lead there, the walk jumps.
pub(super) fn walk_to_page<'b>(build: &'b BuiltGame, position: &Position) -> Option<Walk<'b>> {
    let start = Walk::begin(build)?;
    let is_goal = |state: &State| page_shows_state(build, position, state);
    let mut walk = match start.search(is_goal) {
        Ok(walk) => walk,
        Err(_) => jump_straight_to(start, position.clone())?,
    };
    if position.message.is_none() {
        walk.message = None;
    }
    Some(walk)
}

/// Finds a walk to the state of `wanted`'s vertex that is most like `wanted`. Only a site of pages
/// has a list of states to choose from. Without one, the walk goes to the state of that vertex
/// which is the fewest clicks after `from`, or else after the start.
pub(super) fn walk_to_nearest<'b>(from: &Walk<'b>, wanted: &Position) -> Option<Walk<'b>> {
    let mut walk = match from.build.page_set() {
        Some(pages) => {
            let (_, nearest) = pages.nearest(wanted)?;
            walk_to_page(from.build, &nearest)?
        }
        None => search_for_vertex(from, &wanted.vertex)?,
    };
    walk.message = None;
    Some(walk)
}

fn search_for_vertex<'b>(from: &Walk<'b>, vertex: &VertexName) -> Option<Walk<'b>> {
    let game = from.build.game();
    let is_goal = |state: &State| game.name(state.vertex) == vertex.as_written();
    if let Ok(walk) = from.search(is_goal) {
        return Some(walk);
    }
    Walk::begin(from.build)?.search(is_goal).ok()
}

/// Takes the author to the vertex with `words` as its name or its heading, holding as nearly as
/// possible what they hold at the end of `from`.
pub(super) fn jump<'b>(from: Walk<'b>, words: &str) -> Option<Walk<'b>> {
    let wanted = Position {
        vertex: vertex_called(from.build, words)?,
        held: from.held(),
        message: None,
    };
    if let Some(walk) = walk_to_nearest(&from, &wanted) {
        return Some(walk);
    }
    jump_straight_to(from, wanted)
}

/// Ends a walk at a position, with a step that is no click.
fn jump_straight_to(mut walk: Walk<'_>, position: Position) -> Option<Walk<'_>> {
    if !walk.try_change(&TrailStep::Jump(position.into())) {
        return None;
    }
    Some(walk)
}

/// The written vertexes that have a page. A game in the player format is not explored, so there
/// every vertex that is not transient counts.
pub(super) fn jump_targets(build: &BuiltGame) -> Vec<VertexId> {
    let game = build.game();
    let may_be_reached = |id: VertexId| match &build.explored {
        Some(explored) => explored.space.vertex(id).is_some(),
        None => true,
    };
    let mut targets: Vec<VertexId> = game
        .ids()
        .filter(|&id| !game.logic(id).is_transient && may_be_reached(id))
        .map(|id| game.original(id))
        .collect();
    targets.sort_unstable();
    targets.dedup();
    targets
}

/// The jump target with `words` as its name, or else as its heading.
fn vertex_called(build: &BuiltGame, words: &str) -> Option<VertexName> {
    let game = build.game();
    let wanted = VertexName::new(words.trim());
    let targets = jump_targets(build);
    let has_name = |id: &&VertexId| game.logic(**id).name == wanted;
    let has_heading = |id: &&VertexId| VertexName::new(game.prose(**id).heading.trim()) == wanted;
    let id = targets
        .iter()
        .find(has_name)
        .or_else(|| targets.iter().find(has_heading))?;
    Some(game.logic(*id).name.clone())
}
