//! Enums: numbers whose values have names, and words to show for them.

use html_escape::encode_text;
use indexmap::IndexSet;

use super::expr::Type;
use super::{Authorship, Lowerer, Symbol, Test, Use, Words, declared_twice};
use crate::front::syntax::Form;
use crate::model::program::{Condition, Expr, Name, Number, Operator};
use crate::support::diagnostic::{Code, Diagnostic, listed};
use crate::support::fingerprint::Shared;

pub(super) const ENUM_SHAPE: &str = r#"write (enum who (ada "Ada") (bo "Bo") nobody)"#;

/// The name of a value, and its words if it has any.
fn parts(value: &Form) -> Option<(&Form, Option<&Form>)> {
    let (name, words) = match value.items() {
        Some([name, words]) if words.text().is_some() => (name, Some(words)),
        _ => (value, None),
    };
    name.symbol().map(|_| (name, words))
}

impl Lowerer<'_> {
    pub(super) fn declare_enum(
        &mut self,
        form: &Form,
        name: Name,
        values: &[Form],
    ) -> Option<Symbol> {
        if values.is_empty() {
            return self.refuse(form, "an enum needs at least one value", ENUM_SHAPE);
        }
        let mut labels = IndexSet::new();
        for value in values {
            let Some((place, _)) = parts(value) else {
                return self.refuse(
                    value,
                    "a value is a name, or a name and its words in parentheses",
                    ENUM_SHAPE,
                );
            };
            if let (first, false) = labels.insert_full(Name::new(place.symbol()?)) {
                self.problems
                    .add(|| declared_twice(&labels[first], place.origin, values[first].origin));
                return None;
            }
        }
        Some(Symbol::Number(Number::labelled(
            name,
            &Vec::from_iter(labels),
            0,
        )))
    }

    /// The enum that a form names, if it names one.
    pub(super) fn enumeration(&mut self, form: &Form) -> Option<Shared<Number>> {
        let name = Name::new(form.symbol().filter(|_| !self.symbols.values.is_empty())?);
        let is_local = self.scope.locals.iter().any(|(local, _)| *local == name);
        let definition = self
            .symbols
            .values
            .get(&name)
            .filter(|it| it.declaration.keyword == super::Keyword::Enum && !is_local)?;
        self.symbol(definition, Some(form))?.number().cloned()
    }

    /// Lowers what an enum is set to, or compared with.
    pub(super) fn enum_value(&mut self, form: &Form, values: &Shared<Number>) -> Option<Expr> {
        if let Some((head, _, [test, yes, no])) = form.call()
            && head.is("if")
        {
            let parts = [
                self.expr(test, Some(Type::Bool)).map(|(test, _)| test),
                self.enum_value(yes, values),
                self.enum_value(no, values),
            ];
            return Some(Expr::Apply(
                Operator::If,
                parts.into_iter().collect::<Option<_>>()?,
            ));
        }
        let word = form.symbol().or(form.text());
        let name = Name::new(word.unwrap_or_default());
        let is_declared = self.symbols.values.contains_key(&name)
            || self.scope.locals.iter().any(|(local, _)| *local == name);
        match (values.value_spelt(name.as_str()), self.enumeration(form)) {
            (_, Some(other)) if other.name == values.name => {
                self.expr(form, None).map(|(expr, _)| expr)
            }
            (Some(value), _) if form.symbol().is_some() => Some(Expr::Constant(value)),
            (_, Some(other)) if other.labels != values.labels => {
                let message = format!(
                    "`{}` and `{}` do not have the same values",
                    values.name, other.name
                );
                self.refuse(
                    form,
                    &message,
                    "give both the same values, in the same order",
                )
            }
            _ if form.text().is_some() => self.refuse(
                form,
                "a value's name has no quotes",
                &format!("write {name}"),
            ),
            _ if word.is_none() || is_declared => Some(self.expr(form, Some(Type::Number))?.0),
            _ => self.report(form, || {
                let labels = || values.labels.iter().map(String::as_str);
                Diagnostic::error(
                    Code::UnknownName,
                    format!("`{}` has no value `{name}`", values.name),
                )
                .suggest(name.as_str(), labels())
                .hint(format!("its values are {}", listed(labels())))
            }),
        }
    }

    /// The words of whichever value the enum that `form` names has.
    pub(super) fn enum_words(&mut self, form: &Form) -> Option<Vec<Words>> {
        let number = self.number(form, Use::Test)?;
        let values = &self
            .symbols
            .values
            .get(&number.name)?
            .declaration
            .form
            .items()?[2..];
        self.spend(form.origin, values.len())?;
        let clause = |(value, (name, words)): (i64, (&Form, Option<&Form>))| {
            let is_it = Condition::of(Expr::Apply(
                Operator::Equal,
                vec![Expr::number(&number), Expr::Constant(value)],
            ));
            let test = Test {
                mentions: std::mem::take(&mut self.scope.mentions),
                ..Test::new(vec![is_it], form.origin, Authorship::Implied)
            };
            let html = words.and_then(Form::text).map_or_else(
                || encode_text(name.symbol().unwrap_or_default()),
                Into::into,
            );
            Words::When(test, vec![self.string(words.unwrap_or(name), &html).into()])
        };
        Some(
            (0..)
                .zip(values.iter().filter_map(parts))
                .map(clause)
                .collect(),
        )
    }
}
