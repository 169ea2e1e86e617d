//! Counts the pages that each property, number and item costs: those that the game would not have
//! without it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::graph::{Graph, Node, StateId};
use crate::model::machine::{BitField, Row};
use crate::model::program::{ModifierId, Name, VertexId};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::Explored;
use crate::verify::explore::RowSet;

pub(crate) struct PageCost<'a> {
    /// The name of a property, of a number, or of an item with all of its numbers.
    pub(crate) name: &'a Name,
    /// How many pages differ from another page only in this variable.
    pub(crate) pages: u64,
    /// How many pages there are of the vertexes and messages where some player holds the variable.
    pub(crate) pages_where_held: u64,
}

/// Gives the variables that cost any page, the costliest first.
pub(crate) fn property_costs<'a>(explored: &'a Explored) -> Vec<PageCost<'a>> {
    let graph = &Graph::new(explored);
    let of_vertexes = graph
        .nodes
        .par_iter()
        .filter(|node| !node.vertex.is_transient())
        .map(|node| {
            let states: Vec<StateId> = node.states().collect();
            costs_among(node, &states)
        });
    let of_messages = states_after_each_message(graph)
        .into_par_iter()
        .map(|states| costs_among(graph.node_of(states[0]), &states));
    let partial_costs: Vec<PageCost<'a>> = of_vertexes.chain(of_messages).flatten_iter().collect();

    let mut totals: BTreeMap<&Name, PageCost<'a>> = BTreeMap::new();
    for cost in partial_costs {
        let total = totals.entry(cost.name).or_insert(PageCost {
            name: cost.name,
            pages: 0,
            pages_where_held: 0,
        });
        total.pages += cost.pages;
        total.pages_where_held += cost.pages_where_held;
    }
    let mut costs: Vec<PageCost<'a>> = totals.into_values().filter(|cost| cost.pages > 0).collect();
    costs.sort_by_key(|cost| Reverse(cost.pages));
    costs
}

/// The cost of each variable among some of a node's states. The states are in order, and each
/// stands for one page.
fn costs_among<'a>(node: &Node<'a>, states: &[StateId]) -> Vec<PageCost<'a>> {
    let mut costs = Vec::new();
    for (name, fields) in fields_in_use(node, states) {
        let pages_without = count_rows_without(node, states, &fields);
        costs.push(PageCost {
            name,
            pages: (states.len() - pages_without) as u64,
            pages_where_held: states.len() as u64,
        });
    }
    costs
}

/// The fields that are away from their starting value in any of these states, grouped by the name
/// that the author knows.
fn fields_in_use<'a>(node: &Node<'a>, states: &[StateId]) -> BTreeMap<&'a Name, Vec<BitField>> {
    let layout = node.vertex.code.layout();
    let mut union = layout.empty_row();
    for &state in states {
        for (union_word, word) in union.iter_mut().zip(node.row(state)) {
            *union_word |= word;
        }
    }
    let mut by_name: BTreeMap<&Name, Vec<BitField>> = BTreeMap::new();
    for (variable, field) in layout.fields() {
        if field.read(&union) != 0 {
            let name = variable.name().written();
            by_name.entry(name).or_default().push(field);
        }
    }
    by_name
}

/// How many of these states are still distinct once some fields are cleared.
fn count_rows_without(node: &Node<'_>, states: &[StateId], fields: &[BitField]) -> usize {
    let mut rows = RowSet::new(node.vertex.code.layout());
    for &state in states {
        let mut row = Row::from_slice(node.row(state));
        for field in fields {
            field.write(0, &mut row);
        }
        rows.insert(&row);
    }
    rows.len()
}

/// One message on the way to one vertex. It has a page for each state that it leads to.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MessageKey {
    destination: VertexId,
    text: Digest,
}

/// Gives, for each message on the way to each vertex, the states that it leads to, in order.
fn states_after_each_message(graph: &Graph<'_>) -> Vec<Vec<StateId>> {
    let mut groups: BTreeMap<MessageKey, Vec<StateId>> = BTreeMap::new();
    for node in &graph.nodes {
        if !node.vertex.is_transient() {
            add_messages_from(graph, node, &mut groups);
        }
    }
    let mut groups: Vec<Vec<StateId>> = groups.into_values().collect();
    for states in &mut groups {
        states.sort_unstable();
        states.dedup();
    }
    groups
}

/// Follows each link of a node that shows a message, and adds the state that comes after it.
fn add_messages_from(
    graph: &Graph<'_>,
    node: &Node<'_>,
    groups: &mut BTreeMap<MessageKey, Vec<StateId>>,
) {
    let texts = message_texts(graph, node);
    if texts.is_empty() {
        return;
    }
    let game = &graph.explored.game;
    let prose = game.prose(node.vertex.id);
    for state in node.states() {
        graph.steps(node, state, |step| {
            let Some(&text) = texts.get(&step.modifier) else {
                return;
            };
            let mut has_words = prose.link(step.modifier).message.is_some();
            let mut end = step.to;
            while let Some(next) = graph.passed_on(end) {
                has_words = has_words || game.prose(graph.node_of(end).vertex.id).has_words();
                end = next;
            }
            if has_words {
                let destination = graph.node_of(end).vertex.id;
                let key = MessageKey { destination, text };
                groups.entry(key).or_default().push(end);
            }
        });
    }
}

/// Gives a digest that stands for the words of each link that may show a message. Such a link has a
/// message of its own, or leads to a transient vertex, whose text is told on the way.
fn message_texts(graph: &Graph<'_>, node: &Node<'_>) -> BTreeMap<ModifierId, Digest> {
    let game = &graph.explored.game;
    let vertex = node.vertex.id;
    let mut texts = BTreeMap::new();
    for link in node.vertex.offered_links() {
        let message = game.prose(vertex).link(link.modifier).message.as_ref();
        let transient_target = game
            .target(vertex, link.target)
            .filter(|&target| game.logic(target).is_transient);
        if message.is_some() || transient_target.is_some() {
            let text = (message, transient_target.map(|target| target.0)).fingerprint();
            texts.insert(link.modifier, text);
        }
    }
    texts
}
