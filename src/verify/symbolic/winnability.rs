//! Works out from which states the game can still be won, and which links lose that chance.

use std::collections::BTreeSet;

use oxidd::BooleanFunction;
use rustc_hash::FxHashMap;

use super::encoding::{REGION, Time};
use super::links::ReachedLinks;
use super::model::{Model, ResolvedLink};
use super::reachability::Reachability;
use super::relation::Relation;
use super::schedule::Schedule;
use crate::model::machine::Move;
use crate::model::program::{ModifierId, VertexId};
use crate::verify::diagrams::{Bounded, Set, difference, intersects, keep_stranded, union};

pub(crate) struct Winnability {
    /// The reached states from which some play wins.
    pub(crate) winnable: Set,
    /// The reached states from which the player can go on for ever, but can never win.
    pub(crate) stranded: Set,
    /// The links that lead from a winnable state to a stranded state.
    pub(crate) traps: BTreeSet<Move>,
}

impl Winnability {
    /// `search` must be complete.
    pub(crate) fn new(
        search: &Reachability,
        wins: &[VertexId],
        losses: &[VertexId],
    ) -> Bounded<Self> {
        let winnable = winnable_states(search, wins)?;
        let mut hopeless = difference(search.found(), &winnable)?;
        hopeless = difference(&hopeless, &at_any_of(&search.model, losses)?)?;
        let stranded = stranded_states(search, hopeless)?;
        let mut winnability = Self {
            winnable,
            stranded: allow_for_transients(search, losses, stranded)?,
            traps: BTreeSet::new(),
        };
        for suspect in suspected_traps(search, &winnability.winnable, &winnability.stranded)? {
            let states = winnability.trap_states(&search.model, suspect.vertex, suspect.link)?;
            if states.satisfiable() {
                winnability.traps.insert(suspect);
            }
        }
        Ok(winnability)
    }

    /// The winnable states of a vertex in which one of its links strands the player.
    pub(crate) fn trap_states(
        &self,
        model: &Model,
        vertex: VertexId,
        link: ModifierId,
    ) -> Bounded<Set> {
        let link = model.link(vertex, link);
        let Some(to) = link.target else {
            return Ok(model.nothing());
        };
        let relation = model.link_relation(ResolvedLink {
            from: vertex,
            to,
            link,
        })?;
        let leads_to_stranded = relation.preimage(&model.at(&self.stranded, to))?;
        Ok(leads_to_stranded.and(&model.at(&self.winnable, vertex))?)
    }
}

/// The states in which the player is in one of `regions`.
fn in_regions(model: &Model, regions: impl Iterator<Item = usize>) -> Bounded<Set> {
    let mut states = model.nothing();
    for region in regions {
        states = states.or(&model.encoding.has_code(REGION, region as u64)?)?;
    }
    Ok(states)
}

/// The states in which the player is at one of `endings`, each of which is a region by itself.
fn at_any_of(model: &Model, endings: &[VertexId]) -> Bounded<Set> {
    let regions = endings.iter().map(|&ending| model.regions.of(ending));
    in_regions(model, regions)
}

/// Searches backward from the wins, within the reached states.
fn winnable_states(search: &Reachability, wins: &[VertexId]) -> Bounded<Set> {
    let model = &search.model;
    let transitions = &search.transitions;
    let reached = search.found();
    let mut winnable = transitions
        .walks
        .preimage(&at_any_of(model, wins)?)?
        .and(reached)?;
    let mut schedule = Schedule::new(transitions);
    while let Some(turn) = schedule.next_turn() {
        model.encoding.store.checkpoint()?;
        let grown = transitions.backward(model, turn, &winnable, reached)?;
        if grown == winnable {
            schedule.note_settled();
        } else {
            schedule.note_growth();
            winnable = grown;
        }
    }
    Ok(winnable)
}

/// The links that may be traps. This looks at whole transitions, and leaves out the fields that a
/// transition's pairs do not depend on. So a link can be blamed for another in its transition.
fn suspected_traps(
    search: &Reachability,
    winnable: &Set,
    stranded: &Set,
) -> Bounded<BTreeSet<Move>> {
    let model = &search.model;
    let mut traps = BTreeSet::new();
    if !stranded.satisfiable() {
        return Ok(traps);
    }
    for transition in &search.transitions.all {
        model.encoding.store.checkpoint()?;
        let relation = &transition.relation;
        let stranding_pairs = relation.pairs_between(&model.encoding, winnable, stranded)?;
        if !stranding_pairs.satisfiable() {
            continue;
        }
        // The rooms of one region share most of their links, so the same pairs come up often.
        let mut is_trap_by_pairs = FxHashMap::default();
        for link in &transition.links {
            let from = model.regions.of(link.from);
            let to = model.regions.of(link.to);
            let pairs = model.between_regions(from, to, link.pairs.clone())?;
            let is_trap = *is_trap_by_pairs
                .entry(pairs)
                .or_insert_with_key(|pairs| intersects(pairs, &stranding_pairs));
            if is_trap {
                traps.insert(Move {
                    vertex: link.from,
                    link: link.modifier,
                });
            }
        }
    }
    Ok(traps)
}

/// Takes the states that can neither be won nor are losses, and removes those from which every play
/// comes to an end. A state that remains can go round in a cycle, or can get to a state that has
/// only links which change nothing.
fn stranded_states(search: &Reachability, mut hopeless: Set) -> Bounded<Set> {
    let model = &search.model;
    let members = &model.regions.members;
    let is_single_vertex = |region: &usize| members[*region].len() == 1;

    // In a region of several vertexes, a player can always walk to and fro.
    let larger_regions = (0..members.len()).filter(|region| !is_single_vertex(region));
    let mut never_ending = hopeless.and(&in_regions(model, larger_regions)?)?;
    if never_ending == hopeless {
        return Ok(hopeless);
    }

    // A player can also go on for ever in a state that has links, if none of them changes anything.
    let changes = Changes::new(search)?;
    let undecided = difference(&hopeless, &never_ending)?;
    let unchanging = changes.without_predecessors(undecided, &model.everything())?;
    for region in (0..members.len()).filter(is_single_vertex) {
        for resolved in model.links_from(members[region][0]) {
            let link = resolved.link;
            let can_follow = link.offered.and(&link.effects.succeeds)?;
            let can_follow = model.encoding.with_region(Time::Now, region, can_follow)?;
            never_ending = never_ending.or(&unchanging.and(&can_follow)?)?;
        }
    }

    // Any other state stays only while some change leads from it to a state that stays.
    loop {
        let undecided = difference(&hopeless, &never_ending)?;
        let ending = changes.without_predecessors(undecided, &hopeless)?;
        if !ending.satisfiable() {
            return Ok(hopeless);
        }
        hopeless = difference(&hopeless, &ending)?;
    }
}

/// [`stranded_states`] takes every step from one vertex to another for a change. This removes the
/// states that go on for ever only by coming back through transient vertexes with nothing changed.
fn allow_for_transients(search: &Reachability, losses: &[VertexId], stranded: Set) -> Bounded<Set> {
    let model = &search.model;
    let logic = &model.logic;
    if !stranded.satisfiable() || !logic.vertexes().any(|vertex| vertex.is_transient) {
        return Ok(stranded);
    }
    let store = &model.encoding.store;
    let order: Vec<VertexId> = logic.ids().collect();
    let mut sets: Vec<Set> = logic.ids().map(|id| model.at(&stranded, id)).collect();
    let mut links = ReachedLinks(search);
    keep_stranded(&mut links, store, logic, losses, &order, &mut sets)?;

    // The vertexes of a region lead to each other freely, so they have the same stranded states.
    let mut parts = Vec::new();
    for (region, members) in model.regions.members.iter().enumerate() {
        let states = sets[members[0].0].clone();
        parts.push(model.encoding.with_region(Time::Now, region, states)?);
    }
    union(store, parts)
}

/// The steps of a game that change something which matters to later play.
struct Changes<'a> {
    search: &'a Reachability,
    /// For each transition, the pairs whose two states do not play alike.
    pairs: Vec<Set>,
}

impl<'a> Changes<'a> {
    fn new(search: &'a Reachability) -> Bounded<Self> {
        let transitions = search.transitions.all.iter();
        let pairs = transitions
            .map(|transition| changing_pairs(&search.model, &transition.relation))
            .collect::<Bounded<_>>()?;
        Ok(Self { search, pairs })
    }

    /// Removes from `states` every state from which a change leads to one of `targets`.
    fn without_predecessors(&self, mut states: Set, targets: &Set) -> Bounded<Set> {
        for (transition, pairs) in self.search.transitions.all.iter().zip(&self.pairs) {
            self.search.model.encoding.store.checkpoint()?;
            if intersects(&states, pairs) {
                let predecessors = transition.relation.preimage_by(pairs, targets)?;
                states = difference(&states, &predecessors)?;
            }
        }
        Ok(states)
    }
}

/// The pairs of a relation that change the region, or a field that can still be read there.
fn changing_pairs(model: &Model, relation: &Relation) -> Bounded<Set> {
    let encoding = &model.encoding;
    let mut idle_pairs = encoding.stays(REGION)?;
    for &field in relation.writes.iter().filter(|&&field| field != REGION) {
        let bits = encoding.in_row(field);
        let regions_where_dead =
            (0..model.regions.count()).filter(|&region| bits.read(&model.live[region]) == 0);
        let unchanged = encoding.stays(field)?;
        let unchanged_or_dead = unchanged.or(&in_regions(model, regions_where_dead)?)?;
        idle_pairs = idle_pairs.and(&unchanged_or_dead)?;
    }
    difference(&relation.pairs, &idle_pairs)
}
