//! Logic compiled to masks. Exploring, routing and rendering all play by these rules.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use smallvec::SmallVec;

use super::Atlas;
use super::alphabet::{Alphabet, Bit, Row};
use crate::language::{Condition, Direction, Effect, ModifierId, VertexLogic, VertexName};

/// Some bits of one word of a row, with a value for them.
#[derive(Clone, Copy, Debug, Serialize)]
struct Field {
    word: usize,
    mask: u64,
    value: u64,
}

impl Field {
    fn flag(bit: Bit, is_set: bool) -> Self {
        Self { word: bit.word(), mask: bit.mask(), value: if is_set { bit.mask() } else { 0 } }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Guard(SmallVec<[Field; 1]>);

impl Guard {
    /// `None` if it needs a property that no state of `alphabet` holds.
    pub(crate) fn compile(conditions: &[Condition], alphabet: &Alphabet) -> Option<Self> {
        let mut fields = SmallVec::new();
        for condition in conditions {
            match condition {
                Condition::Held(property) => fields.push(Field::flag(alphabet.bit(property)?, true)),
                Condition::NotHeld(property) => {
                    fields.extend(alphabet.bit(property).map(|bit| Field::flag(bit, false)))
                }
            }
        }
        Some(Self(fields))
    }

    pub(crate) fn holds(&self, row: &[u64]) -> bool {
        self.0.iter().all(|field| row[field.word] & field.mask == field.value)
    }
}

/// A vertex's number in one set of [`Rules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct PlaceId(pub(crate) usize);

impl PlaceId {
    pub(crate) const FIRST: Self = Self(0);
}

#[derive(Debug, Serialize)]
pub(crate) struct Link {
    /// Left out of digests: a new description above a link does not change where it leads.
    #[serde(skip)]
    pub(crate) modifier: ModifierId,
    pub(crate) target: PlaceId,
    pub(crate) direction: Option<Direction>,
    guard: Guard,
    keeps_only: Option<Box<Row>>,
    writes: SmallVec<[Field; 1]>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Rules {
    pub(crate) alphabet: Alphabet,
    /// The compiled vertexes in the order given, then the others that their links lead to.
    names: Vec<VertexName>,
    /// For each place: what a state keeps on arriving.
    kept: Vec<Row>,
    /// For each compiled vertex.
    links: Vec<Vec<Link>>,
}

impl Rules {
    /// `alphabet` has all that the vertexes add, and all that a state arriving there may hold.
    pub(crate) fn compile(atlas: &Atlas, vertexes: &[&VertexLogic], alphabet: Alphabet) -> Self {
        let mut names: IndexSet<&VertexName, FxBuildHasher> =
            vertexes.iter().map(|vertex| &vertex.name).collect();
        let mut links = Vec::with_capacity(vertexes.len());
        for vertex in vertexes {
            let compiled = vertex.links().filter_map(|(modifier, logic)| {
                let mut link = Link {
                    guard: Guard::compile(&vertex.modifiers[modifier.0].guard, &alphabet)?,
                    modifier,
                    target: PlaceId(names.insert_full(&logic.target).0),
                    direction: logic.direction,
                    keeps_only: None,
                    writes: SmallVec::new(),
                };
                for effect in &logic.effects {
                    match effect {
                        Effect::Add(name) => {
                            link.writes.extend(alphabet.bit(name).map(|bit| Field::flag(bit, true)))
                        }
                        Effect::Remove(name) => {
                            link.writes.extend(alphabet.bit(name).map(|bit| Field::flag(bit, false)))
                        }
                        Effect::KeepOnly(names) => link.keeps_only = Some(Box::new(alphabet.row_of(names))),
                    }
                }
                Some(link)
            });
            links.push(compiled.collect());
        }
        let kept = names.iter().copied().map(atlas.kept_in(&alphabet)).collect();
        Self { alphabet, names: names.into_iter().cloned().collect(), kept, links }
    }

    pub(crate) fn names(&self) -> &[VertexName] {
        &self.names
    }

    /// How many places, from the first, are compiled vertexes.
    pub(crate) fn own_count(&self) -> usize {
        self.links.len()
    }

    pub(crate) fn links(&self, place: PlaceId) -> &[Link] {
        &self.links[place.0]
    }

    /// The links that a player sees, from the last to the first.
    pub(crate) fn shown<'a>(&'a self, place: PlaceId, row: &[u64]) -> impl Iterator<Item = &'a Link> {
        let mut is_taken = [false; Direction::COUNT];
        self.links(place).iter().rev().filter(move |link| {
            link.guard.holds(row)
                && link.direction.is_none_or(|way| !std::mem::replace(&mut is_taken[way as usize], true))
        })
    }

    pub(crate) fn is_shown(&self, place: PlaceId, link: &Link, row: &[u64]) -> bool {
        let is_last = || self.shown(place, row).any(|shown| shown.modifier == link.modifier);
        link.guard.holds(row) && (link.direction.is_none() || is_last())
    }

    /// Forgetting comes before writing, so what a link adds lasts for a page even if nothing reads
    /// it. Authors count on that to give a quiz's wrong answers addresses of their own.
    pub(crate) fn follow(&self, link: &Link, row: &[u64], next: &mut [u64]) {
        for ((next, old), kept) in next.iter_mut().zip(row).zip(&self.kept[link.target.0]) {
            *next = old & kept;
        }
        if let Some(only) = &link.keeps_only {
            next.iter_mut().zip(only.iter()).for_each(|(next, only)| *next &= only);
        }
        for field in &link.writes {
            next[field.word] = next[field.word] & !field.mask | field.value;
        }
    }
}
