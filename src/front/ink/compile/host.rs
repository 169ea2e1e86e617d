//! Compiles what the code of a game does to the story, under `[host]`.

use super::compiler::{Compiler, Container};
use super::names::Meaning;
use crate::front::ink::graph::{
    Assignment, FlowId, Offer, Operation, Role, Term, VariableId, Word, Wording,
};
use crate::front::ink::host::{HostName, Supplied};
use crate::front::ink::syntax::ast::Identifier;
use crate::front::syntax::Origin;
use crate::model::program::{Builtin, Value};
use crate::support::diagnostic::{Code, Diagnostic};

/// The key of the choices by which the game enters the story. No author's set has such a key.
pub(crate) const HOST_SET_KEY: &str = "host";

/// A name in the settings may differ in letter case, unless the story has it as it is written.
fn look_up<'n>(name: &str, known: impl Iterator<Item = &'n str> + Clone) -> Option<&'n str> {
    let exact = known.clone().find(|it| *it == name);
    exact.or_else(|| {
        known
            .into_iter()
            .find(|it| it.to_lowercase() == name.to_lowercase())
    })
}

impl<'a> Compiler<'a> {
    /// Lets the game choose a knot to enter whenever the story has stopped.
    pub(super) fn let_host_enter(&mut self) {
        let host = self.context.host;
        let externals: Vec<&str> = self.globals.externals.keys().copied().collect();
        for supply in &host.returns {
            self.find_for_host(&supply.name, "`EXTERNAL`", &externals);
        }
        let flows = self.entered_flows();
        if flows.is_empty() {
            return;
        }
        let origin = self.context.start;
        self.flow = FlowId(0);
        self.anchor = HOST_SET_KEY.to_owned();
        let start = self.unconnected(Operation::Pass, origin);
        self.graph.host = Some(start);
        let hub = self.container(start);
        self.let_host_set_variables(hub);
        for flow in flows {
            let entered = &self.graph.flows[flow.0];
            let origin = entered.origin;
            let key = format!("{HOST_SET_KEY}.{}", entered.key);
            let name = Wording {
                test: Term::TRUE,
                word: Word::Literal(entered.path.as_str().into()),
            };
            let body = self.unconnected(Operation::Pass, origin);
            let container = self.container(body);
            self.enter_flow(flow, container, origin);
            let offer = Offer {
                label: vec![name],
                ..Offer::next_in(
                    &self.graph.code,
                    self.flow,
                    key,
                    HOST_SET_KEY.to_owned(),
                    body,
                )
            };
            let offer = self.graph.code.add_offer(offer);
            self.push(hub, offer, origin);
        }
    }

    fn entered_flows(&mut self) -> Vec<FlowId> {
        let host = self.context.host;
        let enterable = self
            .graph
            .flows
            .iter()
            .skip(1)
            .filter(|flow| flow.entry.is_some());
        let paths: Vec<String> = enterable.map(|flow| flow.path.clone()).collect();
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        let mut flows = Vec::new();
        for name in &host.enters {
            if let Some(path) = self.find_for_host(name, "knot", &paths)
                && let Some(Meaning::Flow(flow)) = self.meaning_from(FlowId(0), path)
                && !flows.contains(&flow)
            {
                flows.push(flow);
            }
        }
        if host.enters_unused {
            flows.extend(self.graph.unused_knots());
        }
        flows
    }

    /// Gives the story's own spelling of a name in the settings, or records an error there.
    fn find_for_host<'n>(
        &mut self,
        name: &HostName,
        kind: &str,
        known: &[&'n str],
    ) -> Option<&'n str> {
        let found = look_up(&name.text, known.iter().copied());
        if found.is_none()
            && let Some(source) = &self.context.host.source
        {
            let message = format!("the story has no {kind} named `{}`", name.text);
            let error = Diagnostic::error(Code::Config, message)
                .at(source, name.span)
                .suggest(&name.text, known.iter().copied());
            self.problems.add_in_settings(error);
        }
        found
    }

    /// The first outcome for each variable leaves it as it is.
    pub(super) fn let_host_set_variables(&mut self, container: Container) {
        let names: Vec<&str> = self.globals.variables.keys().copied().collect();
        for supply in &self.context.host.sets {
            let Some(name) = self.find_for_host(&supply.name, "`VAR`", &names) else {
                continue;
            };
            let variable = self.globals.variables[name];
            let origin = self.graph.variables[variable].origin;
            let is_set = self.draw(Term::integer(2), None, container, origin);
            self.branch(vec![is_set], container, origin, |this, position, arm| {
                if position == 0 {
                    this.supply(variable, &supply.values, arm, origin);
                }
            });
        }
    }

    pub(super) fn returned_by_host(&self, function: &str) -> Option<&'a Supplied> {
        let externals = self.globals.externals.keys().copied();
        let mut supplies = self.context.host.returns.iter();
        let supply =
            supplies.find(|it| look_up(&it.name.text, externals.clone()) == Some(function));
        supply.map(|supply| &supply.values)
    }

    /// What an `EXTERNAL` gives that does not run a fallback.
    pub(super) fn result_from_host(&mut self, name: &Identifier, container: Container) -> Term {
        let Some(values) = self.returned_by_host(&name.text) else {
            return Term::integer(0);
        };
        let result = self.numbered_variable("result", Role::Temporary, name.origin);
        self.supply(result, values, container, name.origin);
        Term::Read(result)
    }

    /// Gives a variable any of some values.
    fn supply(&mut self, variable: VariableId, values: &Supplied, into: Container, origin: Origin) {
        match values {
            Supplied::Range(range) => {
                let count = Term::integer(range.end() - range.start() + 1);
                let offset = self.draw(count, None, into, origin);
                let value = Term::apply(Builtin::Add, [Term::integer(*range.start()), offset]);
                self.set(into, vec![Assignment::new(variable, value)], origin);
            }
            Supplied::OneOf(values) => {
                let index = self.draw(Term::integer(values.len() as i64), None, into, origin);
                let tests =
                    (1..values.len() as i64).map(|it| index.clone().is(Value::Integer(it - 1)));
                self.branch(tests.collect(), into, origin, |this, position, arm| {
                    let value = this.value_for(variable, &values[position]);
                    this.set(
                        arm,
                        vec![Assignment::new(variable, Term::Constant(value))],
                        origin,
                    );
                });
            }
        }
    }

    /// For a variable that holds a list, a text names an item.
    fn value_for(&self, variable: VariableId, value: &Value) -> Value {
        if let Value::Text(name) = value
            && matches!(self.graph.variables[variable].start(), Some(Value::List(_)))
            && let Some(items) = self.globals.items.get(&**name)
        {
            return Value::list(vec![items[0].0.clone()], Vec::new());
        }
        value.clone()
    }
}
