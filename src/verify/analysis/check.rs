//! Gathers every finding about a game that builds.

use std::collections::BTreeSet;

use super::causes::{Cause, Fact, causes};
use super::faults::{endless_loops, faults};
use super::lines::Line;
use super::report::{Reporter, SearchedPlays, not_proved};
use super::unresolved::judge_unresolved;
use super::usage::{Usage, usage};
use super::{Allowance, Coverage, Criteria, Engine, Event, Replayer};
use crate::front::{Authorship, Game};
use crate::model::program::{Name, VertexId};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics};

pub(crate) struct Verdict {
    pub(crate) findings: Vec<Diagnostic>,
    /// The settings allow this many findings, which are left out.
    pub(crate) allowed: u64,
    /// Winnability is unknown if no win is declared, or if an incomplete search found none.
    pub(crate) is_winnable: Option<bool>,
    pub(crate) is_proved: bool,
}

/// How much a check looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    /// It finds out only whether the game can be won.
    Errors,
    Findings,
}

/// Finds the mistakes that stop a build of pages: missing vertexes, expressions that fail, and endless loops.
pub(crate) fn errors(game: &Game, engine: &dyn Engine, criteria: &Criteria) -> Vec<Diagnostic> {
    let replayer = Replayer::new(game, engine);
    [
        judge_unresolved(&replayer, criteria),
        faults(&replayer),
        endless_loops(&replayer),
    ]
    .concat()
}

/// The game must have no [`errors`].
pub(crate) fn check(
    game: &Game,
    engine: &dyn Engine,
    criteria: &Criteria,
    depth: Depth,
) -> Verdict {
    let coverage = Coverage::new(game, engine);
    let usage = usage(game);
    let wins = criteria.endings_in(game).wins;
    let cutoff = engine.cutoff();
    let has_won = wins.iter().any(|&win| coverage.has(win, Event::Arrival));
    let is_winnable = (has_won || (!wins.is_empty() && cutoff.is_none())).then_some(has_won);
    let stops = criteria.stops_in(game);
    let is_ending = |vertex: VertexId| stops.contains(&vertex);
    let plays = SearchedPlays {
        game,
        coverage: &coverage,
        is_complete: cutoff.is_none(),
    };
    let source_findings = game.front_end.findings(&plays);

    let traps = (has_won && depth == Depth::Findings).then(|| engine.traps());
    let (traps, unknown_traps) =
        traps.map_or((None, None), |traps| (traps.clone().ok(), traps.err()));
    let knows_traps = traps.is_some();
    let traps = traps
        .into_iter()
        .flatten()
        .filter(|&(vertex, _)| !is_ending(vertex));
    let dead_ends = game
        .ids()
        .filter(|&vertex| coverage.has(vertex, Event::NoLink) && !is_ending(vertex));
    let in_play = traps
        .map(|(vertex, link)| Fact::Trap(vertex, link))
        .chain(dead_ends.map(Fact::DeadEnd));
    let mut causes = if source_findings.is_some() {
        Vec::new()
    } else {
        causes(game, &coverage, &usage)
    };
    if cutoff.is_some() {
        // These three rest on the text, or on a state that was seen. All else says that something never happens.
        causes.retain(|cause| {
            matches!(
                cause.fact,
                Fact::NeverAdded(..) | Fact::NeverTested(..) | Fact::Hidden(..)
            )
        });
        causes
            .iter_mut()
            .for_each(|cause| cause.consequences.clear());
    }
    causes.extend(in_play.map(|fact| Cause {
        fact,
        consequences: Vec::new(),
    }));
    causes.sort_by_key(|cause| cause.fact);

    let replayer = &Replayer::new(game, engine);
    let reporter = Reporter {
        game,
        replayer,
        coverage: &coverage,
        usage: &usage,
        knows_traps,
    };
    let unknown = match (&cutoff, &unknown_traps) {
        (Some(cutoff), _) => Some(reporter.incomplete(cutoff, criteria, is_winnable)),
        (None, Some(cutoff)) => Some(not_proved(
            "whether a player can be left unable to win",
            cutoff,
            criteria,
        )),
        (None, None) => None,
    };
    let is_proved = unknown.is_none();
    let findings = unknown_allowances(game, &usage, criteria)
        .into_iter()
        .chain(unknown)
        .collect();
    let mut verdict = Verdict {
        findings,
        allowed: 0,
        is_winnable,
        is_proved,
    };
    if is_winnable == Some(false) {
        let is_orphan = |&win: &VertexId| {
            causes
                .iter()
                .any(|cause| cause.fact == Fact::Unreached(win))
        };
        let wins = BTreeSet::from_iter(wins.iter().map(|&win| game.original(win)));
        let orphans: Vec<VertexId> = wins.iter().copied().filter(is_orphan).collect();
        causes.retain(
            |cause| !matches!(cause.fact, Fact::Unreached(vertex) if wins.contains(&vertex)),
        );
        verdict
            .findings
            .push(reporter.no_win(criteria, &orphans, &causes));
    }
    if depth == Depth::Errors {
        return verdict;
    }
    for (code, _) in Code::FINDINGS {
        let (allows, mut findings) = (criteria.allows(code), Diagnostics::default());
        let mut lines = BTreeSet::new();
        for cause in &causes {
            let Some((_, vertex, property)) =
                subject(cause.fact).filter(|(kind, ..)| *kind == code)
            else {
                continue;
            };
            let is_allowed = allows(game.name(vertex))
                || property.is_some_and(|property| allows(property.as_str()))
                || item_of(game, cause.fact).is_some_and(&allows);
            match shared_line(game, cause.fact).is_none_or(|line| lines.insert((line, is_allowed)))
            {
                true if is_allowed => verdict.allowed += 1,
                true => findings.add(|| reporter.describe(code, cause)),
                false => {}
            }
        }
        verdict.findings.extend(findings.finish());
    }
    reporter.add_source_findings(source_findings.unwrap_or_default(), criteria, &mut verdict);
    verdict
}

/// Gives a finding's code, and the names under which it can be allowed.
fn subject(fact: Fact<'_>) -> Option<(Code, VertexId, Option<&Name>)> {
    Some(match fact {
        Fact::NeverAdded(at, property) => (Code::NeverAdded, at.vertex, Some(property)),
        Fact::NeverTested(at, property) => (Code::NeverTested, at.vertex, Some(property)),
        Fact::NeverTrue(vertex, _) => (Code::NeverTrue, vertex, None),
        Fact::Hidden(vertex, _) => (Code::DuplicateDirection, vertex, None),
        Fact::Unreached(vertex) => (Code::UnreachableVertex, vertex, None),
        Fact::Trap(vertex, _) => (Code::Unwinnable, vertex, None),
        Fact::DeadEnd(vertex) => (Code::DeadEnd, vertex, None),
        Fact::Template(_) | Fact::Undrawn(..) | Fact::Unobtained(_) => return None,
    })
}

/// The world, a snippet or a scene makes many links of one line, and a finding about any of them is one finding.
fn shared_line<'a>(game: &'a Game, fact: Fact<'_>) -> Option<(Line, &'a str)> {
    let (vertex, link) = match fact {
        Fact::DeadEnd(vertex) => {
            return Some((Line::anywhere(game.name_origin(vertex)), game.name(vertex)));
        }
        Fact::Trap(vertex, link) | Fact::Hidden(vertex, link) => (vertex, link),
        _ => return None,
    };
    let origins = game.origins(vertex, link);
    match origins.authorship {
        Authorship::Written => Some((Line::of(game, vertex, link, origins.words), "")),
        _ if matches!(fact, Fact::Hidden(..)) => None,
        Authorship::Echo => Some((Line::anywhere(origins.words), "")),
        Authorship::Implied => Some((
            Line::anywhere(origins.words),
            &game.prose(vertex).link(link).label,
        )),
    }
}

/// Finds the item in whose declaration a finding points.
fn item_of<'a>(game: &'a Game, fact: Fact<'_>) -> Option<&'a str> {
    let (Fact::Trap(vertex, modifier) | Fact::NeverTrue(vertex, modifier)) = fact else {
        return None;
    };
    Some(
        game.world()
            .declaring(game.origins(vertex, modifier).condition)?
            .id
            .as_str(),
    )
}

/// A misspelt name would allow nothing, and leave the author wondering why.
fn unknown_allowances(game: &Game, usage: &Usage<'_>, criteria: &Criteria) -> Vec<Diagnostic> {
    let mut findings = Diagnostics::default();
    for (code, allowance) in &criteria.allowances {
        let Allowance::For(names) = allowance else {
            continue;
        };
        let (kind, others): (&str, Vec<&str>) = match code {
            Code::NeverAdded | Code::NeverTested => (
                "vertex or property",
                usage.keys().map(|property| property.as_str()).collect(),
            ),
            Code::MissingVertex => (
                "vertex",
                game.unresolved
                    .iter()
                    .map(|name| name.missing.as_str())
                    .collect(),
            ),
            Code::Unwinnable | Code::NeverTrue if game.world().exists() => (
                "vertex or item",
                game.world()
                    .ids()
                    .map(|item| game.world()[item].id.as_str())
                    .collect(),
            ),
            _ => ("vertex", Vec::new()),
        };
        let known: BTreeSet<&str> = game.names().chain(others).collect();
        for named in names
            .iter()
            .filter(|named| !known.contains(named.name.as_str()))
        {
            findings.add(|| {
                Diagnostic::error(
                    Code::Config,
                    format!("the game has no {kind} named `{}`", named.name),
                )
                .into_warning()
                .at(&criteria.source, named.span)
                .suggest(named.name.as_str(), known.iter().copied())
            });
        }
    }
    findings.finish()
}
