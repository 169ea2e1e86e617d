//! Gathers a game's links into a few relations, one for each set of variables that links write.
//!
//! Searching one step at a time would tie every item to the distance that the player has walked. So
//! all of plain walking is worked out first, and any walk is added after each step of another kind.

use std::collections::BTreeMap;

use oxidd::{BooleanFunction, Function};

use super::encoding::REGION;
use super::model::{LinkPairs, Model};
use super::relation::{Fields, Relation};
use super::usual::UsualValues;
use crate::model::program::{ModifierId, VertexId};
use crate::verify::diagrams::{Bounded, Set, difference, union};

/// Past this many nodes, the relation of all walks costs more than it saves.
const MAX_WALK_NODES: usize = 200_000;

/// All the links that write one set of fields, as one relation.
pub(super) struct Transition {
    pub(super) relation: Relation,
    /// The relation's [usual](super::usual) pairs.
    usual_pairs: Set,
    pub(super) links: Vec<TransitionLink>,
}

/// One of the links that make up a transition.
pub(super) struct TransitionLink {
    pub(super) from: VertexId,
    pub(super) to: VertexId,
    pub(super) modifier: ModifierId,
    /// The link's own pairs of states, which say nothing of regions.
    pub(super) pairs: Set,
}

pub(super) struct Transitions {
    /// Any number of links in a row that change only the region and the ambient variables.
    pub(super) walks: Relation,
    /// The decisive transitions come first. Those are the single step of a walk, and the
    /// transitions that write a decisive variable.
    pub(super) all: Vec<Transition>,
    pub(super) decisive_count: usize,
}

/// One application of a transition during a search.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    /// An index into [`Transitions::all`].
    pub(super) transition: usize,
    pub(super) pairs: PairSelection,
}

/// Which of a transition's pairs a turn tries.
#[derive(Clone, Copy)]
pub(super) enum PairSelection {
    Usual,
    All,
}

impl Transition {
    pub(super) fn has_unusual_pairs(&self) -> bool {
        self.usual_pairs != self.relation.pairs
    }
}

impl Transitions {
    pub(super) fn new(model: &Model) -> Bounded<Self> {
        let mut all = Vec::new();
        for (writes, builder) in group_links_by_writes(model)? {
            model.encoding.store.checkpoint()?;
            all.push(builder.build(model, writes)?);
        }

        let mut walk_fields = model.ambient.clone();
        walk_fields.insert(REGION);
        let is_walk = |transition: &Transition| transition.relation.writes == walk_fields;
        let is_decisive = |transition: &Transition| {
            let mut other_writes = transition.relation.writes.difference(&walk_fields);
            is_walk(transition) || other_writes.any(|field| model.decisive.contains(field))
        };
        all.sort_by_key(|transition| !is_decisive(transition));

        let single_step = all.iter().find(|transition| is_walk(transition));
        let walks = walk_closure(model, single_step, &walk_fields)?;

        let usual_values = UsualValues::new(&model.logic, &model.encoding)?;
        for transition in &mut all {
            transition.usual_pairs = usual_values.part_of(&model.encoding, &transition.relation)?;
        }
        Ok(Self {
            walks,
            decisive_count: all.partition_point(is_decisive),
            all,
        })
    }

    /// `found`, with some of the states that a turn's transition and then a walk lead to from it.
    /// If this adds no state, the turn's pairs lead to no new state at all.
    pub(super) fn forward(&self, model: &Model, turn: Turn, found: &Set) -> Bounded<Set> {
        let transition = &self.all[turn.transition];
        let relation = &transition.relation;
        let pairs = match turn.pairs {
            PairSelection::Usual => transition.usual_pairs.clone(),
            PairSelection::All => relation.pairs_between(&model.encoding, found, &found.not()?)?,
        };
        let grown = found.or(&relation.image_by(&pairs, found)?)?;
        if grown == *found {
            return Ok(grown);
        }
        self.walks.image(&grown)
    }

    /// As [`Self::forward`], but adds states of `within` that lead to `found`.
    pub(super) fn backward(
        &self,
        model: &Model,
        turn: Turn,
        found: &Set,
        within: &Set,
    ) -> Bounded<Set> {
        let transition = &self.all[turn.transition];
        let relation = &transition.relation;
        let pairs = match turn.pairs {
            PairSelection::Usual => transition.usual_pairs.clone(),
            PairSelection::All => {
                let not_yet_found = difference(within, found)?;
                relation.pairs_between(&model.encoding, &not_yet_found, found)?
            }
        };
        let grown = found.or(&relation.preimage_by(&pairs, found)?.and(within)?)?;
        if grown == *found {
            return Ok(grown);
        }
        Ok(self.walks.preimage(&grown)?.and(within)?)
    }
}

/// The regions at the two ends of a link.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RegionPair {
    from: usize,
    to: usize,
}

/// Collects the links that write one set of fields.
#[derive(Default)]
struct TransitionBuilder {
    pairs_by_regions: BTreeMap<RegionPair, Vec<Set>>,
    links: Vec<TransitionLink>,
}

impl TransitionBuilder {
    /// All the pairs of the new transition count as usual, until the caller narrows them.
    fn build(self, model: &Model, writes: Fields) -> Bounded<Transition> {
        let store = &model.encoding.store;
        let mut parts = Vec::new();
        for (regions, link_pairs) in self.pairs_by_regions {
            let pairs = union(store, link_pairs)?;
            parts.push(model.between_regions(regions.from, regions.to, pairs)?);
        }
        let pairs = union(store, parts)?;
        Ok(Transition {
            relation: Relation::new(&model.encoding, pairs.clone(), writes)?,
            usual_pairs: pairs,
            links: self.links,
        })
    }
}

/// Every link counts as writing the region and the ambient variables, so all the steps of plain
/// walking fall into one group.
fn group_links_by_writes(model: &Model) -> Bounded<BTreeMap<Fields, TransitionBuilder>> {
    let mut builders = BTreeMap::<Fields, TransitionBuilder>::new();
    for from in model.logic.ids() {
        model.encoding.store.checkpoint()?;
        for resolved in model.links_from(from) {
            let to = resolved.to;
            let regions = RegionPair {
                from: model.regions.of(from),
                to: model.regions.of(to),
            };
            let changes_nothing =
                regions.from == regions.to && resolved.link.effects.writes.is_empty();
            if changes_nothing {
                continue;
            }
            let LinkPairs { pairs, mut writes } =
                model.link_pairs(resolved, model.kept_at(to), &model.ambient)?;
            writes.insert(REGION);

            let builder = builders.entry(writes).or_default();
            let same_regions = builder.pairs_by_regions.entry(regions).or_default();
            same_regions.push(pairs.clone());
            builder.links.push(TransitionLink {
                from,
                to,
                modifier: resolved.link.modifier,
                pairs,
            });
        }
    }
    Ok(builders)
}

/// The relation of walks of any length, including none, by iterative squaring.
///
/// This doubles the length of the walks until that adds nothing, or until the relation is too
/// large. The search takes single steps too, so its result is right either way.
fn walk_closure(
    model: &Model,
    single_step: Option<&Transition>,
    walk_fields: &Fields,
) -> Bounded<Relation> {
    let encoding = &model.encoding;
    let mut identity = model.everything();
    for &field in walk_fields.iter().rev() {
        identity = encoding.stays(field)?.and(&identity)?;
    }
    let mut walks = Relation::new(encoding, identity, walk_fields.clone())?;
    let Some(single_step) = single_step else {
        return Ok(walks);
    };

    let at_most_one_step = walks.pairs.or(&single_step.relation.pairs)?;
    let mut longer = Relation::new(encoding, at_most_one_step, walk_fields.clone())?;
    while longer.pairs != walks.pairs && longer.pairs.node_count() <= MAX_WALK_NODES {
        encoding.store.checkpoint()?;
        walks = longer;
        longer = walks.squared(encoding)?;
    }
    Ok(walks)
}
