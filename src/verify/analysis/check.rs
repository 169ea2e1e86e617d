//! Runs a whole check: finds the errors that stop a build, and gathers every finding about a game
//! that builds.

use std::collections::BTreeSet;

use super::allowances::{is_allowed, warn_of_unknown_names};
use super::causes::find_causes;
use super::facts::{Cause, Fact};
use super::faults::{find_endless_loops, find_faults};
use super::lines::FindingKey;
use super::report::{Reporter, SearchedPlays, not_proved};
use super::unresolved::judge_unresolved;
use super::usage::{Usage, find_usage};
use super::{Coverage, Criteria, Cutoff, Engine, Event, Replayer, Verdict};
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

/// The outcome of looking for the links that leave a player unable to win.
enum TrapSearch {
    /// No win was found, or the check does not go so deep.
    Skipped,
    Complete(BTreeSet<Move>),
    CutShort(Cutoff),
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
    let coverage = Coverage::new(game, engine);
    let usage = find_usage(game);
    let wins = criteria.endings_in(game).wins;
    let cutoff = engine.cutoff();
    let plays = SearchedPlays {
        game,
        coverage: &coverage,
        is_complete: cutoff.is_none(),
    };
    let is_winnable = judge_winnability(&plays, &wins);
    let source_findings = game.front_end.findings(&plays);
    let traps = search_for_traps(engine, is_winnable, depth);

    // A front end that has findings of its own has already said what no play shows.
    let mut causes = match source_findings {
        Some(_) => Vec::new(),
        None => causes_of_unseen_text(&plays, &usage),
    };
    causes.extend(traps_and_dead_ends(&plays, &traps, criteria));
    causes.sort_by_key(|cause| cause.fact);

    let reporter = Reporter {
        game,
        replayer: &Replayer::new(game, engine),
        coverage: &coverage,
        usage: &usage,
        criteria,
        knows_traps: matches!(traps, TrapSearch::Complete(_)),
    };
    let unproved = warn_if_unproved(&reporter, cutoff.as_ref(), &traps, is_winnable);
    let mut verdict = Verdict {
        findings: warn_of_unknown_names(game, &usage, criteria),
        allowed: 0,
        is_winnable,
        is_proved: unproved.is_none(),
    };
    verdict.findings.extend(unproved);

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

/// Gives `None` if no win is declared, or if an incomplete search found no win.
fn judge_winnability(plays: &SearchedPlays<'_>, wins: &[VertexId]) -> Option<bool> {
    if wins.iter().any(|&win| plays.coverage.reaches(win)) {
        Some(true)
    } else if plays.is_complete && !wins.is_empty() {
        Some(false)
    } else {
        None
    }
}

fn search_for_traps(engine: &dyn Engine, is_winnable: Option<bool>, depth: Depth) -> TrapSearch {
    if is_winnable != Some(true) || depth == Depth::Errors {
        return TrapSearch::Skipped;
    }
    match engine.traps() {
        Ok(traps) => TrapSearch::Complete(traps),
        Err(cutoff) => TrapSearch::CutShort(cutoff),
    }
}

/// Finds the causes of what no play shows, as far as the search can vouch for them.
fn causes_of_unseen_text<'a>(plays: &SearchedPlays<'a>, usage: &Usage<'a>) -> Vec<Cause<'a>> {
    let mut causes = find_causes(plays.game, plays.coverage, usage);
    if plays.is_complete {
        return causes;
    }
    // These three kinds of fact rest on the text alone, or on a state that was seen. Every other
    // fact says that something never happens, which an incomplete search cannot show.
    causes.retain(|cause| {
        matches!(
            cause.fact,
            Fact::NeverAdded(..) | Fact::NeverTested(..) | Fact::Hidden(..)
        )
    });
    for cause in &mut causes {
        cause.consequences.clear();
    }
    causes
}

/// Lists the ways in which a player can get stuck, other than at the game's endings.
fn traps_and_dead_ends<'a>(
    plays: &SearchedPlays<'_>,
    traps: &TrapSearch,
    criteria: &Criteria,
) -> Vec<Cause<'a>> {
    let stops = criteria.stops_in(plays.game);
    let mut causes = Vec::new();
    if let TrapSearch::Complete(traps) = traps {
        for &Move { vertex, link } in traps {
            if !stops.contains(&vertex) {
                causes.push(Cause::without_consequences(Fact::Trap(vertex, link)));
            }
        }
    }
    for vertex in plays.game.ids() {
        if plays.coverage.has(vertex, Event::NoLink) && !stops.contains(&vertex) {
            causes.push(Cause::without_consequences(Fact::DeadEnd(vertex)));
        }
    }
    causes
}

/// Says what is left unknown, if the search for states or the search for traps was cut short.
fn warn_if_unproved(
    reporter: &Reporter<'_>,
    cutoff: Option<&Cutoff>,
    traps: &TrapSearch,
    is_winnable: Option<bool>,
) -> Option<Diagnostic> {
    if let Some(cutoff) = cutoff {
        return Some(reporter.incomplete(cutoff, is_winnable));
    }
    let TrapSearch::CutShort(cutoff) = traps else {
        return None;
    };
    let unknown = "whether a player can be left unable to win";
    Some(not_proved(unknown, cutoff, reporter.criteria))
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
