//! Small pieces of English that messages share.

use super::invisible::is_invisible;

/// Longer words get no suggestion: comparing two costs the product of their lengths.
const LONGEST_COMPARED: usize = 100;

/// Finds the word of `known` that `written` most likely misspells.
pub(crate) fn nearest<'a>(
    written: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let written = written.to_lowercase().replace(is_invisible, "");
    let length = written.chars().count();
    let reach = length.div_ceil(3).max(length.min(4) / 2);
    // A word that was written out in full, as `remove` for `rem`, counts as just within reach.
    let distance = |word: &str| match word.chars().count() {
        _ if word
            .chars()
            .filter(|&c| !is_invisible(c))
            .eq(written.chars()) =>
        {
            Some(0)
        }
        size if size.abs_diff(length) <= reach => Some(strsim::osa_distance(&written, word)),
        size if size >= 3 && written.starts_with(word) => Some(reach),
        _ => None,
    };
    let known = known.into_iter().filter(|_| length <= LONGEST_COMPARED);
    let candidates = known.filter_map(|word| Some((distance(word)?, word)));
    candidates
        .filter(|&(distance, _)| distance <= reach)
        .min()
        .map(|(_, word)| word)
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
    const SHOWN: usize = 6;
    let mut names = names.into_iter();
    let mut items: Vec<String> = names
        .by_ref()
        .take(SHOWN)
        .map(|name| format!("`{name}`"))
        .collect();
    if let more @ 1.. = names.count() {
        items.push(format!("{} more", with_commas(more as u64)));
    }
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// Writes a number as "159,168", or from a thousand million on as "7.2 × 10²⁵".
pub(crate) fn roughly(number: f64) -> String {
    if number < 1e9 {
        return with_commas(number.round() as u64);
    }
    let raised = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    let scientific = format!("{number:.1e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, ""));
    format!(
        "{mantissa} × 10{}",
        String::from_iter(exponent.chars().filter_map(raised))
    )
}
