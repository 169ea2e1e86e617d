//! Values that need not fit a range: built text, fractions, lists and stacks.
//!
//! A variable that holds such values is **open**. The machine computes it exactly, and the provers
//! leave it out.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Name;
use crate::support::fingerprint::{Shared, fingerprint};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Value {
    /// What a function gives if it returns nothing.
    Void,
    Boolean(bool),
    Integer(i64),
    /// The bits of a finite `f64`.
    Float(u64),
    Text(Arc<str>),
    /// The name of a place in the game.
    Place(Arc<str>),
    List(Arc<List>),
    /// What a recursive call has to remember, with the latest value last.
    Stack(Arc<Vec<Value>>),
}

/// A set of items, which remembers the order in which they were added.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct List {
    pub(crate) items: Vec<Item>,
    /// The types of the items that an empty list last had. A list with items has none here.
    pub(crate) last_types: Vec<Shared<ListType>>,
}

/// A named series of items.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct ListType {
    pub(crate) name: String,
    pub(crate) names: Vec<String>,
    /// The number that each of `names` stands for.
    pub(crate) numbers: Vec<i64>,
}

/// Items sort as a list shows them: by their numbers, and then by the names of their types.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Item {
    pub(crate) of: Shared<ListType>,
    pub(crate) index: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct OpenVariable {
    pub(crate) name: Name,
    pub(crate) start: Value,
    /// Whether its value matters only on the way to a page, so that no address need hold it.
    pub(crate) is_fleeting: bool,
}

/// All that is needed to read a game's open values back from an address or a saved game.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct OpenDeclarations {
    pub(crate) variables: Vec<Shared<OpenVariable>>,
    pub(crate) list_types: Vec<Shared<ListType>>,
    pub(crate) places: Vec<Arc<str>>,
    /// The author's texts from which the game builds others. Built text is HTML, so the player
    /// takes none from an address that is not made of these.
    pub(crate) fragments: Vec<Arc<str>>,
    /// The variables that hold what a player types. Any text may stand in these.
    pub(crate) typed: Vec<Name>,
}

fingerprint!(Value: Void | Boolean(truth) | Integer(number) | Float(bits) | Text(text)
    | Place(name) | List(list) | Stack(values));
fingerprint!(List { items, last_types });
fingerprint!(ListType {
    name,
    names,
    numbers
});
fingerprint!(Item { of, index });
fingerprint!(OpenVariable {
    name,
    start,
    is_fleeting
});

impl Value {
    pub(crate) fn float(number: f64) -> Self {
        // Adding zero turns a negative zero into a plain one.
        Self::Float((number + 0.0).to_bits())
    }

    pub(crate) fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    /// `types` count only if there is no item.
    pub(crate) fn list(items: Vec<Item>, mut types: Vec<Shared<ListType>>) -> Self {
        if !items.is_empty() {
            types.clear();
        }
        Self::List(Arc::new(List {
            items,
            last_types: types,
        }))
    }
}

impl List {
    /// The types of the list's items or, if it is empty, of those that it last had.
    pub(crate) fn types(&self) -> Vec<Shared<ListType>> {
        let mut types = self.last_types.clone();
        for item in &self.items {
            if !types.contains(&item.of) {
                types.push(item.of.clone());
            }
        }
        types
    }
}

impl Item {
    pub(crate) fn all_of(list_type: &Shared<ListType>) -> impl Iterator<Item = Self> {
        (0..list_type.names.len()).map(|index| Self {
            of: list_type.clone(),
            index,
        })
    }

    /// The first item of a type that stands for `number`.
    pub(crate) fn numbered(list_type: &Shared<ListType>, number: i64) -> Option<Self> {
        Self::all_of(list_type).find(|item| item.number() == number)
    }

    pub(crate) fn name(&self) -> &str {
        &self.of.names[self.index]
    }

    /// The name with its type's before it, as in `colours.red`.
    pub(crate) fn full_name(&self) -> String {
        format!("{}.{}", self.of.name, self.name())
    }

    pub(crate) fn number(&self) -> i64 {
        self.of.numbers[self.index]
    }
}

impl Ord for Item {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_type = || {
            if self.of == other.of {
                return self.index.cmp(&other.index);
            }
            let own = self.of.name.chars().flat_map(char::to_lowercase);
            let others = other.of.name.chars().flat_map(char::to_lowercase);
            own.cmp(others).then_with(|| self.of.cmp(&other.of))
        };
        self.number().cmp(&other.number()).then_with(by_type)
    }
}

impl PartialOrd for Item {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Item {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.of, self.index).hash(hasher);
    }
}
