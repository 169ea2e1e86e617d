//! Finds keys of generated text that are tested and never set, which is most often a misspelling.

use std::collections::{BTreeMap, BTreeSet};

use crate::front::syntax::Origin;
use crate::model::program::Key;
use crate::support::diagnostic::{Code, Diagnostic};

#[derive(Debug, Default)]
pub(crate) struct KeyUses {
    /// Each key that is set, with its value.
    pub(super) set: Vec<(Key, Key)>,
    /// Each key with the values that it is compared to.
    pub(super) tested: Vec<(KeyAt, Vec<KeyAt>)>,
}

pub(super) type KeyAt = (Key, Origin);

pub(crate) fn check_keys(
    all: &[&KeyUses],
    mut report: impl FnMut(Origin, &dyn Fn() -> Diagnostic),
) {
    let mut set: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (key, value) in all.iter().flat_map(|uses| &uses.set) {
        set.entry(key.as_str()).or_default().insert(value.as_str());
    }
    for ((key, origin), values) in all.iter().flat_map(|uses| &uses.tested) {
        let Some(known) = set.get(key.as_str()) else {
            let error =
                || Diagnostic::error(Code::UnknownName, format!("no `set-key` sets `{key}`"));
            report(*origin, &|| {
                error().suggest(key.as_str(), set.keys().copied())
            });
            continue;
        };
        for (value, origin) in values
            .iter()
            .filter(|(value, _)| !known.contains(value.as_str()))
        {
            report(*origin, &|| {
                Diagnostic::error(
                    Code::UnknownName,
                    format!("no `set-key` sets `{key}` to `{value}`"),
                )
                .into_warning()
                .suggest(value.as_str(), known.iter().copied())
            });
        }
    }
}
