//! Finds the addresses that outlive an edit and yet change their meaning.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Inputs;
use super::compile::recall;
use crate::build::queries::Compiler;
use crate::front::{Game, Quoting, variable_in_words};
use crate::model::program::{Name, VertexId};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, listed};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::explore::{Forgotten, Liveness, Pruning};

/// What the addresses of a site's pages mean. Deploy records hold this, so its fields and their order must stay.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Addresses {
    /// A digest of the logic that `forgotten` was worked out from.
    logic: Digest,
    naming: Digest,
    forgotten: Forgotten,
}

/// For a game that was just built as pages. Describes its addresses, and warns of those in `old` that change meaning.
pub(crate) fn review_bookmarks(
    compiler: &mut Compiler,
    inputs: &Inputs,
    old: Option<&Addresses>,
    warnings: &mut Vec<Diagnostic>,
) -> Option<Addresses> {
    let (game, pruning) = (
        compiler.read(&inputs.levels, &inputs.setup),
        inputs.setup.pruning,
    );
    let (logic, naming) = (
        (game.program.logic_digest(), pruning).fingerprint(),
        inputs.naming.identity(),
    );
    let old = old.filter(|old| old.naming == naming);
    if let Some(same) = old.filter(|old| old.logic == logic) {
        return Some(same.clone());
    }
    let forgotten = Forgotten::new(
        &Liveness::new(game.program.logic.clone(), pruning),
        game.program.start?,
    );
    let suspects = old
        .map(|old| old.forgotten.but_not_in(&forgotten))
        .unwrap_or_default();
    if let Some(explored) = (!suspects.is_empty())
        .then(|| recall(compiler, inputs))
        .flatten()
    {
        let mut changed = BTreeMap::<&str, (&Name, BTreeSet<VertexId>)>::new();
        for (name, vertex) in suspects
            .into_iter()
            .filter_map(|(name, at)| Some((name, explored.space.vertex(game.id(at)?)?)))
        {
            // An old address lives on as that of a state with the variable at its start, and misleads if there are others.
            let layout = vertex.code.layout();
            let Some((variable, _)) = layout.fields().find(|(it, _)| it.name().as_str() == name)
            else {
                continue;
            };
            let name = variable.name();
            let mask = layout.mask_of([name]);
            let has = |is_changed: bool| {
                vertex
                    .states()
                    .rows()
                    .any(|row| row.iter().zip(&mask).any(|(a, b)| a & b != 0) == is_changed)
            };
            if has(false) && has(true) {
                changed
                    .entry(name.as_written())
                    .or_insert((name, BTreeSet::new()))
                    .1
                    .insert(game.original(vertex.id));
            }
        }
        let mut found = Diagnostics::default();
        changed
            .values()
            .for_each(|(name, vertexes)| found.add(|| warning(&game, name, vertexes, pruning)));
        warnings.extend(found.finish());
    }
    Some(Addresses {
        logic,
        naming,
        forgotten,
    })
}

fn warning(
    game: &Game,
    name: &Name,
    vertexes: &BTreeSet<VertexId>,
    pruning: Pruning,
) -> Diagnostic {
    let (what, can_keep) = (
        variable_in_words(name, Quoting::Backticks),
        pruning == Pruning::On && !name.is_once() && name.counted_vertex().is_none(),
    );
    let places = listed(vertexes.iter().map(|&vertex| game.name(vertex)));
    let first = *vertexes.first().expect("a change is found at a vertex");
    Diagnostic::error(
        Code::ChangedBookmarks,
        format!(
            "players' bookmarks at {places} do not record {what}, which the game now needs there"
        ),
    )
    .into_warning()
    .on(game.locate(game.name_origin(first)))
    .hint("those bookmarks still open, but as if it had never changed since the start of the game")
    .hint("to retire every old bookmark instead, change `salt` under [build]")
    .hints(can_keep.then_some(
        "`keep` under [build] makes bookmarks record something before the game needs it",
    ))
}
