//! Lowers expressions and checks their types: names, arithmetic, comparisons, `if` and `let`.

use super::condition::CONDITION_SHAPE;
use super::operators::{OPERATORS, Operation, Parameters, Signature};
use crate::front::levels::core::{Extension, Local, Lowerer, Position, Type, Use, look_up};
use crate::front::syntax::{Call, Form};
use crate::model::program::{Expr, Name, Operator};
use crate::support::diagnostic::counted;

const LET_SHAPE: &str = "write (let ((half (div coins 2)) (rest (- coins half))) (* half rest))";

pub(super) struct TypedExpr {
    pub(super) expr: Expr,
    pub(super) ty: Type,
}

impl TypedExpr {
    pub(super) fn number(expr: Expr) -> Self {
        Self {
            expr,
            ty: Type::Number,
        }
    }

    fn condition(expr: Expr) -> Self {
        Self {
            expr,
            ty: Type::Bool,
        }
    }
}

impl<'a> Lowerer<'a> {
    /// The extension that has a condition of this name, unless an author's definition hides it.
    pub(super) fn condition_extension(&self, word: &str) -> Option<&'a dyn Extension> {
        let extension = self.extension(Position::Condition, word)?;
        if self.symbols.values.contains_key(&Name::new(word)) {
            return None;
        }
        Some(extension)
    }

    pub(crate) fn number_expr(&mut self, form: &Form) -> Option<Expr> {
        self.whole_expr(form, Type::Number)
    }

    /// Lowers an expression that is no part of another, checks its cost, and notes the counts of
    /// arrivals that it reads.
    pub(super) fn whole_expr(&mut self, form: &Form, ty: Type) -> Option<Expr> {
        let expr = self.expr_of_type(form, ty)?;
        self.check_cost(form, expr.cost())?;
        self.notes.count_for(&expr);
        Some(expr)
    }

    pub(super) fn expr_of_type(&mut self, form: &Form, ty: Type) -> Option<Expr> {
        Some(self.expr(form, Some(ty))?.expr)
    }

    /// Lowers an expression, which must have the `wanted` type if one is given.
    pub(super) fn expr(&mut self, form: &Form, wanted: Option<Type>) -> Option<TypedExpr> {
        let lowered = if let Some(word) = form.symbol() {
            self.atom(form, word, wanted)?
        } else if let Some(call) = form.call() {
            self.deeper(form, |this| this.call_expr(call, wanted))?
        } else if wanted == Some(Type::Bool) {
            let message = "a condition lists properties and tests, without quotes";
            return self.refuse(form, message, CONDITION_SHAPE);
        } else {
            let hint = "write 3, a number's name, or an expression such as (+ coins 1)";
            return self.refuse(form, "a number belongs here", hint);
        };
        if wanted.is_some_and(|wanted| wanted != lowered.ty) {
            return self.wrong_type(form, lowered.ty);
        }
        Some(lowered)
    }

    fn wrong_type<T>(&mut self, form: &Form, found: Type) -> Option<T> {
        if found == Type::Bool {
            let message = "this is true or false, where a number belongs";
            return self.refuse(form, message, "write (if CONDITION 1 0)");
        }
        let hint = match self.enumeration(form) {
            Some(enumeration) => format!(
                "compare it, as in (= {} {})",
                enumeration.name, enumeration.labels[0]
            ),
            None => format!("compare it, as in (> {} 0)", form.symbol().unwrap_or("…")),
        };
        self.refuse(form, "this is a number, where a condition belongs", &hint)
    }

    /// Lowers a symbol by itself: a local, a number, a `define`, a property or a numeral.
    fn atom(&mut self, form: &Form, word: &str, wanted: Option<Type>) -> Option<TypedExpr> {
        let name = Name::new(word);
        let locals = &self.scope.locals;
        if let Some(index) = locals.iter().rposition(|local| local.name == name) {
            return Some(TypedExpr {
                expr: Expr::Local(index),
                ty: locals[index].ty,
            });
        }
        let may_be_property = wanted == Some(Type::Bool) && !self.scope.is_function;
        if self.symbols.values.contains_key(&name) {
            if self.symbols.is_number(&name) {
                let number = self.number(form, Use::Test)?;
                return Some(TypedExpr::number(Expr::number(&number)));
            }
            // A property may share its name with a function that needs arguments.
            if !(may_be_property && self.symbols.has_parameters(&name)) {
                let call = Call {
                    form,
                    head: form,
                    word,
                    arguments: &[],
                };
                return self.call_expr(call, wanted);
            }
        }
        if may_be_property {
            return self.property_test(form, &name).map(TypedExpr::condition);
        }
        match word.parse() {
            Ok(value) => Some(TypedExpr::number(Expr::Constant(value))),
            Err(_) => self.unknown_number(form),
        }
    }

    /// The condition that a bare name stands for: an extension's, or else that a property is held.
    fn property_test(&mut self, form: &Form, name: &Name) -> Option<Expr> {
        if self.is_item(name) {
            let message = format!("`{name}` is an item, and not a property");
            let hint = format!(
                "test it, as in (carried {name}); the tests are {}",
                self.keywords(Position::Condition).join(", ")
            );
            return self.refuse(form, &message, &hint);
        }
        for extension in self.extensions {
            if let Some(condition) = extension.named_condition(name) {
                return Some(condition);
            }
        }
        self.mention(name, Use::Test, form);
        Some(Expr::property(name))
    }

    fn call_expr(&mut self, call: Call<'_>, wanted: Option<Type>) -> Option<TypedExpr> {
        if let Some(extension) = self.condition_extension(call.word) {
            self.scope.reads_state = true;
            let condition = extension.condition(self, call)?;
            return Some(TypedExpr::condition(condition));
        }
        // A bare name is never an operator.
        if call.form.items().is_none() {
            return self.function_call(call);
        }
        match look_up(&OPERATORS, call.word) {
            None => self.function_call(call),
            Some(Operation::Let) => self.let_expr(call, wanted),
            Some(Operation::Apply(Operator::If)) => self.if_expr(call, wanted),
            Some(Operation::Apply(operator)) => self.operator_expr(operator, call),
        }
    }

    fn operator_expr(&mut self, operator: Operator, call: Call<'_>) -> Option<TypedExpr> {
        let signature = Signature::of(operator);
        let arguments = call.arguments;
        // In a comparison with an enum, the other arguments may be the names of its values.
        let operands = if signature.is_comparison()
            && signature.parameters.count.contains(&arguments.len())
            && let Some(enumeration) = arguments.iter().find_map(|form| self.enumeration(form))
        {
            self.each(arguments, |this, form| this.enum_value(form, &enumeration))?
        } else {
            self.arguments(call, signature.parameters)?
        };
        Some(TypedExpr {
            expr: Expr::Apply(operator, operands),
            ty: signature.result,
        })
    }

    /// Lowers the arguments of a call, and refuses it if they do not fit the parameters.
    pub(super) fn arguments(
        &mut self,
        call: Call<'_>,
        parameters: Parameters,
    ) -> Option<Vec<Expr>> {
        let Parameters { count, ty } = parameters;
        let given = call.arguments.len();
        if count.contains(&given) {
            return self.each(call.arguments, |this, form| this.expr_of_type(form, ty));
        }
        let noun = match ty {
            Type::Bool => "condition",
            Type::Number => "number",
        };
        let mut wanted = counted(*count.start() as u64, noun);
        if count.start() < count.end() {
            wanted.push_str(" or more");
        }
        let word = call.word;
        let message = format!("`{word}` takes {wanted}, and is given {given}");
        let hint = if word.eq_ignore_ascii_case("not") && given > 1 {
            "for neither of two, write (not (or lamp key))".to_owned()
        } else {
            format!("they follow it inside the parentheses, as in ({word} …)")
        };
        self.refuse(call.form, &message, &hint)
    }

    fn if_expr(&mut self, call: Call<'_>, wanted: Option<Type>) -> Option<TypedExpr> {
        let [test, yes, no] = call.arguments else {
            let hint = "write (if (> coins 9) 9 coins)";
            return self.refuse(call.form, "`if` takes a condition and two values", hint);
        };
        let test = self.expr_of_type(test, Type::Bool);
        let yes = self.expr(yes, wanted);
        let type_of_yes = yes.as_ref().map(|yes| yes.ty);
        let no = self.expr(no, type_of_yes.or(wanted))?;
        Some(TypedExpr {
            expr: Expr::Apply(Operator::If, vec![test?, yes?.expr, no.expr]),
            ty: no.ty,
        })
    }

    fn let_expr(&mut self, call: Call<'_>, wanted: Option<Type>) -> Option<TypedExpr> {
        let message = "`let` takes a list of names with their values, and one expression";
        let [bindings, body] = call.arguments else {
            return self.refuse(call.form, message, LET_SHAPE);
        };
        let Some(bindings) = bindings.items() else {
            return self.refuse(call.form, message, LET_SHAPE);
        };
        let outer_count = self.scope.locals.len();
        let Some(values) = self.each(bindings, Self::let_binding) else {
            self.scope.locals.truncate(outer_count);
            return None;
        };
        let body = self.expr(body, wanted);
        self.scope.locals.truncate(outer_count);
        let body = body?;
        Some(TypedExpr {
            expr: Expr::Let(values, Box::new(body.expr)),
            ty: body.ty,
        })
    }

    /// Lowers the value of one binding, and makes its name known to the bindings after it. A value
    /// with an error still binds its name, so that uses of the name are no errors of their own.
    fn let_binding(&mut self, binding: &Form) -> Option<Expr> {
        let Some(Call {
            word: name,
            arguments: [value],
            ..
        }) = binding.call()
        else {
            let message = "this should be a name and its value, in parentheses";
            return self.refuse(binding, message, LET_SHAPE);
        };
        let value = self.expr(value, None);
        self.scope.locals.push(Local {
            name: Name::new(name),
            ty: value.as_ref().map_or(Type::Number, |value| value.ty),
        });
        Some(value?.expr)
    }
}
