//! Puts the top of each included file where its `INCLUDE` stands.

use std::collections::BTreeMap;

use crate::front::ink::problems::Problems;
use crate::front::ink::syntax::ast::{Line, Statement, Tree, contains};
use crate::front::ink::syntax::included_name;
use crate::support::diagnostic::{Code, Diagnostic, with_commas};

/// Files that each include the next twice would otherwise multiply without end.
const MAX_INCLUDES: usize = 100_000;

/// A file whose lines are being taken.
struct Reading<'a> {
    file: usize,
    lines: std::slice::Iter<'a, Line>,
    /// The `INCLUDE` that asked for the file, which stands for a line break after it.
    include: Option<&'a Line>,
}

/// The content before the first knot, with that of each included file in its place.
pub(super) fn top_lines<'a>(trees: &[&'a Tree], problems: &mut Problems) -> Vec<&'a Line> {
    let names = trees.iter().map(|tree| tree.file_name.as_str());
    let positions: BTreeMap<&str, usize> = names.zip(0..).collect();
    let mut is_included = vec![false; trees.len()];
    let mut include_count = 0;
    let mut lines = Vec::new();
    let mut open = vec![Reading {
        file: 0,
        lines: trees[0].top.iter(),
        include: None,
    }];
    while let Some(reading) = open.last_mut() {
        let Some(line) = reading.lines.next() else {
            lines.extend(reading.include);
            open.pop();
            continue;
        };
        let Statement::Include(path) = &line.statement else {
            lines.push(line);
            continue;
        };
        let name = included_name(&trees[0].file_name, path);
        let Some(&file) = positions.get(name.as_str()) else {
            let error =
                Diagnostic::error(Code::Io, format!("there is no file `{path}` to include"));
            let hint = "a path starts from the folder of the story's main file";
            problems.add(line.origin, error.hint(hint));
            continue;
        };
        include_count += 1;
        if include_count > MAX_INCLUDES {
            let most = with_commas(MAX_INCLUDES as u64);
            let message = format!("the story includes files more than {most} times");
            problems.error(line.origin, Code::Limit, message);
            break;
        }
        if open.iter().any(|reading| reading.file == file) {
            let message = format!("`{path}` is included from within itself");
            problems.error(line.origin, Code::DuplicateName, message);
        } else if is_included[file] && contains(&trees[file].top, has_label) {
            let message =
                format!("`{path}` is included already, and its labels cannot stand twice");
            problems.error(line.origin, Code::DuplicateName, message);
        } else {
            is_included[file] = true;
            open.push(Reading {
                file,
                lines: trees[file].top.iter(),
                include: Some(line),
            });
        }
    }
    lines
}

fn has_label(statement: &Statement) -> bool {
    match statement {
        Statement::Gather(gather) => gather.label.is_some(),
        Statement::Choice(choice) => choice.label.is_some(),
        _ => false,
    }
}
