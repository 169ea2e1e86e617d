//! Finds keys of generated text that are tested but never set, which is most often a misspelling.

use std::collections::{BTreeMap, BTreeSet};

use crate::front::syntax::{Form, Origin};
use crate::model::program::Key;
use crate::support::diagnostic::{Code, Diagnostic};

/// The keys that some generated text sets and tests.
#[derive(Debug, Default)]
pub(crate) struct KeyUses {
    pub(super) assignments: Vec<KeyAssignment>,
    pub(super) tests: Vec<KeyTest>,
}

/// A `set-key` form.
#[derive(Debug)]
pub(super) struct KeyAssignment {
    pub(super) key: Key,
    pub(super) value: Key,
}

/// An `if-key` or a `switch-key` form.
#[derive(Debug)]
pub(super) struct KeyTest {
    pub(super) key: KeyMention,
    /// The values that the key is compared with.
    pub(super) values: Vec<KeyMention>,
}

/// The name of a key or of one of its values, with where it is written.
#[derive(Debug)]
pub(super) struct KeyMention {
    pub(super) name: Key,
    origin: Origin,
}

impl KeyMention {
    /// Gives `None` unless the form is a symbol.
    pub(super) fn of(form: &Form) -> Option<Self> {
        Some(Self {
            name: Key::new(form.symbol()?),
            origin: form.origin,
        })
    }
}

/// Reports an error for each tested key that nothing sets, and a warning for each tested value
/// that its key is never set to.
pub(crate) fn check_keys(
    all_uses: &[&KeyUses],
    mut report: impl FnMut(Origin, &dyn Fn() -> Diagnostic),
) {
    let mut values_by_key: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for assignment in all_uses.iter().flat_map(|uses| &uses.assignments) {
        let values = values_by_key.entry(assignment.key.as_str()).or_default();
        values.insert(assignment.value.as_str());
    }

    for test in all_uses.iter().flat_map(|uses| &uses.tests) {
        let key = &test.key.name;
        let Some(assigned) = values_by_key.get(key.as_str()) else {
            report(test.key.origin, &|| {
                Diagnostic::error(Code::UnknownName, format!("no `set-key` sets `{key}`"))
                    .suggest(key.as_str(), values_by_key.keys().copied())
            });
            continue;
        };
        for mention in &test.values {
            let value = &mention.name;
            if assigned.contains(value.as_str()) {
                continue;
            }
            report(mention.origin, &|| {
                let message = format!("no `set-key` sets `{key}` to `{value}`");
                Diagnostic::error(Code::UnknownName, message)
                    .into_warning()
                    .suggest(value.as_str(), assigned.iter().copied())
            });
        }
    }
}
