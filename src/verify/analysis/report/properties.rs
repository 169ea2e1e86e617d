//! Words the findings about a property or a number that is never added, or never tested.

use super::reporter::{Finding, Reporter};
use crate::front::Game;
use crate::model::program::Name;
use crate::support::diagnostic::{Cure, nearest};
use crate::verify::analysis::usage::{Mention, Uses};

/// As a condition, `(has key)` needs two properties, `has` and `key`. An author who writes one of
/// these verbs there has most likely meant it as a test for `key` alone.
const POSSESSION_VERBS: [&str; 5] = ["has", "have", "holds", "holding", "carrying"];

/// The words for what a game does with a variable, which differ for a property and a number.
pub(super) struct Verbs {
    /// The verb for an effect, as in "no link adds it".
    pub(super) add: &'static str,
    /// The participle for a condition, as in "it is tested here".
    tested: &'static str,
}

impl Verbs {
    pub(super) fn of(game: &Game, variable: &Name) -> Self {
        if game.is_number(variable) {
            Self {
                add: "set",
                tested: "read",
            }
        } else {
            Self {
                add: "add",
                tested: "tested",
            }
        }
    }
}

impl Reporter<'_> {
    pub(super) fn never_added(&self, mention: Mention, property: &Name) -> Finding {
        let Verbs { add, tested } = Verbs::of(self.game, property);
        let is_tested = self.usage[property].first_test.is_some();
        // A variable that is only removed or kept has no test to point at.
        let used = if is_tested { tested } else { "named" };
        let meant = self
            .nearest_spelling(property, |uses| !uses.adds.is_empty())
            .filter(|_| !POSSESSION_VERBS.contains(&property.as_str()));
        Finding {
            message: format!("`{property}` is {used} here, but no link {add}s it"),
            origin: mention.origin(self.game),
            hints: vec![self.how_to_add(property, meant)],
            route: None,
            cure: respelling(property, meant),
        }
    }

    fn how_to_add(&self, property: &Name, meant: Option<&str>) -> String {
        if POSSESSION_VERBS.contains(&property.as_str()) {
            return format!(
                "({property} key) needs two properties, `{property}` and `key`; to test for one, \
                 write (when key …)"
            );
        }
        if let Some(meant) = meant {
            return format!("did you mean `{meant}`?");
        }
        if self.game.is_number(property) {
            format!("give some link the action (set {property} …)")
        } else {
            format!("give some link the action (add {property})")
        }
    }

    pub(super) fn never_tested(&self, mention: Mention, property: &Name) -> Finding {
        let message = if self.game.is_number(property) {
            format!("`{property}` is set here, but nothing tests it or shows it")
        } else {
            format!("`{property}` is added here, but no condition tests it")
        };
        let meant = self.nearest_spelling(property, |uses| uses.first_test.is_some());
        let hint = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "if it is a decoy, put never-tested = [{:?}] under [allow]",
                property.as_str()
            ),
        };
        Finding {
            message,
            origin: mention.origin(self.game),
            hints: vec![hint],
            route: None,
            cure: respelling(property, meant),
        }
    }

    /// The candidate property whose spelling is nearest, if any is near enough.
    fn nearest_spelling(&self, property: &Name, is_candidate: fn(&Uses) -> bool) -> Option<&str> {
        let candidates = self
            .usage
            .iter()
            .filter(|(_, uses)| is_candidate(uses))
            .map(|(name, _)| name.as_str());
        nearest(property.as_str(), candidates)
    }
}

fn respelling(property: &Name, meant: Option<&str>) -> Option<Cure> {
    Some(Cure::Respell {
        written: property.to_string(),
        meant: meant?.to_owned(),
    })
}
