//! The record of how a search came to each state, from which a route is read back.

use std::hash::Hash;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use super::interpreter::State;
use crate::model::program::ModifierId;

/// The states that a search has found, in the order found. Each has the link by which it was first
/// reached.
///
/// Two states with equal keys count as one, and the first stands for both. A search that must tell
/// all states apart uses the state as its own key. Taking the nodes in order is a breadth-first
/// search.
pub(crate) struct SearchTree<Key = State> {
    nodes: IndexMap<Key, Node, FxBuildHasher>,
}

/// A node's position in the order of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(pub(crate) usize);

impl NodeId {
    pub(crate) const ROOT: Self = Self(0);

    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

struct Node {
    state: State,
    /// The link by which the state was first reached. The root has no parent.
    parent: Option<Edge>,
}

/// A link that was followed from a node.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) from: NodeId,
    pub(crate) link: ModifierId,
}

impl<Key: Hash + Eq> SearchTree<Key> {
    pub(crate) fn new(key: Key, root: State) -> Self {
        let node = Node {
            state: root,
            parent: None,
        };
        Self {
            nodes: IndexMap::from_iter([(key, node)]),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Adds a state unless its key is known. Either way, gives the node with that key.
    pub(crate) fn insert(&mut self, key: Key, state: State, edge: Edge) -> NodeId {
        let entry = self.nodes.entry(key);
        let node = NodeId(entry.index());
        if let Entry::Vacant(vacant) = entry {
            vacant.insert(Node {
                state,
                parent: Some(edge),
            });
        }
        node
    }

    /// Gives `None` past the last node, which is where a breadth-first search ends.
    pub(crate) fn get(&self, node: NodeId) -> Option<&State> {
        self.nodes.get_index(node.0).map(|(_, node)| &node.state)
    }

    pub(crate) fn key(&self, node: NodeId) -> &Key {
        self.nodes.get_index(node.0).expect("no node is removed").0
    }

    /// The link by which a node was first reached. The root has none.
    pub(crate) fn parent(&self, node: NodeId) -> Option<Edge> {
        self.nodes[node.0].parent
    }

    /// The links that lead from the root to a node.
    pub(crate) fn route_to(&self, mut node: NodeId) -> Vec<ModifierId> {
        let mut links = Vec::new();
        while let Some(edge) = self.parent(node) {
            links.push(edge.link);
            node = edge.from;
        }
        links.reverse();
        links
    }
}

impl<Key> std::ops::Index<NodeId> for SearchTree<Key> {
    type Output = State;

    fn index(&self, node: NodeId) -> &State {
        &self.nodes[node.0].state
    }
}
