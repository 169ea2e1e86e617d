//! Works out the edits that give something a new name, and makes sure that they do nothing else.

use std::collections::BTreeMap;
use std::iter::successors;
use std::path::PathBuf;

use toml_edit::{DocumentMut, Item, Table};

use super::open_game::{OpenGame, Snapshot};
use super::unsaved::Unsaved;
use crate::build::pipeline::is_in_bookmarks;
use crate::build::queries::Notation;
use crate::front::names::{NameIndex, NameKind, SymbolId};
use crate::model::program::VertexName;
use crate::support::diagnostic::{Code, Diagnostic, Replacement, SavedText, SourceSpan};

const TABLE: &str = "renamed";

pub(crate) struct FileEdit {
    pub(crate) path: PathBuf,
    pub(crate) text: SavedText,
    /// These are in order.
    pub(crate) replacements: Vec<Replacement>,
}

/// `snapshot` and `index` must be of the game as it now is. Nothing is written.
pub(crate) fn rename(
    game: &mut OpenGame,
    unsaved: &Unsaved,
    (snapshot, index): (&Snapshot, &NameIndex),
    id: SymbolId,
    name: &str,
) -> Result<Vec<FileEdit>, Vec<Diagnostic>> {
    let old_path = index.path(id);
    let refuse = |reason: &str| {
        let message = format!("`{old_path}` cannot be renamed to `{name}`: {reason}");
        Diagnostic::error(Code::BadArgument, message)
    };
    if let Some(reason) = index.rules.refuse(name) {
        return Err(refuse(reason).into());
    }
    if let Some(error) = snapshot.reading.diagnostics.iter().find(|it| it.is_error()) {
        let reason = format!("the game has an error, which may hide some of its uses: {error}");
        return Err(refuse(&reason).into());
    }
    if let Some(reason) = snapshot.reading.game.why_name_seeds(&index[id]) {
        return Err(refuse(&reason).into());
    }
    if let Some(other) = rival(index, id, name, snapshot.inputs.setup.notation) {
        let kind = index[other].kind.word();
        let mut error = refuse(&format!("the {kind} `{}` has that name", index.path(other)));
        if let Some(first) = index.occurrences_of(other).first() {
            error = error.on(SourceSpan {
                source: &index.sources[first.spot.file],
                span: first.spot.span,
            });
        }
        return Err(error.into());
    }

    let mut replacements = BTreeMap::<usize, Vec<Replacement>>::new();
    for occurrence in index.occurrences_of(id) {
        let spot = occurrence.spot;
        replacements
            .entry(spot.file)
            .or_default()
            .push(Replacement {
                span: spot.span,
                text: name.to_owned(),
            });
    }
    if game.has_settings()
        && let Some([old, new]) = line_for(snapshot, index, id, name)
    {
        let mut lines = snapshot.inputs.criteria.renamed.iter();
        if let Some(line) = lines.find(|it| are_same(it.old.name.as_str(), &old)) {
            let reason = format!(
                "[renamed] says already that `{old}` has become `{}`, and it can say only one thing of a name",
                line.new.name
            );
            return Err(refuse(&reason).into());
        }
        let settings = index.sources.len() - 1;
        let own = replacements.entry(settings).or_default();
        own.extend(record(index.sources[settings].text(), &old, &new));
        own.sort_by_key(|it| it.span);
    }

    let mut edits = Vec::new();
    for (file, replacements) in replacements {
        let name = index.sources[file].name();
        edits.push(FileEdit {
            path: game.path_of(name),
            text: game.text_of(name, unsaved)?,
            replacements,
        });
    }
    let mut edited = unsaved.clone();
    for edit in &edits {
        edited.insert(&edit.path, edit.text.edited(&edit.replacements).into());
    }
    let after = game
        .read(&edited)
        .map_err(|errors| refuse(errors[0].message()))?;
    if let Some(problem) = new_problem(snapshot, &after) {
        let reason = format!("that would cause a new problem: {}", problem.message());
        return Err(refuse(&reason).into());
    }
    // Where the new name is taken for a word of the language, such as `not`, it is no use of a name.
    let renamed = game.names(&after);
    let parents = index[id].parent.map(|parent| index.full_path(parent) + ".");
    let new_path = parents.unwrap_or_default() + name;
    let is_it =
        |&it: &SymbolId| renamed[it].kind == index[id].kind && renamed.full_path(it) == new_path;
    let count = renamed
        .ids()
        .find(is_it)
        .map(|it| renamed.occurrences_of(it).len());
    if count != Some(index.occurrences_of(id).len()) {
        return Err(refuse("that word has a meaning of its own where the name stands").into());
    }
    Ok(edits)
}

/// Finds something else that has the name, and that could be taken for the symbol. A line under
/// `[renamed]` applies to names of all kinds, so the kind makes no difference.
fn rival(index: &NameIndex, id: SymbolId, name: &str, notation: Notation) -> Option<SymbolId> {
    let home = |id: SymbolId| {
        let is_global = index[id].parent.is_none() || index[id].kind == NameKind::ListItem;
        index.lineage(id).last().filter(|_| !is_global)
    };
    let can_meet = |other: SymbolId| match (home(id), home(other)) {
        (Some(own), Some(others)) => notation == Notation::Ink && own == others,
        _ => true,
    };
    let mut others = index.ids().filter(|&other| other != id);
    others.find(|&other| are_same(&index[other].name, name) && can_meet(other))
}

/// The old and the new name as a line under `[renamed]` has them, if one is needed.
fn line_for(
    snapshot: &Snapshot,
    index: &NameIndex,
    id: SymbolId,
    name: &str,
) -> Option<[String; 2]> {
    let symbol = &index[id];
    let mut old = index.path(id);
    let mut new = format!("{}{name}", &old[..old.len() - symbol.name.len()]);
    if symbol.kind == NameKind::Temporary {
        old.clone_from(&symbol.name);
        name.clone_into(&mut new);
        // The line applies in every knot, so it would rename another knot's temporary too.
        let is_namesake = |other| {
            [&old, &new]
                .iter()
                .any(|it| are_same(it, &index[other].name))
        };
        if index.ids().any(|other| other != id && is_namesake(other)) {
            return None;
        }
    }
    let is_held = is_in_bookmarks(
        &snapshot.reading.game,
        &snapshot.inputs,
        &VertexName::new(&old),
    );
    (is_held && !are_same(&old, &new)).then_some([old, new])
}

/// Letter case does not count in what players have stored.
fn are_same(left: &str, right: &str) -> bool {
    VertexName::new(left) == VertexName::new(right)
}

/// The edit of the settings that records a new name. A name that is changed back loses its lines.
fn record(settings: &str, old: &str, new: &str) -> Option<Replacement> {
    let mut document: DocumentMut = settings.parse().ok()?;
    let keys = document.iter().map(|(key, _)| key);
    let key = keys.filter(|key| key.eq_ignore_ascii_case(TABLE)).last();
    let key = key.unwrap_or(TABLE).to_owned();
    let table = document.entry(&key).or_insert(Item::Table(Table::new()));
    let table = table.as_table_like_mut()?;

    let earlier_name = |name: &String| {
        let is_it = |later: &Item| later.as_str().is_some_and(|later| are_same(later, name));
        let (earlier, _) = table.iter().find(|(_, later)| is_it(later))?;
        Some(earlier.to_owned())
    };
    let earlier_names: Vec<String> =
        successors(earlier_name(&old.to_owned()), earlier_name).collect();
    if let Some(position) = earlier_names.iter().position(|it| are_same(it, new)) {
        for undone in &earlier_names[..=position] {
            table.remove(undone);
        }
    } else {
        table.insert(old, toml_edit::value(new));
    }
    Some(difference(settings, &document.to_string()))
}

/// The one replacement that turns a text into another.
fn difference(old: &str, new: &str) -> Replacement {
    let common_length = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        let same = pairs.take_while(|(left, right)| left == right);
        same.map(|(character, _)| character.len_utf8()).sum()
    };
    let start = common_length(&mut old.chars().zip(new.chars()));
    let old_rest = &old[start..];
    let new_rest = &new[start..];
    let suffix = common_length(&mut old_rest.chars().rev().zip(new_rest.chars().rev()));
    Replacement {
        span: (start..old.len() - suffix).into(),
        text: new_rest[..new_rest.len() - suffix].to_owned(),
    }
}

/// An error or a warning that the game had not.
fn new_problem<'a>(before: &Snapshot, after: &'a Snapshot) -> Option<&'a Diagnostic> {
    let after = &after.reading.diagnostics;
    let count = |all: &[Diagnostic], sample: &Diagnostic| {
        let is_alike = |it: &&Diagnostic| it.code == sample.code && it.file() == sample.file();
        all.iter().filter(is_alike).count()
    };
    let is_new = |it: &&Diagnostic| count(after, it) > count(&before.reading.diagnostics, it);
    after.iter().find(is_new)
}
