//! Reads TOML key by key, so that one run reports every wrong value and every unknown key.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::support::diagnostic::{Code, Diagnostic, Source, Span, with_commas};

/// A value in the settings, with the span at which it is written.
#[derive(Clone)]
pub(super) struct Setting<T> {
    pub(super) value: T,
    pub(super) span: Span,
}

/// The parts of a table's dotted name, and then a key of that table, as in `(&["game"], "title")`.
type KeyPath<'t> = (&'t [&'t str], &'static str);

/// A key and its value.
type TextPair = (Setting<String>, Setting<String>);

/// A key that was asked for, and so is valid in the settings.
struct KnownKey {
    /// The first part of the name of the key's table.
    table: String,
    key: &'static str,
}

/// A file of settings that is being read. A method that finds a wrong value records an error and
/// acts as if the key were absent.
pub(super) struct Settings<'a> {
    source: &'a Source,
    root: DeTable<'a>,
    known: Vec<KnownKey>,
    /// The tables that may have any key.
    free_tables: Vec<&'static str>,
    errors: Vec<Diagnostic>,
}

impl<'a> Settings<'a> {
    pub(super) fn parse(source: &'a Source) -> Result<Self, Diagnostic> {
        let root = DeTable::parse(source.text()).map_err(|error| syntax_error(source, &error))?;
        Ok(Self {
            source,
            root: root.into_inner(),
            known: Vec::new(),
            free_tables: Vec::new(),
            errors: Vec::new(),
        })
    }

    /// Reads a setting of any type. `read` gives `None` for a wrong value, and `expected` then
    /// completes the error "`key` must be …".
    pub(super) fn get<T>(
        &mut self,
        path: KeyPath<'_>,
        expected: &str,
        read: impl FnOnce(&DeValue<'a>) -> Option<T>,
    ) -> Option<Setting<T>> {
        let (table_names, key) = path;
        self.add_known_key(table_names[0], key);
        let mut table = &self.root;
        for name in table_names {
            table = look_up(table, name)?.get_ref().as_table()?;
        }
        let written = look_up(table, key)?;
        let span = written.span().into();
        let Some(value) = read(written.get_ref()) else {
            self.refuse(span, format!("`{key}` must be {expected}"));
            return None;
        };
        Some(Setting { value, span })
    }

    fn add_known_key(&mut self, table: &str, key: &'static str) {
        self.known.push(KnownKey {
            table: table.to_owned(),
            key,
        });
    }

    /// Records an error at a span of the settings.
    pub(super) fn refuse(&mut self, span: Span, message: String) {
        self.errors.push(self.error_at(span, message));
    }

    fn error_at(&self, span: Span, message: String) -> Diagnostic {
        Diagnostic::error(Code::Config, message).at(self.source, span)
    }

    /// Gives the names of the tables inside `parent`, each of which may hold `keys`.
    pub(super) fn subtables(
        &mut self,
        parent: &str,
        keys: &[&'static str],
    ) -> Vec<Setting<String>> {
        for key in keys {
            self.add_known_key(parent, key);
        }
        let written = look_up(&self.root, parent);
        let Some(table) = written.and_then(|written| written.get_ref().as_table()) else {
            return Vec::new();
        };
        table
            .iter()
            .filter(|(_, value)| value.get_ref().is_table())
            .map(|(name, _)| Setting {
                value: name.get_ref().to_string(),
                span: name.span().into(),
            })
            .collect()
    }

    pub(super) fn text(&mut self, path: KeyPath<'_>) -> Option<Setting<String>> {
        self.get(path, "text in double quotes", |value| {
            value.as_str().map(str::to_owned)
        })
    }

    /// Reads a text, of which a blank one counts as none.
    pub(super) fn words(&mut self, path: KeyPath<'_>) -> Option<Setting<String>> {
        self.text(path).filter(|text| !text.value.trim().is_empty())
    }

    /// Reads a table whose keys are the author's own, and whose values are texts. A key with dots
    /// is one key. `expected` completes the error "`key` must be …".
    pub(super) fn text_pairs(&mut self, name: &'static str, expected: &str) -> Vec<TextPair> {
        self.free_tables.push(name);
        let Some(written) = look_up(&self.root, name) else {
            return Vec::new();
        };
        let Some(table) = written.get_ref().as_table() else {
            let message = format!("settings of this kind go under a heading: [{name}]");
            self.refuse(written.span().into(), message);
            return Vec::new();
        };
        let mut pairs = Vec::new();
        let mut errors = Vec::new();
        let mut waiting = vec![(String::new(), table)];
        while let Some((prefix, table)) = waiting.pop() {
            for (key, value) in table {
                let key = Setting {
                    value: format!("{prefix}{}", key.get_ref()),
                    span: key.span().into(),
                };
                let span = value.span().into();
                if let Some(inner) = value.get_ref().as_table() {
                    waiting.push((key.value + ".", inner));
                } else if let Some(text) = value.get_ref().as_str() {
                    let value = text.to_owned();
                    pairs.push((key, Setting { value, span }));
                } else {
                    errors.push(self.error_at(span, format!("`{}` must be {expected}", key.value)));
                }
            }
        }
        self.errors.extend(errors);
        pairs.sort_by_key(|(key, _)| key.span.start());
        pairs
    }

    /// Reads a list of texts. An absent list is empty.
    pub(super) fn texts(&mut self, path: KeyPath<'_>) -> Vec<Setting<String>> {
        match self.get(path, r#"a list like ["one", "two"]"#, texts_in) {
            Some(list) => list.value,
            None => Vec::new(),
        }
    }

    /// Reads one of several words, in any letter case, and gives the value that goes with it.
    pub(super) fn choice<T: Copy>(
        &mut self,
        path: KeyPath<'_>,
        options: &[(&str, T)],
    ) -> Option<T> {
        let quoted_words: Vec<String> = options
            .iter()
            .map(|(word, _)| format!("{word:?}"))
            .collect();
        let setting = self.get(path, &quoted_words.join(" or "), |value| {
            let written = value.as_str()?;
            options
                .iter()
                .find(|(word, _)| written.eq_ignore_ascii_case(word))
                .map(|&(_, option)| option)
        })?;
        Some(setting.value)
    }

    pub(super) fn flag(&mut self, path: KeyPath<'_>) -> Option<bool> {
        let setting = self.get(path, "true or false, without quotes", DeValue::as_bool)?;
        Some(setting.value)
    }

    pub(super) fn number(&mut self, path: KeyPath<'_>, range: RangeInclusive<u64>) -> Option<u64> {
        let expected = format!(
            "a whole number from {} to {}",
            with_commas(*range.start()),
            with_commas(*range.end())
        );
        let setting = self.get(path, &expected, |value| {
            let integer = value.as_integer()?;
            let number = u64::from_str_radix(integer.as_str(), integer.radix()).ok();
            number.filter(|number| range.contains(number))
        })?;
        Some(setting.value)
    }

    /// Gives all errors in the order of the file, with an error for each key that was never asked
    /// for.
    pub(super) fn finish(mut self) -> Vec<Diagnostic> {
        let mut errors = std::mem::take(&mut self.errors);
        let tables: Vec<&str> = self.known.iter().map(|key| key.table.as_str()).collect();
        let allowed = [&tables[..], &self.free_tables].concat();
        self.check_keys(&self.root, &allowed, &mut errors);
        let distinct_tables: BTreeSet<&str> = tables.into_iter().collect();
        for table in distinct_tables {
            self.check_top_level_table(table, &mut errors);
        }
        errors.sort_by_key(|error| {
            let excerpt = error.excerpt()?;
            Some((excerpt.line, excerpt.column))
        });
        errors
    }

    fn check_top_level_table(&self, name: &str, errors: &mut Vec<Diagnostic>) {
        let Some(written) = look_up(&self.root, name) else {
            return;
        };
        let keys: Vec<&str> = self
            .known
            .iter()
            .filter(|known| known.table == name)
            .map(|known| known.key)
            .collect();
        if name == "deploy"
            && let Some(targets) = written.get_ref().as_table()
        {
            self.check_deploy_targets(targets, &keys, errors);
        } else {
            self.check_table(written, name, &keys, errors);
        }
    }

    /// Checks the `deploy` table, which holds a table of `keys` for each target.
    fn check_deploy_targets(
        &self,
        targets: &DeTable<'_>,
        keys: &[&str],
        errors: &mut Vec<Diagnostic>,
    ) {
        // A target can have any name, so this first check finds only names that are given twice.
        let names: Vec<String> = targets
            .keys()
            .map(|name| name.get_ref().to_ascii_lowercase())
            .collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        self.check_keys(targets, &names, errors);
        for target in targets.values() {
            self.check_table(target, "deploy.NAME", keys, errors);
        }
    }

    /// Checks that a value is a table, and has only the allowed keys.
    fn check_table(
        &self,
        written: &Spanned<DeValue<'_>>,
        heading: &str,
        allowed: &[&str],
        errors: &mut Vec<Diagnostic>,
    ) {
        match written.get_ref().as_table() {
            Some(table) => self.check_keys(table, allowed, errors),
            None => {
                let message = format!("settings of this kind go under a heading: [{heading}]");
                errors.push(self.error_at(written.span().into(), message));
            }
        }
    }

    /// Reports each key of a table that is not allowed, or that repeats another in a different
    /// letter case.
    fn check_keys(&self, table: &DeTable<'_>, allowed: &[&str], errors: &mut Vec<Diagnostic>) {
        let mut keys: Vec<_> = table.keys().collect();
        keys.sort_by_key(|key| key.span().start);
        let mut seen = Vec::new();
        for key in keys {
            let name = key.get_ref().to_ascii_lowercase();
            let span = key.span().into();
            if seen.contains(&name) {
                errors.push(self.error_at(span, format!("`{name}` is given twice")));
            } else if allowed.contains(&name.as_str()) {
                seen.push(name);
            } else {
                errors.push(self.unknown_key(key.get_ref(), span, allowed));
            }
        }
    }

    fn unknown_key(&self, written: &str, span: Span, allowed: &[&str]) -> Diagnostic {
        let error = self.error_at(span, format!("unknown setting `{written}`"));
        let name = written.to_ascii_lowercase();
        match self.known.iter().find(|known| known.key == name) {
            Some(known) => error.hint(format!("`{name}` belongs under [{}]", known.table)),
            None => error.suggest(&name, allowed.iter().copied()),
        }
    }
}

/// Finds a key in any letter case. Case is the author's choice here, as it is in levels.
fn look_up<'t, 'a>(table: &'t DeTable<'a>, name: &str) -> Option<&'t Spanned<DeValue<'a>>> {
    table
        .iter()
        .find(|(key, _)| key.get_ref().eq_ignore_ascii_case(name))
        .map(|(_, value)| value)
}

/// Gives `None` unless `value` is a list of texts.
pub(super) fn texts_in(value: &DeValue<'_>) -> Option<Vec<Setting<String>>> {
    let mut texts = Vec::new();
    for item in value.as_array()?.iter() {
        texts.push(Setting {
            value: item.get_ref().as_str()?.to_owned(),
            span: item.span().into(),
        });
    }
    Some(texts)
}

fn syntax_error(source: &Source, error: &toml::de::Error) -> Diagnostic {
    let message = format!("cannot read this setting: {}", error.message());
    let span = error.span().unwrap_or_default().into();
    let diagnostic = Diagnostic::error(Code::Config, message).at(source, span);
    let line = diagnostic.excerpt().map_or("", |excerpt| &excerpt.text);
    if let Some(space) = special_space(line) {
        let code = u32::from(space);
        let message = format!("this line has a no-break or other special space, U+{code:04X}");
        return Diagnostic::error(Code::Config, message)
            .at(source, span)
            .hint("it looks like a plain space, and often comes with pasted text; type the line again");
    }
    let hint = syntax_hint(line, error.message());
    diagnostic.hint(hint)
}

/// The first space outside quotes that TOML does not take for one.
fn special_space(line: &str) -> Option<char> {
    let mut unquoted = line.split(['"', '\'']).step_by(2).flat_map(str::chars);
    unquoted.find(|c| c.is_whitespace() && !c.is_ascii())
}

/// Guesses the author's mistake from the line that TOML's parser refused, and from its message.
fn syntax_hint(line: &str, parser_message: &str) -> &'static str {
    if line.contains(['“', '”', '‘', '’']) {
        r#"put straight quotes (") around text, not curly ones"#
    } else if parser_message.contains("duplicate") {
        "it is given twice; keep one, with all its settings together"
    } else if has_comma_after_digit(line) {
        "write a large number as 5_000 or 5000"
    } else if line.contains('\\') {
        r#"write / between folders, and \\ for a backslash in text"#
    } else {
        r#"a setting looks like title = "My Game", under a heading like [game]"#
    }
}

fn has_comma_after_digit(line: &str) -> bool {
    line.as_bytes()
        .windows(2)
        .any(|pair| pair[0].is_ascii_digit() && pair[1] == b',')
}
