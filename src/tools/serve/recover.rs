//! Finds the author's place again after a build, or the nearest thing to it, and says what an edit
//! has done to it.

use std::collections::BTreeSet;

use super::destination::Destination;
use super::nearest::walk_to_nearest;
use super::trail::{NamedState, Trail, TrailStep};
use super::walk::{Replay, Walk};
use crate::build::pipeline::BuiltGame;
use crate::support::diagnostic::listed;
use crate::tools::history::Click;

/// Plays `trail` on a new build. If it no longer leads where it did, the destination is
/// provisional.
pub(super) fn recover(build: &BuiltGame, trail: &Trail) -> Option<Destination> {
    let Replay { walk, failed_step } = Walk::replay(build, trail)?;
    let old_end = &trail.end;
    let old_place = old_end.vertex.as_written();
    let renames = &build.checker.inputs.page_settings.renames;
    let is_at_old_vertex = renames.are_same(walk.vertex().as_written(), old_place);
    if failed_step.is_none() && (is_at_old_vertex || walk.is_renamed(old_place, trail.text)) {
        return Some(Destination::of(&walk));
    }

    let cause = match failed_step {
        Some(step) => failure_in_words(step),
        None => format!("Your clicks now lead to `{}`.", walk.vertex().as_written()),
    };
    let nearest = if is_at_old_vertex {
        Some(walk.clone())
    } else {
        walk_to_nearest(&walk, &old_end.to_position())
    };
    let outcome = outcome_in_words(old_end, nearest.as_ref());
    let note = format!("{cause} {outcome} You will be taken back when a save allows it.");
    Some(Destination::provisional(&nearest.unwrap_or(walk), note))
}

fn failure_in_words(step: &TrailStep) -> String {
    match step {
        TrailStep::Click(Click { words, place, .. }) => {
            format!("Your click on “{words}” no longer works at `{place}`.")
        }
        TrailStep::Set { .. } | TrailStep::Jump(_) => {
            "Something that you set or jumped to is no longer in the game.".to_owned()
        }
    }
}

/// Tells how the state on show differs from `old_end`. `nearest` is the walk to its vertex, if any
/// was found.
fn outcome_in_words(old_end: &NamedState, nearest: Option<&Walk<'_>>) -> String {
    let vertex = old_end.vertex.as_written();
    let Some(nearest) = nearest else {
        return format!("`{vertex}` is out of reach, and this is as near as your clicks come.");
    };
    let held_now = nearest.held();
    let lost = difference_clause("without", &old_end.held, &held_now);
    let gained = difference_clause("with", &held_now, &old_end.held);
    format!("This is the nearest state of `{vertex}`{lost}{gained}.")
}

/// Words such as ", without `lamp`" for what is in `held` and not in `other`, or else no words.
/// Names with brackets are left out, since the author did not write them.
fn difference_clause(
    preposition: &str,
    held: &BTreeSet<String>,
    other: &BTreeSet<String>,
) -> String {
    let written_names = held
        .difference(other)
        .map(String::as_str)
        .filter(|name| !name.contains(['(', '[']));
    let names = listed(written_names);
    if names.is_empty() {
        return String::new();
    }
    format!(", {preposition} {names}")
}
