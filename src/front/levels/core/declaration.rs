//! The core forms that stand outside vertexes: passages, numbers and functions.

use std::sync::{Arc, OnceLock};

use super::enums::ENUM_SHAPE;
use super::expr::{Type, operator_words};
use super::{
    Action, Declaration, Definition, Definitions, Keyword, LinkDraft, Lowerer, Scope, Symbol,
    VertexStyle, declared_twice,
};
use crate::front::syntax::Form;
use crate::model::machine::{Start, evaluate};
use crate::model::program::{Cost, Direction, Expr, Function, Name, Number, VertexName};
use crate::support::diagnostic::{Code, Diagnostic, listed, with_commas};
use crate::support::fingerprint::Shared;

const NUMBER_SHAPE: &str = "write (number coins 0 9), or (number coins 0 9 (start 3) (clamp))";
const DEFINE_SHAPE: &str = "write (define (double n) (* n 2)), or (define price 3)";

impl<'a> Lowerer<'a> {
    /// The vertexes at the two ends, each with its link to the other.
    pub(crate) fn passage(&mut self, form: &Form) -> Option<[(VertexName, LinkDraft); 2]> {
        let Some([_, from, way, to]) = form
            .items()
            .filter(|parts| parts.iter().all(|part| part.items().is_none()))
        else {
            let hint = "write (passage hall E kitchen)";
            return self.refuse(
                form,
                "a passage has a vertex, a direction and a vertex",
                hint,
            );
        };
        let direction = self.direction(way)?;
        let mut end = |here: &Form, there: &Form, direction: Direction| match here.symbol() {
            Some(name) => Some((
                VertexName::new(name),
                LinkDraft::leading(direction, way.origin, Action::going(there)),
            )),
            None => self.refuse(
                here,
                "a vertex's name has no quotes",
                "write (passage hall E kitchen)",
            ),
        };
        Some([
            end(from, to, direction)?,
            end(to, from, direction.opposite())?,
        ])
    }

    /// Enters a `number`, an `enum` or a `define` in `values`.
    pub(crate) fn declare_value(
        &mut self,
        values: &mut Definitions<Symbol>,
        declaration: &Arc<Declaration>,
    ) -> Option<()> {
        let (second, is_define) = (
            declaration.form.items()?.get(1)?,
            declaration.keyword == Keyword::Define,
        );
        let place = second
            .items()
            .and_then(<[Form]>::first)
            .filter(|_| is_define)
            .unwrap_or(second);
        let is_reserved = |name: &str| {
            name.parse::<i64>().is_ok() || (is_define && operator_words().any(|word| word == name))
        };
        let example = match declaration.keyword {
            Keyword::Define => DEFINE_SHAPE,
            Keyword::Enum => ENUM_SHAPE,
            _ => NUMBER_SHAPE,
        };
        self.declare(values, declaration, (place, example), is_reserved)
    }

    /// Enters the name at `place` in a table. Gives `None` if there is no name that could be entered.
    pub(crate) fn declare<T>(
        &mut self,
        table: &mut Definitions<T>,
        declaration: &Arc<Declaration>,
        (place, example): (&Form, &str),
        is_reserved: impl Fn(&str) -> bool,
    ) -> Option<()> {
        let Some(name) = place.symbol().map(Name::new) else {
            return self.refuse(place, "a name belongs here, without quotes", example);
        };
        if is_reserved(name.as_str()) {
            let hint = "choose another name";
            return self.refuse(
                place,
                &format!("`{name}` has a meaning of its own here"),
                hint,
            );
        }
        match table.get(&name) {
            Some(first) => self
                .problems
                .add(|| declared_twice(&name, place.origin, first.origin)),
            None => {
                let (declaration, value) = (declaration.clone(), OnceLock::new());
                table.insert(
                    name.clone(),
                    Definition {
                        declaration,
                        name,
                        origin: place.origin,
                        value,
                    },
                );
            }
        }
        Some(())
    }

    /// The value of a number or a function. `mention` is the name by which it is needed.
    pub(crate) fn symbol(
        &mut self,
        definition: &'a Definition<Symbol>,
        mention: Option<&Form>,
    ) -> Option<&'a Symbol> {
        let (Declaration { keyword, form }, name) =
            (&*definition.declaration, definition.name.clone());
        let hint = "so that every build ends, nothing may be defined by means of itself";
        self.resolve(definition, (mention, hint), |this| {
            match (keyword, &form.items()?[1..]) {
                (Keyword::Number, [_, range @ ..]) => this.range(form, name, range),
                (Keyword::Enum, [_, values @ ..]) => this.declare_enum(form, name, values),
                (_, parts) => this.function(form, name, parts),
            }
        })
    }

    /// A definition's value, which `lower` makes on the first use. `hint` is for one that uses itself.
    pub(crate) fn resolve<'d, T>(
        &mut self,
        definition: &'d Definition<T>,
        (mention, hint): (Option<&Form>, &str),
        lower: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<&'d T> {
        let Definition {
            declaration,
            name,
            origin,
            value,
        } = definition;
        if let Some(value) = value.get() {
            return value.as_ref();
        } else if let Some(first) = self.open.iter().position(|(_, open)| open == origin) {
            let others = listed(self.open[first + 1..].iter().map(|(name, _)| name.as_str()));
            let through = if others.is_empty() {
                others
            } else {
                format!(", through {others}")
            };
            let message = format!("`{name}` uses itself{through}, and so could go on without end");
            return self.report(mention?, || {
                Diagnostic::error(Code::Recursion, message).hint(hint)
            });
        }
        let outer = std::mem::replace(
            &mut self.scope,
            Scope {
                definition: Some(name.clone()),
                ..Scope::default()
            },
        );
        self.open.push((name.clone(), *origin));
        let lowered = self.deeper(&declaration.form, lower);
        self.open.pop();
        self.scope = outer;
        value.get_or_init(|| lowered).as_ref()
    }

    fn range(&mut self, form: &Form, name: Name, parts: &[Form]) -> Option<Symbol> {
        let [low, high, options @ ..] = parts else {
            return self.refuse(
                form,
                "a number needs its lowest and its highest value",
                NUMBER_SHAPE,
            );
        };
        let (mut start, mut is_clamped) = (None, false);
        for option in options {
            match option.call() {
                Some((head, _, [value])) if head.is("start") && start.is_none() => {
                    start = Some(value)
                }
                Some((head, _, [])) if head.is("clamp") && !is_clamped => is_clamped = true,
                _ => {
                    return self.refuse(
                        option,
                        "only a `start` and a `clamp` may follow a number's range",
                        NUMBER_SHAPE,
                    );
                }
            }
        }
        self.scope.is_function = true;
        let mut within =
            |form: &Form, low: i64, high: i64| match evaluate(&self.number_expr(form)?, &Start) {
                Ok(value) if (low..=high).contains(&value) => Some(value),
                _ => {
                    let [low, high] = [low, high].map(|end| {
                        format!(
                            "{}{}",
                            if end < 0 { "-" } else { "" },
                            with_commas(end.unsigned_abs())
                        )
                    });
                    self.refuse(
                        form,
                        &format!("this must be from {low} to {high}"),
                        NUMBER_SHAPE,
                    )
                }
            };
        let low = within(low, -Number::LIMIT, Number::LIMIT)?;
        let high = within(high, low, Number::LIMIT)?;
        let start = start.map_or(Some(0.clamp(low, high)), |start| within(start, low, high))?;
        let number = Shared::new(Number {
            name,
            low,
            high,
            start,
            labels: Box::default(),
        });
        Some(if is_clamped {
            Symbol::Clamped(number)
        } else {
            Symbol::Number(number)
        })
    }

    fn function(&mut self, form: &Form, name: Name, parts: &[Form]) -> Option<Symbol> {
        let [head, body] = parts else {
            return self.refuse(
                form,
                "`define` takes a name and one expression",
                DEFINE_SHAPE,
            );
        };
        let parameters = head.items().map_or(&[][..], |head| &head[1..]);
        self.scope.is_function = !parameters.is_empty();
        // What depends on the player's place is worked out at each use, so for now any place will do.
        self.scope.vertex = Some((VertexName::default(), VertexStyle::Plain));
        self.afford(
            head,
            Cost {
                steps: parameters.len() as u64,
                depth: 0,
            },
        )?;
        for parameter in parameters {
            match parameter.symbol().map(Name::new) {
                Some(name) if self.scope.locals.iter().all(|(known, _)| *known != name) => {
                    self.scope.locals.push((name, Type::Number))
                }
                _ => {
                    return self.refuse(
                        parameter,
                        "each parameter needs a name of its own",
                        DEFINE_SHAPE,
                    );
                }
            }
        }
        let (body, ty) = self.defined_expr(body)?;
        let cost = body.cost();
        self.afford(form, cost)?;
        Some(match self.scope.reads_state {
            true => Symbol::Alias,
            false => Symbol::Function(
                Shared::new(Function { name, body, cost }),
                parameters.len(),
                ty,
            ),
        })
    }

    /// The expression of a `define`. A name by itself that is no number's is a property.
    fn defined_expr(&mut self, body: &Form) -> Option<(Expr, Type)> {
        let is_property = |word: &str| {
            !self.symbols.values.contains_key(&Name::new(word))
                && word.starts_with(char::is_alphabetic)
        };
        let is_property = !self.scope.is_function && body.symbol().is_some_and(is_property);
        self.expr(body, is_property.then_some(Type::Bool))
    }

    /// The expression that a use of an [alias](Symbol::Alias) stands for.
    pub(super) fn alias(
        &mut self,
        form: &Form,
        definition: &Definition<Symbol>,
    ) -> Option<(Expr, Type)> {
        self.read_state(
            form,
            &format!("use `{}`, which reads the game", definition.name),
        )?;
        self.spend(form.origin, definition.declaration.weight())?;
        // The names of a `let` round the use keep their places, but mean nothing within it.
        let hidden = self
            .scope
            .locals
            .iter()
            .map(|&(_, ty)| (Name::default(), ty))
            .collect();
        let outer = std::mem::replace(&mut self.scope.locals, hidden);
        let lowered = self.deeper(form, |this| {
            this.defined_expr(definition.declaration.form.items()?.get(2)?)
        });
        self.scope.locals = outer;
        lowered
    }
}
