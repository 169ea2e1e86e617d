//! One line of a random game: a condition, some text and a link.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::expression::{Comparison, DivisionByZero, Expression, Number, Values};

pub(crate) const PROPERTIES: [&str; 4] = ["oar", "3rd-map", "salt", "wick"];
const DIRECTIONS: [&str; 3] = ["N", "SW", "U"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct State {
    pub(crate) room: usize,
    pub(super) held: BTreeSet<&'static str>,
    pub(super) values: Values,
}

/// The ways in which a modifier can fail in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fault {
    DivisionInCondition,
    DivisionInText,
    DivisionInLink,
    OutOfRange,
}

#[derive(Clone)]
pub(crate) struct Modifier {
    pub(super) condition: Vec<(&'static str, bool)>,
    pub(super) comparisons: Vec<Comparison>,
    pub(crate) description: String,
    /// The value that follows the description.
    shown: Option<Expression>,
    pub(crate) label: String,
    pub(super) verb: &'static str,
    pub(super) target: usize,
    /// The verb's properties. Those of `go/cut` and `go/sel` may be numbers too.
    arguments: Vec<&'static str>,
    assignment: Option<Assignment>,
    message: Option<String>,
    /// The value that follows the message.
    told: Option<Expression>,
}

#[derive(Clone)]
struct Assignment {
    verb: &'static str,
    number: &'static str,
    /// `inc` and `dec` may leave it out.
    operand: Option<Expression>,
}

impl Modifier {
    pub(crate) fn random(rng: &mut Rng, rooms: usize, numbers: &[Number]) -> Self {
        let verb = rng
            .choice([
                "go", "go", "go", "add", "rem", "add/go", "rem/go", "go/cut", "go/sel", "nop",
            ])
            .unwrap();
        let (clauses, many) = (rng.usize(..3), rng.usize(..3));
        let mut modifier = Self {
            condition: (0..clauses)
                .map(|_| (rng.choice(PROPERTIES).unwrap(), rng.u8(..3) == 0))
                .collect(),
            comparisons: Vec::new(),
            description: format!("Detail {:09}.", rng.u32(..1_000_000_000)),
            shown: None,
            label: match rng.u8(..8) {
                0 => String::new(),
                1 | 2 => rng.choice(DIRECTIONS).unwrap().to_owned(),
                _ => format!("Choice {}", rng.u32(..)),
            },
            arguments: rng
                .choose_multiple(PROPERTIES, if verb.starts_with("go/") { many } else { 1 }),
            verb,
            target: rng.usize(..rooms),
            assignment: None,
            // Few texts, so that links share message pages.
            message: (rng.u8(..4) == 0).then(|| format!("Notice {}.", rng.u8(..2))),
            told: None,
        };
        if !numbers.is_empty() && rng.bool() {
            modifier.use_numbers(rng, numbers);
        }
        modifier
    }

    fn use_numbers(&mut self, rng: &mut Rng, numbers: &[Number]) {
        let expression = |rng: &mut Rng| Expression::random(rng, numbers, 2);
        if rng.u8(..3) == 0 {
            self.condition.truncate(1);
            self.comparisons
                .extend((0..rng.u8(1..=2)).map(|_| Comparison::random(rng, numbers, 1)));
        }
        self.shown = (rng.u8(..4) == 0).then(|| expression(rng));
        if self.label.is_empty() {
            return;
        }
        self.told = self.message.is_some().then(|| expression(rng));
        if self.verb.starts_with("go/") {
            self.arguments.extend(
                numbers
                    .iter()
                    .map(|number| number.name)
                    .filter(|_| rng.bool()),
            );
        }
        let number = rng.choice(numbers).unwrap();
        // A link may not both reset a number and set it.
        if !self.keeps(number.name) || rng.u8(..4) == 0 {
            return;
        }
        let verb = rng.choice(["set", "set", "inc", "dec"]).unwrap();
        let operand = match (verb, rng.u8(..6)) {
            (_, 0) => Some(Expression::random(rng, numbers, 1)),
            ("set", 1 | 2) => Some(Expression::Constant(rng.i64(number.low..=number.high))),
            ("set", _) => Some(expression(rng).wrapped_into(number)),
            _ => None,
        };
        if operand.is_none() && rng.u8(..6) > 0 {
            let (operator, end) = if verb == "inc" {
                ("<", number.high)
            } else {
                (">", number.low)
            };
            let operands = vec![Expression::Number(number.name), Expression::Constant(end)];
            self.comparisons.push(Comparison(operator, operands));
        }
        self.assignment = Some(Assignment {
            verb,
            number: number.name,
            operand,
        });
    }

    /// Gives a classic modifier where one can say it all, and otherwise a `when`.
    pub(super) fn source(&self) -> String {
        let Self {
            description, label, ..
        } = self;
        let clause = |&(name, held): &(&str, bool)| {
            if held {
                name.to_owned()
            } else {
                format!("(not {name})")
            }
        };
        let clauses = self
            .condition
            .iter()
            .map(clause)
            .chain(self.comparisons.iter().map(|c| c.to_string()));
        let condition = Vec::from_iter(clauses).join(" ");
        let (room, names) = (format!("room-{}", self.target), self.arguments.join(" "));
        let arguments = match self.verb {
            "go" => room,
            "add/go" | "rem/go" => format!("{names} {room}"),
            "go/cut" | "go/sel" => format!("{room} {names}"),
            _ => names,
        };
        let assignment = self.assignment.iter().map(
            |Assignment {
                 verb,
                 number,
                 operand,
             }| {
                format!(
                    "{verb} {number} {}",
                    operand
                        .as_ref()
                        .map(Expression::to_string)
                        .unwrap_or_default()
                )
            },
        );
        let own = format!("{} {arguments}", self.verb);
        let is_needed = self.verb != "nop" || self.assignment.is_none();
        let mut actions = Vec::from_iter(assignment.chain(is_needed.then_some(own)));
        let message = self.message.as_ref().map(|text| format!(" {text:?}"));
        if let ([action], None, None) = (&actions[..], &self.shown, &self.told) {
            let message = message.unwrap_or_default();
            return format!("\n (({condition}) ({description:?}) {label:?} ({action}{message}))");
        }
        let show = |value: &Option<Expression>| {
            value
                .as_ref()
                .map(|value| format!(r#" (show {value}) ".""#))
                .unwrap_or_default()
        };
        actions.extend(message.map(|text| format!("say{text}{}", show(&self.told))));
        let link = if label.is_empty() {
            String::new()
        } else {
            format!(" ({label:?} ({}))", actions.join(") ("))
        };
        format!(
            "\n (when ({condition}) {description:?}{}{link})",
            show(&self.shown)
        )
    }

    /// Whether the name is written in its condition or in one of its expressions.
    pub(super) fn tests(&self, name: &str) -> bool {
        let operand = self
            .assignment
            .iter()
            .flat_map(|assignment| &assignment.operand);
        self.condition.iter().any(|clause| clause.0 == name)
            || self
                .comparisons
                .iter()
                .any(|comparison| comparison.reads(name))
            || operand
                .chain(&self.shown)
                .chain(&self.told)
                .any(|expression| expression.reads(name))
    }

    /// As [`Self::tests`], but `inc` and `dec` read their number too.
    pub(super) fn reads(&self, name: &str) -> bool {
        self.tests(name)
            || self
                .assignment
                .as_ref()
                .is_some_and(|own| own.number == name && own.verb != "set")
    }

    /// Whether its verb has the name as an argument.
    pub(super) fn names(&self, name: &str) -> bool {
        !["go", "nop"].contains(&self.verb) && self.arguments.contains(&name)
    }

    /// Whether its link adds the property or sets the number.
    pub(super) fn adds(&self, name: &str) -> bool {
        (self.verb.starts_with("add") && self.names(name))
            || self
                .assignment
                .as_ref()
                .is_some_and(|own| own.number == name)
    }

    /// Whether its link leaves the property or the number as it was.
    pub(super) fn keeps(&self, name: &str) -> bool {
        !self.adds(name) && self.names(name) == (self.verb == "go/sel")
    }

    pub(super) fn destination(&self, from: usize) -> usize {
        if self.verb.contains("go") {
            self.target
        } else {
            from
        }
    }

    /// A condition that has no value counts as false.
    pub(super) fn holds(&self, state: &State) -> bool {
        self.condition_value(state) == Ok(true)
    }

    /// Stops at the first clause that is false, so one clause can guard a division in the next.
    fn condition_value(&self, state: &State) -> Result<bool, DivisionByZero> {
        let has_properties = self
            .condition
            .iter()
            .all(|(name, wanted)| state.held.contains(name) == *wanted);
        self.comparisons
            .iter()
            .try_fold(has_properties, |all, next| {
                Ok(all && next.holds(&state.values)?)
            })
    }

    /// What it adds to the page's text.
    pub(super) fn text(&self, state: &State) -> Result<Option<String>, Fault> {
        let holds = self
            .condition_value(state)
            .or(Err(Fault::DivisionInCondition))?;
        let text = holds.then(|| with_value(&self.description, &self.shown, state));
        text.transpose().or(Err(Fault::DivisionInText))
    }

    /// The state that its link leads to, and the message on the way.
    pub(super) fn follow(
        &self,
        old: &State,
        numbers: &[Number],
    ) -> Result<(State, Option<String>), Fault> {
        let is_held =
            |name: &&str| self.adds(name) || (self.keeps(name) && old.held.contains(name));
        let mut new = State {
            room: self.destination(old.room),
            held: PROPERTIES.into_iter().filter(is_held).collect(),
            values: Values::new(),
        };
        for number in numbers {
            let before = old.values[number.name];
            let value = match &self.assignment {
                Some(own) if own.number == number.name => own.value(before, &old.values)?,
                _ if self.keeps(number.name) => before,
                _ => number.start(),
            };
            if value < number.low || value > number.high {
                return Err(Fault::OutOfRange);
            }
            new.values.insert(number.name, value);
        }
        let message = self
            .message
            .as_ref()
            .map(|text| with_value(text, &self.told, &new));
        Ok((new, message.transpose().or(Err(Fault::DivisionInLink))?))
    }
}

impl Assignment {
    fn value(&self, before: i64, values: &Values) -> Result<i64, Fault> {
        let operand = self
            .operand
            .as_ref()
            .map_or(Ok(1), |operand| operand.value(values));
        let operand = operand.or(Err(Fault::DivisionInLink))?;
        Ok(match self.verb {
            "inc" => before + operand,
            "dec" => before - operand,
            _ => operand,
        })
    }
}

fn with_value(
    text: &str,
    value: &Option<Expression>,
    state: &State,
) -> Result<String, DivisionByZero> {
    Ok(match value {
        Some(value) => format!("{text} {}.", value.value(&state.values)?),
        None => text.to_owned(),
    })
}
