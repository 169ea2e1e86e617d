//! Compiles the calls of Ink's own functions.

use super::calls::Outcome;
use super::compiler::{Compiler, Container};
use crate::front::ink::graph::{Assignment, Operation, Role, Term};
use crate::front::ink::syntax::ast::{Call, Expression, Statement};
use crate::front::syntax::Origin;
use crate::model::program::{Builtin, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Function {
    Plain(Builtin),
    Random,
    ListRandom,
    SeedRandom,
    ChoiceCount,
    Turns,
    TurnsSince,
    ReadCount,
}

/// Each function with its name and its number of parameters.
const FUNCTIONS: [(&str, usize, Function); 21] = [
    ("MIN", 2, Function::Plain(Builtin::Min)),
    ("MAX", 2, Function::Plain(Builtin::Max)),
    ("POW", 2, Function::Plain(Builtin::Power)),
    ("FLOOR", 1, Function::Plain(Builtin::Floor)),
    ("CEILING", 1, Function::Plain(Builtin::Ceiling)),
    ("INT", 1, Function::Plain(Builtin::ToInteger)),
    ("FLOAT", 1, Function::Plain(Builtin::ToFloat)),
    ("LIST_MIN", 1, Function::Plain(Builtin::ListMin)),
    ("LIST_MAX", 1, Function::Plain(Builtin::ListMax)),
    ("LIST_ALL", 1, Function::Plain(Builtin::ListAll)),
    ("LIST_INVERT", 1, Function::Plain(Builtin::ListInvert)),
    ("LIST_COUNT", 1, Function::Plain(Builtin::ListCount)),
    ("LIST_VALUE", 1, Function::Plain(Builtin::ListValue)),
    ("LIST_RANGE", 3, Function::Plain(Builtin::ListRange)),
    ("LIST_RANDOM", 1, Function::ListRandom),
    ("RANDOM", 2, Function::Random),
    ("SEED_RANDOM", 1, Function::SeedRandom),
    ("CHOICE_COUNT", 0, Function::ChoiceCount),
    ("TURNS", 0, Function::Turns),
    ("TURNS_SINCE", 1, Function::TurnsSince),
    ("READ_COUNT", 1, Function::ReadCount),
];

fn function_named(name: &str) -> Option<(usize, Function)> {
    let found = FUNCTIONS.iter().find(|(known, ..)| *known == name);
    found.map(|&(_, arity, function)| (arity, function))
}

pub(crate) fn builtin_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|(name, ..)| *name)
}

/// How the function for a builtin is written, for a message.
pub(crate) fn name_of(builtin: Builtin) -> Option<&'static str> {
    let found = FUNCTIONS
        .iter()
        .find(|(.., it)| *it == Function::Plain(builtin));
    found.map(|(name, ..)| *name)
}

/// Whether an expression calls one of the author's functions, which may change any variable.
pub(super) fn has_call(value: &Expression) -> bool {
    value.has(
        |part| matches!(part, Expression::Call(call) if function_named(&call.name.text).is_none()),
    )
}

/// Whether working out an expression can change anything, be it only the luck or a sequence.
pub(super) fn has_effect(value: &Expression) -> bool {
    value.has(|part| match part {
        Expression::Call(call) => !matches!(
            function_named(&call.name.text),
            Some((
                _,
                Function::Plain(Builtin::Min | Builtin::Max) | Function::TurnsSince
            ))
        ),
        Expression::String(block) => block
            .iter()
            .any(|line| !matches!(line.statement, Statement::Literal(_) | Statement::Print(_))),
        _ => false,
    })
}

impl<'a> Compiler<'a> {
    /// Gives `None` if the call is of no such function.
    pub(super) fn builtin_call(&mut self, call: &'a Call, container: Container) -> Option<Outcome> {
        let Some((arity, function)) = function_named(&call.name.text) else {
            return self.list_call(call, container);
        };
        let origin = call.name.origin;
        if !self.has_arity(&call.name, arity, call.arguments.len()) {
            return Some(Outcome::Value(Term::Unset));
        }
        let mention_count = self.graph.mentions.len();
        let operands = self.within_operator(origin, |this| {
            Some(this.operands(&call.arguments, container, origin))
        });
        let mut operands = operands.unwrap_or(vec![Term::Unset; arity]);
        if call.name.text.starts_with("LIST_") {
            let written = operands.into_iter();
            operands = written
                .map(|it| self.named_value(it, container, origin))
                .collect();
        }
        if matches!(function, Function::TurnsSince | Function::ReadCount) {
            self.graph.asks_for_counts = true;
            // To ask about a place is not to lead there.
            for mention in &mut self.graph.mentions[mention_count..] {
                mention.leads_to = None;
            }
        }
        Some(self.apply_function(function, operands, container, origin))
    }

    fn apply_function(
        &mut self,
        function: Function,
        mut operands: Vec<Term>,
        container: Container,
        origin: Origin,
    ) -> Outcome {
        Outcome::Value(match function {
            Function::Plain(builtin) => self.apply(builtin, operands),
            Function::Random => self.random(operands, container, origin),
            Function::ListRandom => {
                let count = self.folded(Builtin::ListCount, operands.clone());
                operands.push(self.draw(count, None, container, origin));
                Term::Apply(Builtin::ListNth, operands)
            }
            Function::SeedRandom => {
                let seed = self.folded(Builtin::Whole, operands);
                self.push(container, Operation::Reseed(seed), origin);
                return Outcome::Nothing;
            }
            Function::ChoiceCount => {
                let count = self.numbered_variable("choices", Role::Temporary, origin);
                self.push(container, Operation::CountChoices(count), origin);
                Term::Read(count)
            }
            Function::Turns => {
                let variables = &mut self.graph.variables;
                let add = || variables.made_up("turns", "all", Role::Count(0), origin);
                Term::Read(*self.graph.turn_count.get_or_insert_with(add))
            }
            Function::TurnsSince => Term::TurnsSince(Box::new(operands.remove(0))),
            Function::ReadCount => Term::Visits(Box::new(operands.remove(0))),
        })
    }

    /// Puts a computed value in a variable. An operation on a list reads its operand once for each
    /// item, and would otherwise repeat the whole computation each time.
    fn named_value(&mut self, term: Term, container: Container, origin: Origin) -> Term {
        if !matches!(term, Term::Apply(..)) {
            return term;
        }
        let variable = self.numbered_variable("operand", Role::Temporary, origin);
        self.set(container, vec![Assignment::new(variable, term)], origin);
        Term::Read(variable)
    }

    fn random(&mut self, bounds: Vec<Term>, container: Container, origin: Origin) -> Term {
        let low = self.folded(Builtin::Whole, vec![bounds[0].clone()]);
        let high = self.folded(Builtin::Whole, vec![bounds[1].clone()]);
        let is_reversed = self.folded(Builtin::Less, vec![high.clone(), low.clone()]);
        if is_reversed != Term::FALSE {
            let message = "`RANDOM` is given a highest value that is below its lowest";
            self.fail_if(is_reversed, message, container, origin);
        }
        let span = self.folded(Builtin::Subtract, vec![high.clone(), low.clone()]);
        let count = self.folded(Builtin::Add, vec![span, Term::integer(1)]);
        let value = Term::apply(
            Builtin::Add,
            [low, self.draw(count, None, container, origin)],
        );
        // This changes no value, but shows the range of the result.
        Term::apply(Builtin::Min, [value, high])
    }

    /// A list's name is also a function, from a number to the item that stands for it.
    fn list_call(&mut self, call: &'a Call, container: Container) -> Option<Outcome> {
        let list_type = self.globals.lists.get(call.name.text.as_str())?.clone();
        let empty = Term::Constant(Value::list(Vec::new(), vec![list_type]));
        if call.arguments.is_empty() || !self.has_arity(&call.name, 1, call.arguments.len()) {
            return Some(Outcome::Value(empty));
        }
        let origin = call.name.origin;
        let number = self.operand(&call.arguments[0], container, origin);
        let number = self.named_value(number, container, origin);
        Some(Outcome::Value(
            self.folded(Builtin::ListItem, vec![empty, number]),
        ))
    }
}
