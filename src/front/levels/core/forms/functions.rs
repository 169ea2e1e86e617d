//! `define`, and the calls of what it defines.

use super::expr::TypedExpr;
use super::operators::{Parameters, operator_words};
use crate::front::levels::core::{
    CurrentVertex, Definition, Local, Lowerer, Position, Symbol, Type, VertexStyle,
};
use crate::front::names::NameKind;
use crate::front::syntax::{Call, Form};
use crate::model::program::{Cost, Expr, Function, Name, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};
use crate::support::fingerprint::Shared;

pub(super) const DEFINE_SHAPE: &str = "write (define (double n) (* n 2)), or (define price 3)";

impl Lowerer<'_> {
    /// Lowers a `define`. `parts` are the forms after its keyword.
    pub(super) fn function_declaration(
        &mut self,
        form: &Form,
        name: Name,
        parts: &[Form],
    ) -> Option<Symbol> {
        let [header, body] = parts else {
            let message = "`define` takes a name and one expression";
            return self.refuse(form, message, DEFINE_SHAPE);
        };
        let parameters = match header.items() {
            Some([_, parameters @ ..]) => parameters,
            _ => &[],
        };
        self.scope.is_function = !parameters.is_empty();
        // A body that depends on where the player is gets lowered again at each use, so any vertex
        // will do here.
        self.scope.vertex = Some(CurrentVertex {
            name: VertexName::default(),
            style: VertexStyle::Plain,
        });
        self.bind_parameters(header, parameters)?;

        let TypedExpr { expr: body, ty } = self.function_body(body)?;
        let cost = body.cost();
        self.check_cost(form, cost)?;
        if self.scope.reads_state {
            return Some(Symbol::Alias);
        }
        Some(Symbol::Function {
            function: Shared::new(Function { name, body, cost }),
            parameter_count: parameters.len(),
            result: ty,
        })
    }

    fn bind_parameters(&mut self, header: &Form, parameters: &[Form]) -> Option<()> {
        let cost = Cost {
            steps: parameters.len() as u64,
            depth: 0,
        };
        self.check_cost(header, cost)?;
        for parameter in parameters {
            match parameter.symbol().map(Name::new) {
                Some(name) if !self.scope.has_local(&name) => self.scope.locals.push(Local {
                    name,
                    ty: Type::Number,
                }),
                _ => {
                    let message = "each parameter needs a name of its own";
                    return self.refuse(parameter, message, DEFINE_SHAPE);
                }
            }
        }
        Some(())
    }

    /// Lowers the expression of a `define`. In one with no parameters, an undeclared name by itself
    /// is a property.
    fn function_body(&mut self, body: &Form) -> Option<TypedExpr> {
        if !self.scope.is_function
            && let Some(word) = body.symbol()
            && !self.symbols.values.contains_key(&Name::new(word))
            && word.starts_with(char::is_alphabetic)
        {
            return self.expr(body, Some(Type::Bool));
        }
        self.expr(body, None)
    }

    /// Lowers a call whose first word is no operator.
    pub(super) fn function_call(&mut self, call: Call<'_>) -> Option<TypedExpr> {
        let Call { form, word, .. } = call;
        let name = Name::new(word);
        if self.symbols.is_number(&name)
            || word.parse::<i64>().is_ok()
            || self.scope.has_local(&name)
        {
            let message = format!("`{word}` is a number, and cannot start a list");
            let hint = "the sign comes first, as in (+ coins 1) or (> coins 0)";
            return self.refuse(form, &message, hint);
        }
        // An author's own function hides a built-in one of the same name.
        let Some(definition) = self.symbols.values.get(&name) else {
            return self.built_in_call(&name, call).map(TypedExpr::number);
        };
        self.refer(NameKind::Number, call.head);
        match self.symbol(definition, Some(call.head))? {
            Symbol::Function {
                function,
                parameter_count,
                result,
            } => {
                let arguments = self.arguments(call, Parameters::numbers(*parameter_count))?;
                Some(TypedExpr {
                    expr: Expr::Call(function.clone(), arguments),
                    ty: *result,
                })
            }
            _ => {
                self.arguments(call, Parameters::numbers(0))?;
                self.expand_alias(form, definition)
            }
        }
    }

    /// Lowers `visits`, `roll`, or a function of an extension. All of them give numbers.
    fn built_in_call(&mut self, name: &Name, call: Call<'_>) -> Option<Expr> {
        match name.as_str() {
            "visits" => self.visits(call.form, call.arguments),
            "roll" => self.roll(call.form, call.arguments),
            _ => {
                let Some(extension) = self.extension(Position::Number, call.word) else {
                    return self.unknown_function(call.head, call.word);
                };
                self.read_state(call.form, "see the world")?;
                extension.number(self, call)
            }
        }
    }

    fn unknown_function<T>(&mut self, head: &Form, word: &str) -> Option<T> {
        let symbols = self.symbols;
        if !symbols.is_whole {
            return None;
        }
        let known = operator_words()
            .chain(["visits", "roll"])
            .chain(symbols.names())
            .chain(self.keywords(Position::Condition))
            .chain(self.keywords(Position::Number));
        self.report(head, || {
            let message = format!("there is no function named `{word}`");
            let mut error = Diagnostic::error(Code::UnknownName, message);
            // The nearest spelling to `/` is another sign, though `div` is what is meant.
            if word != "/" {
                error = error.suggest(word, known);
            }
            let operators: Vec<&str> = operator_words().collect();
            error.hint(format!(
                "besides those that you define, there are {} visits roll",
                operators.join(" ")
            ))
        })
    }

    /// The expression that a use of an [alias](Symbol::Alias) stands for.
    fn expand_alias(&mut self, form: &Form, definition: &Definition<Symbol>) -> Option<TypedExpr> {
        let verb_phrase = format!("use `{}`, which reads the game", definition.name);
        self.read_state(form, &verb_phrase)?;
        self.spend(form.origin, definition.declaration.weight())?;
        // The locals of a `let` around the use keep their indexes, but the alias cannot name them.
        let nameless = self.scope.locals.iter().map(|local| Local {
            name: Name::default(),
            ty: local.ty,
        });
        let nameless = nameless.collect();
        let outer = std::mem::replace(&mut self.scope.locals, nameless);
        let lowered = self.deeper(form, |this| {
            this.function_body(definition.declaration.body()?.first()?)
        });
        self.scope.locals = outer;
        lowered
    }
}
