//! One level, compiled for the states that can enter it.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Liveness;
use crate::model::machine::{CompiledVertex, StateLayout, VertexCompiler};
use crate::model::program::{
    GameLogic, GroupLogic, LevelId, ModifierLogic, Target, VertexId, VertexLogic, VertexName,
};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;

#[derive(Debug)]
pub(super) struct CompiledLevel {
    pub(super) logic: Arc<GameLogic>,
    pub(super) layout: Arc<StateLayout>,
    /// A level's vertexes have consecutive ids, from this one.
    first: VertexId,
    pub(super) vertexes: Vec<CompiledVertex>,
}

/// Fingerprints of a level or a vertex. A level's are sums, so the order of its vertexes does not
/// count.
#[derive(Default)]
pub(super) struct Fingerprints {
    /// Stands for the links as the author wrote them.
    pub(super) written: Digest,
    /// Stands for all that a search depends on besides its entries.
    pub(super) compiled: Digest,
}

impl Fingerprints {
    fn sum(self, other: Self) -> Self {
        Self {
            written: [self.written, other.written].into_iter().sum(),
            compiled: [self.compiled, other.compiled].into_iter().sum(),
        }
    }
}

impl CompiledLevel {
    /// `layout` has all that the level writes, and all that a state may bring to it.
    pub(super) fn new(liveness: &Liveness, level: LevelId, layout: Arc<StateLayout>) -> Self {
        let logic = liveness.logic.clone();
        let kept_at = liveness.kept_in(&layout);
        let kept_for = |target: &Option<VertexId>| match *target {
            Some(vertex) => kept_at(vertex),
            None => layout.empty_row(),
        };
        let mut compiler = VertexCompiler::new(layout.clone());
        let numbers = logic.id_range(level);
        let mut vertexes = Vec::with_capacity(numbers.len());
        for id in numbers.clone().map(VertexId) {
            vertexes.push(compiler.compile(&logic[id], logic.targets(id).iter().map(kept_for)));
        }
        Self {
            logic,
            layout: layout.clone(),
            first: VertexId(numbers.start),
            vertexes,
        }
    }

    /// A vertex's position in this level, if it is one of the level's own.
    #[inline]
    pub(super) fn position(&self, vertex: VertexId) -> Option<usize> {
        let position = vertex.0.checked_sub(self.first.0)?;
        (position < self.vertexes.len()).then_some(position)
    }

    /// The position of a vertex that is known to be in this level.
    pub(super) fn position_of(&self, name: &VertexName) -> usize {
        let id = self.logic.id(name).expect("the game has this vertex");
        self.position(id).expect("the level has this vertex")
    }

    pub(super) fn id(&self, position: usize) -> VertexId {
        VertexId(self.first.0 + position)
    }

    pub(super) fn fingerprints(&self) -> Fingerprints {
        let positions = 0..self.vertexes.len();
        let vertexes = positions
            .clone()
            .map(|position| &self.logic[self.id(position)]);
        let groups: Vec<&GroupLogic> = VertexLogic::distinct_groups(vertexes).collect();
        let groups: FxHashMap<Digest, Digest> = groups
            .into_par_iter()
            .map(|group| (group.digest(), searched_part_of(group)))
            .collect();
        let sum = positions
            .into_par_iter()
            .map(|position| self.vertex_fingerprints(position, &groups))
            .reduce(Fingerprints::default, Fingerprints::sum);
        Fingerprints {
            written: sum.written,
            compiled: (sum.compiled, &self.layout).fingerprint(),
        }
    }

    /// `groups` leads from each group's digest to that of the part of it that a search reads.
    fn vertex_fingerprints(
        &self,
        position: usize,
        groups: &FxHashMap<Digest, Digest>,
    ) -> Fingerprints {
        let id = self.id(position);
        let logic = &self.logic[id];
        let code = &self.vertexes[position];
        let own_groups: Vec<Digest> = logic
            .groups
            .iter()
            .map(|group| groups[&group.modifiers.digest()])
            .collect();

        // A link that can never show leads nowhere, whatever it names.
        let targets = code.possible_links().map(|link| link.target);
        let elsewhere = targets.filter(|&target| target != Target(0));
        let mut arrivals = Vec::new();
        for target in elsewhere.chain([Target(0)]) {
            let exists = self.logic.target(id, target).is_some();
            arrivals.push((
                logic.name_of(target),
                exists,
                code.kept(target, self.layout.width()),
            ));
        }
        Fingerprints {
            written: (&logic.name, &own_groups, &logic.targets).fingerprint(),
            compiled: (&own_groups, arrivals).fingerprint(),
        }
    }
}

/// A fingerprint of a group's links, and of its modifiers that can fail. A modifier that only shows
/// text makes no difference to a search.
fn searched_part_of(group: &GroupLogic) -> Digest {
    let links = group.iter().filter(|modifier| modifier.link.is_some());
    let fallible = ModifierLogic::fallible(group).map(|(_, modifier)| modifier);
    let modifiers: Vec<&ModifierLogic> = links.chain(fallible).collect();
    modifiers.fingerprint()
}
