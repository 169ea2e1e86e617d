//! Finds the variables that can still be read from each vertex onward. Pruning forgets all others.
//!
//! Page names depend on this result, so making it sharper or coarser breaks players' bookmarks.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use petgraph::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, EdgeRef};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::model::machine::{BitField, Row, StateLayout, set_bits};
use crate::model::program::{
    Effect, GameLogic, GroupLogic, ModifierLogic, Name, Variable, VertexId, VertexLogic,
};
use crate::support::digest::Digest;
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
    pub(crate) pruning: Pruning,
    /// These are worked out when first needed, since a build without pruning never needs them.
    sets: OnceLock<LiveSets>,
}

#[derive(Debug)]
struct LiveSets {
    /// Gives one bit to each name that is both written and read, even to that of a number.
    names: StateLayout,
    /// The live names of each vertex.
    live: Vec<Row>,
}

/// The vertexes, with an edge for each link that holds the link's effects.
type LinkGraph<'a> = DiGraph<(), &'a [Effect]>;

impl Liveness {
    pub(crate) fn new(logic: Arc<GameLogic>, pruning: Pruning) -> Self {
        Self {
            logic,
            pruning,
            sets: OnceLock::new(),
        }
    }

    /// Gives a function from a vertex to the bits of `layout` that can still be read from there on.
    pub(crate) fn live_in<'a>(&'a self, layout: &'a StateLayout) -> impl Fn(VertexId) -> Row + 'a {
        let sets = self.sets.get_or_init(|| LiveSets::new(&self.logic));
        let mut fields_by_bit = vec![SmallVec::<[BitField; 1]>::new(); sets.names.bit_count()];
        for (variable, field) in layout.fields() {
            if let Some(bit) = sets.names.property(variable.name()) {
                fields_by_bit[bit.start()].push(field);
            }
        }
        move |vertex| {
            let mut row = layout.empty_row();
            for field in set_bits(&sets.live[vertex.0]).flat_map(|bit| &fields_by_bit[bit]) {
                field.write(u64::MAX, &mut row);
            }
            row
        }
    }

    /// Gives a function from a vertex to the bits of `layout` that a state keeps on arriving there.
    pub(crate) fn kept_in<'a>(&'a self, layout: &'a StateLayout) -> impl Fn(VertexId) -> Row + 'a {
        let live = match self.pruning {
            Pruning::On => Some(self.live_in(layout)),
            Pruning::Off => None,
        };
        move |vertex| match &live {
            Some(live) => live(vertex),
            None => smallvec![u64::MAX; layout.width()],
        }
    }
}

fn names_read_by(group: &GroupLogic) -> impl Iterator<Item = &Name> {
    group.iter().flat_map(ModifierLogic::reads)
}

impl LiveSets {
    fn new(logic: &GameLogic) -> Self {
        let groups: Vec<&GroupLogic> = VertexLogic::distinct_groups(logic.vertexes()).collect();
        let written: BTreeSet<&Name> = groups
            .iter()
            .flat_map(|group| group.iter())
            .flat_map(ModifierLogic::effects)
            .filter_map(Effect::subject)
            .collect();
        // The variables that the settings say to keep count as read everywhere.
        let kept: Vec<&Name> = written
            .iter()
            .copied()
            .filter(|name| logic.keeps(name))
            .collect();
        let tracked: BTreeSet<&Name> = groups
            .iter()
            .flat_map(|group| names_read_by(group))
            .filter(|name| written.contains(name))
            .chain(kept.iter().copied())
            .collect();
        let names: StateLayout = tracked
            .into_iter()
            .cloned()
            .map(Variable::Property)
            .collect();

        let always_live = names.mask_of(kept);
        let read_by_group: FxHashMap<Digest, Row> = groups
            .iter()
            .map(|group| (group.digest(), names.mask_of(names_read_by(group))))
            .collect();
        let mut live = Vec::with_capacity(logic.ids().len());
        for vertex in logic.vertexes() {
            let mut row = always_live.clone();
            for group in &vertex.groups {
                merge(&mut row, &read_by_group[&group.modifiers.digest()]);
            }
            live.push(row);
        }

        let mut sets = Self { names, live };
        if sets.names.bit_count() > 0 {
            sets.propagate(&link_graph(logic));
        }
        sets
    }

    /// Carries each vertex's live names back along the links that lead to it, until none changes.
    fn propagate(&mut self, graph: &LinkGraph<'_>) {
        let mut order = post_order(graph);
        let mut has_changed: Vec<bool> = self
            .live
            .iter()
            .map(|row| row.iter().any(|&word| word != 0))
            .collect();
        while has_changed.contains(&true) {
            for &to in &order {
                if !has_changed[to.index()] {
                    continue;
                }
                has_changed[to.index()] = false;
                for edge in graph.edges_directed(to, Incoming) {
                    let from = edge.source().index();
                    let needed = self.live_before(edge.weight(), to.index());
                    has_changed[from] |= merge(&mut self.live[from], &needed);
                }
            }
            // Sweeping both ways carries a change down a two-way corridor in one pass.
            order.reverse();
        }
    }

    /// What is live before a link: all that is live at its target, less what the link decides.
    fn live_before(&self, effects: &[Effect], target: usize) -> Row {
        let mut live = self.live[target].clone();
        for effect in effects {
            if let Effect::KeepOnly(kept) = effect {
                intersect(&mut live, &self.names.mask_of(kept));
            } else if let Some(name) = effect.subject()
                && let Some(bit) = self.names.property(name)
            {
                bit.write(0, &mut live);
            }
        }
        live
    }
}

/// A node's index is its vertex's id. A link that stays in its vertex carries nothing back.
fn link_graph(logic: &GameLogic) -> LinkGraph<'_> {
    let mut graph = LinkGraph::with_capacity(logic.ids().len(), 0);
    for _ in logic.ids() {
        graph.add_node(());
    }
    for from in logic.ids() {
        for (_, link, target) in logic[from].links() {
            if let Some(to) = logic.target(from, target)
                && to != from
            {
                graph.add_edge(NodeIndex::new(from.0), NodeIndex::new(to.0), &link.effects);
            }
        }
    }
    graph
}

fn post_order(graph: &LinkGraph<'_>) -> Vec<NodeIndex> {
    let mut order = Vec::with_capacity(graph.node_count());
    let mut walk = DfsPostOrder::empty(graph);
    for root in graph.node_indices() {
        walk.move_to(root);
        while let Some(node) = walk.next(graph) {
            order.push(node);
        }
    }
    order
}

/// Adds the bits of `more` to `row`, and tells whether any was new.
pub(super) fn merge(row: &mut [u64], more: &[u64]) -> bool {
    let mut has_grown = false;
    for (word, more) in row.iter_mut().zip(more) {
        has_grown |= more & !*word != 0;
        *word |= more;
    }
    has_grown
}

/// Clears the bits of `row` that `mask` lacks.
pub(super) fn intersect(row: &mut [u64], mask: &[u64]) {
    for (word, mask) in row.iter_mut().zip(mask) {
        *word &= mask;
    }
}
