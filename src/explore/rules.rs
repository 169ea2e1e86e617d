//! Logic compiled to masks. Exploring, routing and rendering all play by these rules.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use smallvec::SmallVec;

use super::guard::Field;
use super::risk::{Mishap, Risk, Whence};
use super::row::{Bit, Digits};
use super::{Alphabet, Atlas, Guard, Row};
use crate::language::{Direction, Effect, Fault, Formula, ModifierId, Number, Outcome, VertexId, VertexName};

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
    writes: SmallVec<[Field; 1]>,
    extras: Option<Box<Extras>>,
}

/// The effects that most links do without.
#[derive(Debug, Default, Serialize)]
struct Extras {
    keeps_only: Option<Row>,
    sets: Vec<(Number, Digits, Arc<Formula>)>,
    decides: Vec<(Bit, Arc<Formula>)>,
    /// What its message shows, each with the bits that it reads.
    tells: Vec<(Arc<Formula>, Row)>,
}

impl Link {
    fn take_on(&mut self, effect: &Effect, alphabet: &Alphabet) {
        match effect {
            Effect::Add(name) => self.writes.extend(alphabet.bit(name).map(|bit| Field::flag(bit, true))),
            Effect::Remove(name) => self.writes.extend(alphabet.bit(name).map(|bit| Field::flag(bit, false))),
            Effect::KeepOnly(names) => {
                self.extras.get_or_insert_default().keeps_only = Some(alphabet.row_of(names))
            }
            Effect::Set(number, value) => {
                let digits = alphabet.digits(number).expect("the alphabet has all that is set");
                self.extras.get_or_insert_default().sets.push((number.clone(), digits, value.clone()));
            }
            Effect::Decide(name, test) => self
                .extras
                .get_or_insert_default()
                .decides
                .extend(alphabet.bit(name).map(|bit| (bit, test.clone()))),
            Effect::Tell(sum) => {
                self.extras.get_or_insert_default().tells.push((sum.clone(), alphabet.row_of(sum.reads())))
            }
        }
    }
}

impl Extras {
    fn apply(&self, writes: &[Field], alphabet: &Alphabet, row: &[u64], next: &mut [u64]) -> Outcome<()> {
        for (_, told) in &self.tells {
            next.iter_mut().zip(row.iter().zip(told)).for_each(|(next, (old, told))| *next |= old & told);
        }
        if let Some(only) = &self.keeps_only {
            next.iter_mut().zip(only).for_each(|(next, only)| *next &= only);
        }
        writes.iter().for_each(|field| field.write(next));
        for (number, digits, sum) in &self.sets {
            let value = sum.value(&alphabet.read(row))?;
            digits.write(number.encode(value).ok_or_else(|| Fault::OutOfRange(number.clone(), value))?, next);
        }
        for (bit, test) in &self.decides {
            Field::flag(*bit, test.value(&alphabet.read(row))? != 0).write(next);
        }
        self.tells.iter().try_for_each(|(sum, _)| sum.value(&alphabet.read(next)).map(drop))
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Rules {
    pub(crate) alphabet: Alphabet,
    /// The compiled vertexes in the order given, then the others that their links lead to.
    names: Vec<VertexName>,
    #[serde(skip)]
    ids: Vec<Option<VertexId>>,
    /// For each place: what a state keeps on arriving.
    kept: Vec<Row>,
    /// For each compiled vertex.
    links: Vec<Vec<Link>>,
    risks: Vec<Box<[Risk]>>,
}

impl Rules {
    /// `alphabet` has all that the vertexes add or set, and all that a state arriving there may hold.
    pub(crate) fn compile(atlas: &Atlas, vertexes: &[VertexId], alphabet: Alphabet) -> Self {
        let mut places: IndexSet<Result<VertexId, &VertexName>, FxBuildHasher> =
            IndexSet::with_capacity_and_hasher(vertexes.len() + 6, FxBuildHasher);
        places.extend(vertexes.iter().copied().map(Ok));
        let (mut links, mut risks) = (Vec::with_capacity(vertexes.len()), Vec::with_capacity(vertexes.len()));
        for &id in vertexes {
            let (vertex, targets) = (atlas.logic(id), atlas.targets(id));
            let mut compiled = Vec::with_capacity(targets.len());
            for ((modifier, logic), target) in vertex.links().zip(targets) {
                let Some(guard) = Guard::compile(&vertex.modifiers[modifier.0].guard, &alphabet) else {
                    continue;
                };
                let target = PlaceId(places.insert_full(target.ok_or(&logic.target)).0);
                let (writes, extras) = (SmallVec::new(), None);
                let mut link = Link { modifier, target, direction: logic.direction, guard, writes, extras };
                logic.effects.iter().for_each(|effect| link.take_on(effect, &alphabet));
                compiled.push(link);
            }
            links.push(compiled);
            risks.push(Risk::all_in(vertex, &alphabet));
        }
        let names =
            places.iter().map(|place| place.map_or_else(Clone::clone, |id| atlas.name(id).clone())).collect();
        let ids: Vec<Option<VertexId>> = places.into_iter().map(Result::ok).collect();
        let kept = ids.iter().copied().map(atlas.kept_in(&alphabet)).collect();
        Self { alphabet, names, ids, kept, links, risks }
    }

    /// For each place: its vertex in the game that these rules were compiled for, if it exists.
    pub(crate) fn ids(&self) -> &[Option<VertexId>] {
        &self.ids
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
            link.guard.holds(&self.alphabet, row)
                && link.direction.is_none_or(|way| !std::mem::replace(&mut is_taken[way as usize], true))
        })
    }

    pub(crate) fn is_shown(&self, place: PlaceId, link: &Link, row: &[u64]) -> bool {
        let is_last = || self.shown(place, row).any(|shown| shown.modifier == link.modifier);
        link.guard.holds(&self.alphabet, row) && (link.direction.is_none() || is_last())
    }

    /// Forgetting comes before writing, so what a link adds lasts for a page even if nothing reads
    /// it. Authors count on that to give a quiz's wrong answers addresses of their own.
    #[inline]
    pub(crate) fn follow(&self, link: &Link, row: &[u64], next: &mut [u64]) -> Outcome<()> {
        for ((next, old), kept) in next.iter_mut().zip(row).zip(&self.kept[link.target.0]) {
            *next = old & kept;
        }
        match &link.extras {
            None => link.writes.iter().for_each(|field| field.write(next)),
            Some(extras) => extras.apply(&link.writes, &self.alphabet, row, next)?,
        }
        Ok(())
    }

    /// The first condition or piece of text that has no value in a state.
    pub(super) fn mishap_on_page(&self, place: PlaceId, row: &[u64]) -> Option<Mishap> {
        self.risks[place.0].iter().find_map(|risk| risk.mishap(&self.alphabet, row))
    }

    /// All that goes wrong in a state.
    pub(crate) fn mishaps(&self, place: PlaceId, row: &[u64]) -> Vec<Mishap> {
        let mut next = self.alphabet.empty_row();
        let in_link = |link: &Link| {
            let fault = self.follow(link, row, &mut next).err()?;
            Some(Mishap { modifier: link.modifier, whence: Whence::Link, fault })
        };
        self.shown(place, row).filter_map(in_link).chain(self.mishap_on_page(place, row)).collect()
    }
}
