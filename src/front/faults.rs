//! Words what can go wrong in the machine, at the place in the source where it does.

use super::Game;
use super::core::Use;
use crate::diagnostic::{Code, Diagnostic};
use crate::machine::{Fault, FaultKind, FaultSite, Interpreter, Link, Page, RuntimeFault, State, StepError};
use crate::program::{Effect, Number, VertexId};
use crate::syntax::Origin;

impl Game {
    /// A state's page, or the error that building it would give.
    pub(crate) fn view<'m>(&self, machine: &'m Interpreter, state: &State) -> Result<Page<'m>, Diagnostic> {
        let page = machine.view(state).map_err(|fault| self.describe_fault(state.vertex, &fault))?;
        let mut copies = self.unresolved_at(state.vertex).iter().filter(|name| !name.is_link);
        match copies.find(|name| name.modifier.is_none_or(|modifier| machine.applies(modifier, state))) {
            Some(name) => Err(self.missing(&name.missing).on(self.locate(name.origin))),
            None => Ok(page),
        }
    }

    /// The state that a link leads to, or the error that building it would give.
    pub(crate) fn step(
        &self,
        machine: &Interpreter,
        state: &State,
        link: Link<'_>,
    ) -> Result<State, Diagnostic> {
        machine.step(state, link).map_err(|error| match error {
            StepError::Fault(fault) => self.describe_fault(state.vertex, &fault),
            StepError::NoTarget => {
                let place = self.locate(self.origins(state.vertex, link.modifier).action);
                self.missing(self.logic(state.vertex).name_of(link.target)).on(place)
            }
        })
    }

    pub(crate) fn describe_fault(&self, vertex: VertexId, fault: &RuntimeFault) -> Diagnostic {
        describe_fault(&fault.fault).on(self.locate(self.fault_origin(vertex, fault.kind())))
    }

    pub(crate) fn fault_origin(
        &self,
        vertex: VertexId,
        FaultKind { modifier, site, range }: FaultKind,
    ) -> Origin {
        let origins = self.origins(vertex, modifier);
        let mut numbers = self.logic(vertex)[modifier].effects().filter_map(Effect::number_at_risk);
        match (numbers.find(|number| Some(number.digest()) == range), site) {
            (Some(number), _) => {
                let setting =
                    origins.mentions.iter().find(|at| at.name == number.name && at.usage == Use::Add);
                setting.map_or(origins.words, |mention| mention.origin)
            }
            (_, FaultSite::Guard) => origins.condition,
            (_, FaultSite::Text | FaultSite::Link) => origins.words,
        }
    }
}

pub(crate) fn describe_fault(fault: &Fault) -> Diagnostic {
    let (code, message, function) = match fault {
        Fault::OutOfRange(number, value) => {
            let Number { name, low, high, .. } = &**number;
            let (test, clamp, end) = if value > high { ("<", "min", high) } else { (">", "max", low) };
            return Diagnostic::error(Code::OutOfRange, format!("this makes `{name}` {value}, but its range is {low} to {high}")).hint(
                format!("put the link in a condition such as (when ({test} {name} {end}) …), hold the value in with ({clamp} {end} …), or widen the range"),
            );
        }
        Fault::DivisionByZero(function) => {
            (Code::DivisionByZero, "an expression here divides by zero", function)
        }
        Fault::Overflow(function) => (Code::OutOfRange, "an expression here grows past 18 digits", function),
    };
    Diagnostic::error(code, message)
        .hints(function.as_ref().map(|name| format!("it happens inside `{name}`")))
}
