//! The `rename` command.

use serde_json::json;

use super::printer::{Printer, display_path};
use super::{Outcome, args, current_project};
use crate::build::project::{self, Home, OpenGame, Unsaved, write_edits};
use crate::front::names::{NameIndex, SymbolId};
use crate::support::diagnostic::{Code, Diagnostic, Result, counted, listed};

pub(super) fn rename(args: &args::Rename, printer: &Printer) -> Outcome {
    let mut game = OpenGame::new(Home::Project(current_project()?.root().to_owned()));
    let unsaved = Unsaved::default();
    let snapshot = game.read(&unsaved)?;
    if !snapshot.reading.is_ok() {
        return Err(snapshot.reading.diagnostics);
    }
    let index = game.names(&snapshot);
    let id = find_symbol(&index, args)?;

    // The new name of a stitch may be given with its knot, as the old one is.
    let old = index.full_path(id);
    let prefix = &old[..old.len() - index[id].name.len()];
    let name = args.new.strip_prefix(prefix).unwrap_or(&args.new);
    let edits = project::rename(&mut game, &unsaved, (&snapshot, &index), id, name)?;
    write_edits(&edits)?;

    let kind = index[id].kind.word();
    let count = index.occurrences_of(id).len();
    let files: Vec<String> = edits.iter().map(|edit| display_path(&edit.path)).collect();
    let text = format!(
        "Renamed the {kind} `{old}` to `{prefix}{name}`, in {}. Changed {}.",
        counted(count as u64, "place"),
        listed(files.iter().map(String::as_str)),
    );
    let json = json!({ "kind": kind, "places": count, "files": files });
    printer.success(&[], &text, json)
}

fn find_symbol(index: &NameIndex, args: &args::Rename) -> Result<SymbolId> {
    let old = &args.old;
    let key = index.rules.key(old);
    let has_name = |&id: &SymbolId| {
        [index.path(id), index.full_path(id)]
            .iter()
            .any(|path| index.rules.key(path) == key)
    };
    let named: Vec<SymbolId> = index.ids().filter(has_name).collect();
    let kinds = listed(named.iter().map(|&id| index[id].kind.word()));
    let has_kind = |&&id: &&SymbolId| {
        let wanted = args.kind.as_ref();
        wanted.is_none_or(|kind| kind.eq_ignore_ascii_case(index[id].kind.word()))
    };
    let candidates: Vec<&SymbolId> = named.iter().filter(has_kind).collect();
    if let [&only] = candidates[..] {
        return Ok(only);
    }
    if !named.is_empty() {
        let message = format!("it is not clear which `{old}` is meant");
        let paths: Vec<String> = named.iter().map(|&id| index.full_path(id)).collect();
        let hint = if paths.iter().any(|path| index.rules.key(path) != key) {
            format!("the game has {}", listed(paths.iter().map(String::as_str)))
        } else {
            format!("choose one with --kind; the game has {kinds}")
        };
        return Err(Diagnostic::error(Code::BadArgument, message).hint(hint));
    }

    let error = Diagnostic::error(Code::UnknownName, format!("nothing is named `{old}`"));
    let last_name = old.rsplit('.').next().unwrap_or(old);
    if let Some(inner) = index.ids().find(|&id| index[id].name == last_name) {
        return Err(error.did_you_mean(old, &index.path(inner)));
    }
    let paths: Vec<String> = index.ids().map(|id| index.path(id)).collect();
    Err(error.suggest(old, paths.iter().map(String::as_str)))
}
