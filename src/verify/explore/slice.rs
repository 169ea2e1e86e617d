//! Takes out the variables that no condition and no possible fault depends on, such as a score that is only shown.
//!
//! The same links show and lead to the same vertexes without them, in what may be far fewer states.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Pruning;
use crate::model::program::{
    Condition, Effect, Expr, GameLogic, GroupLogic, Include, LevelLogic, LinkLogic, ModifierLogic,
    Name, Variable, VertexLogic,
};
use crate::support::fingerprint::Shared;

/// Gives the logic without them, in which each modifier keeps its place, and their names. Gives `None` if that
/// would save nothing.
pub(crate) fn slice(logic: &GameLogic, pruning: Pruning) -> Option<(GameLogic, Vec<Name>)> {
    let groups = Vec::from_iter(VertexLogic::distinct_groups(logic.vertexes()));
    let modifiers = || groups.iter().flat_map(|group| group.iter());
    let relevant = relevant(modifiers());
    let read: BTreeSet<&Name> = modifiers().flat_map(ModifierLogic::reads).collect();
    let written = modifiers()
        .flat_map(ModifierLogic::effects)
        .filter_map(Effect::subject);
    // Pruning forgets a variable that nothing reads anyway.
    let saved = written.filter(|name| {
        !relevant.contains(name) && (pruning == Pruning::Off || read.contains(name))
    });
    let names = Vec::from_iter(BTreeSet::from_iter(saved).into_iter().cloned());
    if names.is_empty() {
        return None;
    }

    let sliced = FxHashMap::from_iter(
        groups
            .iter()
            .map(|group| (group.digest(), slice_group(group, &relevant))),
    );
    let vertex = |vertex: &VertexLogic| {
        let include = |old: &Include| Include {
            modifiers: sliced[&old.modifiers.digest()].clone(),
            ..*old
        };
        VertexLogic {
            groups: vertex.groups.iter().map(include).collect(),
            ..vertex.clone()
        }
    };
    let levels = logic.levels().map(|level| {
        Arc::new(LevelLogic {
            vertexes: logic.vertexes_in(level).map(vertex).collect(),
        })
    });
    Some((GameLogic::new(levels.collect()), names))
}

fn relevant<'a>(modifiers: impl Iterator<Item = &'a ModifierLogic>) -> BTreeSet<&'a Name> {
    let reads = |expr: &'a Expr| expr.reads().map(Variable::name);
    let (mut waiting, mut sources) = (Vec::new(), BTreeMap::<&Name, Vec<&Name>>::new());
    for modifier in modifiers {
        waiting.extend(modifier.guard.iter().flat_map(Condition::reads));
        waiting.extend(
            modifier
                .shows
                .iter()
                .filter(|value| value.may_fail())
                .flat_map(reads),
        );
        for effect in modifier.effects() {
            let read = effect.expr().into_iter().flat_map(reads);
            match effect.subject() {
                subject if effect.may_fail() => waiting.extend(read.chain(subject)),
                Some(subject) => sources.entry(subject).or_default().extend(read),
                None => {}
            }
        }
    }
    let mut relevant = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        relevant.insert(name);
        waiting.extend(sources.remove(name).into_iter().flatten());
    }
    relevant
}

fn slice_group(group: &GroupLogic, relevant: &BTreeSet<&Name>) -> GroupLogic {
    let matters = |effect: &&Effect| match effect {
        Effect::Show(value) => value.may_fail(),
        _ => effect.subject().is_none_or(|name| relevant.contains(name)),
    };
    let modifier = |ModifierLogic { guard, shows, link }: &ModifierLogic| ModifierLogic {
        guard: guard.clone(),
        shows: shows
            .iter()
            .filter(|value| value.may_fail())
            .cloned()
            .collect(),
        link: link.as_ref().map(|link| LinkLogic {
            effects: link.effects.iter().filter(matters).cloned().collect(),
            ..*link
        }),
    };
    Shared::new(group.iter().map(modifier).collect())
}
