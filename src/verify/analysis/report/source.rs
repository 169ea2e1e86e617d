//! Serves a front end that words its own findings: tells it what the search found, and then gives
//! its findings their routes.

use super::reporter::Reporter;
use crate::front::syntax::Origin;
use crate::front::{Game, Plays, SourceFinding};
use crate::model::program::{ModifierId, VertexId};
use crate::support::diagnostic::{Diagnostics, Route, SourceSpan};
use crate::verify::analysis::{Coverage, Verdict};

/// A search's results, in the form in which a front end asks for them.
pub(crate) struct SearchedPlays<'a> {
    pub(crate) game: &'a Game,
    pub(crate) seen: &'a Coverage,
    /// This also has all that is undecided.
    pub(crate) optimistic: &'a Coverage,
}

impl Plays for SearchedPlays<'_> {
    fn reaches(&self, vertex: VertexId) -> bool {
        self.seen.reaches(vertex)
    }

    fn may_offer(&self, vertex: VertexId, link: ModifierId) -> bool {
        self.optimistic.offers(vertex, link)
    }

    fn locate(&self, origin: Origin) -> SourceSpan<'_> {
        self.game.locate(origin)
    }
}

impl Reporter<'_> {
    /// Adds a front end's findings to the verdict, and counts those that the settings allow.
    pub(crate) fn add_source_findings(
        &self,
        source_findings: Vec<SourceFinding<'_>>,
        verdict: &mut Verdict,
    ) {
        let mut findings = Diagnostics::default();
        for finding in source_findings {
            let allows = self.criteria.allows(finding.warning.code);
            if finding.names.iter().any(|name| allows(name)) {
                verdict.allowed += 1;
                continue;
            }
            findings.add(|| {
                let route = self.route_to_any(&finding.vertexes);
                let stats = self.stats_that_close(&finding.closed_links);
                finding.warning.hints(stats).with_route(route)
            });
        }
        verdict.findings.extend(findings.finish());
    }

    fn route_to_any(&self, vertexes: &[VertexId]) -> Option<Route> {
        if vertexes.is_empty() {
            return None;
        }
        let route = self.replayer.play_to_any(vertexes)?.route;
        // A finding on the first page needs no route.
        if route.steps().is_empty() {
            return None;
        }
        Some(route)
    }
}
