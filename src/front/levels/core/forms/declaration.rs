//! Enters declared names in their tables, and lowers each definition when it is first used.

use std::sync::{Arc, OnceLock};

use super::enums::ENUM_SHAPE;
use super::functions::DEFINE_SHAPE;
use super::numbers::NUMBER_SHAPE;
use super::operators::operator_words;
use crate::front::levels::core::lowerer::OpenDefinition;
use crate::front::levels::core::{
    Declaration, Definition, Definitions, Keyword, Lowerer, Scope, Symbol, declared_twice,
};
use crate::front::syntax::Form;
use crate::model::program::Name;
use crate::support::diagnostic::{Code, Diagnostic, listed};

impl<'a> Lowerer<'a> {
    /// Enters a `number`, an `enum` or a `define` in `values`.
    pub(crate) fn declare_value(
        &mut self,
        values: &mut Definitions<Symbol>,
        declaration: &Arc<Declaration>,
    ) -> Option<()> {
        let is_define = declaration.keyword == Keyword::Define;
        let header = declaration.form.items()?.get(1)?;
        let name = match header.items() {
            Some([name, ..]) if is_define => name,
            _ => header,
        };
        let example = match declaration.keyword {
            Keyword::Define => DEFINE_SHAPE,
            Keyword::Enum => ENUM_SHAPE,
            _ => NUMBER_SHAPE,
        };
        let is_reserved = |name: &str| {
            name.parse::<i64>().is_ok() || (is_define && operator_words().any(|word| word == name))
        };
        self.declare(values, declaration, name, example, is_reserved)
    }

    /// Enters the name that `name_form` spells in a table. Gives `None` if there is no name that
    /// could be entered, with `example` as the hint if the form is no name at all.
    pub(crate) fn declare<T>(
        &mut self,
        table: &mut Definitions<T>,
        declaration: &Arc<Declaration>,
        name_form: &Form,
        example: &str,
        is_reserved: impl Fn(&str) -> bool,
    ) -> Option<()> {
        let Some(name) = name_form.symbol().map(Name::new) else {
            return self.refuse(name_form, "a name belongs here, without quotes", example);
        };
        if is_reserved(name.as_str()) {
            let message = format!("`{name}` has a meaning of its own here");
            return self.refuse(name_form, &message, "choose another name");
        }
        if let Some(first) = table.get(&name) {
            self.problems
                .add(|| declared_twice(&name, name_form.origin, first.origin));
            return Some(());
        }
        let definition = Definition {
            declaration: declaration.clone(),
            name: name.clone(),
            origin: name_form.origin,
            value: OnceLock::new(),
        };
        table.insert(name, definition);
        Some(())
    }

    /// The value of a number, an enum or a function. `mention` is the form that needs the value.
    pub(crate) fn symbol(
        &mut self,
        definition: &'a Definition<Symbol>,
        mention: Option<&Form>,
    ) -> Option<&'a Symbol> {
        let hint = "so that every build ends, nothing may be defined by means of itself";
        self.resolve(definition, mention, hint, |this| {
            let Declaration { keyword, form } = &*definition.declaration;
            let name = definition.name.clone();
            match (keyword, &form.items()?[1..]) {
                (Keyword::Number, [_, parts @ ..]) => this.number_declaration(form, name, parts),
                (Keyword::Enum, [_, values @ ..]) => this.enum_declaration(form, name, values),
                (_, parts) => this.function_declaration(form, name, parts),
            }
        })
    }

    /// A definition's value, which `lower` makes on the first use. If the definition uses itself,
    /// the error points at `mention` and has `recursion_hint`.
    pub(crate) fn resolve<'d, T>(
        &mut self,
        definition: &'d Definition<T>,
        mention: Option<&Form>,
        recursion_hint: &str,
        lower: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<&'d T> {
        if let Some(value) = definition.value.get() {
            return value.as_ref();
        }
        let stack = &self.definition_stack;
        if let Some(index) = stack
            .iter()
            .position(|open| open.origin == definition.origin)
        {
            let message = recursion_message(&definition.name, &stack[index + 1..]);
            return self.report(mention?, || {
                Diagnostic::error(Code::Recursion, message).hint(recursion_hint)
            });
        }

        let inner = Scope {
            definition: Some(definition.name.clone()),
            ..Scope::default()
        };
        let outer = std::mem::replace(&mut self.scope, inner);
        self.definition_stack.push(OpenDefinition {
            name: definition.name.clone(),
            origin: definition.origin,
        });
        let lowered = self.deeper(&definition.declaration.form, lower);
        self.definition_stack.pop();
        self.scope = outer;
        definition.value.get_or_init(|| lowered).as_ref()
    }
}

/// Says that `name` uses itself, by way of the definitions `between`.
fn recursion_message(name: &Name, between: &[OpenDefinition]) -> String {
    let mut through = String::new();
    if !between.is_empty() {
        let others = listed(between.iter().map(|open| open.name.as_str()));
        through = format!(", through {others}");
    }
    format!("`{name}` uses itself{through}, and so could go on without end")
}
