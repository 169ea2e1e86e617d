//! Turns a cause into a warning: chooses the wording for its fact, and sums up its consequences.

use super::reporter::{Finding, Reporter};
use crate::front::Authorship;
use crate::model::program::{ModifierId, VertexId};
use crate::support::diagnostic::{Code, Diagnostic, counted, listed};
use crate::verify::analysis::facts::{Cause, Fact};

impl Reporter<'_> {
    pub(crate) fn describe(&self, code: Code, cause: &Cause<'_>) -> Diagnostic {
        let finding = self.word(cause.fact);
        Diagnostic::error(code, finding.message)
            .into_warning()
            .on(self.game.locate(finding.origin))
            .hints(finding.hints)
            .hints(self.sum_up_consequences(cause))
            .with_route(finding.route)
            .with_cure(finding.cure)
    }

    fn word(&self, fact: Fact<'_>) -> Finding {
        match fact {
            Fact::NeverAdded(mention, property) => self.never_added(mention, property),
            Fact::NeverTested(mention, property) => self.never_tested(mention, property),
            Fact::NeverTrue(vertex, modifier) if self.is_echo(vertex, modifier) => {
                self.unused_line(vertex, modifier)
            }
            Fact::NeverTrue(vertex, modifier) => self.never_true(vertex, modifier),
            Fact::Hidden(vertex, link) => self.hidden(vertex, link),
            Fact::Unreached(vertex) => self.unreached(vertex),
            Fact::Trap(vertex, link) => self.trap(vertex, link),
            Fact::DeadEnd(vertex) => self.dead_end(vertex),
            Fact::ExcusedUnreached(_) | Fact::ExcusedNeverTrue(..) | Fact::Unobtained(_) => {
                unreachable!("never a cause")
            }
        }
    }

    /// Gives a hint for the vertexes that a cause cuts off, and one for the conditions.
    fn sum_up_consequences(&self, cause: &Cause<'_>) -> Vec<String> {
        let mut unreached = Vec::new();
        // This has the name of a vertex for each of its conditions that is never true.
        let mut never_true_in = Vec::new();
        for &fact in &cause.consequences {
            match fact {
                Fact::Unreached(vertex) => unreached.push(self.name(vertex)),
                Fact::NeverTrue(vertex, modifier) if self.is_outermost(vertex, modifier) => {
                    never_true_in.push(self.name(vertex));
                }
                _ => {}
            }
        }

        let mut hints = Vec::new();
        if !unreached.is_empty() {
            let vertexes = listed(unreached);
            hints.push(format!("as a result, no play reaches {vertexes}"));
        }
        if !never_true_in.is_empty() {
            let conditions = counted(never_true_in.len() as u64, "condition");
            never_true_in.dedup();
            let vertexes = listed(never_true_in);
            hints.push(format!(
                "as a result, {conditions} in {vertexes} can never be true"
            ));
        }
        hints
    }

    /// Whether the author wrote this condition, and not inside another that is never true.
    fn is_outermost(&self, vertex: VertexId, modifier: ModifierId) -> bool {
        if self.game.modifier_origins(vertex, modifier).authorship != Authorship::Written {
            return false;
        }
        let parent = self.game.parent(vertex, modifier);
        parent.is_none_or(|parent| self.coverage.applies(vertex, parent))
    }
}
