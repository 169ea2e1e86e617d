//! Spells open values as JSON, for addresses and saved games. The spelling must never change, and
//! `script/address.js` has it too.
//!
//! Nothing is `null`. A boolean, an integer and a text stand for themselves, and a stack is an
//! array. The others are `{"float":1.5}`, `{"place":"inn"}`, `{"items":["colours.red"]}` and, for
//! an empty list, `{"types":["colours"]}`.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::{Item, ListType, Name, Number, OpenDeclarations, OpenVariable, Value};
use crate::support::fingerprint::Shared;

impl Value {
    pub(crate) fn spell(&self) -> String {
        self.to_json().to_string()
    }

    fn to_json(&self) -> Json {
        match self {
            Self::Void => Json::Null,
            Self::Boolean(truth) => json!(truth),
            Self::Integer(number) => json!(number),
            Self::Float(bits) => json!({"float": f64::from_bits(*bits)}),
            Self::Text(text) => json!(text),
            Self::Place(name) => json!({"place": name}),
            Self::List(list) if list.items.is_empty() => {
                let names: Vec<&str> = list.last_types.iter().map(|it| &*it.name).collect();
                json!({"types": names})
            }
            Self::List(list) => {
                let names: Vec<String> = list.items.iter().map(Item::full_name).collect();
                json!({"items": names})
            }
            Self::Stack(values) => values.iter().map(Self::to_json).collect(),
        }
    }
}

impl OpenDeclarations {
    pub(crate) fn variable(&self, name: &Name) -> Option<&Shared<OpenVariable>> {
        self.variables.iter().find(|it| it.name == *name)
    }

    /// The reverse of [`Value::spell`]. Gives `None` for a value that this game cannot have.
    pub(crate) fn parse_value(&self, spelling: &str) -> Option<Value> {
        self.value_of(&serde_json::from_str(spelling).ok()?)
    }

    fn value_of(&self, json: &Json) -> Option<Value> {
        match json {
            Json::Null => Some(Value::Void),
            Json::Bool(truth) => Some(Value::Boolean(*truth)),
            Json::Number(number) => {
                let allowed = -Number::WIDE_LIMIT..=Number::WIDE_LIMIT;
                let number = number.as_i64().filter(|number| allowed.contains(number))?;
                Some(Value::Integer(number))
            }
            Json::String(text) => Some(Value::text(text)),
            Json::Array(values) => {
                let values = values.iter().map(|value| self.value_of(value));
                Some(Value::Stack(Arc::new(values.collect::<Option<_>>()?)))
            }
            Json::Object(fields) => {
                let (kind, content) = fields.iter().next()?;
                self.tagged_value(kind, content)
            }
        }
    }

    fn tagged_value(&self, kind: &str, content: &Json) -> Option<Value> {
        let names = || Some(content.as_array()?.iter().map(Json::as_str));
        match kind {
            "float" => Some(Value::float(content.as_f64()?)),
            "place" => {
                let name = content.as_str()?;
                let place = self.places.iter().find(|place| ***place == *name)?;
                Some(Value::Place(place.clone()))
            }
            "items" => {
                let items = names()?.map(|name| self.item(name?));
                Some(Value::list(items.collect::<Option<_>>()?, Vec::new()))
            }
            "types" => {
                let types = names()?.map(|name| self.list_type(name?).cloned());
                Some(Value::list(Vec::new(), types.collect::<Option<_>>()?))
            }
            _ => None,
        }
    }

    fn list_type(&self, name: &str) -> Option<&Shared<ListType>> {
        self.list_types.iter().find(|it| it.name == name)
    }

    fn item(&self, full_name: &str) -> Option<Item> {
        let (type_name, name) = full_name.split_once('.')?;
        Item::all_of(self.list_type(type_name)?).find(|item| item.name() == name)
    }
}
