//! A tree of values as a flat table, in which equal values are written once.
//!
//! A program shares most of its parts, so written out as a tree it would be many times as large.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A value's position in its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node(usize);

/// A list or a record refers to earlier entries. A record's key is a position in the table's keys.
#[derive(PartialEq, Eq, Hash)]
enum Entry {
    Literal(String),
    List(Vec<Node>),
    Record(Vec<(usize, Node)>),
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
        let texts = Vec::from_iter(texts.into_iter().map(|text| self.text(text)));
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

    pub(super) fn record<const N: usize>(
        &mut self,
        fields: [(&'static str, Option<Node>); N],
    ) -> Node {
        let given = fields
            .into_iter()
            .filter_map(|(key, node)| node.map(|node| (self.keys.insert_full(key).0, node)))
            .collect();
        self.add(Entry::Record(given))
    }

    /// A script that leaves the table on its own element, with `root` as the last entry.
    pub(super) fn into_script(self, root: Node) -> String {
        let write = |(at, entry): (usize, Entry)| {
            // Most references are to an entry just before, so counting back takes fewer digits.
            let refer = |Node(to): Node| {
                if (at - to) * 10 < to {
                    format!("-{}", at - to)
                } else {
                    to.to_string()
                }
            };
            let field = |(key, value): (usize, Node)| format!("{key}:{}", refer(value));
            match entry {
                Entry::Literal(literal) => literal,
                Entry::List(elements) => {
                    format!(
                        "[{}]",
                        Vec::from_iter(elements.into_iter().map(refer)).join(",")
                    )
                }
                Entry::Record(fields) => {
                    format!(
                        "{{{}}}",
                        Vec::from_iter(fields.into_iter().map(field)).join(",")
                    )
                }
            }
        };
        let entries = Vec::from_iter(
            self.entries
                .into_iter()
                .enumerate()
                .take(root.0 + 1)
                .map(write),
        );
        let keys = serde_json::Value::from_iter(self.keys);
        format!(
            "document.currentScript.table={{keys:{keys},entries:[{}]}}\n",
            entries.join(",")
        )
    }
}
