//! Finds what pruning leaves out of the addresses at each vertex: the variables that a player may have changed on
//! the way there, and that the vertex does not keep.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::Liveness;
use super::liveness::merge;
use crate::model::machine::{Row, StateLayout, set_bits};
use crate::model::program::{
    Effect, Expr, ModifierLogic, Name, Variable, VertexId, VertexLogic, VertexName,
};

/// Deploy records hold this, so a change of format needs a new version of theirs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Forgotten {
    /// The spellings of all variables that a link changes, in order.
    names: Vec<String>,
    /// Each set of names, as bits, with the vertexes that forget just those.
    sets: BTreeMap<Vec<u64>, Vec<VertexName>>,
}

impl Forgotten {
    pub(crate) fn new(liveness: &Liveness, start: VertexId) -> Self {
        let logic = &*liveness.logic;
        let modifiers =
            VertexLogic::distinct_groups(logic.vertexes()).flat_map(|group| group.iter());
        let names = BTreeSet::from_iter(
            modifiers
                .flat_map(ModifierLogic::effects)
                .filter_map(Effect::subject),
        );
        let layout: StateLayout = names
            .iter()
            .map(|&name| Variable::Property(name.clone()))
            .collect();
        let mut changed: Vec<Option<Row>> = vec![None; logic.ids().len()];
        changed[start.0] = Some(layout.empty_row());
        let (mut waiting, mut is_waiting) = (VecDeque::from([start]), vec![false; changed.len()]);
        while let Some(from) = waiting.pop_front() {
            is_waiting[from.0] = false;
            for (_, link, target) in logic[from].links() {
                let (Some(to), Some(before)) = (logic.target(from, target), &changed[from.0])
                else {
                    continue;
                };
                let (after, is_new) = (
                    after(&layout, before, &link.effects),
                    changed[to.0].is_none(),
                );
                let has_grown = merge(
                    changed[to.0].get_or_insert_with(|| layout.empty_row()),
                    &after,
                );
                if (is_new || has_grown) && !std::mem::replace(&mut is_waiting[to.0], true) {
                    waiting.push_back(to);
                }
            }
        }
        let (kept, mut lost) = (
            Vec::from_iter(logic.ids().map(liveness.kept_in(&layout))),
            vec![layout.empty_row(); changed.len()],
        );
        for (from, before) in logic
            .ids()
            .zip(&changed)
            .filter_map(|(id, row)| Some((id, row.as_ref()?)))
        {
            for (link, to) in logic[from]
                .links()
                .filter_map(|(_, link, target)| Some((link, logic.target(from, target)?)))
            {
                // What a link writes lasts for one page.
                let added = link.effects.iter().filter_map(Effect::subject);
                let (mut recorded, mut row) =
                    (layout.mask_of(added), after(&layout, before, &link.effects));
                merge(&mut recorded, &kept[to.0]);
                row.iter_mut()
                    .zip(recorded)
                    .for_each(|(word, recorded)| *word &= !recorded);
                merge(&mut lost[to.0], &row);
            }
        }
        let mut sets = BTreeMap::<_, Vec<_>>::new();
        for (id, lost) in logic
            .ids()
            .zip(lost)
            .filter(|(id, _)| !logic[*id].is_transient)
        {
            if lost.iter().any(|&word| word != 0) {
                sets.entry(lost.to_vec())
                    .or_default()
                    .push(logic[id].name.clone());
            }
        }
        Self {
            names: names.into_iter().map(Name::to_string).collect(),
            sets,
        }
    }

    /// Each name that is forgotten at a vertex here, and is not forgotten there in `later`.
    pub(crate) fn but_not_in<'a>(&'a self, later: &Self) -> Vec<(&'a str, &'a VertexName)> {
        let later_sets = later
            .sets
            .iter()
            .flat_map(|(set, vertexes)| vertexes.iter().map(move |vertex| (vertex, set)));
        let later_sets = BTreeMap::from_iter(later_sets);
        let later_bits = Vec::from_iter(
            self.names
                .iter()
                .map(|name| later.names.binary_search(name).ok()),
        );
        let mut found = Vec::new();
        for (set, vertexes) in &self.sets {
            for (bit, name) in
                set_bits(set).filter_map(|bit| Some((later_bits.get(bit)?, self.names.get(bit)?)))
            {
                let Some(bit) = bit else { continue };
                let is_kept = |vertex: &&VertexName| {
                    later_sets
                        .get(vertex)
                        .is_none_or(|set| set[bit / 64] >> (bit % 64) & 1 == 0)
                };
                found.extend(
                    vertexes
                        .iter()
                        .filter(is_kept)
                        .map(|vertex| (name.as_str(), vertex)),
                );
            }
        }
        found
    }
}

/// The names that may be away from their start after a link.
fn after(layout: &StateLayout, before: &Row, effects: &[Effect]) -> Row {
    let mut row = before.clone();
    for effect in effects {
        let may_differ = match effect {
            Effect::KeepOnly(kept) => {
                row.iter_mut()
                    .zip(layout.mask_of(kept))
                    .for_each(|(word, kept)| *word &= kept);
                continue;
            }
            Effect::Set(number, value) => **value != Expr::Constant(number.start),
            _ => !matches!(effect, Effect::Remove(_)),
        };
        if let Some(bit) = effect.subject().and_then(|name| layout.property(name)) {
            bit.write(may_differ.into(), &mut row);
        }
    }
    row
}
