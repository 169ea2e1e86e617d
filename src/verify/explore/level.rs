//! One level, compiled for the states that can enter it.

use std::sync::Arc;

use rayon::prelude::*;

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
    first: VertexId,
    pub(super) vertexes: Vec<CompiledVertex>,
}

impl CompiledLevel {
    /// `layout` has all that the level writes, and all that a state may bring to it.
    pub(super) fn new(liveness: &Liveness, level: LevelId, layout: Arc<StateLayout>) -> Self {
        let (logic, numbers) = (liveness.logic.clone(), liveness.logic.numbers_in(level));
        let mut compiler = VertexCompiler::new(layout.clone());
        let kept_at = liveness.kept_in(&layout);
        let kept = |target: &Option<VertexId>| target.map_or_else(|| layout.empty_row(), &kept_at);
        let compile =
            |id: VertexId| compiler.compile(&logic[id], logic.targets(id).iter().map(kept));
        let vertexes = numbers.clone().map(VertexId).map(compile).collect();
        Self {
            logic,
            layout: layout.clone(),
            first: VertexId(numbers.start),
            vertexes,
        }
    }

    /// A vertex's position in this level, if it is one of its own.
    #[inline]
    pub(super) fn position(&self, vertex: VertexId) -> Option<usize> {
        vertex
            .0
            .checked_sub(self.first.0)
            .filter(|&at| at < self.vertexes.len())
    }

    /// The position of a vertex that is known to be in this level.
    pub(super) fn position_of(&self, name: &VertexName) -> usize {
        self.logic
            .id(name)
            .and_then(|id| self.position(id))
            .expect("the level has this vertex")
    }

    pub(super) fn id(&self, position: usize) -> VertexId {
        VertexId(self.first.0 + position)
    }

    /// Two fingerprints, for which the order of the vertexes does not matter. The first is of the links
    /// as written. The second is of all that a search depends on besides its entries.
    pub(super) fn fingerprints(&self) -> [Digest; 2] {
        let logic = |at: usize| &self.logic[self.id(at)];
        // A modifier that only shows text makes no difference to a search.
        let of_group = |group: &GroupLogic| {
            let links = group.iter().filter(|modifier| modifier.link.is_some());
            let fallible = ModifierLogic::fallible(group).map(|(_, modifier)| modifier);
            (
                group.digest(),
                Vec::from_iter(links.chain(fallible)).fingerprint(),
            )
        };
        let groups =
            VertexLogic::distinct_groups((0..self.vertexes.len()).map(logic)).collect::<Vec<_>>();
        let groups: rustc_hash::FxHashMap<Digest, Digest> =
            groups.into_par_iter().map(of_group).collect();
        let of_vertex = |(at, vertex): (usize, &CompiledVertex)| {
            let VertexLogic {
                name,
                groups: own,
                targets,
                ..
            } = logic(at);
            let own = Vec::from_iter(own.iter().map(|group| groups[&group.modifiers.digest()]));
            // A link that can never show leads nowhere, whatever it names.
            let possible = vertex
                .possible_links()
                .map(|link| link.target)
                .filter(|&target| target != Target(0));
            let arrivals = possible.chain([Target(0)]).map(|target| {
                let exists = self.logic.target(self.id(at), target).is_some();
                (
                    logic(at).name_of(target),
                    exists,
                    vertex.kept(target, self.layout.width()),
                )
            });
            [
                (name, &own, targets).fingerprint(),
                (&own, Vec::from_iter(arrivals)).fingerprint(),
            ]
        };
        let add =
            |a: [Digest; 2], b: [Digest; 2]| [0, 1].map(|at| [a[at], b[at]].into_iter().sum());
        let [written, compiled] = self
            .vertexes
            .par_iter()
            .enumerate()
            .map(of_vertex)
            .reduce(Default::default, add);
        [written, (compiled, &self.layout).fingerprint()]
    }
}
