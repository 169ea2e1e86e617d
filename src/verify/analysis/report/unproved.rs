//! Says what a search that was cut short leaves unknown, and why.

use std::collections::BTreeSet;

use super::Reporter;
use crate::support::diagnostic::{Code, Diagnostic, counted, listed, with_commas};
use crate::verify::analysis::{Criteria, Cutoff, Event, Obstacle};

/// `unknown` completes "it is not known …".
pub(crate) fn not_proved(
    unknown: &str,
    Cutoff { obstacle, blame }: &Cutoff,
    criteria: &Criteria,
) -> Diagnostic {
    let limits = criteria.limits;
    let (why, cure) = match obstacle {
        Obstacle::Time => (
            format!("did not end within {}", counted(limits.seconds, "second")),
            "raise `max-seconds` under [check] in advgen.toml",
        ),
        Obstacle::Memory => (
            format!("did not fit in {} MB", with_commas(limits.megabytes)),
            "raise `max-megabytes` under [check] in advgen.toml",
        ),
        Obstacle::Seeds => (
            "met a generated link or a `roll` with too many seeds to list".to_owned(),
            "try `--engine explicit` with a higher `max-megabytes` under [check]",
        ),
    };
    let names = listed(blame.iter().map(String::as_str));
    let blame = (!blame.is_empty())
        .then(|| format!("these take the most values, so narrowing them helps most: {names}"));
    let message = format!("the search {why}, so it is not known {unknown}");
    Diagnostic::error(Code::NotProved, message)
        .into_warning()
        .hints(blame)
        .hint(format!("to search further, {cure}"))
}

impl Reporter<'_> {
    /// The route is that of a win, if the search found one.
    pub(in crate::verify::analysis) fn incomplete(
        &self,
        cutoff: &Cutoff,
        criteria: &Criteria,
        is_winnable: Option<bool>,
    ) -> Diagnostic {
        let wins = criteria.endings_in(self.game).wins;
        let unknown = match is_winnable {
            None if !wins.is_empty() => {
                "whether the game can be won, or whether a player can get stuck or meet a mistake"
            }
            _ => "whether a player can get stuck or meet a mistake",
        };
        let seen = self
            .game
            .ids()
            .filter(|&vertex| self.coverage.has(vertex, Event::Arrival));
        let seen = BTreeSet::from_iter(seen.map(|vertex| self.name(vertex)));
        let unseen = Vec::from_iter(self.game.names().filter(|name| !seen.contains(name)));
        let unseen = (!unseen.is_empty()).then(|| {
            format!(
                "no play was found that reaches {}, but there may be one",
                listed(unseen)
            )
        });
        let win = self.replayer.play_to_any(&wins).map(|replay| replay.route);
        let warning = not_proved(unknown, cutoff, criteria).hints(unseen);
        warning
            .hints(
                win.is_some()
                    .then_some("the game can be won, by this route"),
            )
            .with_route(win)
    }
}
