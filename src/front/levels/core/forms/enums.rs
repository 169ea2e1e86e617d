//! Enums: numbers whose values have names, and words to show for them.

use std::borrow::Cow;

use html_escape::encode_text;
use indexmap::IndexSet;

use crate::front::levels::core::{
    Authorship, ClauseTest, Keyword, Lowerer, Symbol, Type, Use, Words, declared_twice,
};
use crate::front::names::NameKind;
use crate::front::syntax::Form;
use crate::model::program::{Condition, Expr, Name, Number, Operator};
use crate::support::diagnostic::{Code, Diagnostic, listed};
use crate::support::fingerprint::Shared;

pub(super) const ENUM_SHAPE: &str = r#"write (enum who (ada "Ada") (bo "Bo") nobody)"#;

/// One value in the declaration of an enum, such as `nobody` or `(ada "Ada")`.
struct Variant<'f> {
    name: &'f Form,
    spelling: &'f str,
    words: Option<&'f Form>,
}

impl<'f> Variant<'f> {
    fn parse(form: &'f Form) -> Option<Self> {
        match form.items() {
            Some([name, words]) if words.text().is_some() => Some(Self {
                name,
                spelling: name.symbol()?,
                words: Some(words),
            }),
            _ => Some(Self {
                name: form,
                spelling: form.symbol()?,
                words: None,
            }),
        }
    }

    /// What `show` gives for the value: its words, or else its name.
    fn html(&self) -> Cow<'f, str> {
        match self.words.and_then(Form::text) {
            Some(html) => Cow::Borrowed(html),
            None => encode_text(self.spelling),
        }
    }
}

/// The form that names each value of an enum. `values` are the forms after the enum's own name.
pub(crate) fn value_names(values: &[Form]) -> impl Iterator<Item = &Form> {
    values.iter().filter_map(Variant::parse).map(|it| it.name)
}

impl Lowerer<'_> {
    pub(super) fn enum_declaration(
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
            let Some(variant) = Variant::parse(value) else {
                let message = "a value is a name, or a name and its words in parentheses";
                return self.refuse(value, message, ENUM_SHAPE);
            };
            let (index, is_new) = labels.insert_full(Name::new(variant.spelling));
            if !is_new {
                let first = values[index].origin;
                self.problems
                    .add(|| declared_twice(&labels[index], variant.name.origin, first));
                return None;
            }
        }
        let labels: Vec<Name> = labels.into_iter().collect();
        Some(Symbol::Number(Number::labelled(name, &labels, 0)))
    }

    /// The enum that a form names, if it names one.
    pub(super) fn enumeration(&mut self, form: &Form) -> Option<Shared<Number>> {
        if self.symbols.values.is_empty() {
            return None;
        }
        let name = Name::new(form.symbol()?);
        let definition = self.symbols.values.get(&name)?;
        if definition.declaration.keyword != Keyword::Enum || self.scope.has_local(&name) {
            return None;
        }
        self.symbol(definition, Some(form))?.number().cloned()
    }

    /// Lowers what an enum is set to, or compared with.
    pub(super) fn enum_value(&mut self, form: &Form, enumeration: &Number) -> Option<Expr> {
        if let Some(call) = form.call()
            && call.head.is("if")
            && let [test, yes, no] = call.arguments
        {
            let test = self.expr_of_type(test, Type::Bool);
            let yes = self.enum_value(yes, enumeration);
            let no = self.enum_value(no, enumeration);
            return Some(Expr::Apply(Operator::If, vec![test?, yes?, no?]));
        }
        if let Some(text) = form.text() {
            let hint = format!("write {}", Name::new(text));
            return self.refuse(form, "a value's name has no quotes", &hint);
        }
        let Some(name) = form.symbol().map(Name::new) else {
            return self.expr_of_type(form, Type::Number);
        };

        // The enum's own name comes before its values, and its values before any other name.
        let named_enum = self.enumeration(form);
        if let Some(other) = &named_enum
            && other.name == enumeration.name
        {
            return Some(self.expr(form, None)?.expr);
        }
        if let Some(value) = enumeration.parse_value(name.as_str()) {
            self.refer(NameKind::Value, form);
            return Some(Expr::Constant(value));
        }
        if let Some(other) = &named_enum
            && other.labels != enumeration.labels
        {
            let message = format!(
                "`{}` and `{}` do not have the same values",
                enumeration.name, other.name
            );
            let hint = "give both the same values, in the same order";
            return self.refuse(form, &message, hint);
        }
        if self.symbols.values.contains_key(&name) || self.scope.has_local(&name) {
            return self.expr_of_type(form, Type::Number);
        }
        self.report(form, || unknown_value(enumeration, &name))
    }

    /// Lowers a `show` of the enum that `form` names, to the words of whichever value it has.
    pub(super) fn enum_words(&mut self, form: &Form) -> Option<Vec<Words>> {
        let number = self.number(form, Use::Test)?;
        let values = self.symbols.values.get(&number.name)?.declaration.body()?;
        self.spend(form.origin, values.len())?;
        let mut clauses = Vec::with_capacity(values.len());
        for (value, variant) in (0..).zip(values.iter().filter_map(Variant::parse)) {
            let operands = vec![Expr::number(&number), Expr::Constant(value)];
            let has_value = Condition::of(Expr::Apply(Operator::Equal, operands));
            let test = ClauseTest {
                mentions: self.scope.take_mentions(),
                ..ClauseTest::new(vec![has_value], form.origin, Authorship::Implied)
            };
            let run = self.string(variant.words.unwrap_or(variant.name), &variant.html());
            clauses.push(Words::When(test, vec![run.into()]));
        }
        Some(clauses)
    }
}

fn unknown_value(enumeration: &Number, name: &Name) -> Diagnostic {
    let labels = enumeration.labels.iter().map(String::as_str);
    let message = format!("`{}` has no value `{name}`", enumeration.name);
    Diagnostic::error(Code::UnknownName, message)
        .suggest(name.as_str(), labels.clone())
        .hint(format!("its values are {}", listed(labels)))
}
