//! Gives routes to the findings that a front end words by itself.

use super::Reporter;
use crate::front::syntax::Origin;
use crate::front::{Game, Plays, SourceFinding};
use crate::model::program::{ModifierId, VertexId};
use crate::support::diagnostic::{Diagnostics, Route, SourceSpan};
use crate::verify::analysis::{Coverage, Criteria, Event, Verdict};

/// A search's results, as a front end asks for them.
pub(in crate::verify::analysis) struct SearchedPlays<'a> {
    pub(in crate::verify::analysis) game: &'a Game,
    pub(in crate::verify::analysis) coverage: &'a Coverage,
    pub(in crate::verify::analysis) is_complete: bool,
}

impl Plays for SearchedPlays<'_> {
    fn is_complete(&self) -> bool {
        self.is_complete
    }

    fn reaches(&self, vertex: VertexId) -> bool {
        self.coverage.has(vertex, Event::Arrival)
    }

    fn offers(&self, vertex: VertexId, link: ModifierId) -> bool {
        self.coverage.is_followed(vertex, link)
    }

    fn locate(&self, origin: Origin) -> SourceSpan<'_> {
        self.game.locate(origin)
    }
}

impl Reporter<'_> {
    pub(in crate::verify::analysis) fn add_source_findings(
        &self,
        all: Vec<SourceFinding<'_>>,
        criteria: &Criteria,
        verdict: &mut Verdict,
    ) {
        let mut findings = Diagnostics::default();
        for finding in all {
            let allows = criteria.allows(finding.warning.code);
            if finding.names.iter().any(|name| allows(name)) {
                verdict.allowed += 1;
                continue;
            }
            findings.add(|| {
                finding
                    .warning
                    .with_route(self.route_to_any(&finding.vertexes))
            });
        }
        verdict.findings.extend(findings.finish());
    }

    /// A finding on the first page needs no route.
    fn route_to_any(&self, vertexes: &[VertexId]) -> Option<Route> {
        if vertexes.is_empty() {
            return None;
        }
        let route = self.replayer.play_to_any(vertexes)?.route;
        (!route.names.is_empty()).then_some(route)
    }
}
