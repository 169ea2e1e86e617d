//! Puts an operation on closed values as expressions. `machine/builtins.rs` has the rules that
//! these must agree with.

use super::Encoder;
use super::value::{Case, Coded, Encoded, Plain, equals};
use crate::front::ink::kinds::Class;
use crate::model::machine::apply_builtin;
use crate::model::program::{Builtin, Expr, Function, Name, Operator, Value};
use crate::support::fingerprint::Shared;

/// One case of each operand.
struct Combination {
    test: Expr,
    plains: Vec<Plain>,
}

/// An operand that has no value counts as 0.
fn combinations(operands: Vec<Encoded>) -> Vec<Combination> {
    let mut all = vec![Combination {
        test: Expr::TRUE,
        plains: Vec::new(),
    }];
    for mut operand in operands {
        if operand.0.is_empty() {
            operand = Plain::Integer(Expr::Constant(0)).into();
        }
        if all.len() == 1 && operand.0.len() == 1 {
            all[0].plains.push(operand.0.remove(0).plain);
            continue;
        }
        let extend = |earlier: &Combination, case: &Case| Combination {
            test: earlier.test.clone() & case.test.clone(),
            plains: [&earlier.plains[..], std::slice::from_ref(&case.plain)].concat(),
        };
        all = all
            .iter()
            .flat_map(|it| operand.0.iter().map(|case| extend(it, case)))
            .collect();
    }
    all
}

impl Encoder<'_> {
    pub(super) fn apply(&self, builtin: Builtin, mut operands: Vec<Encoded>) -> Encoded {
        match builtin {
            Builtin::Truth => return Plain::Boolean(operands[0].truth()).into(),
            Builtin::If => {
                let test = operands[0].truth();
                let no = operands.remove(2).under(!test.clone());
                return Encoded::of_cases(operands.remove(1).under(test).chain(no));
            }
            _ => {}
        }
        let case = |Combination { test, plains }| {
            let plain = on_plains(builtin, plains)?;
            Some(Case { test, plain })
        };
        Encoded::of_cases(combinations(operands).into_iter().filter_map(case))
    }

    /// The test for operands whose classes an operation cannot take.
    pub(super) fn failure(&self, builtin: Builtin, operands: Vec<Encoded>) -> Expr {
        let fails = |combination: &Combination| {
            let classes: Vec<Class> = combination.plains.iter().map(Plain::class).collect();
            !self.typed.facts.kinds.accepts(builtin, &classes)
        };
        Expr::any_of(
            combinations(operands)
                .into_iter()
                .filter(fails)
                .map(|it| it.test),
        )
    }
}

/// Gives `None` for operands of the wrong classes. A check keeps any play from coming to those.
fn on_plains(builtin: Builtin, mut plains: Vec<Plain>) -> Option<Plain> {
    use Builtin as B;
    let truths = || plains.iter().map(Plain::truth);
    match (builtin, &plains[..]) {
        (B::And, _) => Some(Plain::Boolean(Expr::all_of(truths()))),
        (B::Or, _) => Some(Plain::Boolean(Expr::any_of(truths()))),
        (B::Not, _) => Some(Plain::Boolean(!Expr::all_of(truths()))),
        (B::Replace, [Plain::List(old), Plain::List(new)]) => Some(Plain::List(new.replacing(old))),
        (B::Replace, _) => plains.pop(),
        (B::Same, [left, right]) if left.class() != right.class() => {
            Some(Plain::Boolean(Expr::FALSE))
        }
        (B::Same, _) => on_plains(B::Equal, plains),
        (_, [Plain::List(list), rest @ ..]) => list.apply(builtin, rest),
        (_, [Plain::Word(word), other]) => on_word(builtin, word, other, &plains),
        (_, [other, Plain::Word(word)]) => on_word(builtin, word, other, &plains),
        _ => {
            let numbers = plains.iter().map(|plain| plain.number().cloned());
            on_numbers(builtin, numbers.collect::<Option<_>>()?)
        }
    }
}

/// `both` has the two operands in the order written.
fn on_word(builtin: Builtin, word: &Coded, other: &Plain, both: &[Plain]) -> Option<Plain> {
    let is_equality = matches!(builtin, Builtin::Equal | Builtin::Unequal);
    let mut tests = Vec::new();
    match other {
        Plain::Word(other) if is_equality && other.class == word.class => {
            return on_numbers(builtin, vec![word.code.clone(), other.code.clone()]);
        }
        // A number equals the text that spells it.
        Plain::Integer(number) if is_equality => {
            for (&code, value) in &word.values {
                if let Value::Text(text) = value
                    && let Ok(spelt) = text.parse::<i64>()
                    && spelt.to_string() == **text
                {
                    tests.push(equals(&word.code, code) & equals(number, spelt));
                }
            }
            let test = Expr::any_of(tests);
            return Some(Plain::Boolean(if builtin == Builtin::Equal {
                test
            } else {
                !test
            }));
        }
        _ => {}
    }
    for (is_left, left) in both[0].possibilities() {
        for (is_right, right) in both[1].possibilities() {
            if apply_builtin(builtin, &[left.clone(), right]).ok()? == Value::Boolean(true) {
                tests.push(is_left.clone() & is_right);
            }
        }
    }
    Some(Plain::Boolean(Expr::any_of(tests)))
}

fn on_numbers(builtin: Builtin, mut operands: Vec<Expr>) -> Option<Plain> {
    use Builtin as B;
    let operator = match builtin {
        B::Floor | B::Ceiling | B::ToInteger | B::Whole => {
            return operands.pop().map(Plain::Integer);
        }
        B::Divide => return Some(Plain::Integer(divided(Operator::Divide, operands))),
        B::Modulo => return Some(Plain::Integer(divided(Operator::Modulo, operands))),
        B::Add => Operator::Add,
        B::Subtract | B::Negate => Operator::Subtract,
        B::Multiply => Operator::Multiply,
        B::Min => Operator::Min,
        B::Max => Operator::Max,
        B::Equal => Operator::Equal,
        B::Unequal => Operator::Unequal,
        B::Less => Operator::Less,
        B::AtMost => Operator::AtMost,
        B::Greater => Operator::Greater,
        B::AtLeast => Operator::AtLeast,
        _ => return None,
    };
    let result = Expr::Apply(operator, operands);
    if operator.is_comparison() {
        return Some(Plain::Boolean(result));
    }
    Some(Plain::Integer(result))
}

/// As in inkjs, a quotient is rounded down, and a remainder has the sign of what is divided.
fn divided(operator: Operator, operands: Vec<Expr>) -> Expr {
    let [dividend, divisor] = [0, 1].map(Expr::Local);
    let minus = |value: &Expr| Expr::Apply(Operator::Subtract, vec![value.clone()]);
    let divide = |left: Expr, right: Expr| Expr::Apply(operator, vec![left, right]);
    let is_negative =
        |value: &Expr| Expr::Apply(Operator::Less, vec![value.clone(), Expr::Constant(0)]);
    let plain = divide(dividend.clone(), divisor.clone());
    let (name, body) = if operator == Operator::Divide {
        let turned = divide(minus(&dividend), minus(&divisor));
        ("/", is_negative(&divisor).choose(turned, plain))
    } else {
        let turned = minus(&divide(minus(&dividend), divisor));
        ("%", is_negative(&dividend).choose(turned, plain))
    };
    let function = Function {
        name: Name::new(name),
        cost: body.cost(),
        body,
    };
    Expr::Call(Shared::new(function), operands)
}
