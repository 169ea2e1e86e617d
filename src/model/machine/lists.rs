//! The operations whose first operand is a list.

use super::fault::{Fallible, Fault};
use crate::model::program::{Builtin, Item, List, Value};

pub(super) fn apply(builtin: Builtin, list: &List, rest: &[Value]) -> Fallible<Value> {
    let result = match rest {
        [] => on_one(builtin, list),
        [Value::List(other)] => on_two(builtin, list, other),
        [Value::Integer(number)] => with_number(builtin, list, *number),
        [low, high] if builtin == Builtin::ListRange => Some(range(list, low, high)),
        _ => None,
    };
    result.ok_or_else(|| Fault::WrongKind.into())
}

pub(super) fn show(list: &List) -> String {
    let items = sorted(list);
    let names: Vec<&str> = items.iter().map(Item::name).collect();
    names.join(", ")
}

fn sorted(list: &List) -> Vec<Item> {
    let mut items = list.items.clone();
    items.sort();
    items
}

/// A list that has no types if it is empty.
fn of_items(items: impl IntoIterator<Item = Item>) -> Value {
    Value::list(items.into_iter().collect(), Vec::new())
}

/// Of several items with one number, the one that was added first is the lowest and the highest.
fn lowest(list: &List) -> Option<&Item> {
    list.items.iter().min_by_key(|item| item.number())
}

fn highest(list: &List) -> Option<&Item> {
    list.items.iter().rev().max_by_key(|item| item.number())
}

fn on_one(builtin: Builtin, list: &List) -> Option<Value> {
    let types = list.types();
    let all = types.iter().flat_map(Item::all_of);
    Some(match builtin {
        Builtin::Not => Value::Boolean(list.items.is_empty()),
        Builtin::ListCount => Value::Integer(list.items.len() as i64),
        Builtin::ListValue => Value::Integer(highest(list).map_or(0, Item::number)),
        Builtin::ListMin => of_items(lowest(list).cloned()),
        Builtin::ListMax => of_items(highest(list).cloned()),
        Builtin::ListAll => of_items(all),
        Builtin::ListInvert => of_items(all.filter(|item| !list.items.contains(item))),
        _ => return None,
    })
}

fn on_two(builtin: Builtin, left: &List, right: &List) -> Option<Value> {
    let is_in_left = |item: &Item| left.items.contains(item);
    let is_in_right = |item: &Item| right.items.contains(item);
    let has_all = right.items.iter().all(is_in_left);
    let are_equal = has_all && left.items.len() == right.items.len();
    let own = left.items.iter().cloned();
    let truth = match builtin {
        Builtin::Add => {
            let new = right.items.iter().filter(|item| !is_in_left(item));
            return Some(Value::list(own.chain(new.cloned()).collect(), left.types()));
        }
        Builtin::Subtract => {
            let kept = own.filter(|item| !is_in_right(item));
            return Some(Value::list(kept.collect(), left.types()));
        }
        Builtin::Intersect => return Some(of_items(own.filter(is_in_right))),
        Builtin::Has => has_all && !right.items.is_empty(),
        Builtin::Lacks => !has_all || right.items.is_empty(),
        Builtin::Equal => are_equal,
        Builtin::Unequal => !are_equal,
        Builtin::Greater => is_above(left, right),
        Builtin::Less => is_above(right, left),
        Builtin::AtLeast => is_not_below(left, right),
        Builtin::AtMost => is_not_below(right, left),
        _ => return None,
    };
    Some(Value::Boolean(truth))
}

/// The lowest and the highest number. `None`, for an empty list, is below any number.
fn ends(list: &List) -> [Option<i64>; 2] {
    [lowest(list), highest(list)].map(|item| item.map(Item::number))
}

fn is_above(upper: &List, lower: &List) -> bool {
    ends(upper)[0] > ends(lower)[1]
}

fn is_not_below(upper: &List, lower: &List) -> bool {
    let [low, high] = ends(upper);
    let [other_low, other_high] = ends(lower);
    low.is_some() && low >= other_low && high >= other_high
}

fn with_number(builtin: Builtin, list: &List, number: i64) -> Option<Value> {
    let shifted = |by: i64| {
        let items = list.items.iter();
        of_items(items.filter_map(|item| Item::numbered(&item.of, item.number() + by)))
    };
    Some(match builtin {
        Builtin::Add => shifted(number),
        Builtin::Subtract => shifted(-number),
        Builtin::ListItem => of_items(Item::numbered(list.types().first()?, number)),
        Builtin::ListNth => of_items(sorted(list).into_iter().nth(number as usize)),
        _ => return None,
    })
}

fn range(list: &List, low: &Value, high: &Value) -> Value {
    let bound = |value: &Value, end: usize| match value {
        Value::Integer(number) => Some(*number),
        Value::List(bounds) => ends(bounds)[end],
        _ => None,
    };
    if list.items.is_empty() {
        return of_items([]);
    }
    let range = bound(low, 0).unwrap_or(0)..=bound(high, 1).unwrap_or(i64::MAX);
    let mut items = sorted(list);
    items.retain(|item| range.contains(&item.number()));
    Value::list(items, list.types())
}
