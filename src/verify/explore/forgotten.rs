//! Finds what pruning leaves out of the addresses at each vertex: the variables that a player may
//! have changed on the way there, and that the vertex does not keep.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::Liveness;
use super::liveness::{intersect, merge};
use crate::model::machine::{BitField, Row, StateLayout, set_bits};
use crate::model::program::{
    Effect, Expr, GameLogic, ModifierLogic, Name, Variable, VertexId, VertexLogic, VertexName,
};

/// Deploy records hold this, so a change of its format needs a new version of theirs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Forgotten {
    /// The spellings of all variables that a link changes, in order.
    names: Vec<String>,
    /// Each set of names, as bits, with the vertexes that forget just those.
    sets: BTreeMap<Vec<u64>, Vec<VertexName>>,
}

/// A variable that the addresses at a vertex used to leave out, and now record.
pub(crate) struct Remembered<'a> {
    pub(crate) variable: &'a str,
    pub(crate) vertex: &'a VertexName,
}

impl Forgotten {
    pub(crate) fn new(liveness: &Liveness, start: VertexId) -> Self {
        let logic = &*liveness.logic;
        let names: BTreeSet<&Name> = VertexLogic::distinct_groups(logic.vertexes())
            .flat_map(|group| group.iter())
            .flat_map(ModifierLogic::effects)
            .filter_map(Effect::subject)
            .collect();
        // Only whether a variable may have changed counts here, so a number needs just one bit too.
        let layout: StateLayout = names
            .iter()
            .map(|&name| Variable::Property(name.clone()))
            .collect();
        let changed = changed_on_the_way(logic, &layout, start);
        let forgotten = forgotten_on_arrival(liveness, &layout, &changed);

        let mut sets = BTreeMap::<Vec<u64>, Vec<VertexName>>::new();
        for (vertex, row) in logic.vertexes().zip(forgotten) {
            if !vertex.is_transient && row.iter().any(|&word| word != 0) {
                sets.entry(row.to_vec())
                    .or_default()
                    .push(vertex.name.clone());
            }
        }
        Self {
            names: names.into_iter().map(Name::to_string).collect(),
            sets,
        }
    }

    /// Each variable that is forgotten at a vertex here, and is not forgotten there in `later`.
    pub(crate) fn remembered_in<'a>(&'a self, later: &Self) -> Vec<Remembered<'a>> {
        let mut later_sets = BTreeMap::new();
        for (set, vertexes) in &later.sets {
            for vertex in vertexes {
                later_sets.insert(vertex, set);
            }
        }
        let mut found = Vec::new();
        for (set, vertexes) in &self.sets {
            for variable in set_bits(set).filter_map(|bit| self.names.get(bit)) {
                let Ok(later_bit) = later.names.binary_search(variable) else {
                    continue;
                };
                let is_set = |set: &&Vec<u64>| BitField::new(later_bit, 1).read(set) == 1;
                for vertex in vertexes {
                    if !later_sets.get(vertex).is_some_and(is_set) {
                        found.push(Remembered { variable, vertex });
                    }
                }
            }
        }
        found
    }
}

/// For each vertex that some chain of links leads to, the variables that may be away from their
/// start there.
fn changed_on_the_way(
    logic: &GameLogic,
    layout: &StateLayout,
    start: VertexId,
) -> Vec<Option<Row>> {
    let mut changed: Vec<Option<Row>> = vec![None; logic.ids().len()];
    changed[start.0] = Some(layout.empty_row());
    let mut queue = VecDeque::from([start]);
    let mut is_queued = vec![false; changed.len()];
    while let Some(from) = queue.pop_front() {
        is_queued[from.0] = false;
        for (_, link, target) in logic[from].links() {
            let Some(to) = logic.target(from, target) else {
                continue;
            };
            let before = changed[from.0]
                .as_ref()
                .expect("a queued vertex has been reached");
            let after = changed_after(layout, before, &link.effects);
            let is_new = changed[to.0].is_none();
            let has_grown = merge(
                changed[to.0].get_or_insert_with(|| layout.empty_row()),
                &after,
            );
            if (is_new || has_grown) && !is_queued[to.0] {
                is_queued[to.0] = true;
                queue.push_back(to);
            }
        }
    }
    changed
}

/// For each vertex, the changed variables that a state loses on arriving there by some link.
fn forgotten_on_arrival(
    liveness: &Liveness,
    layout: &StateLayout,
    changed: &[Option<Row>],
) -> Vec<Row> {
    let logic = &*liveness.logic;
    let kept: Vec<Row> = logic.ids().map(liveness.kept_in(layout)).collect();
    let mut forgotten = vec![layout.empty_row(); changed.len()];
    for from in logic.ids() {
        let Some(before) = &changed[from.0] else {
            continue;
        };
        for (_, link, target) in logic[from].links() {
            let Some(to) = logic.target(from, target) else {
                continue;
            };
            // What a link writes lasts for one page, whether or not it is live.
            let mut recorded = layout.mask_of(link.effects.iter().filter_map(Effect::subject));
            merge(&mut recorded, &kept[to.0]);
            let mut lost = changed_after(layout, before, &link.effects);
            for (word, recorded) in lost.iter_mut().zip(recorded) {
                *word &= !recorded;
            }
            merge(&mut forgotten[to.0], &lost);
        }
    }
    forgotten
}

/// The variables that may be away from their start after a link.
fn changed_after(layout: &StateLayout, before: &Row, effects: &[Effect]) -> Row {
    let mut row = before.clone();
    for effect in effects {
        let may_differ = match effect {
            Effect::KeepOnly(kept) => {
                intersect(&mut row, &layout.mask_of(kept));
                continue;
            }
            Effect::Set(number, value) => **value != Expr::Constant(number.start),
            Effect::Remove(_) => false,
            _ => true,
        };
        if let Some(name) = effect.subject()
            && let Some(bit) = layout.property(name)
        {
            bit.write(may_differ.into(), &mut row);
        }
    }
    row
}
