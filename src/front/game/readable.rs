//! Puts variables and conditions into an author's words, with none of the names that lowering makes
//! up.

use std::collections::BTreeMap;

use html_escape::decode_html_entities;

use super::Game;
use crate::front::levels::world::{ItemId, Place, Relation};
use crate::front::{Quoting, variable_in_words};
use crate::model::program::{Expr, Name, Number, Operator, Variable};
use crate::support::diagnostic::{SourceSpan, capitalised};

/// A condition's words are cut off after at most this many bytes.
const MAX_CONDITION_BYTES: usize = 200;

/// Where an expression stands, which decides whether it may need parentheses.
#[derive(Clone, Copy)]
enum Nesting {
    Outermost,
    Operand,
}

impl Game {
    /// How the author spells each variable, whose name has lost its capitals.
    pub(crate) fn written_spellings(&self) -> BTreeMap<Name, String> {
        let mut spellings = BTreeMap::new();
        for origin in self.front_end.variable_origins() {
            let SourceSpan { source, span } = self.locate(origin);
            let text = &source.text()[span.range()];
            spellings
                .entry(Name::new(text))
                .or_insert_with(|| text.to_owned());
        }
        spellings
    }

    /// The item that a number belongs to.
    pub(crate) fn owner(&self, number: &Number) -> Option<ItemId> {
        self.world().id(number.name.owner()?)
    }

    /// A number's name as a label shows it. An item's number takes the item's noun, such as "Goat".
    fn title_of(&self, number: &Number) -> String {
        let Some(item) = self.owner(number) else {
            return variable_in_words(&number.name, Quoting::Plain);
        };
        let world = self.world();
        capitalised(&world.name(world.noun(item)).spellings[0])
    }

    /// The place that `value` stands for, if `number` is the one that holds an item's place.
    fn place_of_value(&self, number: &Number, value: i64) -> Option<&Place> {
        let item = &self.world()[self.owner(number)?];
        if number.name != Name::of_aspect(&item.id, "place") {
            return None;
        }
        item.places.get(value as usize)
    }

    /// A value of a number in words, such as "in the lane", "open" or "3".
    pub(crate) fn describe_value(&self, number: &Number, value: i64) -> String {
        match self.place_of_value(number, value) {
            Some(place) => self.place_in_words(place),
            None => number.spell(value),
        }
    }

    fn place_in_words(&self, place: &Place) -> String {
        match place {
            Place::Room(_, room) => {
                let name = room.as_str().replace('-', " ");
                format!("in the {}", name.strip_prefix("the ").unwrap_or(&name))
            }
            Place::Item(Relation::On, ItemId::PLAYER) => "worn".to_owned(),
            Place::Item(_, ItemId::PLAYER) => "carried".to_owned(),
            Place::Item(relation, holder) => {
                let preposition = match relation {
                    Relation::Of => "with".to_owned(),
                    _ => relation.word().replace('-', " "),
                };
                let world = self.world();
                let holder = world.name(world.noun(*holder)).forms.definite();
                format!("{preposition} {}", decode_html_entities(holder))
            }
            Place::Nowhere => "nowhere".to_owned(),
        }
    }

    /// A condition in words, such as "lamp and not wet and coins > 2".
    pub(crate) fn condition_in_words(&self, condition: &Expr) -> String {
        let mut words = self.in_words(condition, Nesting::Outermost);
        if words.len() > MAX_CONDITION_BYTES {
            words.truncate(words.floor_char_boundary(MAX_CONDITION_BYTES));
            words.push('…');
        }
        words
    }

    fn in_words(&self, expr: &Expr, nesting: Nesting) -> String {
        match expr {
            Expr::Constant(value) => value.to_string(),
            Expr::Read(Variable::Property(name)) if name.is_once() => "chosen before".to_owned(),
            Expr::Read(Variable::Property(name)) => name.as_written().to_owned(),
            Expr::Read(Variable::Number(number)) => self.title_of(number).to_lowercase(),
            Expr::Call(function, arguments) if arguments.is_empty() => function.name.to_string(),
            Expr::Call(function, arguments) => {
                format!("{}({})", function.name, self.join_operands(arguments, ", "))
            }
            Expr::HasLink(..) => "the generated text has it".to_owned(),
            Expr::Let(..) | Expr::Local(_) => "…".to_owned(),
            Expr::Apply(operator, operands) => self
                .idiom_for(*operator, operands)
                .unwrap_or_else(|| self.operation_in_words(*operator, operands, nesting)),
        }
    }

    /// The words for a comparison that reads better without its sign, such as "door is open".
    fn idiom_for(&self, operator: Operator, operands: &[Expr]) -> Option<String> {
        let [subject @ Expr::Read(variable), Expr::Constant(value)] = operands else {
            return None;
        };
        let verb = match operator {
            Operator::Equal => "is",
            Operator::Unequal => "is not",
            _ => return None,
        };
        if let Variable::Number(number) = variable
            && !number.labels.is_empty()
        {
            let subject = self.in_words(subject, Nesting::Operand);
            let label = self.describe_value(number, *value);
            return Some(format!("{subject} {verb} {label}"));
        }
        if operator == Operator::Unequal && *value == 0 {
            let vertex = variable.name().counted_vertex()?;
            return Some(format!("been to {vertex}"));
        }
        None
    }

    fn operation_in_words(
        &self,
        operator: Operator,
        operands: &[Expr],
        nesting: Nesting,
    ) -> String {
        let call = |name: &str| format!("{name}({})", self.join_operands(operands, ", "));
        let comparison = |sign: &str| self.join_operands(operands, sign);
        let infix = |sign: &str| match nesting {
            Nesting::Outermost => self.join_operands(operands, sign),
            Nesting::Operand => format!("({})", self.join_operands(operands, sign)),
        };
        match (operator, operands) {
            // With more than two sides, "a ≠ b ≠ c" would not be the opposite of "a = b = c".
            (Operator::Not, [Expr::Apply(Operator::Equal, sides)]) if sides.len() == 2 => {
                self.in_words(&Expr::Apply(Operator::Unequal, sides.clone()), nesting)
            }
            (Operator::Not, _) => format!("not {}", self.join_operands(operands, "")),
            (Operator::And | Operator::Or, [only]) => self.in_words(only, nesting),
            (Operator::Subtract, [only]) => self.negative_in_words(only),
            // The operands after the first are the roll's seed.
            (Operator::Roll, _) => {
                format!(
                    "a roll of {}",
                    self.in_words(&operands[0], Nesting::Operand)
                )
            }
            (Operator::Min, _) => call("min"),
            (Operator::Max, _) => call("max"),
            (Operator::Abs, _) => call("abs"),
            (Operator::If, _) => call("if"),
            (Operator::Divide, _) => call("divide"),
            (Operator::Modulo, _) => call("modulo"),
            (Operator::Equal, _) => comparison(" = "),
            (Operator::Unequal, _) => comparison(" ≠ "),
            (Operator::Less, _) => comparison(" < "),
            (Operator::AtMost, _) => comparison(" ≤ "),
            (Operator::Greater, _) => comparison(" > "),
            (Operator::AtLeast, _) => comparison(" ≥ "),
            (Operator::And, _) => infix(" and "),
            (Operator::Or, _) => infix(" or "),
            (Operator::Add, _) => infix(" + "),
            (Operator::Subtract, _) => infix(" − "),
            (Operator::Multiply, _) => infix(" × "),
        }
    }

    /// Gives "−n" for `(- n)`. Parentheses keep two minus signs apart, as in "−(−n)".
    fn negative_in_words(&self, operand: &Expr) -> String {
        let words = self.in_words(operand, Nesting::Operand);
        if words.starts_with(['−', '-']) {
            format!("−({words})")
        } else {
            format!("−{words}")
        }
    }

    fn join_operands(&self, operands: &[Expr], separator: &str) -> String {
        let words: Vec<String> = operands
            .iter()
            .map(|operand| self.in_words(operand, Nesting::Operand))
            .collect();
        words.join(separator)
    }
}
