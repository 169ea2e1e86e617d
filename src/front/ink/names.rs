//! Declares a story's flows, labels and variables, and finds what each name means.

use std::collections::{BTreeMap, BTreeSet};

use super::ast::{self, Block, Identifier, Statement, visit};
use super::compile::Compiler;
use super::graph::{Flow, FlowId, Operation, Place, Role, Term, Variable, VariableId};
use crate::front::syntax::Origin;
use crate::model::program::{Name, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};

/// No knot can have this name, which stands for the content before the first.
pub(super) const TOP: &str = "top-level";

/// What is declared in one flow.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub(super) tree: Option<&'a ast::Flow>,
    pub(super) children: BTreeMap<&'a str, FlowId>,
    pub(super) labels: BTreeMap<&'a str, (Place, VariableId)>,
    pub(super) locals: BTreeMap<&'a str, VariableId>,
}

#[derive(Clone)]
pub(super) enum Meaning {
    Flow(FlowId),
    Label(Place, VariableId),
}

/// Makes names differ where Ink tells them apart and a program does not, as by letter case.
#[derive(Default)]
pub(super) struct Taken<N>(BTreeMap<N, usize>, BTreeSet<N>);

impl<N: Clone + Ord> Taken<N> {
    /// `spell` is given what to add to the name.
    pub(super) fn fresh(&mut self, spell: impl Fn(&str) -> N) -> N {
        let mut name = spell("");
        let uses = self.0.entry(name.clone()).or_insert(1);
        while !self.1.insert(name.clone()) {
            *uses += 1;
            name = spell(&format!("'{uses}"));
        }
        name
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn variable(
        &mut self,
        spell: impl Fn(&str) -> Name,
        role: Role,
        origin: Origin,
    ) -> VariableId {
        self.graph.variables.push(Variable {
            name: self.variable_names.fresh(spell),
            role,
            origin,
        });
        VariableId(self.graph.variables.len() - 1)
    }

    pub(super) fn duplicate(&self, name: &Identifier) {
        self.problems.error(
            name.origin,
            Code::DuplicateName,
            format!("there is already something named `{}` here", name.text),
        );
    }

    /// Without a tree, this declares the top of the story.
    pub(super) fn declare_flow(&mut self, tree: Option<&'a ast::Flow>, parent: FlowId) -> FlowId {
        let (id, knot) = (
            FlowId(self.graph.flows.len()),
            Some(parent).filter(|parent| parent.0 > 0),
        );
        let (name, origin) = tree.map_or((TOP, Origin::default()), |tree| {
            (&tree.name.text, tree.name.origin)
        });
        let path = knot.map_or(name.to_owned(), |knot| {
            format!("{}.{name}", self.graph.flows[knot.0].path)
        });
        let key = self
            .flow_names
            .fresh(|mark| Name::new(&format!("{path}{mark}")))
            .to_string();
        let count = self.variable(
            |mark| Name::of_visits(&VertexName::new(&format!("{key}{mark}"))),
            Role::ReadCount,
            origin,
        );
        self.flow = id;
        let entry = tree
            .is_none_or(|tree| !tree.is_function)
            .then(|| self.unconnected(Operation::Pass, origin));
        self.graph.flows.push(Flow {
            path,
            key,
            knot,
            count,
            entry,
            origin,
        });
        self.scopes.push(Scope {
            tree,
            ..Scope::default()
        });
        let Some(tree) = tree else { return id };
        if self.scopes[parent.0].children.insert(name, id).is_some() {
            self.duplicate(&tree.name);
        }
        if entry.is_some() {
            for (name, is_reference) in &tree.parameters {
                if *is_reference {
                    self.problems
                        .unsupported(name.origin, "`ref` for a knot, only for a function");
                }
                self.declare_local(name);
            }
            self.declare_within(&tree.body);
        }
        tree.stitches
            .iter()
            .for_each(|stitch| _ = self.declare_flow(Some(stitch), id));
        id
    }

    fn declare_local(&mut self, name: &'a Identifier) {
        if !self.scopes[self.flow.0]
            .locals
            .contains_key(name.text.as_str())
        {
            let key = self.graph.flows[self.flow.0].key.clone();
            let local = self.variable(
                |mark| Name::of_aspect(&Name::new(&name.text), &format!("{key}{mark}")),
                Role::Local(self.flow),
                name.origin,
            );
            self.scopes[self.flow.0].locals.insert(&name.text, local);
        }
    }

    /// Declares the labels and the temporaries of the current flow.
    pub(super) fn declare_within(&mut self, block: &'a Block) {
        let mut empty_gather = None;
        visit(block, &mut |statement, origin| {
            let also_counts = empty_gather
                .take()
                .filter(|_| matches!(statement, Statement::Gather { .. }));
            let label = match statement {
                Statement::Assign {
                    name,
                    declares: true,
                    ..
                } => return self.declare_local(name),
                Statement::Gather {
                    label: Some(label), ..
                } => label,
                Statement::Choice(choice) if let Some(label) = &choice.label => label,
                _ => return,
            };
            let within = if self.flow.0 == 0 {
                String::new()
            } else {
                format!("{}.", self.graph.flows[self.flow.0].key)
            };
            let count = self.variable(
                |mark| Name::of_visits(&VertexName::new(&format!("{within}{}{mark}", label.text))),
                Role::ReadCount,
                label.origin,
            );
            let node = self.unconnected(Operation::Set(vec![(count, Term::Next(count))]), origin);
            if self.scopes[self.flow.0]
                .labels
                .insert(&label.text, (Place { node, also_counts }, count))
                .is_some()
            {
                self.duplicate(label);
            }
            empty_gather = matches!(statement, Statement::Gather { .. }).then_some(count);
        });
    }

    /// A path starts from the innermost flow that has its first name.
    pub(super) fn meaning(&self, path: &str) -> Option<Meaning> {
        let within = |flow: FlowId, name: &str| {
            let scope = &self.scopes[flow.0];
            let label = scope
                .labels
                .get(name)
                .map(|(place, count)| Meaning::Label(place.clone(), *count));
            label.or_else(|| scope.children.get(name).copied().map(Meaning::Flow))
        };
        let (mut names, home) = (
            path.split('.'),
            self.calls.last().map_or(self.flow, |call| call.function),
        );
        let first = names.next()?;
        let start = self
            .graph
            .enclosing(home)
            .chain([FlowId(0)])
            .find_map(|flow| within(flow, first))?;
        names.try_fold(start, |outer, name| {
            if let Meaning::Flow(flow) = outer {
                within(flow, name)
            } else {
                None
            }
        })
    }

    /// Finds a variable that can be assigned to.
    pub(super) fn variable_named(&self, name: &str) -> Option<VariableId> {
        let locals = self
            .calls
            .last()
            .map_or(&self.scopes[self.flow.0].locals, |call| &call.locals);
        locals.get(name).or_else(|| self.globals.get(name)).copied()
    }

    /// `kind` completes "there is no …".
    pub(super) fn unknown(&self, name: &Identifier, kind: &str, code: Code) {
        let scopes = self
            .graph
            .enclosing(self.flow)
            .chain([FlowId(0)])
            .map(|flow| &self.scopes[flow.0]);
        let known = scopes.flat_map(|it| {
            it.children
                .keys()
                .chain(it.labels.keys())
                .chain(it.locals.keys())
        });
        let known = known
            .chain(self.globals.keys())
            .chain(self.constants.keys())
            .copied();
        let error = Diagnostic::error(code, format!("there is no {kind} named `{}`", name.text));
        self.problems
            .add(name.origin, error.suggest(&name.text, known));
    }
}
