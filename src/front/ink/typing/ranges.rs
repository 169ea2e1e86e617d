//! Bounds the numbers that each variable can hold, by interval analysis of all its assignments.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::definitions::{Definition, Definitions};
use super::uses::Uses;
use crate::front::ink::graph::{Role, Term, VariableId, Variables};
use crate::front::ink::kinds::KindTable;
use crate::model::program::{Builtin, Item, Number, Value};

/// A number whose limit does not show in the text may go at least this far from zero.
const LEAST_REACH: i64 = 1000;
/// Such a number may also go ten times as far as it comes in this many rounds of all assignments.
const SAMPLE_ROUNDS: usize = 4;
/// An interval that is still growing after this many rounds is given no limit.
const MAX_WIDENINGS: usize = 16;
/// Stands for no limit.
const ENDLESS: i64 = Number::LIMIT + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) low: i64,
    pub(crate) high: i64,
}

pub(crate) struct Ranges {
    intervals: Vec<Interval>,
    /// How far from zero a search follows each number that has no limit.
    reaches: Vec<i64>,
}

impl Interval {
    const ANY: Self = Self::new(-ENDLESS, ENDLESS);
    const TRUTH: Self = Self::new(0, 1);

    const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    fn only(number: i64) -> Self {
        let number = number.clamp(-ENDLESS, ENDLESS);
        Self::new(number, number)
    }

    /// A value that is no number counts as 0.
    fn of_value(value: &Value) -> Self {
        match value {
            Value::Integer(number) => Self::only(*number),
            Value::Boolean(_) => Self::TRUTH,
            _ => Self::only(0),
        }
    }

    fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    fn negated(self) -> Self {
        Self::new(-self.high, -self.low)
    }

    fn magnitude(self) -> i64 {
        self.high.max(-self.low)
    }

    pub(super) fn is_finite(self) -> bool {
        self.magnitude() < ENDLESS
    }

    fn plus(self, other: Self) -> Self {
        let add = |a: i64, b: i64, endless: i64| {
            if a == endless || b == endless {
                return endless;
            }
            (a + b).clamp(-ENDLESS, ENDLESS)
        };
        Self::new(
            add(self.low, other.low, -ENDLESS),
            add(self.high, other.high, ENDLESS),
        )
    }

    fn times(self, other: Self) -> Self {
        let by = |factor: i64| Self::only(factor * other.low).hull(Self::only(factor * other.high));
        by(self.low).hull(by(self.high))
    }
}

/// Evaluates terms over the intervals that variables have so far.
struct Evaluator<'a> {
    intervals: Vec<Interval>,
    definitions: &'a Definitions<'a>,
    kinds: &'a KindTable,
}

fn interval_of(term: &Term, intervals: &[Interval], kinds: &KindTable) -> Interval {
    use Builtin as B;
    let (builtin, operands) = match term {
        Term::Constant(value) => return Interval::of_value(value),
        Term::Read(variable) | Term::Next(variable) => return intervals[variable.0],
        Term::Apply(builtin, operands) => (*builtin, operands),
        _ => return Interval::only(0),
    };
    let of = |index: usize| interval_of(&operands[index], intervals, kinds);
    match builtin {
        B::Add => of(0).plus(of(1)),
        B::Subtract => of(0).plus(of(1).negated()),
        B::Multiply => of(0).times(of(1)),
        B::Negate => of(0).negated(),
        B::Floor | B::Ceiling | B::ToInteger | B::Whole => of(0),
        B::If => of(1).hull(of(2)),
        B::Replace => of(1),
        B::Min | B::Max | B::Divide | B::Modulo => combined(builtin, of(0), of(1)),
        B::ListCount => Interval::new(0, kinds.of(&operands[0]).items.len() as i64),
        B::ListValue => {
            let kinds = kinds.of(&operands[0]);
            let numbers = kinds.items.iter().map(Item::number).map(Interval::only);
            numbers.fold(Interval::only(0), Interval::hull)
        }
        B::Power | B::ToFloat | B::Peek => Interval::ANY,
        _ => Interval::TRUTH,
    }
}

fn combined(builtin: Builtin, left: Interval, right: Interval) -> Interval {
    match builtin {
        Builtin::Min => Interval::new(left.low.min(right.low), left.high.min(right.high)),
        Builtin::Max => Interval::new(left.low.max(right.low), left.high.max(right.high)),
        Builtin::Divide if right.low >= 0 => left.hull(Interval::only(0)),
        Builtin::Divide => left.hull(left.negated()),
        _ => {
            let most = right.magnitude();
            Interval::new(left.low.clamp(-most, 0), left.high.clamp(0, most))
        }
    }
}

impl Evaluator<'_> {
    fn of_definition(&self, definition: &Definition<'_>) -> Interval {
        let interval = interval_of(definition.term, &self.intervals, self.kinds);
        if definition.is_draw {
            return Interval::new(0, interval.plus(Interval::only(-1)).high.max(0));
        }
        interval
    }

    /// Lets each definition of a variable widen its interval. Tells whether that has grown.
    fn grow(&mut self, variable: VariableId) -> bool {
        let before = self.intervals[variable.0];
        for definition in self.definitions.of(variable) {
            let interval = self.of_definition(definition);
            self.intervals[variable.0] = self.intervals[variable.0].hull(interval);
        }
        before != self.intervals[variable.0]
    }

    /// `members` depend on each other. An end that moves jumps to the next constant in their
    /// assignments, since that is where a `MIN` or a `MAX` would stop it.
    fn solve(&mut self, members: &[VariableId]) {
        for &member in members {
            self.grow(member);
        }
        let mut stops = None;
        for round in 0.. {
            let mut has_grown = false;
            for &member in members {
                let before = self.intervals[member.0];
                if !self.grow(member) {
                    continue;
                }
                has_grown = true;
                let stops = stops.get_or_insert_with(|| self.constants_of(members));
                if round == MAX_WIDENINGS {
                    stops.clear();
                }
                widen(&mut self.intervals[member.0], before, stops);
            }
            if !has_grown {
                return;
            }
        }
    }

    fn constants_of(&self, members: &[VariableId]) -> BTreeSet<i64> {
        let mut constants = BTreeSet::from([0]);
        for definition in members.iter().flat_map(|&it| self.definitions.of(it)) {
            definition.term.visit(&mut |part| {
                if let Term::Constant(Value::Integer(number)) = part {
                    constants.insert(Interval::only(*number).low);
                }
            });
        }
        constants
    }
}

fn widen(interval: &mut Interval, before: Interval, stops: &BTreeSet<i64>) {
    if interval.low < before.low {
        interval.low = *stops
            .range(..=interval.low)
            .next_back()
            .unwrap_or(&-ENDLESS);
    }
    if interval.high > before.high {
        interval.high = *stops.range(interval.high..).next().unwrap_or(&ENDLESS);
    }
}

/// The sets of variables that depend on each other, with each set after those that it reads.
fn in_order_of_need(
    computed: &[VariableId],
    count: usize,
    definitions: &Definitions<'_>,
) -> Vec<Vec<VariableId>> {
    let mut graph = DiGraph::<bool, ()>::with_capacity(count, count);
    for _ in 0..count {
        graph.add_node(false);
    }
    for &variable in computed {
        let node = NodeIndex::new(variable.0);
        graph[node] = true;
        for definition in definitions.of(variable) {
            definition.term.visit_reads(&mut |read| {
                graph.add_edge(node, NodeIndex::new(read.0), ());
            });
        }
    }
    let mut components = kosaraju_scc(&graph);
    components.retain(|members| graph[members[0]]);
    let variables =
        |members: Vec<NodeIndex>| members.iter().map(|it| VariableId(it.index())).collect();
    components.into_iter().map(variables).collect()
}

impl Ranges {
    pub(super) fn find(
        variables: &Variables,
        definitions: &Definitions<'_>,
        kinds: &KindTable,
        uses: &Uses,
    ) -> Self {
        let first = |id: VariableId, without_cap: i64| match &variables[id].role {
            Role::Count(start) => Interval::new(*start, uses.cap(id).unwrap_or(without_cap)),
            Role::Global(start) => Interval::of_value(start),
            _ => Interval::only(0),
        };
        let evaluator = |without_cap: i64| Evaluator {
            intervals: variables.ids().map(|id| first(id, without_cap)).collect(),
            definitions,
            kinds,
        };
        let is_count = |id: VariableId| matches!(variables[id].role, Role::Count(_));
        let computed: Vec<VariableId> = variables
            .ids()
            .filter(|&id| uses.matters(id) && !is_count(id))
            .collect();

        let mut exact = evaluator(ENDLESS);
        let mut sample = evaluator(LEAST_REACH);
        for members in in_order_of_need(&computed, variables.len(), definitions) {
            exact.solve(&members);
            for _ in 0..SAMPLE_ROUNDS {
                for &member in &members {
                    sample.grow(member);
                }
            }
        }
        let reach = |id: VariableId| {
            let sampled = if is_count(id) {
                0
            } else {
                sample.intervals[id.0].magnitude()
            };
            let needed = (10 * sampled).max(2 * uses.widest_comparison(id));
            needed.clamp(LEAST_REACH, Number::LIMIT)
        };
        Self {
            reaches: variables.ids().map(reach).collect(),
            intervals: exact.intervals,
        }
    }

    /// Whether the story's text shows no limit for the variable.
    pub(crate) fn is_guessed(&self, variable: VariableId) -> bool {
        !self.intervals[variable.0].is_finite()
    }

    /// An end that has no limit is a guess.
    pub(crate) fn of(&self, variable: VariableId) -> Interval {
        let Interval { low, high } = self.intervals[variable.0];
        let reach = self.reaches[variable.0];
        Interval::new(
            if low == -ENDLESS { -reach } else { low },
            if high == ENDLESS { reach } else { high },
        )
    }

    pub(super) fn of_term(&self, term: &Term, kinds: &KindTable) -> Interval {
        interval_of(term, &self.intervals, kinds)
    }
}
