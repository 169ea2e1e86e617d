//! Takes out the variables that no condition and no possible fault depends on, such as a score that
//! is only shown.
//!
//! Without them the same links show, and lead to the same vertexes, in what may be far fewer
//! states.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Pruning;
use crate::model::program::{
    Condition, Effect, Expr, GameLogic, GroupLogic, LevelLogic, LinkLogic, ModifierLogic, Name,
    Variable, VertexLogic,
};
use crate::support::digest::Digest;
use crate::support::fingerprint::Shared;

pub(crate) struct Slice {
    /// Each modifier keeps its place, so the original's ids hold for this logic too.
    pub(crate) logic: GameLogic,
    /// The variables that were taken out.
    pub(crate) set_aside: Vec<Name>,
}

/// Gives `None` if slicing would save no states.
pub(crate) fn slice(logic: &GameLogic, pruning: Pruning) -> Option<Slice> {
    let groups: Vec<&GroupLogic> = VertexLogic::distinct_groups(logic.vertexes()).collect();
    let modifiers = || groups.iter().flat_map(|group| group.iter());
    let relevant = relevant_variables(modifiers());
    let read: BTreeSet<&Name> = modifiers().flat_map(ModifierLogic::reads).collect();
    let mut set_aside = BTreeSet::new();
    for name in modifiers()
        .flat_map(ModifierLogic::effects)
        .filter_map(Effect::subject)
    {
        // Pruning forgets a variable that nothing reads anyway.
        let is_pruned = pruning == Pruning::On && !read.contains(name);
        if !relevant.contains(name) && !is_pruned {
            set_aside.insert(name);
        }
    }
    if set_aside.is_empty() {
        return None;
    }

    let sliced: FxHashMap<Digest, GroupLogic> = groups
        .iter()
        .map(|group| (group.digest(), slice_group(group, &relevant)))
        .collect();
    let mut levels = Vec::new();
    for level in logic.levels() {
        let mut vertexes: Vec<VertexLogic> = logic.vertexes_in(level).cloned().collect();
        for include in vertexes.iter_mut().flat_map(|vertex| &mut vertex.groups) {
            include.modifiers = sliced[&include.modifiers.digest()].clone();
        }
        levels.push(Arc::new(LevelLogic { vertexes }));
    }
    Some(Slice {
        logic: GameLogic::new(levels),
        set_aside: set_aside.into_iter().cloned().collect(),
    })
}

/// The variables that a guard or a possible fault reads, and all that flow into those.
fn relevant_variables<'a>(
    modifiers: impl Iterator<Item = &'a ModifierLogic>,
) -> BTreeSet<&'a Name> {
    let reads = |expr: &'a Expr| expr.reads().map(Variable::name);
    let mut worklist = Vec::new();
    // For each variable, those that its new values are computed from.
    let mut sources = BTreeMap::<&Name, Vec<&Name>>::new();
    for modifier in modifiers {
        worklist.extend(modifier.guard.iter().flat_map(Condition::reads));
        worklist.extend(
            modifier
                .shows
                .iter()
                .filter(|value| value.may_fail())
                .flat_map(reads),
        );
        for effect in modifier.effects() {
            let read = effect.expr().into_iter().flat_map(reads);
            if effect.may_fail() {
                worklist.extend(read.chain(effect.subject()));
            } else if let Some(subject) = effect.subject() {
                sources.entry(subject).or_default().extend(read);
            }
        }
    }
    let mut relevant = BTreeSet::new();
    while let Some(name) = worklist.pop() {
        relevant.insert(name);
        worklist.extend(sources.remove(name).unwrap_or_default());
    }
    relevant
}

fn slice_group(group: &GroupLogic, relevant: &BTreeSet<&Name>) -> GroupLogic {
    let is_needed = |effect: &&Effect| match effect {
        Effect::Show(value) => value.may_fail(),
        _ => effect.subject().is_none_or(|name| relevant.contains(name)),
    };
    let slice_link = |link: &LinkLogic| LinkLogic {
        effects: link.effects.iter().filter(is_needed).cloned().collect(),
        ..*link
    };
    let slice_modifier = |modifier: &ModifierLogic| ModifierLogic {
        guard: modifier.guard.clone(),
        shows: modifier
            .shows
            .iter()
            .filter(|value| value.may_fail())
            .cloned()
            .collect(),
        link: modifier.link.as_ref().map(slice_link),
    };
    Shared::new(group.iter().map(slice_modifier).collect())
}
