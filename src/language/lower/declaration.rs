//! The forms that stand outside vertexes.

use indexmap::IndexMap;

use super::expr::{Type, operator_words};
use super::rule::is_finishing_word;
use super::vertex::LinkDraft;
use super::{Lowering, Scope, items};
use crate::diagnostic::{Code, Diagnostic, Origin, listed, with_commas};
use crate::digest::Digested;
use crate::language::expr::{Cost, Function, Start};
use crate::language::file::Keyword;
use crate::language::generator::{ChoiceId, Part, Rule};
use crate::language::symbols::Definition;
use crate::language::{Name, Number, VertexName};
use crate::syntax::Form;

const NUMBER_SHAPE: &str = "write (number coins 0 9), or (number coins 0 9 (start 3))";
const DEFINE_SHAPE: &str = "write (define (double n) (* n 2)), or (define price 3)";
const TEXT_SHAPE: &str = r#"write (text colour (one-of "red" "green"))"#;

pub(in crate::language) enum Symbol {
    Number(Number),
    /// With the count of its parameters.
    Function(Digested<Function>, usize, Type),
    /// With the links that it can give.
    Rule(Part, IndexMap<ChoiceId, LinkDraft>),
}

impl Definition {
    pub(super) fn has_parameters(&self) -> bool {
        let (keyword, form) = self.declaration();
        *keyword == Keyword::Define
            && items(form).and_then(|parts| items(parts.get(1)?)).is_some_and(|head| head.len() > 1)
    }
}

impl<'a> Lowering<'a> {
    /// The vertexes at the two ends, each with its link to the other.
    pub(in crate::language) fn passage(&mut self, form: &Form) -> Option<[(VertexName, LinkDraft); 2]> {
        let Some([_, from, way, to]) =
            items(form).filter(|parts| parts.iter().all(|part| items(part).is_none()))
        else {
            return self.refuse(
                form,
                "a passage has a vertex, a direction and a vertex",
                "write (passage hall E kitchen)",
            );
        };
        let direction = self.direction(way)?;
        let mut end = |here: &Form, there: &Form, label: &str| match self.symbol(here) {
            Some(name) => {
                Some((VertexName::new(name), LinkDraft::new(label, self.origin(way), self.going(there))))
            }
            None => self.refuse(here, "a vertex's name has no quotes", "write (passage hall E kitchen)"),
        };
        Some([end(from, to, direction.label())?, end(to, from, direction.opposite().label())?])
    }

    pub(in crate::language) fn declared_name(
        &mut self,
        keyword: Keyword,
        form: &Form,
    ) -> Option<(Name, Origin)> {
        let second = items(form)?.get(1)?;
        let (place, shape) = match keyword {
            Keyword::Define => (items(second).and_then(<[Form]>::first).unwrap_or(second), DEFINE_SHAPE),
            Keyword::Text => (second, TEXT_SHAPE),
            _ => (second, NUMBER_SHAPE),
        };
        let Some(name) = self.symbol(place).map(Name::new) else {
            return self.refuse(place, "a name belongs here, without quotes", shape);
        };
        let is_taken = match keyword {
            Keyword::Text => is_finishing_word(name.as_str()),
            _ if name.as_str().parse::<i64>().is_ok() => true,
            Keyword::Define => operator_words().any(|word| word == name.as_str()),
            _ => false,
        };
        if is_taken {
            return self.refuse(
                place,
                &format!("`{name}` has a meaning of its own here"),
                "choose another name",
            );
        }
        Some((name, self.origin(place)))
    }

    /// Lowers a definition if that is still to be done. `mention` is the name by which it is needed.
    pub(in crate::language) fn meaning(
        &mut self,
        definition: &'a Definition,
        mention: Option<&Form>,
    ) -> Option<&'a Symbol> {
        if let Some(meaning) = definition.meaning.get() {
            return meaning.as_ref();
        }
        if let Some(at) = self.open.iter().position(|&name| std::ptr::eq(name, &definition.name)) {
            return self.recursion(definition, at, mention?);
        }
        let outer =
            (std::mem::replace(&mut self.source, &definition.file.source), std::mem::take(&mut self.scope));
        self.open.push(&definition.name);
        let (keyword, form) = definition.declaration();
        let name = Name::new(definition.name.text());
        let meaning = self.deeper(form, |this| match (keyword, &items(form)?[1..]) {
            (Keyword::Number, [_, range @ ..]) => this.range(form, name, range),
            (Keyword::Text, [_, parts @ ..]) => this.rule(form, &name, parts),
            (_, parts) => this.function(form, name, parts),
        });
        self.open.pop();
        (self.source, self.scope) = outer;
        definition.meaning.get_or_init(|| meaning).as_ref()
    }

    fn recursion<T>(&mut self, definition: &Definition, first: usize, mention: &Form) -> Option<T> {
        let others = listed(self.open[first + 1..].iter().map(|name| name.text()));
        let through = if others.is_empty() { others } else { format!(", through {others}") };
        let hint = match definition.declaration().0 {
            Keyword::Text => "for a part that may repeat, write it out with `maybe`, as often as it may come",
            _ => "so that every build ends, nothing may be defined by means of itself",
        };
        let message =
            format!("`{}` uses itself{through}, and so could go on without end", definition.name.text());
        self.report(mention, || Diagnostic::error(Code::Recursion, message).hint(hint))
    }

    fn range(&mut self, form: &Form, name: Name, parts: &[Form]) -> Option<Symbol> {
        let (low, high, start) = match parts {
            [low, high] => (low, high, None),
            [low, high, last] => match self.call(last) {
                Some((head, _, [start])) if self.is_word(head, "start") => (low, high, Some(start)),
                _ => return self.refuse(last, "only a `start` may follow a number's range", NUMBER_SHAPE),
            },
            _ => return self.refuse(form, "a number needs its lowest and its highest value", NUMBER_SHAPE),
        };
        self.scope.is_function = true;
        let mut within = |form: &Form, low: i64, high: i64| match self.sum(form)?.value(&Start) {
            Ok(value) if (low..=high).contains(&value) => Some(value),
            _ => {
                let [low, high] = [low, high].map(|end| {
                    format!("{}{}", if end < 0 { "-" } else { "" }, with_commas(end.unsigned_abs()))
                });
                self.refuse(form, &format!("this must be from {low} to {high}"), NUMBER_SHAPE)
            }
        };
        let low = within(low, -Number::LIMIT, Number::LIMIT)?;
        let high = within(high, low, Number::LIMIT)?;
        let start = start.map_or(Some(0.clamp(low, high)), |start| within(start, low, high))?;
        Some(Symbol::Number(Number { name, low, high, start, labels: None }))
    }

    fn function(&mut self, form: &Form, name: Name, parts: &[Form]) -> Option<Symbol> {
        let [head, body] = parts else {
            return self.refuse(form, "`define` takes a name and one formula", DEFINE_SHAPE);
        };
        self.scope.is_function = true;
        let parameters = items(head).map_or(&[][..], |head| &head[1..]);
        self.afford(head, Cost { steps: parameters.len() as u64, depth: 0 })?;
        for parameter in parameters {
            match self.symbol(parameter).map(Name::new) {
                Some(name) if self.scope.locals.iter().all(|(known, _)| *known != name) => {
                    self.scope.locals.push((name, Type::Number))
                }
                _ => return self.refuse(parameter, "each parameter needs a name of its own", DEFINE_SHAPE),
            }
        }
        let (body, sort) = self.expr(body, None)?;
        let cost = body.cost();
        self.afford(form, cost)?;
        Some(Symbol::Function(Digested::new(Function { name, body, cost }), parameters.len(), sort))
    }

    fn rule(&mut self, form: &Form, name: &Name, parts: &[Form]) -> Option<Symbol> {
        self.scope = Scope { rule: name.to_string(), ..Scope::default() };
        let body = self.sequence(parts)?;
        self.afford(form, body.cost())?;
        Some(Symbol::Rule(Rule::call(body), std::mem::take(&mut self.scope.links)))
    }
}
