//! Applies the `[allow]` table of the settings to findings, and checks the names in that table.

use std::collections::BTreeSet;

use super::facts::{Fact, Subject};
use super::usage::Usage;
use super::{Allowance, Criteria};
use crate::front::Game;
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics};

/// Whether `allows` accepts the name of a finding's vertex, its property or its item.
pub(super) fn is_allowed(
    game: &Game,
    fact: Fact<'_>,
    subject: &Subject<'_>,
    allows: impl Fn(&str) -> bool,
) -> bool {
    allows(game.name(subject.vertex))
        || subject.property.is_some_and(|name| allows(name.as_str()))
        || item_of(game, fact).is_some_and(allows)
}

/// The name of the item whose declaration a finding points into.
fn item_of<'a>(game: &'a Game, fact: Fact<'_>) -> Option<&'a str> {
    let (Fact::Trap(vertex, modifier) | Fact::NeverTrue(vertex, modifier)) = fact else {
        return None;
    };
    let item = game.item_declared_at(game.modifier_origins(vertex, modifier).condition)?;
    Some(item.as_str())
}

/// Warns of each allowed name that the game does not have. A misspelt name would allow nothing, and
/// leave the author wondering why.
pub(super) fn warn_of_unknown_names(
    game: &Game,
    usage: &Usage<'_>,
    criteria: &Criteria,
) -> Vec<Diagnostic> {
    let mut findings = Diagnostics::default();
    for (code, allowance) in &criteria.allowances {
        let Allowance::For(allowed_names) = allowance else {
            continue;
        };
        let known = AllowableNames::new(game, usage, *code);
        for named in allowed_names {
            let name = named.name.as_str();
            if known.names.contains(name) {
                continue;
            }
            findings.add(|| {
                let message = format!("the game has no {} named `{}`", known.noun, named.name);
                Diagnostic::error(Code::Config, message)
                    .into_warning()
                    .at(&criteria.source, named.span)
                    .suggest(name, known.names.iter().copied())
            });
        }
    }
    findings.finish()
}

/// The names for which one kind of finding can be allowed.
struct AllowableNames<'a> {
    /// What the names belong to, as a message puts it.
    noun: &'static str,
    names: BTreeSet<&'a str>,
}

impl<'a> AllowableNames<'a> {
    fn new(game: &'a Game, usage: &Usage<'a>, code: Code) -> Self {
        let mut noun = "vertex";
        let mut names: BTreeSet<&str> = game.names().collect();
        match code {
            Code::NeverAdded | Code::NeverTested => {
                noun = "vertex or property";
                names.extend(usage.keys().map(|&property| property.as_str()));
            }
            Code::MissingVertex => {
                names.extend(game.unresolved.iter().map(|name| name.missing.as_str()));
            }
            Code::Unwinnable | Code::NeverTrue if game.has_items() => {
                noun = "vertex or item";
                names.extend(game.item_names().map(|item| item.as_str()));
            }
            _ => {}
        }
        Self { noun, names }
    }
}
