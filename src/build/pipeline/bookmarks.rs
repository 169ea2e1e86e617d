//! Finds the addresses of pages that outlive an edit, and yet change their meaning.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::exploring::recall;
use super::{Inputs, Report};
use crate::build::queries::Compiler;
use crate::front::{Game, Quoting, variable_in_words};
use crate::model::program::{Name, VariableKind, VertexId};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, listed};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::Explored;
use crate::verify::explore::{Forgotten, Pruning, Reached, Remembered};

/// What the addresses of a site's pages mean. Deploy records hold this, so its fields and their
/// order must stay.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Addresses {
    /// A digest of the logic that `forgotten` was worked out from.
    logic: Digest,
    naming: Digest,
    forgotten: Forgotten,
}

pub(crate) struct Review {
    pub(crate) addresses: Addresses,
    /// These tell of the old addresses that now mean something else.
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Compares the addresses of the build in `report` with `old` ones. Only pages have addresses, so
/// this gives `None` for the player format.
pub(crate) fn review_bookmarks(
    compiler: &mut Compiler,
    inputs: &Inputs,
    report: &Report,
    old: Option<&Addresses>,
) -> Option<Review> {
    let pruning = inputs.setup.pruning;
    let logic = (report.logic?, pruning).fingerprint();
    let naming = inputs.naming.identity();
    // Under another naming every old address is retired, so none can mislead.
    let old = old.filter(|old| old.naming == naming);
    if let Some(old) = old
        && old.logic == logic
    {
        return Some(Review {
            addresses: old.clone(),
            warnings: Vec::new(),
        });
    }

    let game = compiler.read(&inputs.levels, &inputs.setup);
    let forgotten = Forgotten::new(&compiler.liveness(), game.program.start?);
    let suspects = old
        .map(|old| old.forgotten.remembered_in(&forgotten))
        .unwrap_or_default();
    let mut warnings = Diagnostics::default();
    if !suspects.is_empty() {
        let explored = recall(compiler, inputs)?;
        for change in changes(&explored, &suspects).values() {
            warnings.add(|| describe(&game, change, pruning));
        }
    }
    Some(Review {
        addresses: Addresses {
            logic,
            naming,
            forgotten,
        },
        warnings: warnings.finish(),
    })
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
    let warning = Diagnostic::error(Code::ChangedBookmarks, message)
        .into_warning()
        .on(game.locate(game.name_origin(first)))
        .hint(
            "those bookmarks still open, but as if it had never changed since the start of \
             the game",
        )
        .hint("to retire every old bookmark instead, change `salt` under [build]");
    // `keep` takes only names that an author can write.
    let can_be_named = !matches!(
        change.variable.kind(),
        Some(VariableKind::Once { .. } | VariableKind::Visits { .. })
    );
    if pruning == Pruning::On && can_be_named {
        return warning.hint(
            "`keep` under [build] makes bookmarks record something before the game needs it",
        );
    }
    warning
}
