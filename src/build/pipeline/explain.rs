//! Says for each level why a build explored or rendered it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Inputs;
use crate::model::program::LevelId;
use crate::output::site::{Plan, Staleness};
use crate::support::diagnostic::{counted, listed};
use crate::verify::analysis::Explored;
use crate::verify::explore::{Change, Exploration, TaskKey};

/// The pages of one level that are rendered for one reason.
#[derive(Default)]
struct Rendering<'a> {
    pages: u64,
    vertexes: BTreeSet<&'a str>,
}

/// Gives a sentence for each level. `earlier` are the explorations from before this build.
pub(super) fn explain(
    inputs: &Inputs,
    explored: &Explored,
    searched: &BTreeSet<TaskKey>,
    earlier: &[Arc<Exploration>],
    plan: &Plan<'_>,
) -> Vec<String> {
    let mut earlier_by_level = BTreeMap::new();
    for exploration in earlier {
        if let Some(level) = exploration.level_in(&explored.game.program.logic) {
            earlier_by_level.insert(level, exploration);
        }
    }
    let mut clauses: Vec<Vec<String>> = vec![Vec::new(); inputs.levels.len()];
    for (id, level) in explored.space.entered() {
        if searched.contains(&level.exploration.key) {
            let change = earlier_by_level
                .get(&id)
                .map(|old| level.exploration.change_from(old));
            clauses[id.0].push(format!("explored, because {}", why_explored(change)));
        }
    }
    for ((level, staleness), rendering) in renderings(plan) {
        let pages = counted(rendering.pages, "page");
        let why = why_rendered(staleness, &listed(rendering.vertexes));
        clauses[level.0].push(format!("{pages} rendered, because {why}"));
    }

    let mut lines = Vec::new();
    for (index, clauses) in clauses.iter().enumerate() {
        let name = &inputs.levels[index].name;
        if explored.space.levels[index].is_none() {
            lines.push(format!("{name}: no play enters it"));
        } else if clauses.is_empty() {
            lines.push(format!("{name}: up to date"));
        } else {
            lines.push(format!("{name}: {}", clauses.join("; ")));
        }
    }
    lines
}

fn renderings<'a>(plan: &Plan<'a>) -> BTreeMap<(LevelId, Staleness), Rendering<'a>> {
    let mut renderings = BTreeMap::<_, Rendering<'a>>::new();
    for job in plan.pending_jobs() {
        let (level, vertex) = job.group.origin;
        let rendering = renderings.entry((level, job.staleness)).or_default();
        rendering.pages += job.render_count;
        rendering.vertexes.insert(vertex.as_written());
    }
    renderings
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

fn why_rendered(staleness: Staleness, vertexes: &str) -> String {
    match staleness {
        Staleness::New => format!("the cache has no record of them ({vertexes})"),
        Staleness::Settings => "the settings, or a file of HTML that they name, changed".to_owned(),
        Staleness::Logic => format!("the states or links of {vertexes} changed"),
        Staleness::Words => format!("the wording of {vertexes} changed"),
        Staleness::Damage => "the site's copies were missing or altered".to_owned(),
    }
}
