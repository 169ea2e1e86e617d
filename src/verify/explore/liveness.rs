//! Finds the variables that can still be read from each vertex onward. Pruning forgets all others.
//!
//! Page names depend on this result, so making it sharper or coarser breaks players' bookmarks.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use petgraph::Incoming;
use petgraph::graph::DiGraph;
use petgraph::visit::{DfsPostOrder, EdgeRef};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::model::machine::{Row, StateLayout};
use crate::model::program::{
    Effect, GameLogic, GroupLogic, ModifierLogic, Name, Variable, VertexId, VertexLogic,
};
use crate::support::fingerprint::fingerprint;

/// Whether states forget the variables that nothing later can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pruning {
    On,
    Off,
}

fingerprint!(Pruning: On | Off);

#[derive(Debug)]
pub(crate) struct Liveness {
    pub(crate) logic: Arc<GameLogic>,
    pruning: Pruning,
    /// Without pruning, only a check needs these.
    sets: OnceLock<LiveSets>,
}

#[derive(Debug)]
struct LiveSets {
    /// One bit for each name that is both written and read, even that of a number.
    names: StateLayout,
    live: Vec<Row>,
}

impl Liveness {
    pub(crate) fn new(logic: Arc<GameLogic>, pruning: Pruning) -> Self {
        Self {
            logic,
            pruning,
            sets: OnceLock::new(),
        }
    }

    /// Gives a function from a vertex to the bits of `layout` that can still be read from there onward.
    pub(crate) fn live_in<'a>(&'a self, layout: &'a StateLayout) -> impl Fn(VertexId) -> Row + 'a {
        let LiveSets { names, live } = self.sets.get_or_init(|| LiveSets::new(&self.logic));
        let fields = Vec::from_iter(
            layout
                .fields()
                .filter_map(|(variable, field)| Some((field, names.property(variable.name())?))),
        );
        move |vertex| {
            let mut row = layout.empty_row();
            fields.iter().for_each(|(field, bit)| {
                field.write(bit.read(&live[vertex.0]).wrapping_neg(), &mut row)
            });
            row
        }
    }

    /// Gives a function from a vertex to the bits of `layout` that a state keeps on arriving there.
    pub(crate) fn kept_in<'a>(&'a self, layout: &'a StateLayout) -> impl Fn(VertexId) -> Row + 'a {
        let live = (self.pruning == Pruning::On).then(|| self.live_in(layout));
        move |vertex| {
            live.as_ref()
                .map_or_else(|| smallvec![u64::MAX; layout.width()], |live| live(vertex))
        }
    }
}

fn reads(group: &GroupLogic) -> impl Iterator<Item = &Name> {
    group.iter().flat_map(ModifierLogic::reads)
}

impl LiveSets {
    fn new(logic: &GameLogic) -> Self {
        let groups = Vec::from_iter(VertexLogic::distinct_groups(logic.vertexes()));
        let effects = groups
            .iter()
            .flat_map(|group| group.iter())
            .flat_map(ModifierLogic::effects);
        let written: BTreeSet<&Name> = effects.filter_map(Effect::subject).collect();
        let both = groups
            .iter()
            .flat_map(|group| reads(group))
            .filter(|name| written.contains(name));
        let kept = Vec::from_iter(written.iter().copied().filter(|name| logic.keeps(name)));
        let names: StateLayout = BTreeSet::from_iter(both.chain(kept.iter().copied()))
            .into_iter()
            .cloned()
            .map(Variable::Property)
            .collect();
        let always = names.mask_of(kept);
        let read_by = FxHashMap::from_iter(
            groups
                .iter()
                .map(|group| (group.digest(), names.mask_of(reads(group)))),
        );
        let read_at = |vertex: &VertexLogic| {
            let mut row = always.clone();
            vertex
                .groups
                .iter()
                .for_each(|group| _ = merge(&mut row, &read_by[&group.modifiers.digest()]));
            row
        };
        let mut sets = Self {
            live: logic.vertexes().map(read_at).collect(),
            names,
        };
        if sets.names.bit_count() > 0 {
            sets.propagate(logic);
        }
        sets
    }

    /// Carries each vertex's live names back along the links that lead to it, until nothing changes.
    fn propagate(&mut self, logic: &GameLogic) {
        let mut graph: DiGraph<(), &[Effect]> = DiGraph::with_capacity(self.live.len(), 0);
        let nodes: Vec<_> = logic.ids().map(|_| graph.add_node(())).collect();
        for from in logic.ids() {
            logic[from].links().for_each(|(_, link, target)| {
                if let Some(to) = logic.target(from, target).filter(|&to| to != from) {
                    graph.add_edge(nodes[from.0], nodes[to.0], &link.effects);
                }
            });
        }
        let (mut order, mut walk) = (Vec::with_capacity(nodes.len()), DfsPostOrder::empty(&graph));
        for &root in &nodes {
            walk.move_to(root);
            order.extend(std::iter::from_fn(|| walk.next(&graph)));
        }
        let mut has_changed = Vec::from_iter(
            self.live
                .iter()
                .map(|row| row.iter().any(|&word| word != 0)),
        );
        while has_changed.contains(&true) {
            for &to in &order {
                if std::mem::take(&mut has_changed[to.index()]) {
                    for edge in graph.edges_directed(to, Incoming) {
                        let (from, needed) = (
                            edge.source().index(),
                            self.before(edge.weight(), to.index()),
                        );
                        has_changed[from] |= merge(&mut self.live[from], &needed);
                    }
                }
            }
            // Sweeping both ways carries a change down a two-way corridor in one pass, not a step a pass.
            order.reverse();
        }
    }

    /// What is live before a link: all that is live at its target, less what the link itself decides.
    fn before(&self, effects: &[Effect], target: usize) -> Row {
        let mut live = self.live[target].clone();
        for effect in effects {
            if let Effect::KeepOnly(kept) = effect {
                live.iter_mut()
                    .zip(self.names.mask_of(kept))
                    .for_each(|(word, kept)| *word &= kept);
            } else if let Some(bit) = effect.subject().and_then(|name| self.names.property(name)) {
                bit.write(0, &mut live);
            }
        }
        live
    }
}

/// Adds the bits of `more` to `row`, and tells whether any was new.
pub(super) fn merge(row: &mut [u64], more: &[u64]) -> bool {
    row.iter_mut()
        .zip(more)
        .fold(false, |is_new, (word, more)| {
            is_new | (std::mem::replace(word, *word | more) != *word)
        })
}
