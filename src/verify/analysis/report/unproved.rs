//! Says what a search that was cut short leaves unknown, and why.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::reporter::Reporter;
use crate::front::Game;
use crate::support::diagnostic::{Code, Diagnostic, counted, listed, with_commas};
use crate::verify::analysis::undecided::{Doubt, OpenQuestion};
use crate::verify::analysis::{Coverage, Criteria, Cutoff, Obstacle, UndecidedLine, Verdict};

/// Words the warning for a search that was cut short. `unknown` completes "it is not known …".
pub(crate) fn not_proved(unknown: &str, cutoff: &Cutoff, criteria: &Criteria) -> Diagnostic {
    let limits = criteria.limits;
    let failure = match cutoff.obstacle {
        Obstacle::Time => format!("did not end within {}", counted(limits.seconds, "second")),
        Obstacle::Memory => format!("did not fit in {} MB", with_commas(limits.megabytes)),
        Obstacle::AddressSpace => "could not set aside the memory that it needs".to_owned(),
        Obstacle::Seeds => {
            "met a generated link or a `roll` with too many seeds to list".to_owned()
        }
        Obstacle::Haste => "was kept short".to_owned(),
        Obstacle::OpenValues => "cannot follow every test in the story".to_owned(),
        Obstacle::Counter => "met a counter that keeps growing".to_owned(),
    };
    let remedy = match cutoff.obstacle {
        Obstacle::Time => "raise `max-seconds` under [check] in advgen.toml",
        Obstacle::Memory => "raise `max-megabytes` under [check] in advgen.toml",
        Obstacle::AddressSpace => "lift this system's limit on address space, as with `ulimit -v`",
        Obstacle::Seeds => "try `--engine explicit` with a higher `max-megabytes` under [check]",
        Obstacle::Haste => "run `advgen check`",
        Obstacle::OpenValues => {
            "let those tests use only lists, fixed strings and whole numbers with a limit"
        }
        Obstacle::Counter => "stop the counter somewhere, as in `~ turns = MIN(turns + 1, 10)`",
    };

    let message = format!("the search {failure}, so it is not known {unknown}");
    let mut warning = Diagnostic::error(Code::NotProved, message).into_warning();
    let blame = match cutoff.obstacle {
        Obstacle::Time | Obstacle::Memory => {
            Some("these take the most values, so narrowing them helps most")
        }
        Obstacle::Counter => Some("these grow past all that the story compares them with"),
        Obstacle::AddressSpace | Obstacle::Seeds | Obstacle::Haste | Obstacle::OpenValues => None,
    };
    if let Some(lead) = blame.filter(|_| !cutoff.blame.is_empty()) {
        let names = listed(cutoff.blame.iter().map(String::as_str));
        warning = warning.hint(format!("{lead}: {names}"));
    }
    warning.hint(format!("to search further, {remedy}"))
}

impl Doubt {
    /// Completes "it is not known whether …".
    fn in_words(self) -> &'static str {
        match self {
            Self::Mistake => "a player can meet a mistake",
            Self::DeadEnd => "a player can get stuck",
            Self::Trap => "a player can be left unable to win",
            Self::Unseen => "all of the text can be seen",
            Self::Assertion => "every assertion holds",
        }
    }

    /// Introduces a list of lines.
    fn heading(self) -> &'static str {
        match self {
            Self::Mistake => "these lines may fail",
            Self::DeadEnd => "these may be dead ends",
            Self::Trap => "these links may be fatal",
            Self::Unseen => "no play was found that shows these lines, but there may be one",
            Self::Assertion => "these assertions are undecided",
        }
    }
}

/// Records the open questions in a verdict. Gives one warning for those that the settings do not
/// allow, if there are any.
pub(in crate::verify::analysis) fn warn_of_open_questions(
    game: &Game,
    criteria: &Criteria,
    open: &BTreeSet<OpenQuestion>,
    cutoff: &Cutoff,
    verdict: &mut Verdict,
) -> Option<Diagnostic> {
    let origins: BTreeSet<_> = open.iter().map(|question| question.origin).collect();
    for place in origins.into_iter().map(|origin| game.locate(origin)) {
        verdict.undecided.push(UndecidedLine {
            file: place.source.name().to_owned(),
            line: place.line(),
        });
    }
    verdict.undecided.dedup();

    let allows = criteria.allows(Code::NotProved);
    let mut reported: Vec<&OpenQuestion> = open.iter().collect();
    reported.retain(|question| !allows(game.name(question.vertex)));
    if reported.is_empty() {
        verdict.allowed += u64::from(!open.is_empty());
        return None;
    }

    let mut doubts = Vec::new();
    let mut hints = Vec::new();
    for questions in reported.chunk_by(|a, b| a.doubt == b.doubt) {
        let doubt = questions[0].doubt;
        let locate = |question: &&OpenQuestion| game.locate(question.origin).to_string();
        let lines: IndexSet<String> = questions.iter().map(locate).collect();
        let lines = listed(lines.iter().map(String::as_str));
        doubts.push(format!("whether {}", doubt.in_words()));
        hints.push(format!("{}: {lines}", doubt.heading()));
    }
    let mut warning = not_proved(&doubts.join(", or "), cutoff, criteria);
    let tests = cutoff.open_tests.iter();
    let tests: BTreeSet<_> = tests.map(|&test| game.origin_of_step(test)).collect();
    if let Some(&first) = tests.first() {
        let lines: IndexSet<String> = tests
            .iter()
            .map(|&it| game.locate(it).to_string())
            .collect();
        let lines = listed(lines.iter().map(String::as_str));
        hints.push(format!(
            "it takes the tests on these lines to go either way: {lines}"
        ));
        warning = warning.on(game.locate(first));
    }
    warning.hints.splice(..0, hints);
    Some(warning)
}

impl Reporter<'_> {
    /// Warns of the open questions of a check. If a win was found, the warning has its route.
    pub(in crate::verify::analysis) fn add_open_questions(
        &self,
        open: &BTreeSet<OpenQuestion>,
        cutoff: &Cutoff,
        seen: &Coverage,
        verdict: &mut Verdict,
    ) {
        let Some(mut warning) =
            warn_of_open_questions(self.game, self.criteria, open, cutoff, verdict)
        else {
            return;
        };
        let mut wins = self.criteria.endings_in(self.game).wins;
        if verdict.is_winnable.is_none() && !wins.is_empty() {
            warning = warning.hint("no play that wins was found, but there may be one");
        }
        wins.retain(|&win| seen.reaches(win));
        if let Some(win) = self.replayer.play_to_any(&wins) {
            warning = warning
                .hint("the game can be won, by this route")
                .with_route(Some(win.route));
        }
        verdict.findings.push(warning);
    }
}
