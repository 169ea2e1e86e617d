//! Gives a bit to each choice that may or may not be waiting.
//!
//! Lowering makes a page of each list of choices that can be waiting, and names the page after that
//! list. That suits a weave. But threads, loops and many conditions give too many lists. Such choices
//! are **gathered**: each sets a bit where it stood, and all are offered just before the player's
//! turn, under their bits.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Flat;
use super::liveness::Live;
use super::waiting::{Wait, rank_nodes};
use crate::front::ink::graph::{
    Assignment, Code, NodeId, Offer, Operation, Role, Term, VariableId, Variables,
};
use crate::model::program::Builtin;

/// Lowering may meet this many branches and joins with a list of choices, before all are gathered.
/// The names of pages rest on the lists, so this must never be lowered.
const MAX_LISTED_PLACES: usize = 200_000;
/// Fewer sets of choices than this cannot give a page many lists.
const MANY_SETS: usize = 6;

/// A choice that has been gathered.
struct Gathered {
    offer: Offer,
    bit: VariableId,
    /// All the variables that matter only while the choice is waiting.
    held: Vec<VariableId>,
    /// These give the temporaries the values that they had when the choice was offered.
    restores: Vec<Assignment>,
}

pub(super) fn gather(flat: &mut Flat, variables: &mut Variables, waits: &[Wait]) {
    let captured = captured_locals(&flat.code, variables, waits);
    let mut chosen = waits_to_gather(flat, waits, &captured);
    let code = &mut flat.code;
    if !chosen.is_empty() {
        let ranks = rank_nodes(code, std::iter::empty());
        chosen.sort_by_key(|&index| ranks[waits[index].offer.0]);
    }

    // For each node that shows, counts or drops choices, those that can be waiting there.
    let mut lists = BTreeMap::<NodeId, Vec<usize>>::new();
    let mut gathered = Vec::new();
    for (position, &index) in chosen.iter().enumerate() {
        let wait = &waits[index];
        gathered.push(replace_by_bit(code, variables, wait, &captured[index]));
        for &stop in wait.stops.iter().chain(&wait.ends) {
            lists.entry(stop).or_default().push(position);
        }
    }
    let clearing = |positions: &BTreeSet<usize>| -> Vec<Assignment> {
        let held: BTreeSet<&VariableId> = positions
            .iter()
            .flat_map(|&it| &gathered[it].held)
            .collect();
        held.into_iter()
            .map(|&it| Assignment::new(it, Term::Unset))
            .collect()
    };

    let mut offers = Vec::new();
    for (choice, &index) in gathered.iter().zip(&chosen) {
        let companions = waits[index].stops.iter().flat_map(|stop| &lists[stop]);
        let mut sets = clearing(&companions.copied().collect());
        sets.extend(choice.restores.iter().cloned());
        let mut offer = choice.offer.clone();
        offer.body = code.add_like(offer.body, Operation::Set(sets), offer.body);
        code[offer.body].is_join = true;
        offers.push(offer);
    }
    for id in code.ids() {
        let list = lists.get(&id).map_or(&[][..], Vec::as_slice);
        match code[id].operation {
            Operation::CountChoices(count) => {
                let mut bits: Vec<Term> = list
                    .iter()
                    .map(|&it| Term::Read(gathered[it].bit))
                    .collect();
                bits.push(Term::integer(0));
                let sum = Term::joined(Builtin::Add, bits).expect("there is a term");
                code[id].operation = Operation::Set(vec![Assignment::new(count, sum)]);
            }
            Operation::End if !list.is_empty() => {
                code.insert_before(
                    id,
                    Operation::Set(clearing(&list.iter().copied().collect())),
                );
            }
            _ => offer_before(code, id, list.iter().map(|&it| &offers[it])),
        }
    }
}

fn offer_before<'a>(code: &mut Code, mut stop: NodeId, offers: impl Iterator<Item = &'a Offer>) {
    for offer in offers {
        let operation = code.add_offer(Offer {
            home: code[stop].flow,
            ..offer.clone()
        });
        stop = code.insert_before(stop, operation);
    }
}

/// For each wait, the temporaries that its choice needs and that may change meanwhile.
fn captured_locals(code: &Code, variables: &Variables, waits: &[Wait]) -> Vec<Vec<VariableId>> {
    let written = waits.iter().flat_map(|wait| &wait.written);
    let locals: FxHashSet<VariableId> = written
        .filter(|&&it| variables[it].role == Role::Local)
        .copied()
        .collect();
    let mut live = Live::default();
    if !locals.is_empty() {
        let bodies = code.offers.iter().map(|offer| offer.body);
        live = Live::find(
            code,
            &code.predecessors(),
            |it| locals.contains(&it),
            bodies,
        );
    }
    let captured = |wait: &Wait| {
        let needed = live.at(offer_of(code, wait).body).iter();
        needed
            .filter(|it| wait.written.contains(it))
            .copied()
            .collect()
    };
    waits.iter().map(captured).collect()
}

fn offer_of<'a>(code: &'a Code, wait: &Wait) -> &'a Offer {
    code.offer_at(wait.offer).expect("only an offer waits")
}

/// Choices that can wait together are gathered together, or they would come out of order.
fn waits_to_gather(flat: &Flat, waits: &[Wait], captured: &[Vec<VariableId>]) -> Vec<usize> {
    let code = &flat.code;
    let mut groups = UnionFind::<usize>::new(waits.len());
    let mut first_at = BTreeMap::new();
    for (index, wait) in waits.iter().enumerate() {
        for &stop in &wait.stops {
            groups.union(index, *first_at.entry(stop).or_insert(index));
        }
    }
    let mut wanted = BTreeSet::new();
    let mut set_keys = BTreeMap::<usize, BTreeSet<&str>>::new();
    for (index, wait) in waits.iter().enumerate() {
        let offer = offer_of(code, wait);
        let is_count = |stop: &NodeId| matches!(code[*stop].operation, Operation::CountChoices(_));
        let is_counted = wait.stops.iter().any(is_count);
        if offer.is_stray || wait.is_repeated || is_counted || !captured[index].is_empty() {
            wanted.insert(groups.find(index));
        }
        set_keys
            .entry(groups.find(index))
            .or_default()
            .insert(&offer.set_key);
    }
    set_keys.retain(|group, keys| keys.len() >= MANY_SETS && !wanted.contains(group));
    if !set_keys.is_empty() {
        let is_listed = |&index: &usize| !wanted.contains(&groups.find(index));
        let listed = (0..waits.len())
            .filter(is_listed)
            .map(|index| waits[index].offer);
        if has_too_many_lists(flat, &listed.collect()) {
            wanted.extend(set_keys.keys());
        }
    }
    (0..waits.len())
        .filter(|&index| wanted.contains(&groups.find(index)))
        .collect()
}

/// Walks the story as lowering would if only the `listed` offers were not gathered.
fn has_too_many_lists(flat: &Flat, listed: &FxHashSet<NodeId>) -> bool {
    const NO_CHOICE: u64 = 0;
    let code = &flat.code;
    let starts = code
        .offers
        .iter()
        .map(|offer| offer.body)
        .chain(flat.entries.iter().copied());
    let mut waiting: Vec<(NodeId, u64)> = starts.map(|start| (start, NO_CHOICE)).collect();
    let mut places = FxHashSet::default();
    let mut listed_places = 0;
    while let Some((id, mut list)) = waiting.pop() {
        let next = code.within_turn(id);
        if code[id].is_join || next.len() != 1 {
            if !places.insert((id, list)) {
                continue;
            }
            listed_places += usize::from(list != NO_CHOICE);
        }
        if listed_places > MAX_LISTED_PLACES {
            return true;
        }
        if listed.contains(&id) {
            list = FxBuildHasher.hash_one((list, id, 1)) | 1;
        }
        waiting.extend(next.into_iter().map(|next| (next, list)));
    }
    false
}

/// Makes an offer's node set a bit instead, and copy all that the choice needs and that may change.
fn replace_by_bit(
    code: &mut Code,
    variables: &mut Variables,
    wait: &Wait,
    locals: &[VariableId],
) -> Gathered {
    let mut offer = offer_of(code, wait).clone();
    let key = offer.key.clone();
    let bit = variables.made_up("waiting", &key, Role::Scratch, code[wait.offer].origin);
    let guard = std::mem::replace(&mut offer.guard, Term::Read(bit));
    let mut sets = vec![Assignment::new(bit, guard.truth())];
    let mut held = vec![bit];
    let mut keep = |variable: VariableId| {
        let copy = variables.copy_of(variable, &format!("waiting;{key}"), Role::Scratch);
        sets.push(Assignment::copy(copy, variable));
        copy
    };
    for term in offer.shown_terms_mut() {
        if let Term::Read(variable) = term {
            if wait.written.contains(variable) {
                *variable = keep(*variable);
            }
            held.push(*variable);
        }
    }
    let mut restores = Vec::new();
    for &local in locals {
        let copy = keep(local);
        held.push(copy);
        restores.push(Assignment::copy(local, copy));
    }
    code[wait.offer].operation = Operation::Set(sets);
    Gathered {
        offer,
        bit,
        held,
        restores,
    }
}
