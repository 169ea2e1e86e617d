//! What each operation on open values gives. The rules are those of Ink, as inkjs has them.

use std::sync::Arc;

use super::fault::{Fallible, Fault};
use super::lists;
use crate::model::program::{Builtin, Number, Value};

/// Stands for glue in a text that is still being built.
pub(crate) const GLUE: char = '\u{1}';
const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_STACK_VALUES: usize = 10_000;

/// `operands` has as many values as the builtin takes.
pub(crate) fn apply(builtin: Builtin, operands: &[Value]) -> Fallible<Value> {
    use Builtin as B;
    match (builtin, operands) {
        (B::Truth, [value]) => is_true(value).map(Value::Boolean),
        (B::If, [test, yes, no]) => Ok(if is_true(test)? { yes } else { no }.clone()),
        (B::Fails, _) => Ok(Value::Boolean(false)),
        (B::Same, [left, right]) => Ok(Value::Boolean(left == right)),
        (B::Whole, [value @ Value::Integer(_)]) => Ok(value.clone()),
        (B::Join, parts) => text(parts.iter().map(show).collect()),
        (B::Tidy, [Value::Text(words)]) => text(tidy(words)),
        (B::Replace, [Value::List(old), Value::List(new)]) => {
            Ok(Value::list(new.items.clone(), old.types()))
        }
        (B::Replace, [_, new]) => Ok(new.clone()),
        (B::Push | B::Peek | B::Pop, [Value::Stack(stack), rest @ ..]) => {
            on_stack(builtin, stack, rest)
        }
        _ if operands.contains(&Value::Void) => wrong_kind(),
        (B::And | B::Or, [left @ Value::List(_), right] | [left, right @ Value::List(_)]) => {
            let truths = [is_true(left)?, is_true(right)?];
            apply(builtin, &truths.map(Value::Boolean))
        }
        (_, [Value::List(list), rest @ ..]) => lists::apply(builtin, list, rest),
        (B::Equal, [left @ Value::Place(_), right @ Value::Place(_)]) => {
            Ok(Value::Boolean(left == right))
        }
        (B::Unequal, [left @ Value::Place(_), right @ Value::Place(_)]) => {
            Ok(Value::Boolean(left != right))
        }
        (_, [left @ Value::Text(_), right] | [left, right @ Value::Text(_)]) => {
            on_texts(builtin, &as_text(left)?, &as_text(right)?)
        }
        (_, [only]) => on_number(builtin, only),
        (_, [left, right]) => on_numbers(builtin, left, right),
        _ => wrong_kind(),
    }
}

pub(super) fn wrong_kind<T>() -> Fallible<T> {
    Err(Fault::WrongKind.into())
}

pub(crate) fn is_true(value: &Value) -> Fallible<bool> {
    match value {
        Value::Void => Ok(false),
        Value::Text(text) => Ok(!text.is_empty()),
        Value::List(list) => Ok(!list.items.is_empty()),
        _ => Ok(as_number(value)? != 0.0),
    }
}

/// A value as a player reads it.
pub(crate) fn show(value: &Value) -> String {
    match value {
        Value::Void | Value::Stack(_) => String::new(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(bits) => show_float(f64::from_bits(*bits)),
        Value::Text(text) => text.to_string(),
        Value::Place(name) => format!("DivertTargetValue({name})"),
        Value::List(list) => lists::show(list),
    }
}

/// Writes a number as JavaScript does, with an exponent only if it is very large or very small.
fn show_float(number: f64) -> String {
    if number.abs() >= 1e21 {
        return format!("{number:e}").replace('e', "e+");
    }
    if number != 0.0 && number.abs() < 1e-6 {
        return format!("{number:e}");
    }
    number.to_string()
}

fn text(text: String) -> Fallible<Value> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Fault::Overflow(None).into());
    }
    Ok(Value::Text(text.into()))
}

fn tidy(text: &str) -> String {
    let is_blank = |line: &str| line.trim_matches([' ', '\t']).is_empty();
    let mut tidied = String::new();
    let mut is_glued = true;
    for line in text.split('\n').filter(|line| !is_blank(line)) {
        let trimmed = line.trim_matches([' ', '\t']);
        if !is_glued && !trimmed.starts_with(GLUE) {
            tidied.push('\n');
        }
        is_glued = trimmed.ends_with(GLUE);
        tidied.extend(line.split(GLUE));
    }
    tidied
}

fn on_stack(builtin: Builtin, stack: &[Value], rest: &[Value]) -> Fallible<Value> {
    if builtin == Builtin::Push {
        if stack.len() + rest.len() > MAX_STACK_VALUES {
            return Err(Fault::TooDeep.into());
        }
        return Ok(Value::Stack(Arc::new([stack, rest].concat())));
    }
    let &[Value::Integer(count)] = rest else {
        return wrong_kind();
    };
    let below = &stack[..stack.len().saturating_sub(count as usize)];
    if builtin == Builtin::Pop {
        return Ok(Value::Stack(Arc::new(below.to_vec())));
    }
    Ok(below.last().cloned().unwrap_or(Value::Void))
}

fn as_text(value: &Value) -> Fallible<String> {
    match value {
        Value::Place(_) | Value::List(_) | Value::Stack(_) => wrong_kind(),
        _ => Ok(show(value)),
    }
}

fn on_texts(builtin: Builtin, left: &str, right: &str) -> Fallible<Value> {
    let truth = match builtin {
        Builtin::Add => return text([left, right].concat()),
        Builtin::Equal => left == right,
        Builtin::Unequal => left != right,
        Builtin::Has => left.contains(right),
        Builtin::Lacks => !left.contains(right),
        _ => return wrong_kind(),
    };
    Ok(Value::Boolean(truth))
}

fn as_number(value: &Value) -> Fallible<f64> {
    match value {
        Value::Boolean(truth) => Ok(f64::from(u8::from(*truth))),
        Value::Integer(number) => Ok(*number as f64),
        Value::Float(bits) => Ok(f64::from_bits(*bits)),
        _ => wrong_kind(),
    }
}

/// A whole result is an integer, even if it comes of floats.
fn number(result: f64) -> Fallible<Value> {
    if !result.is_finite() {
        return Err(Fault::Overflow(None).into());
    }
    if result.fract() == 0.0 && result.abs() <= Number::WIDE_LIMIT as f64 {
        return Ok(Value::Integer(result as i64));
    }
    Ok(Value::float(result))
}

fn on_number(builtin: Builtin, value: &Value) -> Fallible<Value> {
    let operand = as_number(value)?;
    let result = match builtin {
        Builtin::Not => return Ok(Value::Boolean(operand == 0.0)),
        Builtin::ToInteger => return number(operand.floor()),
        Builtin::ToFloat => return Ok(Value::float(operand)),
        Builtin::Negate => -operand,
        Builtin::Floor => operand.floor(),
        Builtin::Ceiling => operand.ceil(),
        _ => return wrong_kind(),
    };
    match value {
        Value::Float(_) => Ok(Value::float(result)),
        _ => number(result),
    }
}

fn on_numbers(builtin: Builtin, left: &Value, right: &Value) -> Fallible<Value> {
    let has_float = matches!(left, Value::Float(_)) || matches!(right, Value::Float(_));
    let left = as_number(left)?;
    let right = as_number(right)?;
    let truth = match builtin {
        Builtin::Divide | Builtin::Modulo if right == 0.0 => {
            return Err(Fault::DivisionByZero(None).into());
        }
        Builtin::Add => return number(left + right),
        Builtin::Subtract => return number(left - right),
        Builtin::Multiply => return number(left * right),
        Builtin::Divide if has_float => return number(left / right),
        Builtin::Divide => return number((left / right).floor()),
        Builtin::Modulo => return number(left % right),
        Builtin::Min => return number(left.min(right)),
        Builtin::Max => return number(left.max(right)),
        Builtin::Power => return number(left.powf(right)),
        Builtin::Equal => left == right,
        Builtin::Unequal => left != right,
        Builtin::Less => left < right,
        Builtin::AtMost => left <= right,
        Builtin::Greater => left > right,
        Builtin::AtLeast => left >= right,
        Builtin::And => left != 0.0 && right != 0.0,
        Builtin::Or => left != 0.0 || right != 0.0,
        _ => return wrong_kind(),
    };
    Ok(Value::Boolean(truth))
}
