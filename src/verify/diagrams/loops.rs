//! Finds the states from which a player goes round for ever: between pages with no hope of a win,
//! or between transient vertexes with no page at all.

use std::collections::{BTreeMap, BTreeSet};

use oxidd::{BooleanFunction, BooleanFunctionQuant, BooleanOperator};
use rustc_hash::{FxHashMap, FxHashSet};

use super::operations::difference;
use super::store::{Bounded, Diagrams, Set};
use crate::model::program::{Effect, GameLogic, Name, VertexId};

/// Gives a set of states for each vertex.
type SetsByVertex<'a> = &'a dyn Fn(VertexId) -> Set;

/// The links of a game, as an engine follows them backward.
pub(crate) trait LinkRelations {
    /// Those states of `within` at the vertex `from` that have a link to a `wanted` state.
    fn predecessors(&mut self, from: VertexId, within: &Set, wanted: SetsByVertex) -> Bounded<Set>;

    /// A shadow of the variables that `is_wanted` accepts, and that can still be read at a page.
    fn shadow(&mut self, page: VertexId, is_wanted: &dyn Fn(&Name) -> bool) -> Bounded<Shadow>;
}

/// A second copy of some variables. No link changes the copy, so it remembers an earlier state.
pub(crate) struct Shadow {
    /// The states in which each variable equals its copy.
    pub(crate) is_equal: Set,
    /// The bits of the copy, as a quantifier takes them.
    pub(crate) cube: Set,
}

/// For each vertex of a transient cycle, the states from which no luck leads out of that cycle.
pub(crate) fn endless_states(
    links: &mut dyn LinkRelations,
    store: &Diagrams,
    cycle: &[VertexId],
) -> Bounded<BTreeMap<VertexId, Set>> {
    let mut endless: BTreeMap<VertexId, Set> = cycle
        .iter()
        .map(|&vertex| (vertex, store.all.clone()))
        .collect();
    let mut has_shrunk = true;
    while has_shrunk {
        has_shrunk = false;
        for &vertex in cycle {
            let inside = |to| endless.get(&to).unwrap_or(&store.none).clone();
            let staying = links.predecessors(vertex, &endless[&vertex], &inside)?;

            let mut outside = FxHashMap::default();
            for (&member, states) in &endless {
                outside.insert(member, states.not()?);
            }
            let outside = |to| outside.get(&to).unwrap_or(&store.all).clone();
            let leaving = links.predecessors(vertex, &staying, &outside)?;

            let remaining = difference(&staying, &leaving)?;
            has_shrunk |= remaining != endless[&vertex];
            endless.insert(vertex, remaining);
        }
    }
    Ok(endless)
}

/// Narrows `hopeless`, which has a set for each vertex, to the states in which a player is
/// **stranded**. From each state that is removed, every play comes to an end.
///
/// A **click** leads from one page through any transient vertexes to the next page. It is **idle**
/// if it comes back to a state that plays just like the first. A page's state is stranded if a click
/// that is not idle leads to a stranded state, or if it has clicks and all of them are idle.
///
/// The sets of the `losses` must be empty. Work starts at the end of `order`, and is least if links
/// lead mostly forward in that order.
pub(crate) fn keep_stranded(
    links: &mut dyn LinkRelations,
    store: &Diagrams,
    logic: &GameLogic,
    losses: &[VertexId],
    order: &[VertexId],
    hopeless: &mut [Set],
) -> Bounded<()> {
    let mut clicks = Clicks {
        links,
        store,
        logic,
        losses,
    };
    let (transients, pages): (Vec<VertexId>, Vec<VertexId>) = order
        .iter()
        .filter(|vertex| hopeless[vertex.0].satisfiable())
        .partition(|&&vertex| logic[vertex].is_transient);

    let passages: Vec<Passage> = pages.iter().map(|&page| clicks.passage(&[page])).collect();
    // For each vertex at which a click ends, the indexes of the pages at which such clicks begin.
    let mut sources: FxHashMap<VertexId, Vec<usize>> = FxHashMap::default();
    for (index, passage) in passages.iter().enumerate() {
        for &end in &passage.ends {
            sources.entry(end).or_default().push(index);
        }
    }

    let mut worklist: BTreeSet<usize> = (0..pages.len()).collect();
    while let Some(index) = worklist.pop_last() {
        let page = pages[index];
        let stranded = clicks.still_stranded(page, &passages[index], hopeless)?;
        if stranded != hopeless[page.0] {
            hopeless[page.0] = stranded;
            worklist.extend(sources.get(&page).into_iter().flatten());
        }
    }

    // A transient state is stranded if it can pass the player on to a stranded page.
    let passage = clicks.passage(&transients);
    let leading = clicks.through(&passage, &|page| hopeless[page.0].clone())?;
    for vertex in transients {
        hopeless[vertex.0] = hopeless[vertex.0].and(&leading[&vertex])?;
    }
    Ok(())
}

/// The transient vertexes that follow some vertexes, as far as the next pages.
#[derive(Default)]
struct Passage {
    /// Each vertex comes after those that it leads to, except within a cycle.
    transients: Vec<VertexId>,
    has_cycle: bool,
    /// The pages and the losses at which the passage ends.
    ends: BTreeSet<VertexId>,
}

/// A step of a depth-first search.
enum Visit {
    Enter(VertexId),
    Leave(VertexId),
}

struct Clicks<'a> {
    links: &'a mut dyn LinkRelations,
    store: &'a Diagrams,
    logic: &'a GameLogic,
    losses: &'a [VertexId],
}

impl Clicks<'_> {
    fn targets(&self, vertex: VertexId) -> impl Iterator<Item = VertexId> {
        let links = self.logic[vertex].links();
        links.filter_map(move |(_, _, target)| self.logic.target(vertex, target))
    }

    /// The passage that begins at these vertexes. It includes those of them that are transient.
    fn passage(&self, firsts: &[VertexId]) -> Passage {
        let mut stack = Vec::new();
        for &first in firsts {
            if self.logic[first].is_transient {
                stack.push(Visit::Enter(first));
            } else {
                stack.extend(self.targets(first).map(Visit::Enter));
            }
        }

        let mut passage = Passage::default();
        let mut entered = FxHashSet::default();
        let mut left = FxHashSet::default();
        while let Some(visit) = stack.pop() {
            match visit {
                Visit::Leave(vertex) => {
                    left.insert(vertex);
                    passage.transients.push(vertex);
                }
                Visit::Enter(vertex) if self.ends_a_click(vertex) => {
                    passage.ends.insert(vertex);
                }
                Visit::Enter(vertex) if entered.insert(vertex) => {
                    stack.push(Visit::Leave(vertex));
                    stack.extend(self.targets(vertex).map(Visit::Enter));
                }
                Visit::Enter(vertex) => passage.has_cycle |= !left.contains(&vertex),
            }
        }
        passage
    }

    fn ends_a_click(&self, vertex: VertexId) -> bool {
        !self.logic[vertex].is_transient || self.losses.binary_search(&vertex).is_ok()
    }

    /// For each transient vertex of a passage, the states that lead to a `wanted` state at its end.
    fn through(
        &mut self,
        passage: &Passage,
        wanted: SetsByVertex,
    ) -> Bounded<FxHashMap<VertexId, Set>> {
        let store = self.store;
        let mut leading: FxHashMap<VertexId, Set> = passage
            .transients
            .iter()
            .map(|&vertex| (vertex, store.none.clone()))
            .collect();
        loop {
            let mut has_grown = false;
            for &vertex in &passage.transients {
                let onward = |to| leading.get(&to).cloned().unwrap_or_else(|| wanted(to));
                let states = self.links.predecessors(vertex, &store.all, &onward)?;
                has_grown |= states != leading[&vertex];
                leading.insert(vertex, states);
            }
            if !has_grown || !passage.has_cycle {
                return Ok(leading);
            }
        }
    }

    /// Those states of `within` at a page from which a click leads to a `wanted` state.
    fn clicking_to(
        &mut self,
        page: VertexId,
        passage: &Passage,
        within: &Set,
        wanted: SetsByVertex,
    ) -> Bounded<Set> {
        let leading = self.through(passage, wanted)?;
        let onward = |to| leading.get(&to).cloned().unwrap_or_else(|| wanted(to));
        self.links.predecessors(page, within, &onward)
    }

    /// Those of a page's `stranded` states that still count as such, given those of all vertexes.
    fn still_stranded(
        &mut self,
        page: VertexId,
        passage: &Passage,
        stranded: &[Set],
    ) -> Bounded<Set> {
        let store = self.store;
        let own = &stranded[page.0];
        let elsewhere = |to: VertexId| {
            if to == page {
                store.none.clone()
            } else {
                stranded[to.0].clone()
            }
        };
        let leaving = self.clicking_to(page, passage, own, &elsewhere)?;
        let others = difference(own, &leaving)?;
        if !others.satisfiable() || !passage.ends.contains(&page) {
            return Ok(leaving);
        }

        // The other states need a click that comes back. A shadow tells whether that click is idle.
        let shadow = self.shadow_of_changes(page, passage)?;
        let forget_shadow =
            |states: Set| states.apply_exists(BooleanOperator::And, &shadow.is_equal, &shadow.cube);
        let changed = shadow.is_equal.not()?;
        let changed_and_stranded = changed.and(own)?;

        let back_here = |to| or_elsewhere(to == page, &changed_and_stranded, &store.none);
        let circling = forget_shadow(self.clicking_to(page, passage, &others, &back_here)?)?;

        let anywhere_new = |to| or_elsewhere(to == page, &changed, &store.all);
        let changing = forget_shadow(self.clicking_to(page, passage, &others, &anywhere_new)?)?;
        let clicking = self.clicking_to(page, passage, &others, &|_| store.all.clone())?;
        let only_idle = difference(&clicking, &changing)?;

        Ok(leaving.or(&circling)?.or(&only_idle)?)
    }

    /// A shadow of the variables that a click on a page may change.
    fn shadow_of_changes(&mut self, page: VertexId, passage: &Passage) -> Bounded<Shadow> {
        let logic = self.logic;
        let mut changed = FxHashSet::default();
        let mut may_reset_any = false;
        for &vertex in passage.transients.iter().chain([&page]) {
            for effect in logic[vertex].links().flat_map(|(_, link, _)| &link.effects) {
                changed.extend(effect.subject());
                may_reset_any |= matches!(effect, Effect::KeepOnly(_));
            }
        }
        self.links
            .shadow(page, &|name| may_reset_any || changed.contains(name))
    }
}

fn or_elsewhere(is_here: bool, here: &Set, elsewhere: &Set) -> Set {
    if is_here {
        here.clone()
    } else {
        elsewhere.clone()
    }
}
