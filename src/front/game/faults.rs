//! Words what can go wrong in the machine, at the place in the source where it does.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::Game;
use crate::front::levels::core::Use;
use crate::front::syntax::Origin;
use crate::model::machine::{
    FaultKind, FaultSite, Interpreter, Link, Narration, Page, RuntimeFault, State, StepError,
};
use crate::model::program::{Effect, VertexId};
use crate::support::diagnostic::{Code, Diagnostic, listed};

/// Where a click has led.
pub(crate) struct Arrival {
    pub(crate) state: State,
    pub(crate) message: Option<String>,
}

impl Game {
    /// A state's page, or the error that building it would give.
    pub(crate) fn view<'m>(
        &self,
        machine: &'m Interpreter,
        state: &State,
    ) -> Result<Page<'m>, Diagnostic> {
        let page = machine
            .view(state)
            .map_err(|fault| self.describe_fault(state.vertex, &fault))?;
        let mut copies = self
            .unresolved_at(state.vertex)
            .iter()
            .filter(|name| !name.is_link);
        match copies.find(|name| {
            name.modifier
                .is_none_or(|modifier| machine.applies(modifier, state))
        }) {
            Some(name) => Err(self.missing(&name.missing).on(self.locate(name.origin))),
            None => Ok(page),
        }
    }

    /// The next state that has a page and what is told on the way there, or the error that building would give.
    pub(crate) fn step(
        &self,
        machine: &Interpreter,
        state: &State,
        link: Link<'_>,
    ) -> Result<Arrival, Diagnostic> {
        let mut told = Narration::default();
        let next = machine
            .step_telling(state, link, &mut told)
            .map_err(|error| self.describe_stop(state.vertex, error))?;
        self.settle(machine, next, told)
    }

    /// As [`Self::step`], from a state that the player has come to with some things `told`.
    pub(crate) fn settle<'m>(
        &self,
        machine: &'m Interpreter,
        state: State,
        mut told: Narration<'m>,
    ) -> Result<Arrival, Diagnostic> {
        let state = machine
            .settle(state, &mut told)
            .map_err(|(vertex, error)| self.describe_stop(vertex, error))?;
        Ok(Arrival {
            state,
            message: told.0.map(Into::into),
        })
    }

    fn describe_stop(&self, vertex: VertexId, error: StepError) -> Diagnostic {
        match error {
            StepError::Fault(fault) => self.describe_fault(vertex, &fault),
            StepError::NoTarget(link, target) => self
                .missing(self.logic(vertex).name_of(target))
                .on(self.locate(self.origins(vertex, link).action)),
            StepError::Endless => {
                let mut cycles = self.program.logic.transient_cycles().into_iter();
                self.describe_loop(
                    &cycles
                        .find(|cycle| cycle.contains(&vertex))
                        .expect("a loop is in a cycle"),
                )
            }
        }
    }

    /// The error for transient vertexes that pass a player round for ever. It points at the last `go` among them.
    pub(crate) fn describe_loop(&self, cycle: &[VertexId]) -> Diagnostic {
        let members = BTreeSet::from_iter(cycle.iter().copied());
        let goes = members.iter().flat_map(|&from| {
            let links = self.logic(from).links().filter(move |&(.., to)| {
                self.target(from, to).is_some_and(|to| cycle.contains(&to))
            });
            links.map(move |(link, ..)| self.origins(from, link).action)
        });
        let names = listed(IndexSet::<&str>::from_iter(
            members.iter().map(|&id| self.name(id)),
        ));
        Diagnostic::error(
            Code::Recursion,
            format!("a player is passed on through {names} for ever, and never comes to a page"),
        )
        .on(self.locate(goes.max().expect("a cycle has a link")))
        .hint(self.front_end.wording().endless_loop_hint)
    }

    pub(crate) fn describe_fault(&self, vertex: VertexId, fault: &RuntimeFault) -> Diagnostic {
        self.front_end
            .describe_fault(&fault.fault)
            .on(self.locate(self.fault_origin(vertex, fault.kind())))
    }

    pub(crate) fn fault_origin(
        &self,
        vertex: VertexId,
        FaultKind {
            modifier,
            site,
            range,
        }: FaultKind,
    ) -> Origin {
        let origins = self.origins(vertex, modifier);
        let mut numbers = self.logic(vertex)[modifier]
            .effects()
            .filter_map(Effect::number_at_risk);
        match (numbers.find(|number| Some(number.digest()) == range), site) {
            (Some(number), _) => {
                let setting = origins
                    .mentions
                    .iter()
                    .find(|at| at.name == number.name && at.usage == Use::Add);
                setting.map_or(origins.words, |mention| mention.origin)
            }
            (_, FaultSite::Guard) => origins.condition,
            (_, FaultSite::Text | FaultSite::Link) => origins.words,
        }
    }
}
