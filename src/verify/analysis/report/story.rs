//! Gives routes to what the front end of a story in Ink finds in a search.

use super::Reporter;
use crate::front::ink::Story;
use crate::support::diagnostic::Diagnostics;
use crate::verify::analysis::{Criteria, Event, Verdict};

impl Reporter<'_> {
    pub(in crate::verify::analysis) fn story(
        &self,
        story: &Story,
        criteria: &Criteria,
        verdict: &mut Verdict,
    ) {
        let mut all = story.dead_ends(self.game, |vertex| {
            self.coverage.has(vertex, Event::Arrival)
        });
        if self.replayer.engine.cutoff().is_none() {
            all.extend(story.unseen(self.game, |vertex, link| {
                self.coverage.is_followed(vertex, link)
            }));
        }
        let mut findings = Diagnostics::default();
        for finding in all {
            if finding
                .names
                .iter()
                .copied()
                .any(criteria.allows(finding.warning.code))
            {
                verdict.allowed += 1;
                continue;
            }
            let play = || {
                (!finding.vertexes.is_empty())
                    .then(|| self.replayer.play_to_any(&finding.vertexes))?
            };
            findings.add(|| {
                finding.warning.with_route(
                    play()
                        .map(|replay| replay.route)
                        .filter(|route| !route.names.is_empty()),
                )
            });
        }
        verdict.findings.extend(findings.finish());
    }
}
