//! Gathers a game's links into a few relations, one for each set of variables that links write.
//!
//! Searching one step at a time would tie every item to the distance that the player has walked. So all of plain
//! walking is worked out first, and any walk is added after each step of another kind.

use std::collections::BTreeMap;

use oxidd::{BooleanFunction, Function};

use super::diagrams::{Bounded, Set, union, without};
use super::encoding::{FieldId, REGION, Time};
use super::model::{Model, Step};
use super::relation::{Fields, Relation};
use super::schedule::Turn;
use super::usual::UsualValues;
use crate::model::program::{ModifierId, VertexId};

/// Past this many nodes, the relation of all walks costs more than it saves.
const LARGEST_CLOSURE: usize = 200_000;

pub(super) struct Transition {
    pub(super) relation: Relation,
    /// These are the relation's [usual](super::usual) pairs.
    pub(super) usual: Set,
    /// Each link, with its own pairs of states. They say nothing of regions.
    pub(super) links: Vec<(VertexId, ModifierId, Set)>,
}

pub(super) struct Transitions {
    /// Any number of links that change only the place and the ambient variables.
    pub(super) walks: Relation,
    /// Those that write decisive variables come first.
    pub(super) all: Vec<Transition>,
    pub(super) decisive_count: usize,
}

impl Model {
    /// A link's pairs of states and the fields that they write. `keeps` says which fields may differ from their
    /// start after it, and all others are forgotten.
    pub(super) fn pairs(
        &self,
        from: VertexId,
        step: &Step,
        keeps: &[u64],
        also: &Fields,
    ) -> Bounded<(Set, Fields)> {
        let (encoding, before) = (&self.encoding, &self.kept[self.regions.of(from)]);
        let mut written = BTreeMap::new();
        let forgets = before
            .iter()
            .zip(keeps)
            .any(|(before, after)| before & !after != 0);
        for (field, _, bits) in encoding.fields().take_while(|_| forgets) {
            if bits.read(before) != 0 && bits.read(keeps) == 0 {
                written.insert(
                    field,
                    encoding.with_code(field, Time::Next, 0, self.everything())?,
                );
            }
        }
        let kept_writes = step
            .effects
            .writes
            .iter()
            .filter(|&(&field, _)| encoding.in_row(field).read(keeps) != 0);
        written.extend(kept_writes.map(|(&field, pairs)| (field, pairs.clone())));
        for &field in also {
            written.entry(field).or_insert(encoding.stays(field)?);
        }
        let changes = written
            .values()
            .try_rfold(step.effects.succeeds.clone(), |all, pairs| pairs.and(&all))?;
        Ok((changes.and(&step.offered)?, written.into_keys().collect()))
    }

    pub(super) fn between(&self, from: usize, to: usize, pairs: Set) -> Bounded<Set> {
        let arriving = self
            .encoding
            .with_code(REGION, Time::Next, to as u64, pairs)?;
        self.encoding
            .with_code(REGION, Time::Now, from as u64, arriving)
    }
}

#[derive(Default)]
struct Gathered {
    by_regions: BTreeMap<(usize, usize), Vec<Set>>,
    links: Vec<(VertexId, ModifierId, Set)>,
}

impl Transitions {
    pub(super) fn new(model: &Model) -> Bounded<Self> {
        let (encoding, mut gathered) = (&model.encoding, BTreeMap::<Fields, Gathered>::new());
        for (from, steps) in model.logic.ids().zip(&model.steps) {
            encoding.store.checkpoint()?;
            for (step, to) in steps.iter().filter_map(|step| Some((step, step.target?))) {
                let ends = (model.regions.of(from), model.regions.of(to));
                if ends.0 == ends.1 && step.effects.writes.is_empty() {
                    continue;
                }
                let (pairs, writes) =
                    model.pairs(from, step, &model.kept[ends.1], &model.ambient)?;
                let Gathered { by_regions, links } =
                    gathered.entry(&writes | &[REGION].into()).or_default();
                by_regions.entry(ends).or_default().push(pairs.clone());
                links.push((from, step.modifier, pairs));
            }
        }
        let mut singles = Vec::new();
        for (writes, Gathered { by_regions, links }) in gathered {
            encoding.store.checkpoint()?;
            let placed = by_regions
                .into_iter()
                .map(|((from, to), pairs)| model.between(from, to, union(&encoding.store, pairs)?));
            let all = union(&encoding.store, placed.collect::<Bounded<Vec<Set>>>()?)?;
            singles.push((Relation::new(encoding, all, writes)?, links));
        }

        let place: Fields = &model.ambient | &[REGION].into();
        let is_decisive = |writes: &Fields| {
            *writes == place
                || writes
                    .difference(&place)
                    .any(|it| model.decisive.contains(it))
        };
        singles.sort_by_key(|(relation, _)| !is_decisive(&relation.writes));
        let walks = closure(
            model,
            singles
                .iter()
                .map(|(relation, _)| relation)
                .find(|it| it.writes == place),
            &place,
        )?;
        let values = UsualValues::new(model)?;
        let transition = |(relation, links)| {
            Ok(Transition {
                usual: values.part_of(encoding, &relation)?,
                relation,
                links,
            })
        };
        let all: Vec<Transition> = singles
            .into_iter()
            .map(transition)
            .collect::<Bounded<_>>()?;
        Ok(Self {
            decisive_count: all.partition_point(|it| is_decisive(&it.relation.writes)),
            walks,
            all,
        })
    }

    /// Adds some of the states that a turn's transition leads to from `found`. If it adds none, there are none.
    pub(super) fn forward(&self, model: &Model, turn: Turn, found: &Set) -> Bounded<Set> {
        let Transition {
            relation, usual, ..
        } = &self.all[turn.transition];
        let pairs = if turn.is_thorough {
            relation.bridges(&model.encoding, found, &found.not()?)?
        } else {
            usual.clone()
        };
        let more = found.or(&relation.image_by(&pairs, found)?)?;
        if more == *found {
            Ok(more)
        } else {
            self.walks.image(&more)
        }
    }

    /// As [`Self::forward`], for the states of `within` that lead to `found`.
    pub(super) fn backward(
        &self,
        model: &Model,
        turn: Turn,
        found: &Set,
        within: &Set,
    ) -> Bounded<Set> {
        let Transition {
            relation, usual, ..
        } = &self.all[turn.transition];
        let pairs = if turn.is_thorough {
            relation.bridges(&model.encoding, &without(within, found)?, found)?
        } else {
            usual.clone()
        };
        let more = found.or(&relation.preimage_by(&pairs, found)?.and(within)?)?;
        if more == *found {
            Ok(more)
        } else {
            Ok(self.walks.preimage(&more)?.and(within)?)
        }
    }
}

/// Doubles the length of the walks until that adds nothing, or until the relation is too large. The search takes
/// single steps too, so it is right either way.
fn closure(model: &Model, step: Option<&Relation>, place: &Fields) -> Bounded<Relation> {
    let encoding = &model.encoding;
    let stay =
        |all: Set, &field: &FieldId| -> Bounded<Set> { Ok(encoding.stays(field)?.and(&all)?) };
    let mut walks = Relation::new(
        encoding,
        place.iter().try_rfold(model.everything(), stay)?,
        place.clone(),
    )?;
    let Some(step) = step else { return Ok(walks) };
    let mut longer = Relation::new(encoding, walks.pairs.or(&step.pairs)?, place.clone())?;
    while longer.pairs != walks.pairs && longer.pairs.node_count() <= LARGEST_CLOSURE {
        encoding.store.checkpoint()?;
        (longer, walks) = (longer.twice(encoding)?, longer);
    }
    Ok(walks)
}
