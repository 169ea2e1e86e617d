//! Sums up where a player can get to through transient vertexes, and what is passed on the way.

use std::collections::{BTreeMap, BTreeSet};

use super::group::Fingerprints;
use crate::model::program::{Program, VertexId};
use crate::support::fingerprint::Fingerprint;
use crate::verify::explore::{Reached, StateSpace};

/// All that can come of entering a transient vertex.
pub(super) struct Transit {
    /// The vertexes whose pages a player may come to.
    pub(super) ends: BTreeSet<VertexId>,
    /// Whether any transient vertex on the way has something to tell.
    pub(super) has_words: bool,
    /// These cover all the transient vertexes on the way.
    pub(super) fingerprints: Fingerprints,
}

/// The transit of each transient vertex that the game starts at, or that a page leads to.
pub(super) type Transits = BTreeMap<VertexId, Transit>;

struct TransientVertex {
    fingerprints: Fingerprints,
    targets: Vec<VertexId>,
}

pub(super) fn find_transits(program: &Program, space: &StateSpace) -> Transits {
    let mut transient = BTreeMap::new();
    for vertex in space.vertexes().filter(|vertex| vertex.is_transient()) {
        let summary = TransientVertex {
            fingerprints: Fingerprints::of_vertex(program, vertex),
            targets: link_targets(program, vertex).collect(),
        };
        transient.insert(vertex.id, summary);
    }
    if transient.is_empty() {
        return Transits::new();
    }
    let entered: BTreeSet<VertexId> = space
        .vertexes()
        .filter(|vertex| !vertex.is_transient())
        .flat_map(|vertex| link_targets(program, vertex))
        .chain(program.start)
        .filter(|target| transient.contains_key(target))
        .collect();
    entered
        .into_iter()
        .map(|first| (first, transit_from(first, program, &transient)))
        .collect()
}

/// The vertex that each of a vertex's offered links leads to directly.
pub(super) fn link_targets(program: &Program, from: Reached<'_>) -> impl Iterator<Item = VertexId> {
    from.offered_links()
        .filter_map(move |link| program.logic.target(from.id, link.target))
}

fn transit_from(
    first: VertexId,
    program: &Program,
    transient: &BTreeMap<VertexId, TransientVertex>,
) -> Transit {
    let mut ends = BTreeSet::new();
    let mut has_words = false;
    let mut logic = Vec::new();
    let mut words = Vec::new();
    let mut visited = BTreeSet::from([first]);
    let mut stack = vec![first];
    while let Some(id) = stack.pop() {
        let Some(vertex) = transient.get(&id) else {
            ends.insert(id);
            continue;
        };
        let name = program.logic[id].name.as_str();
        logic.push((name, vertex.fingerprints.logic).fingerprint());
        words.push((name, vertex.fingerprints.words).fingerprint());
        has_words = has_words || program.prose(id).has_words();
        for &target in &vertex.targets {
            if visited.insert(target) {
                stack.push(target);
            }
        }
    }
    Transit {
        ends,
        has_words,
        // A sum does not depend on the order of the search.
        fingerprints: Fingerprints {
            logic: logic.into_iter().sum(),
            words: words.into_iter().sum(),
        },
    }
}
