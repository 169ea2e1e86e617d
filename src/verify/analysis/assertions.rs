//! Proves an author's assertions, on the version of a game that was lowered with them.

use std::collections::{BTreeMap, BTreeSet};

use super::faults::find_faults;
use super::report::{describe_numbers, warn_of_open_questions};
use super::undecided::{Doubt, OpenQuestion};
use super::values::ever_holds;
use super::{Coverage, Criteria, Engine, Event, Goal, Replay, Replayer, Verdict};
use crate::front::syntax::Origin;
use crate::front::{Assertion, AssertionKind, Game, Quoting, variable_in_words};
use crate::model::machine::{Env, StateLayout};
use crate::model::program::{Expr, ModifierId, Variable, VertexId};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics};

/// An assertion, with the places at which it is tested.
struct Claim<'a> {
    origin: Origin,
    assertion: &'a Assertion,
    markers: Vec<Marker>,
}

#[derive(Clone, Copy)]
struct Marker {
    vertex: VertexId,
    modifier: ModifierId,
}

impl Marker {
    fn goal(self) -> Goal {
        Goal::new(self.vertex, Event::Applies(self.modifier))
    }

    fn sought(self, game: &Game) -> Expr {
        Expr::of_guard(&game.logic(self.vertex)[self.modifier].guard)
    }
}

struct Judge<'a> {
    game: &'a Game,
    replayer: Replayer<'a>,
    pages: Vec<VertexId>,
    /// This says which markers apply in some play.
    coverage: Coverage,
}

pub(crate) fn check_assertions(game: &Game, engine: &dyn Engine, criteria: &Criteria) -> Verdict {
    let claims = find_claims(game);
    let replayer = Replayer::new(game, engine);
    let mut verdict = Verdict::default();
    let markers: Vec<Marker> = claims
        .iter()
        .flat_map(|claim| claim.markers.clone())
        .collect();
    if markers.iter().any(|marker| marker.sought(game).may_fail()) {
        verdict.findings = find_faults(&replayer);
        if !verdict.findings.is_empty() {
            return verdict;
        }
    }

    let mut questions = vec![Vec::new(); game.ids().len()];
    for marker in markers {
        questions[marker.vertex.0].push(marker.goal().event);
    }
    let judge = Judge {
        game,
        replayer,
        pages: game.pages(),
        coverage: engine.coverage(&|vertex| questions[vertex.0].clone()),
    };
    let mut findings = Diagnostics::default();
    let mut open = BTreeSet::new();
    for claim in &claims {
        match (claim.assertion.kind, judge.is_found(claim)) {
            (AssertionKind::Always, Some(true)) => findings.add(|| judge.describe_breach(claim)),
            (AssertionKind::Possible, Some(false)) => {
                findings.add(|| judge.describe_impossibility(claim));
            }
            (_, Some(_)) => {}
            (_, None) => open.extend(judge.vertexes(claim).first().map(|&vertex| OpenQuestion {
                doubt: Doubt::Assertion,
                origin: claim.origin,
                vertex,
            })),
        }
    }
    verdict.findings = findings.finish();
    warn_of_unknown_properties(game, &claims, criteria, &mut verdict);
    if !open.is_empty() {
        let cutoff = engine.cutoff().unwrap_or_default();
        let warning = warn_of_open_questions(game, criteria, &open, &cutoff, &mut verdict);
        verdict.findings.extend(warning);
    }
    verdict
}

fn find_claims(game: &Game) -> Vec<Claim<'_>> {
    let mut claims = BTreeMap::new();
    for (origin, assertion) in game.assertions() {
        let markers = Vec::new();
        claims.insert(
            origin,
            Claim {
                origin,
                assertion,
                markers,
            },
        );
    }
    for vertex in game.ids() {
        for (modifier, _) in game.logic(vertex).modifiers() {
            let origin = game.modifier_origins(vertex, modifier).condition;
            if let Some(claim) = claims.get_mut(&origin) {
                claim.markers.push(Marker { vertex, modifier });
            }
        }
    }
    claims.into_values().collect()
}

impl Claim<'_> {
    /// Each condition that the search looks for on the assertion's behalf.
    fn sought(&self, game: &Game) -> Vec<Expr> {
        let at_markers = self.markers.iter().map(|marker| marker.sought(game));
        at_markers
            .chain(self.assertion.sought_everywhere.clone())
            .collect()
    }

    fn error(&self, game: &Game, problem: &str) -> Diagnostic {
        let message = match &self.assertion.reason {
            Some(reason) => format!("{problem}: {reason}"),
            None => problem.to_owned(),
        };
        Diagnostic::error(Code::Assertion, message).on(game.locate(self.origin))
    }
}

impl Judge<'_> {
    fn vertexes(&self, claim: &Claim<'_>) -> Vec<VertexId> {
        if claim.assertion.sought_everywhere.is_some() {
            return self.pages.clone();
        }
        claim.markers.iter().map(|marker| marker.vertex).collect()
    }

    /// Whether some play comes to a state that the assertion seeks, if that is decided.
    fn is_found(&self, claim: &Claim<'_>) -> Option<bool> {
        if let Some(sought) = &claim.assertion.sought_everywhere {
            return ever_holds(self.replayer.engine, &self.pages, sought);
        }
        let mut is_found = Some(false);
        for Goal { vertex, event } in claim.markers.iter().map(|marker| marker.goal()) {
            if self.coverage.has(vertex, event) {
                return Some(true);
            }
            if self.coverage.is_undecided(vertex, event) {
                is_found = None;
            }
        }
        is_found
    }

    fn describe_breach(&self, claim: &Claim<'_>) -> Diagnostic {
        let error = claim.error(self.game, "this assertion is false for some players");
        let replay = match &claim.assertion.sought_everywhere {
            Some(sought) => self.replayer.play_where(&self.pages, sought),
            None => {
                let mut goals: Vec<Goal> = claim.markers.iter().map(|it| it.goal()).collect();
                goals.retain(|goal| self.coverage.has(goal.vertex, goal.event));
                self.replayer.play_to(&goals)
            }
        };
        match replay {
            Some(replay) => error
                .hint(self.describe_end(claim, &replay))
                .with_route(Some(replay.route)),
            None => error,
        }
    }

    /// Says where a route ends, and what the assertion's variables are there.
    fn describe_end(&self, claim: &Claim<'_>, replay: &Replay) -> String {
        let end = replay.end();
        let values = self.replayer.machine().values(end);
        let sought = claim.sought(self.game);
        let variables: BTreeSet<&Variable> = sought.iter().flat_map(Expr::reads).collect();
        let mut facts = Vec::new();
        for variable in variables.into_iter().filter(|it| !it.name().is_scratch()) {
            let value = values.read(variable);
            let value = match variable.number() {
                Some(number) => number.spell(value),
                None => (value != 0).to_string(),
            };
            let subject = variable_in_words(variable.name(), Quoting::Backticks);
            facts.push(format!("{subject} is {value}"));
        }
        let place = format!("this route ends in `{}`", self.game.name(end.vertex));
        if facts.is_empty() {
            return place;
        }
        format!("{place}, where {}", facts.join(" and "))
    }

    fn describe_impossibility(&self, claim: &Claim<'_>) -> Diagnostic {
        let game = self.game;
        let vertexes = self.vertexes(claim);
        let is_everywhere = claim.assertion.sought_everywhere.is_some();
        let arrival = self.replayer.play_to_any(&vertexes);
        let problem = match &arrival {
            _ if is_everywhere => "no play makes this true",
            Some(_) => "no play gets here with this true",
            None => "no play gets here",
        };
        let error = claim.error(game, problem);
        let mut sought = claim.sought(game);
        sought.retain(|condition| !condition.is_never());
        match sought.first() {
            // With several markers, a number need not be in the states of all their vertexes.
            Some(first) if arrival.is_some() && (is_everywhere || vertexes.len() == 1) => {
                let hints = describe_numbers(self.replayer.engine, &vertexes, first);
                error.hints(hints)
            }
            _ => error,
        }
    }
}

/// A misspelt property is never held, which would make most assertions about it true.
fn warn_of_unknown_properties(
    game: &Game,
    claims: &[Claim<'_>],
    criteria: &Criteria,
    verdict: &mut Verdict,
) {
    let written = StateLayout::covering(game.program.logic.vertexes(), []);
    let allows = criteria.allows(Code::NeverAdded);
    for claim in claims {
        let sought = claim.sought(game);
        let read: BTreeSet<&Variable> = sought.iter().flat_map(Expr::reads).collect();
        for variable in read {
            let name = variable.name();
            if variable.number().is_some()
                || written.field(variable).is_some()
                || !name.is_written()
            {
                continue;
            }
            if allows(name.as_str()) {
                verdict.allowed += 1;
                continue;
            }
            let message = format!("this assertion tests `{name}`, but no link adds it");
            let known = written.fields().map(|(other, _)| other.name().as_str());
            let warning = Diagnostic::error(Code::NeverAdded, message)
                .into_warning()
                .on(game.locate(claim.origin))
                .suggest(name.as_str(), known);
            verdict.findings.push(warning);
        }
    }
}
