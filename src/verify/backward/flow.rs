//! The graph of a game's vertexes and links, whatever their conditions, in the order of the story.

use std::ops::Range;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};

use crate::model::program::{GameLogic, ModifierId, VertexId};

/// An index among the links of a [`FlowGraph`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LinkId(pub(super) usize);

#[derive(Clone, Copy)]
pub(super) struct FlowLink {
    pub(super) from: VertexId,
    pub(super) to: VertexId,
    pub(super) modifier: ModifierId,
}

/// Vertexes that all lead to each other, or one vertex that is on no cycle.
pub(super) struct Component {
    /// The positions of its vertexes in [`FlowGraph::order`].
    pub(super) positions: Range<usize>,
    pub(super) has_cycle: bool,
}

/// It leaves out the vertexes that no chain of links leads to from the start, and their links.
pub(super) struct FlowGraph {
    pub(super) start: VertexId,
    /// No link leads to an earlier component.
    pub(super) components: Vec<Component>,
    /// The vertexes of each component in turn. Within a component, most links lead forward too.
    pub(super) order: Vec<VertexId>,
    links: Vec<FlowLink>,
    nodes: Vec<FlowNode>,
}

/// A vertex that is left out has no links, and comes after all others.
#[derive(Clone)]
struct FlowNode {
    component: usize,
    position: usize,
    outgoing: Range<usize>,
    incoming: Vec<LinkId>,
}

const LEFT_OUT: usize = usize::MAX;

impl FlowGraph {
    pub(super) fn new(logic: &GameLogic, start: VertexId) -> Self {
        let left_out = FlowNode {
            component: LEFT_OUT,
            position: LEFT_OUT,
            outgoing: 0..0,
            incoming: Vec::new(),
        };
        let mut graph = Self {
            start,
            components: Vec::new(),
            order: Vec::new(),
            links: Vec::new(),
            nodes: vec![left_out; logic.ids().len()],
        };
        for members in ordered_components(logic, start) {
            graph.add_component(logic, &members);
        }
        graph
    }

    fn add_component(&mut self, logic: &GameLogic, members: &[VertexId]) {
        let first_position = self.order.len();
        let mut has_cycle = members.len() > 1;
        for &from in members {
            let first_link = self.links.len();
            for (modifier, _, target) in logic[from].links() {
                let Some(to) = logic.target(from, target) else {
                    continue;
                };
                has_cycle |= to == from;
                self.nodes[to.0].incoming.push(LinkId(self.links.len()));
                self.links.push(FlowLink { from, to, modifier });
            }
            let node = &mut self.nodes[from.0];
            node.component = self.components.len();
            node.position = self.order.len();
            node.outgoing = first_link..self.links.len();
            self.order.push(from);
        }
        self.components.push(Component {
            positions: first_position..self.order.len(),
            has_cycle,
        });
    }

    pub(super) fn has(&self, vertex: VertexId) -> bool {
        self.nodes[vertex.0].position != LEFT_OUT
    }

    /// The index of a vertex in [`Self::order`].
    pub(super) fn position(&self, vertex: VertexId) -> usize {
        self.nodes[vertex.0].position
    }

    /// The index of a vertex's component.
    pub(super) fn component(&self, vertex: VertexId) -> usize {
        self.nodes[vertex.0].component
    }

    /// All links, in the order of the vertexes that they leave.
    pub(super) fn link_ids(&self) -> impl ExactSizeIterator<Item = LinkId> + use<> {
        (0..self.links.len()).map(LinkId)
    }

    pub(super) fn outgoing(&self, vertex: VertexId) -> impl Iterator<Item = LinkId> + use<> {
        self.nodes[vertex.0].outgoing.clone().map(LinkId)
    }

    pub(super) fn incoming(&self, vertex: VertexId) -> &[LinkId] {
        &self.nodes[vertex.0].incoming
    }

    /// Whether some chain of links leads from a link's target back to the link.
    pub(super) fn is_on_cycle(&self, link: LinkId) -> bool {
        self.component(self[link].from) == self.component(self[link].to)
    }
}

impl std::ops::Index<LinkId> for FlowGraph {
    type Output = FlowLink;

    fn index(&self, id: LinkId) -> &FlowLink {
        &self.links[id.0]
    }
}

/// The strongly connected components that the start leads to, in topological order. The vertexes of
/// each are in reverse postorder.
fn ordered_components(logic: &GameLogic, start: VertexId) -> Vec<Vec<VertexId>> {
    let mut graph: DiGraph<(), (), usize> = DiGraph::default();
    for _ in logic.ids() {
        graph.add_node(());
    }
    for from in logic.ids() {
        for to in logic.targets(from)[1..].iter().flatten() {
            graph.add_edge(NodeIndex::new(from.0), NodeIndex::new(to.0), ());
        }
    }

    let mut postorder = vec![None; graph.node_count()];
    let walk = DfsPostOrder::new(&graph, NodeIndex::new(start.0));
    for (number, node) in walk.iter(&graph).enumerate() {
        postorder[node.index()] = Some(number);
    }

    let mut components = Vec::new();
    for nodes in kosaraju_scc(&graph) {
        let mut members: Vec<VertexId> = nodes.iter().map(|node| VertexId(node.index())).collect();
        if postorder[members[0].0].is_some() {
            members.sort_by_key(|vertex| std::cmp::Reverse(postorder[vertex.0]));
            components.push(members);
        }
    }
    // A search leaves the first vertex of a component only after all that the component leads to.
    components.sort_by_key(|members| std::cmp::Reverse(postorder[members[0].0]));
    components
}
