//! Says what a search that was cut short leaves unknown, and why.

use std::collections::BTreeSet;

use super::reporter::Reporter;
use crate::support::diagnostic::{Code, Diagnostic, counted, listed, with_commas};
use crate::verify::analysis::{Criteria, Cutoff, Obstacle};

/// Words the warning for a search that was cut short. `unknown` completes "it is not known …".
pub(crate) fn not_proved(unknown: &str, cutoff: &Cutoff, criteria: &Criteria) -> Diagnostic {
    let limits = criteria.limits;
    let failure = match cutoff.obstacle {
        Obstacle::Time => format!("did not end within {}", counted(limits.seconds, "second")),
        Obstacle::Memory => format!("did not fit in {} MB", with_commas(limits.megabytes)),
        Obstacle::Seeds => {
            "met a generated link or a `roll` with too many seeds to list".to_owned()
        }
    };
    let remedy = match cutoff.obstacle {
        Obstacle::Time => "raise `max-seconds` under [check] in advgen.toml",
        Obstacle::Memory => "raise `max-megabytes` under [check] in advgen.toml",
        Obstacle::Seeds => "try `--engine explicit` with a higher `max-megabytes` under [check]",
    };

    let message = format!("the search {failure}, so it is not known {unknown}");
    let mut warning = Diagnostic::error(Code::NotProved, message).into_warning();
    if !cutoff.blame.is_empty() {
        let names = listed(cutoff.blame.iter().map(String::as_str));
        warning = warning.hint(format!(
            "these take the most values, so narrowing them helps most: {names}"
        ));
    }
    warning.hint(format!("to search further, {remedy}"))
}

impl Reporter<'_> {
    /// Words the warning for a check that did not find all of the game's states. If the search
    /// found a win, the warning has the route to that win.
    pub(crate) fn incomplete(&self, cutoff: &Cutoff, is_winnable: Option<bool>) -> Diagnostic {
        let wins = self.criteria.endings_in(self.game).wins;
        let unknown = if is_winnable.is_none() && !wins.is_empty() {
            "whether the game can be won, or whether a player can get stuck or meet a mistake"
        } else {
            "whether a player can get stuck or meet a mistake"
        };
        let mut warning = not_proved(unknown, cutoff, self.criteria);

        let unreached = self.unreached_names();
        if !unreached.is_empty() {
            let names = listed(unreached);
            warning = warning.hint(format!(
                "no play was found that reaches {names}, but there may be one"
            ));
        }
        if let Some(win) = self.replayer.play_to_any(&wins) {
            warning = warning
                .hint("the game can be won, by this route")
                .with_route(Some(win.route));
        }
        warning
    }

    /// The names of the written vertexes of which the search reached no instance.
    fn unreached_names(&self) -> Vec<&str> {
        let game = self.game;
        let reached: BTreeSet<&str> = game
            .ids()
            .filter(|&vertex| self.coverage.reaches(vertex))
            .map(|vertex| game.name(vertex))
            .collect();
        game.names()
            .filter(|name| !reached.contains(name))
            .collect()
    }
}
