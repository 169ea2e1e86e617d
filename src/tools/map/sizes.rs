//! Measures how much of a game each written vertex stands for, in pages or else in states.

use super::graph::Size;
use crate::build::pipeline::Inputs;
use crate::front::Game;
use crate::model::program::VertexId;
use crate::support::diagnostic::Result;
use crate::verify::analysis::{Engine, Event, Explored, Search};

/// Gives a size for each vertex, by its id. What an instance of a vertex has counts for the written
/// vertex.
pub(super) fn vertex_sizes(
    game: &Game,
    search: &Search,
    engine: &dyn Engine,
    inputs: &Inputs,
) -> Result<Vec<Size>> {
    match search.explored() {
        Some(explored) => sizes_in_pages(game, explored, inputs),
        None => Ok(sizes_in_states(game, search, engine)),
    }
}

fn sizes_in_pages(game: &Game, explored: &Explored, inputs: &Inputs) -> Result<Vec<Size>> {
    let page_set = inputs.page_set(explored)?;
    let mut pages = vec![0; game.ids().len()];
    for (group, count) in page_set.groups.iter().zip(page_set.counts()) {
        let vertex = game.id(group.origin.1).expect("an explored vertex exists");
        pages[game.original(vertex).0] += count;
    }
    let mut sizes: Vec<Size> = pages.into_iter().map(Size::Pages).collect();
    for vertex in explored.space.vertexes() {
        if vertex.is_transient() {
            mark_passed_through(game, &mut sizes, vertex.id);
        }
    }
    Ok(sizes)
}

fn sizes_in_states(game: &Game, search: &Search, engine: &dyn Engine) -> Vec<Size> {
    let mut instances = vec![Vec::new(); game.ids().len()];
    for vertex in game.ids() {
        instances[game.original(vertex).0].push(vertex);
    }
    let arrivals = engine.coverage(&|_| vec![Event::Arrival]).optimistic();
    let counts = search.complete_state_counts(&instances);
    let Some(counts) = counts else {
        let is_reached =
            |instances: &Vec<VertexId>| instances.iter().any(|&id| arrivals.reaches(id));
        let size_of = |instances| {
            if is_reached(instances) {
                Size::Unknown
            } else {
                Size::States(0.0)
            }
        };
        return instances.iter().map(size_of).collect();
    };
    let mut sizes: Vec<Size> = counts
        .iter()
        .map(|count| Size::States(count.to_f64()))
        .collect();
    for vertex in game.ids() {
        if game.logic(vertex).is_transient && arrivals.reaches(vertex) {
            mark_passed_through(game, &mut sizes, vertex);
        }
    }
    sizes
}

/// Notes that players reach a transient instance. Its written vertex is then not unreached, even if
/// it has no page.
fn mark_passed_through(game: &Game, sizes: &mut [Size], instance: VertexId) {
    let size = &mut sizes[game.original(instance).0];
    if size.is_unreached() {
        *size = Size::PassedThrough;
    }
}
