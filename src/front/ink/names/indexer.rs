//! Enters each definition and each use of a name in the index.

use rustc_hash::FxHashMap;

use super::completion::InkNames;
use super::scope::Scope;
use crate::front::ink::InkFile;
use crate::front::ink::syntax::ast::{
    Block, Declaration, Declared, Expression, Flow, Identifier, Statement, visit, visit_expressions,
};
use crate::front::names::{NameIndex, NameKind, Spot, Symbol, SymbolId};

struct Indexer<'a> {
    files: &'a [&'a InkFile],
    index: NameIndex,
    /// The items of all lists, by their own names and by those with their lists' in front.
    items: FxHashMap<String, Vec<SymbolId>>,
    bodies: Vec<Body<'a>>,
}

/// The lines of one flow, without those of its stitches.
#[derive(Clone, Copy)]
struct Body<'a> {
    file: usize,
    flow: Option<SymbolId>,
    block: &'a Block,
}

/// How a name is used, which decides what it may mean.
#[derive(Clone, Copy)]
enum Role {
    Target,
    Value,
    Callee,
    Item,
}

pub(crate) fn index_story(files: &[&InkFile]) -> NameIndex {
    let sources = files.iter().map(|file| file.source.clone());
    let mut indexer = Indexer {
        files,
        index: NameIndex::new(&InkNames, sources.collect()),
        items: FxHashMap::default(),
        bodies: Vec::new(),
    };
    for (file, InkFile { tree, source, .. }) in files.iter().enumerate() {
        for block in [&tree.assertions, &tree.top] {
            let flow = None;
            indexer.bodies.push(Body { file, flow, block });
        }
        indexer.define_flows(file, &tree.knots, None, source.text().len());
    }
    let bodies = std::mem::take(&mut indexer.bodies);
    for &body in &bodies {
        visit(body.block, &mut |line| {
            indexer.declare(body, &line.statement)
        });
    }
    for &body in &bodies {
        indexer.add_uses(body);
    }
    indexer.index
}

impl<'a> Indexer<'a> {
    fn spot(&self, file: usize, name: &Identifier) -> Spot {
        let span = self.files[file].span_of(name.origin);
        Spot { file, span }
    }

    /// A name that is declared again, as a temporary often is, stays one symbol.
    fn define(
        &mut self,
        kind: NameKind,
        parent: Option<SymbolId>,
        name: Spot,
        whole: Spot,
    ) -> SymbolId {
        let text = self.index.text(name).to_owned();
        let known = self.index.child(parent, &text, &[kind]);
        let id = known.unwrap_or_else(|| {
            self.index.add_symbol(Symbol {
                kind,
                name: text,
                parent,
                whole: Some(whole),
                first_definition: Some(name),
            })
        });
        self.index.add_definition(name, id);
        id
    }

    /// The offset of the line on which a flow starts.
    fn start_of(&self, file: usize, flow: &Flow) -> usize {
        let before = &self.files[file].source.text()[..self.spot(file, &flow.name).span.start()];
        before.rfind('\n').map_or(0, |offset| offset + 1)
    }

    /// `end` is the offset at which the last of the flows ends.
    fn define_flows(&mut self, file: usize, flows: &'a [Flow], knot: Option<SymbolId>, end: usize) {
        for (position, flow) in flows.iter().enumerate() {
            let next = flows.get(position + 1);
            let own_end = next.map_or(end, |next| self.start_of(file, next).saturating_sub(1));
            let name = self.spot(file, &flow.name);
            let span = (self.start_of(file, flow)..own_end.max(name.span.end())).into();
            let kind = match knot {
                _ if flow.is_function => NameKind::Function,
                Some(_) => NameKind::Stitch,
                None => NameKind::Knot,
            };
            let id = self.define(kind, knot, name, Spot { file, span });
            for parameter in &flow.parameters {
                let spot = self.spot(file, &parameter.name);
                self.define(NameKind::Temporary, Some(id), spot, spot);
            }
            self.bodies.push(Body {
                file,
                flow: Some(id),
                block: &flow.body,
            });
            self.define_flows(file, &flow.stitches, Some(id), own_end);
        }
    }

    fn declare(&mut self, body: Body<'a>, statement: &Statement) {
        let (kind, name) = match statement {
            Statement::Assign(it) if it.declares => (NameKind::Temporary, &it.name),
            Statement::Gather(it) if let Some(label) = &it.label => (NameKind::Label, label),
            Statement::Choice(it) if let Some(label) = &it.label => (NameKind::Label, label),
            Statement::Declare(declaration) => return self.declare_global(body.file, declaration),
            _ => return,
        };
        let spot = self.spot(body.file, name);
        self.define(kind, body.flow, spot, spot);
    }

    fn declare_global(&mut self, file: usize, Declaration { name, declared }: &Declaration) {
        let kind = match declared {
            Declared::Variable(_) => NameKind::Variable,
            Declared::Constant(_) => NameKind::Constant,
            Declared::List(_) => NameKind::List,
            Declared::External { .. } => NameKind::Function,
        };
        let spot = self.spot(file, name);
        let id = self.define(kind, None, spot, spot);
        let Declared::List(entries) = declared else {
            return;
        };
        for entry in entries {
            let spot = self.spot(file, &entry.name);
            let item = self.define(NameKind::ListItem, Some(id), spot, spot);
            let full_name = format!("{}.{}", name.text, entry.name.text);
            self.items.insert(full_name, vec![id, item]);
            self.items.insert(entry.name.text.clone(), vec![item]);
        }
    }

    fn add_uses(&mut self, body: Body<'a>) {
        visit(body.block, &mut |line| match &line.statement {
            Statement::Divert(call)
            | Statement::Tunnel(call)
            | Statement::Thread(call)
            | Statement::Onward(Some(call)) => self.add_use(body, &call.name, Role::Target),
            Statement::Evaluate(call) => self.add_use(body, &call.name, Role::Callee),
            Statement::Assign(assignment) => self.add_use(body, &assignment.name, Role::Value),
            _ => {}
        });
        visit_expressions(body.block, &mut |expression| match expression {
            Expression::Name(name) => self.add_use(body, name, Role::Value),
            Expression::Place(name) => self.add_use(body, name, Role::Target),
            Expression::Call(call) => self.add_use(body, &call.name, Role::Callee),
            Expression::List(names) => {
                for name in names {
                    self.add_use(body, name, Role::Item);
                }
            }
            _ => {}
        });
    }

    fn add_use(&mut self, body: Body<'a>, path: &Identifier, role: Role) {
        let whole = self.spot(body.file, path);
        let written = &self.files[body.file].source.text()[whole.span.range()];
        let mut done = 0;
        for id in self.resolve(body.flow, &path.text, role) {
            let name = &self.index[id].name;
            let Some(offset) = written[done..].find(name.as_str()) else {
                return;
            };
            let start = whole.span.start() + done + offset;
            done += offset + name.len();
            let span = (start..start + name.len()).into();
            self.index.add_use(Spot { span, ..whole }, id);
        }
    }

    /// Gives the symbol of each name of a path.
    fn resolve(&self, flow: Option<SymbolId>, path: &str, role: Role) -> Vec<SymbolId> {
        let index = &self.index;
        let scope = Scope { index, flow };
        let variable = || Some(vec![scope.variable(path)?]);
        let item = || self.items.get(path).cloned();
        let place = || Some(scope.place(path)).filter(|ids| !ids.is_empty());
        let found = match role {
            Role::Target if scope.temporary(path).is_some() => variable(),
            Role::Target => place().or_else(variable),
            Role::Value => variable().or_else(item).or_else(place),
            Role::Item => item(),
            Role::Callee => index
                .child(None, path, &[NameKind::List, NameKind::Function])
                .map(|id| vec![id])
                .or_else(variable),
        };
        found.unwrap_or_default()
    }
}
