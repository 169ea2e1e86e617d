//! Bounds the counters of a story by how often each link that moves them can be followed.
//!
//! Sixty once-only choices that each add a clue give at most sixty clues. A search could show that
//! only with all sixty choices visible, and the bound shows it at once.

use rustc_hash::FxHashSet;

use super::domain::Domain;
use super::domains::Domains;
use super::flow::{FlowGraph, LinkId};
use super::variables::VariableId;
use crate::model::program::{
    Effect, Expr, GameLogic, ModifierLogic, Name, Operator, Variable, VertexLogic,
};

/// The search for the link that remembers a once-only choice looks at this many vertexes.
const MAX_LOOKAHEAD: usize = 200;

pub(super) fn bound_counters(logic: &GameLogic, graph: &FlowGraph, domains: &mut Domains) {
    let mut writes = vec![Vec::new(); domains.variables.ids().len()];
    for link in graph.link_ids() {
        for effect in modifier_of(logic, graph, link).effects() {
            if let Effect::Set(number, value) = effect
                && let Some(id) = domains.variables.id(&number.name)
            {
                writes[id.0].push(Write { link, value });
            }
        }
    }

    let mut frequencies = Frequencies::new(logic, graph, domains);
    let mut bounds = Vec::new();
    for id in domains
        .variables
        .ids()
        .filter(|&id| domains[id].count() > 2)
    {
        let mut furthest = |way: Way| {
            let limit = frequencies.furthest_value(id, way, &writes[id.0]);
            limit.unwrap_or(way.furthest(domains[id]))
        };
        bounds.push((id, -furthest(Way::Down), furthest(Way::Up)));
    }
    for (id, low, high) in bounds {
        domains.bound(id, low, high);
    }
    domains.narrow();
}

fn modifier_of<'a>(logic: &'a GameLogic, graph: &FlowGraph, link: LinkId) -> &'a ModifierLogic {
    &logic[graph[link].from][graph[link].modifier]
}

/// A link that gives a number a new value.
#[derive(Clone)]
struct Write<'a> {
    link: LinkId,
    value: &'a Expr,
}

/// A way in which a number can move. Distances are measured along it, so going down to −3 is going
/// as far as 3.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Up,
    Down,
}

impl Way {
    fn furthest(self, domain: Domain) -> i128 {
        match self {
            Self::Up => domain.high,
            Self::Down => -domain.low,
        }
    }
}

/// Says that a number's new value is no further than its old value and `step`, or else no further
/// than `level`.
#[derive(Clone, Copy)]
struct Reach {
    step: i128,
    level: i128,
}

/// This stands for a step or a level that is less than any other, and stays so if one is added.
const NOWHERE: i128 = i128::MIN / 2;

/// Works out the [`Reach`] of the values that are given to one number.
struct ReachFinder<'a> {
    domains: &'a Domains,
    number: &'a Name,
    way: Way,
}

impl ReachFinder<'_> {
    fn reads_number(&self, expr: &Expr) -> bool {
        expr.reads().any(|variable| variable.name() == self.number)
    }

    /// Gives `None` if the expression might fail.
    fn reach(&self, expr: &Expr) -> Option<Reach> {
        if !self.reads_number(expr) {
            return self.fixed_reach(expr);
        }
        let Expr::Apply(operator, operands) = expr else {
            if matches!(expr, Expr::Read(_)) {
                let level = NOWHERE;
                return Some(Reach { step: 0, level });
            }
            return self.fixed_reach(expr);
        };
        let own = operands.iter().position(|part| self.reads_number(part))?;
        match (operator, self.way, &operands[..]) {
            (Operator::Add, ..) => self.reach_of_sum(*operator, operands, own),
            (Operator::Subtract, _, [_, _, ..]) if own == 0 => {
                self.reach_of_sum(*operator, operands, own)
            }
            // A clamp on this side can only hold the number back.
            (Operator::Min, Way::Up, _) | (Operator::Max, Way::Down, _) => {
                self.reach(&operands[own])
            }
            (Operator::Min | Operator::Max, _, options) | (Operator::If, _, [_, options @ ..]) => {
                self.reach_of_any(options)
            }
            _ => self.fixed_reach(expr),
        }
    }

    fn fixed_reach(&self, expr: &Expr) -> Option<Reach> {
        let level = self.way.furthest(self.domains.of_expr(expr)?);
        let step = NOWHERE;
        Some(Reach { step, level })
    }

    /// `own` is the index of the operand to which the others are added, or from which they are taken.
    fn reach_of_sum(&self, operator: Operator, operands: &[Expr], own: usize) -> Option<Reach> {
        let mut reach = self.reach(&operands[own])?;
        for other in operands[..own].iter().chain(&operands[own + 1..]) {
            let mut added = self.domains.of_expr(other)?;
            if operator == Operator::Subtract {
                added = added.negated();
            }
            reach.step += self.way.furthest(added);
            reach.level += self.way.furthest(added);
        }
        Some(reach)
    }

    fn reach_of_any(&self, options: &[Expr]) -> Option<Reach> {
        let mut furthest = Reach {
            step: NOWHERE,
            level: NOWHERE,
        };
        for option in options {
            let reach = self.reach(option)?;
            furthest.step = furthest.step.max(reach.step);
            furthest.level = furthest.level.max(reach.level);
        }
        Some(furthest)
    }
}

/// Works out how often links can be followed in one play.
struct Frequencies<'a> {
    logic: &'a GameLogic,
    graph: &'a FlowGraph,
    domains: &'a Domains,
    /// For each variable, whether it is a **latch**: once it has left its start, it never returns.
    is_latch: Vec<bool>,
    /// For each link, whether a latch closes it for good once it has been followed.
    is_once_only: Vec<Option<bool>>,
}

impl<'a> Frequencies<'a> {
    fn new(logic: &'a GameLogic, graph: &'a FlowGraph, domains: &'a Domains) -> Self {
        let variables = &domains.variables;
        let mut is_latch: Vec<bool> = variables
            .ids()
            .map(|id| domains.only_leaves_start(id))
            .collect();
        let modifiers = VertexLogic::distinct_modifiers(logic.vertexes());
        for effect in modifiers.flat_map(ModifierLogic::effects) {
            if let Effect::KeepOnly(kept) = effect {
                for id in variables.ids() {
                    is_latch[id.0] &= kept.contains(variables[id].name());
                }
            }
        }
        Self {
            logic,
            graph,
            domains,
            is_latch,
            is_once_only: vec![None; graph.link_ids().len()],
        }
    }

    /// How far a number can go in one way, unless some link may move it any number of times.
    fn furthest_value(&mut self, id: VariableId, way: Way, writes: &[Write<'_>]) -> Option<i128> {
        let variable = &self.domains.variables[id];
        let finder = ReachFinder {
            domains: self.domains,
            number: variable.name(),
            way,
        };
        let mut level = way.furthest(Domain::only(variable.start()));
        let mut all_steps: i128 = 0;
        for write in writes {
            let reach = finder.reach(write.value)?;
            level = level.max(reach.level);
            if reach.step > 0 {
                all_steps += reach.step * self.max_uses(write.link)? as i128;
            }
        }
        Some(level + all_steps)
    }

    /// How often one play can follow a link, if there is any limit.
    ///
    /// If every cycle through the link has a once-only link, then each use of it comes after one of
    /// those, or after the player has entered the cycles from outside.
    fn max_uses(&mut self, link: LinkId) -> Option<usize> {
        let graph = self.graph;
        if !graph.is_on_cycle(link) || self.is_once_only(link) {
            return Some(1);
        }
        let mut once_only_count = 0;
        let mut has_entrance = false;
        let mut visited = FxHashSet::from_iter([graph[link].from]);
        let mut stack = vec![graph[link].from];
        while let Some(vertex) = stack.pop() {
            has_entrance |= vertex == graph.start;
            for &earlier in graph.incoming(vertex) {
                if earlier == link {
                    return None;
                } else if !graph.is_on_cycle(earlier) {
                    has_entrance = true;
                } else if self.is_once_only(earlier) {
                    once_only_count += 1;
                } else if visited.insert(graph[earlier].from) {
                    stack.push(graph[earlier].from);
                }
            }
        }
        Some(once_only_count + usize::from(has_entrance))
    }

    fn is_once_only(&mut self, link: LinkId) -> bool {
        if let Some(known) = self.is_once_only[link.0] {
            return known;
        }
        let guard = Expr::of_guard(&modifier_of(self.logic, self.graph, link).guard);
        let is_once_only = self.domains.variables.read_by(&guard).iter().any(|&id| {
            self.is_latch[id.0] && self.is_closed_by(&guard, id) && self.is_set_after(link, id)
        });
        self.is_once_only[link.0] = Some(is_once_only);
        is_once_only
    }

    /// Whether a guard is false whenever a latch has left its start.
    fn is_closed_by(&self, guard: &Expr, latch: VariableId) -> bool {
        let domains = self.domains;
        let Some(after_start) = domains[latch].within(domains[latch].low + 1, i128::MAX) else {
            return false;
        };
        let domain_of = |variable: &Variable| {
            if variable.name() == domains.variables[latch].name() {
                after_start
            } else {
                domains.of_variable(variable)
            }
        };
        Domain::of(guard, &domain_of) == Some(Domain::FALSE)
    }

    /// Whether a latch is set on every way from a link round to the same link.
    fn is_set_after(&self, link: LinkId, latch: VariableId) -> bool {
        let graph = self.graph;
        let name = self.domains.variables[latch].name();
        let mut visited = FxHashSet::default();
        let mut stack = vec![link];
        while let Some(next) = stack.pop() {
            let mut effects = modifier_of(self.logic, graph, next).effects();
            if effects.any(|effect| effect.subject() == Some(name)) || !graph.is_on_cycle(next) {
                continue;
            }
            let vertex = graph[next].to;
            if vertex == graph[link].from || visited.len() > MAX_LOOKAHEAD {
                return false;
            }
            if visited.insert(vertex) {
                stack.extend(graph.outgoing(vertex));
            }
        }
        true
    }
}
