//! Checks `[renamed]` against the names that a game has.

use std::collections::{BTreeMap, BTreeSet};

use super::Inputs;
use crate::front::Game;
use crate::model::program::VertexName;
use crate::support::diagnostic::{Code, Diagnostic};
use crate::verify::analysis::Renaming;

/// The game must have no error.
pub(super) fn check_renamed(game: &Game, inputs: &Inputs) -> Vec<Diagnostic> {
    let criteria = &inputs.criteria;
    if criteria.renamed.is_empty() {
        return Vec::new();
    }
    let renames = &inputs.page_settings.renames;
    let kinds = spellings_by_kind(game);

    // Two things of one kind with the same first spelling would share their pages' names.
    let mut clashing = BTreeSet::new();
    for spellings in &kinds {
        let mut by_first = BTreeMap::new();
        for spelling in spellings {
            if let Some(other) = by_first.insert(renames.first_spelling(spelling), spelling) {
                clashing.extend([other, spelling]);
            }
        }
    }

    let mut diagnostics = Vec::new();
    for line in &criteria.renamed {
        let old = line.old.name.as_str();
        let new = line.new.name.as_str();
        // A stitch gets a new name too when its knot does.
        let mut lines = criteria.renamed.iter();
        let is_renamed_again = lines.any(|it| renames.is_part_of(it.old.name.as_str(), new));
        if clashing.iter().any(|it| renames.is_part_of(old, it)) {
            diagnostics.push(still_in_use(line).at(&criteria.source, line.old.span));
        } else if !is_renamed_again && !kinds.iter().flatten().any(|it| renames.is_part_of(new, it))
        {
            let message = format!(
                "nothing that a bookmark can hold is named `{new}`, so this line does nothing"
            );
            let known = kinds.iter().flatten().map(String::as_str);
            let warning = Diagnostic::error(Code::Config, message)
                .into_warning()
                .at(&criteria.source, line.new.span)
                .suggest(new, known)
                .hint("the old name goes on the left, and the new one on the right");
            diagnostics.push(warning);
        }
    }
    diagnostics
}

/// All spellings that a bookmark or a saved game can hold.
fn spellings_by_kind(game: &Game) -> Vec<Vec<String>> {
    let mut kinds = vec![game.vertex_spellings(), game.variable_spellings()];
    kinds.extend(game.numbers().map(|number| number.labels.to_vec()));
    kinds
}

/// Whether a change of this name needs a line under `[renamed]`.
pub(crate) fn is_in_bookmarks(game: &Game, inputs: &Inputs, name: &VertexName) -> bool {
    let renames = &inputs.page_settings.renames;
    let mut spellings = spellings_by_kind(game).into_iter().flatten();
    spellings.any(|spelling| renames.is_part_of(name.as_str(), &spelling))
}

fn still_in_use(line: &Renaming) -> Diagnostic {
    let old = &line.old.name;
    let new = &line.new.name;
    let message =
        format!("the game has both `{old}` and `{new}`, so a bookmark could not tell them apart");
    Diagnostic::error(Code::Config, message)
        .hint(format!(
            "if you have missed a `{old}` while renaming, change that too"
        ))
        .hint(format!("if `{old}` is something new, give it another name"))
}
