//! The values of a state's open variables, and the formulas that read them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::builtins::{apply, is_true};
use super::eval::{Env, evaluate};
use super::fault::Fallible;
use crate::model::program::{Builtin, Expr, Formula, Name, OpenVariable, Value};

/// The open variables that are not at their start. States share these until one of them changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct OpenValues(Option<Arc<BTreeMap<Name, Held>>>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Held {
    value: Value,
    is_fleeting: bool,
}

/// About how many bytes a value takes.
fn size_of_value(value: &Value) -> usize {
    let contents = match value {
        Value::Text(text) => text.len(),
        Value::List(list) => size_of_val(&list.items[..]),
        Value::Stack(values) => values.iter().map(size_of_value).sum(),
        _ => 0,
    };
    size_of::<Value>() + contents
}

impl OpenValues {
    pub(super) const NONE: Self = Self(None);

    pub(super) fn get(&self, name: &Name) -> Option<&Value> {
        Some(&self.0.as_ref()?.get(name)?.value)
    }

    /// The names and the values, in the order of the names.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&Name, &Value)> {
        let all = self.0.iter().flat_map(|values| values.iter());
        all.map(|(name, held)| (name, &held.value))
    }

    /// About how many bytes the values take, if no other state shares them.
    pub(super) fn size(&self) -> usize {
        self.iter()
            .map(|(_, value)| size_of::<Name>() + size_of_value(value))
            .sum()
    }

    pub(super) fn set(&mut self, variable: &OpenVariable, value: Value) {
        if value == variable.start {
            self.retain(|name, _| *name != variable.name);
            return;
        }
        let held = Held {
            value,
            is_fleeting: variable.is_fleeting,
        };
        Arc::make_mut(self.0.get_or_insert_default()).insert(variable.name.clone(), held);
    }

    /// Puts the variables that mattered only on the way to a page back to their start.
    pub(super) fn forget_fleeting(&mut self) {
        self.retain(|_, held| !held.is_fleeting);
    }

    fn retain(&mut self, is_kept: impl Fn(&Name, &Held) -> bool) {
        let Some(values) = &mut self.0 else {
            return;
        };
        Arc::make_mut(values).retain(|name, held| is_kept(name, held));
        if values.is_empty() {
            self.0 = None;
        }
    }
}

pub(super) fn compute(formula: &Formula, env: &impl Env) -> Fallible<Value> {
    match formula {
        Formula::Constant(value) => Ok(value.clone()),
        Formula::Read(variable) => Ok(env.open(&variable.name).unwrap_or(&variable.start).clone()),
        Formula::Integer(expr) => evaluate(expr, env).map(Value::Integer),
        Formula::Cases(cases) => {
            let (last, others) = cases.split_last().expect("there is a case");
            for (test, value) in others {
                if evaluate(test, env)? != 0 {
                    return compute(value, env);
                }
            }
            compute(&last.1, env)
        }
        Formula::Members(items, types) => {
            Ok(Value::list(present(items, env)?, present(types, env)?))
        }
        Formula::Apply(Builtin::If, operands) => {
            let holds = is_true(&compute(&operands[0], env)?)?;
            compute(&operands[if holds { 1 } else { 2 }], env)
        }
        Formula::Apply(Builtin::Fails, operands) => {
            Ok(Value::Boolean(compute(&operands[0], env).is_err()))
        }
        Formula::Apply(builtin, operands) => {
            let values = operands.iter().map(|operand| compute(operand, env));
            apply(*builtin, &values.collect::<Fallible<Vec<_>>>()?)
        }
    }
}

/// A formula that fails does not hold.
pub(super) fn holds(formula: &Formula, env: &impl Env) -> bool {
    compute(formula, env).and_then(|value| is_true(&value)) == Ok(true)
}

/// The members whose conditions hold.
fn present<T: Clone>(members: &[(Expr, T)], env: &impl Env) -> Fallible<Vec<T>> {
    let mut present = Vec::new();
    for (test, member) in members {
        if evaluate(test, env)? != 0 {
            present.push(member.clone());
        }
    }
    Ok(present)
}
