//! Typed lines, names and labels as words that can be compared.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::program::Direction;

pub(super) type Words = Vec<String>;

const ARTICLES: [&str; 6] = ["the", "a", "an", "some", "my", "your"];

/// Splits text into words in lower case, without accents or punctuation.
pub(super) fn words(text: &str) -> Words {
    let folded: String =
        text.to_lowercase().nfd().filter(|&c| !is_combining_mark(c) && c != '\'' && c != '’').collect();
    folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

pub(super) fn without_articles(words: &[String]) -> Words {
    words.iter().filter(|word| !ARTICLES.contains(&word.as_str())).cloned().collect()
}

/// Splits a line into commands. `is_one_name` tells whether the words round an "and" or a stop belong together.
pub(super) fn chain(line: &str, is_one_name: impl Fn(&str, &str) -> bool) -> Vec<Words> {
    let mut commands: Vec<Words> = Vec::new();
    for sentence in line.split([',', ';', '.']).map(words) {
        for part in sentence.split(|word| word == "and" || word == "then").filter(|part| !part.is_empty()) {
            match commands.last_mut().filter(|last| is_one_name(&last[last.len() - 1], &part[0])) {
                Some(last) => last.extend_from_slice(part),
                None => commands.push(part.to_vec()),
            }
        }
    }
    commands
}

pub(super) fn direction(words: &[String]) -> Option<Direction> {
    let typed = words.concat();
    let is_typed = |label: &str, name: &str| label.eq_ignore_ascii_case(&typed) || name == typed;
    Direction::ALL.into_iter().find_map(|(direction, label, name)| is_typed(label, name).then_some(direction))
}

/// Reads a direction with or without its verb, as in "north" or "go north".
pub(super) fn going(typed: &[String]) -> Option<Direction> {
    direction(typed.strip_prefix(&["go".to_owned()]).unwrap_or(typed))
}
