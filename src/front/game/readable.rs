//! Puts variables and conditions into an author's words, with none of the names that lowering makes up.

use html_escape::decode_html_entities;

use super::Game;
use crate::front::levels::world::{ItemId, Place, Relation};
use crate::front::{Quoting, variable_in_words};
use crate::model::program::{Expr, Name, Number, Operator, Variable};
use crate::support::diagnostic::capitalised;

/// A condition's words stop after about this many bytes.
const LONGEST_CONDITION: usize = 200;

impl Game {
    /// The item that a number belongs to.
    pub(crate) fn owner(&self, number: &Number) -> Option<ItemId> {
        self.world().id(number.name.owner()?)
    }

    /// A number as a label shows it. An item's number takes the item's noun, such as "Goat".
    pub(crate) fn title_of(&self, number: &Number) -> String {
        let Some(item) = self.owner(number) else {
            return variable_in_words(&number.name, Quoting::Plain);
        };
        capitalised(&self.world().name(self.world().noun(item)).spellings[0])
    }

    /// The place that a value of an item's position stands for.
    pub(crate) fn place_meant(&self, number: &Number, value: i64) -> Option<&Place> {
        let item = &self.world()[self.owner(number)?];
        item.places
            .get(value as usize)
            .filter(|_| number.name == Name::of_aspect(&item.id, "place"))
    }

    /// Gives "in the lane", "open" or "3".
    pub(crate) fn words_for(&self, number: &Number, value: i64) -> String {
        let world = self.world();
        match self.place_meant(number, value) {
            None => number.spell(value),
            Some(Place::Room(_, room)) => {
                let name = room.as_str().replace('-', " ");
                format!("in the {}", name.strip_prefix("the ").unwrap_or(&name))
            }
            Some(Place::Item(Relation::On, ItemId::PLAYER)) => "worn".to_owned(),
            Some(Place::Item(_, ItemId::PLAYER)) => "carried".to_owned(),
            Some(Place::Item(relation, holder)) => {
                let word = if *relation == Relation::Of {
                    "with".to_owned()
                } else {
                    relation.word().replace('-', " ")
                };
                format!(
                    "{word} {}",
                    decode_html_entities(world.name(world.noun(*holder)).forms.definite())
                )
            }
            Some(Place::Nowhere) => "nowhere".to_owned(),
        }
    }

    /// Gives "lamp and not wet and coins > 2".
    pub(crate) fn condition_in_words(&self, condition: &Expr) -> String {
        let words = self.in_words(condition, false);
        match words.floor_char_boundary(LONGEST_CONDITION) {
            end if end < words.len() => format!("{}…", &words[..end]),
            _ => words,
        }
    }

    fn in_words(&self, expr: &Expr, is_inner: bool) -> String {
        let each = |parts: &[Expr], between: &str| {
            Vec::from_iter(parts.iter().map(|part| self.in_words(part, true))).join(between)
        };
        let (operator, parts) = match expr {
            Expr::Constant(value) => return value.to_string(),
            Expr::Read(Variable::Property(name)) if name.is_once() => {
                return "chosen before".to_owned();
            }
            Expr::Read(Variable::Property(name)) => return name.as_written().to_owned(),
            Expr::Read(Variable::Number(number)) => return self.title_of(number).to_lowercase(),
            Expr::Call(function, arguments) if arguments.is_empty() => {
                return function.name.to_string();
            }
            Expr::Call(function, arguments) => {
                return format!("{}({})", function.name, each(arguments, ", "));
            }
            Expr::HasLink(..) => return "the generated text has it".to_owned(),
            Expr::Let(..) | Expr::Local(_) => return "…".to_owned(),
            Expr::Apply(operator, parts) => (operator, &parts[..]),
        };
        let sign = match (operator, parts) {
            (
                Operator::Equal | Operator::Unequal,
                [Expr::Read(Variable::Number(number)), Expr::Constant(value)],
            ) if !number.labels.is_empty() => {
                let is = if *operator == Operator::Equal {
                    "is"
                } else {
                    "is not"
                };
                return format!(
                    "{} {is} {}",
                    self.in_words(&parts[0], true),
                    self.words_for(number, *value)
                );
            }
            (Operator::Unequal, [Expr::Read(count), Expr::Constant(0)])
                if let Some(place) = count.name().counted_vertex() =>
            {
                return format!("been to {place}");
            }
            (Operator::Not, [Expr::Apply(Operator::Equal, sides)]) => {
                return self.in_words(&Expr::Apply(Operator::Unequal, sides.clone()), is_inner);
            }
            (Operator::Not, _) => return format!("not {}", each(parts, "")),
            (Operator::And | Operator::Or, [only]) => return self.in_words(only, is_inner),
            (Operator::Roll, _) => return format!("a roll of {}", each(&parts[..1], "")),
            (
                Operator::Min
                | Operator::Max
                | Operator::Abs
                | Operator::If
                | Operator::Divide
                | Operator::Modulo,
                _,
            ) => {
                return format!(
                    "{}({})",
                    format!("{operator:?}").to_lowercase(),
                    each(parts, ", ")
                );
            }
            (Operator::Equal, _) => return each(parts, " = "),
            (Operator::Unequal, _) => return each(parts, " ≠ "),
            (Operator::Less, _) => return each(parts, " < "),
            (Operator::AtMost, _) => return each(parts, " ≤ "),
            (Operator::Greater, _) => return each(parts, " > "),
            (Operator::AtLeast, _) => return each(parts, " ≥ "),
            (Operator::And, _) => " and ",
            (Operator::Or, _) => " or ",
            (Operator::Add, _) => " + ",
            (Operator::Subtract, _) => " − ",
            (Operator::Multiply, _) => " × ",
        };
        if is_inner {
            format!("({})", each(parts, sign))
        } else {
            each(parts, sign)
        }
    }
}
