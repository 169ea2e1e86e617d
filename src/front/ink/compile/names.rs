//! Finds what each name means where it stands, and records the use.

use std::sync::Arc;

use super::compiler::{Compiler, Label, Scope};
use crate::front::ink::graph::{Destination, FlowId, Mention, Place, VariableId};
use crate::front::ink::syntax::ast::Identifier;
use crate::front::syntax::Origin;
use crate::model::program::{Item, Value};
use crate::support::diagnostic::{Code, Diagnostic, counted};

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Flow(FlowId),
    Label(Label),
}

impl Compiler<'_> {
    /// The flow whose text is being compiled.
    pub(super) fn home(&self) -> FlowId {
        self.calls.last().map_or(self.flow, |call| call.function)
    }

    fn directly_within(&self, flow: FlowId, name: &str) -> Option<Meaning> {
        let scope = &self.scopes[flow.0];
        if let Some(&label) = scope.labels.get(name) {
            return Some(Meaning::Label(label));
        }
        scope.children.get(name).copied().map(Meaning::Flow)
    }

    /// A label in any stitch of a knot.
    fn in_stitch_of(&self, knot: FlowId, name: &str) -> Option<Meaning> {
        let stitches = self.scopes[knot.0].children.values();
        let having = stitches.filter(|stitch| self.scopes[stitch.0].labels.contains_key(name));
        let first = having.min().filter(|_| knot != FlowId(0))?;
        self.directly_within(*first, name)
    }

    /// A path starts from the innermost flow that has its first name.
    pub(super) fn meaning_from(&self, home: FlowId, path: &str) -> Option<Meaning> {
        let mut names = path.split('.');
        let first = names.next()?;
        let mut outer = self.graph.enclosing(home).chain([FlowId(0)]);
        let mut meaning = outer
            .find_map(|flow| self.directly_within(flow, first))
            .or_else(|| self.in_stitch_of(self.graph.knot_of(home), first))?;
        for name in names {
            let Meaning::Flow(flow) = meaning else {
                return None;
            };
            meaning = self
                .directly_within(flow, name)
                .or_else(|| self.in_stitch_of(flow, name))?;
        }
        Some(meaning)
    }

    /// Finds a knot, a stitch, a function or a label. `leads` is false where only its count is read.
    pub(super) fn destination(&mut self, name: &Identifier, leads: bool) -> Option<Destination> {
        let meaning = self.meaning_from(self.home(), &name.text)?;
        let destination = self.destination_of(meaning);
        let place = destination.place.filter(|_| leads);
        self.graph.mentions.push(Mention {
            origin: name.origin,
            definition: self.graph.variables[destination.count].origin,
            from: self.flow,
            leads_to: place.map(|place| self.graph.code[place.node].flow),
        });
        Some(destination)
    }

    pub(super) fn destination_of(&self, meaning: Meaning) -> Destination {
        match meaning {
            Meaning::Label(label) => Destination {
                place: Some(label.place),
                count: label.count,
                parameters: Vec::new(),
            },
            Meaning::Flow(id) => {
                let scope = &self.scopes[id.0];
                let written = scope.tree.iter().flat_map(|tree| &tree.parameters);
                let locals = written.filter_map(|it| scope.locals.get(it.name.text.as_str()));
                Destination {
                    place: self.graph.flows[id.0].entry.map(Place::at),
                    count: self.graph.flows[id.0].count,
                    parameters: locals.copied().collect(),
                }
            }
        }
    }

    /// The value that stands for a destination.
    pub(super) fn place_value(&mut self, destination: Destination) -> Value {
        let counted = self.graph.variables[destination.count]
            .name
            .counted_vertex();
        let name: Arc<str> = counted.expect("a destination has a count").as_str().into();
        self.graph.destinations.insert(name.clone(), destination);
        Value::Place(name)
    }

    /// A temporary at the top of the story can be used in any knot.
    pub(super) fn variable_named(&self, name: &str) -> Option<VariableId> {
        let locals = match self.calls.last() {
            Some(call) => &call.locals,
            None => &self.scopes[self.flow.0].locals,
        };
        let scopes = [locals, &self.globals.variables, &self.scopes[0].locals];
        scopes.iter().find_map(|scope| scope.get(name)).copied()
    }

    pub(super) fn variable(&mut self, name: &Identifier) -> Option<VariableId> {
        let variable = self.variable_named(&name.text)?;
        self.mention(name, self.graph.variables[variable].origin);
        Some(variable)
    }

    pub(super) fn item(&mut self, name: &Identifier) -> Option<Item> {
        let items = self.globals.items.get(&name.text)?.clone();
        if let [(first, _), (second, _), ..] = &items[..] {
            let message = format!("more than one list has an item named `{}`", name.text);
            let hint = format!("write `{}` or `{}`", first.full_name(), second.full_name());
            let error = Diagnostic::error(Code::UnknownName, message).hint(hint);
            self.problems.add(name.origin, error);
        }
        let (item, definition) = items.into_iter().next()?;
        self.mention(name, definition);
        Some(item)
    }

    pub(super) fn mention(&mut self, name: &Identifier, definition: Origin) {
        self.graph.mentions.push(Mention {
            origin: name.origin,
            definition,
            from: self.flow,
            leads_to: None,
        });
    }

    /// `kind` completes "there is no …".
    pub(super) fn unknown(&mut self, name: &Identifier, kind: &str, code: Code) {
        let mut known: Vec<&str> = Vec::new();
        for flow in self.graph.enclosing(self.flow).chain([FlowId(0)]) {
            let scope = &self.scopes[flow.0];
            known.extend(scope.children.keys());
            known.extend(scope.labels.keys());
        }
        known.extend(self.scopes[self.flow.0].locals.keys());
        known.extend(self.globals.variables.keys());
        known.extend(self.globals.constants.keys());
        known.extend(self.globals.items.keys().map(String::as_str));
        let error = Diagnostic::error(code, format!("there is no {kind} named `{}`", name.text));
        let is_local = |scope: &Scope<'_>| scope.locals.contains_key(name.text.as_str());
        let inner = name.text.rsplit_once('.').and_then(|(outer, last)| {
            let Meaning::Flow(flow) = self.meaning_from(self.home(), outer)? else {
                return None;
            };
            Some((&self.scopes[flow.0], last))
        });
        let error = if let Some((scope, last)) = inner {
            error.suggest(
                last,
                scope.children.keys().chain(scope.labels.keys()).copied(),
            )
        } else if self.scopes.iter().any(is_local) {
            error.hint("a temporary or a parameter is known only in its own knot or stitch, so pass it on, or make it a `VAR`")
        } else {
            error.suggest(&name.text, known)
        };
        self.problems.add(name.origin, error);
    }

    /// Tells whether as many values are given as are wanted, and records an error if not.
    pub(super) fn has_arity(&mut self, name: &Identifier, wanted: usize, given: usize) -> bool {
        if wanted != given {
            let values = counted(wanted as u64, "value");
            let message = format!("`{}` takes {values}, and is given {given}", name.text);
            self.problems.error(name.origin, Code::BadForm, message);
        }
        wanted == given
    }
}
