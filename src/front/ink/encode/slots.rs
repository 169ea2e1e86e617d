//! The properties and numbers that hold one closed variable.
//!
//! Page names, addresses and saved games hold their names and labels, so those must never change.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;

use super::value::Members;
use super::value::{Case, Coded, Encoded, Plain, equals};
use crate::front::ink::graph::{Role, Taken, Term, VariableId};
use crate::front::ink::kinds::{Class, Kinds};
use crate::front::ink::typing::{Subject, Typed};
use crate::model::program::{Effect, Expr, Item, Limit, ListType, Name, Number, Value, Variable};
use crate::support::fingerprint::Shared;

/// All the texts and all the places that a story has as values. Each table starts with a blank.
pub(super) struct Words {
    pub(super) texts: IndexSet<Arc<str>>,
    pub(super) places: IndexSet<Arc<str>>,
}

#[derive(Default)]
pub(super) struct Slots {
    /// The classes that the variable can have. If there are several, `class` says which it has.
    classes: Vec<Class>,
    class: Option<Variable>,
    /// This holds a truth too.
    number: Option<Variable>,
    words: Vec<(Variable, Coded)>,
    items: Vec<(Item, Variable)>,
    types: Vec<(Shared<ListType>, Variable)>,
}

/// Names the slots of one variable. The first number or word has the variable's own name.
struct Namer {
    name: Name,
    taken: Taken<Name>,
    is_own_name_free: bool,
}

impl Words {
    pub(super) fn of(subject: &Subject) -> Self {
        let mut texts = BTreeSet::from([Arc::default()]);
        let mut places = texts.clone();
        let mut note = |value: &Value| match value {
            Value::Text(text) => _ = texts.insert(text.clone()),
            Value::Place(name) => _ = places.insert(name.clone()),
            _ => {}
        };
        for start in subject
            .variables
            .ids()
            .filter_map(|id| subject.variables[id].start())
        {
            note(&start);
        }
        let code = &subject.flat.code;
        let own = code.nodes.iter().flat_map(|node| node.operation.terms());
        let offered = code
            .offers
            .iter()
            .flat_map(|it| it.shown_terms().chain([&it.guard]));
        for term in own.chain(offered).chain(&subject.sought_everywhere) {
            term.visit(&mut |part| {
                if let Term::Constant(value) = part {
                    note(value);
                }
            });
        }
        Self {
            texts: texts.into_iter().collect(),
            places: places.into_iter().collect(),
        }
    }

    fn table(&self, class: Class) -> &IndexSet<Arc<str>> {
        if class == Class::Text {
            &self.texts
        } else {
            &self.places
        }
    }

    fn code(&self, value: &Value) -> i64 {
        let (Value::Text(word) | Value::Place(word)) = value else {
            return 0;
        };
        let position = self.table(Class::of(value)).get_index_of(word);
        position.expect("the tables have every constant") as i64
    }

    pub(super) fn encode(&self, value: &Value) -> Encoded {
        Encoded::from(match value {
            Value::Integer(number) => Plain::Integer(Expr::Constant(*number)),
            Value::Boolean(truth) => Plain::Boolean((*truth).into()),
            Value::List(list) => Plain::List(Members::of(list)),
            Value::Text(_) | Value::Place(_) => Plain::Word(Coded {
                class: Class::of(value),
                code: Expr::Constant(self.code(value)),
                values: [(self.code(value), value.clone())].into(),
            }),
            Value::Void | Value::Float(_) | Value::Stack(_) => Plain::Void,
        })
    }
}

impl Namer {
    fn aspect(&mut self, aspect: &str) -> Name {
        let name = &self.name;
        self.taken.fresh(|mark| {
            if name.is_written() {
                return Name::of_aspect(name, &format!("{aspect}{mark}"));
            }
            let key = format!("{name};{aspect}{mark}");
            if name.is_scratch() {
                return Name::of_scratch(name.as_written(), key);
            }
            Name::of_aspect(name.written(), &key)
        })
    }

    fn own_or(&mut self, aspect: &str) -> Name {
        if std::mem::take(&mut self.is_own_name_free) {
            return self.name.clone();
        }
        self.aspect(aspect)
    }
}

/// A property starts false, so a truth that starts true is a number.
fn flag(name: Name, start: bool) -> Variable {
    if start {
        return Variable::Number(Number::labelled(name, &[false, true], 1));
    }
    Variable::Property(name)
}

fn label_of(class: Class) -> &'static str {
    match class {
        Class::Integer => "number",
        Class::Boolean => "truth",
        Class::Text => "string",
        Class::Place => "divert",
        Class::List => "list",
        _ => "nothing",
    }
}

fn number_for(id: VariableId, name: Name, start: i64, typed: &Typed) -> Variable {
    let range = typed.facts.ranges.of(id);
    let is_count = matches!(typed.subject.variables[id].role, Role::Count(_));
    let mut limit = Limit::Strict;
    if typed.facts.ranges.is_guessed(id) {
        limit = Limit::Guessed;
    } else if is_count || typed.twins.contains(&id) {
        limit = Limit::Capped;
    }
    Variable::Number(Shared::new(Number {
        name,
        low: range.low.min(start),
        high: range.high.max(start),
        start,
        labels: Box::default(),
        limit,
    }))
}

fn set(variable: &Variable, value: Expr) -> Effect {
    match (variable.clone(), value) {
        (Variable::Number(number), value) => Effect::Set(number, Arc::new(value)),
        (Variable::Property(name), Expr::Constant(0)) => Effect::Remove(name),
        (Variable::Property(name), Expr::Constant(_)) => Effect::Add(name),
        (Variable::Property(name), test) => Effect::AddIf(name, Arc::new(test)),
    }
}

fn read_flag(variable: &Variable) -> Expr {
    Plain::Boolean(Expr::Read(variable.clone())).truth()
}

impl Slots {
    pub(super) fn new(id: VariableId, typed: &Typed, words: &Words) -> Self {
        let variable = &typed.subject.variables[id];
        let kinds = typed.facts.kinds.of_variable(id);
        let start = variable.start();
        let mut namer = Namer {
            name: variable.name.clone(),
            taken: Taken::default(),
            is_own_name_free: true,
        };
        let mut slots = Self {
            classes: kinds.classes.iter().collect(),
            ..Self::default()
        };
        if kinds.classes.has(Class::Integer) {
            let start = match start {
                Some(Value::Integer(number)) => number,
                _ => i64::from(start == Some(Value::Boolean(true))),
            };
            slots.number = Some(number_for(id, namer.own_or("number"), start, typed));
            slots
                .classes
                .retain(|&class| class != Class::Boolean || typed.traits.is_spelt(id));
        } else if kinds.classes.has(Class::Boolean) {
            slots.number = Some(flag(
                namer.own_or("truth"),
                start == Some(Value::Boolean(true)),
            ));
        }
        slots.add_words(kinds, start.as_ref(), words, &mut namer);
        slots.add_list(
            kinds,
            start.as_ref(),
            typed.traits.has_types(id),
            &mut namer,
        );
        if slots.classes.len() > 1 {
            let labels: Vec<&str> = slots.classes.iter().map(|&it| label_of(it)).collect();
            let first = start.map_or(0, |start| slots.position_of(Class::of(&start)));
            slots.class = Some(Variable::Number(Number::labelled(
                namer.aspect("is;kind"),
                &labels,
                first,
            )));
        }
        slots
    }

    fn add_words(
        &mut self,
        kinds: &Kinds,
        start: Option<&Value>,
        words: &Words,
        namer: &mut Namer,
    ) {
        let texts: Vec<Value> = kinds.texts.iter().cloned().map(Value::Text).collect();
        let places: Vec<Value> = kinds.places.iter().cloned().map(Value::Place).collect();
        for (class, mut values) in [(Class::Text, texts), (Class::Place, places)] {
            if values.is_empty() {
                continue;
            }
            if class == Class::Text && start.is_none() {
                values.push(Value::text(""));
            }
            let first = start
                .filter(|it| Class::of(it) == class)
                .map_or(0, |it| words.code(it));
            let labels = Vec::from_iter(words.table(class));
            let name = namer.own_or(&format!("as;{}", label_of(class)));
            let variable = Variable::Number(Number::labelled(name, &labels, first as usize));
            let coded = Coded {
                class,
                code: Expr::Read(variable.clone()),
                values: values.into_iter().map(|it| (words.code(&it), it)).collect(),
            };
            self.words.push((variable, coded));
        }
    }

    fn add_list(
        &mut self,
        kinds: &Kinds,
        start: Option<&Value>,
        has_types: bool,
        namer: &mut Namer,
    ) {
        let start = match start {
            Some(Value::List(list)) => list.clone(),
            _ => Arc::default(),
        };
        for item in &kinds.items {
            let name = namer.aspect(&format!("has;{}", item.full_name()));
            self.items
                .push((item.clone(), flag(name, start.items.contains(item))));
        }
        for list_type in kinds.list_types.iter().filter(|_| has_types) {
            let name = namer.aspect(&format!("of;{}", list_type.name));
            self.types.push((
                list_type.clone(),
                flag(name, start.types().contains(list_type)),
            ));
        }
    }

    /// A truth that has no class of its own counts as a number, which comes first.
    fn position_of(&self, class: Class) -> usize {
        self.classes.iter().position(|&it| it == class).unwrap_or(0)
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = &Variable> {
        let words = self.words.iter().map(|(variable, _)| variable);
        let items = self.items.iter().map(|(_, variable)| variable);
        let types = self.types.iter().map(|(_, variable)| variable);
        self.class
            .iter()
            .chain(&self.number)
            .chain(words)
            .chain(items)
            .chain(types)
    }

    pub(super) fn read(&self) -> Encoded {
        let case = |(position, &class): (usize, &Class)| Case {
            test: match &self.class {
                Some(variable) => equals(&Expr::Read(variable.clone()), position as i64),
                None => Expr::TRUE,
            },
            plain: self.read_as(class),
        };
        Encoded(self.classes.iter().enumerate().map(case).collect())
    }

    fn read_as(&self, class: Class) -> Plain {
        let number = || self.number.clone().map_or(Expr::FALSE, Expr::Read);
        match class {
            Class::Integer => Plain::Integer(number()),
            Class::Boolean => Plain::Boolean(number()),
            Class::List => Plain::List(Members {
                items: self
                    .items
                    .iter()
                    .map(|(item, it)| (item.clone(), read_flag(it)))
                    .collect(),
                last_types: self
                    .types
                    .iter()
                    .map(|(of, it)| (of.clone(), read_flag(it)))
                    .collect(),
            }),
            _ => {
                let word = self.words.iter().find(|(_, coded)| coded.class == class);
                word.map_or(Plain::Void, |(_, coded)| Plain::Word(coded.clone()))
            }
        }
    }

    /// The slots of the classes that the new value does not have go back to their start.
    pub(super) fn write(&self, value: &Encoded) -> Vec<Effect> {
        let mut effects = Vec::new();
        if let Some(variable) = &self.class {
            let position =
                |plain: &Plain| Some(Expr::Constant(self.position_of(plain.class()) as i64));
            effects.push(set(variable, value.select(variable.start(), position)));
        }
        if let Some(variable) = &self.number {
            let new = match variable {
                Variable::Property(_) => value.select(0, |it| it.number().map(|_| it.truth())),
                Variable::Number(number) => value.number_or(number.start),
            };
            effects.push(set(variable, new));
        }
        for (variable, own) in &self.words {
            let code = |plain: &Plain| match plain {
                Plain::Word(word) if word.class == own.class => Some(word.code.clone()),
                _ => None,
            };
            effects.push(set(variable, value.select(variable.start(), code)));
        }
        let mut write_flag = |variable: &Variable, test: &dyn Fn(&Members) -> Expr| {
            let new = value.select(variable.start(), |plain| match plain {
                Plain::List(list) => Some(test(list)),
                _ => None,
            });
            if new != read_flag(variable) {
                effects.push(set(variable, new));
            }
        };
        for (item, variable) in &self.items {
            write_flag(variable, &|list| list.has(item));
        }
        for (list_type, variable) in &self.types {
            write_flag(variable, &|list| list.has_type(list_type));
        }
        effects
    }
}
