//! What a check must find in a random game, by the plainest means: no pruning, and fixed points by
//! repetition.

use std::collections::{BTreeMap, BTreeSet};

use super::model::Model;
use super::modifier::{Modifier, PROPERTIES, State};

/// In the order that decides which fact of a circle is reported. Numbers are rooms and modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fact {
    NeverAdded(&'static str),
    NeverTested(&'static str),
    NeverTrue(usize, usize),
    Hidden(usize, usize),
    Unreached(usize),
    Trap(usize, usize),
    DeadEnd(usize),
    Missing(usize, usize),
    Unobtained(&'static str),
}

pub(crate) struct Naive<'a> {
    model: &'a Model,
    endings: Vec<usize>,
    /// The fewest links to each state.
    pub(crate) distances: BTreeMap<State, usize>,
    winnable: BTreeSet<State>,
    doomed: BTreeSet<State>,
}

/// Adds whichever of `all` belongs, given those so far, until nothing more does.
fn least_set<T: Ord + Clone>(all: &[T], belongs: impl Fn(&T, &BTreeSet<T>) -> bool) -> BTreeSet<T> {
    let mut set = BTreeSet::new();
    while let more @ [_, ..] = &all
        .iter()
        .filter(|x| !set.contains(*x) && belongs(x, &set))
        .collect::<Vec<_>>()[..]
    {
        set.extend(more.iter().map(|&x| x.clone()));
    }
    set
}

impl<'a> Naive<'a> {
    pub(crate) fn new(model: &'a Model, win: &[usize], lose: &[usize]) -> Self {
        let mut naive = Self {
            model,
            endings: [win, lose].concat(),
            distances: model.distances(),
            winnable: BTreeSet::new(),
            doomed: BTreeSet::new(),
        };
        let (states, live) = (
            Vec::from_iter(naive.distances.keys().cloned()),
            naive.live(),
        );
        naive.winnable = least_set(&states, |state, set| {
            win.contains(&state.room)
                || model
                    .links(state)
                    .iter()
                    .any(|(_, next)| set.contains(next))
        });
        naive.doomed = least_set(&states, |state, set| {
            let mut links = model.links(state);
            let is_dead_end = links.is_empty();
            links.retain(|(_, next)| {
                let changes = |name| {
                    next.held.contains(name) != state.held.contains(name)
                        || next.values.get(name) != state.values.get(name)
                };
                next.room != state.room
                    || naive
                        .names()
                        .any(|name| changes(name) && live.contains(&(state.room, name)))
            });
            lose.contains(&state.room)
                || is_dead_end
                || (!links.is_empty() && links.iter().all(|(_, next)| set.contains(next)))
        });
        naive
    }

    fn modifiers(&self) -> impl Iterator<Item = (usize, usize, &'a Modifier)> + use<'a> {
        let rooms = self.model.rooms.iter().enumerate();
        rooms.flat_map(|(room, own)| {
            own.modifiers
                .iter()
                .enumerate()
                .map(move |(at, m)| (room, at, m))
        })
    }

    fn all_links(&self) -> impl Iterator<Item = (usize, usize, &'a Modifier)> + use<'a> {
        self.modifiers()
            .filter(|(.., modifier)| !modifier.label.is_empty())
    }

    /// The properties and the numbers.
    fn names(&self) -> impl Iterator<Item = &'static str> + use<'a> {
        PROPERTIES
            .into_iter()
            .chain(self.model.numbers.iter().map(|number| number.name))
    }

    fn live(&self) -> BTreeSet<(usize, &'static str)> {
        let all: Vec<_> = (0..self.model.rooms.len())
            .flat_map(|room| self.names().map(move |name| (room, name)))
            .collect();
        least_set(&all, |&(room, name), live| {
            self.model.rooms[room].modifiers.iter().any(|modifier| {
                let passes_on =
                    modifier.keeps(name) && live.contains(&(modifier.destination(room), name));
                modifier.reads(name) || (!modifier.label.is_empty() && passes_on)
            })
        })
    }

    /// Whether a route to `state` shows `fact`. For a link, the route has that link still to take.
    pub(crate) fn shows(&self, fact: Fact, state: &State) -> bool {
        let taking = |link: usize| {
            self.model
                .links(state)
                .into_iter()
                .find(|(at, _)| *at == link)
                .map(|(_, next)| next)
        };
        let is_ending = |room: usize| match self.endings.is_empty() {
            true => self.all_links().all(|link| link.0 != room),
            false => self.endings.contains(&room),
        };
        match fact {
            Fact::NeverTrue(room, _) => state.room == room,
            Fact::Hidden(room, at) => {
                state.room == room
                    && self.model.rooms[room].modifiers[at].holds(state)
                    && taking(at).is_none()
            }
            Fact::Trap(room, at) => {
                let is_stranded =
                    |next: State| !self.winnable.contains(&next) && !self.doomed.contains(&next);
                state.room == room
                    && !is_ending(room)
                    && self.winnable.contains(state)
                    && taking(at).is_some_and(is_stranded)
            }
            Fact::DeadEnd(room) => {
                state.room == room && !is_ending(room) && self.model.links(state).is_empty()
            }
            Fact::Missing(room, at) => state.room == room && taking(at).is_some(),
            _ => false,
        }
    }

    pub(crate) fn shortest(&self, is_wanted: impl Fn(&State) -> bool) -> Option<usize> {
        self.distances
            .iter()
            .filter(|(state, _)| is_wanted(state))
            .map(|(_, &distance)| distance)
            .min()
    }

    pub(crate) fn is_ever(&self, fact: Fact) -> bool {
        self.distances.keys().any(|state| self.shows(fact, state))
    }

    pub(crate) fn missing(&self) -> BTreeSet<Fact> {
        let leads_nowhere =
            |link: &(usize, usize, &Modifier)| link.2.destination(link.0) == self.model.rooms.len();
        self.all_links()
            .filter(leads_nowhere)
            .map(|(room, at, _)| Fact::Missing(room, at))
            .collect()
    }

    /// Why no player follows a link, if none does.
    fn obstacle(&self, room: usize, at: usize) -> Option<Fact> {
        let here = || {
            self.distances
                .keys()
                .filter(move |state| state.room == room)
        };
        if here().next().is_none() {
            Some(Fact::Unreached(room))
        } else if !here().any(|state| self.model.rooms[room].modifiers[at].holds(state)) {
            Some(Fact::NeverTrue(room, at))
        } else {
            (!here().any(|state| self.model.links(state).iter().any(|link| link.0 == at)))
                .then_some(Fact::Hidden(room, at))
        }
    }

    /// Every fact, with those that explain it directly.
    pub(crate) fn facts(&self) -> BTreeMap<Fact, Vec<Fact>> {
        let mut facts: BTreeMap<Fact, Vec<Fact>> = BTreeMap::new();
        for name in self.names() {
            let adds: Vec<_> = self.all_links().filter(|(.., m)| m.adds(name)).collect();
            let is_tested = self.modifiers().any(|(.., modifier)| modifier.tests(name));
            let obstacles: Option<Vec<Fact>> = adds
                .iter()
                .map(|&(room, at, _)| self.obstacle(room, at))
                .collect();
            if adds.is_empty()
                && (is_tested || self.all_links().any(|(.., modifier)| modifier.names(name)))
            {
                facts.insert(Fact::NeverAdded(name), Vec::new());
            } else if !adds.is_empty() {
                facts.extend(obstacles.map(|obstacles| (Fact::Unobtained(name), obstacles)));
                facts.extend((!is_tested).then(|| (Fact::NeverTested(name), Vec::new())));
            }
        }
        for (room, at, modifier) in self.modifiers() {
            if self.obstacle(room, at) == Some(Fact::NeverTrue(room, at)) {
                let is_absurd = modifier
                    .condition
                    .iter()
                    .any(|&(name, held)| modifier.condition.contains(&(name, !held)));
                let needs = |name: &&str| {
                    modifier.condition.contains(&(name, true))
                        || modifier
                            .comparisons
                            .iter()
                            .any(|comparison| comparison.reads(name))
                };
                let needed = self.names().filter(|name| needs(name) && !is_absurd);
                let lacks =
                    needed.flat_map(|name| [Fact::NeverAdded(name), Fact::Unobtained(name)]);
                facts.insert(
                    Fact::NeverTrue(room, at),
                    lacks.filter(|lack| facts.contains_key(lack)).collect(),
                );
            }
        }
        for room in (0..self.model.rooms.len())
            .filter(|&room| self.shortest(|state| state.room == room).is_none())
        {
            let ways_in = self
                .all_links()
                .filter(|&(from, _, m)| m.destination(from) == room);
            facts.insert(
                Fact::Unreached(room),
                ways_in
                    .filter_map(|(from, at, _)| self.obstacle(from, at))
                    .collect(),
            );
        }
        let of_links = self
            .all_links()
            .flat_map(|(room, at, _)| [Fact::Hidden(room, at), Fact::Trap(room, at)]);
        let in_play = of_links
            .chain((0..self.model.rooms.len()).map(Fact::DeadEnd))
            .filter(|&fact| self.is_ever(fact));
        facts.extend(in_play.chain(self.missing()).map(|fact| (fact, Vec::new())));
        facts
    }

    /// A fact is a cause if all that explains it is explained by it in turn, and comes later.
    pub(crate) fn causes(&self) -> BTreeSet<Fact> {
        let facts = self.facts();
        let all = Vec::from_iter(facts.keys().copied());
        let behind = |fact: Fact| {
            least_set(&all, |other, set| {
                *other == fact || set.iter().any(|f| facts[f].contains(other))
            })
        };
        let is_cause = |&fact: &Fact| {
            behind(fact)
                .iter()
                .all(|&other| other >= fact && behind(other).contains(&fact))
        };
        all.iter().copied().filter(is_cause).collect()
    }
}
