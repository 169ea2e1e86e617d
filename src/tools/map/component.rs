//! Splits a graph into connected components, each of which is laid out by itself. A component is a
//! list of patches, in the order of a breadth-first search.

use std::collections::VecDeque;

use super::compass::Patch;
use super::geometry::Vec2;
use super::graph::{Access, Endpoints, Graph, NodeId};

/// The edges of a graph, as lists for each node by its id.
pub(super) struct Adjacency {
    pub(super) successors: Vec<Vec<NodeId>>,
    pub(super) predecessors: Vec<Vec<NodeId>>,
}

impl Adjacency {
    pub(super) fn new(graph: &Graph) -> Self {
        let mut successors = vec![Vec::new(); graph.nodes.len()];
        let mut predecessors = vec![Vec::new(); graph.nodes.len()];
        for edge in graph.edges.keys() {
            successors[edge.from.0].push(edge.to);
            predecessors[edge.to.0].push(edge.from);
        }
        Self {
            successors,
            predecessors,
        }
    }
}

/// A patch as a member of a component.
pub(super) struct Member<'a> {
    pub(super) patch: &'a Patch,
    /// The number of links by which the search came here from the component's first member.
    pub(super) depth: usize,
    /// The index, in the component, of the member from which the search found this one.
    pub(super) parent: usize,
}

/// A node of a component that has been laid out.
pub(super) struct PlacedNode {
    pub(super) node: NodeId,
    /// The top left corner of the node's cell, measured in cells from any origin.
    pub(super) corner: Vec2,
}

/// A node that the search has come to, from the member with the index `parent`.
struct Visit {
    node: NodeId,
    parent: usize,
}

/// Gives the components of a graph. The first starts at the graph's entrance.
pub(super) fn components<'a>(
    graph: &'a Graph,
    patches: &'a [Patch],
    adjacency: &Adjacency,
) -> Vec<Vec<Member<'a>>> {
    let mut patch_of_node = vec![0; graph.nodes.len()];
    for (index, patch) in patches.iter().enumerate() {
        for node in patch.values() {
            patch_of_node[node.0] = index;
        }
    }
    let mut search = ComponentSearch {
        graph,
        patches,
        patch_of_node,
        is_visited: vec![false; patches.len()],
    };
    let all_nodes = (0..graph.nodes.len()).map(NodeId);
    let mut components = Vec::new();
    for root in graph.entrance.into_iter().chain(all_nodes) {
        let members = search.visit_from(root, adjacency);
        if !members.is_empty() {
            components.push(members);
        }
    }
    components
}

struct ComponentSearch<'a> {
    graph: &'a Graph,
    patches: &'a [Patch],
    /// The index of each node's patch, by the node's id.
    patch_of_node: Vec<usize>,
    /// Whether each patch is in a component yet.
    is_visited: Vec<bool>,
}

impl<'a> ComponentSearch<'a> {
    /// Finds the patches joined to `root` that are in no component yet. Links are followed backward
    /// only when none is left to follow forward, so that a story runs down the page. A link that no
    /// player follows is put off in the same way.
    fn visit_from(&mut self, root: NodeId, adjacency: &Adjacency) -> Vec<Member<'a>> {
        let mut members: Vec<Member<'a>> = Vec::new();
        let mut forward_queue = VecDeque::from([Visit {
            node: root,
            parent: 0,
        }]);
        let mut late_queue = VecDeque::new();
        while let Some(visit) = forward_queue.pop_front().or_else(|| late_queue.pop_front()) {
            let patch_index = self.patch_of_node[visit.node.0];
            if self.is_visited[patch_index] {
                continue;
            }
            self.is_visited[patch_index] = true;

            let patch = &self.patches[patch_index];
            let parent = members.len();
            for own in patch.values() {
                for &node in &adjacency.successors[own.0] {
                    let edge = &self.graph.edges[&Endpoints {
                        from: *own,
                        to: node,
                    }];
                    if edge.access == Access::Never {
                        late_queue.push_back(Visit { node, parent });
                    } else {
                        forward_queue.push_back(Visit { node, parent });
                    }
                }
                for &node in &adjacency.predecessors[own.0] {
                    late_queue.push_back(Visit { node, parent });
                }
            }
            let depth = members
                .get(visit.parent)
                .map_or(0, |parent| parent.depth + 1);
            members.push(Member {
                patch,
                depth,
                parent: visit.parent,
            });
        }
        members
    }
}
