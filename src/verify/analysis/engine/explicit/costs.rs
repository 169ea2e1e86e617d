//! Counts the pages that each property, number and item costs.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::graph::{Graph, Node, StateId};
use crate::model::machine::{BitField, Link, Row};
use crate::model::program::{Name, VertexId};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::Explored;
use crate::verify::explore::RowSet;

pub(crate) struct PageCost<'a> {
    /// The name of a property, of a number, or of an item with all of its numbers.
    pub(crate) name: &'a Name,
    /// This many pages differ from another only in this variable.
    pub(crate) pages: u64,
    /// This counts all pages of the vertexes and messages where some player holds the variable.
    pub(crate) pages_where_held: u64,
}

/// Gives the properties that cost any page, the dearest first.
pub(crate) fn property_costs<'a>(explored: &'a Explored) -> Vec<PageCost<'a>> {
    let graph = &Graph::new(explored);
    let of_states = graph
        .nodes
        .par_iter()
        .filter(|node| !node.vertex.is_transient())
        .map(|node| costs_among(node, &Vec::from_iter(node.states())));
    let of_messages = messages(graph)
        .into_par_iter()
        .map(|states| costs_among(graph.node_of(states[0]), &states));
    let mut totals: BTreeMap<&Name, PageCost<'a>> = BTreeMap::new();
    for cost in of_states
        .chain(of_messages)
        .flatten_iter()
        .collect::<Vec<_>>()
    {
        let total = totals.entry(cost.name).or_insert(PageCost {
            pages: 0,
            pages_where_held: 0,
            ..cost
        });
        total.pages += cost.pages;
        total.pages_where_held += cost.pages_where_held;
    }
    let mut costs: Vec<PageCost<'a>> = totals.into_values().filter(|cost| cost.pages > 0).collect();
    costs.sort_by_key(|cost| std::cmp::Reverse(cost.pages));
    costs
}

/// `states` are some of `node`'s, in order, and each stands for a page.
fn costs_among<'a>(node: &Node<'a>, states: &[StateId]) -> Vec<PageCost<'a>> {
    let (layout, rows) = (node.vertex.code.layout(), || {
        states.iter().map(|&state| node.row(state))
    });
    let mut changed = layout.empty_row();
    rows().for_each(|row| {
        changed
            .iter_mut()
            .zip(row)
            .for_each(|(all, word)| *all |= word)
    });
    let mut owners: BTreeMap<&Name, Vec<BitField>> = BTreeMap::new();
    for (variable, field) in layout
        .fields()
        .filter(|(_, field)| field.read(&changed) != 0)
    {
        owners
            .entry(variable.name().written())
            .or_default()
            .push(field);
    }
    let cost = |(name, fields): (&'a Name, Vec<BitField>)| {
        let mut without = RowSet::new(layout);
        for mut row in rows().map(Row::from_slice) {
            fields.iter().for_each(|field| field.write(0, &mut row));
            without.insert(&row).ok();
        }
        PageCost {
            name,
            pages: (states.len() - without.len()) as u64,
            pages_where_held: states.len() as u64,
        }
    };
    owners.into_iter().map(cost).collect()
}

/// Gives, for each message on the way to each vertex, the states that it leads to.
fn messages(graph: &Graph<'_>) -> Vec<Vec<StateId>> {
    let mut groups: BTreeMap<(VertexId, Digest), Vec<StateId>> = BTreeMap::new();
    for node in &graph.nodes {
        let prose = graph.explored.game.prose(node.vertex.id);
        let logic = &graph.explored.game.program.logic;
        let text = |link: Link<'_>| {
            let message = prose.link(link.modifier).message.as_ref();
            let passed = logic
                .target(node.vertex.id, link.target)
                .filter(|&to| logic[to].is_transient);
            (message.is_some() || passed.is_some()).then(|| {
                (
                    link.modifier,
                    (message, passed.map(|to| to.0)).fingerprint(),
                )
            })
        };
        let texts = BTreeMap::from_iter(node.vertex.offered_links().filter_map(text));
        if texts.is_empty() || node.vertex.is_transient() {
            continue;
        }
        for state in node.states() {
            graph.steps(node, state, |step| {
                let Some(&text) = texts.get(&step.modifier) else {
                    return;
                };
                let way = Vec::from_iter(std::iter::successors(Some(step.to), |&at| {
                    graph.passed_on(at)
                }));
                let (end, passed) = way.split_last().expect("a way has a start");
                let tells = |&at: &StateId| {
                    graph
                        .explored
                        .game
                        .prose(graph.node_of(at).vertex.id)
                        .has_words()
                };
                if prose.link(step.modifier).message.is_some() || passed.iter().any(tells) {
                    groups
                        .entry((graph.node_of(*end).vertex.id, text))
                        .or_default()
                        .push(*end);
                }
            });
        }
    }
    let distinct = |mut states: Vec<StateId>| {
        states.sort_unstable();
        states.dedup();
        states
    };
    groups.into_values().map(distinct).collect()
}
