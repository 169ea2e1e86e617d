//! Names pages. Players' bookmarks rest on every byte hashed here, so none of it may change.

use std::collections::BTreeMap;

use super::{PageName, Shape};
use crate::model::machine::{Tag, Values};
use crate::model::program::{Name, VertexName};
use crate::support::digest::Digest;
use crate::support::fingerprint::fingerprint;

/// A page's digest, before it is cut to the length of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct PageId(pub(super) u128);

#[derive(Clone)]
pub(crate) struct Naming {
    pub(crate) shape: Shape,
    key: [u8; 32],
    /// The pages that had to give way to another with the same short name, and their names.
    pub(super) displaced: BTreeMap<PageId, u128>,
    /// Where one text leads to one state with several sets of tags, this has the set that keeps
    /// the plain id.
    pub(super) first_tags: BTreeMap<PageId, Digest>,
    /// The first spelling of each vertex, variable and value that has been renamed since.
    pub(super) first_spellings: BTreeMap<String, String>,
}

fingerprint!(PageId => |id| id.0);
fingerprint!(Shape => |shape| (shape.layout as u8, shape.name_length));
fingerprint!(Naming => |naming| {
    let exceptions = (Vec::from_iter(&naming.displaced), Vec::from_iter(&naming.first_tags));
    (naming.shape, naming.key, exceptions, Vec::from_iter(&naming.first_spellings))
});

pub(super) fn digest_of_tags(tags: &[Tag]) -> Digest {
    let lines: String = tags
        .iter()
        .map(|tag| format!("{} {}\n", tag.paragraph, tag.text))
        .collect();
    Digest::of_bytes(lines.as_bytes())
}

impl Naming {
    pub(crate) fn new(shape: Shape, salt: &str) -> Self {
        let key = blake3::derive_key("advgen page names", salt.as_bytes());
        Self {
            shape,
            key,
            displaced: BTreeMap::new(),
            first_tags: BTreeMap::new(),
            first_spellings: BTreeMap::new(),
        }
    }

    /// A digest that is equal, in every release, for two namings that give a state the same
    /// address.
    pub(crate) fn identity(&self) -> Digest {
        Digest::of_stored(&(self.shape, self.key))
    }

    /// The id of a state's page. No name has a zero byte or a space, so no two states are spelt
    /// alike.
    pub(super) fn state(&self, vertex: &VertexName, state: Values<'_>) -> PageId {
        if self.first_spellings.is_empty() {
            let properties = state.held().map(Name::as_str);
            let numbers = state
                .changed_numbers()
                .map(|(number, value)| (number.name.as_str(), number.label(value).ok_or(value)));
            return self.id_of(vertex.as_str(), properties, numbers);
        }
        let mut properties: Vec<&str> = state.held().map(|it| self.first(it.as_str())).collect();
        properties.sort_unstable();
        let mut numbers = Vec::new();
        for (number, value) in state.changed_numbers() {
            let label = number.label(value).map(|label| self.first(label));
            numbers.push((self.first(number.name.as_str()), label.ok_or(value)));
        }
        numbers.sort_unstable();
        self.id_of(self.first(vertex.as_str()), properties, numbers)
    }

    pub(super) fn first<'a>(&'a self, spelling: &'a str) -> &'a str {
        self.first_spellings
            .get(spelling)
            .map_or(spelling, String::as_str)
    }

    /// Each number comes with its value's label, or else with the value itself.
    fn id_of<'a>(
        &self,
        vertex: &str,
        properties: impl IntoIterator<Item = &'a str>,
        numbers: impl IntoIterator<Item = (&'a str, Result<&'a str, i64>)>,
    ) -> PageId {
        let mut spelling = Vec::with_capacity(256);
        spelling.extend_from_slice(vertex.as_bytes());
        for property in properties {
            spelling.push(0);
            spelling.extend_from_slice(property.as_bytes());
        }
        for (name, value) in numbers {
            spelling.push(0);
            spelling.extend_from_slice(name.as_bytes());
            spelling.push(b' ');
            match value {
                Ok(label) => spelling.extend_from_slice(label.as_bytes()),
                Err(value) => spelling.extend_from_slice(&value.to_be_bytes()),
            }
        }
        self.id(&spelling)
    }

    /// The id of a message's page, from the hash of its text and the state that it leads to. Its
    /// spelling starts with a zero byte, as no state's does.
    pub(super) fn message(&self, text_hash: &blake3::Hash, tags: &[Tag], onward: PageId) -> PageId {
        let mut spelling = [0; 49];
        spelling[1..33].copy_from_slice(text_hash.as_bytes());
        spelling[33..].copy_from_slice(&onward.0.to_be_bytes());
        let plain = self.id(&spelling);
        if self
            .first_tags
            .get(&plain)
            .is_none_or(|&first| first == digest_of_tags(tags))
        {
            return plain;
        }
        self.id(&[&spelling[..], digest_of_tags(tags).to_string().as_bytes()].concat())
    }

    fn id(&self, spelling: &[u8]) -> PageId {
        let hash = blake3::keyed_hash(&self.key, spelling);
        let first_half = hash.as_bytes().first_chunk().expect("a hash has 32 bytes");
        PageId(u128::from_be_bytes(*first_half))
    }

    /// A page's name is the start of its id, unless another page took that name.
    pub(super) fn name(&self, id: PageId) -> PageName {
        match self.displaced.get(&id) {
            Some(&name) => PageName(name),
            None => PageName(id.0 >> (128 - 4 * self.shape.name_length)),
        }
    }
}
