//! Reads expressions, with Ink's own order of operators.

use super::ast::{Call, Expression, Identifier};
use super::directives::is_space;
use super::parser::{Parser, Within};
use crate::model::program::{Builtin, Number, Value};

/// An expression may be this many operators deep, as a long row of `or`s is.
const MAX_HEIGHT: usize = 200;

pub(crate) const RESERVED_WORDS: [&str; 10] = [
    "true", "false", "not", "return", "else", "VAR", "CONST", "temp", "LIST", "function",
];

/// Each operator with how tightly it binds. Ink gives each of the arithmetic ones a rank of its
/// own, so `a * b / c` is `a * (b / c)`.
const OPERATORS: [(&str, u8, Builtin); 21] = [
    ("&&", 1, Builtin::And),
    ("||", 1, Builtin::Or),
    ("and", 1, Builtin::And),
    ("or", 1, Builtin::Or),
    ("==", 2, Builtin::Equal),
    ("!=", 2, Builtin::Unequal),
    (">=", 2, Builtin::AtLeast),
    ("<=", 2, Builtin::AtMost),
    ("<", 2, Builtin::Less),
    (">", 2, Builtin::Greater),
    ("?", 3, Builtin::Has),
    ("has", 3, Builtin::Has),
    ("!?", 3, Builtin::Lacks),
    ("hasnt", 3, Builtin::Lacks),
    ("^", 3, Builtin::Intersect),
    ("+", 4, Builtin::Add),
    ("-", 5, Builtin::Subtract),
    ("*", 6, Builtin::Multiply),
    ("/", 7, Builtin::Divide),
    ("%", 8, Builtin::Modulo),
    ("mod", 8, Builtin::Modulo),
];

/// How an operator is written, for a message.
pub(crate) fn sign_of(builtin: Builtin) -> Option<&'static str> {
    let found = OPERATORS.iter().find(|(.., it)| *it == builtin);
    found.map(|(sign, ..)| *sign)
}

impl Parser<'_> {
    /// Eats the spaces on both sides of the expression too.
    pub(super) fn expression(&mut self) -> Option<Expression> {
        self.attempt(|parser| parser.operations_above(0))
    }

    /// Records an error if there is no expression, and gives a stand-in.
    pub(super) fn required_expression(&mut self) -> Expression {
        self.expression().unwrap_or_else(|| {
            let hint = "write a number, a name, or text in double quotes";
            self.error("a value is missing here, or cannot be read", hint);
            Expression::Constant(Value::Integer(0))
        })
    }

    fn operations_above(&mut self, rank: u8) -> Option<Expression> {
        let mut left = self.operand()?;
        let mut height = height_of(&left);
        while let Some((sign, own_rank, builtin)) = self.next_operator().filter(|it| it.1 > rank) {
            self.eat(sign);
            let right = self.operations_above(own_rank)?;
            height = height.max(height_of(&right)) + 1;
            if height > MAX_HEIGHT {
                self.refuse(format!(
                    "this has more than {MAX_HEIGHT} operators in a row"
                ));
                return None;
            }
            left = Expression::Apply(builtin, vec![left, right]);
        }
        Some(left)
    }

    /// An operator that is a word needs a space after it.
    fn next_operator(&self) -> Option<(&'static str, u8, Builtin)> {
        OPERATORS.into_iter().find(|(sign, ..)| {
            let is_word = sign.starts_with(char::is_alphabetic);
            let after = self.rest().strip_prefix(sign);
            after.is_some_and(|after| !is_word || after.starts_with(is_space))
        })
    }

    fn operand(&mut self) -> Option<Expression> {
        self.skip_spaces();
        let operand = if self.eat("->") {
            self.skip_spaces();
            Expression::Place(self.path()?)
        } else if self.eat("-") {
            negated(self.nested(self.within, Self::operand)?)
        } else if self.eat("!") || self.eat_word("not") {
            Expression::Apply(Builtin::Not, vec![self.nested(self.within, Self::operand)?])
        } else if self.sees("(") {
            self.attempt(Self::list).or_else(|| self.parentheses())?
        } else if self.sees("\"") {
            self.string()?
        } else if let Some(name) = self.path() {
            self.named(name)?
        } else {
            self.number()?
        };
        self.skip_spaces();
        Some(operand)
    }

    fn named(&mut self, name: Identifier) -> Option<Expression> {
        if let Ok(truth) = name.text.parse() {
            return Some(Expression::Constant(Value::Boolean(truth)));
        }
        if RESERVED_WORDS.contains(&name.text.as_str()) {
            return None;
        }
        match self.arguments() {
            Some(arguments) => Some(Expression::Call(Call { name, arguments })),
            None => Some(Expression::Name(name)),
        }
    }

    pub(super) fn arguments(&mut self) -> Option<Vec<Expression>> {
        let opening = self.position;
        if !self.eat("(") {
            return None;
        }
        let arguments = self.nested(self.within, |parser| {
            let mut arguments = Vec::new();
            while let Some(argument) = parser.expression() {
                arguments.push(argument);
                if !parser.eat(",") {
                    break;
                }
            }
            Some(arguments)
        });
        self.skip_spaces();
        self.close(")", opening);
        arguments
    }

    fn list(&mut self) -> Option<Expression> {
        self.eat_spaced("(");
        let mut items = Vec::new();
        while let Some(item) = self.path() {
            if RESERVED_WORDS.contains(&item.text.as_str()) {
                return None;
            }
            items.push(item);
            if !self.eat_spaced(",") {
                break;
            }
        }
        self.eat(")").then_some(Expression::List(items))
    }

    fn parentheses(&mut self) -> Option<Expression> {
        let opening = self.position;
        self.eat("(");
        let inner = self.nested(self.within, Self::expression)?;
        self.close(")", opening);
        Some(inner)
    }

    fn string(&mut self) -> Option<Expression> {
        let opening = self.position;
        self.eat("\"");
        let within = Within {
            string: true,
            ..Within::default()
        };
        let block = self.nested(within, |parser| Some(parser.text()))?;
        if !self.eat("\"") {
            let hint = "end it with `\"`; in a string, put `\\` before `|`, `}`, `->` and `<-`";
            self.error_at(opening..opening + 1, "this string is never closed", hint);
        }
        Some(Expression::String(block))
    }

    fn number(&mut self) -> Option<Expression> {
        let start = self.position;
        let is_digit = |character: char| character.is_ascii_digit();
        if self.eat_while(is_digit).is_empty() {
            return None;
        }
        let is_float = self.eat(".");
        self.eat_while(is_digit);
        let number: f64 = self.text[start..self.position].parse().ok()?;
        if number > Number::WIDE_LIMIT as f64 {
            let hint = "Ink's numbers have at most 15 digits before the point";
            self.error_at(start..self.position, "this number is too large", hint);
            return Some(Expression::Constant(Value::Integer(0)));
        }
        let value = if is_float {
            Value::float(number)
        } else {
            Value::Integer(number as i64)
        };
        Some(Expression::Constant(value))
    }
}

fn negated(operand: Expression) -> Expression {
    match operand {
        Expression::Constant(Value::Integer(number)) => {
            Expression::Constant(Value::Integer(-number))
        }
        Expression::Constant(Value::Float(bits)) => {
            Expression::Constant(Value::float(-f64::from_bits(bits)))
        }
        _ => Expression::Apply(Builtin::Negate, vec![operand]),
    }
}

fn height_of(expression: &Expression) -> usize {
    match expression {
        Expression::Call(Call {
            arguments: operands,
            ..
        })
        | Expression::Apply(_, operands) => 1 + operands.iter().map(height_of).max().unwrap_or(0),
        _ => 0,
    }
}
