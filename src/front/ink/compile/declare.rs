//! Declares a story's flows, labels, lists and variables, before anything is compiled.

use super::compiler::{Compiler, Label, Scope};
use crate::front::ink::graph::{Assignment, Flow, FlowId, Operation, Place, Role, TOP};
use crate::front::ink::syntax::ast::{
    self, Block, Declaration, Declared, Identifier, ListEntry, Statement, Tree, visit,
};
use crate::front::syntax::Origin;
use crate::model::program::{Item, ListType, Name, Value, VertexName};
use crate::support::diagnostic::Code;
use crate::support::fingerprint::Shared;

impl<'a> Compiler<'a> {
    pub(super) fn declare_all(&mut self, trees: &[&'a Tree]) {
        self.declare_flow(None, FlowId(0));
        for tree in trees {
            self.declare_within(&tree.top, true);
        }
        for knot in trees.iter().flat_map(|tree| &tree.knots) {
            self.declare_flow(Some(knot), FlowId(0));
        }
        self.flow = FlowId(0);

        // A declaration may stand anywhere, and belongs to the whole story.
        let mut declarations = Vec::new();
        for body in trees.iter().flat_map(|tree| tree.bodies()) {
            visit(body, &mut |line| {
                if let Statement::Declare(declaration) = &line.statement {
                    declarations.push((&**declaration, line.origin));
                }
            });
        }
        for &(declaration, _) in &declarations {
            self.declare_unchanging(declaration);
        }
        for &(declaration, origin) in &declarations {
            self.declare_global(declaration, origin);
        }
        self.find_recursion(trees);
    }

    fn duplicate(&mut self, name: &Identifier) {
        let message = format!("there is already something named `{}` here", name.text);
        self.problems
            .error(name.origin, Code::DuplicateName, message);
    }

    /// Declares a constant, the items of a list, or an external function.
    fn declare_unchanging(&mut self, Declaration { name, declared }: &'a Declaration) {
        let text = name.text.as_str();
        match declared {
            Declared::Constant(value) => {
                self.globals.constants.insert(text, (value, name.origin));
            }
            Declared::External { parameter_count } => {
                self.globals.externals.insert(text, *parameter_count);
            }
            Declared::List(entries) => self.declare_list(name, entries),
            Declared::Variable(_) => {}
        }
    }

    fn declare_list(&mut self, name: &'a Identifier, entries: &[ListEntry]) {
        let mut numbers = Vec::new();
        for entry in entries {
            let next = numbers.last().map_or(1, |last| last + 1);
            numbers.push(entry.number.unwrap_or(next));
        }
        let list_type = Shared::new(ListType {
            name: name.text.clone(),
            names: entries
                .iter()
                .map(|entry| entry.name.text.clone())
                .collect(),
            numbers,
        });
        for (item, entry) in Item::all_of(&list_type).zip(entries) {
            if self.globals.items.contains_key(&item.full_name()) {
                self.duplicate(&entry.name);
                continue;
            }
            for key in [item.full_name(), item.name().to_owned()] {
                let named = self.globals.items.entry(key).or_default();
                named.push((item.clone(), entry.name.origin));
            }
        }
        self.graph.list_types.push(list_type.clone());
        self.globals.lists.insert(&name.text, list_type);
    }

    fn declare_global(&mut self, Declaration { name, declared }: &'a Declaration, origin: Origin) {
        let start = match declared {
            Declared::Variable(value) => self.required_constant(value, name.origin),
            Declared::List(entries) => {
                let list_type = &self.globals.lists[name.text.as_str()];
                let items = Item::all_of(list_type).zip(entries);
                let held = items.filter(|(_, entry)| entry.is_held_at_start);
                Value::list(
                    held.map(|(item, _)| item).collect(),
                    vec![list_type.clone()],
                )
            }
            Declared::Constant(value) => {
                let (last, _) = self.globals.constants[name.text.as_str()];
                if self.required_constant(value, origin) != self.required_constant(last, origin) {
                    let message = format!("`{}` is given another value elsewhere", name.text);
                    self.problems
                        .error(name.origin, Code::DuplicateName, message);
                }
                return;
            }
            Declared::External { .. } => return,
        };
        let spell = |mark: &str| Name::new(&format!("{}{mark}", name.text));
        let variable = self
            .graph
            .variables
            .add(spell, Role::Global(start), name.origin);
        let is_taken = self
            .globals
            .variables
            .insert(&name.text, variable)
            .is_some();
        if is_taken || self.globals.constants.contains_key(name.text.as_str()) {
            self.duplicate(name);
        }
    }

    /// Without a tree, this declares the top of the story.
    fn declare_flow(&mut self, tree: Option<&'a ast::Flow>, parent: FlowId) {
        let id = FlowId(self.graph.flows.len());
        let knot = Some(parent).filter(|parent| parent.0 > 0);
        let name = tree.map_or(TOP, |tree| &tree.name.text);
        let origin = tree.map_or(self.context.start, |tree| tree.name.origin);
        let path = match knot {
            Some(knot) => format!("{}.{name}", self.graph.flows[knot.0].path),
            None => name.to_owned(),
        };
        let key = self
            .flow_names
            .fresh(|mark| Name::new(&format!("{path}{mark}")));
        let spell = |mark: &str| Name::of_visits(&VertexName::new(&format!("{key}{mark}")));
        let count = self.graph.variables.add(spell, Role::Count(0), origin);
        let is_function = tree.is_some_and(|tree| tree.is_function);
        self.flow = id;
        let entry = (!is_function).then(|| self.unconnected(Operation::Pass, origin));
        self.graph.flows.push(Flow {
            path,
            key: key.to_string(),
            knot,
            count,
            entry,
            origin,
        });
        self.scopes.push(Scope {
            tree,
            ..Scope::default()
        });

        let Some(tree) = tree else {
            return;
        };
        if self.scopes[parent.0].children.insert(name, id).is_some() {
            self.duplicate(&tree.name);
        }
        if is_function && (knot.is_some() || !tree.stitches.is_empty()) {
            let message = "a function can have no stitches, and cannot be one";
            self.problems.error(origin, Code::BadForm, message);
        }
        if !is_function {
            self.declare_parameters(tree);
        }
        self.declare_within(&tree.body, !is_function);
        for stitch in &tree.stitches {
            self.declare_flow(Some(stitch), id);
        }
    }

    fn declare_parameters(&mut self, tree: &'a ast::Flow) {
        for parameter in &tree.parameters {
            self.declare_local(&parameter.name);
            if parameter.is_reference {
                let variable = self.scopes[self.flow.0].locals[parameter.name.text.as_str()];
                self.references.entry(variable).or_default();
            }
        }
    }

    fn declare_local(&mut self, name: &'a Identifier) {
        let locals = &mut self.scopes[self.flow.0].locals;
        let key = &self.graph.flows[self.flow.0].key;
        let spell = |mark: &str| Name::of_aspect(&Name::new(&name.text), &format!("{key}{mark}"));
        let variables = &mut self.graph.variables;
        locals
            .entry(&name.text)
            .or_insert_with(|| variables.add(spell, Role::Local, name.origin));
    }

    /// Declares the labels of the current flow. A function's temporaries are declared at each call.
    fn declare_within(&mut self, block: &'a Block, with_temporaries: bool) {
        let mut empty_gather = None;
        visit(block, &mut |line| {
            let before = empty_gather.take();
            match &line.statement {
                Statement::Assign(it) if it.declares && with_temporaries => {
                    self.declare_local(&it.name);
                }
                Statement::Gather(gather) if let Some(name) = &gather.label => {
                    let label = self.declare_label(name, line.origin, before);
                    empty_gather = Some(label);
                }
                Statement::Choice(choice) if let Some(name) = &choice.label => {
                    self.declare_label(name, line.origin, None);
                }
                _ => {}
            }
        });
    }

    /// `enclosing` is a gather that has nothing before this label.
    fn declare_label(
        &mut self,
        name: &'a Identifier,
        origin: Origin,
        enclosing: Option<Label>,
    ) -> Label {
        let path = match self.flow {
            FlowId(0) => name.text.clone(),
            flow => format!("{}.{}", self.graph.flows[flow.0].key, name.text),
        };
        let spell = |mark: &str| Name::of_visits(&VertexName::new(&format!("{path}{mark}")));
        let count = self.graph.variables.add(spell, Role::Count(0), name.origin);
        let place = Place {
            node: self.unconnected(Operation::Set(vec![Assignment::increment(count)]), origin),
            also_counts: enclosing.map(|gather| gather.count),
        };
        let label = Label { place, count };
        if self.scopes[self.flow.0]
            .labels
            .insert(&name.text, label)
            .is_some()
        {
            self.duplicate(name);
        }
        label
    }
}
