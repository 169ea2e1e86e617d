//! `[host]`, which says what the code of a game does to a story that runs inside it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use toml::de::DeValue;

use crate::build::project::settings::{Setting, Settings, texts_in};
use crate::front::ink::{Host, HostName, Supplied, Supply};
use crate::model::program::{Number, Value};
use crate::support::diagnostic::Source;

const EXPECTED_VALUES: &str = r#"a range such as "0..500", or a list such as ["sun", "rain"]"#;

pub(super) fn read(source: &Arc<Source>, settings: &mut Settings<'_>, is_story: bool) -> Host {
    let mut host = Host::default();
    let expected = r#"a list of knots such as ["baker", "guard"], or "unused""#;
    let enters = settings.get((&["host"], "enters"), expected, |value| {
        match value.as_str() {
            Some(word) => word.eq_ignore_ascii_case("unused").then_some(None),
            None => texts_in(value).map(Some),
        }
    });
    let mut spans = Vec::from_iter(enters.as_ref().map(|setting| setting.span));
    match enters.map(|setting| setting.value) {
        Some(Some(names)) => host.enters = names.into_iter().map(name_of).collect(),
        Some(None) => host.enters_unused = true,
        None => {}
    }
    host.sets = read_supplies(settings, "sets");
    host.returns = read_supplies(settings, "returns");
    spans.extend(
        host.sets
            .iter()
            .chain(&host.returns)
            .map(|supply| supply.name.span),
    );
    if let Some(&span) = spans.first() {
        host.source = Some(source.clone());
        if !is_story {
            settings.refuse(span, "[host] is only for a story in Ink".to_owned());
        }
    }
    host
}

fn name_of(text: Setting<String>) -> HostName {
    HostName {
        text: text.value,
        span: text.span,
    }
}

fn read_supplies(settings: &mut Settings<'_>, key: &'static str) -> Vec<Supply> {
    let expected = r#"a table such as { gold = "0..500", weather = ["sun", "rain"] }"#;
    let entries = settings.get((&["host"], key), expected, |value| {
        let mut entries = Vec::new();
        for (name, values) in value.as_table()? {
            let name = HostName {
                text: name.get_ref().to_string(),
                span: name.span().into(),
            };
            entries.push((name, supplied(values.get_ref())));
        }
        Some(entries)
    });
    let mut supplies = Vec::new();
    for (name, values) in entries.into_iter().flat_map(|setting| setting.value) {
        match values {
            Some(values) => supplies.push(Supply { name, values }),
            None => settings.refuse(
                name.span,
                format!("`{}` must be {EXPECTED_VALUES}", name.text),
            ),
        }
    }
    supplies
}

fn supplied(written: &DeValue<'_>) -> Option<Supplied> {
    if let Some(range) = written.as_str() {
        return parse_range(range).map(Supplied::Range);
    }
    let values = written
        .as_array()?
        .iter()
        .map(|value| value_of(value.get_ref()));
    let values: Vec<Value> = values.collect::<Option<_>>()?;
    (!values.is_empty()).then_some(Supplied::OneOf(values))
}

fn within_limit(number: i64) -> Option<i64> {
    (-Number::LIMIT..=Number::LIMIT)
        .contains(&number)
        .then_some(number)
}

fn parse_range(text: &str) -> Option<RangeInclusive<i64>> {
    let (low, high) = text.split_once("..")?;
    let end = |digits: &str| within_limit(digits.trim().parse().ok()?);
    Some(end(low)?..=end(high)?).filter(|range| !range.is_empty())
}

fn value_of(written: &DeValue<'_>) -> Option<Value> {
    match written {
        DeValue::String(text) => Some(Value::text(text)),
        DeValue::Boolean(truth) => Some(Value::Boolean(*truth)),
        DeValue::Integer(integer) => {
            let number = i64::from_str_radix(integer.as_str(), integer.radix()).ok()?;
            within_limit(number).map(Value::Integer)
        }
        DeValue::Float(float) => {
            let number: f64 = float.as_str().parse().ok()?;
            number.is_finite().then(|| Value::float(number))
        }
        _ => None,
    }
}
