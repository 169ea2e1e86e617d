//! Runs the machine on a game, and turns whatever goes wrong into a diagnostic that points into the
//! source. Playing thus gives the same errors as building.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::Game;
use crate::front::levels::core::Use;
use crate::front::syntax::Origin;
use crate::model::machine::{
    FaultKind, FaultSite, Interpreter, Link, Luck, Narration, Page, Roll, RuntimeFault, State,
    StepError,
};
use crate::model::program::{Effect, VertexId};
use crate::support::diagnostic::{Code, Diagnostic, listed};

/// Where a click has led.
#[derive(Clone)]
pub(crate) struct Arrival {
    /// The next state that has a page.
    pub(crate) state: State,
    /// The text that was told on the way to the state.
    pub(crate) message: Option<String>,
    pub(crate) tags: Vec<String>,
    pub(crate) rolls: Vec<Roll>,
}

impl Arrival {
    /// An arrival on the way to which nothing has happened.
    pub(crate) fn at(state: State) -> Self {
        Self {
            state,
            message: None,
            tags: Vec::new(),
            rolls: Vec::new(),
        }
    }
}

impl Game {
    /// A state's page, or the error that building the page would give.
    pub(crate) fn view<'m>(
        &self,
        machine: &'m Interpreter,
        state: &State,
    ) -> Result<Page<'m>, Diagnostic> {
        let page = machine
            .view(state)
            .map_err(|fault| self.describe_fault(state.vertex, &fault))?;
        // A `copy-from` that names no vertex is an error on each page that would show its text. A
        // link that names no vertex is an error only when it is followed.
        for name in self.unresolved_at(state.vertex) {
            let applies = |modifier| machine.applies(modifier, state);
            if !name.is_link && name.modifier.is_none_or(applies) {
                return Err(self.missing(&name.missing).on(self.locate(name.origin)));
            }
        }
        Ok(page)
    }

    /// Follows a link as far as the next page, or gives the error that building would give.
    pub(crate) fn step(
        &self,
        machine: &Interpreter,
        state: &State,
        link: Link<'_>,
        luck: Luck<'_>,
    ) -> Result<Arrival, Diagnostic> {
        let mut narration = Narration::default();
        let next = machine
            .step_telling(state, link, &mut narration)
            .map_err(|error| self.describe_step_error(state.vertex, error))?;
        self.settle(machine, next, luck, narration)
    }

    /// Runs from `state` through any transient vertexes to the next page. `narration` has the text
    /// that was told on the way to `state`.
    pub(crate) fn settle<'m>(
        &self,
        machine: &'m Interpreter,
        state: State,
        luck: Luck<'_>,
        mut narration: Narration<'m>,
    ) -> Result<Arrival, Diagnostic> {
        let state = machine
            .settle(state, luck, &mut narration)
            .map_err(|(vertex, error)| self.describe_step_error(vertex, error))?;
        Ok(Arrival {
            state,
            message: narration.html.map(Into::into),
            tags: narration.tags.into_iter().map(|tag| tag.text).collect(),
            rolls: narration.rolls,
        })
    }

    pub(crate) fn describe_step_error(&self, vertex: VertexId, error: StepError) -> Diagnostic {
        match error {
            StepError::Fault(fault) => self.describe_fault(vertex, &fault),
            StepError::NoTarget(link, target) => {
                let name = self.logic(vertex).name_of(target);
                let origin = self.modifier_origins(vertex, link).action;
                self.missing(name).on(self.locate(origin))
            }
            StepError::Endless => {
                let cycles = self.program.logic.transient_cycles();
                // A player who is stopped for too many chance steps may have just left a cycle.
                let cycle = cycles.iter().find(|cycle| cycle.contains(&vertex));
                self.describe_loop(
                    cycle
                        .or(cycles.first())
                        .expect("an endless loop is in a cycle"),
                )
            }
        }
    }

    /// The error for transient vertexes that pass a player round for ever. It points at the last
    /// `go` in the source that stays within the cycle.
    pub(crate) fn describe_loop(&self, cycle: &[VertexId]) -> Diagnostic {
        let members: BTreeSet<VertexId> = cycle.iter().copied().collect();
        let mut last_go = None;
        for &from in &members {
            for (link, _, target) in self.logic(from).links() {
                if let Some(to) = self.target(from, target)
                    && members.contains(&to)
                {
                    last_go = last_go.max(Some(self.modifier_origins(from, link).action));
                }
            }
        }
        // Several members may be instances of one written vertex, which is named only once.
        let names: IndexSet<&str> = members.iter().map(|&id| self.name(id)).collect();
        let names = listed(names);
        let message =
            format!("a player is passed on through {names} for ever, and never comes to a page");
        Diagnostic::error(Code::Recursion, message)
            .on(self.locate(last_go.expect("a cycle has a link")))
            .hint(self.front_end.wording().endless_loop_hint)
    }

    pub(crate) fn describe_fault(&self, vertex: VertexId, fault: &RuntimeFault) -> Diagnostic {
        let origin = self.fault_origin(vertex, fault.kind());
        self.front_end
            .describe_fault(&fault.fault)
            .on(self.locate(origin))
    }

    /// Where a fault is reported. For a number that leaves its range, this is the action that sets
    /// the number. For any other fault, it is the modifier's condition or its words.
    pub(crate) fn fault_origin(&self, vertex: VertexId, fault: FaultKind) -> Origin {
        let origins = self.modifier_origins(vertex, fault.modifier);
        let out_of_range = self.logic(vertex)[fault.modifier]
            .effects()
            .filter_map(Effect::number_at_risk)
            .find(|number| Some(number.digest()) == fault.range);
        if let Some(number) = out_of_range {
            let assignment = origins
                .mentions
                .iter()
                .find(|mention| mention.name == number.name && mention.usage == Use::Add);
            return assignment.map_or(origins.words, |mention| mention.origin);
        }
        match fault.site {
            FaultSite::Guard => origins.condition,
            FaultSite::Text | FaultSite::Link => origins.words,
        }
    }
}
