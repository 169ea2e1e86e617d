//! `[renamed]`, which gives each old name its new one.

use crate::build::project::settings::Settings;
use crate::model::program::VertexName;
use crate::verify::analysis::{Renaming, SpannedName};

pub(super) fn read(settings: &mut Settings<'_>) -> Vec<Renaming> {
    let mut all: Vec<Renaming> = Vec::new();
    for (old, new) in settings.text_pairs(
        "renamed",
        r#"a name in double quotes, as in key = "brass-key""#,
    ) {
        let renaming = Renaming {
            old: SpannedName {
                name: VertexName::new(old.value.trim()),
                span: old.span,
            },
            new: SpannedName {
                name: VertexName::new(new.value.trim()),
                span: new.span,
            },
        };
        match conflict(&all, &renaming) {
            Some(message) => settings.refuse(renaming.old.span, message),
            None => all.push(renaming),
        }
    }
    all
}

/// Says why a line cannot stand beside the earlier ones, if it cannot.
fn conflict(earlier: &[Renaming], line: &Renaming) -> Option<String> {
    let old = &line.old.name;
    let new = &line.new.name;
    if old.as_str().is_empty() || new.as_str().is_empty() {
        return Some("a name cannot be empty".to_owned());
    }
    if earlier.iter().any(|it| it.old.name == *old) {
        return Some(format!("`{old}` is given twice"));
    }
    if let Some(other) = earlier.iter().find(|it| it.new.name == *new) {
        let other = &other.old.name;
        return Some(format!(
            "`{other}` and `{old}` cannot both have become `{new}`; if one name followed the \
             other, write {other} = \"{old}\" and {old} = \"{new}\""
        ));
    }
    let next_name = |name: &&VertexName| {
        let line = earlier.iter().find(|it| it.old.name == **name)?;
        Some(&line.new.name)
    };
    let mut later_names = std::iter::successors(Some(new), next_name);
    if later_names.any(|name| name == old) {
        return Some(format!(
            "`{old}` is renamed to itself in the end; for a name that you have changed back, \
             remove its lines"
        ));
    }
    None
}
