//! Finds the properties and numbers that can still be read from each vertex onward.
//!
//! Page names depend on this result, so making it sharper or coarser breaks players' bookmarks.

use petgraph::Incoming;
use petgraph::graph::DiGraph;
use petgraph::visit::{DfsPostOrder, EdgeRef};
use rayon::prelude::*;

use super::row::Bit;
use super::{Row, StateLayout};
use crate::language::{Directory, Effect, VertexId, VertexLogic};

#[derive(Debug)]
pub(super) struct Liveness {
    /// Every name that something reads. One bit does for a number.
    layout: StateLayout,
    live: Vec<Row>,
}

impl Liveness {
    pub(super) fn new(directory: &Directory) -> Self {
        let vertexes: Vec<&VertexLogic> = directory.ids().map(|vertex| directory.logic(vertex)).collect();
        let runs = Vec::from_iter(vertexes.chunk_by(|a, b| a.modifiers == b.modifiers));
        let layout = StateLayout::of_properties(
            runs.par_iter().flat_map_iter(|run| run[0].reads()).collect::<Vec<_>>(),
        );
        let rows = |run: &&[&VertexLogic]| std::iter::repeat_n(layout.row_of(run[0].reads()), run.len());
        let mut live: Vec<Row> = runs.par_iter().flat_map_iter(rows).collect();
        let mut has_news = Vec::from_iter(live.iter().map(|row| row.iter().any(|&word| word != 0)));
        if !has_news.contains(&true) {
            return Self { layout, live };
        }
        let mut graph: DiGraph<(), &[Effect]> = DiGraph::with_capacity(vertexes.len(), 0);
        let nodes: Vec<_> = vertexes.iter().map(|_| graph.add_node(())).collect();
        for from in directory.ids() {
            for (_, link) in vertexes[from.0].links() {
                if let Some(to) = directory.targets(from)[link.target.0].filter(|&to| to != from) {
                    graph.add_edge(nodes[from.0], nodes[to.0], &link.effects);
                }
            }
        }

        let mut order = Vec::with_capacity(nodes.len());
        let mut walk = DfsPostOrder::empty(&graph);
        for &root in &nodes {
            walk.move_to(root);
            order.extend(std::iter::from_fn(|| walk.next(&graph)));
        }
        while has_news.contains(&true) {
            for &to in &order {
                if !std::mem::take(&mut has_news[to.index()]) {
                    continue;
                }
                for edge in graph.edges_directed(to, Incoming) {
                    let needed = before(&layout, edge.weight(), live[to.index()].clone());
                    let from = edge.source().index();
                    for (word, needed) in live[from].iter_mut().zip(needed) {
                        has_news[from] |= needed & !*word != 0;
                        *word |= needed;
                    }
                }
            }
            // Sweeping both ways carries news down a two-way corridor in one pass, not a step a pass.
            order.reverse();
        }
        Self { layout, live }
    }

    /// Prepares to give live sets as rows of `layout`.
    pub(super) fn rows_in<'a>(&'a self, layout: &'a StateLayout) -> impl Fn(VertexId) -> Row + 'a {
        let fields = layout.fields().filter_map(|(name, bits)| Some((bits, self.layout.bit(name)?)));
        let pairs: Vec<(Bit, Bit)> =
            fields.flat_map(|(bits, ours)| bits.map(move |at| (Bit(at), ours))).collect();
        move |vertex| {
            let mut row = layout.empty_row();
            for &(theirs, ours) in &pairs {
                if ours.is_in(&self.live[vertex.0]) {
                    theirs.set_in(&mut row);
                }
            }
            row
        }
    }
}

/// What matters before a link, given what matters after it: not what the link itself decides.
fn before(layout: &StateLayout, effects: &[Effect], mut live: Row) -> Row {
    for effect in effects {
        if let Effect::KeepOnly(kept) = effect {
            live.iter_mut().zip(layout.row_of(kept)).for_each(|(word, kept)| *word &= kept)
        } else if let Some(bit) = effect.subject().and_then(|name| layout.bit(name)) {
            live[bit.word()] &= !bit.mask();
        }
    }
    live
}
