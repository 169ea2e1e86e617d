//! Finds what no play shows, and tells each cause from its consequences.
//!
//! A misspelt key shuts a door, which cuts off a wing, whose properties other modifiers wait for.
//! Such facts form a graph, and only those that nothing else explains are reported.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxBuildHasher;

use super::lines::{Line, never_true_lines};
use super::usage::{Mention, Usage};
use super::{Coverage, Event};
use crate::front::syntax::Origin;
use crate::front::{Authorship, Game};
use crate::model::program::{Condition, ModifierId, Name, Placement, VertexId};

/// Of facts that explain each other in a cycle, the least is the one to report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Fact<'a> {
    NeverAdded(Mention, &'a Name),
    NeverTested(Mention, &'a Name),
    NeverTrue(VertexId, ModifierId),
    Hidden(VertexId, ModifierId),
    Unreached(VertexId),
    /// A link that leaves the player unable to win.
    Trap(VertexId, ModifierId),
    DeadEnd(VertexId),
    /// A vertex is unreached, but `copy-from` has a use for it, or it is only one of several instances. This is never reported.
    Template(VertexId),
    /// A modifier never applies, but it was generated, or the same line applies elsewhere. This is never reported.
    Undrawn(VertexId, ModifierId),
    /// A property is added only by links that no player follows. This is never reported.
    Unobtained(&'a Name),
}

pub(super) struct Cause<'a> {
    pub(super) fact: Fact<'a>,
    pub(super) consequences: Vec<Fact<'a>>,
}

#[derive(Default)]
struct Facts<'a> {
    all: IndexSet<Fact<'a>, FxBuildHasher>,
    explains: Vec<(usize, usize)>,
}

impl<'a> Facts<'a> {
    fn add(&mut self, fact: Fact<'a>, causes: impl IntoIterator<Item = Fact<'a>>) {
        let at = self.all.insert_full(fact).0;
        for cause in causes {
            self.explains.push((self.all.insert_full(cause).0, at));
        }
    }

    fn into_causes(self) -> Vec<Cause<'a>> {
        let mut graph: DiGraph<Fact<'a>, (), usize> = DiGraph::default();
        self.all.iter().for_each(|&fact| _ = graph.add_node(fact));
        for (cause, effect) in self.explains {
            graph.add_edge(NodeIndex::new(cause), NodeIndex::new(effect), ());
        }
        // Each fact that has been explained gets the index of its cause.
        let mut blame: Vec<Option<usize>> = vec![None; graph.node_count()];
        let mut causes: Vec<Cause<'a>> = Vec::new();
        for component in kosaraju_scc(&graph).into_iter().rev() {
            let mut facts: Vec<Fact<'a>> = component.iter().map(|&node| graph[node]).collect();
            facts.sort_unstable();
            let cause = match component.iter().find_map(|node| blame[node.index()]) {
                Some(cause) => cause,
                None if matches!(
                    facts[0],
                    Fact::Template(_) | Fact::Undrawn(..) | Fact::Unobtained(_)
                ) =>
                {
                    continue;
                }
                None => {
                    causes.push(Cause {
                        fact: facts.remove(0),
                        consequences: Vec::new(),
                    });
                    causes.len() - 1
                }
            };
            causes[cause].consequences.extend(facts);
            let explained = component.iter().flat_map(|&node| graph.neighbors(node));
            explained
                .for_each(|next: NodeIndex<usize>| _ = blame[next.index()].get_or_insert(cause));
        }
        causes
            .iter_mut()
            .for_each(|cause| cause.consequences.sort_unstable());
        causes
    }
}

pub(super) fn causes<'a>(game: &'a Game, coverage: &Coverage, usage: &Usage<'a>) -> Vec<Cause<'a>> {
    let is_entered =
        |&vertex: &VertexId| !game.is_written(vertex) && coverage.has(vertex, Event::Arrival);
    let templates: BTreeSet<VertexId> = game
        .copied()
        .chain(game.ids().filter(is_entered).map(|it| game.original(it)))
        .collect();
    let unreached = |vertex: VertexId| {
        let fact = if templates.contains(&vertex) || !game.is_written(vertex) {
            Fact::Template
        } else {
            Fact::Unreached
        };
        (!coverage.has(vertex, Event::Arrival)).then(|| fact(vertex))
    };
    let (unused, never_true_lines) = (
        unused_lines(game, coverage),
        never_true_lines(game, coverage),
    );
    let never_true = |vertex: VertexId, modifier: ModifierId| {
        let origins = game.origins(vertex, modifier);
        if origins.authorship != Authorship::Written {
            let first = unused
                .get(&origins.condition)
                .filter(|_| origins.authorship == Authorship::Echo);
            return first.copied().unwrap_or(Fact::Undrawn(vertex, modifier));
        }
        let link = game.prose(vertex)[modifier].link.as_ref();
        let is_generated = link.is_some_and(|link| link.placement == Placement::Generated);
        let first = never_true_lines
            .get(&Line::of(game, vertex, modifier, origins.condition))
            .filter(|_| !is_generated);
        first.map_or(Fact::Undrawn(vertex, modifier), |&(vertex, modifier)| {
            Fact::NeverTrue(vertex, modifier)
        })
    };
    let why_unused = |vertex: VertexId, link: ModifierId| {
        let applies = coverage.has(vertex, Event::Applies(link));
        let reason = if applies {
            Fact::Hidden(vertex, link)
        } else {
            never_true(vertex, link)
        };
        unreached(vertex).unwrap_or(reason)
    };

    let mut facts = Facts::default();
    let mut never_held = BTreeMap::new();
    for (&property, uses) in usage {
        if let (Some(&add), None) = (uses.adds.first(), uses.first_test)
            && !game.program.logic.keeps(property)
        {
            facts.add(Fact::NeverTested(add, property), None);
        }
        if !uses
            .adds
            .iter()
            .any(|add| coverage.is_followed(add.vertex, add.modifier))
        {
            let first = uses
                .first_test
                .or(uses.first_other)
                .filter(|_| uses.adds.is_empty());
            let fact = first.map_or(Fact::Unobtained(property), |first| {
                Fact::NeverAdded(first, property)
            });
            facts.add(
                fact,
                uses.adds
                    .iter()
                    .map(|add| why_unused(add.vertex, add.modifier)),
            );
            never_held.insert(property, fact);
        }
    }

    for vertex in game.ids() {
        let logic = game.logic(vertex);
        for (modifier, _, target) in logic.links() {
            if let Some(target) = game.target(vertex, target).and_then(unreached) {
                facts.add(target, Some(why_unused(vertex, modifier)));
            }
            if coverage.has(vertex, Event::Hidden(modifier)) {
                facts.add(Fact::Hidden(vertex, modifier), None);
            }
        }
        if let Some(fact) = unreached(vertex) {
            facts.add(fact, None);
            // If no instance of a written vertex is reached, they are all one fact.
            if let Some(whole @ Fact::Unreached(_)) =
                unreached(game.original(vertex)).filter(|&whole| whole != fact)
            {
                facts.add(whole, Some(fact));
                facts.add(fact, Some(whole));
            }
            let is_echo =
                |&at: &ModifierId| game.origins(vertex, at).authorship == Authorship::Echo;
            let echoes = logic.modifiers().map(|(at, _)| at).filter(is_echo);
            echoes.for_each(|echo| facts.add(never_true(vertex, echo), Some(fact)));
            continue;
        }
        let never_applies = |at: ModifierId| !coverage.has(vertex, Event::Applies(at));
        for (at, modifier) in logic.modifiers().filter(|&(at, _)| never_applies(at)) {
            let outer = game
                .parent(vertex, at)
                .filter(|&parent| never_applies(parent));
            let outer = outer.map(|outer| never_true(vertex, outer));
            let needs = modifier
                .guard
                .iter()
                .filter(|condition| !matches!(condition, Condition::NotHeld(_)));
            let lacking = needs
                .flat_map(Condition::reads)
                .filter_map(|name| never_held.get(name).copied());
            // What needs an item, or a door's key, is explained by nobody's seeing that.
            let items = modifier
                .guard
                .iter()
                .flat_map(Condition::reads)
                .filter_map(Name::owner);
            let unseen = items
                .filter(|_| !unused.is_empty())
                .flat_map(|item| game.world().needed_for(item.as_str()));
            let lacking = lacking.chain(unseen.filter_map(|origin| unused.get(origin).copied()));
            let is_own_fault = contradiction(&modifier.guard).is_some();
            facts.add(
                never_true(vertex, at),
                outer.into_iter().chain(lacking.filter(|_| !is_own_fault)),
            );
        }
    }
    facts.into_causes()
}

/// Finds the written lines of the world that apply in no room, each with its first echo that players come by.
fn unused_lines<'a>(game: &'a Game, coverage: &Coverage) -> BTreeMap<Origin, Fact<'a>> {
    let mut lines = BTreeMap::new();
    for vertex in game
        .ids()
        .filter(|&vertex| game.world().exists() && coverage.has(vertex, Event::Arrival))
    {
        for (modifier, _) in game.logic(vertex).modifiers() {
            let origins = game.origins(vertex, modifier);
            if origins.authorship == Authorship::Echo {
                let first = lines
                    .entry(origins.condition)
                    .or_insert(Some(Fact::NeverTrue(vertex, modifier)));
                first.take_if(|_| coverage.has(vertex, Event::Applies(modifier)));
            }
        }
    }
    lines
        .into_iter()
        .filter_map(|(line, first)| Some((line, first?)))
        .collect()
}

/// Finds a property that a condition both needs and forbids.
pub(super) fn contradiction(guard: &[Condition]) -> Option<&Name> {
    let (needed, forbidden): (Vec<_>, Vec<_>) = guard
        .iter()
        .filter(|c| c.test().is_none())
        .partition(|c| matches!(c, Condition::Held(_)));
    let needed: BTreeSet<&Name> = needed.into_iter().flat_map(Condition::reads).collect();
    forbidden
        .into_iter()
        .flat_map(Condition::reads)
        .find(|property| needed.contains(property))
}
