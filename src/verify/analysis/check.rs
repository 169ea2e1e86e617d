//! Runs a whole check: finds the errors that stop a build, and gathers every finding about a game
//! that builds.

use std::collections::BTreeSet;

use super::allowances::{is_allowed, warn_of_unknown_names};
use super::causes::find_causes;
use super::facts::{Cause, Fact};
use super::faults::{find_endless_loops, find_faults};
use super::lines::FindingKey;
use super::report::{Reporter, SearchedPlays};
use super::undecided::open_questions;
use super::unresolved::judge_unresolved;
use super::usage::find_usage;
use super::{Coverage, Criteria, Engine, Event, Replayer, Traps, Verdict};
use crate::front::Game;
use crate::model::machine::Move;
use crate::model::program::VertexId;
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics};

/// How much a check looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    /// The check finds out only whether the game can be won.
    Errors,
    /// The check also looks for everything that it can warn of.
    Findings,
}

/// Finds the mistakes that stop a build of pages: missing vertexes, expressions that fail, and
/// endless loops.
pub(crate) fn errors(game: &Game, engine: &dyn Engine, criteria: &Criteria) -> Vec<Diagnostic> {
    let replayer = Replayer::new(game, engine);
    let mut errors = judge_unresolved(&replayer, criteria);
    errors.extend(find_faults(&replayer));
    errors.extend(find_endless_loops(&replayer));
    errors
}

/// Checks a game, which must have no [`errors`].
pub(crate) fn check(
    game: &Game,
    engine: &dyn Engine,
    criteria: &Criteria,
    depth: Depth,
) -> Verdict {
    let seen = Coverage::new(game, engine);
    // Only text that even this lacks is reported as unseen.
    let coverage = seen.optimistic();
    let usage = find_usage(game);
    let wins = criteria.endings_in(game).wins;
    let stops = criteria.stops_in(game);
    let is_winnable = judge_winnability(&seen, &coverage, &wins);
    let source_findings = game.front_end.findings(&SearchedPlays {
        game,
        seen: &seen,
        optimistic: &coverage,
    });
    let seeks_traps = is_winnable == Some(true) && depth == Depth::Findings;
    let traps = if seeks_traps {
        engine.traps()
    } else {
        Traps::default()
    };

    // A front end that has findings of its own has already said what no play shows.
    let mut causes = match source_findings {
        Some(_) => Vec::new(),
        None => find_causes(game, &coverage, &usage),
    };
    causes.extend(traps_and_dead_ends(game, &seen, &traps, &stops));
    causes.sort_by_key(|cause| cause.fact);

    let reporter = Reporter {
        game,
        replayer: &Replayer::new(game, engine),
        coverage: &coverage,
        usage: &usage,
        criteria,
        knows_traps: seeks_traps && traps.undecided.is_empty(),
    };
    let mut verdict = Verdict {
        findings: warn_of_unknown_names(game, &usage, criteria),
        is_winnable,
        ..Verdict::default()
    };
    if let Some(cutoff) = engine.cutoff() {
        let open = open_questions(game, engine, &seen, &traps.undecided, criteria);
        reporter.add_open_questions(&open, &cutoff, &seen, &mut verdict);
    }

    if is_winnable == Some(false) {
        let orphans = take_unreached_wins(game, &wins, &mut causes);
        verdict.findings.push(reporter.no_win(&orphans, &causes));
    }
    if depth == Depth::Findings {
        for (code, _) in Code::FINDINGS {
            add_findings(&reporter, code, &causes, &mut verdict);
        }
        reporter.add_source_findings(source_findings.unwrap_or_default(), &mut verdict);
    }
    verdict
}

/// Gives `None` if no win is declared, or if it is undecided whether any play wins.
fn judge_winnability(seen: &Coverage, optimistic: &Coverage, wins: &[VertexId]) -> Option<bool> {
    if wins.iter().any(|&win| seen.reaches(win)) {
        return Some(true);
    }
    if wins.is_empty() || wins.iter().any(|&win| optimistic.reaches(win)) {
        return None;
    }
    Some(false)
}

/// Lists the ways in which a player can get stuck, other than at the game's `stops`.
fn traps_and_dead_ends<'a>(
    game: &Game,
    seen: &Coverage,
    traps: &Traps,
    stops: &BTreeSet<VertexId>,
) -> Vec<Cause<'a>> {
    let mut causes = Vec::new();
    for &Move { vertex, link } in &traps.found {
        if !stops.contains(&vertex) {
            causes.push(Cause::without_consequences(Fact::Trap(vertex, link)));
        }
    }
    for vertex in game.ids() {
        if seen.has(vertex, Event::NoLink) && !stops.contains(&vertex) {
            causes.push(Cause::without_consequences(Fact::DeadEnd(vertex)));
        }
    }
    causes
}

/// Removes the causes which say that a win is unreached, and returns those wins in order. The error
/// that the game cannot be won reports them instead.
fn take_unreached_wins(
    game: &Game,
    wins: &[VertexId],
    causes: &mut Vec<Cause<'_>>,
) -> Vec<VertexId> {
    let written_wins: BTreeSet<VertexId> = wins.iter().map(|&win| game.original(win)).collect();
    let mut unreached_wins = Vec::new();
    for win in written_wins {
        let unreached = Fact::Unreached(win);
        if let Some(index) = causes.iter().position(|cause| cause.fact == unreached) {
            causes.remove(index);
            unreached_wins.push(win);
        }
    }
    unreached_wins
}

/// Words the causes that have one code, and counts those that the settings allow.
fn add_findings(reporter: &Reporter<'_>, code: Code, causes: &[Cause<'_>], verdict: &mut Verdict) {
    let game = reporter.game;
    let allows = reporter.criteria.allows(code);
    let mut findings = Diagnostics::default();
    // A line that is allowed in one vertex is still reported for another, so these are kept apart.
    let mut allowed_keys = BTreeSet::new();
    let mut reported_keys = BTreeSet::new();
    for cause in causes {
        let Some(subject) = cause.fact.subject() else {
            continue;
        };
        if subject.code != code {
            continue;
        }
        let is_allowed = is_allowed(game, cause.fact, &subject, &allows);
        let seen_keys = if is_allowed {
            &mut allowed_keys
        } else {
            &mut reported_keys
        };
        if let Some(key) = FindingKey::of(game, cause.fact)
            && !seen_keys.insert(key)
        {
            continue;
        }
        if is_allowed {
            verdict.allowed += 1;
        } else {
            findings.add(|| reporter.describe(code, cause));
        }
    }
    verdict.findings.extend(findings.finish());
}
