//! Replaces diverts as values by branches over the places that they can hold, and counts turns.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::front::ink::compile::IndirectJump;
use crate::front::ink::graph::{
    Arm, Assignment, Code, Counting, Graph, Jump, JumpKind, Operation, Role, Term, VariableId,
};
use crate::front::ink::kinds::{Class, KindTable};
use crate::model::program::{Builtin, Value};

/// For each count of visits that `TURNS_SINCE` asks about, the variable that holds the answer.
pub(super) type Clocks = BTreeMap<VariableId, VariableId>;

/// A jump's arguments may bring new places to other jumps, so this goes on until none gains an arm.
pub(super) fn resolve_jumps(graph: &mut Graph, jumps: &[IndirectJump]) {
    let mut resolved: Vec<Vec<Arc<str>>> = vec![Vec::new(); jumps.len()];
    while !jumps.is_empty() {
        let table = KindTable::infer(&graph.code, &graph.variables);
        let mut has_grown = false;
        for (jump, known) in jumps.iter().zip(&mut resolved) {
            for name in &table.of(&jump.target).places {
                if !known.contains(name) {
                    known.push(name.clone());
                    add_arm(graph, jump, name);
                    has_grown = true;
                }
            }
        }
        if has_grown {
            continue;
        }
        for jump in jumps {
            let is_always_place = table.of(&jump.target).classes == Class::Place.into();
            if is_always_place && let Operation::Branch(arms) = &mut graph.code[jump.fork].operation
            {
                arms.pop();
                arms.last_mut().expect("there is a place").test = None;
            }
        }
        return;
    }
}

fn add_arm(graph: &mut Graph, jump: &IndirectJump, name: &Arc<str>) {
    let destination = &graph.destinations[name];
    let operation = match destination.place {
        Some(place) if destination.parameters.len() <= jump.arguments.len() => {
            // Ink hands on the last values if there are too many.
            let pairs = destination
                .parameters
                .iter()
                .rev()
                .zip(jump.arguments.iter().rev());
            let bindings = pairs.map(|(&to, value)| Assignment::new(to, value.clone()));
            Operation::Jump(Box::new(Jump {
                kind: match &jump.kind {
                    JumpKind::Tunnel(key) => JumpKind::Tunnel(format!("{key}={name}")),
                    JumpKind::Thread(key) => JumpKind::Thread(format!("{key}={name}")),
                    kind => kind.clone(),
                },
                place,
                bindings: bindings.collect(),
                counting: Counting::Target,
                shared: Vec::new(),
            }))
        }
        Some(_) => Operation::Fail(format!("this gives `{name}` too few values").into()),
        None => Operation::Fail(format!("this diverts to `{name}`, which is a function").into()),
    };
    let code = &mut graph.code;
    let head = code.add_like(jump.fork, operation, code[jump.fork].next);
    let test = Some(jump.target.clone().is(Value::Place(name.clone())));
    if let Operation::Branch(arms) = &mut code[jump.fork].operation {
        arms.insert(arms.len() - 1, Arm { test, head });
    }
}

/// Gives `READ_COUNT` and `TURNS_SINCE` their variables, and makes each choice count a turn.
pub(super) fn resolve_counts(graph: &mut Graph) -> Clocks {
    let mut clocks = Clocks::new();
    if graph.asks_for_counts {
        let table = KindTable::infer(&graph.code, &graph.variables);
        let mut code = std::mem::take(&mut graph.code);
        let mut assertions = std::mem::take(&mut graph.assertions);
        let mut resolve = |term: &mut Term| {
            term.rewrite(&mut |part| resolve_count(part, graph, &table, &mut clocks));
        };
        code.rewrite_terms(&mut resolve);
        for term in assertions
            .iter_mut()
            .flat_map(|it| &mut it.sought_everywhere)
        {
            resolve(term);
        }
        graph.code = code;
        graph.assertions = assertions;
    }
    count_turns(graph, &clocks);
    clocks
}

fn resolve_count(term: &mut Term, graph: &mut Graph, table: &KindTable, clocks: &mut Clocks) {
    let (Term::Visits(target) | Term::TurnsSince(target)) = &*term else {
        return;
    };
    let kinds = table.of(target);
    let is_always_place = kinds.classes == Class::Place.into();
    let mut result = None;
    if !is_always_place {
        // This fails for anything but a place, as Ink does.
        let no_place = Term::Constant(Value::Place("".into()));
        let test = Term::apply(Builtin::Equal, [Term::clone(target), no_place]);
        result = Some(test.choose(Term::integer(0), Term::integer(0)));
    }
    for name in &kinds.places {
        let mut variable = graph.destinations[name].count;
        if matches!(term, Term::TurnsSince(_)) {
            let origin = graph.variables[variable].origin;
            let add = || {
                graph
                    .variables
                    .made_up("turns", &format!("since;{name}"), Role::Count(-1), origin)
            };
            variable = *clocks.entry(variable).or_insert_with(add);
        }
        let is_meant = Term::clone(target).is(Value::Place(name.clone()));
        result = Some(match result {
            Some(others) => is_meant.choose(Term::Read(variable), others),
            None => Term::Read(variable),
        });
    }
    *term = result.unwrap_or(Term::Unset);
}

/// A fallback takes no turn, and nor does a divert to a choice's label.
fn count_turns(graph: &mut Graph, clocks: &Clocks) {
    let mut sets = Vec::from_iter(graph.turn_count.map(Assignment::increment));
    for &clock in clocks.values() {
        let is_running = Term::apply(Builtin::AtLeast, [Term::Read(clock), Term::integer(0)]);
        sets.push(Assignment::new(
            clock,
            is_running.choose(Term::Next(clock), Term::integer(-1)),
        ));
    }
    if sets.is_empty() {
        return;
    }
    let code = &mut graph.code;
    for index in 0..code.offers.len() {
        let body = code.offers[index].body;
        if !code.offers[index].is_fallback {
            code.offers[index].body = code.add_like(body, Operation::Set(sets.clone()), body);
        }
    }
}

/// Makes each visit that is counted also set its clock to 0.
pub(super) fn restart_clocks(code: &mut Code, clocks: &Clocks) {
    if clocks.is_empty() {
        return;
    }
    for node in &mut code.nodes {
        if let Operation::Set(sets) = &mut node.operation {
            let visited = sets.iter().filter_map(|set| clocks.get(&set.variable));
            let restarts: Vec<_> = visited
                .map(|&it| Assignment::new(it, Term::integer(0)))
                .collect();
            sets.extend(restarts);
        }
    }
}
