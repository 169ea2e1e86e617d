//! Small pieces of English that messages share.

use super::invisible::is_invisible;

/// Longer words get no suggestion: comparing two costs the product of their lengths.
const MAX_COMPARED_LENGTH: usize = 100;

/// A list shows this many names, and counts the rest.
const MAX_LISTED_NAMES: usize = 6;

const SUPERSCRIPT_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Finds the word of `known` that `written` most likely misspells.
pub(crate) fn nearest<'a>(
    written: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let written = written.to_lowercase().replace(is_invisible, "");
    let length = written.chars().count();
    if length > MAX_COMPARED_LENGTH {
        return None;
    }
    let max_distance = length.div_ceil(3).max(length.min(4) / 2);
    let (_, word) = known
        .into_iter()
        .filter_map(|word| Some((distance_within(&written, word, max_distance)?, word)))
        .min()?;
    Some(word)
}

/// The edit distance from `written` to a known word, unless it is over `max_distance`.
fn distance_within(written: &str, word: &str, max_distance: usize) -> Option<usize> {
    let visible = word.chars().filter(|&c| !is_invisible(c));
    if visible.eq(written.chars()) {
        return Some(0);
    }
    let word_length = word.chars().count();
    if word_length.abs_diff(written.chars().count()) <= max_distance {
        let distance = strsim::osa_distance(written, word);
        return (distance <= max_distance).then_some(distance);
    }
    // A word that was written out in full, as `remove` for `rem`, counts as just near enough.
    if word_length >= 3 && written.starts_with(word) {
        return Some(max_distance);
    }
    None
}

/// Writes `1024001` as "1,024,001".
pub(crate) fn with_commas(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// Writes a number with its noun, as in "1 page" or "2 pages".
pub(crate) fn counted(number: u64, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('x') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", with_commas(number))
}

/// Writes "`a`, `b` and `c`", with a count in place of all names past the first few.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let mut items: Vec<String> = names
        .by_ref()
        .take(MAX_LISTED_NAMES)
        .map(|name| format!("`{name}`"))
        .collect();
    let left_out = names.count();
    if left_out > 0 {
        items.push(format!("{} more", with_commas(left_out as u64)));
    }
    let Some(last) = items.pop() else {
        return String::new();
    };
    if items.is_empty() {
        return last;
    }
    format!("{} and {last}", items.join(", "))
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let Some(first) = letters.next() else {
        return String::new();
    };
    first.to_uppercase().chain(letters).collect()
}

/// Writes a number as "159,168", or from a thousand million on as "7.2 × 10²⁵".
pub(crate) fn roughly(number: f64) -> String {
    if number < 1e9 {
        return with_commas(number.round() as u64);
    }
    let scientific = format!("{number:.1e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, ""));
    let superscript: String = exponent
        .chars()
        .filter_map(|digit| digit.to_digit(10))
        .map(|digit| SUPERSCRIPT_DIGITS[digit as usize])
        .collect();
    format!("{mantissa} × 10{superscript}")
}
