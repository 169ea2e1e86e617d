//! Reads TOML key by key, so that one run reports every wrong value and every unknown key.

use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::support::diagnostic::{Code, Diagnostic, Source, Span, with_commas};

#[derive(Clone)]
pub(super) struct Setting<T> {
    pub(super) value: T,
    pub(super) span: Span,
}

/// A key is named by its table's dotted parts, and then by itself.
type Key<'t> = (&'t [&'t str], &'static str);

pub(super) struct Settings<'a> {
    source: &'a Source,
    root: DeTable<'a>,
    /// The table and key of each setting that was asked for, and so is known.
    known: Vec<(String, &'static str)>,
    errors: Vec<Diagnostic>,
}

/// Letter case is the author's choice, as it is in levels.
fn find<'t, 'a>(table: &'t DeTable<'a>, name: &str) -> Option<&'t Spanned<DeValue<'a>>> {
    table
        .iter()
        .find(|(key, _)| key.get_ref().eq_ignore_ascii_case(name))
        .map(|(_, value)| value)
}

/// Gives `None` unless `value` is a list of texts.
pub(super) fn texts_in(value: &DeValue<'_>) -> Option<Vec<Setting<String>>> {
    let item = |item: &Spanned<DeValue<'_>>| {
        Some(Setting {
            value: item.get_ref().as_str()?.to_owned(),
            span: item.span().into(),
        })
    };
    value.as_array()?.iter().map(item).collect()
}

fn syntax_error(source: &Source, error: &toml::de::Error) -> Diagnostic {
    let message = format!("cannot read this setting: {}", error.message());
    let diagnostic = Diagnostic::error(Code::Config, message)
        .at(source, error.span().unwrap_or_default().into());
    let line = diagnostic.excerpt().map_or("", |at| &at.text);
    let hint = if line.contains(['“', '”', '‘', '’']) {
        r#"put straight quotes (") around text, not curly ones"#
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "this line has a no-break or other special space; type it again with plain spaces"
    } else if error.message().contains("duplicate") {
        "it is given twice; keep one, with all its settings together"
    } else if line
        .as_bytes()
        .windows(2)
        .any(|pair| pair[0].is_ascii_digit() && pair[1] == b',')
    {
        "write a large number as 5_000 or 5000"
    } else if line.contains('\\') {
        r#"write / between folders, and \\ for a backslash in text"#
    } else {
        r#"a setting looks like title = "My Game", under a heading like [game]"#
    };
    diagnostic.hint(hint)
}

impl<'a> Settings<'a> {
    pub(super) fn parse(source: &'a Source) -> Result<Self, Diagnostic> {
        let root = DeTable::parse(source.text()).map_err(|error| syntax_error(source, &error))?;
        Ok(Self {
            source,
            root: root.into_inner(),
            known: Vec::new(),
            errors: Vec::new(),
        })
    }

    /// `read` gives `None` for a value that is not what `wanted` describes.
    pub(super) fn get<T>(
        &mut self,
        (table, key): Key<'_>,
        wanted: &str,
        read: impl FnOnce(&DeValue<'a>) -> Option<T>,
    ) -> Option<Setting<T>> {
        self.known.push((table[0].to_owned(), key));
        let table = table.iter().try_fold(&self.root, |parent, name| {
            find(parent, name)?.get_ref().as_table()
        })?;
        let written = find(table, key)?;
        let span = written.span().into();
        let setting = read(written.get_ref()).map(|value| Setting { value, span });
        if setting.is_none() {
            self.refuse(span, format!("`{key}` must be {wanted}"));
        }
        setting
    }

    pub(super) fn refuse(&mut self, span: Span, message: String) {
        self.errors
            .push(Diagnostic::error(Code::Config, message).at(self.source, span));
    }

    /// The names of the tables inside `parent`, each of which may hold `keys`.
    pub(super) fn subtables(
        &mut self,
        parent: &str,
        keys: &[&'static str],
    ) -> Vec<Setting<String>> {
        self.known
            .extend(keys.iter().map(|&key| (parent.to_owned(), key)));
        let table = find(&self.root, parent).and_then(|parent| parent.get_ref().as_table());
        let names = table
            .into_iter()
            .flatten()
            .filter(|(_, value)| value.get_ref().is_table());
        names
            .map(|(name, _)| Setting {
                value: name.get_ref().to_string(),
                span: name.span().into(),
            })
            .collect()
    }

    pub(super) fn text(&mut self, name: Key<'_>) -> Option<Setting<String>> {
        self.get(name, "text in double quotes", |value| {
            value.as_str().map(str::to_owned)
        })
    }

    pub(super) fn texts(&mut self, name: Key<'_>) -> Vec<Setting<String>> {
        let list = self.get(name, r#"a list like ["one", "two"]"#, texts_in);
        list.map(|list| list.value).unwrap_or_default()
    }

    pub(super) fn choice<T: Copy>(&mut self, name: Key<'_>, options: &[(&str, T)]) -> Option<T> {
        let wanted: Vec<String> = options
            .iter()
            .map(|(word, _)| format!("{word:?}"))
            .collect();
        let read = |value: &DeValue<'_>| {
            let written = value.as_str()?;
            options
                .iter()
                .find(|(word, _)| written.eq_ignore_ascii_case(word))
                .map(|&(_, option)| option)
        };
        Some(self.get(name, &wanted.join(" or "), read)?.value)
    }

    pub(super) fn flag(&mut self, name: Key<'_>) -> Option<bool> {
        Some(
            self.get(name, "true or false, without quotes", DeValue::as_bool)?
                .value,
        )
    }

    pub(super) fn number(&mut self, name: Key<'_>, range: RangeInclusive<u64>) -> Option<u64> {
        let wanted = format!(
            "a whole number from {} to {}",
            with_commas(*range.start()),
            with_commas(*range.end())
        );
        let read = |value: &DeValue<'_>| {
            let integer = value.as_integer()?;
            let number = u64::from_str_radix(integer.as_str(), integer.radix()).ok()?;
            range.contains(&number).then_some(number)
        };
        Some(self.get(name, &wanted, read)?.value)
    }

    /// Gives all errors, with one for each key that nobody asked for.
    pub(super) fn finish(mut self) -> Vec<Diagnostic> {
        let (root, known) = (std::mem::take(&mut self.root), self.known.clone());
        let tables: Vec<&str> = known.iter().map(|(table, _)| table.as_str()).collect();
        self.check_keys(&root, &tables);
        for table in tables.iter().collect::<std::collections::BTreeSet<_>>() {
            let keys: Vec<&str> = known
                .iter()
                .filter(|(home, _)| home == table)
                .map(|&(_, key)| key)
                .collect();
            let Some(written) = find(&root, table) else {
                continue;
            };
            let (heading, bodies) = match (*table, written.get_ref().as_table()) {
                ("deploy", Some(targets)) => {
                    let names: Vec<String> = targets
                        .keys()
                        .map(|name| name.get_ref().to_ascii_lowercase())
                        .collect();
                    self.check_keys(
                        targets,
                        &names.iter().map(String::as_str).collect::<Vec<_>>(),
                    );
                    ("deploy.NAME", targets.values().collect())
                }
                _ => (*table, vec![written]),
            };
            for body in bodies {
                match body.get_ref().as_table() {
                    Some(body) => self.check_keys(body, &keys),
                    None => {
                        let message =
                            format!("settings of this kind go under a heading: [{heading}]");
                        self.refuse(body.span().into(), message);
                    }
                }
            }
        }
        self.errors
            .sort_by_key(|error| error.excerpt().map(|at| (at.line, at.column)));
        self.errors
    }

    fn check_keys(&mut self, table: &DeTable<'_>, allowed: &[&str]) {
        let mut seen = Vec::new();
        let mut keys: Vec<_> = table.keys().collect();
        keys.sort_by_key(|key| key.span().start);
        for key in keys {
            let name = key.get_ref().to_ascii_lowercase();
            let error = |message: String| {
                Diagnostic::error(Code::Config, message).at(self.source, key.span().into())
            };
            if seen.contains(&name) {
                self.errors.push(error(format!("`{name}` is given twice")));
            } else if allowed.contains(&name.as_str()) {
                seen.push(name);
            } else {
                let unknown = error(format!("unknown setting `{}`", key.get_ref()));
                self.errors
                    .push(match self.known.iter().find(|(_, key)| *key == name) {
                        Some((home, _)) => unknown.hint(format!("`{name}` belongs under [{home}]")),
                        None => unknown.suggest(&name, allowed.iter().copied()),
                    });
            }
        }
    }
}
