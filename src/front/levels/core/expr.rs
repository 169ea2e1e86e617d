//! Expressions: arithmetic, comparisons, and calls of functions.

use std::ops::RangeInclusive;

use super::condition::CONDITION_SHAPE;
use super::{Extension, Lowerer, Position, Symbol, Use, look_up, words_of};
use crate::front::syntax::Form;
use crate::model::program::{Expr, Name, Number, Operator};
use crate::support::diagnostic::{Code, Diagnostic, counted};
use crate::support::fingerprint::Shared;

/// What kind of value an expression has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    Bool,
}

/// The entry without an operator is `let`.
const OPERATORS: [(&str, Option<Operator>); 19] = [
    ("+", Some(Operator::Add)),
    ("-", Some(Operator::Subtract)),
    ("*", Some(Operator::Multiply)),
    ("div", Some(Operator::Divide)),
    ("mod", Some(Operator::Modulo)),
    ("min", Some(Operator::Min)),
    ("max", Some(Operator::Max)),
    ("abs", Some(Operator::Abs)),
    ("=", Some(Operator::Equal)),
    ("!=", Some(Operator::Unequal)),
    ("<", Some(Operator::Less)),
    ("<=", Some(Operator::AtMost)),
    (">", Some(Operator::Greater)),
    (">=", Some(Operator::AtLeast)),
    ("not", Some(Operator::Not)),
    ("and", Some(Operator::And)),
    ("or", Some(Operator::Or)),
    ("if", Some(Operator::If)),
    ("let", None),
];

pub(crate) fn operator_words<'a>() -> impl Iterator<Item = &'a str> {
    OPERATORS.into_iter().map(|(word, _)| word)
}

/// How many parts an operator takes, their type, and the type of its value.
fn signature(operator: Operator) -> (RangeInclusive<usize>, Type, Type) {
    use Operator::{Abs, Add, And, Divide, Max, Min, Modulo, Multiply, Not, Or, Subtract, Unequal};
    match operator {
        Add | Multiply | Min | Max => (2..=usize::MAX, Type::Number, Type::Number),
        Subtract => (1..=usize::MAX, Type::Number, Type::Number),
        Divide | Modulo => (2..=2, Type::Number, Type::Number),
        Abs => (1..=1, Type::Number, Type::Number),
        Not => (1..=1, Type::Bool, Type::Bool),
        And | Or => (1..=usize::MAX, Type::Bool, Type::Bool),
        Unequal => (2..=2, Type::Number, Type::Bool),
        _ => (2..=usize::MAX, Type::Number, Type::Bool),
    }
}

impl<'a> Lowerer<'a> {
    /// The extension that has a condition of this name. An author's own definition comes first.
    pub(super) fn condition_extension(&self, word: &str) -> Option<&'a dyn Extension> {
        self.extension(Position::Condition, word)
            .filter(|_| !self.symbols.values.contains_key(&Name::new(word)))
    }

    pub(crate) fn number_expr(&mut self, form: &Form) -> Option<Expr> {
        self.whole_expr(form, Type::Number)
    }

    pub(crate) fn whole_expr(&mut self, form: &Form, ty: Type) -> Option<Expr> {
        let (expr, _) = self.expr(form, Some(ty))?;
        self.afford(form, expr.cost())?;
        self.notes.count_for(&expr);
        Some(expr)
    }

    pub(crate) fn is_number(&self, form: &Form) -> bool {
        !self.symbols.values.is_empty()
            && form
                .symbol()
                .is_some_and(|name| self.symbols.is_number(&Name::new(name)))
    }

    /// The declared number that a symbol names.
    pub(crate) fn number(&mut self, form: &Form, usage: Use) -> Option<Shared<Number>> {
        let name = Name::new(form.symbol()?);
        let Some(definition) = self.symbols.values.get(&name) else {
            return self.unknown_number(form);
        };
        match self.symbol(definition, Some(form))?.number() {
            Some(_) if self.scope.is_function => {
                let hint =
                    "a function sees only what it is given: make the number one of its parameters";
                self.refuse(form, &format!("a function cannot read `{name}`"), hint)
            }
            Some(number) => {
                self.mention(&name, usage, form);
                Some(number.clone())
            }
            None => {
                let message = format!("`{name}` comes from `define`, and cannot be changed");
                self.refuse(form, &message, "declare it with `number`")
            }
        }
    }

    pub(crate) fn expr(&mut self, form: &Form, wanted: Option<Type>) -> Option<(Expr, Type)> {
        let (expr, ty) = match (form.symbol(), form.call()) {
            (Some(word), _) => self.operand(form, word, wanted)?,
            (_, Some((head, word, parts))) => self.deeper(form, |this| {
                this.application(form, (head, word), parts, wanted)
            })?,
            _ if wanted == Some(Type::Bool) => {
                let message = "a condition lists properties and tests, without quotes";
                return self.refuse(form, message, CONDITION_SHAPE);
            }
            _ => {
                let hint = "write 3, a number's name, or an expression such as (+ coins 1)";
                return self.refuse(form, "a number belongs here", hint);
            }
        };
        match (wanted, ty) {
            (Some(Type::Bool), Type::Number) => {
                let hint = match self.enumeration(form) {
                    Some(values) => {
                        format!("compare it, as in (= {} {})", values.name, values.labels[0])
                    }
                    None => format!("compare it, as in (> {} 0)", form.symbol().unwrap_or("…")),
                };
                self.refuse(form, "this is a number, where a condition belongs", &hint)
            }
            (Some(Type::Number), Type::Bool) => self.refuse(
                form,
                "this is true or false, where a number belongs",
                "write (if CONDITION 1 0)",
            ),
            _ => Some((expr, ty)),
        }
    }

    fn operand(&mut self, form: &Form, word: &str, wanted: Option<Type>) -> Option<(Expr, Type)> {
        let name = Name::new(word);
        if let Some(at) = self
            .scope
            .locals
            .iter()
            .rposition(|(local, _)| *local == name)
        {
            return Some((Expr::Local(at), self.scope.locals[at].1));
        }
        let is_property = wanted == Some(Type::Bool) && !self.scope.is_function;
        match self.symbols.values.get(&name) {
            Some(_) if self.symbols.is_number(&name) => {
                Some((Expr::number(&self.number(form, Use::Test)?), Type::Number))
            }
            Some(_) if !(is_property && self.symbols.has_parameters(&name)) => {
                self.application(form, (form, word), &[], wanted)
            }
            _ if is_property && self.is_item(&name) => {
                let hint = format!(
                    "test it, as in (carried {name}); the tests are {}",
                    self.keywords(Position::Condition).join(", ")
                );
                self.refuse(
                    form,
                    &format!("`{name}` is an item, and not a property"),
                    &hint,
                )
            }
            _ if is_property => {
                if let Some(condition) = self
                    .extensions
                    .iter()
                    .find_map(|extension| extension.named_condition(&name))
                {
                    return Some((condition, Type::Bool));
                }
                self.mention(&name, Use::Test, form);
                Some((Expr::property(&name), Type::Bool))
            }
            _ => match word.parse() {
                Ok(value) => Some((Expr::Constant(value), Type::Number)),
                Err(_) => self.unknown_number(form),
            },
        }
    }

    fn unknown_number<T>(&mut self, form: &Form) -> Option<T> {
        let (word, symbols) = (form.symbol()?, self.symbols);
        if word
            .trim_start_matches(['-', '.'])
            .starts_with(|c: char| c.is_ascii_digit())
            && !word.contains(char::is_alphabetic)
        {
            let hint = "write a whole number of at most 18 digits, with no commas";
            return self.refuse(
                form,
                &format!("`{word}` cannot be used as a number here"),
                hint,
            );
        }
        let locals: Vec<Name> = self
            .scope
            .locals
            .iter()
            .map(|(name, _)| name.clone())
            .collect();
        symbols.is_whole.then_some(())?;
        self.report(form, || {
            let known = symbols.names().chain(locals.iter().map(Name::as_str));
            let error = Diagnostic::error(
                Code::UnknownName,
                format!("there is no number named `{word}`"),
            )
            .suggest(word, known);
            let declare =
                format!("declare it outside any vertex, with its range: (number {word} 0 9)");
            if error.hints.is_empty() {
                error.hint(declare)
            } else {
                error
            }
        })
    }

    fn application(
        &mut self,
        form: &Form,
        (head, word): (&Form, &str),
        parts: &[Form],
        wanted: Option<Type>,
    ) -> Option<(Expr, Type)> {
        if let Some(extension) = self.condition_extension(word) {
            self.scope.reads_state = true;
            return Some((extension.condition(self, (form, word, parts))?, Type::Bool));
        }
        let operator = match look_up(&OPERATORS, word).filter(|_| form.items().is_some()) {
            None => return self.function_call(form, (head, word), parts),
            Some(None) => return self.binding(form, parts, wanted),
            Some(Some(Operator::If)) => return self.branching(form, parts, wanted),
            Some(Some(operator)) => operator,
        };
        let (counts, takes, gives) = signature(operator);
        let is_comparison =
            (takes, gives) == (Type::Number, Type::Bool) && counts.contains(&parts.len());
        let parts = match parts
            .iter()
            .filter(|_| is_comparison)
            .find_map(|part| self.enumeration(part))
        {
            Some(values) => self.each(parts, |this, part| this.enum_value(part, &values))?,
            None => self.arguments(form, word, parts, (counts, takes))?,
        };
        Some((Expr::Apply(operator, parts), gives))
    }

    fn arguments(
        &mut self,
        form: &Form,
        word: &str,
        parts: &[Form],
        (counts, ty): (RangeInclusive<usize>, Type),
    ) -> Option<Vec<Expr>> {
        if !counts.contains(&parts.len()) {
            let wanted = counted(
                *counts.start() as u64,
                if ty == Type::Bool {
                    "condition"
                } else {
                    "number"
                },
            );
            let more = if counts.start() < counts.end() {
                " or more"
            } else {
                ""
            };
            let message = format!(
                "`{word}` takes {wanted}{more}, and is given {}",
                parts.len()
            );
            let hint = match word.eq_ignore_ascii_case("not") && parts.len() > 1 {
                true => "for neither of two, write (not (or lamp key))".to_owned(),
                false => format!("they follow it inside the parentheses, as in ({word} …)"),
            };
            return self.refuse(form, &message, &hint);
        }
        self.each(parts, |this, part| Some(this.expr(part, Some(ty))?.0))
    }

    fn function_call(
        &mut self,
        form: &Form,
        (head, word): (&Form, &str),
        parts: &[Form],
    ) -> Option<(Expr, Type)> {
        let (name, symbols) = (Name::new(word), self.symbols);
        if symbols.is_number(&name)
            || word.parse::<i64>().is_ok()
            || self.scope.locals.iter().any(|(local, _)| *local == name)
        {
            let hint = "the sign comes first, as in (+ coins 1) or (> coins 0)";
            return self.refuse(
                form,
                &format!("`{word}` is a number, and cannot start a list"),
                hint,
            );
        }
        let Some(definition) = symbols.values.get(&name) else {
            // An author's own functions of these names come first.
            match name.as_str() {
                "visits" => return Some((self.visits(form, parts)?, Type::Number)),
                "roll" => return Some((self.roll(form, parts)?, Type::Number)),
                _ if let Some(extension) = self.extension(Position::Number, word) => {
                    self.read_state(form, "see the world")?;
                    return Some((extension.number(self, (form, word, parts))?, Type::Number));
                }
                _ => symbols.is_whole.then_some(())?,
            }
            let known = operator_words()
                .chain(["visits", "roll"])
                .chain(symbols.names())
                .chain(self.keywords(Position::Condition))
                .chain(self.keywords(Position::Number));
            let hint = format!(
                "besides those that you define, there are {} visits roll",
                words_of(&OPERATORS).join(" ")
            );
            let error = Diagnostic::error(
                Code::UnknownName,
                format!("there is no function named `{word}`"),
            );
            return self.report(head, || {
                error
                    .suggest(word, known.filter(|_| word != "/"))
                    .hint(hint)
            });
        };
        let symbol = self.symbol(definition, Some(head))?;
        let count = if let Symbol::Function(_, count, _) = symbol {
            *count
        } else {
            0
        };
        let arguments = self.arguments(form, word, parts, (count..=count, Type::Number))?;
        match symbol {
            Symbol::Function(function, _, ty) => {
                Some((Expr::Call(function.clone(), arguments), *ty))
            }
            _ => self.alias(form, definition),
        }
    }

    fn branching(
        &mut self,
        form: &Form,
        parts: &[Form],
        wanted: Option<Type>,
    ) -> Option<(Expr, Type)> {
        let [test, yes, no] = parts else {
            let hint = "write (if (> coins 9) 9 coins)";
            return self.refuse(form, "`if` takes a condition and two values", hint);
        };
        let (test, yes) = (self.expr(test, Some(Type::Bool)), self.expr(yes, wanted));
        let (no, ty) = self.expr(no, yes.as_ref().map(|&(_, ty)| ty).or(wanted))?;
        Some((Expr::Apply(Operator::If, vec![test?.0, yes?.0, no]), ty))
    }

    /// Each name of a `let` is known to those after it.
    fn binding(
        &mut self,
        form: &Form,
        parts: &[Form],
        wanted: Option<Type>,
    ) -> Option<(Expr, Type)> {
        const SHAPE: &str =
            "write (let ((half (div coins 2)) (rest (- coins half))) (* half rest))";
        let (Some(pairs), [_, body]) = (parts.first().and_then(Form::items), parts) else {
            let message = "`let` takes a list of names with their values, and one expression";
            return self.refuse(form, message, SHAPE);
        };
        let outer = self.scope.locals.len();
        let values = self.each(pairs, |this, pair| {
            let Some((_, name, [value])) = pair.call() else {
                return this.refuse(
                    pair,
                    "this should be a name and its value, in parentheses",
                    SHAPE,
                );
            };
            let value = this.expr(value, None);
            this.scope.locals.push((
                Name::new(name),
                value.as_ref().map_or(Type::Number, |&(_, ty)| ty),
            ));
            Some(value?.0)
        });
        let lowered = values.and_then(|values| Some((values, self.expr(body, wanted)?)));
        self.scope.locals.truncate(outer);
        lowered.map(|(values, (body, ty))| (Expr::Let(values, Box::new(body)), ty))
    }
}
