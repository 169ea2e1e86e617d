//! Infers what kinds of value each variable of a story can hold.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::graph::{Code, Operation, Term, VariableId, Variables};
use crate::model::machine::apply_builtin;
use crate::model::program::{Builtin, Item, ListType, Value};
use crate::support::fingerprint::Shared;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Integer,
    Boolean,
    /// One of the texts that are written out in the story.
    Text,
    Place,
    List,
    Void,
    Float,
    BuiltText,
    Stack,
}

/// A set of classes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Classes(u16);

/// The values that something can have. No class at all means that it is never given one.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Kinds {
    pub(crate) classes: Classes,
    pub(crate) texts: BTreeSet<Arc<str>>,
    pub(crate) places: BTreeSet<Arc<str>>,
    pub(crate) items: BTreeSet<Item>,
    pub(crate) list_types: BTreeSet<Shared<ListType>>,
}

pub(crate) struct KindTable {
    variables: Vec<Kinds>,
    /// A value of each class. What the machine makes of these shows what it makes of any.
    samples: [Value; Class::ALL.len()],
    /// An operand that is never given a value counts as 0, but only once it is known that it never is.
    is_complete: bool,
}

/// An operation with operands of classes that it cannot take.
pub(crate) struct Mismatch {
    pub(crate) builtin: Builtin,
    pub(crate) operands: Vec<Term>,
    pub(crate) classes: Vec<Class>,
}

impl Class {
    const ALL: [Self; 9] = [
        Self::Integer,
        Self::Boolean,
        Self::Text,
        Self::Place,
        Self::List,
        Self::Void,
        Self::Float,
        Self::BuiltText,
        Self::Stack,
    ];

    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Void => Self::Void,
            Value::Boolean(_) => Self::Boolean,
            Value::Integer(_) => Self::Integer,
            Value::Float(_) => Self::Float,
            Value::Text(_) => Self::Text,
            Value::Place(_) => Self::Place,
            Value::List(_) => Self::List,
            Value::Stack(_) => Self::Stack,
        }
    }
}

impl From<Class> for Classes {
    fn from(class: Class) -> Self {
        Self(1 << class as u16)
    }
}

impl Classes {
    pub(crate) fn has(self, class: Class) -> bool {
        self.0 & Self::from(class).0 != 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Class> {
        Class::ALL.into_iter().filter(move |&class| self.has(class))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether some class has more values than a variable with a range can hold.
    pub(crate) fn is_open_ended(self) -> bool {
        self.has(Class::Float) || self.has(Class::BuiltText) || self.has(Class::Stack)
    }

    fn add(&mut self, class: Class) {
        self.0 |= Self::from(class).0;
    }
}

impl Kinds {
    fn only(class: Class) -> Self {
        Self {
            classes: class.into(),
            ..Self::default()
        }
    }

    fn of_value(value: &Value) -> Self {
        let mut kinds = Self::only(Class::of(value));
        match value {
            Value::Text(text) => _ = kinds.texts.insert(text.clone()),
            Value::Place(name) => _ = kinds.places.insert(name.clone()),
            Value::List(list) => {
                kinds.items.extend(list.items.iter().cloned());
                kinds.list_types.extend(list.types());
            }
            _ => {}
        }
        kinds
    }

    /// Tells whether anything was new.
    fn add(&mut self, other: &Self) -> bool {
        let before = (self.classes, self.size());
        self.classes.0 |= other.classes.0;
        self.texts.extend(other.texts.iter().cloned());
        self.places.extend(other.places.iter().cloned());
        self.items.extend(other.items.iter().cloned());
        self.list_types.extend(other.list_types.iter().cloned());
        before != (self.classes, self.size())
    }

    fn size(&self) -> usize {
        self.texts.len() + self.places.len() + self.items.len() + self.list_types.len()
    }

    /// Whether two items stand for one number, so that the order of adding them can show.
    pub(crate) fn has_ties(&self) -> bool {
        let numbers = self.items.iter().map(Item::number);
        numbers.clone().zip(numbers.skip(1)).any(|(a, b)| a == b)
    }
}

impl KindTable {
    pub(crate) fn infer(code: &Code, variables: &Variables) -> Self {
        let start = |id| {
            variables[id]
                .start()
                .as_ref()
                .map(Kinds::of_value)
                .unwrap_or_default()
        };
        let mut table = Self {
            variables: variables.ids().map(start).collect(),
            samples: Class::ALL.map(sample_of),
            is_complete: false,
        };
        let mut sets = Vec::new();
        for node in &code.nodes {
            match &node.operation {
                Operation::Draw(draw) => table.variables[draw.into.0].classes.add(Class::Integer),
                Operation::CountChoices(count) => {
                    table.variables[count.0].classes.add(Class::Integer)
                }
                operation => sets.extend(operation.assignments()),
            }
        }
        let mut readers = vec![Vec::new(); variables.len()];
        for (index, set) in sets.iter().enumerate() {
            set.value
                .visit_reads(&mut |variable| readers[variable.0].push(index));
        }
        for is_complete in [false, true] {
            table.is_complete = is_complete;
            let mut waiting: Vec<usize> = (0..sets.len()).rev().collect();
            let mut is_waiting = vec![true; sets.len()];
            while let Some(index) = waiting.pop() {
                is_waiting[index] = false;
                let set = sets[index];
                let kinds = table.of(&set.value).into_owned();
                if table.variables[set.variable.0].add(&kinds) {
                    let readers = readers[set.variable.0].iter();
                    waiting.extend(
                        readers.filter(|&&it| !std::mem::replace(&mut is_waiting[it], true)),
                    );
                }
            }
        }
        table
    }

    pub(crate) fn of_variable(&self, variable: VariableId) -> &Kinds {
        &self.variables[variable.0]
    }

    pub(crate) fn of(&self, term: &Term) -> Cow<'_, Kinds> {
        self.examine(term, &mut |_, _| {})
    }

    /// Gives the kinds of a term, and shows `each` every operation in it with its operands' kinds.
    pub(crate) fn examine<'t>(
        &self,
        term: &'t Term,
        each: &mut dyn FnMut(&'t Term, &[Cow<'_, Kinds>]),
    ) -> Cow<'_, Kinds> {
        Cow::Owned(match term {
            Term::Read(variable) => return Cow::Borrowed(&self.variables[variable.0]),
            Term::Constant(value) => Kinds::of_value(value),
            Term::Unset => Kinds::default(),
            Term::Next(_) | Term::Visits(_) | Term::TurnsSince(_) => Kinds::only(Class::Integer),
            Term::Apply(builtin, operands) => {
                let operands: Vec<_> = operands.iter().map(|it| self.examine(it, each)).collect();
                each(term, &operands);
                self.result_of(*builtin, &operands)
            }
        })
    }

    fn result_of(&self, builtin: Builtin, operands: &[Cow<'_, Kinds>]) -> Kinds {
        use Builtin as B;
        let mut result = Kinds::default();
        match builtin {
            B::If => {
                result.add(&operands[1]);
                result.add(&operands[2]);
            }
            B::Replace => {
                result.add(&operands[1]);
                if result.classes.has(Class::List) {
                    result
                        .list_types
                        .extend(operands[0].list_types.iter().cloned());
                }
            }
            B::Truth | B::Same | B::Fails => result.classes.add(Class::Boolean),
            B::Join | B::Tidy => result.classes.add(Class::BuiltText),
            B::Push | B::Pop => result.classes.add(Class::Stack),
            // A value comes off a stack only into the variable that it came from.
            B::Peek => {}
            _ => {
                for classes in self.combinations(operands) {
                    self.add_result_classes(builtin, &classes, &mut result.classes);
                }
                if result.classes.has(Class::List) {
                    add_result_items(builtin, operands, &mut result);
                }
            }
        }
        result
    }

    /// Each way to pick one class for each operand.
    fn combinations(&self, operands: &[Cow<'_, Kinds>]) -> Vec<Vec<Class>> {
        let mut all = vec![Vec::new()];
        for operand in operands {
            let mut classes = operand.classes;
            if classes.is_empty() && self.is_complete {
                classes = Class::Integer.into();
            }
            let extended = |earlier: &Vec<Class>| {
                let earlier = earlier.clone();
                classes
                    .iter()
                    .map(move |class| [&earlier[..], &[class]].concat())
            };
            all = all.iter().flat_map(extended).collect();
        }
        all
    }

    fn try_on_samples(&self, builtin: Builtin, classes: &[Class]) -> Option<Value> {
        let samples: Vec<Value> = classes
            .iter()
            .map(|&it| self.samples[it as usize].clone())
            .collect();
        apply_builtin(builtin, &samples).ok()
    }

    fn add_result_classes(&self, builtin: Builtin, operands: &[Class], result: &mut Classes) {
        match self
            .try_on_samples(builtin, operands)
            .as_ref()
            .map(Class::of)
        {
            None => {}
            Some(Class::Text) => result.add(Class::BuiltText),
            Some(Class::Integer | Class::Float) if builtin == Builtin::ToInteger => {
                result.add(Class::Integer);
            }
            Some(Class::Integer | Class::Float)
                if operands.contains(&Class::Float) || builtin == Builtin::Power =>
            {
                result.add(Class::Integer);
                result.add(Class::Float);
            }
            Some(class) => result.add(class),
        }
    }

    pub(crate) fn accepts(&self, builtin: Builtin, classes: &[Class]) -> bool {
        self.try_on_samples(builtin, classes).is_some()
    }

    /// The operations in a term that may be given values of the wrong kinds, in the order in which
    /// they are carried out.
    pub(crate) fn mismatches_in(&self, term: &Term) -> Vec<Mismatch> {
        let mut found = Vec::new();
        self.examine(term, &mut |part, kinds| {
            if let Term::Apply(builtin, operands) = part {
                found.extend(self.mismatch_of(*builtin, operands, kinds));
            }
        });
        found
    }

    fn mismatch_of(
        &self,
        builtin: Builtin,
        operands: &[Term],
        kinds: &[Cow<'_, Kinds>],
    ) -> Option<Mismatch> {
        use Builtin as B;
        let (builtin, kinds) = match builtin {
            B::Same | B::Fails | B::Replace | B::Join | B::Tidy | B::Push | B::Peek | B::Pop => {
                return None;
            }
            B::If => (B::Truth, &kinds[..1]),
            _ => (builtin, kinds),
        };
        if kinds.iter().any(|operand| operand.classes.is_empty()) {
            return None;
        }
        let mut combinations = self.combinations(kinds).into_iter();
        Some(Mismatch {
            classes: combinations.find(|classes| !self.accepts(builtin, classes))?,
            operands: operands[..kinds.len()].to_vec(),
            builtin,
        })
    }
}

fn add_result_items(builtin: Builtin, operands: &[Cow<'_, Kinds>], result: &mut Kinds) {
    let list = &operands[0];
    result.list_types = list.list_types.clone();
    let other = operands.get(1);
    let is_shift = matches!(builtin, Builtin::Add | Builtin::Subtract)
        && other.is_some_and(|it| it.classes.has(Class::Integer) || it.classes.is_empty());
    if is_shift
        || matches!(
            builtin,
            Builtin::ListAll | Builtin::ListInvert | Builtin::ListItem
        )
    {
        result
            .items
            .extend(list.list_types.iter().flat_map(Item::all_of));
    } else {
        result.items = list.items.clone();
    }
    match (builtin, other) {
        (Builtin::Add, Some(other)) => {
            result.items.extend(other.items.iter().cloned());
            result.list_types.extend(other.list_types.iter().cloned());
        }
        (Builtin::Intersect, Some(other)) => result.items.retain(|item| other.items.contains(item)),
        _ => {}
    }
}

fn sample_of(class: Class) -> Value {
    match class {
        Class::Integer => Value::Integer(1),
        Class::Boolean => Value::Boolean(true),
        Class::Text | Class::BuiltText => Value::text("a"),
        Class::Place => Value::Place("a".into()),
        Class::Void => Value::Void,
        Class::Float => Value::float(1.5),
        Class::Stack => Value::Stack(Arc::default()),
        Class::List => {
            let list_type = Shared::new(ListType {
                name: "a".to_owned(),
                names: vec!["a".to_owned()],
                numbers: vec![1],
            });
            Value::list(Item::all_of(&list_type).collect(), Vec::new())
        }
    }
}
