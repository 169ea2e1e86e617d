//! What may be typed at a place in a story, going by the start of its line.

use super::scope::{GLOBALS, PLACES, Scope};
use crate::front::ink::compile::builtin_names;
use crate::front::ink::syntax::{RESERVED_WORDS, is_name_character};
use crate::front::names::{Completions, NameIndex, NameKind, NameRules, SymbolId};

const ENDINGS: [&str; 2] = ["END", "DONE"];
/// The starts of the lines that are logic to their end.
const LOGIC_MARKS: [&str; 4] = ["~", "VAR ", "CONST ", "// advgen:"];

pub(super) struct InkNames;

impl NameRules for InkNames {
    fn key(&self, name: &str) -> String {
        name.to_owned()
    }

    fn refuse(&self, name: &str) -> Option<&'static str> {
        if !name.chars().all(is_name_character) || name.bytes().all(|it| it.is_ascii_digit()) {
            return Some("a name in Ink has letters, and perhaps digits and `_`");
        }
        let mut own_words = RESERVED_WORDS
            .into_iter()
            .chain(ENDINGS)
            .chain(builtin_names());
        own_words
            .any(|word| word == name)
            .then_some("that word has a meaning of its own in Ink")
    }

    fn complete(&self, index: &NameIndex, file: usize, offset: usize) -> Completions {
        let text = index.sources[file].text();
        let line = text[..offset].rsplit('\n').next().unwrap_or_default();
        let before_word = line.trim_end_matches(is_name_character);
        let before_path = line.trim_end_matches(|it| it == '.' || is_name_character(it));
        let is_target = ["->", "<-"]
            .iter()
            .any(|it| before_path.trim_end().ends_with(it));
        if !is_target && !is_logic(before_path) {
            return Completions::default();
        }

        let scope = Scope {
            index,
            flow: index.place_at(file, offset),
        };
        let mut completions = Completions {
            typed: (offset - (line.len() - before_word.len())..offset).into(),
            ..Completions::default()
        };
        if let Some(outer) = before_word[before_path.len()..].strip_suffix('.') {
            completions.symbols = members(scope, outer);
            return completions;
        }
        completions.symbols = visible(scope);
        if is_target {
            let is_destination = |kind: NameKind| kind.is_place() || kind == NameKind::Label;
            completions
                .symbols
                .retain(|&id| is_destination(index[id].kind));
            completions.keywords.extend(ENDINGS);
        } else {
            completions.keywords.extend(builtin_names());
        }
        completions
    }
}

/// Whether an expression may follow this start of a line.
fn is_logic(line: &str) -> bool {
    if LOGIC_MARKS
        .iter()
        .any(|mark| line.trim_start().starts_with(mark))
    {
        return true;
    }
    // In braces, text follows a colon or a bar.
    let last_mark = line
        .replace("||", "")
        .chars()
        .rfind(|it| "{}:|".contains(*it));
    last_mark == Some('{')
}

/// What may follow a path and a dot.
fn members(scope: Scope<'_>, path: &str) -> Vec<SymbolId> {
    let index = scope.index;
    let list = index.child(None, path, &[NameKind::List]);
    let Some(outer) = list.or_else(|| scope.place(path).pop()) else {
        return Vec::new();
    };
    let mut children = index.children_of(outer).to_vec();
    children.retain(|&id| index[id].kind != NameKind::Temporary);
    children
}

/// All that can be named without a path.
fn visible(scope: Scope<'_>) -> Vec<SymbolId> {
    let outward = scope.outward();
    let is_visible = |&id: &SymbolId| {
        let symbol = &scope.index[id];
        match symbol.kind {
            NameKind::ListItem => true,
            NameKind::Temporary => symbol.parent == scope.flow,
            kind if PLACES.contains(&kind) => outward.contains(&symbol.parent),
            kind => GLOBALS.contains(&kind),
        }
    };
    scope.index.ids().filter(is_visible).collect()
}
