//! A tree of values as a flat table, in which equal values are written once.
//!
//! A program shares most of its parts, so written out as a tree it would be many times as large.

use std::fmt::Write;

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
        let keys = serde_json::Value::from_iter(self.keys);
        let mut script = format!("document.currentScript.table={{keys:{keys},entries:[");
        let entries = self.entries.iter().enumerate().take(root.0 + 1);
        write_list(&mut script, entries, |script, (index, entry)| {
            entry.write(index, script)
        });
        script + "]}\n"
    }
}

/// Puts commas between the elements.
fn write_list<T>(
    script: &mut String,
    elements: impl IntoIterator<Item = T>,
    write: impl Fn(&mut String, T),
) {
    for (position, element) in elements.into_iter().enumerate() {
        if position > 0 {
            script.push(',');
        }
        write(script, element);
    }
}

fn write_number(script: &mut String, number: usize) {
    write!(script, "{number}").expect("a string takes any text");
}

impl Entry {
    /// `index` is the entry's own place in the table.
    fn write(&self, index: usize, script: &mut String) {
        match self {
            Self::Literal(literal) => script.push_str(literal),
            Self::List(elements) => {
                script.push('[');
                write_list(script, elements, |script, node| {
                    node.write_reference(index, script)
                });
                script.push(']');
            }
            Self::Record(fields) => {
                script.push('{');
                write_list(script, fields, |script, field| {
                    write_number(script, field.key);
                    script.push(':');
                    field.value.write_reference(index, script);
                });
                script.push('}');
            }
        }
    }
}

impl Node {
    /// Most references are to an entry just before `from`, so counting back takes fewer digits.
    fn write_reference(self, from: usize, script: &mut String) {
        let distance = from - self.0;
        if distance * 10 < self.0 {
            script.push('-');
            write_number(script, distance);
        } else {
            write_number(script, self.0);
        }
    }
}
