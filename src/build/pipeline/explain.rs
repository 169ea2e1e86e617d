//! Says for each level why a build explored or rendered it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Inputs;
use crate::model::program::LevelId;
use crate::output::site::{Plan, Staleness};
use crate::support::diagnostic::{counted, listed};
use crate::verify::analysis::Explored;
use crate::verify::explore::{Change, Exploration, TaskKey};

pub(super) fn explain(
    inputs: &Inputs,
    explored: &Explored,
    searched: &BTreeSet<TaskKey>,
    earlier: &[Arc<Exploration>],
    plan: &Plan<'_>,
) -> Vec<String> {
    let earlier: BTreeMap<LevelId, &Exploration> = earlier
        .iter()
        .filter_map(|level| Some((level.level_in(&explored.game.program.logic)?, &**level)))
        .collect();
    let mut clauses: Vec<Vec<String>> = vec![Vec::new(); inputs.levels.len()];
    let explorations = explored
        .space
        .entered()
        .map(|(id, level)| (id, &level.exploration));
    for (id, level) in explorations.filter(|(_, level)| searched.contains(&level.key)) {
        clauses[id.0].push(format!(
            "explored, because {}",
            why_explored(earlier.get(&id).map(|old| level.change_from(old)))
        ));
    }
    let mut renderings: BTreeMap<(LevelId, Staleness), (u64, BTreeSet<&str>)> = BTreeMap::new();
    for (group, why, pages) in plan.work() {
        let (level, vertex) = group.origin;
        let (count, vertexes) = renderings.entry((level, why)).or_default();
        *count += pages;
        vertexes.insert(vertex.as_written());
    }
    for ((level, why), (pages, vertexes)) in renderings {
        let why = why_rendered(why, &listed(vertexes));
        clauses[level.0].push(format!(
            "{} rendered, because {why}",
            counted(pages, "page")
        ));
    }
    let levels = inputs
        .levels
        .iter()
        .zip(clauses)
        .zip(&explored.space.levels);
    let line = |((level, clauses), reached): (
        (&crate::build::queries::LevelText, Vec<String>),
        &Option<_>,
    )| {
        match reached {
            None => format!("{}: no play enters it", level.name),
            Some(_) if clauses.is_empty() => format!("{}: up to date", level.name),
            Some(_) => format!("{}: {}", level.name, clauses.join("; ")),
        }
    };
    levels.map(line).collect()
}

fn why_explored(change: Option<Change>) -> &'static str {
    match change {
        None => "the cache has no record of it",
        Some(Change::Links) => "its links or their conditions changed",
        Some(Change::Entries) => "players now enter it in different states",
        Some(Change::Liveness) => "different properties now matter in it or after it",
        Some(Change::Nothing) => "it leads to and from a level whose exits changed",
    }
}

fn why_rendered(why: Staleness, vertexes: &str) -> String {
    match why {
        Staleness::New => format!("the cache has no record of them ({vertexes})"),
        Staleness::Settings => "the settings, or a file of HTML that they name, changed".to_owned(),
        Staleness::Logic => format!("the states or links of {vertexes} changed"),
        Staleness::Words => format!("the wording of {vertexes} changed"),
        Staleness::Damage => "the site's copies were missing or altered".to_owned(),
    }
}
