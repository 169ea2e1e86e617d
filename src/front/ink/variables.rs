//! Gives each variable of a story a type and a range, and turns terms into the program's expressions.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::graph::{Graph, Operation, Role, Term, VariableId, Word};
use super::problems::Problems;
use crate::front::syntax::Origin;
use crate::model::program::{
    Content, Effect, Expr, Function, Name, Number, Operator, Piece, Variable,
};
use crate::support::fingerprint::Shared;

/// A number whose limit does not show in the text may go at least this far from zero.
const LEAST_REACH: i64 = 1000;
/// A range that still grows after so many rounds of all assignments has no limit in the text.
const ROUNDS: usize = 4;

/// The kinds of value that something can have.
#[derive(Clone, Default, PartialEq, Eq)]
struct Kinds {
    integer: bool,
    boolean: bool,
    strings: BTreeSet<usize>,
}

type Range = [i64; 2];

pub(super) struct Variables<'a> {
    graph: &'a Graph,
    problems: &'a Problems<'a>,
    kinds: Vec<Kinds>,
    /// Each read count has the value past which the story tells no difference, if there is one.
    caps: Vec<Option<i64>>,
    /// A variable that never changes, or that makes no difference, is not in the program.
    lowered: Vec<Option<Variable>>,
}

fn apply(operator: Operator, operands: impl Into<Vec<Expr>>) -> Expr {
    Expr::Apply(operator, operands.into())
}

/// The terms that a player can tell the value of, each with whether only its truth counts.
fn observed(operation: &Operation) -> Vec<(Term, bool)> {
    let shown = |word: &Word| {
        if let Word::Value(term) = word {
            Some((term.clone(), false))
        } else {
            None
        }
    };
    match operation {
        Operation::Tell(word) => Vec::from_iter(shown(word)),
        Operation::Branch(arms) => arms
            .iter()
            .filter_map(|(test, _)| Some((test.clone()?, true)))
            .collect(),
        Operation::Offer(offer) => {
            let flags = offer
                .label
                .iter()
                .filter_map(|(flag, _)| Some((Term::Read((*flag)?), true)));
            offer
                .label
                .iter()
                .filter_map(|(_, word)| shown(word))
                .chain(flags)
                .chain([(offer.guard.clone(), true)])
                .collect()
        }
        _ => Vec::new(),
    }
}

impl<'a> Variables<'a> {
    pub(super) fn new(graph: &'a Graph, kept: &[Name], problems: &'a Problems<'a>) -> Self {
        let count = graph.variables.len();
        let mut this = Self {
            graph,
            problems,
            kinds: vec![Kinds::default(); count],
            caps: vec![Some(1); count],
            lowered: Vec::new(),
        };
        let sets = graph.nodes.iter().filter_map(|node| {
            if let Operation::Set(sets) = &node.operation {
                Some(sets)
            } else {
                None
            }
        });
        let (mut sets, mut values) = (Vec::from_iter(sets.flatten()), vec![Vec::new(); count]);
        sets.iter()
            .for_each(|(variable, value)| values[variable.0].push(value));

        let is_kept = |&at: &usize| {
            kept.iter()
                .any(|name| name.as_str() == graph.variables[at].name.as_written())
        };
        let (mut matters, mut waiting) = (
            vec![false; count],
            Vec::from_iter((0..count).filter(is_kept).map(VariableId)),
        );
        let asserted = graph.assertions.iter();
        let asserted = asserted.filter_map(|it| Some((it.sought_everywhere.clone()?, true)));
        for (term, is_test) in graph
            .nodes
            .iter()
            .flat_map(|node| observed(&node.operation))
            .chain(asserted)
        {
            this.note_counts(&term, is_test);
            term.visit_reads(&mut |variable| waiting.push(variable));
        }
        while let Some(variable) = waiting.pop() {
            for value in values[variable.0].iter().filter(|_| !matters[variable.0]) {
                this.note_counts(value, false);
                value.visit_reads(&mut |variable| waiting.push(variable));
            }
            matters[variable.0] = true;
        }
        sets.retain(|(variable, _)| matters[variable.0]);

        this.infer_kinds(&sets);
        let ranges = this.ranges(&sets);
        let changes = |at: usize| {
            !values[at].is_empty() || matches!(graph.variables[at].role, Role::ReadCount)
        };
        this.lowered = (0..count)
            .map(|at| (matters[at] && changes(at)).then(|| this.lower(at, ranges[at])))
            .collect();
        this
    }

    pub(super) fn numbers(&self) -> Vec<Shared<Number>> {
        self.lowered
            .iter()
            .flatten()
            .filter_map(Variable::number)
            .cloned()
            .collect()
    }

    /// Raises the cap of each read count in a term to what the term can tell apart.
    fn note_counts(&mut self, term: &Term, is_test: bool) {
        use Operator::{And, AtLeast, AtMost, Equal, Greater, Less, Not, Or, Unequal};
        match term {
            Term::Read(variable) if !is_test => self.caps[variable.0] = None,
            Term::Apply(Equal | Unequal | Less | AtMost | Greater | AtLeast, operands)
                if let [Term::Read(variable), Term::Integer(value)]
                | [Term::Integer(value), Term::Read(variable)] = operands[..] =>
            {
                self.caps[variable.0] =
                    self.caps[variable.0].map(|cap| cap.max(value + 1).min(Number::LIMIT));
            }
            Term::Apply(operator, operands) => operands
                .iter()
                .for_each(|it| self.note_counts(it, matches!(operator, And | Or | Not))),
            _ => {}
        }
    }

    fn start(&self, at: usize) -> i64 {
        match self.graph.variables[at].role {
            Role::Global(Term::Integer(value)) => value,
            Role::Global(Term::Boolean(value)) => value.into(),
            Role::Global(Term::String(value)) => value as i64,
            _ => 0,
        }
    }

    fn kinds_of(&self, term: &Term) -> Kinds {
        use Operator::{Add, Divide, Max, Min, Modulo, Multiply, Subtract};
        match term {
            Term::Read(variable) => self.kinds[variable.0].clone(),
            Term::String(string) => Kinds {
                strings: [*string].into(),
                ..Kinds::default()
            },
            Term::Integer(_)
            | Term::Next(_)
            | Term::Apply(Add | Subtract | Multiply | Divide | Modulo | Min | Max, _) => Kinds {
                integer: true,
                ..Kinds::default()
            },
            Term::Boolean(_) | Term::Apply(..) => Kinds {
                boolean: true,
                ..Kinds::default()
            },
        }
    }

    fn infer_kinds(&mut self, sets: &[&(VariableId, Term)]) {
        let (mut waiting, mut copies) = (Vec::new(), vec![Vec::new(); self.kinds.len()]);
        for (at, variable) in self.graph.variables.iter().enumerate() {
            match &variable.role {
                Role::Global(start) => waiting.push((at, self.kinds_of(start))),
                Role::ReadCount => waiting.push((at, self.kinds_of(&Term::Integer(0)))),
                Role::Local(_) | Role::Scratch => {}
            }
        }
        for (variable, value) in sets {
            match value {
                Term::Read(source) => copies[source.0].push(variable.0),
                _ => waiting.push((variable.0, self.kinds_of(value))),
            }
        }
        while let Some((
            at,
            Kinds {
                integer,
                boolean,
                mut strings,
            },
        )) = waiting.pop()
        {
            let own = &mut self.kinds[at];
            strings.retain(|string| own.strings.insert(*string));
            let new = Kinds {
                integer: integer && !own.integer,
                boolean: boolean && !own.boolean,
                strings,
            };
            (own.integer, own.boolean) = (own.integer || integer, own.boolean || boolean);
            waiting.extend(
                copies[at]
                    .iter()
                    .filter(|_| new != Kinds::default())
                    .map(|&copy| (copy, new.clone())),
            );
        }
    }

    fn ranges(&self, sets: &[&(VariableId, Term)]) -> Vec<Range> {
        let first = |at: usize| match self.graph.variables[at].role {
            Role::ReadCount => [0, self.caps[at].unwrap_or(LEAST_REACH)],
            _ => [self.start(at); 2],
        };
        let (mut ranges, mut earlier) =
            (Vec::from_iter((0..self.kinds.len()).map(first)), Vec::new());
        for _ in 0..ROUNDS {
            earlier.clone_from(&ranges);
            for (variable, value) in sets {
                let ([low, high], own) = (range_of(value, &ranges), &mut ranges[variable.0]);
                *own = [own[0].min(low), own[1].max(high)];
            }
        }
        let widened = |(range, earlier): (Range, Range)| {
            let reach = (10 * range[1].max(-range[0])).clamp(LEAST_REACH, Number::LIMIT);
            if range == earlier {
                range
            } else {
                [-reach, reach]
            }
        };
        ranges.into_iter().zip(earlier).map(widened).collect()
    }

    fn lower(&self, at: usize, [low, high]: Range) -> Variable {
        let (variable, start) = (&self.graph.variables[at], self.start(at));
        let (
            name,
            Kinds {
                integer,
                boolean,
                strings,
            },
        ) = (variable.name.clone(), &self.kinds[at]);
        Variable::Number(match (integer, boolean, strings.is_empty()) {
            (false, _, true) if start == 0 => return Variable::Property(name),
            (false, _, true) => Number::labelled(name, &[false, true], 1),
            (true, _, true) => Shared::new(Number {
                name,
                low,
                high,
                start,
                labels: Box::default(),
            }),
            (.., false) => {
                if *integer || *boolean {
                    self.problems.unsupported(
                        variable.origin,
                        "a variable that holds both strings and other values",
                    );
                }
                Number::labelled(name, &Vec::from_iter(&self.graph.strings), start as usize)
            }
        })
    }

    pub(super) fn value(&self, term: &Term, origin: Origin) -> Expr {
        use Operator::{Add, And, Divide, Equal, Min, Modulo, Not, Or, Unequal};
        match term {
            Term::Integer(value) => Expr::Constant(*value),
            Term::Boolean(value) => (*value).into(),
            Term::String(value) => Expr::Constant(*value as i64),
            Term::Read(id) => self.lowered[id.0]
                .clone()
                .map_or(Expr::Constant(self.start(id.0)), Expr::Read),
            Term::Next(id) => {
                let next = apply(
                    Add,
                    [self.value(&Term::Read(*id), origin), Expr::Constant(1)],
                );
                match self.caps[id.0] {
                    Some(1) => Expr::Constant(1),
                    Some(cap) => apply(Min, [next, Expr::Constant(cap)]),
                    None => next,
                }
            }
            Term::Apply(And, tests) => {
                Expr::all_of(tests.iter().map(|test| self.truth(test, origin)))
            }
            Term::Apply(Or, tests) => {
                Expr::any_of(tests.iter().map(|test| self.truth(test, origin)))
            }
            Term::Apply(Not, tests) => {
                !Expr::all_of(tests.iter().map(|test| self.truth(test, origin)))
            }
            Term::Apply(operator, operands) => {
                let strings = operands
                    .iter()
                    .filter(|it| !self.kinds_of(it).strings.is_empty())
                    .count();
                if strings > 0 && (strings < operands.len() || !matches!(operator, Equal | Unequal))
                {
                    self.problems.unsupported(
                        origin,
                        "joining strings, or comparing one with anything but another",
                    );
                }
                let operands =
                    Vec::from_iter(operands.iter().map(|operand| self.value(operand, origin)));
                if matches!(operator, Divide | Modulo) {
                    divided(*operator, operands)
                } else {
                    apply(*operator, operands)
                }
            }
        }
    }

    pub(super) fn truth(&self, term: &Term, origin: Origin) -> Expr {
        match (self.value(term, origin), self.kinds_of(term)) {
            (Expr::Constant(value), _) => (value != 0).into(),
            (
                value,
                Kinds {
                    integer: false,
                    strings,
                    ..
                },
            ) if strings.is_empty() && !matches!(value, Expr::Read(Variable::Number(_))) => value,
            (value, _) => apply(Operator::Unequal, [value, Expr::Constant(0)]),
        }
    }

    pub(super) fn effect(
        &self,
        variable: VariableId,
        value: &Term,
        origin: Origin,
    ) -> Option<Effect> {
        Some(match self.lowered[variable.0].clone()? {
            Variable::Number(number) => Effect::Set(number, Arc::new(self.value(value, origin))),
            Variable::Property(name) => match self.truth(value, origin) {
                Expr::Constant(0) => Effect::Remove(name),
                Expr::Constant(_) => Effect::Add(name),
                test => Effect::AddIf(name, Arc::new(test)),
            },
        })
    }

    /// The pieces that show a word while `condition` holds. They take no spaces round them.
    pub(super) fn pieces(&self, word: &Word, condition: Expr, origin: Origin) -> Vec<Piece> {
        let piece = |content: Content, test: Expr| {
            let condition = Some(condition.clone() & test)
                .filter(|test| *test != Expr::TRUE)
                .map(Arc::new);
            Piece {
                content,
                condition,
                ..Piece::glue()
            }
        };
        let term = match word {
            Word::Text(text) => {
                return vec![piece(Content::Html(text.as_str().into()), Expr::TRUE)];
            }
            Word::Value(term) => term,
        };
        let (
            value,
            Kinds {
                integer,
                boolean,
                strings,
            },
        ) = (self.value(term, origin), self.kinds_of(term));
        let is = |(code, words): (usize, &str)| {
            piece(
                Content::Html(words.into()),
                apply(
                    Operator::Equal,
                    [value.clone(), Expr::Constant(code as i64)],
                ),
            )
        };
        if integer && boolean {
            self.problems.unsupported(
                origin,
                "showing a variable that holds both numbers and true or false",
            );
        }
        match (boolean, strings.is_empty()) {
            (true, _) => ["false", "true"].into_iter().enumerate().map(is).collect(),
            (_, false) => strings
                .into_iter()
                .map(|code| is((code, &self.graph.strings[code])))
                .collect(),
            _ => vec![piece(Content::Number(Arc::new(value)), Expr::TRUE)],
        }
    }
}

/// As in inkjs, a quotient is rounded down, and a remainder has the sign of what is divided.
fn divided(operator: Operator, operands: Vec<Expr>) -> Expr {
    let ([a, b], minus) = ([0, 1].map(Expr::Local), |value: &Expr| {
        apply(Operator::Subtract, [value.clone()])
    });
    let (name, sign, negative) = match operator {
        Operator::Divide => ("/", &b, apply(operator, [minus(&a), minus(&b)])),
        _ => ("%", &a, minus(&apply(operator, [minus(&a), b.clone()]))),
    };
    let body = apply(Operator::Less, [sign.clone(), Expr::Constant(0)])
        .choose(negative, apply(operator, [a, b]));
    Expr::Call(
        Shared::new(Function {
            name: Name::new(name),
            cost: body.cost(),
            body,
        }),
        operands,
    )
}

fn range_of(term: &Term, ranges: &[Range]) -> Range {
    let (operator, operands) = match term {
        Term::Integer(value) => return [*value; 2],
        Term::Read(variable) | Term::Next(variable) => return ranges[variable.0],
        Term::Boolean(_) | Term::String(_) => return [0, 1],
        Term::Apply(operator, operands) => (
            operator,
            Vec::from_iter(operands.iter().map(|it| range_of(it, ranges))),
        ),
    };
    let corners = |[a, b]: [Range; 2], combine: fn(i64, i64) -> i64| {
        let all = [(0, 0), (0, 1), (1, 0), (1, 1)]
            .map(|(x, y)| combine(a[x], b[y]).clamp(-Number::LIMIT, Number::LIMIT));
        [
            all.into_iter().fold(i64::MAX, i64::min),
            all.into_iter().fold(i64::MIN, i64::max),
        ]
    };
    match (operator, &operands[..]) {
        (Operator::Subtract, &[[low, high]]) => [-high, -low],
        (Operator::Add, &[a, b]) => corners([a, b], |a, b| a + b),
        (Operator::Subtract, &[a, b]) => corners([a, b], |a, b| a - b),
        (Operator::Multiply, &[a, b]) => corners([a, b], |a, b| a * b),
        (Operator::Min, &[a, b]) => corners([a, b], i64::min),
        (Operator::Max, &[a, b]) => corners([a, b], i64::max),
        (Operator::Divide, &[[low, high], _]) | (Operator::Modulo, &[_, [low, high]]) => {
            [low.min(-high), high.max(-low)]
        }
        _ => [0, 1],
    }
}
