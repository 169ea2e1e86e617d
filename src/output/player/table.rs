//! A tree of values as a flat table, in which equal values are written once.
//!
//! A program shares most of its parts, so written out as a tree it would be many times as large.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A value's position in its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node(usize);

/// A list or a record refers to earlier entries.
#[derive(PartialEq, Eq, Hash)]
enum Entry {
    Literal(String),
    List(Vec<Node>),
    Record(Vec<Field>),
}

#[derive(PartialEq, Eq, Hash)]
struct Field {
    /// An index into the table's keys.
    key: usize,
    value: Node,
}

#[derive(Default)]
pub(super) struct Table {
    keys: IndexSet<&'static str, FxBuildHasher>,
    entries: IndexSet<Entry, FxBuildHasher>,
}

impl Table {
    fn add(&mut self, entry: Entry) -> Node {
        Node(self.entries.insert_full(entry).0)
    }

    pub(super) fn text(&mut self, text: &str) -> Node {
        self.add(Entry::Literal(
            serde_json::to_string(text).expect("text serializes"),
        ))
    }

    pub(super) fn texts<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) -> Node {
        let texts: Vec<Node> = texts.into_iter().map(|text| self.text(text)).collect();
        self.list(texts)
    }

    pub(super) fn index(&mut self, index: usize) -> Node {
        self.add(Entry::Literal(index.to_string()))
    }

    /// A JavaScript number has only 53 bits, so a value of the game is a BigInt.
    pub(super) fn integer(&mut self, value: impl Into<i128>) -> Node {
        self.add(Entry::Literal(format!("{}n", value.into())))
    }

    /// A record leaves out a flag that is not set.
    pub(super) fn flag(&mut self, is_set: bool) -> Option<Node> {
        is_set.then(|| self.add(Entry::Literal("true".to_owned())))
    }

    pub(super) fn list(&mut self, elements: impl IntoIterator<Item = Node>) -> Node {
        self.add(Entry::List(elements.into_iter().collect()))
    }

    /// A list whose first element says what kind of thing it is.
    pub(super) fn tagged(&mut self, tag: &str, parts: impl IntoIterator<Item = Node>) -> Node {
        let tag = self.text(tag);
        self.list([tag].into_iter().chain(parts))
    }

    /// A field without a value is left out.
    pub(super) fn record<const N: usize>(
        &mut self,
        fields: [(&'static str, Option<Node>); N],
    ) -> Node {
        let mut given = Vec::new();
        for (key, value) in fields {
            if let Some(value) = value {
                let (key, _) = self.keys.insert_full(key);
                given.push(Field { key, value });
            }
        }
        self.add(Entry::Record(given))
    }

    /// A script that leaves the table on its own element, with `root` as the last entry.
    pub(super) fn into_script(self, root: Node) -> String {
        let entries = self.entries.into_iter().enumerate().take(root.0 + 1);
        let entries: Vec<String> = entries
            .map(|(index, entry)| entry.into_script(index))
            .collect();
        let entries = entries.join(",");
        let keys = serde_json::Value::from_iter(self.keys);
        format!("document.currentScript.table={{keys:{keys},entries:[{entries}]}}\n")
    }
}

impl Entry {
    /// `index` is the entry's own place in the table.
    fn into_script(self, index: usize) -> String {
        match self {
            Self::Literal(literal) => literal,
            Self::List(elements) => {
                let elements: Vec<String> = elements
                    .iter()
                    .map(|node| node.reference_from(index))
                    .collect();
                format!("[{}]", elements.join(","))
            }
            Self::Record(fields) => {
                let write =
                    |field: &Field| format!("{}:{}", field.key, field.value.reference_from(index));
                let fields: Vec<String> = fields.iter().map(write).collect();
                format!("{{{}}}", fields.join(","))
            }
        }
    }
}

impl Node {
    /// Most references are to an entry just before, so counting back takes fewer digits.
    fn reference_from(self, index: usize) -> String {
        let distance = index - self.0;
        if distance * 10 < self.0 {
            format!("-{distance}")
        } else {
            self.0.to_string()
        }
    }
}
