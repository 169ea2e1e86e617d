//! Counts the pages that each property, number and item costs.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::graph::{Graph, Node, StateId};
use crate::digest::Digest;
use crate::explore::{Row, RowSet, without_each};
use crate::language::{Name, VertexId};

pub(crate) struct PageCost<'a> {
    /// Of a property, a number, or an item with all of its numbers.
    pub(crate) name: &'a str,
    /// The pages that differ from another only in it.
    pub(crate) pages: u64,
    /// All pages of the vertexes and messages where some player holds it.
    pub(crate) pages_where_held: u64,
}

/// The properties that cost any page, the dearest first.
pub(crate) fn property_costs<'a>(graph: &'a Graph<'a>) -> Vec<PageCost<'a>> {
    let of_states = graph.nodes.par_iter().map(|node| costs_among(node, &Vec::from_iter(node.states())));
    let of_messages =
        messages(graph).into_par_iter().map(|states| costs_among(graph.node_of(states[0]), &states));
    let mut totals: BTreeMap<&str, PageCost<'a>> = BTreeMap::new();
    for cost in of_states.chain(of_messages).flatten_iter().collect::<Vec<_>>() {
        let total = totals.entry(cost.name).or_insert(PageCost { pages: 0, pages_where_held: 0, ..cost });
        total.pages += cost.pages;
        total.pages_where_held += cost.pages_where_held;
    }
    let mut costs: Vec<PageCost<'a>> = totals.into_values().filter(|cost| cost.pages > 0).collect();
    costs.sort_by_key(|cost| std::cmp::Reverse(cost.pages));
    costs
}

/// `states` are some of `node`'s, in order, and each stands for a page.
fn costs_among<'a>(node: &Node<'a>, states: &[StateId]) -> Vec<PageCost<'a>> {
    let layout = node.play.layout();
    let properties = layout.properties();
    let is_all = states.len() == node.range().len();
    let mut twins: Vec<Option<u64>> = vec![None; properties.len()];
    for &state in states {
        without_each(node.row(state), |property, row| {
            if let Some(twins) = twins.get_mut(property) {
                let has_twin =
                    node.find(row).is_some_and(|twin| is_all || states.binary_search(&twin).is_ok());
                *twins.get_or_insert(0) += u64::from(has_twin);
            }
        });
    }
    let pages_where_held = states.len() as u64;
    let cost =
        |(name, pages): (&'a str, Option<u64>)| Some(PageCost { name, pages: pages?, pages_where_held });
    let mut owned: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    layout
        .numbers()
        .iter()
        .for_each(|(number, digits)| owned.entry(number.name.owner()).or_default().push(digits));
    let of_numbers = owned.into_iter().map(|(name, fields)| {
        let (mut others, mut is_changed) = (RowSet::new(layout), false);
        for &state in states {
            let mut row = Row::from_slice(node.row(state));
            fields.iter().for_each(|digits| digits.write(0, &mut row));
            is_changed |= *row != *node.row(state);
            others.insert(&row).ok();
        }
        (name, is_changed.then_some((states.len() - others.len()) as u64))
    });
    properties.iter().map(Name::as_str).zip(twins).chain(of_numbers).filter_map(cost).collect()
}

/// For each message on the way to each vertex: the states that it leads to.
fn messages(graph: &Graph<'_>) -> Vec<Vec<StateId>> {
    let mut groups: BTreeMap<(VertexId, Digest), Vec<StateId>> = BTreeMap::new();
    for node in &graph.nodes {
        let modifiers = &graph.explored.game.prose(node.vertex).modifiers;
        let texts: Vec<Option<Digest>> =
            modifiers.iter().map(|m| m.link.as_ref()?.message.as_ref().map(Digest::of)).collect();
        if texts.iter().all(Option::is_none) {
            continue;
        }
        for state in node.states() {
            graph.steps(node, state, |step| {
                if let Some(text) = texts[step.modifier.0] {
                    groups.entry((graph.node_of(step.to).vertex, text)).or_default().push(step.to);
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
