//! Finds the variables that old addresses leave out, and that an edit has made the game need.

use std::collections::{BTreeMap, BTreeSet};

use crate::front::{Game, Quoting, variable_in_words};
use crate::model::program::{Name, VariableKind, VertexId};
use crate::support::diagnostic::{Code, Diagnostic, listed};
use crate::verify::analysis::Explored;
use crate::verify::explore::{Pruning, Reached, Remembered};

pub(super) fn needed_again(
    explored: &Explored,
    suspects: &[Remembered<'_>],
    pruning: Pruning,
) -> Vec<Diagnostic> {
    let changes = changes(explored, suspects);
    let described = changes
        .values()
        .map(|change| describe(&explored.game, change, pruning));
    described.collect()
}

/// A variable that old addresses do not record, and the written vertexes at which that misleads.
struct Change<'a> {
    variable: &'a Name,
    vertexes: BTreeSet<VertexId>,
}

/// The aspects of one item make one change, so the changes are keyed by the written name.
fn changes<'a>(
    explored: &'a Explored,
    suspects: &[Remembered<'_>],
) -> BTreeMap<&'a Name, Change<'a>> {
    let mut changes = BTreeMap::new();
    for suspect in suspects {
        if let Some(id) = explored.game.id(suspect.vertex)
            && let Some(vertex) = explored.space.vertex(id)
            && let Some(variable) = variable_if_misleading(vertex, suspect.variable)
        {
            let change = changes.entry(variable.written()).or_insert(Change {
                variable,
                vertexes: BTreeSet::new(),
            });
            change.vertexes.insert(explored.game.original(id));
        }
    }
    changes
}

/// An old address lives on as that of a state with the variable at its start. That misleads if the
/// vertex also has states in which the variable has changed.
fn variable_if_misleading<'a>(vertex: Reached<'a>, spelling: &str) -> Option<&'a Name> {
    let mut fields = vertex.code.layout().fields();
    let (variable, field) = fields.find(|(variable, _)| variable.name().as_str() == spelling)?;
    let is_at_start = |row: &[u64]| field.read(row) == 0;
    let states = vertex.states();
    let misleads = states.rows().any(is_at_start) && !states.rows().all(is_at_start);
    misleads.then(|| variable.name())
}

fn describe(game: &Game, change: &Change<'_>, pruning: Pruning) -> Diagnostic {
    let what = variable_in_words(change.variable, Quoting::Backticks);
    let places = listed(change.vertexes.iter().map(|&vertex| game.name(vertex)));
    let first = *change
        .vertexes
        .first()
        .expect("a change is found at a vertex");
    let message = format!(
        "players' bookmarks at {places} do not record {what}, which the game now needs there"
    );
    let error = Diagnostic::error(Code::ChangedBookmarks, message)
        .on(game.locate(game.name_origin(first)))
        .hint("those bookmarks would open as if it had never changed since the start of the game")
        .hint("to keep them, take the new test out, or let only a new choice lead to it");
    // `keep` takes only names that an author can write.
    let can_be_named = !matches!(
        change.variable.kind(),
        Some(VariableKind::Once { .. } | VariableKind::Visits { .. })
    );
    if pruning == Pruning::On && can_be_named {
        return error.hint(
            "`keep` under [build] makes bookmarks record something before the game needs it",
        );
    }
    error
}
